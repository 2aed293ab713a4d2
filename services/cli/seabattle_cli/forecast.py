"""`tournament check`: who would play, how many games, and about how long."""

from dataclasses import dataclass
from statistics import mean

import msgspec

from seabattle_accounts import hellos
from seabattle_bots import Hunter
from seabattle_competition.events import TournamentStarted
from seabattle_competition.plan import pairing_games, planned_games, rounds_of
from seabattle_engine import Ruleset
from seabattle_protocol import names
from seabattle_query.projector import Projector
from seabattle_query.ratings import Ratings
from seabattle_runner.launcher import open_launcher
from seabattle_sdk import play

from . import crew
from .conducting import with_titles
from .entrants import Entrant
from .output import count, print_json, print_table
from .runs import Run
from .tournament_file import TournamentFile
from .wiring import Arena, open_arena

# Round figures for two cores: the arena's share of one move, and its moves a second over all games.
_MOVE_SECONDS = 0.004
_MOVES_A_SECOND = 8000


@dataclass
class Readiness:
    bot: str
    local: bool
    online: bool
    capacity: int
    thinking_ms: float | None


async def check(entered: TournamentFile, *, as_json: bool) -> None:
    setup = entered.setup
    async with open_arena() as arena, open_launcher() as launcher:
        await with_titles(arena, setup)
        await crew.brains_of(Run("check", "", entered.entrants), launcher, arena.settings.folder)
        if arena.embedded:
            await Projector(arena.database).catch_up()
        bots = await _readiness(arena, entered.entrants, entered.capacity)
    games, rounds = planned_games(setup), rounds_of(setup)
    moves = mean(_moves_in_a_game(msgspec.convert(rules, Ruleset)) for rules in setup.rules)
    thinking = mean(bot.thinking_ms or 0 for bot in bots)
    likely, longest = (_seconds(setup, bots, moves, each) for each in (thinking, setup.move_ms))
    if absent := [bot.bot for bot in bots if not bot.online]:
        likely += setup.wait_ms / 1000
    if as_json:
        times = {"seconds": round(likely, 1), "longest_seconds": round(max(likely, longest), 1)}
        print_json({"format": setup.format, "games": games, "rounds": rounds, "bots": bots} | times)
        return
    states = {(True, True): "starts", (False, True): "online", (False, False): "OFFLINE"}
    rows = ([bot.bot, states[bot.local, bot.online], bot.capacity, bot.thinking_ms] for bot in bots)
    print_table(["bot", "state", ">capacity", ">ms a move so far"], rows)
    print(f"\nA {setup.format} of {count(games, 'game')} in {count(rounds, 'round')}.")
    print(f"About {_span(likely)}, or {_span(max(likely, longest))} if every bot uses all its time.")
    if absent:
        print(f"{', '.join(absent)} would be awaited for {_span(setup.wait_ms / 1000)}, and then forfeit.")


async def _readiness(arena: Arena, entrants: list[Entrant], capacity: int | None) -> list[Readiness]:
    said, careers, bots = await arena.database.read(hellos.latest), Ratings(arena.database), []
    async with arena.bus().connect() as link:
        for entrant in entrants:
            name, career = entrant.name, await careers.career(entrant.name)
            thinking = career.records[0].thinking_ms if career and career.records else None
            if entrant.command:
                bots.append(Readiness(name, True, True, entrant.capacity(capacity), thinking))
            else:
                room = said[name].capacity if name in said else 0
                bots.append(
                    Readiness(
                        name, False, await link.is_consumed(names.inbox(name)) and room > 0, room, thinking
                    )
                )
    return bots


def _moves_in_a_game(rules: Ruleset) -> float:
    return mean(len(play(Hunter, Hunter, rules=rules, seed=seed).view.events) for seed in range(3))


def _seconds(setup: TournamentStarted, bots: list[Readiness], moves: float, thinking_ms: float) -> float:
    """The busiest bot's games, one capacity at a time, unless the arena as a whole is slower."""
    game = moves * (_MOVE_SECONDS + thinking_ms / 1000)
    if setup.game_ms:
        game = min(game, moves * _MOVE_SECONDS + 2 * setup.game_ms / 1000)
    each = rounds_of(setup) * pairing_games(setup)
    loads = [planned_games(setup) if setup.format == "gauntlet" else each, *[each] * (len(bots) - 1)]
    waves = max(-(-games // max(1, bot.capacity)) for games, bot in zip(loads, bots, strict=True))
    return max(waves * game, planned_games(setup) * moves / _MOVES_A_SECOND)


def _span(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return count(round(seconds / size), unit)
    return count(max(1, round(seconds)), "second")
