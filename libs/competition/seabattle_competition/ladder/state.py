"""A ladder's state, and `evolve`, which alone changes it."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from ..elo import Score
from .events import (
    BotRemoved,
    BotRestored,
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


@dataclass(slots=True)
class Entry:
    """A version on a ladder."""

    contender: Contender
    entered_at: int  # The last time that it became the one which plays.
    score: Score = field(default_factory=Score)
    matches: Counter[int] = field(default_factory=Counter)  # By rival, with those in play.
    rivals: int = 0  # Those that it has results against.
    match_ms: tuple[int, ...] = ()  # How long its last few matches took.
    removed: bool = False


class Match(NamedTuple):
    entries: tuple[int, int]
    started_at: int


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
        self.opted_out: set[str] = set()  # Accounts.
        self.meetings: dict[tuple[int, int], Score] = {}  # From the side of the lower entry.
        self.in_play: dict[int, Match] = {}
        self.recent: deque[int] = deque(maxlen=RECENT_MATCHES)  # The entries that they were played for.
        self.lost: dict[str, deque[tuple[int, int]]] = {}  # By bot: each match with a loss, and its entry.
        self.matches = self.games = 0
        self.paused = self.closed = self.over = False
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
        return self.current.get(contender.bot) == entry and contender.account not in self.opted_out

    def contenders(self, entries: tuple[int, int]) -> tuple[Contender, Contender]:
        return self.entries[entries[0]].contender, self.entries[entries[1]].contender


def _identity(contender: Contender) -> tuple[str, str, str | None]:
    return contender.bot, contender.kind, contender.version


def evolve(ladder: Ladder, event: LadderEvent, at: int) -> None:
    match event:
        case MatchStarted():
            ladder.matches = event.number
            ladder.in_play[event.number] = Match(event.entries, at)
            ladder.recent.append(event.entries[0])
            for one, other in (event.entries, event.entries[::-1]):
                ladder.entries[one].matches[other] += 1
        case MatchRecorded():
            _record(ladder, event, at)
        case VersionEntered():
            _enter(ladder, event, at)
        case BotRemoved():
            _remove(ladder, event.bot)
        case BotRestored():
            _restore(ladder, event.bot)
        case OptedOut():
            ladder.opted_out.add(event.account)
        case OptedIn():
            ladder.opted_out.discard(event.account)
        case LadderPaused() | LadderResumed():
            ladder.paused = isinstance(event, LadderPaused)
        case LadderClosed():
            ladder.closed = True
        case LadderFinished():
            ladder.over = True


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
    (one, other), started_at = ladder.in_play.pop(event.number)
    score, pair = Score(*event.score), (min(one, other), max(one, other))
    for number, own in ((one, score), (other, score.for_rival())):
        entry = ladder.entries[number]
        entry.score = entry.score.plus(own)
        entry.rivals += bool(own.games) and pair not in ladder.meetings
        entry.match_ms = (*entry.match_ms[1 - _TIMED_MATCHES :], at - started_at)
        if own.losses and not entry.removed:
            lost = ladder.lost.setdefault(entry.contender.bot, deque(maxlen=_LOST_MATCHES))
            lost.append((event.number, number))
    if score.games:
        ladder.games += score.games
        own = score if one < other else score.for_rival()
        ladder.meetings[pair] = ladder.meetings.get(pair, Score()).plus(own)
