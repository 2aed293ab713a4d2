"""Decides which of the ladders' matches start, and which stop early. It does no I/O."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from seabattle_competition.commands import Cancel, Pause
from seabattle_competition.ladder.matchmaking import next_match
from seabattle_competition.ladder.pace import games_for, is_slow, is_untried
from seabattle_competition.ladder.plan import match_id, players_in
from seabattle_competition.ladder.state import Match
from seabattle_competition.ladder.strengths import is_settled
from seabattle_competition.ladder.table import LadderStatus
from seabattle_protocol.messages import Hello

from .ladder_candidates import Field
from .ladder_places import MATCHES_A_WORKER, Pace, Places, Progress, pace_of
from .open_ladder import OpenLadder, TimeUsed
from .open_tournament import OpenTournament

_BACK_OFF_MS = 30_000  # For so long after a match was starved, a busy machine gets one at a time.
_MATCHES_OF_A_QUICK_VERSION = 3
_LONGEST_MATCH_MS = 120_000


class _Demand(NamedTuple):
    """What the tournaments and people that could play now want of the arena."""

    accounts: set[str]
    rated: bool
    unrated: bool


def _demand_of(tournaments: Collection[OpenTournament], online: Mapping[str, bool]) -> _Demand:
    accounts, kinds = set[str](), set[bool]()
    for opened in tournaments:
        tournament = opened.tournament
        if tournament.setup.ladder or tournament.paused:
            continue
        there = {bot for bot, account in opened.accounts.items() if online.get(account)} | opened.guests
        ready = {bot for pair in tournament.waiting if there.issuperset(pair) for bot in pair}
        accounts.update(opened.accounts[bot] for bot in ready)
        if ready or any(there.issuperset(game.players) for game in tournament.in_play.values()):
            kinds.add(tournament.setup.rated)
    return _Demand(accounts, True in kinds, False in kinds)


class LadderScheduler:
    """Decides the ladders' matches for one turn of the director's loop."""

    def __init__(
        self,
        tournaments: Mapping[str, OpenTournament],
        field: Field,
        used: TimeUsed,
        hellos: Mapping[str, Hello],
        online: Mapping[str, bool],
        at: int,
        backs_off_until: int,
    ) -> None:
        self.backs_off_until = backs_off_until
        self._field = field
        self._used = used
        self._hellos = hellos
        self._online = online
        self._tournaments = tournaments
        self._demand = _demand_of(tournaments.values(), online)
        self._at = at

    def _is_there(self, opened: OpenLadder, entry: int) -> bool:
        ladder = opened.ladder
        contender = ladder.entries[entry].contender
        candidate = opened.candidates.get(contender.bot)
        if not (candidate and candidate.can_play and ladder.is_listed(entry)):
            return False
        if contender.kind != "connection":
            return ladder.entry_for(candidate.contender) == entry
        # The hello is newer than the candidates, and no game may count for another version than played it.
        hello = self._hellos.get(contender.player)
        return bool(hello and hello.version == contender.version and self._online.get(contender.player))

    def _is_free(self, opened: OpenLadder, entry: int) -> bool:
        contender = opened.ladder.entries[entry].contender
        is_wanted = contender.kind == "connection" and contender.player in self._demand.accounts
        return not is_wanted and self._is_there(opened, entry)

    def stop_matches(self, opened: OpenLadder) -> None:
        """Stop the matches that must not go on.

        Games in play are played out, or to leave would be a way to drop a loss.
        """
        ladder = opened.ladder
        for number, match in ladder.in_play.items():
            playing = self._tournaments.get(match_id(ladder.name, number))
            if playing is None or (tournament := playing.tournament).cancelled:
                continue
            if ladder.closed:
                if not (ladder.round and match.counts):
                    playing.handle(Cancel(), self._at)
                continue
            is_overdue = self._at - match.started_at > _LONGEST_MATCH_MS
            if (
                tournament.waiting
                and not tournament.paused
                and (is_overdue or self._must_stop(opened, match))
            ):
                playing.handle(Pause(), self._at)
            has_no_host = any(self._online.get(playing.accounts[bot]) is False for bot in playing.local)
            if (is_overdue and has_no_host) or (tournament.paused and not tournament.in_play):
                playing.handle(Cancel(), self._at)

    def _must_stop(self, opened: OpenLadder, match: Match) -> bool:
        ladder, (entry, rival) = opened.ladder, match.entries
        other = ladder.entries[rival]
        # A rival's old files play on, so that she cannot cut others' matches short by handing in.
        plays_on = other.contender.kind == "hand-in" and not ladder.is_listed(rival)
        plays_on &= not other.removed and not ladder.is_out(other.contender.account)
        return (
            ladder.paused
            or not self._is_free(opened, entry)
            or not (plays_on or self._is_free(opened, rival))
        )

    def start_matches(self, ladders: Collection[OpenLadder], *, has_rested: bool) -> list[OpenTournament]:
        """Start as many matches as there is room for.

        Beside a tournament there is one at a time, and only once the ladders have rested. Matches grow
        only while the ladders have the machine to themselves.
        """
        count = MATCHES_A_WORKER * max(1, len(self._field.workers)) // (2 if self._demand.unrated else 1)
        paces = Counter(self._pace(one, number) for one in ladders for number in one.ladder.in_play)
        is_busy = self._field.is_busy
        if is_busy and paces["starved"]:
            self.backs_off_until = self._at + _BACK_OFF_MS
        is_alone = not (self._demand.rated or self._demand.unrated) and self._at >= self.backs_off_until
        places = Places(1 if is_busy and self._at < self.backs_off_until else count, is_busy, is_alone)
        started: list[OpenTournament] = []
        wanting = [
            one for one in ladders if not one.ladder.paused and (one.ladder.round or not one.ladder.closed)
        ]
        while wanting and places.has_room(paces) and not (self._demand.rated and (paces or not has_rested)):
            opened = min(wanting, key=lambda one: (len(one.ladder.in_play), one.last_start))
            room = self._room(opened, takes_slow=places.takes_slow(paces))
            spent = {entry for entry in room if self._field.has_had_games(opened.ladder, entry)}
            quick = {entry for entry in room if opened.candidate_for(entry).is_quick}
            if opened.strengths and (
                entries := next_match(opened.ladder, opened.strengths, room, spent, quick)
            ):
                games = games_for(opened.ladder, opened.strengths, entries, quick, may_grow=is_alone)
                started.append(opened.start_match(entries, games, self._at))
                paces[self._pace(opened, opened.ladder.matches)] += 1
            else:
                wanting.remove(opened)
        return started

    def _pace(self, opened: OpenLadder, number: int) -> Pace:
        ladder = opened.ladder
        match, name = ladder.in_play[number], match_id(ladder.name, number)
        playing, pair = self._tournaments.get(name), ladder.contenders(match.entries)
        progress = Progress(
            self._at - match.started_at,
            self._at - max(match.started_at, playing.tournament.last_end if playing else 0),
            sum(self._used.get((name, player), 0) for player in players_in(pair)),
            not all(one.bot in opened.candidates and opened.candidates[one.bot].can_play for one in pair),
        )
        return pace_of(ladder, match, progress, is_busy=self._field.is_busy)

    def _room(self, opened: OpenLadder, *, takes_slow: bool) -> dict[int, int]:
        """Give each version's room for matches.

        A version that is known to be quick loses no room to a match that its rival holds up.
        """
        ladder = opened.ladder
        held_up = Counter(
            entry
            for number, match in ladder.in_play.items()
            if self._pace(opened, number) in ("slow", "stalled")
            for entry in match.entries
        )
        room = {}
        for entry in ladder.listed():
            kind, slow = ladder.entries[entry].contender.kind, is_slow(ladder, entry)
            if not self._is_free(opened, entry) or (slow and not takes_slow):
                continue
            if kind == "built-in" or (kind == "hand-in" and not (slow or is_untried(ladder, entry))):
                room[entry] = _MATCHES_OF_A_QUICK_VERSION + held_up[entry]
            else:  # In a closing round all wait for the slowest, which may have every place for slow matches.
                room[entry] = _MATCHES_OF_A_QUICK_VERSION if ladder.round and slow else 1
        return room

    def status_of(self, opened: OpenLadder) -> LadderStatus:
        ladder, strengths = opened.ladder, opened.strengths
        if ladder.in_play or not (strengths and opened.is_fitted):
            return "running"
        unsettled = [entry for entry in ladder.listed() if not is_settled(ladder, strengths, entry)]
        is_wanting = any(
            ladder.entries[entry].contender.kind != "connection" or self._is_there(opened, entry)
            for entry in unsettled
        )
        return "waiting" if is_wanting else "resting"
