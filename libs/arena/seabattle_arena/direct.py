"""An arena whose database is within reach."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from seabattle_accounts import hellos
from seabattle_accounts.connections import states_of
from seabattle_accounts.kinds import REGISTERED
from seabattle_accounts.registry import Registry, people, registered, with_telling_titles
from seabattle_bus.link import Bus
from seabattle_contest import erasing, hand_ins
from seabattle_contest.class_list import counted
from seabattle_contest.contest import DirectContest
from seabattle_contest.roster.students import PRIVATE
from seabattle_errors import ConflictError
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, is_over, visible
from seabattle_protocol.requests import Request
from seabattle_readmodel import histories, lists
from seabattle_readmodel.projector import Projector
from seabattle_readmodel.ratings import RatingList, Ratings
from seabattle_service.timings import LEASE
from seabattle_store import jobs, keys, leases, log, versions
from seabattle_store.database import Database
from seabattle_store.requests import is_granted
from seabattle_tournaments.jobs.toolchains import await_workers, missing_toolchain
from seabattle_tournaments.requests import submit_request
from seabattle_tournaments.saved_runs import Run

from .arena import Arena, BotStatus, HandIn


def _for_spectators(history: list[Entry]) -> list[Entry]:
    over = is_over(history)
    return [replace(entry, body=visible(entry.body, None, over=over)) for entry in history]


class DirectArena(Arena):
    def __init__(self, database: Database) -> None:
        self.database = database
        self._projector = Projector(database)
        self._ratings = Ratings(database)
        self._projecting = asyncio.Lock()

    @abstractmethod
    def bus(self) -> Bus:
        """As this process's own user."""

    @property
    @abstractmethod
    def registry(self) -> Registry: ...

    @property
    def contest(self) -> DirectContest:
        return DirectContest(self.database)

    async def _catch_up(self) -> None:
        """No query service need be running."""
        async with self._projecting:
            await self._projector.catch_up()

    async def stream(self, name: str) -> log.Stream:
        return (await histories.find_stream(self.database, name))._replace(account0=None, account1=None)

    async def game(self, game: str) -> list[Entry]:
        return _for_spectators(await histories.find_game(self.database, game))

    async def histories(self, games: Sequence[str]) -> dict[str, list[Entry]]:
        found = await self.database.read(log.histories, [*filter(names.STREAM_ID.fullmatch, games)])
        return {game: _for_spectators(history) for game, history in found.items()}

    async def tournament_page(self, tournament: str, after: int) -> list[Entry]:
        found = (
            await self.database.read(log.find, [tournament]) if names.STREAM_ID.fullmatch(tournament) else {}
        )
        if tournament not in found or found[tournament].is_game:
            return []
        return await self.database.read(log.page, tournament, after)

    async def export(self, stream: log.Stream, *, proofs: bool = False) -> AsyncIterator[bytes]:
        return await histories.export(self.database, stream, proofs=proofs)

    async def games(self, limit: int, **wanted: Any) -> lists.GamePage:
        await self._catch_up()
        return await self.database.read(lists.list_games, limit, **wanted)

    async def tournaments(self, limit: int) -> lists.TournamentPage:
        await self._catch_up()
        return await self.database.read(lists.list_tournaments, limit)

    async def ratings(self, rules: str | None) -> list[RatingList]:
        await self._catch_up()
        return await self._ratings.rating_lists(rules)

    async def keys(self) -> list[str]:
        return await self.database.read(keys.newest_first)

    async def hand_in_log(self, game: str, bot: str) -> str:
        return await self.database.read(hand_ins.log_of, bot, game)

    async def hand_in_seed(self, game: str, bot: str) -> int | None:
        return await self.database.read(hand_ins.seed_of, bot, game)

    async def hand_in_archive(self, bot: str, version: str) -> bytes:
        return (await self.database.read(hand_ins.archive_of, bot, version))[1]

    async def check_workers(self, wanted: Mapping[str, str]) -> None:
        workers = await await_workers(self.database)
        for bot, version in wanted.items():
            found = await self.database.read(hand_ins.find, bot, version)
            if missing := missing_toolchain(workers, found.language):
                raise ConflictError(f"@{bot} cannot play now. {missing}")

    async def bots(self, only: Collection[str] | None = None) -> list[BotStatus]:
        accounts, said = await self.database.read(registered), await self.database.read(hellos.latest)
        everybody = await self.database.read(people)
        students, telling = {one.name: one for one in everybody[REGISTERED]}, with_telling_titles(everybody)
        chosen = await self.database.read(versions.chosen)
        wanted = [name for name in accounts if name in students and (only is None or name in only)]
        in_time = {(one.bot, one.version) for one, _ in (await self.database.read(counted)).values()}
        handed_in = {
            name: HandIn(one.version, one.number, one.rules, (name, one.version) not in in_time)
            for name, one in chosen.items()
        }
        async with self.bus().connect() as link:
            states = await states_of(self.database, link, wanted)
        return [
            BotStatus(
                *accounts[name],
                online=states[name] == "online",
                capacity=said[name].capacity if name in said else None,
                version=said[name].version if name in said else None,
                hand_in=handed_in.get(name),
                is_title_telling=name in telling,
                **{field: getattr(students[name], field) for field in PRIVATE},
            )
            for name in wanted
        ]

    async def erase(self, names: Sequence[str]) -> None:
        await erasing.erase(self.database, self.registry, self.home, names)

    async def thinking_ms(self, bots: Collection[str]) -> dict[str, float | None]:
        if self.embedded:
            await self._catch_up()
        careers = {bot: await self._ratings.career(bot) for bot in bots}
        return {
            bot: one.records[0].thinking_ms if one and one.records else None for bot, one in careers.items()
        }

    async def submit(
        self, partition: int, tournament: str, commands: Sequence[Request], job: Run | None = None
    ) -> int:
        return await submit_request(self.database, partition, tournament, *commands, job=job)

    async def is_granted(self, request: int) -> bool:
        return await is_granted(self.database, request)

    async def has_runner(self, tournament: str) -> bool:
        """Watches the run's lease until it is renewed or has run out."""
        database, lease, last_ms = self.database, names.run_lease(tournament), 0
        is_left_to_workers = await database.read(jobs.is_whole, tournament)
        workers = await database.read(leases.members, "worker")
        if is_left_to_workers and (workers or not self.embedded):
            return True
        while (age := (await database.read(leases.ages, [lease])).get(lease)) is not None:
            if age < last_ms or age > LEASE.ms:
                return age < last_ms
            last_ms = age
            await asyncio.sleep(0.05)
        return False
