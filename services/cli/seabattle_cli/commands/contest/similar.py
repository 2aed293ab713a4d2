"""`contest similar`: the pairs of hand-ins that are worth a look."""

from collections.abc import Callable

from seabattle_contest.similar.pairs import PairSide, SimilarPair, SimilarPairs, similar_pairs

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Json
from ...output import count, print_filled, print_json, some_of
from .asking import note_other_contests, people_called
from .options import AnyAssignment, Contest
from .times import second

_UNCOMPARED = {
    "little": "Too little code of their own to compare",
    "common": "Hardly any code but what many others have too",
    "unread": "In no language that can be compared",
    "partly": "Too large or too odd to be compared in full",
}

app = Commands()


@app.command()
async def similar(
    contest: Contest = None, assignment: AnyAssignment = None, as_json: Json = False, _: ArenaUrl = None
) -> None:
    """List the hand-ins that are like a classmate's, one of another contest, or a built-in.

    Names, comments and layout make no difference, and the starters are taken out first.
    """
    async with chosen_arena() as arena:
        found = await similar_pairs(arena, contest, assignment)
        await note_other_contests(arena, contest, found.contest)
        called = await people_called(arena, found.contest)
    if as_json:
        print_json(found)
        return
    others = f", with {found.others:,} of other contests" if found.others else ""
    print(f"Compared {count(found.versions, 'version')} with each other{others} and with the built-ins.")
    if found.pairs:
        only = f"&assignment={assignment}" if assignment else ""
        _show_pairs(found, called, f"{arena.web_address}/#/organiser/similar?contest={found.contest}{only}")
    else:
        print("No two are much alike.")
    for why, heading in _UNCOMPARED.items():
        if names := [f"{one.bot}:{one.number}" for one in found.uncompared if one.why == why]:
            print(f"{heading}: {some_of(sorted(names), 10)}.")


def _show_pairs(found: SimilarPairs, called: Callable[[str], str], address: str) -> None:
    print()
    print_filled([_cells(pair, found, called) for pair in found.pairs])
    if found.unlisted:
        print(f"and {count(found.unlisted, 'more pair')}, none of them more alike than these")
    print(
        "\nThe share is how much of one bot's own code is also in the other.\n"
        "Likeness can have innocent causes, such as a tutorial, a library or work that you let them share.\n"
        f"So read a pair before you judge it: {address}\n"
    )


def _cells(pair: SimilarPair, found: SimilarPairs, called: Callable[[str], str]) -> dict[str, object]:
    one, other = pair.sides
    return {
        ">share": f"{pair.share:.0%}",
        "bot": _named(one, found.contest, called),
        "handed in": one.at and second(one.at, found.zone),
        "is like": _named(other, found.contest, called),
        "handed in ": other.at and second(other.at, found.zone),
        "first of the two": pair.first,
    }


def _named(side: PairSide, contest: str, called: Callable[[str], str]) -> str:
    if side.contest is None:
        return f"{side.bot} (built-in)"
    version = side.bot if side.number is None else f"{side.bot}:{side.number}"
    if side.contest != contest:
        return f"{version} (in {side.contest})"
    return version if (who := called(side.bot)) == side.bot else who.replace(f"({side.bot})", f"({version})")
