"""Thousands of spectators on one query process."""

import asyncio
import re
import resource
import socket
import time
from statistics import quantiles
from typing import cast
from urllib.parse import urlsplit

import uvloop

from benchmarks.rig import Rig
from benchmarks.table import at_most, row
from seabattle_stack.daemon import wait_until

_CROWD, _GAMES, _SECONDS = 2000, 8, 10
# Five moves a second in each game, for longer than we watch.
_SLOW = """
import json, sys, time
for line in sys.stdin:
    if "suggestion" in (prompt := json.loads(line)):
        time.sleep(0.2)
        print(json.dumps(prompt["suggestion"]), flush=True)
"""
# An event's time is taken before its commit, so these delays are, if anything, too long.
_EVENT = re.compile(rb'id: (\d+)\ndata: \{"at":(\d+)')


class _Spectator(asyncio.Protocol):
    def __init__(self, delays: list[float]) -> None:
        self.seq = 0
        self.gaps = 0
        self._delays = delays
        self._unread = b""

    def data_received(self, data: bytes) -> None:
        whole, _, self._unread = (self._unread + data).rpartition(b"\n\n")
        now = time.time() * 1000
        for seq, at in _EVENT.findall(whole):
            self.gaps += int(seq) != self.seq + 1
            self.seq = int(seq)
            self._delays.append(now - int(at))


async def _watch(rig: Rig, games: list[str], crowd: int) -> tuple[list[float], float]:
    """The delays once all have caught up, and the query service's calls to the database for each second."""
    loop, port, delays = asyncio.get_running_loop(), urlsplit(rig.url()).port, list[float]()
    requests = [f"GET /api/games/{game}/stream HTTP/1.1\r\nHost: arena\r\n\r\n".encode() for game in games]
    began, calls, watching = time.monotonic(), rig.metric("query", "seabattle_database_calls_total"), []
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        stalled.connect(("127.0.0.1", port))
        stalled.sendall(requests[0])
        for number in range(crowd):
            watching.append(
                await loop.create_connection(lambda: _Spectator(delays), "127.0.0.1", cast(int, port))
            )
            watching[-1][0].write(requests[number % len(games)])
        async with asyncio.timeout(60):
            while not all(spectator.seq for _, spectator in watching):
                await asyncio.sleep(0.1)
        await asyncio.sleep(1)
        delays.clear()
        await asyncio.sleep(_SECONDS)
        calls = rig.metric("query", "seabattle_database_calls_total") - calls
        assert rig.metric("query", "seabattle_spectators") >= crowd
        assert not any(spectator.gaps for _, spectator in watching)
        if crowd > 1:
            at_most("the query service's memory", rig.megabytes("query"), 500, "MB")
    for transport, _ in watching:
        transport.close()
    return delays, calls / (time.monotonic() - began)


def run(rig: Rig) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * _CROWD), most))
    bot = rig.write("slow.py", _SLOW)
    options = ["--games", _GAMES, "--capacity", _GAMES, "--rules", "flying-dutchman", "--json"]
    match = rig.start("match", f"a={bot}", f"b={bot}", *options)

    def live() -> list[str]:
        return [game["id"] for game in rig.http.get(f"{rig.url()}/api/games?live=true").json()["games"]]

    try:
        assert wait_until(lambda: len(live()) == _GAMES, 60)
        _, alone = uvloop.run(_watch(rig, live(), 1))
        delays, crowded = uvloop.run(_watch(rig, live(), _CROWD))
    finally:
        match.terminate()
        match.communicate()
    row(f"deliveries to {_CROWD:,} spectators, beside a stalled one", len(delays) / _SECONDS, "a second")
    at_most("commit to delivery, at p99", quantiles(delays, n=100)[-1], 250, "ms")
    row("database calls for one spectator", alone, "a second")
    at_most(f"database calls, for {_CROWD:,} / for one", crowded / alone, 1)
