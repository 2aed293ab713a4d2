"""A ladder's table without the accounts that its contest has disqualified.

A ruling changes no game, and a closed ladder's stream takes no more events. So whoever reads the table works
it out again from the results. The arena and the audit both do that here.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from ..elo import Score
from ..ratings import USUAL_ANCHOR
from .strengths import Results, Strengths
from .table import LadderSummary, RatedVersion, Table


def struck_among(table: Table, accounts: Collection[str]) -> list[str]:
    """Give those of the accounts that have ever had a version in the table."""
    return sorted({one.account for one in table.versions if one.account and one.account in accounts})


def hidden(table: Table, accounts: Collection[str]) -> Table:
    """Leave their rows out of the standings, and change no other row."""
    struck = struck_among(table, accounts)
    bots = {one.bot for one in table.versions if one.account in struck}
    unexplained = [one for one in table.unexplained if bots.isdisjoint((one.bot, one.rival))]
    return replace(table, struck=struck, unexplained=unexplained)


def without(
    summary: LadderSummary,
    table: Table,
    meetings: Mapping[tuple[int, int], Score],
    accounts: Collection[str],
    fitted: Strengths | None = None,
) -> Table:
    """Rate and count the others' games among themselves. `fitted` is that fit, if the caller has it.

    `meetings` are those that the table came from, with each pair once. In a final table they are the closing
    round's, and the rows that are provisional stay as they are.
    """
    if not (table := hidden(table, accounts)).struck:
        return table
    is_final = bool(summary.closing_round) and not summary.provisional
    kept = {
        one.entry
        for one in table.versions
        if one.account not in table.struck and not (is_final and one.provisional)
    }
    sides = (
        (pair, score)
        for (one, other), own in meetings.items()
        for pair, score in (((one, other), own), ((other, one), own.for_rival()))
    )
    among = {pair: score for pair, score in sorted(sides) if kept.issuperset(pair)}
    scores = defaultdict[int, Score](Score)
    for (entry, _), score in among.items():
        scores[entry] = scores[entry].plus(score)
    once = {pair: score for pair, score in among.items() if pair[0] < pair[1]}
    ratings = (fitted or Strengths(Results(once, frozenset(kept), table.current.get(USUAL_ANCHOR)))).ratings

    def rated(row: RatedVersion) -> RatedVersion:
        score, rating = scores[row.entry], ratings.get(row.entry)
        elo, low, high = (rating.elo, rating.low, rating.high) if rating else (None, None, None)
        return replace(row, elo=elo, low=low, high=high, games=score.games, **score._asdict())

    return replace(table, versions=[rated(one) if one.entry in kept else one for one in table.versions])
