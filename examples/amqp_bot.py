"""A bot that speaks AMQP itself, with none of seabattle's code. It plays every preset, legally and badly.

pip install 'pika<2'
SEABATTLE_BOT_URL=$(seabattle bot add raw) python examples/amqp_bot.py
"""

import itertools
import json
import os
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any
from urllib.parse import urlsplit

import pika

Json = dict[str, Any]


def fleet_for(rules: Json) -> list[list[list[int]]]:
    """Each unit lies along a row, one cell clear of the last and of its zone's left edge."""
    if rules["movable"]:
        return [[[0, 0], [1, 0], [1, 1], [2, 2], [3, 2], [4, 2], [5, 2], [6, 2]]]
    units = []
    for zone, (left, y, right, _) in rules["zones"].items():
        x = left + 1
        for squadron in (squadron for squadron in rules["fleet"] if squadron["zone"] == zone):
            for _ in range(squadron["count"]):
                if x + squadron["size"] - 1 > right:
                    x, y = left + 1, y + 2
                units.append([[x + deck, y] for deck in range(squadron["size"])])
                x += squadron["size"] + 1
    return units


def command_for(prompt: Json, history: list[Json]) -> Json:
    rules, want = history[0]["rules"], prompt["want"]
    if want == "place_fleet":
        return {"units": fleet_for(rules)}
    if want == "move_dutchman":
        return {"by": [0, 0]}
    unfired = {(x, y) for x in range(rules["width"]) for y in range(rules["height"])}
    for event in history:
        if event.get("seat") == prompt["seat"] and event["type"] in ("shot_fired", "salvo_fired"):
            unfired -= {tuple(cell) for cell in event.get("cells") or [event["cell"]]}
    cells = random.sample(sorted(unfired), min(rules["shots"], len(unfired)))
    return {"cell": cells[0]} if want == "fire" else {"cells": cells}


def answer(message: Json, games: dict[str, list[Json]]) -> Json | None:
    if message["type"] == "game_over":
        games.pop(message["game"], None)
    if message["type"] != "prompt":
        return None
    history = games.setdefault(message["game"], [])
    for event in message["events"]:
        if event["seq"] > len(history) + 1:
            return {"type": "sync", "game": message["game"]}
        if event["seq"] > len(history):
            history.append(event)
    return {"type": message["want"], "game": message["game"], "turn": message["turn"]} | command_for(
        message, history
    )


def answers(body: bytes, games: dict[str, list[Json]]) -> str:
    commands = [answer(json.loads(line), games) for line in body.splitlines()]
    return "\n".join(json.dumps(command) for command in commands if command)


def play(url: str, games: dict[str, list[Json]]) -> None:
    parameters = pika.URLParameters(url)
    user = parameters.credentials.username
    properties = pika.BasicProperties(user_id=user, delivery_mode=2)
    with ThreadPoolExecutor(1) as thread, pika.BlockingConnection(parameters) as connection:
        channel = connection.channel()
        channel.basic_qos(prefetch_count=100)
        channel.basic_publish(
            "seabattle.commands", "lobby", json.dumps({"type": "hello", "capacity": 16}), properties
        )
        for delivery, given, body in channel.consume("seabattle.inbox." + user.removeprefix("bot.")):
            # pika sends heartbeats only while it is being called, and without them the broker hangs up.
            # So the thinking is done in another thread, which must not touch the connection.
            thought = thread.submit(answers, body, games)
            while not wait([thought], timeout=0.25).done:
                connection.process_data_events()
            if lines := thought.result():
                channel.basic_publish("seabattle.commands", given.reply_to, lines, properties)
            channel.basic_ack(delivery.delivery_tag)


def main() -> None:
    """A cluster's URL has several hosts, and pika takes one at a time."""
    url, games = os.environ["SEABATTLE_BOT_URL"], {}
    hosts = urlsplit(url).netloc.rpartition("@")[2]
    for host in itertools.cycle(hosts.split(",")):
        try:
            play(url.replace(hosts, host), games)
        except (pika.exceptions.AMQPError, OSError) as error:
            if "the newest connection plays" in str(error):
                sys.exit("This account has connected from somewhere else.")
            if re.search("Login was refused|vhost .* (not found|refused)", str(error)):
                sys.exit(f"Check SEABATTLE_BOT_URL: {error}")
            print(f"{error!r}; trying again")
        time.sleep(1)


if __name__ == "__main__":
    main()
