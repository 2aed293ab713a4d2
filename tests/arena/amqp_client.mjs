// Says hello through amqplib, and resigns each game.

import { connect } from "amqplib";

const url = process.argv[2];
const userId = new URL(url).username;
const channel = await (await connect(url)).createChannel();

/** @type {(key: string, line: object) => boolean} */
const send = (key, line) =>
  channel.publish("seabattle.commands", key, Buffer.from(JSON.stringify(line)), { userId, persistent: true });

await channel.consume(userId.replace("bot.", "seabattle.inbox."), (message) => {
  if (!message) return;
  for (const text of String(message.content).split("\n")) {
    const { type, game } = JSON.parse(text);
    if (type === "prompt") send(message.properties.replyTo, { type: "resign", game });
  }
  channel.ack(message);
});
send("lobby", { type: "hello" });
