"""`audit journal` and `audit rerun`: whether a bot made the moves that it is credited with."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from seabattle_audit import journals
from seabattle_audit.public_client import link_of
from seabattle_audit.rerun import Rerun, rerun
from seabattle_audit.verifier.journal_check import JournalReport, Unchecked
from seabattle_audit.verifier.journal_game import Finding
from seabattle_bus.address import is_web_url
from seabattle_errors import InputError

from ...arenas import audited_arena
from ...options import (
    ArenaUrl,
    Commands,
    Id,
    Json,
    Seat,
)
from ...output import count, print_json, print_points, short_hash, some_of

_UNCHECKED: dict[Unchecked, str] = {
    "not_in_export": "in the journal but not in this export, which need not have them",
    "unfinished": "not finished in the export",
    "before_journal": "begun before the journal was, by the arena's clock",
    "hosted": "played by a hand-in, or by an organiser's bot of the same name",
}
_FOR_A_GAME = 3

app = Commands()


@app.command()
async def journal(
    path: Annotated[Path, Argument(metavar="JOURNAL", help="From `bot run --journal`.")],
    export: Annotated[
        str | None, Argument(metavar="[FILE|URL]", help="One export. Unless it is given, the arena is asked.")
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Name any move that your bot did not make, and any game that is missing. Exits 1 if there is one."""
    link = link_of(export) if export and is_web_url(export) else None
    if link and link.kind:
        report = await journals.against_link(path, link)
    elif export is not None and not link:
        report = journals.against_file(path, Path(export))
    else:
        async with audited_arena(link.address if link else None) as arena:
            report = await journals.against_arena(path, arena)
    if as_json:
        print_json({"holds": not report.problems} | vars(report))
    else:
        _show_journal_report(report)
    raise Exit(1 if report.problems else 0)


@app.command("rerun")
async def run_again(
    game: Id,
    seat: Seat,
    files: Annotated[Path | None, Option(metavar="PATH", help="Your own copy of that version.")] = None,
    seed: Annotated[
        int | None, Option(min=0, max=2**53 - 1, metavar="N", help="The `seed` of its prompts in that game.")
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Play a hand-in again in the sandbox, on a game's own prompts. Exits 1 if it moves otherwise."""
    async with audited_arena() as arena:
        found = await rerun(arena, game, seat, files, seed)
    if found.differences and found.seed is None:
        raise InputError(
            f"{found.bot} moved otherwise, but without the game's seed that shows nothing. "
            "The arena tells it to the bot's author, who can pass it on for --seed N. "
            "For a bot that uses none, give --seed 0"
        )
    if as_json:
        print_json({"same": not found.differences} | vars(found))
    else:
        _show_rerun(found)
    raise Exit(1 if found.differences else 0)


def _lines(findings: list[Finding]) -> list[str]:
    """A few for each game, so that one game cannot crowd out the others."""
    lines, shown, totals = [], Counter[str](), Counter(one.game for one in findings)
    for one in findings:
        shown[one.game] += 1
        if shown[one.game] <= _FOR_A_GAME:
            lines.append(f"{one.game}{f', seq {one.seq}' if one.seq else ''}: {one.text}")
        elif shown[one.game] == _FOR_A_GAME + 1:
            lines.append(f"{one.game}: {totals[one.game] - _FOR_A_GAME:,} more, which --json lists")
    return lines


def _show_journal_report(report: JournalReport) -> None:
    if report.problems:
        games = count(len({one.game for one in report.problems}), "game")
        print(f"THE ARENA'S HISTORY DIFFERS FROM THE JOURNAL in {games}. It agrees in {report.games:,}.")
    elif report.games or report.moves:
        games, moves = count(report.games, "game"), count(report.moves, "move")
        print(f"The arena's history agrees with the journal: {games}, and {moves} of your bot's.")
    else:
        print("Nothing could be compared: the journal and the export share no finished game.")
    print_points("Differences:", _lines(report.problems), 100)
    print_points("Timeouts that a slow network may or may not explain:", _lines(report.doubts))
    unchecked = [
        f"{count(len(games), 'game')} {_UNCHECKED[why]}: {some_of(games)}"
        for why, games in report.unchecked.items()
    ]
    if damaged := report.damaged_lines:
        unchecked.append(
            f"lines of the journal that are cut short or damaged: {some_of([*map(str, damaged)])}"
        )
    print_points("Not checked:", unchecked)
    if any(one.kind == "move" for one in report.problems):
        print(
            "\nA move that the journal lacks may also have been made while the bot ran without this journal."
        )


def _show_rerun(found: Rerun) -> None:
    name, moves = f"Version {short_hash(found.version)} of {found.bot}", count(found.moves, "move")
    if found.differences:
        same = found.moves - len(found.differences)
        print(f"{name} did not play {found.game} the same way again: {same:,} of {moves} agree.")
    elif found.moves:
        print(f"{name} made the same {moves} again as in {found.game}.")
    else:
        print(f"{name} made no move in {found.game}, so there is none to compare.")
    if found.seed is not None:
        print(f"Its seed was {found.seed}.")
    if found.answered_in_time is not None:
        here = "answered in time" if found.answered_in_time else "was late again"
        print(f"It lost that game on time. Here it {here}, but machines differ in speed.")
    differences = [
        f"seq {one.seq}: the game has {one.recorded}, and now it gave {one.rerun}"
        for one in found.differences
    ]
    print_points("Differences:", differences, 5)
    if differences:
        print(
            "\nThis alone does not show cheating. A bot with chance of its own need not make the same\n"
            "moves. That is one which looks at the clock, remembers earlier games, or takes random numbers\n"
            "from anywhere but the seed in its prompts."
        )
