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
from seabattle_competition.events import GameScheduled, OrganiserAction, TournamentStarted, read_event
from seabattle_protocol import names
from seabattle_protocol.entries import Entry
from seabattle_protocol.messages import AbortGame, CreateGame, Hello, encode
from seabattle_protocol.signing import Signer
from seabattle_store import leases, log, requests
from seabattle_store.append import NewStream, append, commit
from seabattle_store.database import Database
from seabattle_store.tournaments import load_tournament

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
    requests: list[requests.Request]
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
        self._positions: dict[int, int] = {}
        self._unconfirmed: set[str] = set()
        self._resent_at = -float(_RESEND_SECONDS)

    def accounts(self) -> set[str]:
        return {account for opened in self._open.values() for account in opened.accounts.values()}

    async def load(self) -> None:
        # Read first, so that a game which ends while we load is seen twice rather than never.
        self._positions = await self._database.read(self._heads)
        for stream in await self._database.read(log.open_streams, self._fence.partition):
            reader = await load_tournament(self._database, stream.id)
            assert reader
            opened = self._open[stream.id] = OpenTournament(reader)
            self._unconfirmed.update(opened.tournament.in_play)
            for milestone in await self._database.read(log.milestones_of, list(opened.tournament.in_play)):
                opened.on_game_milestone(milestone, int(time.time() * 1000))

    async def serve(self) -> None:
        async with self._database.listening() as news:
            while True:
                news.clear()
                await self._step()
                self._link.check()
                in_play = sum(len(opened.tournament.in_play) for opened in self._open.values())
                await asyncio.sleep(min(in_play * _REST_FOR_A_GAME, _LONGEST_REST))
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await news.wait()

    def _heads(self, connection: Connection) -> dict[int, int]:
        heads = log.heads(connection)
        return {
            number: head
            for number, head in heads.items()
            if number >= 0 and self._game_partition in (None, number)
        }

    def _poll(self, connection: Connection) -> _Polled:
        milestones = []
        for partition, head in self._heads(connection).items():
            position = self._positions.setdefault(partition, 0)
            if head > position:
                found, self._positions[partition] = log.milestones(connection, partition, position, head)
                milestones += found
        asked = requests.waiting(connection, self._fence.partition)
        return _Polled(asked, milestones, hellos.latest(connection) if self._open or asked else {})

    async def _step(self) -> None:
        news, at = await self._database.read(self._poll), int(time.time() * 1000)
        for milestone in news.milestones:
            if opened := self._open.get(names.tournament_of(milestone.stream)):
                opened.on_game_milestone(milestone, at)
        for request in news.requests:
            await self._apply_request(request, at)
        tournaments = list(self._open.values())
        scheduler = Scheduler(tournaments, news.hellos, self.presence.online, sorted(self._positions))
        # The one with the fewest games in flight goes first, so that none starves another of a shared bot.
        tournaments.sort(key=lambda opened: len(opened.tournament.in_play))
        commands = [(opened, game) for opened in tournaments for game in scheduler.fill(opened, at)]
        SCHEDULED.inc(len(commands))
        for opened in tournaments:
            if opened.tournament.is_complete:
                opened.finish(self._signer, at)
                del self._open[opened.tournament.id]
                _log.info("tournament_finished", tournament=opened.tournament.id)
        await self._commit(tournaments, [request.id for request in news.requests])
        TOURNAMENTS.set(len(self._open))
        await self._send_commands(commands + self._games_to_resend(at_once=bool(news.requests)), news.hellos)

    async def _apply_request(self, request: requests.Request, at: int) -> None:
        event, opened = read_event(request.body), self._open.get(request.tournament)
        if isinstance(event, TournamentStarted):
            if await self._database.read(log.find, [request.tournament]) or opened:
                return
            self._open[request.tournament] = OpenTournament.begin(request.tournament, event, at)
        elif opened and isinstance(event, OrganiserAction) and not opened.tournament.refusal(event):
            opened.write(event, at)
        else:
            return
        self.presence.look_now()
        _log.info(str(event.__struct_config__.tag), tournament=request.tournament)

    async def _commit(self, tournaments: Collection[OpenTournament], granted: list[int]) -> None:
        entries = [entry for opened in tournaments for entry in opened.unwritten]
        new_streams = [NewStream(entry.stream) for entry in entries if entry.seq == 1]

        def with_requests(connection: Connection) -> None:
            append(connection, self._fence, entries, new_streams)
            requests.remove(connection, granted)

        if granted:
            await self._database.write(with_requests)
        elif entries:
            await commit(self._database, self._fence, entries)
        for opened in tournaments:
            opened.unwritten.clear()

    def _games_to_resend(self, *, at_once: bool) -> list[tuple[OpenTournament, GameScheduled]]:
        """Games to abort, and those that have not started since the last time that we looked."""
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
                versions = said.get(one, Hello()).version, said.get(other, Hello()).version
                command = CreateGame(game.game_id, opened.setup_of(game), (one, other), versions)
                lines[game.partition].append(encode(command))
            if opened.must_abort(game):
                lines[game.partition].append(encode(AbortGame(game.game_id)))
        if lines:
            await self._link.publish(
                [message for number in lines for message in to_referee(names.route(number), lines[number])]
            )
