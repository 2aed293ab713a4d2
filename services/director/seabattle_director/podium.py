"""The director's loop: read requests and results, commit what follows, then create the games.

Like a referee's partition, it is thrown away after any failure, and a new one starts from the log.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

import structlog
from prometheus_client import Counter, Gauge
from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_bus.link import Link, to_referee
from seabattle_competition.events import Act, GameScheduled, TournamentStarted, read_event
from seabattle_protocol import names
from seabattle_protocol.entries import Entry
from seabattle_protocol.messages import AbortGame, CreateGame, Hello, encode
from seabattle_protocol.signing import Signer
from seabattle_store import leases, log, requests
from seabattle_store.appending import Opening, append, commit
from seabattle_store.database import Database
from seabattle_store.following import follow

from .course import Course
from .presence import Presence
from .scheduler import Scheduler

_POLL_SECONDS = 0.25
# With many games in play, some end all the time. A short rest gathers them into one turn.
_REST_FOR_A_GAME = 0.0005
_LONGEST_REST = 0.1
_REMIND_SECONDS = 2
_log = structlog.get_logger()

TOURNAMENTS = Gauge("seabattle_open_tournaments", "Tournaments that are not over")
SCHEDULED = Counter("seabattle_games_scheduled", "Games that the director has scheduled")


class _News(NamedTuple):
    requests: list[requests.Request]
    milestones: list[Entry]
    hellos: dict[str, Hello]


class Podium:
    def __init__(
        self, database: Database, link: Link, signer: Signer, fence: leases.Fence, only: int | None
    ) -> None:
        """`only` is an embedded run's one partition for games."""
        self.presence = Presence(database, link)
        self._database = database
        self._link = link
        self._signer = signer
        self._fence = fence
        self._only = only
        self._courses: dict[str, Course] = {}
        self._positions: dict[int, int] = {}
        self._unconfirmed: set[str] = set()
        self._reminded_at = -float(_REMIND_SECONDS)

    def accounts(self) -> set[str]:
        return {account for course in self._courses.values() for account in course.accounts.values()}

    async def load(self) -> None:
        # Read first, so that a game which ends while we load is seen twice rather than never.
        self._positions = await self._database.read(self._heads)
        for stream in await self._database.read(log.open_streams, self._fence.partition):
            followed = await follow(self._database, stream.id)
            assert followed
            course = self._courses[stream.id] = Course(followed)
            self._unconfirmed.update(course.tournament.flying)
            for milestone in await self._database.read(log.milestones_of, list(course.tournament.flying)):
                course.note(milestone, int(time.time() * 1000))

    async def serve(self) -> None:
        async with self._database.listening() as news:
            while True:
                news.clear()
                await self._turn()
                self._link.check()
                flying = sum(len(course.tournament.flying) for course in self._courses.values())
                await asyncio.sleep(min(flying * _REST_FOR_A_GAME, _LONGEST_REST))
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await news.wait()

    def _heads(self, connection: Connection) -> dict[int, int]:
        heads = log.heads(connection)
        return {
            number: head for number, head in heads.items() if number >= 0 and self._only in (None, number)
        }

    def _look(self, connection: Connection) -> _News:
        milestones = []
        for partition, head in self._heads(connection).items():
            position = self._positions.setdefault(partition, 0)
            if head > position:
                found, self._positions[partition] = log.milestones(connection, partition, position, head)
                milestones += found
        asked = requests.waiting(connection, self._fence.partition)
        return _News(asked, milestones, hellos.latest(connection) if self._courses or asked else {})

    async def _turn(self) -> None:
        news, at = await self._database.read(self._look), int(time.time() * 1000)
        for milestone in news.milestones:
            if course := self._courses.get(names.tournament_of(milestone.stream)):
                course.note(milestone, at)
        for request in news.requests:
            await self._grant(request, at)
        courses = list(self._courses.values())
        scheduler = Scheduler(courses, news.hellos, self.presence.online, sorted(self._positions))
        # The one with the fewest games in flight goes first, so that none starves another of a shared bot.
        courses.sort(key=lambda course: len(course.tournament.flying))
        orders = [(course, game) for course in courses for game in scheduler.fill(course, at)]
        SCHEDULED.inc(len(orders))
        for course in courses:
            if course.tournament.is_complete:
                course.finish(self._signer, at)
                del self._courses[course.tournament.id]
                _log.info("tournament_finished", tournament=course.tournament.id)
        await self._commit(courses, [request.id for request in news.requests])
        TOURNAMENTS.set(len(self._courses))
        await self._order(orders + self._reminders(at_once=bool(news.requests)), news.hellos)

    async def _grant(self, request: requests.Request, at: int) -> None:
        event, course = read_event(request.body), self._courses.get(request.tournament)
        if isinstance(event, TournamentStarted):
            if await self._database.read(log.find, [request.tournament]) or course:
                return
            self._courses[request.tournament] = Course.begin(request.tournament, event, at)
        elif course and isinstance(event, Act) and not course.tournament.refusal(event):
            course.write(event, at)
        else:
            return
        self.presence.look_now()
        _log.info(str(event.__struct_config__.tag), tournament=request.tournament)

    async def _commit(self, courses: Collection[Course], granted: list[int]) -> None:
        entries = [entry for course in courses for entry in course.unwritten]
        opened = [Opening(entry.stream) for entry in entries if entry.seq == 1]

        def with_requests(connection: Connection) -> None:
            append(connection, self._fence, entries, opened)
            requests.remove(connection, granted)

        if granted:
            await self._database.write(with_requests)
        elif entries:
            await commit(self._database, self._fence, entries)
        for course in courses:
            course.unwritten.clear()

    def _reminders(self, *, at_once: bool) -> list[tuple[Course, GameScheduled]]:
        """Games to abort, and those that have not started since the last time that we looked."""
        if not at_once and time.monotonic() - self._reminded_at < _REMIND_SECONDS:
            return []
        self._reminded_at = time.monotonic()
        flying = [
            (course, game) for course in self._courses.values() for game in course.tournament.flying.values()
        ]
        unstarted = {game.game_id for course, game in flying if game.game_id not in course.started}
        overdue, self._unconfirmed = unstarted & self._unconfirmed, unstarted
        return [
            (course, game) for course, game in flying if game.game_id in overdue or course.is_doomed(game)
        ]

    async def _order(self, games: list[tuple[Course, GameScheduled]], said: Mapping[str, Hello]) -> None:
        lines: defaultdict[int, list[bytes]] = defaultdict(list)
        for course, game in games:
            if game.game_id not in course.started:
                one, other = (course.accounts[bot] for bot in game.players)
                versions = said.get(one, Hello()).version, said.get(other, Hello()).version
                order = CreateGame(game.game_id, course.setup_of(game), (one, other), versions)
                lines[game.partition].append(encode(order))
            if course.is_doomed(game):
                lines[game.partition].append(encode(AbortGame(game.game_id)))
        if lines:
            await self._link.publish(
                [message for number in lines for message in to_referee(names.route(number), lines[number])]
            )
