"""The director's loop: read requests and results, commit what follows, then create the games.

Like a referee's partition, it is thrown away after any failure, and a new one starts from the log.

A game's id and partition are committed before the referee is asked to create it, and the referee is asked
until the game starts. So a restart needs no path of its own.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import structlog
from prometheus_client import Counter, Gauge
from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_bus.link import Link, to_referee
from seabattle_competition.commands import Start
from seabattle_competition.events import GameScheduled
from seabattle_errors import CommandError, ConflictError, InputError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry
from seabattle_protocol.ladder_stream import is_for_a_ladder, read_ladder_request
from seabattle_protocol.messages import AbortGame, CreateGame, Hello, encode
from seabattle_protocol.requests import Outcome, Request, read_request
from seabattle_protocol.signing import Signer
from seabattle_store import leases, log, requests
from seabattle_store.append import NewStream, append, commit
from seabattle_store.database import Database
from seabattle_store.news import Listener
from seabattle_store.partitions import holds_games
from seabattle_store.tournaments import load_tournament, pages_in

from .ladder_keeper import Ladders
from .open_tournament import OpenTournament
from .presence import Presence
from .scheduler import Scheduler

_POLL_SECONDS = 0.25
# With many games in play, some end all the time. A short rest gathers them into one turn.
_REST_FOR_A_GAME = 0.0005
_LONGEST_REST = 0.1
_RESEND_SECONDS = 2
_log = structlog.get_logger()

TOURNAMENTS = Gauge("seabattle_open_tournaments", "Tournaments that are not over")
SCHEDULED = Counter("seabattle_games_scheduled", "Games that the director has scheduled")


class _Polled(NamedTuple):
    requests: list[requests.Waiting]
    milestones: list[Entry]
    hellos: dict[str, Hello]


class DirectorLoop:
    def __init__(
        self, database: Database, link: Link, signer: Signer, fence: leases.Fence, game_partition: int | None
    ) -> None:
        """`game_partition` is an embedded run's one partition for games."""
        self.presence = Presence(database, link)
        self._database = database
        self._link = link
        self._signer = signer
        self._fence = fence
        self._game_partition = game_partition
        self._open: dict[str, OpenTournament] = {}
        self._ladders = Ladders(database, signer)
        self._positions: dict[int, int] = {}
        self._unconfirmed: set[str] = set()
        self._greeted: set[str] = set()  # The hosted bots in ladders' matches that have said hello.
        self._resent_at = -float(_RESEND_SECONDS)

    def accounts(self) -> dict[str, str | None]:
        return dict.fromkeys(self._ladders.accounts()) | {
            account: names.run_lease(tournament) if bot in opened.local else None
            for tournament, opened in self._open.items()
            for bot, account in opened.accounts.items()
            if bot not in opened.guests
        }

    def is_busy(self) -> bool:
        """Say whether time alone may call for a step, with no news."""
        return bool(self._open) or not self._ladders.are_at_rest()

    async def load(self) -> None:
        # Read first, so that a game which ends while we load is seen twice rather than never.
        self._positions = await self._database.read(self._heads)
        for row in await self._database.read(log.open_streams, self._fence.partition):
            with self._leaving_if_unreadable(row.id):
                if await self._ladders.load(row.id, int(time.time() * 1000)):
                    continue
                stream = await load_tournament(pages_in(self._database), row.id)
                if stream is None:
                    _log.warning("stream_left", tournament=row.id, cause="it is not a tournament")
                    continue
                opened = self._open[row.id] = OpenTournament(stream)
                self._unconfirmed.update(opened.tournament.in_play)
                for milestone in await self._database.read(
                    log.milestones_of, list(opened.tournament.in_play)
                ):
                    opened.on_game_milestone(milestone, int(time.time() * 1000))

    @contextmanager
    def _leaving_if_unreadable(self, tournament: str) -> Iterator[None]:
        """Set a corrupt stream aside, so that the others go on. It stays open in the log."""
        try:
            yield
        except EventError as error:
            _log.warning("stream_left", tournament=tournament, cause=str(error))
            self._open.pop(tournament, None)

    async def serve(self) -> None:
        news = Listener(self._database.news, "director")
        while True:
            await self._step()
            in_play = sum(len(opened.tournament.in_play) for opened in self._open.values())
            await asyncio.sleep(min(in_play * _REST_FOR_A_GAME, _LONGEST_REST))
            due = _POLL_SECONDS if self.is_busy() else self._ladders.seconds_to_wait()
            await news.wait(_POLL_SECONDS, due)

    def _heads(self, connection: Connection) -> dict[int, int]:
        heads = log.heads(connection)
        return {
            number: head
            for number, head in heads.items()
            if holds_games(number) and self._game_partition in (None, number)
        }

    def _poll(self, connection: Connection) -> _Polled:
        milestones = []
        for partition, head in self._heads(connection).items():
            position = self._positions.setdefault(partition, 0)
            if head > position:
                found, self._positions[partition] = log.milestones(connection, partition, position, head)
                milestones += found
        asked = requests.waiting(connection, self._fence.partition)
        is_busy = self._open or self._ladders.open or asked
        return _Polled(asked, milestones, hellos.latest(connection) if is_busy else {})

    async def _step(self) -> None:
        news, at = await self._database.read(self._poll), int(time.time() * 1000)
        for milestone in news.milestones:
            if opened := self._open.get(names.tournament_of(milestone.stream)):
                with self._leaving_if_unreadable(opened.tournament.id):
                    opened.on_game_milestone(milestone, at)
        outcomes = {request.id: await self._settle(request, at) for request in news.requests}
        ladders = self._ladders
        ladders.close_due(at)
        await ladders.take_candidates(self.presence.online, at)
        self.presence.look_if_new(ladders.accounts())
        for_ladders = ladders.scheduler(self._open, news.hellos, self.presence.online, at)
        for one in ladders.open.values():
            for_ladders.stop_matches(one)
        tournaments = list(self._open.values())
        commands = self._schedule_games(tournaments, news.hellos, at)
        for opened in tournaments:
            if opened.tournament.is_complete:
                self._finish(opened, at)
        matches = ladders.advance(for_ladders, at)
        self._open |= {opened.tournament.id: opened for opened in matches}
        await self._commit(tournaments + matches, outcomes)
        TOURNAMENTS.set(sum(not opened.tournament.setup.ladder for opened in self._open.values()))
        await self._send_commands(commands + self._games_to_resend(at_once=bool(news.requests)), news.hellos)

    def _schedule_games(
        self, tournaments: list[OpenTournament], said: Mapping[str, Hello], at: int
    ) -> list[tuple[OpenTournament, GameScheduled]]:
        online = self.presence.online
        scheduler = Scheduler(tournaments, said, online, sorted(self._positions))
        # The one with the fewest games in flight goes first, so that none starves another of a shared bot.
        tournaments.sort(key=lambda one: (bool(one.tournament.setup.ladder), len(one.tournament.in_play)))
        commands = [(opened, game) for opened in tournaments for game in scheduler.fill(opened, at)]
        SCHEDULED.inc(len(commands))
        # A short match would be over before the next look at who is there.
        hosted = {one.accounts[bot] for one in tournaments for bot in one.local}
        if any(not online.get(bot) for bot in hosted & said.keys() - self._greeted):
            self.presence.look_now()
        self._greeted = hosted & said.keys()
        return commands

    def _finish(self, opened: OpenTournament, at: int) -> None:
        last_hash = opened.finish(self._signer, at)
        del self._open[opened.tournament.id]
        if opened.tournament.setup.ladder:
            self._ladders.record(opened.tournament, last_hash, at)
        else:
            _log.info("tournament_finished", tournament=opened.tournament.id)

    async def _settle(self, request: requests.Waiting, at: int) -> Outcome:
        _, name, body = request
        try:
            if is_for_a_ladder(body):
                await self._ladders.apply(name, read_ladder_request(name, body), self._open, at)
                _log.info(self._ladders.open[name].unwritten[-1].type, ladder=name)
            else:
                await self._apply_request(name, read_request(name, body), at)
                _log.info(self._open[name].unwritten[-1].type, tournament=name)
        except (InputError, CommandError) as refusal:
            _log.info("request_refused", tournament=name, cause=str(refusal))
            return Outcome.refusing(refusal)
        self.presence.look_now()
        return Outcome()

    async def _apply_request(self, tournament: str, command: Request, at: int) -> None:
        self._ladders.check_not_theirs(tournament)
        if opened := self._open.get(tournament):
            opened.handle(command, at)
        elif row := (await self._database.read(log.find, [tournament])).get(tournament):
            if row.open and not row.is_game:
                raise CommandError(f"this director cannot run {tournament}; its log says why")
            raise ConflictError(f"{tournament} is over")
        elif isinstance(command, Start):
            self._open[tournament] = OpenTournament.begin(tournament, command, at)
        else:
            raise NotFoundError.named("tournament", tournament)

    async def _commit(self, tournaments: Collection[OpenTournament], outcomes: dict[int, Outcome]) -> None:
        ladders = [opened for opened in self._ladders.open.values() if opened.has_changed]
        entries = [entry for opened in tournaments for entry in opened.unwritten]
        entries += [entry for opened in ladders for entry in opened.unwritten]
        new_streams = [NewStream(entry.stream) for entry in entries if entry.seq == 1]

        def with_requests(connection: Connection) -> None:
            append(connection, self._fence, entries, new_streams)
            for ladder in ladders:
                ladder.write(connection)
            if outcomes:
                requests.settle(connection, outcomes)

        if outcomes or ladders:
            await self._database.write(with_requests)
            self._ladders.written()
        elif entries:
            await commit(self._database, self._fence, entries, new_streams)
        for opened in tournaments:
            opened.unwritten.clear()

    def _games_to_resend(self, *, at_once: bool) -> list[tuple[OpenTournament, GameScheduled]]:
        """Give games to abort, and those that have not started since the last time that we looked."""
        if not at_once and time.monotonic() - self._resent_at < _RESEND_SECONDS:
            return []
        self._resent_at = time.monotonic()
        in_play = [
            (opened, game) for opened in self._open.values() for game in opened.tournament.in_play.values()
        ]
        unstarted = {game.game_id for opened, game in in_play if game.game_id not in opened.started}
        overdue, self._unconfirmed = unstarted & self._unconfirmed, unstarted
        return [
            (opened, game) for opened, game in in_play if game.game_id in overdue or opened.must_abort(game)
        ]

    async def _send_commands(
        self, games: list[tuple[OpenTournament, GameScheduled]], said: Mapping[str, Hello]
    ) -> None:
        lines: defaultdict[int, list[bytes]] = defaultdict(list)
        for opened, game in games:
            if game.game_id not in opened.started:
                one, other = (opened.accounts[bot] for bot in game.players)
                command = CreateGame(
                    game.game_id,
                    opened.setup_of(game),
                    (one, other),
                    opened.versions_of(game, said),
                    opened.rated_as(game),
                    opened.tournament.setup.rated,
                )
                lines[game.partition].append(encode(command))
            if opened.must_abort(game):
                lines[game.partition].append(encode(AbortGame(game.game_id)))
        if lines:
            await self._link.publish(
                [message for number in lines for message in to_referee(names.route(number), lines[number])]
            )
