"""Decides which of the ladders' matches start, and which stop early. It does no I/O."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from seabattle_competition.commands import Cancel, Pause
from seabattle_competition.ladder.matchmaking import match_ms, next_match
from seabattle_competition.ladder.plan import match_id
from seabattle_competition.ladder.state import Ladder, Match
from seabattle_competition.ladder.strengths import is_settled
from seabattle_competition.ladder.table import LadderStatus
from seabattle_protocol.messages import Hello

from .open_ladder import Candidates, OpenLadder
from .open_tournament import OpenTournament

# Much of a short match is waiting for its bots to start, so a few at once keep two cores busy.
MATCHES_A_WORKER = 4
_WITH_STALLED_MATCHES = 4  # There may be this many times as many.
_SLOW_MS = 10_000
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
        candidates: Candidates,
        hellos: Mapping[str, Hello],
        online: Mapping[str, bool],
        at: int,
    ) -> None:
        self._candidates = candidates
        self._hellos = hellos
        self._online = online
        self._tournaments = tournaments
        self._demand = _demand_of(tournaments.values(), online)
        self._at = at

    def _is_there(self, ladder: Ladder, entry: int) -> bool:
        contender = ladder.entries[entry].contender
        candidate = self._candidates.by_bot.get(contender.bot)
        if not (candidate and candidate.can_play and ladder.is_listed(entry)):
            return False
        if contender.kind != "connection":
            return ladder.entry_for(candidate.contender) == entry
        # The hello is newer than the candidates, and no game may count for another version than played it.
        hello = self._hellos.get(contender.player)
        return bool(hello and hello.version == contender.version and self._online.get(contender.player))

    def _is_free(self, ladder: Ladder, entry: int) -> bool:
        contender = ladder.entries[entry].contender
        is_wanted = contender.kind == "connection" and contender.player in self._demand.accounts
        return not is_wanted and self._is_there(ladder, entry)

    def stop_matches(self, ladder: Ladder) -> None:
        """Stop the matches that must not go on.

        Games in play are played out, or to leave would be a way to drop a loss.
        """
        for number, match in ladder.in_play.items():
            opened = self._tournaments.get(match_id(ladder.name, number))
            if opened is None or (tournament := opened.tournament).cancelled:
                continue
            is_overdue = self._at - match.started_at > _LONGEST_MATCH_MS
            if (
                tournament.waiting
                and not tournament.paused
                and (is_overdue or self._must_stop(ladder, match))
            ):
                opened.handle(Pause(), self._at)
            has_no_host = any(self._online.get(opened.accounts[bot]) is False for bot in opened.local)
            if (
                ladder.closed
                or (is_overdue and has_no_host)
                or (tournament.paused and not tournament.in_play)
            ):
                opened.handle(Cancel(), self._at)

    def _must_stop(self, ladder: Ladder, match: Match) -> bool:
        entry, rival = match.entries
        other = ladder.entries[rival]
        # A rival's old files play on, so that she cannot cut others' matches short by handing in.
        plays_on = other.contender.kind == "hand-in" and not ladder.is_listed(rival)
        plays_on &= not other.removed and other.contender.account not in ladder.opted_out
        return (
            ladder.paused
            or not self._is_free(ladder, entry)
            or not (plays_on or self._is_free(ladder, rival))
        )

    def start_matches(self, ladders: Collection[OpenLadder], *, has_rested: bool) -> list[OpenTournament]:
        """Start as many matches as there is room for.

        Beside a tournament there is one at a time, and only once the ladders have rested.
        """
        places = MATCHES_A_WORKER * max(1, self._candidates.workers) // (2 if self._demand.unrated else 1)
        paces = [self._pace(one.ladder, number) for one in ladders for number in one.ladder.in_play]
        started: list[OpenTournament] = []
        wanting = [one for one in ladders if not (one.ladder.paused or one.ladder.closed)]
        while wanting:
            stalled, slow = paces.count("stalled"), paces.count("slow")
            if self._demand.rated and (paces or not has_rested):
                break
            if len(paces) - stalled >= places or len(paces) >= _WITH_STALLED_MATCHES * places:
                break
            opened = min(wanting, key=lambda one: (len(one.ladder.in_play), one.last_start))
            room = self._room(opened.ladder, takes_slow=2 * slow < places and stalled < places)
            if opened.strengths and (entries := next_match(opened.ladder, opened.strengths, room)):
                started.append(opened.start_match(entries, self._candidates, self._at))
                paces.append(self._pace(opened.ladder, opened.ladder.matches))
            else:
                wanting.remove(opened)
        return started

    def _pace(self, ladder: Ladder, number: int) -> Literal["quick", "slow", "stalled"]:
        """Say how fast a match is going.

        Slow matches may take half of the places. One in which no game has ended for a while takes none.
        """
        entries, started_at = ladder.in_play[number]
        opened = self._tournaments.get(match_id(ladder.name, number))
        if self._at - max(started_at, opened.tournament.last_end if opened else 0) > _SLOW_MS:
            return "stalled"
        took = max(self._at - started_at, *(match_ms(ladder, entry) for entry in entries))
        return "slow" if took > _SLOW_MS else "quick"

    def _room(self, ladder: Ladder, *, takes_slow: bool) -> dict[int, int]:
        """Give each version's room for matches.

        A version that is known to be quick loses no room to a match that its rival has stalled.
        """
        stalled = Counter(
            entry
            for number, match in ladder.in_play.items()
            if self._pace(ladder, number) == "stalled"
            for entry in match.entries
        )
        room = {}
        for entry in ladder.listed():
            took, kind = match_ms(ladder, entry), ladder.entries[entry].contender.kind
            if self._is_free(ladder, entry) and (takes_slow or took <= _SLOW_MS):
                is_quick = kind == "built-in" or (kind == "hand-in" and 0 < took <= _SLOW_MS)
                room[entry] = _MATCHES_OF_A_QUICK_VERSION + stalled[entry] if is_quick else 1
        return room

    def status_of(self, opened: OpenLadder) -> LadderStatus:
        ladder, strengths = opened.ladder, opened.strengths
        if ladder.in_play or not (strengths and opened.is_fitted):
            return "running"
        unsettled = [entry for entry in ladder.listed() if not is_settled(ladder, strengths, entry)]
        is_wanting = any(
            ladder.entries[entry].contender.kind != "connection" or self._is_there(ladder, entry)
            for entry in unsettled
        )
        return "waiting" if is_wanting else "resting"
