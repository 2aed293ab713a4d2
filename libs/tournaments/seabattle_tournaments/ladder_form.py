"""A new ladder as its organiser describes it, on a command line or in a request."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from seabattle_competition.ladder.events import LadderCreated
from seabattle_competition.plan import MAX_RULESETS
from seabattle_engine import Ruleset, ruleset
from seabattle_errors import InputError
from seabattle_protocol.ladder_stream import check_creation

_MATCH_GAMES = 20


@dataclass
class LadderForm:
    """A ruleset is a preset with any options, or a whole one as a game's first event has it.

    `games` is for each ruleset in a match; unless it is set, a match has about 20 in all. A version is
    settled once its interval reaches `width` Elo either way, or after `max_games`. `closes_at` is in Unix
    milliseconds.
    """

    name: str
    rules: list[str | dict[str, Any]] = field(default_factory=lambda: ["traditional"])
    title: str | None = None
    closes_at: int | None = None
    hand_ins_only: bool = False
    width: int = 40
    max_games: int = 1000
    games: int | None = None
    move_ms: int = 5000
    game_ms: int | None = None
    strikes: int = 3
    games_at_once: int | None = None


def ladder_of(form: LadderForm, now_ms: int) -> LadderCreated:
    if not 1 <= len(form.rules) <= MAX_RULESETS:
        raise InputError(f"a ladder has from 1 to {MAX_RULESETS} rulesets")
    if form.closes_at is not None and form.closes_at <= now_ms:
        raise InputError("that closing time has passed")
    rulesets = [_ruleset(given) for given in form.rules]
    setup = LadderCreated(
        rules=tuple(msgspec.to_builtins(rulesets)),
        games=max(2, 2 * round(_MATCH_GAMES / 2 / len(rulesets))) if form.games is None else form.games,
        move_ms=form.move_ms,
        strikes=form.strikes,
        width=form.width,
        max_games=form.max_games,
        game_ms=form.game_ms,
        games_at_once=form.games_at_once,
        hand_ins_only=form.hand_ins_only,
        closes_at=form.closes_at,
        title=form.title or None,
    )
    check_creation(form.name, setup, rulesets)
    return setup


def _ruleset(given: str | dict[str, Any]) -> Ruleset:
    try:
        return ruleset(given) if isinstance(given, str) else msgspec.convert(given, Ruleset)
    except msgspec.ValidationError as error:
        raise InputError(f"a ruleset cannot be read: {str(error)[:200]}") from None
