"""Games as CSV for analysis, a few at a time."""

from collections.abc import AsyncIterator
from typing import Any

from seabattle_errors import InputError
from seabattle_protocol.entries import Entry, is_over
from seabattle_protocol.ladder_stream import FIRST_TYPE
from seabattle_readmodel.answers import GAMES_AT_ONCE, GamePage, GameRow
from seabattle_readmodel.boards import listed_names, setup_of
from seabattle_readmodel.game_tables import TABLES, Row, TableName

from . import reading
from .arena import Arena
from .reading import GameFilter

_LISTED_AT_ONCE = 1000


class GameExport:
    """Rows for the games that fit a filter. With `own`, only the rows of `wanted.bot` are kept."""

    def __init__(self, arena: Arena, table: TableName, wanted: GameFilter, *, own: bool = False) -> None:
        self._arena = arena
        self._table = TABLES[table]
        self._wanted = wanted
        self._owner = wanted.bot if own else None
        self.columns = self._table.columns
        self.count = self.live = 0

    async def narrow_to(self, name: str) -> None:
        """Narrow the filter to a game, a tournament or a ladder."""
        if (await reading.stream_status(self._arena, name)).is_game:
            key = "id"
        else:
            first = (await reading.tournament_entries(self._arena, name))[0]
            key = "ladder" if first.type == FIRST_TYPE else "tournament"
        if getattr(self._wanted, key) not in (None, name):
            raise InputError(f"give either the ID or --{key}, not both")
        self._wanted = self._wanted.model_copy(update={key: name})

    async def parts(self) -> AsyncIterator[list[Row]]:
        async for listed in self._listed():
            for start in range(0, len(listed), GAMES_AT_ONCE):
                some = listed[start : start + GAMES_AT_ONCE]
                histories = await reading.histories_of(self._arena, [game.id for game in some])
                yield [row for game in some for row in self._rows(histories[game.id], game.rules)]

    def _rows(self, history: list[Entry], rules: str) -> list[Row]:
        self.count += 1
        self.live += not is_over(history)
        rows = self._table.rows(history, rules)
        if self._owner is None:
            return list(rows)
        listed = dict(zip(setup_of(history).players, listed_names(history), strict=True))
        owner = listed.get(self._owner, self._owner)
        return [row for row in rows if row[self.columns.index("bot")] == owner]

    async def _page(self, **paging: Any) -> GamePage:
        return await reading.list_games(
            self._arena, self._wanted.model_copy(update=paging | {"current": True})
        )

    async def _listed(self) -> AsyncIterator[list[GameRow]]:
        """List them as they began, up to the newest of now: a ladder would never end."""
        newest, after = (await self._page(limit=1)).games, None
        while newest:
            page = await self._page(limit=_LISTED_AT_ONCE, after=after, oldest_first=True)
            listed = [game for game in page.games if game.started_at <= newest[0].started_at]
            yield sorted(listed, key=lambda game: (game.started_at, game.tournament, len(game.id), game.id))
            if not (after := page.next) or len(listed) < len(page.games):
                return
