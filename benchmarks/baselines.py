"""What RabbitMQ and Postgres carry with no game logic at all: a bot and a referee, each a process.

They have quorum queues, persistent messages, confirms and synced commits, and each move is JSON. For a
`hosted` bot, the inbox is in memory, as a host's is.
"""

import asyncio
import multiprocessing
import time
from collections.abc import Awaitable, Callable, Mapping
from secrets import token_hex
from typing import Any

import aio_pika
import asyncpg
import msgspec
import uvloop
from aio_pika.abc import AbstractChannel, AbstractIncomingMessage

Moves = list[dict[str, Any]]
_WARM_SECONDS = 1.5
_encode, _decode = msgspec.json.Encoder().encode_lines, msgspec.json.Decoder().decode_lines


async def _send(channel: AbstractChannel, queue: str, moves: Moves, packed: int) -> None:
    bodies = [_encode(moves[start : start + packed]) for start in range(0, len(moves), packed)]
    messages = [aio_pika.Message(body, delivery_mode=aio_pika.DeliveryMode.PERSISTENT) for body in bodies]
    await asyncio.gather(*(channel.default_exchange.publish(message, queue) for message in messages))


async def _relay(
    channel: AbstractChannel,
    source: str,
    target: str,
    packed: int,
    handle: Callable[[Moves], Awaitable[None]],
) -> None:
    """With packing, it takes all that is waiting at once. Without, one message."""
    arrived: asyncio.Queue[AbstractIncomingMessage] = asyncio.Queue()
    await channel.set_qos(prefetch_count=256)
    await (await channel.get_queue(source)).consume(arrived.put)
    while True:
        messages = [await arrived.get()]
        while packed > 1 and not arrived.empty():
            messages.append(arrived.get_nowait())
        moves = [move for message in messages for move in _decode(message.body)]
        await handle(moves)
        await _send(channel, target, moves, packed)
        await messages[-1].ack(multiple=True)


async def _referee(env: Mapping[str, str], name: str, packed: int) -> None:
    database = await asyncpg.connect(env["SEABATTLE_DATABASE_URL"])
    insert = f"INSERT INTO {name} (game, seq, body) SELECT * FROM unnest($1::text[], $2::int[], $3::text[])"

    async def commit(moves: Moves) -> None:
        columns = ([move[key] for move in moves] for key in ("game", "turn"))
        await database.execute(insert, *columns, _encode(moves).decode().splitlines())

    async with await aio_pika.connect(env["SEABATTLE_BROKER_URL"]) as connection:
        await _relay(await connection.channel(), f"{name}.commands", f"{name}.inbox", packed, commit)


def _run_referee(env: Mapping[str, str], name: str, packed: int) -> None:
    uvloop.run(_referee(env, name, packed))


async def _measure(env: Mapping[str, str], games: int, packed: int, seconds: float, *, hosted: bool) -> float:
    name, times = f"baseline_{token_hex(4)}", list[tuple[float, int]]()

    async def answer(moves: Moves) -> None:
        for move in moves:
            move["turn"] += 1
        times.append((time.perf_counter(), len(moves)))

    database = await asyncpg.connect(env["SEABATTLE_DATABASE_URL"])
    columns = "position bigserial PRIMARY KEY, game text, seq int, body text, UNIQUE (game, seq)"
    await database.execute(f"CREATE TABLE {name} ({columns})")
    async with await aio_pika.connect(env["SEABATTLE_BROKER_URL"]) as connection:
        channel = await connection.channel()
        on_disk: dict[str, Any] = {"durable": True, "arguments": {"x-queue-type": "quorum"}}
        queues = [
            await channel.declare_queue(f"{name}.commands", **on_disk),
            await channel.declare_queue(f"{name}.inbox", **({"exclusive": True} if hosted else on_disk)),
        ]
        referee = multiprocessing.get_context("spawn").Process(target=_run_referee, args=(env, name, packed))
        referee.start()
        first = [{"type": "fire", "game": f"game-{n}", "turn": 0, "cell": [3, 4]} for n in range(games)]
        await _send(channel, queues[0].name, first, packed)
        playing = asyncio.create_task(_relay(channel, queues[1].name, queues[0].name, packed, answer))
        async with asyncio.timeout(60):
            while not times:
                await asyncio.sleep(0.05)
        await asyncio.sleep(_WARM_SECONDS)
        del times[:-1]
        await asyncio.sleep(seconds)
        playing.cancel()
        referee.kill()
        referee.join()
        await channel.close()
        for queue in queues:
            await (await connection.channel()).queue_delete(queue.name)
    await database.execute(f"DROP TABLE {name}")
    await database.close()
    return sum(moves for _, moves in times[1:]) / (times[-1][0] - times[0][0])


def moves_a_second(
    env: Mapping[str, str], *, games: int, packed: int, seconds: float = 5, hosted: bool = False
) -> float:
    return uvloop.run(_measure(env, games, packed, seconds, hosted=hosted))
