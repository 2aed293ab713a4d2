"""Bots' records and ratings over all history. A name is a bot, whichever run it played in."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

import msgspec
from sqlalchemy import Connection, case, func, literal, select, union_all

from seabattle_accounts.kinds import IS_REGISTERED
from seabattle_competition.elo import Score
from seabattle_competition.ratings import Rating, fit_groups
from seabattle_protocol.names import BUILT_INS, listed_account, rating_name
from seabattle_store import contests
from seabattle_store.database import Database
from seabattle_store.tables import accounts, meetings, records

from .answers import RatedBot, RatingList
from .habits import Habits
from .spellings import key_of, labels_of

# The fit takes cubic time, so a ruleset's rating list has only its most active bots.
RATED_BOTS = 2000
_GAMES = records.c.wins + records.c.losses + records.c.draws
_ACCOUNT = case(
    {name: rating_name(name, local=False) for name in BUILT_INS}, value=accounts.c.name, else_=accounts.c.name
)


@dataclass
class BotRow:
    name: str
    title: str | None
    wins: int
    losses: int
    draws: int
    struck: bool


@dataclass
class BotPage:
    bots: list[BotRow]
    next: str | None


@dataclass
class RulesRecord:
    """A bot's record under one ruleset.

    `hides` counts fleets as they were placed, even where ships are `movable`.
    """

    rules: str
    wins: int
    losses: int
    draws: int
    rating: Rating | None
    anchor: str | None
    accuracy: float | None
    thinking_ms: float | None
    losses_by_reason: dict[str, int]
    hides: list[list[int]]
    fires: list[list[int]]
    movable: bool


@dataclass
class Career(BotRow):
    records: list[RulesRecord]


def list_bots(
    connection: Connection, limit: int, after: str | None = None, containing: str | None = None
) -> BotPage:
    named = union_all(
        select(records.c.bot, records.c.wins, records.c.losses, records.c.draws),
        select(_ACCOUNT, literal(0), literal(0), literal(0)).where(
            IS_REGISTERED, accounts.c.name.not_in(contests.team_of(connection))
        ),
    ).subquery()
    query = (
        select(named.c.bot, *map(func.sum, list(named.c)[1:]))
        .where(named.c.bot > (after or ""))
        .group_by(named.c.bot)
        .order_by(named.c.bot)
    )
    titles = dict(connection.execute(select(_ACCOUNT, accounts.c.title).where(IS_REGISTERED)).all())
    # Not in SQL, where only Latin letters are sure to have two cases.
    wanted = _folded(containing or "")
    found = (
        row
        for row in connection.execute(query if wanted else query.limit(limit + 1)).all()
        if wanted in row.bot or wanted in _folded(titles.get(row.bot) or "")
    )
    struck = _struck(connection)
    rows = [
        BotRow(name, titles.get(name), int(wins), int(losses), int(draws), name in struck)
        for name, wins, losses, draws in islice(found, limit + 1)
    ]
    return BotPage(rows[:limit], rows[limit - 1].name if len(rows) > limit else None)


def _folded(text: str) -> str:
    """Drop what people do not type alike: case, runs of spaces, and the dots of the letter ё."""
    return " ".join(normalize("NFKC", text).casefold().replace("ё", "е").split())


def _struck(connection: Connection) -> frozenset[str]:
    return frozenset(map(listed_account, contests.struck(connection)))


def games_by_rules(connection: Connection) -> dict[str, int]:
    query = select(records.c.rules, func.sum(_GAMES)).group_by(records.c.rules).order_by(records.c.rules)
    return {rules: int(games) // 2 for rules, games in connection.execute(query)}


def _meetings(connection: Connection, rules: str) -> dict[tuple[str, str], Score]:
    rows = connection.execute(
        select(meetings).where(meetings.c.rules == rules).order_by(*meetings.primary_key)
    )
    return {(row.bot, row.rival): Score(row.wins, row.losses, row.draws) for row in rows}


def _fit(rules: str, met: dict[tuple[str, str], Score], struck: frozenset[str]) -> RatingList:
    left_out = sorted(struck.intersection(bot for pair in met for bot in pair))
    met = {pair: score for pair, score in met.items() if struck.isdisjoint(pair)}
    games: Counter[str] = Counter()
    for pair, score in met.items():
        games.update(dict.fromkeys(pair, score.games))
    active = dict(games.most_common(RATED_BOTS))
    met = {pair: score for pair, score in met.items() if pair[0] in active and pair[1] in active}
    groups = fit_groups(met)
    ratings = [
        RatedBot(**vars(rating), bot=bot, games=games[bot], anchor=anchor)
        for anchor, rated in groups.items()
        for bot, rating in sorted(rated.items(), key=lambda item: -item[1].elo)
    ]
    return RatingList(rules, next(iter(groups), None), ratings, left_out)


class _Fitted(NamedTuple):
    rating_list: RatingList
    games: int
    good_until: float
    struck: frozenset[str]


class Ratings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._fitted: dict[str, _Fitted] = {}
        self._fitting = asyncio.Lock()

    async def rating_lists(self, written: str | None = None) -> list[RatingList]:
        """Give the rating list of every ruleset, or of one in any spelling."""
        only = None if written is None else [await self._database.read(key_of, written)]
        return sorted((await self._lists(only)).values(), key=lambda rating_list: rating_list.rules)

    async def _lists(self, only: list[str] | None) -> dict[str, RatingList]:
        counts = await self._database.read(games_by_rules)
        labels = await self._database.read(labels_of, [key for key in counts if only is None or key in only])
        struck = await self._database.read(_struck)
        return {key: replace(await self._list(key, counts[key], struck), rules=labels[key]) for key in labels}

    async def _list(self, rules: str, games: int, struck: frozenset[str]) -> RatingList:
        async with self._fitting:
            fitted, began = self._fitted.get(rules), time.monotonic()
            if (
                fitted is None
                or fitted.struck != struck
                or (fitted.games != games and began > fitted.good_until)
            ):
                rating_list = await asyncio.to_thread(
                    _fit, rules, await self._database.read(_meetings, rules), struck
                )
                # A fit that takes long is kept for a while, even though more games have ended.
                cost = time.monotonic() - began
                fitted = self._fitted[rules] = _Fitted(
                    rating_list, games, began + 20 * cost * (cost > 0.5), struck
                )
            return fitted.rating_list

    async def career(self, name: str) -> Career | None:
        query = select(records).where(records.c.bot == name).order_by(_GAMES.desc(), records.c.rules)
        rows = await self._database.read(lambda connection: connection.execute(query).all())
        titled = select(accounts.c.title).where(IS_REGISTERED, _ACCOUNT.in_([name]))
        account = await self._database.read(lambda connection: connection.execute(titled).first())
        if not rows and not account:
            return None
        lists = await self._lists([row.rules for row in rows])
        found = [
            _record(name, Score(row.wins, row.losses, row.draws), row.habits, lists[row.rules])
            for row in rows
            if row.rules in lists
        ]
        wins, losses, draws = (sum(getattr(record, key) for record in found) for key in Score._fields)
        return Career(
            name,
            account.title if account else None,
            wins,
            losses,
            draws,
            name in await self._database.read(_struck),
            found,
        )


def _record(name: str, score: Score, stored: str, rating_list: RatingList) -> RulesRecord:
    habits = msgspec.json.decode(stored, type=Habits)
    own, shots = next((own for own in rating_list.ratings if own.bot == name), None), sum(habits.fires)
    starts = range(0, habits.width * habits.height, habits.width)
    return RulesRecord(
        rating_list.rules,
        *score,
        rating=Rating(own.elo, own.low, own.high) if own else None,
        anchor=own.anchor if own else rating_list.anchor,
        accuracy=round(habits.hits / shots, 4) if shots else None,
        thinking_ms=round(habits.thinking_ms / habits.answers, 2) if habits.answers else None,
        losses_by_reason=habits.losses_by_reason,
        hides=[habits.hides[start : start + habits.width] for start in starts],
        fires=[habits.fires[start : start + habits.width] for start in starts],
        movable=habits.movable,
    )
