"""Holds a bot's journal against all that an arena has of its games."""

from collections.abc import AsyncIterator

from seabattle_audit.journal import Journal
from seabattle_audit.reading import lines_among
from seabattle_errors import NotFoundError
from seabattle_protocol import limits, names

from ..arena import Arena


async def exports_for(arena: Arena, journal: Journal) -> AsyncIterator[bytes]:
    """The lines of each tournament in which the journal or the arena says that the bot played."""
    tournaments = dict.fromkeys(map(names.tournament_of, journal.games))
    for bot, began in journal.began.items():
        tournaments |= dict.fromkeys(await _tournaments_since(arena, bot, began))
    for tournament in tournaments:
        try:
            stream = await arena.stream(tournament)
        except NotFoundError:
            continue
        async for line in lines_among(await arena.export(stream)):
            yield line


async def _tournaments_since(arena: Arena, bot: str, began: int) -> list[str]:
    found, after = list[str](), None
    while True:
        page = await arena.games(limits.PAGE_ROWS, bot=bot, after=after)
        found += (recent := [game.tournament for game in page.games if game.started_at >= began])
        if len(recent) < len(page.games) or not (after := page.next):
            return found
