"""What two honest remote bots, and a silent one, get beside each kind of careless account."""

import json
import math
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks import probes
from benchmarks.careless import HABITS, OLD_GAMES, SECONDS
from benchmarks.rig import Rig, stop
from benchmarks.table import at_least, at_most
from seabattle_protocol import names
from seabattle_stack.daemon import wait_until

_THINKING_MS = 25
_BOT = """
import json, sys, time
for prompt in map(json.loads, sys.stdin):
    if prompt["type"] == "prompt" and (prompt["want"] == "place_fleet" or sys.argv[1] != "silent"):
        time.sleep({seconds})
        print(json.dumps(prompt["suggestion"]))
"""


def run(rig: Rig) -> None:
    script = rig.write("steady.py", _BOT.format(seconds=_THINKING_MS / 1000))
    urls = {
        name: json.loads(rig.run("bot", "add", name, "--json"))["url"]
        for name in ("one", "two", "silent", "careless")
    }
    with ExitStack() as running:
        # The figures are read from the log's rows.
        running.enter_context(probes.without_packing(rig.env["SEABATTLE_DATABASE_URL"]))
        owner = rig.start("bot", "run", "random", "--url", urls["careless"], quiet=True)
        old = rig.match("@careless", "random", "--games", OLD_GAMES)["id"]
        other = rig.match("hunter", "random", "--games", OLD_GAMES)["id"]
        stop(owner)
        for name in ("one", "two", "silent"):
            bot = rig.start(
                "bot", "run", f"{name}={sys.executable} {script} {name}", "--url", urls[name], quiet=True
            )
            running.callback(stop, bot)
        honest, partition = _begin(rig, running, "@one", "@two", "--rules", "flying-dutchman")
        silent, _ = _begin(
            rig, running, "@silent", "random", "--move-ms", 500, "--games", 9999, partition=partition
        )
        for habit in HABITS:
            _measure(rig, habit, [names.route(partition), old, other], honest, silent)


def _begin(rig: Rig, running: ExitStack, *args: object, partition: int | None = None) -> tuple[str, int]:
    """A match, started again until its games are in that partition. Gives its id and its partition."""
    while True:
        process = rig.start("match", *args, quiet=True)
        match, found = _first_game(rig, set(rig.folder.glob("runs/*")))
        if partition in (None, found):
            running.callback(stop, process)
            return match, found
        stop(process)


def _first_game(rig: Rig, earlier: set[Path]) -> tuple[str, int]:
    wait_until(lambda: bool(set(rig.folder.glob("runs/*")) - earlier), 60)
    (folder,) = set(rig.folder.glob("runs/*")) - earlier
    query = f"SELECT partition + 1 FROM streams WHERE id = '{folder.name}-1'"
    wait_until(lambda: bool(rig.sql(query)), 60)
    return folder.name, rig.sql(query) - 1


def _measure(rig: Rig, habit: str, arguments: list[str], honest: str, silent: str) -> None:
    def over(match: str, figure: str, start: float) -> int:
        return rig.sql(
            f"SELECT {figure} FROM events, CAST(body AS json) AS e "
            f"WHERE stream LIKE '{match}-%' "
            f"AND (e->>'at')::bigint BETWEEN {start * 1000} AND {(start + SECONDS) * 1000}"
        )

    url = json.loads(rig.run("bot", "reset", "careless", "--json"))["url"]
    calm = time.time()
    time.sleep(SECONDS)
    command = [sys.executable, "-m", "benchmarks.careless", url, habit, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]) as careless:
        assert careless.stdout and careless.stdout.readline()
        began = time.time()
    time.sleep(max(0, began + SECONDS + 1 - time.time()))
    print(f"  beside {habit}")
    at_least("  share of their pace", over(honest, "count(*)", began) / over(honest, "count(*)", calm), 0.8)
    charged = over(honest, "max((e->>'elapsed_ms')::int) FILTER (WHERE e->>'type' <> 'fleet_placed')", began)
    at_most("  charged beyond their thinking, at worst", charged - _THINKING_MS, 250, "ms")
    late = "max((e->>'at')::bigint - (e->>'prompted_at')::bigint - (e->>'limit_ms')::int)"
    at_most(
        "  from a silent bot's limit to its loss, at worst", over(silent, late, began) or math.inf, 1000, "ms"
    )
