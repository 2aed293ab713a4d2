"""The routes about the arena as a whole, such as its bots and their ratings."""

from asyncio import Semaphore
from dataclasses import dataclass
from importlib.metadata import version
from random import SystemRandom
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import Field

from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, ByName, StreamId
from seabattle_arena.reading import Paging, Proofs
from seabattle_arena.routing import Router
from seabattle_engine import PRESETS, random_fleet
from seabattle_errors import NotFoundError
from seabattle_protocol.names import TITLE_CHARACTERS
from seabattle_readmodel.ratings import BotPage, Career, list_bots
from seabattle_service.responses import LINES, as_json, problems, text_of
from seabattle_service.streaming import Export


class BotFilter(Paging):
    after: ByName | None = None
    containing: str | None = Field(
        default=None,
        max_length=TITLE_CHARACTERS,
        description="Part of a name or of a public title, in any case.",
    )


@dataclass
class Presets:
    rules: list[dict[str, Any]]


@dataclass
class Fleet:
    units: list[list[list[int]]]


@dataclass
class Release:
    version: str


@dataclass
class NewsMark:
    mark: str


def arena_routes(arena: LocalArena, export_turns: Semaphore) -> Router:
    routes, database = Router(arena, "arena", compressed=True), arena.database
    release = Release(version("seabattle"))
    routes.serve(reading.ratings, reading.public_keys)
    routes.serve(reading.stream_status, responses=problems(404))

    @routes.serve_as(reading.export, responses=text_of(LINES, "JSON Lines") | problems(404))
    async def export(id: StreamId, proofs: Proofs = False) -> Response:
        return Export(id, await reading.export(arena, id, proofs), export_turns)

    @routes.get("/api/bots")
    async def bots(wanted: Annotated[BotFilter, Query()]) -> BotPage:
        """Every bot that is registered or has finished a game, by name."""
        return await database.read(list_bots, **wanted.model_dump())

    @routes.get("/api/bots/{name}", responses=problems(404))
    async def bot(name: BotName) -> Career:
        """A bot's record, rating and habits under each ruleset, from finished games only."""
        if (career := await arena.ratings.career(name)) is None:
            raise NotFoundError.named("bot", name)
        return career

    @routes.get("/api/rules", response_model=Presets)
    async def presets() -> Response:
        """The rulesets that come with the arena."""
        return as_json({"rules": list(PRESETS.values())})

    @routes.get("/api/rules/{name}/fleet", response_model=Fleet, responses=problems(404))
    async def fleet(name: str) -> Response:
        """A random legal fleet for a preset."""
        if name not in PRESETS:
            raise NotFoundError.named("preset", name)
        return as_json({"units": random_fleet(PRESETS[name], SystemRandom())})

    @routes.get("/api/news")
    async def show_news() -> NewsMark:
        """A mark that changes when anything but a move is stored. It is cheaper to ask for than a list."""
        return NewsMark(f"{database.news.source}-{database.news.counts['any']}")

    @routes.get("/api/version")
    async def show_release() -> Release:
        """The release of seabattle that answers."""
        return release

    return routes
