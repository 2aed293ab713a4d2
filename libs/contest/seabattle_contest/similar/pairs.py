"""The use cases: the pairs of hand-ins that are alike, and one pair side by side."""

from dataclasses import dataclass

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_errors import NotFoundError

from .comparing import findings_for, sources_of
from .entries import Entry
from .findings import Match, Passage, Why
from .gathering import entries_for
from .sources import Allowance


@dataclass
class PairSide:
    """A version, handed in `at` that time, and the `assignments` that it counts for.

    A built-in has no `contest`. One that is `withheld` is of another contest, and only the organiser is told
    more of it than its name.
    """

    bot: str
    contest: str | None
    number: int | None = None
    at: int | None = None
    assignments: tuple[str, ...] = ()
    withheld: bool = False


@dataclass
class SimilarPair:
    """`share`, from 0 to 1, is how much of one bot's own code is also in the other.

    The first of its `bots` and `sides` is of this contest. `first` names the one whose version was handed in
    first, and is null beside a built-in or if they came at the same moment.
    """

    bots: list[str]
    share: float
    first: str | None
    sides: list[PairSide]


@dataclass
class Uncompared:
    """A version that could not be compared in full.

    It has too `little` code beside the starters, or hardly any but what is `common` to many. Or it is
    `unread`, since it is in none of the six languages, or it passed a limit and was only `partly` read.
    """

    bot: str
    number: int | None
    why: Why


@dataclass
class SimilarPairs:
    """The `pairs` come most alike first, and `unlisted` counts those past the first 1,000.

    `versions` counts this contest's that were compared, and `others` those of other contests.
    """

    contest: str
    zone: str | None
    versions: int
    others: int
    pairs: list[SimilarPair]
    unlisted: int
    uncompared: list[Uncompared]


@dataclass
class SourceFile:
    path: str
    text: str


@dataclass
class MarkedCode:
    """Each of the `passages` matches the one in the same place of the other side's."""

    files: list[SourceFile]
    passages: list[Passage]


@dataclass
class SideBySide:
    """`code` has that of each side, or null if it is withheld."""

    pair: SimilarPair
    code: list[MarkedCode | None]


@use_case("GET /api/contest/similar", patient=True)
async def similar_pairs(
    arena: LocalArena, contest: OptionalContest = None, assignment: OptionalAssignment = None
) -> SimilarPairs:
    """The hand-ins that are like a classmate's, one of another contest, or a built-in.

    It compares the versions that count for the assignment, or unless one is named for any. Likeness can have
    innocent causes, so a pair is only something to look at.
    """
    own, entries = await arena.database.read(entries_for, contest, assignment)
    found = await findings_for(arena.database, entries)
    return SimilarPairs(
        own.name,
        own.zone,
        sum(one.is_in_class for one in entries),
        sum(one.contest not in (None, own.name) for one in entries),
        [_pair(arena, entries, match) for match in found.matches],
        found.unlisted,
        [Uncompared(entries[place].bot, entries[place].number, why) for place, why in found.gaps],
    )


@use_case("GET /api/contest/similar/pair", patient=True)
async def side_by_side(
    arena: LocalArena,
    bot: BotName,
    other: BotName,
    built_in: bool = False,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
) -> SideBySide:
    """The code of one of those pairs, with its matching passages. With `built_in`, `other` is a built-in."""
    own, entries = await arena.database.read(entries_for, contest, assignment)
    for match in (await findings_for(arena.database, entries)).matches:
        sides = entries[match.one], entries[match.other]
        if sorted(one.bot for one in sides) == sorted((bot, other)) and built_in == (not sides[1].contest):
            allowance = Allowance.among(len(entries))
            code = [
                await _marked(arena, entry, [both[side] for both in match.passages], allowance)
                for side, entry in enumerate(sides)
            ]
            return SideBySide(_pair(arena, entries, match), code)
    raise NotFoundError(
        f"{bot} and {other} are not a pair in {own.name}",
        see=f"seabattle contest similar --contest {own.name}",
    )


def _is_withheld(arena: LocalArena, entry: Entry) -> bool:
    return not (arena.is_organisers or entry.is_in_class or entry.contest is None)


def _pair(arena: LocalArena, entries: list[Entry], match: Match) -> SimilarPair:
    one, other = entries[match.one], entries[match.other]
    first = None
    if one.at is not None and other.at is not None and one.at != other.at:
        first = one.bot if one.at < other.at else other.bot
    return SimilarPair(
        [one.bot, other.bot], round(match.share, 3), first, [_side(arena, one), _side(arena, other)]
    )


def _side(arena: LocalArena, entry: Entry) -> PairSide:
    if _is_withheld(arena, entry):
        return PairSide(entry.bot, entry.contest, withheld=True)
    return PairSide(entry.bot, entry.contest, entry.number, entry.at, entry.assignments)


async def _marked(
    arena: LocalArena, entry: Entry, passages: list[Passage], allowance: Allowance
) -> MarkedCode | None:
    if _is_withheld(arena, entry):
        return None
    files = (await sources_of(arena.database, entry, allowance)).files
    return MarkedCode(
        [SourceFile(path, data.decode(errors="replace")) for path, data in files.items()], passages
    )
