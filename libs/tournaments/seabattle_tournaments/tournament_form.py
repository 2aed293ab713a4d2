"""A tournament as a request describes it. Unlike a file, it can name no command line and no path."""

from dataclasses import dataclass, field
from typing import Literal

from seabattle_competition.events import Bye, Format
from seabattle_competition.plan import MAX_BOTS, MAX_RULESETS
from seabattle_engine import ruleset
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_runner.entrants import Entrant, with_unique_names

from .plans import TournamentFile, setup_of

_SETTINGS = ("format", "games", "rounds", "bye", "move_ms", "game_ms", "wait_ms", "strikes")


@dataclass
class TournamentForm:
    """Its fields are a tournament file's. A bot is a built-in or `@NAME`, and `seed_from` is a ladder."""

    bots: list[str]
    title: str | None = None
    format: Format | None = None
    rules: list[str] = field(default_factory=lambda: ["traditional"])
    games: int | None = None
    rounds: int | None = None
    bye: Bye | None = None
    move_ms: int | None = None
    game_ms: int | None = None
    wait_ms: int | None = None
    strikes: int | None = None
    hand_ins_only: bool = False
    on_broken: Literal["refuse", "forfeit"] = "refuse"
    seed_from: str | None = None


def tournament_of(form: TournamentForm) -> TournamentFile:
    if len(form.bots) > MAX_BOTS or len(form.rules) > MAX_RULESETS:
        raise InputError(f"a tournament may have {MAX_BOTS:,} bots and {MAX_RULESETS} rulesets")
    names.check_title(form.title)
    entrants = with_unique_names([_entrant(spec) for spec in form.bots])
    settings = {name: getattr(form, name) for name in _SETTINGS}
    setup = setup_of(entrants, [ruleset(spec) for spec in form.rules], title=form.title or None, **settings)
    return TournamentFile(
        setup, entrants, None, None, None, form.on_broken == "forfeit", {}, form.hand_ins_only
    )


def _entrant(spec: str) -> Entrant:
    text = spec.strip().lower()
    if text in names.BUILT_INS:
        return Entrant(text, text)
    if not text.startswith("@"):
        raise InputError(
            f"{spec[:60]!r} is not {', '.join(names.BUILT_INS)} or @NAME, "
            "and the arena runs no command line or file that it is sent"
        )
    names.check_name(text[1:])
    return Entrant(text[1:])
