"""What `audit journal` and `audit rerun` say."""

from collections import Counter

from seabattle_audit.rerun import Rerun
from seabattle_audit.verifier.journal_check import JournalReport, Unchecked
from seabattle_audit.verifier.journal_game import Finding

from .output import count, print_points, short_hash, some_of

_UNCHECKED: dict[Unchecked, str] = {
    "not_in_export": "in the journal but not in this export, which need not have them",
    "unfinished": "not finished in the export",
    "before_journal": "begun before the journal was, by the arena's clock",
    "hosted": "played by a hand-in, or by an organiser's bot of the same name",
}
_FOR_A_GAME = 3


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


def show_journal_report(report: JournalReport) -> None:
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


def show_rerun(found: Rerun) -> None:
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
