"""A ladder's state, and `evolve`, which alone changes it."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from ..elo import Score
from .closing import ClosingRound
from .events import (
    BotRemoved,
    BotRestored,
    ClosingRoundBegan,
    Contender,
    LadderClosed,
    LadderCreated,
    LadderEvent,
    LadderFinished,
    LadderPaused,
    LadderResumed,
    MatchRecorded,
    MatchStarted,
    OptedIn,
    OptedOut,
    VersionEntered,
)

# The matches that are remembered, to share the next ones out fairly among authors.
RECENT_MATCHES = 200
_LOST_MATCHES = 10
_TIMED_MATCHES = 8
_START_MS = 3000  # So much of a match may go on starting its bots.


@dataclass(slots=True)
class Entry:
    """A version on a ladder."""

    contender: Contender
    entered_at: int  # The last time that it became the one which plays.
    score: Score = field(default_factory=Score)
    matches: Counter[int] = field(default_factory=Counter)  # By rival, with those in play.
    rivals: int = 0  # Those that it has results against.
    wall_ms: tuple[int, ...] = ()  # How long each of its last few matches took, for a game.
    used_ms: int = 0  # Its time on the workers,
    timed_games: int = 0  # in so many games.
    removed: bool = False

    @property
    def used_ms_a_game(self) -> int | None:
        return self.used_ms // self.timed_games if self.timed_games else None


class Match(NamedTuple):
    entries: tuple[int, int]
    started_at: int
    games: int  # For each ruleset.
    # A match that is cut off counts for nothing, since a bot could hold back the games that it is losing.
    counts: bool = True


class Removal(NamedTuple):
    """What a removed bot had."""

    current: int
    numbers: dict[tuple[str, str, str | None], int]
    opted_out: bool
    lost: deque[tuple[int, int]] | None


class Ladder:
    def __init__(self, name: str, setup: LadderCreated, created_at: int) -> None:
        self.name = name
        self.setup = setup
        self.created_at = created_at
        self.entries: list[Entry] = []
        self.current: dict[str, int] = {}  # By bot, whether or not it has opted out.
        self.opted_out: set[str] = set()  # Accounts that have left,
        self.taken_off: set[str] = set()  # and those that the organiser has taken off.
        self.meetings: dict[tuple[int, int], Score] = {}  # From the side of the lower entry.
        self.in_play: dict[int, Match] = {}
        self.recent: deque[Match] = deque(maxlen=RECENT_MATCHES)
        self.lost: dict[str, deque[tuple[int, int]]] = {}  # By bot: each match with a loss, and its entry.
        self.matches = self.games = 0
        self.paused = self.over = False
        self.closed: LadderClosed | None = None  # The latest, since a closing round can be made shorter.
        self.closed_at = 0  # The time of the first.
        self.round: ClosingRound | None = None
        self.frozen: set[str] = set()  # The bots that a closing round has begun with.
        self.numbers: dict[tuple[str, str, str | None], int] = {}
        self.removals: dict[str, Removal] = {}

    def entry_for(self, contender: Contender) -> int:
        """The one that it had, or else the next."""
        return self.numbers.get(_identity(contender), len(self.entries))

    def was_removed(self, contender: Contender) -> bool:
        """Whether this very version left the ladder with its account."""
        return contender.bot in self.removals and _identity(contender) in self.removals[contender.bot].numbers

    def listed(self) -> list[int]:
        """The entries that are in the table, and may play."""
        return [entry for entry in self.current.values() if self.is_listed(entry)]

    def is_listed(self, entry: int) -> bool:
        contender = self.entries[entry].contender
        return self.current.get(contender.bot) == entry and not self.is_out(contender.account)

    def is_out(self, account: str | None) -> bool:
        return account in self.opted_out or account in self.taken_off

    @property
    def awaits_round(self) -> bool:
        """Whether a closing round has been asked for, and has not begun."""
        return bool(self.closed and self.closed.games and not (self.round or self.over))

    def hand_in_of(self, bot: str) -> str | None:
        """Give the hash of the hand-in that plays for a bot, or did until its account was removed."""
        entry = self.removals[bot].current if bot in self.removals else self.current.get(bot)
        contender = None if entry is None else self.entries[entry].contender
        return contender.version if contender and contender.kind == "hand-in" else None

    def closing_field(self) -> list[int]:
        """Give the entries that a closing round would begin with. With no hand-in there is none."""
        kinds = {entry: self.entries[entry].contender.kind for entry in self.listed()}
        hosted = [entry for entry, kind in kinds.items() if kind != "connection"]
        return hosted if "hand-in" in kinds.values() and len(hosted) > 1 else []

    def games_begun(self, entry: int) -> int:
        """Count a version's games, with those of its matches in play."""
        playing = sum(match.games for match in self.in_play.values() if entry in match.entries)
        return self.entries[entry].score.games + playing * len(self.setup.rules)

    def contenders(self, entries: tuple[int, int]) -> tuple[Contender, Contender]:
        return self.entries[entries[0]].contender, self.entries[entries[1]].contender


def _identity(contender: Contender) -> tuple[str, str, str | None]:
    return contender.bot, contender.kind, contender.version


def evolve(ladder: Ladder, event: LadderEvent, at: int) -> None:
    match event:
        case MatchStarted():
            _start(ladder, event, at)
        case MatchRecorded():
            _record(ladder, event, at)
        case VersionEntered():
            _enter(ladder, event, at)
        case BotRemoved():
            _remove(ladder, event.bot)
            _cut_off_matches_of_absent(ladder)
        case BotRestored():
            _restore(ladder, event.bot)
        case OptedOut():
            (ladder.taken_off if event.by_organiser else ladder.opted_out).add(event.account)
            _cut_off_matches_of_absent(ladder)
        case OptedIn():
            ladder.opted_out.discard(event.account)
            ladder.taken_off.discard(event.account)
        case LadderPaused() | LadderResumed():
            ladder.paused = isinstance(event, LadderPaused)
        case LadderClosed():
            _close(ladder, event, at)
        case ClosingRoundBegan():
            ladder.round = ClosingRound(event)
            ladder.frozen.update(ladder.entries[entry].contender.bot for entry in event.entries)
        case LadderFinished():
            ladder.over = True


def _close(ladder: Ladder, event: LadderClosed, at: int) -> None:
    ladder.closed, ladder.closed_at = event, ladder.closed_at or at
    ladder.round, ladder.paused = None, False
    if event.games or event.now:
        ladder.in_play = {number: match._replace(counts=False) for number, match in ladder.in_play.items()}


def _cut_off_matches_of_absent(ladder: Ladder) -> None:
    for number, match in ladder.in_play.items() if ladder.round else ():
        if not all(map(ladder.is_listed, match.entries)):
            ladder.in_play[number] = match._replace(counts=False)


def _start(ladder: Ladder, event: MatchStarted, at: int) -> None:
    ladder.matches = event.number
    match = ladder.in_play[event.number] = Match(event.entries, at, event.games or ladder.setup.games)
    if ladder.round and (pairing := ladder.round.pairing(event.entries)):
        pairing.begun += match.games
        return
    ladder.recent.append(match)
    for one, other in (event.entries, event.entries[::-1]):
        ladder.entries[one].matches[other] += 1


def _enter(ladder: Ladder, event: VersionEntered, at: int) -> None:
    if event.entry == len(ladder.entries):
        ladder.entries.append(Entry(event.contender, at))
    ladder.removals.pop(event.contender.bot, None)
    entry = ladder.entries[event.entry]
    entry.contender, entry.entered_at = event.contender, at
    ladder.current[event.contender.bot] = ladder.numbers[_identity(event.contender)] = event.entry


def _remove(ladder: Ladder, bot: str) -> None:
    current = ladder.current.pop(bot)
    player = ladder.entries[current].contender.player
    numbers = {
        identity: ladder.numbers.pop(identity) for identity in list(ladder.numbers) if identity[0] == bot
    }
    ladder.removals[bot] = Removal(current, numbers, player in ladder.opted_out, ladder.lost.pop(bot, None))
    ladder.opted_out.discard(player)
    for number in numbers.values():
        ladder.entries[number].removed = True


def _restore(ladder: Ladder, bot: str) -> None:
    ladder.current[bot], numbers, opted_out, lost = ladder.removals.pop(bot)
    ladder.numbers |= numbers
    for number in numbers.values():
        ladder.entries[number].removed = False
    if opted_out:
        ladder.opted_out.add(ladder.entries[ladder.current[bot]].contender.player)
    if lost:
        ladder.lost[bot] = lost


def _record(ladder: Ladder, event: MatchRecorded, at: int) -> None:
    match, score = ladder.in_play.pop(event.number), Score(*event.score)
    pairing = ladder.round and ladder.round.pairing(match.entries)
    ladder.games += score.games
    if not match.counts:
        if pairing:  # It is played again, if its bot comes back.
            pairing.begun -= match.games
        return
    for place, own in enumerate((score, score.for_rival())):
        entry = ladder.entries[number := match.entries[place]]
        wall_ms = max(0, at - match.started_at - _START_MS) // max(1, score.games)
        entry.wall_ms = (*entry.wall_ms[1 - _TIMED_MATCHES :], wall_ms)
        if event.used_ms:
            entry.used_ms += event.used_ms[place]
            entry.timed_games += score.games
        if own.losses and not entry.removed:
            lost = ladder.lost.setdefault(entry.contender.bot, deque(maxlen=_LOST_MATCHES))
            lost.append((event.number, number))
    if pairing:
        pairing.played += match.games
        pairing.score = pairing.score.plus(score)
    elif score.games:
        _add_result(ladder, match.entries, score)


def _add_result(ladder: Ladder, entries: tuple[int, int], score: Score) -> None:
    if entries[0] > entries[1]:
        entries, score = (entries[1], entries[0]), score.for_rival()
    for number, own in zip(entries, (score, score.for_rival()), strict=True):
        entry = ladder.entries[number]
        entry.score = entry.score.plus(own)
        entry.rivals += entries not in ladder.meetings
    ladder.meetings[entries] = ladder.meetings.get(entries, Score()).plus(score)
