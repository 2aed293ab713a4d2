"""A bot that speaks AMQP itself, with none of seabattle's code. It plays every preset, legally and badly.

pip install pika
SEABATTLE_BOT_URL=$(seabattle bot add raw) python examples/amqp_bot.py
"""

import json
import os
import random
import time
from typing import Any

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


def play(url: str, games: dict[str, list[Json]]) -> None:
    parameters = pika.URLParameters(url)
    user = parameters.credentials.username
    properties = pika.BasicProperties(user_id=user, delivery_mode=2)
    with pika.BlockingConnection(parameters) as connection:
        channel = connection.channel()
        channel.basic_qos(prefetch_count=100)
        channel.basic_publish(
            "seabattle.commands", "lobby", json.dumps({"type": "hello", "capacity": 16}), properties
        )
        for delivery, given, body in channel.consume("seabattle.inbox." + user.removeprefix("bot.")):
            commands = [answer(json.loads(line), games) for line in body.splitlines()]
            if lines := [json.dumps(command) for command in commands if command]:
                channel.basic_publish("seabattle.commands", given.reply_to, "\n".join(lines), properties)
            channel.basic_ack(delivery.delivery_tag)


if __name__ == "__main__":
    held: dict[str, list[Json]] = {}
    while True:
        try:
            play(os.environ["SEABATTLE_BOT_URL"], held)
        except pika.exceptions.AMQPError as error:
            print(f"{error!r}; trying again")
        time.sleep(1)
