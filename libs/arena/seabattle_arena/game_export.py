"""Games as CSV for analysis, a few at a time."""

from collections.abc import AsyncIterator
from typing import Any

from seabattle_errors import InputError
from seabattle_protocol.entries import Entry, is_over
from seabattle_protocol.ladder_stream import FIRST_TYPE
from seabattle_readmodel.game_tables import TABLES, Row, TableName
from seabattle_readmodel.histories import GAMES_AT_ONCE
from seabattle_readmodel.lists import GameRow

from .arena import Arena

_LISTED_AT_ONCE = 1000


class GameExport:
    """`wanted` are filters of the list of games. With `own`, only the rows of `wanted["bot"]` are kept."""

    def __init__(self, arena: Arena, table: TableName, wanted: dict[str, Any], *, own: bool = False) -> None:
        self._arena = arena
        self._table = TABLES[table]
        self._wanted = wanted
        self._owner = wanted["bot"] if own else None
        self.columns = self._table.columns
        self.games = self.live = 0

    async def narrow_to(self, name: str) -> None:
        """To a game, a tournament or a ladder."""
        if (await self._arena.stream(name)).is_game:
            key = "id"
        else:
            first = (await self._arena.tournament_page(name, 0))[0]
            key = "ladder" if first.type == FIRST_TYPE else "tournament"
        if self._wanted.get(key) not in (None, name):
            raise InputError(f"give either the ID or --{key}, not both")
        self._wanted = self._wanted | {key: name}

    async def parts(self) -> AsyncIterator[list[Row]]:
        async for listed in self._listed():
            for start in range(0, len(listed), GAMES_AT_ONCE):
                some = listed[start : start + GAMES_AT_ONCE]
                histories = await self._arena.histories([game.id for game in some])
                yield [row for game in some for row in self._rows(histories[game.id], game.rules)]

    def _rows(self, history: list[Entry], rules: str) -> list[Row]:
        self.games += 1
        self.live += not is_over(history)
        rows = self._table.rows(history, rules)
        if self._owner is None:
            return list(rows)
        return [row for row in rows if row[self.columns.index("bot")] == self._owner]

    async def _listed(self) -> AsyncIterator[list[GameRow]]:
        """In the order in which they began. It stops at the newest of now, since a ladder never does."""
        newest, after = (await self._arena.games(1, **self._wanted)).games, None
        while newest:
            page = await self._arena.games(_LISTED_AT_ONCE, after=after, oldest_first=True, **self._wanted)
            listed = [game for game in page.games if game.started_at <= newest[0].started_at]
            yield sorted(listed, key=lambda game: (game.started_at, game.tournament, len(game.id), game.id))
            if not (after := page.next) or len(listed) < len(page.games):
                return
