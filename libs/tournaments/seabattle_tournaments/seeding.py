"""Seeds a tournament from a ladder."""

from msgspec.structs import replace

from seabattle_arena.arena import Arena
from seabattle_runner.entrants import Entrant

from .plans import TournamentFile


async def seeded(arena: Arena, entered: TournamentFile, ladder: str | None) -> TournamentFile:
    """In the ladder's order, and then those that it has not rated. A gauntlet's first bot stays first."""
    if ladder is None:
        return entered
    places = {bot: place for place, bot in enumerate(await arena.contest.ladder_order(ladder))}

    def place_of(bot: Entrant) -> int:
        if entered.setup.format == "gauntlet" and bot is entered.entrants[0]:
            return -1
        return places.get(bot.command or f"@{bot.name}", len(places))

    entrants = sorted(entered.entrants, key=place_of)
    players = {player.name: player for player in entered.setup.players}
    setup = replace(entered.setup, players=tuple(players[bot.name] for bot in entrants))
    return entered._replace(setup=setup, entrants=entrants)
