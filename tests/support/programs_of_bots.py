"""Small bots on standard input and output, each with a habit of its own."""

import json
import sys
import textwrap

_FRAME = """
import json, os, sys, time
games = shots = 0
{start}
for line in sys.stdin:
    prompt = json.loads(line)
    if prompt["type"] != "prompt":
{over}
        continue
    games += prompt["want"] == "place_fleet"
    shots = 0 if prompt["want"] == "place_fleet" else shots + 1
    number = int(prompt["game"].rpartition("-")[2])
    answer = json.dumps(prompt["suggestion"])
{each}
    print(answer, flush=True)
"""

SMALL = """
width = 5
height = 5
fleet = [{ size = 3 }, { size = 2 }]
"""


def echo_bot(cli, name="mine", *, start="", each="", over=""):
    """`start` runs once, `each` before every answer, and `over` at each game's end."""
    parts = {"start": (start, 0), "each": (each, 4), "over": (over, 8)}
    code = {key: textwrap.indent(textwrap.dedent(text), " " * depth) for key, (text, depth) in parts.items()}
    return f"{name}={sys.executable} {cli.write(f'{name}.py', _FRAME.format(**code))}"


def hello(**fields):
    """Code that says hello."""
    return f"print({json.dumps({'type': 'hello', **fields})!r}, flush=True)"


def small_rules(cli):
    return cli.write("small.toml", SMALL)


def endings(cli, tournament):
    """The loser and the reason of each game, by its number."""
    games = cli.json("game", "list", "--tournament", tournament, "--limit", 1000)["games"]
    return {int(game["id"].rpartition("-")[2]): (game["loser"], game["reason"]) for game in games}


def moves_by_game(history):
    """What was played, without ids, times or salts."""
    games = {}
    for line in history:
        if line["type"] in ("fleet_placed", "shot_fired", "salvo_fired"):
            move = line.get("cell") or line.get("cells") or line["secret"]["units"]
            games.setdefault(line["game"].rpartition("-")[2], ([], []))[line["seat"]].append(move)
    return games
