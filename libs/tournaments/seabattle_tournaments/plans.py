"""From what an organiser chose, on a command line or in a file, to a tournament's first event."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from seabattle_competition.events import LATEST_EDITION, Player, TournamentStarted
from seabattle_competition.plan import check_plan
from seabattle_engine import Ruleset
from seabattle_formats.files import read_rules, read_toml
from seabattle_protocol.requests import check_size
from seabattle_runner.builds.local_files import existing
from seabattle_runner.entrants import (
    Entrant,
    entrant_of,
    entrants_matching,
    unchecked_entrant,
    with_pseudonyms,
    with_unique_names,
)
from seabattle_runner.processes.program import ProgramError

from .tournament_file import TournamentText

DEFAULTS: dict[str, Any] = {
    "format": "round-robin",
    "games": 10,
    "move_ms": 5000,
    "strikes": 3,
    "wait_ms": 60_000,
    "edition": LATEST_EDITION,
}


class TournamentFile(NamedTuple):
    setup: TournamentStarted
    entrants: list[Entrant]
    seed: str | None
    capacity: int | None
    games_at_once: int | None
    forfeits_broken: bool
    broken: dict[str, str]  # By name: why a bot's command cannot be run, with its line.
    hand_ins_only: bool


def setup_of(entrants: Sequence[Entrant], rules: Sequence[Ruleset], **given: Any) -> TournamentStarted:
    if given.get("format") == "swiss":  # It is spelt out, since a first event without it means "full".
        given["bye"] = given.get("bye") or "half"
    setup = TournamentStarted(
        players=tuple(
            Player(entrant.name, entrant.command is not None, rated_as=entrant.rated_as)
            for entrant in entrants
        ),
        rules=tuple(msgspec.to_builtins(rules)),
        **DEFAULTS | {key: value for key, value in given.items() if value is not None},
    )
    check_plan(setup)
    check_size(setup)
    return setup


def name_warnings(setup: TournamentStarted) -> list[str]:
    return [
        f"this {player.name} is not the built-in one, so the ratings will list it as {player.rated_as}"
        for player in setup.players
        if player.rated_as
    ]


def read_tournament(path: Path, secret: Callable[[], str], *, sandboxed: bool = False) -> TournamentFile:
    """Read a tournament's file. `secret` gives what its entries' pseudonyms are made from."""
    written, folder = TournamentText(read_toml(path), str(path)), path.absolute().parent
    rules, entrants, problems = [], [], []
    for spec in written.rules:
        with written.blaming("rules", spec):
            rules.append(read_rules(spec, folder))
    for spec in written.bots:
        with written.blaming("bots", spec):
            try:
                found = entrants_matching(spec, folder) or [_entrant(spec, folder, sandboxed=sandboxed)]
                entrants += found
                problems += [""] * len(found)
            except ProgramError as error:
                entrants.append(unchecked_entrant(spec, folder))
                problems.append(written.placed("bots", spec, error))
    with written.blaming("bots"):
        entrants = with_unique_names(with_pseudonyms(entrants, secret))
        setup = setup_of(entrants, rules, **written.settings)
    broken = {entrant.name: problem for entrant, problem in zip(entrants, problems, strict=True) if problem}
    return TournamentFile(
        setup,
        entrants,
        written.seed,
        written.capacity,
        written.games_at_once,
        written.forfeits_broken,
        broken,
        written.hand_ins_only,
    )


def _entrant(spec: str, folder: Path, *, sandboxed: bool) -> Entrant:
    """Paths start from the file's folder, or failing that from the current one."""
    if sandboxed:
        is_here = existing(spec.strip(), Path.cwd()) and not existing(spec.strip(), folder)
        return entrant_of(spec, Path.cwd() if is_here else folder, sandboxed=True)
    try:
        return entrant_of(spec, folder)
    except ProgramError as error:
        try:
            return entrant_of(spec)
        except ProgramError:
            raise error from None
