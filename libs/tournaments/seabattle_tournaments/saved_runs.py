"""What stays with whoever runs a tournament's bots: their commands, the seed, and their logs."""

import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex

import msgspec
from msgspec.structs import replace

from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_runner.entrants import Entrant
from seabattle_sdk.brains import Brain, derived_seed
from seabattle_stack import files
from seabattle_store.partitions import DIRECTOR_PARTITION

# A bot that plays one game at a time mostly waits for the arena, so a short match starts several of it.
PROCESSES = 5


class Run(msgspec.Struct):
    id: str
    seed: str
    entrants: list[Entrant]
    capacity: int | None = None
    partition: int = DIRECTOR_PARTITION
    games_at_once: int | None = None  # The most that one process is given.
    rated: bool = True
    whole: bool = True  # Of a job: no command hosts any of the tournament's bots.
    processes: int = 1  # For a hand-in that plays one game at a time, unless `capacity` is set.
    built_ins: bool | None = None  # Whether hand-ins may import them. Unless set, each one's assignment says.
    is_for_guest: bool = False

    def seed_for(self, bot: str, game: str) -> int:
        return game_seed(self.seed, bot, game)

    def hello_of(self, bot: Entrant, brain: Brain) -> Callable[[], Hello]:
        return hello_of(bot, brain, self.capacity)

    def as_job(self, *, whole: bool = True) -> "Run | None":
        """For workers: its hand-ins, and if `whole` its built-ins. No command line or path is sent."""
        hosted = [
            Entrant(bot.name, bot.command, version=bot.version, owner=bot.owner)
            for bot in self.entrants
            if bot.is_handed_in or (whole and bot.command in names.BUILT_INS)
        ]
        return replace(self, entrants=hosted, whole=whole) if hosted else None

    def save(self, home: Path) -> None:
        unbuilt = replace(self, entrants=[replace(bot, built=None) for bot in self.entrants])
        files.write(run_folder(home, self.id) / "run.json", msgspec.json.encode(unbuilt).decode())


def game_seed(seed: str, bot: str, game: str) -> int:
    """By the game's number, so that another run with this seed gives the same games."""
    return derived_seed(seed, bot, game.rpartition("-")[2])


def hello_of(bot: Entrant, brain: Brain, capacity: int | None) -> Callable[[], Hello]:
    ours = f"seabattle {version('seabattle')}" if bot.command in names.BUILT_INS else None
    return lambda: Hello(bot.capacity(capacity, brain.games_at_once), ours)


def tournament_id(label: str, digits: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", label.lower())[:30].strip("-") or "cup"
    # The letter keeps a tournament's id from ever reading as a game's.
    return f"{slug}-t{digits[:8]}"


def new_run(
    label: str,
    entrants: list[Entrant],
    seed: str | None,
    capacity: int | None,
    games_at_once: int | None = None,
    secret: str | None = None,
) -> Run:
    """A request's `secret` gives the same id if the request comes again."""
    tournament = tournament_id(label, secret or token_hex(4))
    text = token_hex(16) if seed is None else seed.encode(errors="backslashreplace").decode()
    return Run(tournament, text, entrants, capacity, games_at_once=games_at_once)


def run_folder(home: Path, tournament: str) -> Path:
    return home / "runs" / tournament


def saved_run(home: Path, tournament: str) -> Run | None:
    text = (
        files.read(run_folder(home, tournament) / "run.json")
        if names.STREAM_ID.fullmatch(tournament)
        else None
    )
    return msgspec.json.decode(text, type=Run) if text else None


def log_path(home: Path, game: str, bot: str) -> Path | None:
    if not (names.STREAM_ID.fullmatch(game) and names.BOT_NAME.fullmatch(bot)):
        return None
    return run_folder(home, names.tournament_of(game)) / f"{game}.{bot}.log"
