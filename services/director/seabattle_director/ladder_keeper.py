"""The director's ladders. Their matches are tournaments, which its loop runs like any other."""

import math
import time
from collections.abc import Mapping

import structlog
from prometheus_client import Counter

from seabattle_competition.ladder.decisions import is_played_out
from seabattle_competition.ladder.events import LadderClosed, LadderCreated, LadderFinished
from seabattle_competition.ladder.plan import closing_games, ladder_and_number, match_id
from seabattle_competition.ladder.strengths import is_settled
from seabattle_competition.tournament import Tournament
from seabattle_errors import CommandError, ConflictError, NotFoundError
from seabattle_protocol import ladder_stream
from seabattle_protocol.ladder_stream import LadderRequest
from seabattle_protocol.messages import Hello
from seabattle_protocol.signing import Signer
from seabattle_store import jobs, ladders, log
from seabattle_store.database import Database
from seabattle_store.tournaments import load_tournament, pages_in

from .ladder_candidates import Field, read_field
from .ladder_scheduler import LadderScheduler
from .open_ladder import OpenLadder, TimeUsed
from .open_tournament import OpenTournament

_CANDIDATES_SECONDS = 0.5
_REST_AFTER_READING = 20  # Times as long as the reading took.
_REST_BESIDE_A_TOURNAMENT = 3  # Times as long as the last match took,
_LONGEST_REST_MS = 30_000  # up to this.
_log = structlog.get_logger()

MATCHES = Counter("seabattle_ladder_matches", "Ladders' matches that the director has recorded")


class Ladders:
    def __init__(self, database: Database, signer: Signer) -> None:
        self.open: dict[str, OpenLadder] = {}
        self._database = database
        self._signer = signer
        self._field = Field()
        self._used: TimeUsed = {}
        self._next_reading = 0.0
        self._is_field_old = False  # The last turn came too soon for a reading.
        self._rested_at = self._backs_off_until = 0

    async def load(self, name: str, at: int) -> bool:
        """Load a ladder, or give False if that stream is none."""
        if (stream := await ladders.load_ladder(self._database, name)) is None:
            return False
        opened = OpenLadder(stream)
        # A director that could not read the ladder may have finished its matches.
        for number in list(opened.ladder.in_play):
            match = await load_tournament(pages_in(self._database), match_id(name, number))
            if match and match.signed:
                opened.record(number, match.tournament, match.hash, {}, at)
        self.open[name] = opened
        return True

    async def apply(
        self, name: str, request: LadderRequest, tournaments: Mapping[str, object], at: int
    ) -> None:
        if opened := self.open.get(name):
            opened.append(request, at)
            self._next_reading = 0
            return
        row = (await self._database.read(log.find, [name])).get(name)
        first = (await self._database.read(log.first_entries, [name])).get(name)
        if row and first and first.type == ladder_stream.FIRST_TYPE:
            if row.open:
                raise CommandError(f"this director cannot run {name}; its log says why")
            also = ", and a new ladder needs another name" if isinstance(request, LadderCreated) else ""
            raise ConflictError(f"{name} is closed{also}").coded(
                "ladder_taken" if also else "ladder_closed", name=name
            )
        if not isinstance(request, LadderCreated):
            raise NotFoundError.named("ladder", name, see="seabattle ladder list")
        is_taken = any(name in (one, ladder_and_number(one)[0]) for one in tournaments)
        if row or is_taken or await self._database.read(ladders.has_id_of_a_match, name):
            raise ConflictError(f"a game or a tournament has taken the name {name}; choose another").coded(
                "name_taken", name=name
            )
        self.open[name], self._next_reading = OpenLadder.begin(name, request, at), 0

    def check_not_theirs(self, tournament: str) -> None:
        if tournament in self.open:
            raise ConflictError(f"{tournament} is a ladder; see `seabattle ladder --help`")
        if (name := ladder_and_number(tournament)[0]) in self.open:
            raise ConflictError(
                f"{tournament} is the ladder's to run; `seabattle ladder pause {name}` stops it"
            )

    def accounts(self) -> set[str]:
        """Give the connections to look out for. A ladder at rest minds only those that would wake it."""
        accounts = set()
        for opened in self.open.values():
            ladder, strengths = opened.ladder, opened.strengths
            able = [one.contender for one in opened.candidates.values() if one.can_play]
            for one in () if ladder.setup.hand_ins_only or ladder.closed else able:
                if one.kind != "connection" or ladder.is_out(one.player):
                    continue
                entry = ladder.entry_for(one)
                is_done = (
                    ladder.current.get(one.bot) == entry
                    and strengths
                    and is_settled(ladder, strengths, entry)
                )
                if not (is_done and opened.status == "resting"):
                    accounts.add(one.player)
        return accounts

    def are_at_rest(self) -> bool:
        """Say whether they all wait for news, or for their times to close."""
        return all(
            (one.status == "resting" or one.ladder.paused) and one.is_fitted and not one.ladder.closed
            for one in self.open.values()
        )

    def seconds_to_wait(self) -> float:
        """Give the time until ladders that are at rest need a turn, if no news comes."""
        closings = (one.ladder.setup.closes_at or math.inf for one in self.open.values())
        reading = self._next_reading - time.monotonic() if self._is_field_old else math.inf
        return min(reading, min(closings, default=math.inf) / 1000 - time.time())

    async def take_candidates(self, online: Mapping[str, bool], at: int) -> None:
        """Read what the bots in play have used, and now and then who could play."""
        if any(opened.ladder.in_play for opened in self.open.values()):
            self._used = await self._database.read(jobs.time_used)
        self._is_field_old = (began := time.monotonic()) < self._next_reading
        if not self.open or self._is_field_old:
            return
        closed_at = {one.ladder.closed_at for one in self.open.values() if one.ladder.awaits_round}
        self._field = await self._database.read(read_field, closed_at)
        self._next_reading = began + max(
            _CANDIDATES_SECONDS, _REST_AFTER_READING * (time.monotonic() - began)
        )
        for opened in self.open.values():
            if not (closed := opened.ladder.closed) or closed.games:
                opened.take_candidates(self._field, online, at)

    def scheduler(
        self,
        tournaments: Mapping[str, OpenTournament],
        hellos: Mapping[str, Hello],
        online: Mapping[str, bool],
        at: int,
    ) -> LadderScheduler:
        shared = tournaments if self.open else {}
        return LadderScheduler(shared, self._field, self._used, hellos, online, at, self._backs_off_until)

    def close_due(self, at: int) -> None:
        for opened in self.open.values():
            closes_at = opened.ladder.setup.closes_at
            if closes_at is not None and at >= closes_at and not opened.ladder.closed:
                opened.append(LadderClosed(closing_games(opened.ladder.setup)), at)

    def record(self, match: Tournament, last_hash: str, at: int) -> None:
        name, number = ladder_and_number(match.id)
        if opened := self.open.get(name):
            took = at - opened.ladder.in_play[number].started_at
            self._rested_at = at + min(_REST_BESIDE_A_TOURNAMENT * took, _LONGEST_REST_MS)
            opened.record(number, match, last_hash, self._used, at)
            MATCHES.inc()

    def advance(self, scheduler: LadderScheduler, at: int) -> list[OpenTournament]:
        """Start the ladders' matches, and give them.

        It is the last that a turn of the loop does with them.
        """
        for opened in self.open.values():
            opened.begin_round(at)
            opened.refit()
        started = scheduler.start_matches(self.open.values(), has_rested=at >= self._rested_at)
        self._backs_off_until = scheduler.backs_off_until
        for name, opened in self.open.items():
            has_all_versions = opened.may_freeze or not opened.ladder.awaits_round
            # A pause is the organiser's time to put back a bot that she has taken off.
            is_ready = has_all_versions and opened.is_fitted and not opened.ladder.paused
            if is_ready and is_played_out(opened.ladder):
                opened.append(LadderFinished(), at)
                _log.info("ladder_finished", ladder=name)
            opened.status = scheduler.status_of(opened)
            opened.sign(self._signer, at)
        return started

    def written(self) -> None:
        for opened in self.open.values():
            opened.written()
        self.open = {name: opened for name, opened in self.open.items() if not opened.ladder.over}
