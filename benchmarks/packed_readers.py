"""What a reader pays for packs, and each reader's time and memory with a million games stored."""

import asyncio
import json
import os
import re
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import Connection, insert, select, text

from benchmarks.rig import COMMAND, Rig, private_rig, timed
from benchmarks.table import at_most, in_turns, row
from seabattle_protocol.signing import Signer
from seabattle_readmodel import histories
from seabattle_readmodel.boards import game_view
from seabattle_readmodel.projector import Projector
from seabattle_store import leases, log, migrate, pack_format, public_log, sequencing, tables
from seabattle_store.append import NewStream, append
from seabattle_store.database import Database, Sqlite
from seabattle_store.packer import Packer
from seabattle_store.postgres import Postgres
from seabattle_store.sequencing import Sequencer

_GAMES, _REPLAYS = 1000, 300
_MANY = int(os.environ.get("SEABATTLE_TEST_GAMES") or 1_000_000)
_MATCH_GAMES, _COPIES_AT_ONCE = 20, 250
_A_TIME = re.compile(rb'(?<="at":)\d{13}')
_SIGNER = Signer(bytes(32))


def beside_rows(rig: Rig) -> None:
    """Both forms have one match's entries. They are read in this process, so that no start hides the cost."""
    match = rig.full_path(embedded=True)["id"]
    source = Sqlite(Path(rig.embedded["SEABATTLE_HOME"], "arena.db"))
    with asyncio.Runner() as runner:
        for name in ("SQLite", "Postgres"):
            forms = {form: _new_database(rig, name, form) for form in ("packed", "rows")}
            for database in forms.values():
                runner.run(_copy_as_rows(source, database, match))
            runner.run(Packer(forms["packed"]).catch_up())
            for database in forms.values():
                runner.run(database.shrink())
            for read in (_replays, _export, _rebuild):

                def seconds(database: Database, read: Any = read) -> float:
                    return timed(lambda: runner.run(read(database, match)))

                what = f"{name}, {read.__name__[1:]}"
                times = in_turns({f"{what}, {form}": partial(seconds, forms[form]) for form in forms}, "s", 5)
                at_most(f"{what}, packed / rows", times[f"{what}, packed"] / times[f"{what}, rows"], 1.5)
            for database in forms.values():
                runner.run(database.close())
        runner.run(source.close())


def _new_database(rig: Rig, kind: str, name: str) -> Database:
    if kind == "SQLite":
        return Sqlite(rig.folder / f"{name}.db")
    rig.sql(f"CREATE DATABASE with_{name}")
    return Postgres(f"{rig.env['SEABATTLE_DATABASE_URL'].rpartition('/')[0]}/with_{name}", None)


async def _copy_as_rows(source: Database, database: Database, match: str) -> None:
    """One game after another, which is the order in which rows are quickest to read."""
    await database.write(migrate.upgrade)
    await database.write(leases.add_partitions, [0, -1])
    for name in (*(f"{match}-{number + 1}" for number in range(_GAMES)), match):
        entries, fence = await source.read(log.page, name), leases.Fence(-(name == match), 0)
        await database.write(append, fence, entries, [NewStream(name)])
    await Sequencer(database, _SIGNER).catch_up()


async def _replays(database: Database, match: str) -> None:
    for number in range(1, _REPLAYS + 1):
        game_view(await histories.find_game(database, f"{match}-{number}"), None, None)


async def _export(database: Database, match: str) -> None:
    async for _ in await histories.export(database, await histories.find_stream(database, match)):
        pass


async def _rebuild(database: Database, _: str) -> None:
    await Projector(database).rebuild()


def with_a_million(_: Rig) -> None:
    for name in ("SQLite", "Postgres"):
        a_million_in(name)


def a_million_in(name: str) -> None:
    """One match of 1,000 games is played. The rest are copies of a match of 20, as a ladder would leave."""
    with private_rig() as rig:
        embedded = name == "SQLite"
        small = rig.match("random", "hunter", "--games", _MATCH_GAMES, embedded=embedded)["id"]
        match = rig.full_path(embedded=embedded)["id"]
        rig.run("game", "list", embedded=embedded)
        time.sleep(1)  # For the director to log the last receipt.
        for service in ("query", "director", "referee"):
            rig.process(service).kill()
        env = rig.embedded if embedded else rig.env
        rig.run("db", "pack", embedded=embedded)
        home = Path(env["SEABATTLE_HOME"])
        seed = env.get("SEABATTLE_SIGNING_KEY") or (home / "signing.key").read_text()
        database = Sqlite(home / "arena.db") if embedded else Postgres(env["SEABATTLE_DATABASE_URL"], None)
        asyncio.run(_multiply(database, small, Signer(bytes.fromhex(seed))))
        for command in (
            "db rebuild",
            f"game show {match}-500",
            f"audit export {match} --proofs",
            f"game export {match} --table shots",
            "game list",
            "game list --bot hunter --reason timeout",
            "tournament list",
            "ratings",
            "db usage",
            "db pack",
            f"db backup {rig.folder / 'million.backup'}",
        ):
            seconds, megabytes = _run(command, env)
            shown = command.replace(match, "MATCH").replace(f"{rig.folder}/", "")
            row(f"{name}, {shown}", seconds, "s", f"{megabytes:,.0f} MB")
        usage = json.loads(rig.run("db", "usage", "--json", embedded=embedded))
        stored = sum(part["bytes"] for part in usage["parts"] if part["name"] != "write_ahead")
        row(f"{name}, the database", stored / 1e9, "GB")


def _run(command: str, env: dict[str, str]) -> tuple[float, float]:
    """Give a command's seconds, and the most megabytes that it was seen to hold."""
    began, most = time.perf_counter(), 0
    with psutil.Popen([COMMAND, *command.split()], env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            most = max(most, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - began, most / 1e6


async def _multiply(database: Database, match: str, signer: Signer) -> None:
    def originals(connection: Connection) -> list[dict[str, Any]]:
        query = select(tables.packs).where(tables.packs.c.stream.startswith(match))
        return [row._asdict() for row in connection.execute(query.order_by("last_position"))]

    packs, copies = await database.read(originals), (_MANY - _GAMES) // _MATCH_GAMES - 1
    leaves = await database.read(public_log.indexes_of, [one["stream"] for one in packs])
    for first in range(0, copies, _COPIES_AT_ONCE):
        numbers = range(first, min(first + _COPIES_AT_ONCE, copies))
        await database.write(_add_copies, match, packs, list(leaves), numbers, signer)
    await database.close()


def _add_copies(
    connection: Connection,
    match: str,
    originals: list[dict[str, Any]],
    leaves: list[bytes],
    numbers: range,
    signer: Signer,
) -> None:
    """A copy has its own ids and times. It is read as any pack is, but its receipt would not verify."""
    heads, packs, step = log.heads(connection), [], sequencing._Step(public_log.latest(connection))
    contents = [pack_format.contents_of(one["stream"], one["data"]) for one in originals]
    partitions = {one["partition"] for one in originals}
    for number in numbers:
        name = f"match-t{number:08x}"
        for one, inflated in zip(originals, contents, strict=True):
            stream, base = one["stream"].replace(match, name), heads[one["partition"]]
            renamed = _earlier(inflated.replace(match.encode(), name.encode()), 10_000 * (number + 1))
            moved = {end: one[end] + base for end in ("first_position", "last_position")}
            packs.append(one | moved | {"stream": stream, "data": pack_format.sealed(stream, renamed)})
        for one in originals:
            heads[one["partition"]] += one["last_seq"]
        for leaf in (leaf.replace(match.encode(), name.encode()) for leaf in leaves):
            step.leaves.append((json.loads(leaf).get("game", name), leaf))
    connection.execute(insert(tables.packs), packs)
    streams = [{"id": one["stream"], "partition": one["partition"], "open": False} for one in packs]
    connection.execute(insert(tables.streams), streams)
    for table in ("partitions", "public_positions"):
        update = text(f"UPDATE {table} SET position = :position WHERE partition = :partition")
        connection.execute(update, [{"partition": one, "position": heads[one]} for one in partitions])
    sequencing._publish(connection, step, signer)


def _earlier(contents: bytes, ms: int) -> bytes:
    return _A_TIME.sub(lambda found: b"%d" % (int(found[0]) - ms), contents)
