"""`contest similar`: its time, how many disguised copies it finds, and how often it points wrongly."""

import asyncio
import json
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, insert

from benchmarks.disguises import DISGUISES, disguised
from benchmarks.rig import Rig, private_rig, timed
from benchmarks.table import at_least, at_most, row
from seabattle_contest.freezing import follow_accounts
from seabattle_contest.similar.entries import Entry
from seabattle_contest.similar.given import BUILT_INS, built_in
from seabattle_contest.similar.matching import compare
from seabattle_contest.similar.sources import Allowance, Sources
from seabattle_runner.hand_ins.archives import pack
from seabattle_runner.hand_ins.tidying import version_of
from seabattle_store import contests, tables, versions
from seabattle_store.database import Database, Sqlite
from seabattle_store.postgres import Postgres

_SAMPLES = Path(__file__).parents[1] / "tests/cases/written-apart"
_HELD_OUT = ("set4", "set5")
_STUDENTS, _SEEDS = 120, 5


class Sample(NamedTuple):
    name: str
    file: str
    text: str

    @property
    def is_held_out(self) -> bool:
        return self.name.startswith(_HELD_OUT)

    def copy(self, ways: Sequence[str], seed: int) -> "Sample":
        name = f"{self.name}-copy{seed}"
        return Sample(name, self.file, disguised(self.file, self.text, ways, name))


def run(_: Rig) -> None:
    bots = [
        Sample("-".join(path.parts[-3:-1]), path.name, path.read_text())
        for path in sorted(_SAMPLES.glob("set*/*/[Bb]ot.*"))
    ]
    _copies(bots)
    _written_apart(bots)
    with private_rig() as rig:  # With no other contest to compare with.
        _times(rig, bots)


def _pointed_at(bots: Sequence[Sample]) -> set[frozenset[str]]:
    entries = [*(Entry(bot.name, "term", is_in_class=True) for bot in bots), *map(Entry, BUILT_INS)]
    sources = [*(Sources({bot.file: bot.text.encode()}) for bot in bots), *map(built_in, BUILT_INS)]
    matches = compare(entries, sources, Allowance()).matches
    return {frozenset((entries[match.one].bot, entries[match.other].bot)) for match in matches}


def _copies(bots: Sequence[Sample]) -> None:
    """Each class has all the bots, and one copy of each."""
    for label, ways in ({way: [way] for way in DISGUISES} | {"all five": list(DISGUISES)}).items():
        found = list[tuple[Sample, bool]]()
        for seed in range(_SEEDS):
            pairs = _pointed_at([*bots, *(copies := [bot.copy(ways, seed) for bot in bots])])
            found += [(bot, {bot.name, copy.name} in pairs) for bot, copy in zip(bots, copies, strict=True)]
        for which, some in (("", found), (", held out", [one for one in found if one[0].is_held_out])):
            hits = sum(is_found for _, is_found in some)
            at_least(f"copies found, {label}{which}: {hits} of {len(some)}", 100 * hits / len(some), 95, "%")


def _written_apart(bots: Sequence[Sample]) -> None:
    """In a class, what most have is left out. Two alone get no such help."""
    every, in_class = list(combinations(bots, 2)), _pointed_at(bots)
    alike = [(one, other) for one, other in every if one.file == other.file]
    held_out = [pair for pair in alike if any(bot.is_held_out for bot in pair)]
    alone = set[frozenset[str]]().union(*map(_pointed_at, alike))
    for label, pairs, pointed in (
        ("the whole class", every, in_class),
        ("one language", alike, in_class),
        ("one language, held out", held_out, in_class),
        ("each two alone", alike, alone),
        ("each two alone, held out", held_out, alone),
    ):
        wrong = sum({one.name, other.name} in pointed for one, other in pairs)
        at_most(f"pointed at wrongly, {label}: {wrong} of {len(pairs)}", 100 * wrong / len(pairs), 2, "%")
    row("pointed at as like a built-in", sum(bool(pair & BUILT_INS.keys()) for pair in in_class))


def _fill(connection: Connection, bots: Sequence[Sample]) -> None:
    """Store hand-ins as if each had been built and accepted."""
    held = contests.Held(connection, None)
    connection.execute(insert(tables.accounts), [{"name": bot.name, "cut_off": False} for bot in bots])
    for at, bot in enumerate(bots, 1):
        digest = version_of(files := {bot.file: bot.text.encode()})
        version = versions.Version(bot.name, digest, 1, at, bot.file, 1, 1, None, [], "accepted", "")
        versions.add(connection, version, pack(files), digest, versions.Choice(at, by_organiser=False))
    follow_accounts(held)


async def _store(database: Database, bots: Sequence[Sample]) -> None:
    try:
        await database.write(_fill, bots)
    finally:
        await database.close()


def _times(rig: Rig, bots: Sequence[Sample]) -> None:
    """Each class is the bots, and as many disguised copies of them as fill it."""
    token = rig.run("organiser", "token").decode().strip()
    remote = ("--arena", rig.url().replace("//", f"//organiser:{token}@"))
    rig.run("contest", "list", embedded=True)  # It makes the database.
    copies = (bot.copy(list(DISGUISES), seed) for seed in range(10 * _STUDENTS // len(bots)) for bot in bots)
    everybody, stored = [*bots, *copies], 0

    def command(students: int, *options: str) -> None:
        found = json.loads(rig.run("contest", "similar", "--json", *options, embedded=True))
        if found["versions"] != students or not found["pairs"]:
            raise SystemExit("the class was not compared")

    for students in (_STUDENTS, 10 * _STUDENTS):
        new, stored = everybody[stored:students], students
        asyncio.run(_store(Sqlite(Path(rig.embedded["SEABATTLE_HOME"], "arena.db")), new))
        asyncio.run(_store(Postgres(rig.env["SEABATTLE_DATABASE_URL"], None), new))
        for how, options in (("embedded", ()), ("over HTTP", remote), ("over HTTP, asked again", remote)):
            what = f"`contest similar`, {students:,} students, {how}"
            seconds = timed(partial(command, students, *options))
            if students == _STUDENTS:
                at_most(what, seconds, 30, "s")
            else:
                row(what, seconds, "s")
