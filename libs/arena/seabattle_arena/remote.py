"""An arena that is reached through its gateway, as `--arena` does."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from msgspec import Raw

from seabattle_client.api import ApiClient
from seabattle_contest.contest import RemoteContest
from seabattle_contest.roster import Student
from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_protocol.entries import Entry
from seabattle_protocol.requests import Request, request_body
from seabattle_readmodel.lists import GamePage, TournamentPage
from seabattle_readmodel.ratings import RatingList
from seabattle_store.log import Stream
from seabattle_tournaments.saved_runs import Run

from .api_forms import SentEntry, Submission
from .arena import Arena, BotStatus


class RemoteArena(Arena):
    hosts_built_ins = True

    def __init__(self, api: ApiClient) -> None:
        self.api = api

    @property
    def registry(self) -> "_Registry":
        return _Registry(self.api)

    @property
    def contest(self) -> RemoteContest:
        return RemoteContest(self.api)

    @property
    def web_address(self) -> str:
        return self.api.address.base

    def bot_url(self, name: str, password: str) -> str:
        return self.api.address.url("http", f"{name}:{password}")

    @asynccontextmanager
    async def with_services(self, adopting: int | None = None) -> AsyncIterator[int]:
        yield await self.api.call("GET", "services", gives=int, adopting=adopting)

    async def stream(self, name: str) -> Stream:
        if not names.STREAM_ID.fullmatch(name):
            raise NotFoundError.named("game or tournament", name, see="seabattle tournament list")
        return await self.api.call("GET", "streams", name, gives=Stream)

    async def game(self, game: str) -> list[Entry]:
        if not names.STREAM_ID.fullmatch(game):
            raise NotFoundError.named("game", game, see="seabattle game list")
        return [sent.entry(game) for sent in await self.api.call("GET", "games", game, gives=list[SentEntry])]

    async def histories(self, games: Sequence[str]) -> dict[str, list[Entry]]:
        found = await self.api.call("GET", "histories", gives=dict[str, list[SentEntry]], game=list(games))
        return {game: [sent.entry(game) for sent in history] for game, history in found.items()}

    async def tournament_page(self, tournament: str, after: int) -> list[Entry]:
        if not names.STREAM_ID.fullmatch(tournament):
            return []
        page = await self.api.call("GET", "tournaments", tournament, gives=list[SentEntry], after=after)
        return [sent.entry(tournament) for sent in page]

    async def export(self, stream: Stream, *, proofs: bool = False) -> AsyncIterator[bytes]:
        return self.api.parts("streams", stream.id, "export", proofs=proofs or None)

    async def games(self, limit: int, **wanted: Any) -> GamePage:
        return await self.api.call("GET", "games", gives=GamePage, limit=limit, **wanted)

    async def tournaments(self, limit: int) -> TournamentPage:
        return await self.api.call("GET", "tournaments", gives=TournamentPage, limit=limit)

    async def ratings(self, rules: str | None) -> list[RatingList]:
        return await self.api.call("GET", "ratings", gives=list[RatingList], rules=rules)

    async def keys(self) -> list[str]:
        return await self.api.call("GET", "keys", gives=list[str])

    async def hand_in_log(self, game: str, bot: str) -> str:
        return (await self.api.read("games", game, "logs", bot)).decode(errors="replace")

    async def hand_in_seed(self, game: str, bot: str) -> int | None:
        (seed,) = await self.api.call("GET", "games", game, "seeds", bot, gives=list[int | None])
        return seed

    async def hand_in_archive(self, bot: str, version: str) -> bytes:
        return await self.api.read("bots", bot, "versions", version, "files")

    async def check_workers(self, wanted: Mapping[str, str]) -> None:
        await self.api.call("POST", "playable", gives=object, body=wanted)

    async def bots(self, only: Collection[str] | None = None) -> list[BotStatus]:
        listed = await self.api.call("GET", "bots", gives=list[BotStatus])
        return [bot for bot in listed if only is None or bot.name in only]

    async def erase(self, names: Sequence[str]) -> None:
        body = {"names": list(map(_known, names))}
        async with self.api.opened("POST", "contest", "erase", body=body, seconds=None):
            pass

    async def thinking_ms(self, bots: Collection[str]) -> dict[str, float | None]:
        return await self.api.call("POST", "thinking", gives=dict[str, float | None], body=list(bots))

    async def submit(
        self, partition: int, tournament: str, commands: Sequence[Request], job: Run | None = None
    ) -> int:
        body = Submission([Raw(request_body(command)) for command in commands], job)
        return await self.api.call("POST", "tournaments", tournament, "requests", gives=int, body=body)

    async def is_granted(self, request: int) -> bool:
        return await self.api.call("GET", "requests", str(request), gives=bool)

    async def has_runner(self, tournament: str) -> bool:
        return await self.api.call("GET", "tournaments", tournament, "host", gives=bool)


class _Registry:
    def __init__(self, api: ApiClient) -> None:
        self._api = api

    async def people(self) -> dict[str, list[Student]]:
        return await self._api.call("GET", "people", gives=dict[str, list[Student]])

    async def add(self, student: Student) -> str:
        return await self._api.ask("POST", "bots", gives=str, body=student)

    async def reset(self, name: str) -> str:
        return await self._api.ask("POST", "bots", _known(name), "password", gives=str)

    async def remove(self, name: str) -> None:
        await self._api.call("DELETE", "bots", _known(name), gives=object)

    async def restore(self, name: str) -> None:
        async with self._api.opened("POST", "contest", "students", _known(name), "restore"):
            pass

    async def describe(self, students: Sequence[Student]) -> None:
        await self._api.call("PUT", "students", gives=object, body=students)


def _known(name: str) -> str:
    if not names.BOT_NAME.fullmatch(name):
        raise NotFoundError(f"no bot named {name[:50]!r} is registered", see="seabattle bot list")
    return name


class RemoteHosting:
    def __init__(self, api: ApiClient) -> None:
        self._api = api

    async def renew(self, tournament: str, holder: str) -> bool:
        return await self._api.call("PUT", "tournaments", tournament, "host", holder, gives=bool)

    async def release(self, tournament: str, holder: str) -> None:
        await self._api.call("DELETE", "tournaments", tournament, "host", holder, gives=object)

    async def add_accounts(self, tournament: str, bots: Collection[str]) -> list[str]:
        return await self._api.call(
            "PUT", "tournaments", tournament, "accounts", gives=list[str], body=list(bots)
        )

    async def busy_rivals(self, tournament: str) -> list[str] | None:
        (busy,) = await self._api.call(
            "GET", "tournaments", tournament, "rivals", gives=list[list[str] | None]
        )
        return busy

    async def spent_accounts(self, tournament: str) -> list[str]:
        return []  # They have no users to delete.

    async def drop_accounts(self, tournament: str) -> None:
        await self._api.call("DELETE", "tournaments", tournament, "accounts", gives=object)
