"""`python -m benchmarks.careless URL HABIT ROUTE OWN OTHER` is a bot with a bug, for our own checks.

OWN and OTHER are tournaments, the first of which it has played in. It prints a line as it begins, and goes on
for some seconds or until it is cut off.
"""

import json
import sys
import time
import warnings
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import pika

from seabattle_protocol import limits, names

SECONDS = 5
OLD_GAMES = 260
_MESSAGES = 30_000
_HELLO = '{"type":"hello","capacity":0}'
_SHOT = '{"type":"fire","cell":[0,0]}'


def _syncs(tournament: str) -> str:
    return "\n".join(json.dumps({"type": "sync", "game": f"{tournament}-{n + 1}"}) for n in range(OLD_GAMES))


class Habit(NamedTuple):
    """One with a pause stays just within what is forgiven, and so is never cut off."""

    body: str
    to_lobby: bool = True
    names_itself: bool = True
    pause: float = 0
    reconnects: bool = False  # For each message, and at once when it is refused.


HABITS = {
    "hellos without user_id": Habit(_HELLO, names_itself=False),
    "shots without user_id": Habit(_SHOT, to_lobby=False, names_itself=False),
    "hellos": Habit(_HELLO),
    "shots": Habit(_SHOT, to_lobby=False),
    "32,768 lines of x": Habit("x\n" * limits.MESSAGE_LINES, to_lobby=False),
    "syncs for others' games": Habit(_syncs("OTHER")),
    "syncs for others' games, slowly": Habit(_syncs("OTHER"), pause=0.6),
    "syncs for its own old games, slowly": Habit(_syncs("OWN"), pause=0.6),
    "40 hellos a second": Habit(_HELLO, pause=0.025),
    "a new connection for each hello": Habit(_HELLO, reconnects=True),
}


def misbehave(url: str, habit: Habit, route: str, own: str, other: str) -> None:
    body, key = (
        habit.body.replace("OWN", own).replace("OTHER", other),
        names.LOBBY if habit.to_lobby else route,
    )
    properties = pika.BasicProperties(
        user_id=urlsplit(url).username if habit.names_itself else None, delivery_mode=2
    )
    print("begun", flush=True)
    ends_at = time.monotonic() + SECONDS
    while time.monotonic() < ends_at:
        with (
            suppress(pika.exceptions.AMQPError, OSError),
            pika.BlockingConnection(pika.URLParameters(url)) as connection,
        ):
            channel = connection.channel()
            for _ in range(1 if habit.reconnects else _MESSAGES):
                channel.basic_publish(names.EXCHANGE, key, body, properties)
                if habit.pause:
                    connection.sleep(habit.pause)
                if time.monotonic() > ends_at:
                    break
        if not habit.reconnects:
            return


if __name__ == "__main__":
    warnings.simplefilter("ignore", DeprecationWarning)  # pika's, for the connection that most bots use.
    misbehave(sys.argv[1], HABITS[sys.argv[2]], *sys.argv[3:6])
