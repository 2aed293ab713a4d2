"""One ladder that is not over: its stream, its ratings, and what there is to commit.

A running Elo never settles, and drags an old version's results behind a new one. So ratings are fitted again
from all results, by version. The table is stored with the events that change it, so a request reads one row.

A crash must neither lose a match nor count one twice, so a match's start is committed with its tournament's
first event and its workers' jobs.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from secrets import SystemRandom, token_hex
from typing import TypeAlias

from msgspec.structs import replace
from sqlalchemy import Connection

from seabattle_competition.commands import Start
from seabattle_competition.elo import Score
from seabattle_competition.ladder.closing import steps_for
from seabattle_competition.ladder.decisions import may_enter
from seabattle_competition.ladder.events import (
    BotRemoved,
    BotRestored,
    ClosingRoundBegan,
    LadderCreated,
    LadderEvent,
    LadderSigned,
    MatchRecorded,
    MatchStarted,
    VersionEntered,
)
from seabattle_competition.ladder.plan import match_id, match_score, match_setup, players_in
from seabattle_competition.ladder.strengths import Strengths, closing_results, results_of
from seabattle_competition.ladder.striking import without
from seabattle_competition.ladder.table import LadderStatus, LadderSummary, Table, summary_of, table_of
from seabattle_competition.tournament import Tournament
from seabattle_protocol.entries import Entry
from seabattle_protocol.ladder_stream import LadderStream, first_entry
from seabattle_protocol.messages import encode
from seabattle_protocol.signing import Signer
from seabattle_runner.entrants import Entrant
from seabattle_store import allowances, jobs, ladders
from seabattle_tournaments.daily import on_ladder
from seabattle_tournaments.saved_runs import PROCESSES, Run

from .ladder_candidates import Candidate, Field
from .open_tournament import OpenTournament

# A fit of this many versions takes milliseconds. A larger one runs beside the loop, a fifth of the time.
_QUICK_FIT = 100
_REST_AFTER_A_FIT = 4
# A connection may call itself what it likes, and as often.
_NEW_VERSION_MS = 10_000

TimeUsed: TypeAlias = Mapping[tuple[str, str], int]  # Milliseconds, by match and player.


class OpenLadder:
    def __init__(self, stream: LadderStream) -> None:
        self.ladder = stream.ladder
        self.unwritten: list[Entry] = []
        self.strengths: Strengths | None = None
        self.status: LadderStatus = "running"
        self.candidates: dict[str, Candidate] = {}  # By bot.
        self.awaited: list[str] = []  # The bots that its closing round is waiting for.
        self.may_freeze = False  # It is closed, and has every version that was handed in by then.
        self.last_start = 0
        self._stream = stream
        self._results: list[tuple[tuple[int, int], Score]] = []
        self._jobs: list[tuple[Run, dict[str, tuple[str | None, str | None]]]] = []
        self._spent = Counter[tuple[allowances.Kind, str]]()  # By account, since the last commit.
        self._saved: tuple[LadderStatus, Strengths | None, list[str]] | None = None
        self._struck = frozenset[str]()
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
        self._must_fit |= isinstance(event, VersionEntered | BotRemoved | BotRestored)
        self.may_freeze &= isinstance(event, MatchRecorded | LadderSigned)

    def take_candidates(self, field: Field, online: Mapping[str, bool], at: int) -> None:
        ladder, self.candidates = self.ladder, field.candidates(self.ladder)
        self._follow_accounts(field, at)
        if (struck := field.struck_from(ladder)) != self._struck:
            self._struck, self._must_fit = struck, True
        for bot, (contender, can_play, _, may_join, _) in self.candidates.items():
            entry, present = ladder.entry_for(contender), ladder.current.get(bot)
            if entry == present or ladder.is_out(contender.account) or not may_enter(ladder, contender):
                continue
            if contender.kind == "connection" and (
                ladder.setup.hand_ins_only
                or not (can_play and online.get(contender.player))
                or field.has_had_versions(ladder, contender.player)
                or (
                    not may_join
                    if present is None
                    else at - ladder.entries[present].entered_at < _NEW_VERSION_MS
                )
            ):
                continue
            self.append(VersionEntered(entry, contender), at)
            if contender.kind == "connection":  # A hand-in has been counted at the gateway.
                self._spent["ladder versions", contender.player] += 1
        if ladder.awaits_round:
            self.awaited = field.without_verdict(ladder)
            self.may_freeze = not (self.awaited or field.awaits_uploads(ladder, at))
        elif ladder.round:
            left = (ladder.entries[entry].contender.bot for entry in ladder.round.unplayed(ladder.listed()))
            self.awaited = sorted(bot for bot in left if not self.candidates[bot].can_play)

    def _follow_accounts(self, field: Field, at: int) -> None:
        """Take in removals, restorations and new titles."""
        ladder, accounts = self.ladder, field.accounts_of(self.ladder)
        for bot in list(ladder.removals):
            if (back := self.candidates.get(bot)) and ladder.was_removed(back.contender):
                self.append(BotRestored(bot), at)
        for bot, entry in list(ladder.current.items()):
            was, now = ladder.entries[entry].contender, self.candidates.get(bot)
            lost_files = was.kind == "hand-in" and not (now and now.contender.kind == "hand-in")
            if was.account and (lost_files or was.account not in accounts):
                self.append(BotRemoved(bot), at)
            elif now and now.contender.title != was.title:  # Or each new match would sign the old title.
                self.append(VersionEntered(entry, replace(was, title=now.contender.title)), at)

    def candidate_for(self, entry: int) -> Candidate:
        return self.candidates[self.ladder.entries[entry].contender.bot]

    def begin_round(self, at: int) -> None:
        """Freeze the versions, and draw up the closing round, if that is due."""
        ladder = self.ladder
        if self.may_freeze and not ladder.in_play and ladder.closed and (ring := ladder.closing_field()):
            SystemRandom().shuffle(ring)
            steps = steps_for(len(ring), (ladder.closed.games or 0) // len(ladder.setup.rules))
            self.append(ClosingRoundBegan(tuple(ring), steps), at)

    def start_match(self, entries: tuple[int, int], games: int, at: int) -> OpenTournament:
        ladder, pair = self.ladder, self.ladder.contenders(entries)
        self.append(
            MatchStarted(ladder.matches + 1, entries, None if games == ladder.setup.games else games), at
        )
        match, self.last_start = match_id(ladder.name, ladder.matches), at
        if pair[0].account and not ladder.round:
            # The match itself stores about as much as a game, even if none of its games is played.
            self._spent["ladder games", pair[0].account] += games * len(ladder.setup.rules) + 1
        if hosted := {name: one for name, one in players_in(pair).items() if one.kind != "connection"}:
            entrants = [
                Entrant(name, None if one.account else one.bot, version=one.version)
                for name, one in hosted.items()
            ]
            run = Run(match, token_hex(16), entrants, processes=PROCESSES)
            run.games_at_once, run.built_ins = ladder.setup.games_at_once, ladder.setup.built_ins
            self._jobs.append(
                (
                    run,
                    {name: (one.version, self.candidates[one.bot].language) for name, one in hosted.items()},
                )
            )
        return OpenTournament.begin(match, Start(match_setup(ladder.name, ladder.setup, pair, games)), at)

    def record(self, number: int, match: Tournament, last_hash: str, used: TimeUsed, at: int) -> None:
        played, score = self.ladder.in_play[number], match_score(match)
        one, other = (used.get((match.id, player.name), 0) for player in match.setup.players)
        is_hosted = any(player.local for player in match.setup.players)
        self.append(MatchRecorded(number, last_hash, score, (one, other) if is_hosted else None), at)
        if played.counts and not self.ladder.round:
            self._must_fit = True
            self._results += [(played.entries, Score(*score))] if any(score) else []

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
            self.strengths = Strengths(results_of(self.ladder, self._struck))
        else:
            self._fitting = asyncio.get_running_loop().run_in_executor(
                None, Strengths, results_of(self.ladder, self._struck)
            )

    def sign(self, signer: Signer, at: int) -> None:
        """Sign what is unwritten, so that each commit ends with a signature, and so does any export."""
        if self.unwritten:
            self.unwritten.append(self._stream.sign(signer, at))

    @property
    def has_changed(self) -> bool:
        return bool(self.unwritten) or self._saved != (self.status, self.strengths, self.awaited)

    def write(self, connection: Connection) -> None:
        """Write all that follows from `unwritten`, in the transaction that appends it."""
        for run, hosted in self._jobs:
            jobs.add(connection, run.id, encode(run), hosted, whole=True)
        for (kind, account), amount in self._spent.items():
            allowances.spend(connection, kind, on_ladder(self.ladder.name, account), amount)
        ladders.add_results(connection, self.ladder.name, self._results)
        if self.ladder.over and self.ladder.round:
            ladders.replace_results(connection, self.ladder.name, closing_results(self.ladder).meetings)
        if self.strengths:
            summary = summary_of(self.ladder, self.status, self.awaited)
            ladders.save(connection, summary, self._table(summary, self.strengths))

    def _table(self, summary: LadderSummary, strengths: Strengths) -> Table:
        """The last one has every game, since rulings go on and its readers apply them."""
        ladder = self.ladder
        if ladder.over and self._struck:
            return table_of(ladder, Strengths(results_of(ladder)))
        return without(summary, table_of(ladder, strengths), ladder.meetings, self._struck, strengths)

    def written(self) -> None:
        self.unwritten, self._results, self._jobs = [], [], []
        self._spent.clear()
        self._saved = (self.status, self.strengths, self.awaited)
