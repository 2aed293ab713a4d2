"""Careless clients of a gateway, until stopped: one floods, and one asks for errors and never reads them.

The flooder is let back in twice a second, as no organiser would.
"""

import asyncio
import sys
from contextlib import suppress
from secrets import token_hex

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

_LINE = '{"type":"fire","game":"none-1","turn":1,"cell":[0,0]}'


async def _misbehave(http: httpx.AsyncClient, seconds_between_lines: float) -> None:
    name = f"careless{token_hex(3)}"
    (await http.post("students", json=[{"name": name}])).raise_for_status()
    while True:
        password = (await http.post(f"students/{name}/password")).raise_for_status().json()["password"]
        url = f"ws://{name}:{password}@{http.base_url.host}:{http.base_url.port}/api/play"
        with suppress(WebSocketException, OSError):
            async with connect(url, proxy=None, max_queue=1, close_timeout=0) as socket:
                while True:
                    await socket.send(_LINE)
                    await asyncio.sleep(seconds_between_lines)
        await asyncio.sleep(0.5)


async def _main(arena: str) -> None:
    async with httpx.AsyncClient(base_url=f"{arena}/api/contest", trust_env=False, timeout=60) as http:
        await asyncio.gather(_misbehave(http, 0), _misbehave(http, 0.025))


if __name__ == "__main__":
    asyncio.run(_main(sys.argv[1]))
