"""What the use cases need of an arena, whether they reach its database or only its web address."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from seabattle_contest.contest import Contest
from seabattle_contest.roster import Student
from seabattle_protocol.entries import Entry
from seabattle_protocol.messages import Hello
from seabattle_protocol.requests import Request
from seabattle_readmodel.lists import GamePage, TournamentPage
from seabattle_readmodel.ratings import RatingList
from seabattle_runner.sandbox.limits import Sandbox
from seabattle_sdk.brains import Brain
from seabattle_store.log import Stream
from seabattle_tournaments.saved_runs import Run


@dataclass
class HandIn:
    """An account's chosen version."""

    version: str
    number: int
    rules: list[str]
    is_late: bool = False  # It was chosen after a deadline that has been set since.


@dataclass
class BotStatus:
    name: str
    title: str | None
    cut_off: bool
    online: bool
    capacity: int | None
    version: str | None
    hand_in: HandIn | None = None
    # From a roster.
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None
    is_title_telling: bool = False  # Its public title shows who somebody is.

    @property
    def student(self) -> Student:
        return Student(self.name, self.title, self.roster_id, self.full_name, self.email)


class Host(Protocol):
    """Plays a tournament's own bots."""

    def running(
        self, tournament: str, bots: Mapping[str, tuple[Brain, Callable[[], Hello]]]
    ) -> AbstractAsyncContextManager[Callable[[], bool]]:
        """Gives a function that says whether every bot has heard the end of its games."""

    async def delete_accounts(self, tournament: str) -> None:
        """Those of its own bots, if it is over."""


class Registry(Protocol):
    """`add` and `reset` give the only copy of a password."""

    async def people(self) -> dict[str, list[Student]]:
        """Everybody who has ever had an account, by its kind."""

    async def add(self, student: Student) -> str: ...

    async def reset(self, name: str) -> str: ...

    async def remove(self, name: str) -> None: ...

    async def restore(self, name: str) -> None: ...

    async def describe(self, students: Sequence[Student]) -> None:
        """Change their details. One that is None stays as it is, and one that is empty is taken away."""


class Arena(ABC):
    """`direct.py` and `remote.py` have the two ways to it. Whoever calls a use case wires up the rest."""

    embedded = False  # Its services run inside this process, for as long as a command needs them.
    hosts_built_ins = False  # A tournament of accounts and built-ins is left to its workers.

    @property
    @abstractmethod
    def home(self) -> Path:
        """Where runs and bots' logs are kept."""

    @property
    @abstractmethod
    def sandbox(self) -> Sandbox:
        """For the bots that this process runs in one."""

    @property
    @abstractmethod
    def host(self) -> Host: ...

    @property
    @abstractmethod
    def registry(self) -> Registry: ...

    @property
    @abstractmethod
    def contest(self) -> Contest: ...

    @property
    @abstractmethod
    def web_address(self) -> str:
        """Of its page."""

    @abstractmethod
    def bot_url(self, name: str, password: str) -> str: ...

    @abstractmethod
    def warn(self, text: str) -> None:
        """Tell whoever is waiting for the use case something that does not stop it."""

    @abstractmethod
    def with_services(self, adopting: int | None = None) -> AbstractAsyncContextManager[int]:
        """With a referee and a director at work. Gives the director's partition."""

    # What anybody may read. It is never behind the log, and holds no secret of a live game.

    @abstractmethod
    async def stream(self, name: str) -> Stream: ...

    @abstractmethod
    async def game(self, game: str) -> list[Entry]: ...

    @abstractmethod
    async def histories(self, games: Sequence[str]) -> dict[str, list[Entry]]:
        """Of at most `histories.GAMES_AT_ONCE` games. Any that does not exist is left out."""

    @abstractmethod
    async def tournament_page(self, tournament: str, after: int) -> list[Entry]:
        """Some of its entries after that seq. It is empty if there is no such tournament."""

    @abstractmethod
    async def export(self, stream: Stream, *, proofs: bool = False) -> AsyncIterator[bytes]: ...

    @abstractmethod
    async def games(self, limit: int, **wanted: Any) -> GamePage: ...

    @abstractmethod
    async def tournaments(self, limit: int) -> TournamentPage: ...

    @abstractmethod
    async def ratings(self, rules: str | None) -> list[RatingList]: ...

    @abstractmethod
    async def keys(self) -> list[str]:
        """Those that it has signed with, newest first."""

    @abstractmethod
    async def hand_in_log(self, game: str, bot: str) -> str:
        """This and the next two are for its author and the organiser alone."""

    @abstractmethod
    async def hand_in_seed(self, game: str, bot: str) -> int | None:
        """What its prompts had as `seed`. None if the arena did not keep that."""

    @abstractmethod
    async def hand_in_archive(self, bot: str, version: str) -> bytes: ...

    # The rest is the organiser's.

    @abstractmethod
    async def check_workers(self, wanted: Mapping[str, str]) -> None:
        """Raises unless those that are running can play these accounts' versions."""

    @abstractmethod
    async def bots(self, only: Collection[str] | None = None) -> list[BotStatus]:
        """The registered ones, by name."""

    @abstractmethod
    async def erase(self, names: Sequence[str]) -> None: ...

    @abstractmethod
    async def thinking_ms(self, bots: Collection[str]) -> dict[str, float | None]:
        """Each one's mean time for a move, if it has played."""

    @abstractmethod
    async def submit(
        self, partition: int, tournament: str, commands: Sequence[Request], job: Run | None = None
    ) -> int:
        """Ask the director, which takes them all before it pairs anything. Gives the first one's number.

        With a `job`, workers host its bots.
        """

    @abstractmethod
    async def is_granted(self, request: int) -> bool:
        """False while it waits. One that was refused raises, with the director's words."""

    @abstractmethod
    async def has_runner(self, tournament: str) -> bool:
        """Whether some process hosts its bots, or a worker is about to."""
