"""A match's result, in figures and in one plain sentence."""

from dataclasses import dataclass

from .elo import Difference, Score, difference
from .sprt import BOUND, Sprt


@dataclass
class SprtReport:
    elo0: float
    elo1: float
    llr: float
    bound: float
    games: int
    accepted: str | None


@dataclass
class MatchReport(Difference):
    """From the side of `bot`, the first of the two."""

    bot: str
    rival: str
    verdict: str
    sprt: SprtReport | None


def match_report(bot: str, rival: str, score: Score, sprt: Sprt | None) -> MatchReport:
    found = difference(score)
    sentence = _verdict(bot, rival, found)
    test = None
    if sprt:
        test = SprtReport(
            sprt.elo0, sprt.elo1, round(sprt.llr, 3), round(BOUND, 3), sprt.score.games, sprt.accepted
        )
        sentence += _decision(bot, sprt)
    elo, low, high, margin = (
        None if value is None else round(value, 2)
        for value in (found.elo, found.low, found.high, found.margin)
    )
    return MatchReport(elo, low, high, margin, round(found.los, 4), bot, rival, sentence + ".", test)


def _verdict(bot: str, rival: str, found: Difference) -> str:
    elo, low, high = found.elo, found.low, found.high
    if elo is None:
        return "No game was rated, so there is no telling which is stronger"
    if elo < 0:
        bot, rival, elo, low, high = rival, bot, -elo, high and -high, low and -low
    assert low is not None, "the bot that is ahead has scored"
    if low <= 0:
        span = f"{low:+.0f} Elo or more" if high is None else f"between {low:+.0f} and {high:+.0f} Elo"
        return f"These games cannot tell {bot} and {rival} apart: {bot} is {span} against {rival}"
    if high is None:
        return f"{bot} won every game, and is stronger than {rival} by at least {low:.0f} Elo"
    return f"{bot} is stronger than {rival} by about {elo:.0f} Elo (95% interval {low:.0f} to {high:.0f})"


def _decision(bot: str, sprt: Sprt) -> str:
    if not sprt.accepted:
        return "; the SPRT is undecided"
    chosen, other = (sprt.elo1, sprt.elo0) if sprt.accepted == "H1" else (sprt.elo0, sprt.elo1)
    return f"; the SPRT puts {bot} at {chosen:+g} Elo rather than {other:+g} ({sprt.accepted})"
