"""A contest in the virtual world. `random` and any hand-in that says `weak` resign every game."""

import asyncio
import time
from functools import partial
from unittest.mock import patch

import msgspec
from sqlalchemy import update

from seabattle_accounts.students import Student
from seabattle_contest.assignments import show_contest
from seabattle_contest.class_list import class_list
from seabattle_contest.coursework import show_coursework
from seabattle_contest.freezing import record_accounts
from seabattle_contest.intake import Intake
from seabattle_contest.planning import ContestForm, save_contest
from seabattle_store import checks, contests, tables, versions
from tests.support.hosts import VirtualWorker
from tests.support.rig import arena_over
from tests.support.world import RULES

CHECK = {"rival": "random", "games": 2, "wins": 2, "points": 10}
MARKS = {"above": {"random": 5}, "games": 12}


async def at_once(work, *arguments, is_quick=True):
    """Virtual time waits for no thread."""
    return work(*arguments)


def after(seconds):
    return int(1000 * (time.time() + seconds))


def assignment(name, seconds=1000, **settings):
    usual = {"rules": [msgspec.to_builtins(RULES[0])], "move_ms": 100_000, "game_ms": 1_000_000}
    return {"name": name, "deadline": after(seconds), "checks": [CHECK]} | usual | settings


class VirtualContest:
    def __init__(self, world, name="algorithms", worker=None):
        self.world, self.name, self.database = world, name, world.database
        self.arena, self.intake = arena_over(world.database), Intake(world.database)
        self.worker = worker or VirtualWorker(world)
        self.worker.resigns.add("random")
        self.own = {"contest": name}

    async def plan(self, *assignments, **how):
        form = msgspec.convert({"name": self.name, "assignments": assignments}, ContestForm)
        with patch("asyncio.to_thread", at_once):
            return await save_contest(self.arena, form, **how)

    async def add(self, *accounts):
        for account in accounts:
            move = update(tables.accounts).filter_by(name=account).values(contest=self.name)
            await self.arena.registry.add(Student(account))
            await self.database.write(lambda connection, move=move: connection.execute(move))
        await self.database.write(record_accounts, accounts[0])

    async def hand_in(self, account, text, *, verdict="accepted", seconds=0, by_organiser=False, **how):
        """With no `verdict`, it gives the function that gives one."""
        source = f"from seabattle_sdk import Bot\nclass Mine(Bot): pass  # {account} {text}\n".encode()
        with patch("seabattle_contest.intake.offload", at_once):
            how |= {"seconds": seconds, "by": "organiser" if by_organiser else "author"}
            version = await self.intake.submit(account, "bot.py", source, **{"go_back": True} | how)
        self.worker.resigns |= {version.version} if "weak" in text else set()
        passed = [checks.Check("tiny", checks.digest_of(RULES[0]), "passed", 1, 1, without_built_ins=True)]
        judge = partial(self.database.write, versions.report, account, version.version)
        await asyncio.sleep(0.01)
        if verdict is None:
            return lambda status="accepted": judge(status, "", passed)
        await judge(verdict, "", passed)
        return version

    async def state(self):
        """As a process that has just started reads it."""
        return (await self.database.read(contests.load, self.name)).contest

    async def listed(self, **which):
        return await class_list(self.arena, **self.own, **which)

    async def points(self, name, **which):
        return {one.name: one.grades[name].points for one in (await self.listed(**which)).students}

    async def coursework(self, account, name):
        return next(
            one for one in (await show_coursework(self.arena, account)).assignments if one.name == name
        )

    async def until(self, name, condition, seconds=3000):
        """Gives the assignment's report, once that will do."""
        async with asyncio.timeout(seconds):
            while True:
                (report,) = (
                    one for one in (await show_contest(self.arena, self.name)).assignments if one.name == name
                )
                if condition(report):
                    return report
                await asyncio.sleep(0.5)

    async def graded(self, name):
        await self.until(name, lambda report: report.status == "graded")
        stored, points = (await self.state()).assignments[name].points, await self.points(name)
        assert points == {account: stored.get(account) for account in points}
        return points
