"""Fixes what plays for each entrant: an account's chosen version, or a sandboxed bot's files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from seabattle_arena.arena import Arena
from seabattle_competition.events import TournamentStarted
from seabattle_protocol.tournament_stream import rulesets_of
from seabattle_runner.checking import Trial
from seabattle_runner.entrants import Entrant, LocalBuilds
from seabattle_runner.processes.program import ProgramError

from .lineup import for_each, problems_in


@dataclass
class Entries:
    setup: TournamentStarted
    entrants: list[Entrant]
    broken: dict[str, str]  # By name: why it cannot play.
    warnings: list[str] = field(default_factory=list)


async def fix_entries(
    arena: Arena,
    setup: TournamentStarted,
    entrants: Sequence[Entrant],
    broken: Mapping[str, str],
    *,
    hand_ins_only: bool = False,
    copies: Path | None = None,
) -> Entries:
    """With `copies`, the files of sandboxed bots are kept in that folder."""
    built, problems = await build_all(arena, entrants, broken, copies)
    entries = Entries(setup, built, {**broken, **problems})
    registered = [bot.name for bot in built if bot.command is None]
    accounts = {bot.name: bot for bot in await arena.bots(registered)} if registered else {}
    played, handed_in = {rules.name for rules in rulesets_of(setup)}, {}
    for name in registered:
        if name not in accounts:
            entries.broken[name] = f"@{name} is not registered; run `seabattle bot add {name}`"
        elif hand_in := accounts[name].hand_in:
            handed_in[name] = hand_in.version
            if unchecked := sorted(played.difference(hand_in.rules)):
                entries.warnings.append(
                    f"the hand-in of @{name} was not checked under {', '.join(unchecked)}"
                )
            if hand_in.is_late:
                entries.warnings.append(
                    f"@{name} plays version {hand_in.number}, which was chosen after the deadline. "
                    f"To play another, run `seabattle bot choose VERSION --as {name}`"
                )
        elif hand_ins_only:
            entries.broken[name] = f"@{name} has no accepted hand-in, and this tournament takes only those"
    if handed_in:
        await arena.check_workers(handed_in)
    entries.entrants = [replace(bot, version=handed_in.get(bot.name, bot.version)) for bot in built]
    players = (
        replace(
            player,
            local=player.local or bot.is_handed_in,
            title=accounts[bot.name].title if bot.name in accounts else player.title,
            version=bot.version,
        )
        for player, bot in zip(setup.players, entries.entrants, strict=True)
    )
    entries.setup = replace(setup, players=tuple(players))
    return entries


async def build_all(
    arena: Arena, entrants: Sequence[Entrant], out: Collection[str], copies: Path | None
) -> tuple[list[Entrant], dict[str, str]]:
    """Builds the sandboxed ones that are not `out`. Also gives the problems of those that fail."""
    found, builds = {bot.name: bot for bot in entrants}, LocalBuilds(arena.home, arena.sandbox)

    async def build(bot: Entrant) -> Trial:
        try:
            found[bot.name] = await builds.built(bot, copies and copies / f"{bot.name}.zip")
        except ProgramError as error:
            return Trial(str(error))
        return Trial(None)

    trials = await for_each([bot for bot in entrants if bot.sandboxed and bot.name not in out], build)
    return list(found.values()), problems_in(trials)
