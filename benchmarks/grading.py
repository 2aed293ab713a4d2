"""A class's deadline: how soon everybody is graded, and how long the gradebook takes."""

import asyncio
import csv
import io
import json
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, insert

from benchmarks.rig import Rig, private_rig, timed
from benchmarks.table import at_most, in_turns, row
from seabattle_competition.contest.events import GradingRecorded, GradingStarted, PointsGiven
from seabattle_competition.contest.points import points_due
from seabattle_contest.freezing import follow_accounts, freeze_due
from seabattle_stack.daemon import wait_until
from seabattle_store import contests, tables, versions
from seabattle_store.postgres import Postgres

_STUDENTS, _VERSIONS = 120, 10
_PATIENCE_SECONDS = 1800
_ASSIGNMENT = """
[[assignments]]
name = "{name}"
rules = ["traditional"]
deadline = "{deadline}"
checks = [{{ rival = "random", games = 100, wins = 80, points = 10 }}]
"""


def run(_: Rig) -> None:
    with private_rig() as rig:  # With no ladder to share its cores.
        _deadline(rig)
        _gradebooks(rig)


def create_contest(rig: Rig, contest: str, deadline: str, *names: str) -> None:
    plans = "".join(_ASSIGNMENT.format(name=name, deadline=deadline) for name in names)
    rig.run("contest", "create", rig.write("contest.toml", f'name = "{contest}"\nzone = "UTC"\n{plans}'))


def _deadline(rig: Rig) -> None:
    create_contest(rig, "term", "2999-01-01 12:00", "m1")
    roster = rig.write("class.csv", "login\n" + "".join(f"student{n}\n" for n in range(_STUDENTS)))
    accounts = json.loads(rig.run("bot", "add", "--from", roster, "--contest", "term", "--json"))["bots"]
    rig.run("bot", "new", "starter")
    starter = (rig.folder / "starter" / "bot.py").read_text()

    def hand_in(account: dict[str, str]) -> None:
        url, login = (
            f"{rig.url()}/api/bots/{account['name']}/versions",
            (account["name"], account["password"]),
        )
        source = f"{starter}# {account['name']}\n"
        rig.http.post(url, params={"filename": "bot.py"}, content=source, auth=login).raise_for_status()
        wait_until(lambda: rig.http.get(f"{url}/1", auth=login).json()["status"] == "accepted", 600)

    def assignment() -> dict[str, Any]:
        found: dict[str, Any] = rig.http.get(f"{rig.url()}/api/contests/term").json()["assignments"][0]
        return found

    with ThreadPoolExecutor(3) as pool:
        row(
            f"{_STUDENTS} starters are handed in and accepted in",
            timed(lambda: list(pool.map(hand_in, accounts))),
            "s",
        )
    began, before = time.monotonic(), rig.cpu_seconds()
    rig.run("contest", "close", "--contest", "term", "--json")
    while assignment()["status"] != "graded":
        if time.monotonic() - began > _PATIENCE_SECONDS:
            raise SystemExit("the grading does not end")
        time.sleep(1)
    at_most("with 100 games each against random, they are graded in", time.monotonic() - began, 300, "s")
    for part, seconds in rig.cpu_seconds().items():
        row(f"the CPU time of {part}", seconds - before[part], "s")
    grades = csv.DictReader(io.StringIO(rig.run("contest", "gradebook", "--contest", "term").decode()))
    row("those who passed", sum(one["m1_points"] == "10" for one in grades))
    address = f"{rig.url()}/#/contests/term"
    row("`audit verify` of the contest", timed(partial(rig.run, "audit", "verify", address)), "s")


def fill_term(connection: Connection, contest: str, students: int) -> None:
    """Store a term as if it had been played, in a contest whose deadlines have passed."""
    held, names = contests.Held(connection, contest), [f"{contest}-{number}" for number in range(students)]
    people = [
        {"name": name, "full_name": f"Student {name}", "login": name, "cut_off": False} for name in names
    ]
    connection.execute(insert(tables.accounts).values(contest=contest), people)
    for name in names:
        for number in range(1, _VERSIONS + 1):
            # Everybody's first is the starter.
            digest = sha256(f"{name} {number}".encode() * (number > 1)).hexdigest()
            version = versions.Version(name, digest, number, 0, "bot.py", 1, 1, "python", [], "accepted", "")
            versions.add(connection, version, b"", digest, versions.Choice(number, by_organiser=False))
    follow_accounts(held)
    for assignment in held.contest.assignments.values():
        freeze_due(held, assignment)
        for name in names:
            held.record(GradingStarted(held.contest.matches + 1, assignment.name, name, "random", 0))
            held.record(GradingRecorded(held.contest.matches, "0" * 64, (90, 10, 0)))
            held.record(PointsGiven(assignment.name, {name: points_due(assignment, name) or Decimal()}))


def _gradebooks(rig: Rig) -> None:
    async def fill(contest: str, students: int) -> None:
        database = Postgres(rig.env["SEABATTLE_DATABASE_URL"], None)
        try:
            await database.write(fill_term, contest, students)
        finally:
            await database.close()

    sizes, login = (
        {"small": _STUDENTS, "large": 10 * _STUDENTS},
        ("organiser", rig.run("organiser", "token").decode().strip()),
    )
    for contest, students in sizes.items():
        create_contest(rig, contest, "2001-01-01 12:00", "m1", "m2", "m3")
        asyncio.run(fill(contest, students))

    def over_http(contest: str) -> None:
        url = f"{rig.url()}/api/contest/gradebook"
        rig.http.get(url, params={"contest": contest}, auth=login).raise_for_status()

    def by_command(contest: str) -> None:
        rig.run("contest", "gradebook", "--contest", contest)

    for how, fetch in (("over HTTP", over_http), ("by the command", by_command)):
        measures = {
            f"the gradebook of {n:,} {how}": partial(timed, partial(fetch, one)) for one, n in sizes.items()
        }
        small, large = in_turns(measures, "s", 5).values()
        at_most("the smaller takes", small, 1, "s")
        at_most("the larger, beside it", large / small, 10)
