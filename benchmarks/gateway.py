"""What the gateway costs: bots' pace through it, its memory for idle connections, and a person's wait."""

import asyncio
import json
import random
import subprocess
import sys
import time
from contextlib import AsyncExitStack, ExitStack, suppress
from functools import partial
from itertools import product
from pathlib import Path
from statistics import quantiles
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.rig import SERVICES, Rig, rate, stop
from benchmarks.table import at_least, at_most, in_turns, row
from seabattle_accounts.registry import Registry
from seabattle_accounts.students import Student
from seabattle_accounts.users import without_broker
from seabattle_stack.daemon import wait_until
from seabattle_store.postgres import Postgres

_IDLE = 1000
_SHOTS = 300
_THINKING_SECONDS = 0.05


def run(rig: Rig) -> None:
    made = [json.loads(rig.run("bot", "add", name, "--json")) for name in ("near", "far")]
    amqp = [bot["url"] for bot in made]
    web = [_url(rig, bot["name"], bot["password"]) for bot in made]
    rig.run("bot", "new", "remote-starter")
    for what, bot, capacity, games in (
        ("built-ins, 256 games at once", "hunter", 256, 1000),
        ("Python starters, 8 games at once", "remote-starter/bot.py:MyBot", 8, 40),
    ):
        print(f"  {what}")
        pace = partial(_pace, rig, bot, capacity, games)
        rates = in_turns(
            {"  over AMQP": partial(pace, amqp), "  over WebSocket": partial(pace, web)}, "moves/s"
        )
        at_least("  WebSocket / AMQP", rates["  over WebSocket"] / rates["  over AMQP"], 0.6)
    rig.await_projections()
    asyncio.run(_idle(rig))
    print("  a person's shot on the stack, at p95")
    _person(rig, rig.url(), rig.env["SEABATTLE_ORGANISER_TOKEN"])
    print("  the same embedded, where one process does everything")
    url = f"http://127.0.0.1:{(port := rig.stack.port('embedded'))}"
    with ExitStack() as running:
        running.callback(stop, rig.start("serve", "all", "--port", port, embedded=True, quiet=True))
        wait_until(lambda: _has(rig, f"{url}/api/rivals", "admiral"), 60)
        _person(rig, url, rig.run("organiser", "token", embedded=True).decode().strip())


def _has(rig: Rig, url: str, text: str) -> bool:
    with suppress(httpx.TransportError):
        return text in rig.http.get(url).text
    return False


def _person(rig: Rig, url: str, token: str) -> None:
    row("  alone", asyncio.run(_shots(url)), "ms")
    arena = url.replace("//", f"//organiser:{token}@")
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.careless_sockets", arena], cwd=Path(__file__).parents[1]
    ) as careless:
        wait = asyncio.run(_shots(url))
        if careless.poll() is not None:
            raise SystemExit("the careless clients have stopped")
        careless.terminate()
    row("  beside clients that flood, or read nothing", wait, "ms")
    for what, bot in (("random", "random"), ("the Python starter", "remote-starter/bot.py:MyBot")):
        with ExitStack() as running:
            running.callback(
                stop, rig.start("match", bot, "hunter", "--games", 999_999, "--arena", arena, quiet=True)
            )
            if not wait_until(lambda: _has(rig, f"{url}/api/games?live=true", "match-t"), 60):
                raise SystemExit("the match does not start")
            at_most(f"  beside {what} against hunter, at full speed", asyncio.run(_shots(url)), 50, "ms")
        wait_until(lambda: not _has(rig, f"{url}/api/games?limit=1&current=true", '"reason":null'), 300)


def _url(rig: Rig, name: str, password: str) -> str:
    return rig.url().replace("//", f"//{name}:{password}@")


def _pace(rig: Rig, bot: str, capacity: int, games: int, urls: list[str]) -> float:
    with ExitStack() as running:
        for url in urls:
            running.callback(
                stop, rig.start("bot", "run", bot, "--url", url, "--capacity", capacity, quiet=True)
            )
        return rate(rig.match("@near", "@far", "--games", games))


async def _idle(rig: Rig) -> None:
    def megabytes() -> tuple[float, float]:
        servers = (*rig.stack.rabbitmq.daemon.family(), *map(rig.process, SERVICES))
        return rig.megabytes("query"), sum(process.memory_info().rss for process in servers) / 1e6

    # Only the WebSocket is used, so these accounts need no users on the broker.
    registry = Registry(database := Postgres(rig.env["SEABATTLE_DATABASE_URL"]), without_broker)
    urls = [
        _url(rig, f"idle{number}", await registry.add(Student(f"idle{number}"))) for number in range(_IDLE)
    ]
    before = megabytes()
    async with AsyncExitStack() as held:
        for url in urls:
            socket = await held.enter_async_context(connect(f"ws{url[4:]}/api/play", proxy=None))
            await socket.send('{"type":"hello"}')
            await socket.recv()
        after = megabytes()
    at_most(f"{_IDLE:,} idle connections, in the gateway", after[0] - before[0], 100, "MB")
    at_most("  in all the services and RabbitMQ", after[1] - before[1], 100, "MB")
    for number in range(_IDLE):
        await registry.remove(f"idle{number}")
    await database.close()


async def _shots(arena: str) -> float:
    """From sending a shot to hearing its result, against the admiral."""
    waits: list[float] = []
    async with httpx.AsyncClient(base_url=f"{arena}/api", headers={"Origin": arena}, trust_env=False) as http:
        cookie = (await http.post("guest")).headers["set-cookie"].partition(";")[0]
        while len(waits) < _SHOTS:
            made = (await http.post("challenges", json={"rules": "traditional", "rival": "admiral"})).json()
            fleet = (await http.get("rules/traditional/fleet")).json()
            url, headers = (
                f"ws{arena[4:]}/api/play?challenge={made['id']}",
                {"Origin": arena, "Cookie": cookie},
            )
            async with connect(url, additional_headers=headers, proxy=None) as socket:
                await socket.send(json.dumps({"type": "sync", "game": made["game"]}))
                waits += await _play(socket, fleet)
    return quantiles(waits, n=20)[-1] * 1000


async def _play(socket: ClientConnection, fleet: dict[str, Any]) -> list[float]:
    cells, waits = random.sample(list(product(range(10), repeat=2)), 100), list[float]()
    turn, fired_at = 0, None
    while True:
        for line in map(json.loads, (await socket.recv()).splitlines()):
            if fired_at and any(event["seq"] > turn for event in line.get("events", ())):
                waits.append(time.perf_counter() - fired_at)
                fired_at = None
            if line["type"] == "game_over":
                return waits
            if line["type"] == "prompt" and line["turn"] > turn:
                turn, firing = line["turn"], line["want"] == "fire"
                # Not in step with the arena's own batches.
                await asyncio.sleep(random.uniform(0, 2 * _THINKING_SECONDS))
                move, fired_at = ({"cell": cells.pop()}, time.perf_counter()) if firing else (fleet, None)
                await socket.send(
                    json.dumps({"type": line["want"], "game": line["game"], "turn": turn} | move)
                )
