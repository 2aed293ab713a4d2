"""The routes about the arena as a whole, such as its bots and their ratings."""

from dataclasses import dataclass
from importlib.metadata import version
from random import SystemRandom
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from seabattle_engine import PRESETS, random_fleet
from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_protocol.public_log.checkpoints import verifier_key
from seabattle_readmodel.ratings import BotPage, Career, RatingList, Ratings, list_bots
from seabattle_service.responses import as_json, problems
from seabattle_store import keys, public_log
from seabattle_store.database import Database

from .parameters import BotName, Paging, RulesLabel


class BotFilter(Paging):
    after: BotName | None = None
    containing: Annotated[str, Field(pattern=r"^[a-z0-9_-]{1,40}$")] | None = None


@dataclass
class RatingLists:
    ladders: list[RatingList]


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
class Keys:
    """Ed25519 public keys in hex. `keys` has all that the arena has signed with, newest first.

    `log_key` is the one that signed the public log's latest checkpoint, as a signed note's verifier key.
    """

    key: str | None
    keys: list[str]
    log_key: str | None


def arena_routes(database: Database) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["arena"], responses=problems(503))
    rated, release = Ratings(database), Release(version("seabattle"))

    @routes.get("/bots", response_model=BotPage)
    async def bots(wanted: Annotated[BotFilter, Query()]) -> Response:
        """Every bot that is registered or has finished a game, by name."""
        return as_json(await database.read(list_bots, **wanted.model_dump()))

    @routes.get("/bots/{name}", response_model=Career, responses=problems(404))
    async def bot(name: str) -> Response:
        """A bot's record, rating and habits under each ruleset, from finished games only."""
        career = await rated.career(name) if names.BOT_NAME.fullmatch(name) else None
        if career is None:
            raise NotFoundError.named("bot", name)
        return as_json(career)

    @routes.get("/ratings", response_model=RatingLists)
    async def ratings(rules: RulesLabel | None = None) -> Response:
        """Ratings over all history, for each ruleset or for one."""
        return as_json(RatingLists(await rated.rating_lists(rules)))

    @routes.get("/rules", response_model=Presets)
    async def presets() -> Response:
        """The rulesets that come with the arena."""
        return as_json({"rules": list(PRESETS.values())})

    @routes.get("/rules/{name}/fleet", response_model=Fleet, responses=problems(404))
    async def fleet(name: str) -> Response:
        """A random legal fleet for a preset."""
        if name not in PRESETS:
            raise NotFoundError.named("preset", name)
        return as_json({"units": random_fleet(PRESETS[name], SystemRandom())})

    @routes.get("/version", response_model=Release)
    async def show_release() -> Response:
        """The release of seabattle that answers."""
        return as_json(release)

    @routes.get("/key", response_model=Keys)
    async def key() -> Response:
        """The public key that signs receipts and the public log."""
        latest, known = await database.read(public_log.latest), await database.read(keys.newest_first)
        log_key = verifier_key(latest.checkpoint.origin, latest.key) if latest else None
        return as_json(Keys(known[0] if known else None, known, log_key))

    return routes
