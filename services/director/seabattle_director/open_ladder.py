"""One ladder that is not over: its stream, its ratings, and what there is to commit.

A running Elo never settles, and drags an old version's results behind a new one. So ratings are fitted again
from all results, by version. The table is stored with the events that change it, so a request reads one row.

A crash must neither lose a match nor count one twice, so a match's start is committed with its tournament's
first event and its workers' jobs.
"""

import asyncio
import time
from collections.abc import Mapping
from secrets import token_hex
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_accounts.registry import registered
from seabattle_competition.commands import Start
from seabattle_competition.elo import Score
from seabattle_competition.ladder.events import (
    BotRemoved,
    BotRestored,
    Contender,
    LadderCreated,
    LadderEvent,
    MatchRecorded,
    MatchStarted,
    VersionEntered,
)
from seabattle_competition.ladder.plan import match_id, match_score, match_setup
from seabattle_competition.ladder.strengths import Strengths, results_of
from seabattle_competition.ladder.table import LadderStatus, summary_of, table_of
from seabattle_competition.tournament import Tournament
from seabattle_protocol import names
from seabattle_protocol.entries import Entry
from seabattle_protocol.ladder_stream import LadderStream, first_entry
from seabattle_protocol.messages import encode
from seabattle_protocol.signing import Signer
from seabattle_readmodel.ladder_tables import contender_of
from seabattle_runner.entrants import Entrant
from seabattle_store import jobs, ladders, versions
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.saved_runs import Run

from .open_tournament import OpenTournament

# A fit of this many versions takes milliseconds. A larger one runs beside the loop, a fifth of the time.
_QUICK_FIT = 100
_REST_AFTER_A_FIT = 4
# A connection may call itself what it likes, and as often.
_NEW_VERSION_MS = 10_000
# A bot that plays one game at a time mostly waits for the arena, so a match starts several of it.
_PROCESSES = 5


class Candidate(NamedTuple):
    contender: Contender
    can_play: bool  # For a connection, that is if it is online too.
    language: str | None = None


class Candidates(NamedTuple):
    by_bot: dict[str, Candidate]
    accounts: set[str]
    workers: int


def read_candidates(connection: Connection) -> Candidates:
    """Read the bots that could play on a ladder.

    An account that has a hand-in plays with that, as it does in a tournament.
    """
    workers, accounts = live_workers(connection), registered(connection)
    chosen, said = versions.chosen(connection), hellos.latest(connection)
    found = [Candidate(Contender(name, "built-in"), bool(workers)) for name in names.BUILT_INS]
    for name, account in accounts.items():
        if version := chosen.get(name):
            contender = contender_of(account, "hand-in", version.version, version.number)
            has_worker = any(one and one.can_run(version.language) for one in workers.values())
            found.append(Candidate(contender, has_worker, version.language))
        elif hello := said.get(name):
            contender = contender_of(account, "connection", hello.version)
            found.append(Candidate(contender, hello.capacity > 0 and not account.cut_off))
    return Candidates({one.contender.bot: one for one in found}, set(accounts), len(workers))


class OpenLadder:
    def __init__(self, stream: LadderStream) -> None:
        self.ladder = stream.ladder
        self.unwritten: list[Entry] = []
        self.strengths: Strengths | None = None
        self.status: LadderStatus = "running"
        self.last_start = 0
        self._stream = stream
        self._results: list[tuple[tuple[int, int], Score]] = []
        self._jobs: list[tuple[Run, dict[str, tuple[str | None, str | None]]]] = []
        self._saved: tuple[LadderStatus, Strengths | None] | None = None
        self._must_fit = True
        self._fitting: asyncio.Future[Strengths] | None = None
        self._fit_began = self._next_fit = 0.0

    @classmethod
    def begin(cls, name: str, setup: LadderCreated, at: int) -> "OpenLadder":
        first = first_entry(name, setup, at)
        opened = cls(LadderStream(first))
        opened.unwritten.append(first)
        return opened

    def append(self, event: LadderEvent, at: int) -> None:
        """Add an event. One that is refused raises, and changes nothing."""
        self.unwritten.append(self._stream.append(event, at))
        self._must_fit |= isinstance(event, MatchRecorded | VersionEntered | BotRemoved | BotRestored)

    def take_candidates(self, candidates: Candidates, online: Mapping[str, bool], at: int) -> None:
        ladder = self.ladder
        for bot in list(ladder.removals):
            if (back := candidates.by_bot.get(bot)) and ladder.was_removed(back.contender):
                self.append(BotRestored(bot), at)
        for bot, entry in list(ladder.current.items()):
            was, now = ladder.entries[entry].contender, candidates.by_bot.get(bot)
            lost_files = was.kind == "hand-in" and not (now and now.contender.kind == "hand-in")
            if was.account and (lost_files or was.account not in candidates.accounts):
                self.append(BotRemoved(bot), at)
            elif now and now.contender.title != was.title:  # Or each new match would sign the old title.
                self.append(VersionEntered(entry, replace(was, title=now.contender.title)), at)
        for bot, (contender, can_play, _) in candidates.by_bot.items():
            entry, present = ladder.entry_for(contender), ladder.current.get(bot)
            if entry == present or contender.account in ladder.opted_out:
                continue
            if contender.kind == "connection" and (
                ladder.setup.hand_ins_only
                or not (can_play and online.get(contender.player))
                or (present is not None and at - ladder.entries[present].entered_at < _NEW_VERSION_MS)
            ):
                continue
            self.append(VersionEntered(entry, contender), at)

    def start_match(self, entries: tuple[int, int], candidates: Candidates, at: int) -> OpenTournament:
        ladder, pair = self.ladder, self.ladder.contenders(entries)
        self.append(MatchStarted(ladder.matches + 1, entries), at)
        match, self.last_start = match_id(ladder.name, ladder.matches), at
        if hosted := [one for one in pair if one.kind != "connection"]:
            entrants = [
                Entrant(one.player, None if one.account else one.bot, version=one.version) for one in hosted
            ]
            run = Run(
                match, token_hex(16), entrants, games_at_once=ladder.setup.games_at_once, processes=_PROCESSES
            )
            self._jobs.append(
                (run, {one.player: (one.version, candidates.by_bot[one.bot].language) for one in hosted})
            )
        return OpenTournament.begin(match, Start(match_setup(ladder.name, ladder.setup, pair)), at)

    def record(self, number: int, match: Tournament, last_hash: str, at: int) -> None:
        entries, score = self.ladder.in_play[number].entries, match_score(match)
        self.append(MatchRecorded(number, last_hash, score), at)
        if any(score):
            self._results.append((entries, Score(*score)))

    @property
    def is_fitted(self) -> bool:
        """Whether `strengths` has every result."""
        return not (self._must_fit or self._fitting)

    def refit(self) -> None:
        now = time.monotonic()
        if self._fitting and self._fitting.done():
            self.strengths, self._fitting = self._fitting.result(), None
            self._next_fit = now + _REST_AFTER_A_FIT * (now - self._fit_began)
        if not self._must_fit or self._fitting or now < self._next_fit:
            return
        self._must_fit, self._fit_began = False, now
        if len(self.ladder.entries) <= _QUICK_FIT:
            self.strengths = Strengths(results_of(self.ladder))
        else:
            self._fitting = asyncio.get_running_loop().run_in_executor(
                None, Strengths, results_of(self.ladder)
            )

    def sign(self, signer: Signer, at: int) -> None:
        """Sign what is unwritten, so that each commit ends with a signature, and so does any export."""
        if self.unwritten:
            self.unwritten.append(self._stream.sign(signer, at))

    @property
    def has_changed(self) -> bool:
        return bool(self.unwritten) or self._saved != (self.status, self.strengths)

    def write(self, connection: Connection) -> None:
        """Write all that follows from `unwritten`, in the transaction that appends it."""
        for run, hosted in self._jobs:
            jobs.add(connection, run.id, encode(run), hosted, whole=True)
        ladders.add_results(connection, self.ladder.name, self._results)
        if self.strengths:
            ladders.save(
                connection, summary_of(self.ladder, self.status), table_of(self.ladder, self.strengths)
            )

    def written(self) -> None:
        self.unwritten, self._results, self._jobs = [], [], []
        self._saved = (self.status, self.strengths)
