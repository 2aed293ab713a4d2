"""Grades contests by itself: it freezes versions, has their matches played, and gives the points.

Each step is one transaction, which starts from the stream and commits its events with its requests to the
director. So a kill loses nothing, and no match is played twice.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import structlog
from sqlalchemy import Connection

from seabattle_competition.commands import Start
from seabattle_competition.contest.events import GradingRecorded, GradingStarted
from seabattle_competition.contest.points import tasks_of
from seabattle_competition.contest.state import Assignment, Contest, Grading, Task
from seabattle_competition.events import TournamentFinished
from seabattle_protocol import names
from seabattle_protocol.codec import EventError
from seabattle_protocol.contest_stream import match_id, match_setup, stream_id
from seabattle_protocol.entries import hash_of
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS
from seabattle_runner.entrants import Entrant
from seabattle_store import contests, jobs, ladders, log, versions
from seabattle_store.contests import Held
from seabattle_store.database import Database, time_now
from seabattle_store.news import Listener
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.requests import store_request
from seabattle_tournaments.saved_runs import PROCESSES, Run

from .assignment_ladders import AssignmentLadders, give_points
from .freezing import follow_accounts, freeze_due

_BUSY_SECONDS, _IDLE_SECONDS = 0.1, 0.5
_MATCHES_A_WORKER = 4
# A match that takes longer has a slow bot, and takes no place. But no more than so many times as many play.
_LONG_MS, _MOST_WITH_LONG = 30_000, 3


class _Rest(NamedTuple):
    """A contest needs nothing until a time, unless its stream or the number of ladders changes."""

    hash: str
    ladders: int
    until: float


class Grader:
    def __init__(self, database: Database, partition: int) -> None:
        """`partition` is that of the director which plays the matches."""
        self._database = database
        self._partition = partition
        self._rests: dict[str, _Rest] = {}
        self._playing: dict[str, dict[int, int]] = {}  # By contest and match: when we first saw it in play.

    async def run(self) -> None:
        news = Listener(self._database.news)
        while True:
            awake, seconds = await self._database.read(self._awake)
            for name in awake:
                try:
                    await self._database.write(self._advance, name)
                except EventError as error:  # A match or a ladder is corrupt, and other contests go on.
                    structlog.get_logger().warning("stream_left", contest=name, cause=str(error))
            pace = _BUSY_SECONDS if any(self._playing.values()) else _IDLE_SECONDS
            await news.wait(pace, pace if awake else seconds)

    def _awake(self, connection: Connection) -> tuple[list[str], float]:
        """Give the contests that need a step, and the seconds until time alone wakes another."""
        if not (streams := list(contests.stored(connection))):
            return [], math.inf
        at, count = time_now(connection), ladders.count(connection)
        resting = {
            stream.contest.name: rest.until
            for stream in streams
            if (rest := self._rests.get(stream.contest.name))
            and rest[:2] == (stream.hash, count)
            and rest.until > at
        }
        awake = [stream.contest.name for stream in streams if stream.contest.name not in resting]
        return awake, (min(resting.values(), default=math.inf) - at) / 1000

    def _advance(self, connection: Connection, name: str) -> None:
        held, count = Held(connection, name), ladders.count(connection)
        contest = held.contest
        if name not in self._rests or not contest.in_play:  # In case an act was cut off before its event.
            follow_accounts(held)
        for number in list(contest.in_play):
            _record_if_over(held, number)
        waits = [freeze_due(held, one) for one in contest.assignments.values()]
        waits.append(AssignmentLadders(held, self._partition).advance())
        for assignment in contest.assignments.values():
            give_points(held, assignment)
        waits.append(self._start_matches(held))
        self._rests[name] = _Rest(
            held.stream.hash, count, 0 if any(waits) else _next_moment(contest, held.at)
        )

    def _start_matches(self, held: Held) -> bool:
        """Fill the places. Say whether any match is in play or still to come."""
        contest, connection, seen = held.contest, held.connection, self._playing.get(held.contest.name, {})
        playing = self._playing[contest.name] = {
            number: seen.get(number, held.at) for number in contest.in_play
        }
        workers = [one for one in live_workers(connection).values() if one] if any(_unplayed(contest)) else []
        if self._room(len(workers), held.at) > 0:
            accepted, due = versions.accepted(connection), []
            for assignment, grading, task in _unplayed(contest):
                own = (one for one in accepted.get(grading.account, ()) if one.version == grading.version)
                if (version := next(own, None)) and any(one.can_run(version.language) for one in workers):
                    due.append((assignment, version, task))
            due.sort(key=lambda one: _thinking_ms(one[1]))  # So that no quick bot waits behind a slow one.
            for assignment, version, task in due[: self._room(len(workers), held.at)]:
                _start(held, self._partition, assignment, version.bot, task)
                playing[contest.matches] = held.at
        return bool(playing) or any(_unplayed(contest))

    def _room(self, workers: int, at: int) -> int:
        places, ages = (
            _MATCHES_A_WORKER * workers,
            [at - since for one in self._playing.values() for since in one.values()],
        )
        return min(places - sum(age < _LONG_MS for age in ages), _MOST_WITH_LONG * places - len(ages))


def _next_moment(contest: Contest, at: int) -> float:
    """Give the next time at which an assignment opens or somebody's deadline passes."""
    moments = (
        moment
        for one in contest.assignments.values()
        for moment in (one.plan.opens, one.deadline, *one.extensions.values())
    )
    return min((moment for moment in moments if moment and moment > at), default=math.inf)


def _ungraded(contest: Contest, assignment: Assignment) -> list[str]:
    return sorted(assignment.frozen.keys() & contest.ungraded(assignment))


def _unplayed(contest: Contest) -> Iterator[tuple[Assignment, Grading, Task]]:
    for assignment in contest.assignments.values():
        for account in _ungraded(contest, assignment):
            if grading := assignment.frozen[account].grading:
                tasks = tasks_of(contest, assignment, grading)
                yield from ((assignment, grading, task) for task in tasks if task not in grading.matches)


def _thinking_ms(version: Version) -> float:
    return max((check.thinking_ms or 0 for check in version.checks), default=0)


def _start(held: Held, partition: int, assignment: Assignment, account: str, task: Task) -> None:
    contest = held.contest
    held.record(started := GradingStarted(contest.matches + 1, assignment.name, account, *task))
    setup, (grading, _) = match_setup(contest, started), contest.in_play[started.number]
    owners = {row.bot: row.account for row in grading.rivals or ()} | {names.listed_account(account): account}
    entrants = [
        Entrant(one.name, None if one.version else one.name, version=one.version, owner=owners.get(one.name))
        for one in setup.players
    ]
    seed = jobs.shared_seed(
        held.connection, f"{stream_id(contest.name)}.{grading.freeze}.{task.rival}.{task.check}"
    )
    run = Run(match_id(contest.name, started.number), seed, entrants, processes=PROCESSES)
    # Only the admiral thinks for long enough to need a process of its own.
    run.rated, run.built_ins = task.rival == "admiral", assignment.plan.built_ins
    store_request(held.connection, partition, run.id, Start(setup), job=run)


def _record_if_over(held: Held, number: int) -> None:
    match = match_id(held.contest.name, number)
    if (receipt := log.last_entry(held.connection, match)) and receipt.type == "receipt":
        (last,) = log.page(held.connection, match, receipt.seq - 2, 1)
        player = names.listed_account(held.contest.in_play[number][0].account)
        standings = TOURNAMENT_EVENTS.expect(last, TournamentFinished).standings
        score = next(((one.wins, one.losses, one.draws) for one in standings if one.bot == player), (0, 0, 0))
        held.record(GradingRecorded(number, hash_of(last), score))
