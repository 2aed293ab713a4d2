"""A bot that speaks to the arena's WebSocket, with none of seabattle's code. It plays every preset, badly.

pip install websockets
SEABATTLE_BOT_URL=https://NAME:PASSWORD@HOST python examples/websocket_bot.py
"""

import json
import os
import random
import sys
import time
from itertools import product
from typing import Any

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import connect

Json = dict[str, Any]
DUTCHMAN = [[0, 0], [1, 0], [1, 1], [2, 2], [3, 2], [4, 2], [5, 2], [6, 2]]


class Game:
    def __init__(self, seat: int) -> None:
        self.seat, self.seq = seat, 0
        self.rules: Json = {}
        self.targets: list[list[int]] = []  # The cells not fired at, in the order in which they will be.

    def follow(self, events: list[Json]) -> bool:
        """False if some events are missing. Any may come twice."""
        for event in events:
            if event["seq"] > self.seq + 1:
                return False
            if event["seq"] <= self.seq:
                continue
            self.seq += 1
            if event["type"] == "game_started":
                self.rules = rules = event["rules"]
                self.targets = [[x, y] for x, y in product(range(rules["width"]), range(rules["height"]))]
                random.shuffle(self.targets)
            elif event["type"] in ("shot_fired", "salvo_fired") and event["seat"] == self.seat:
                for cell in event.get("cells") or [event["cell"]]:
                    self.targets.remove(cell)
        return True

    def move(self, want: str) -> Json:
        if want == "place_fleet":
            return {"units": [DUTCHMAN] if self.rules["movable"] else self.fleet()}
        if want == "move_dutchman":
            return {"by": [0, 0]}
        return {"cell": self.targets[0]} if want == "fire" else {"cells": self.targets[: self.rules["shots"]]}

    def fleet(self) -> list[list[list[int]]]:
        """Units go along every other row of their zone, a cell apart."""
        units, places = [], {zone: (box[0] + 1, box[1]) for zone, box in self.rules["zones"].items()}
        for squadron in self.rules["fleet"]:
            zone, size = squadron["zone"], squadron["size"]
            left, _, right, _ = self.rules["zones"][zone]
            for _ in range(squadron["count"]):
                x, y = places[zone]
                x, y = (x, y) if x + size - 1 <= right else (left + 1, y + 2)
                units.append([[x + deck, y] for deck in range(size)])
                places[zone] = x + size + 1, y
        return units


def reply(line: Json, games: dict[str, Game]) -> Json | None:
    if line["type"] == "prompt":
        game = games.setdefault(line["game"], Game(line["seat"]))
        if not game.follow(line["events"]):
            return {"type": "sync", "game": line["game"]}
        return {"type": line["want"], "game": line["game"], "turn": line["turn"]} | game.move(line["want"])
    if line["type"] == "game_over":
        games.pop(line["game"], None)
    elif line["type"] in ("welcome", "error"):
        print(line)
    return None


def play(url: str) -> None:
    games: dict[str, Game] = {}  # `hello` brings every open game again, with its whole history.
    with connect(url, ping_interval=2, ping_timeout=8) as socket:
        socket.send(json.dumps({"type": "hello", "capacity": 16}))
        for frame in socket:
            replies = [reply(json.loads(line), games) for line in str(frame).split("\n")]
            if lines := [json.dumps(one) for one in replies if one]:
                socket.send("\n".join(lines))


if __name__ == "__main__":
    address = os.environ["SEABATTLE_BOT_URL"].replace("http", "ws", 1).rstrip("/") + "/api/play"
    while True:
        try:
            play(address)
        except (OSError, WebSocketException) as error:
            refused = isinstance(error, InvalidStatus) and error.response.status_code in (401, 403)
            if refused or (isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code >= 4000):
                sys.exit(str(error))
            print(f"{error}; trying again")
        time.sleep(1)
