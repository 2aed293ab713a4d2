"""Plays a hand-in's version again in the sandbox, on the prompts of one of its games."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_contest.debugging import owner_of, seat_in, seed_of
from seabattle_contest.hand_ins import version_files
from seabattle_engine import Event, GameFinished, GameStarted, time_out
from seabattle_errors import CommandError, ForbiddenError, InputError, LoginError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry
from seabattle_protocol.messages import events_for
from seabattle_readmodel.boards import hand_in_of, setup_of
from seabattle_runner.builds.building import sandbox_problem
from seabattle_runner.builds.cache import Builds
from seabattle_runner.entrants import Entrant, brain_of
from seabattle_runner.hand_ins.archives import Files, unpack
from seabattle_runner.hand_ins.folders import read_path
from seabattle_runner.hand_ins.tidying import tidy, version_of
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.processes.prompts import replay_seat
from seabattle_sdk.brains import Brain
from seabattle_sdk.seat import Seat
from seabattle_tournaments.saved_runs import run_folder, saved_run

from .verifier.journal_game import move_in


@dataclass
class Difference:
    seq: int
    recorded: str
    rerun: str


@dataclass
class Rerun:
    """`seed` is null if the game's own could not be had, and 0 then stood for it."""

    game: str
    bot: str
    version: str
    seed: int | None
    moves: int = 0  # How many were compared.
    differences: list[Difference] = field(default_factory=list)
    answered_in_time: bool | None = None  # The prompt on which it lost on time, if it did.


async def rerun(arena: Arena, game: str, who: str, own_files: Path | None, seed: int | None) -> Rerun:
    history = await reading.history_of(arena, game)
    number = seat_in(history, who)
    bot = setup_of(history).players[number]
    if (version := hand_in_of(history, bot)) is None:
        raise InputError(f"{bot} did not play {game} as a hand-in, so no files of it are fixed to run again")
    files = (
        tidy(read_path(own_files, leaving_out=[arena.home]))
        if own_files
        else await _kept_files(arena, game, bot, version)
    )
    if (found := version_of(files)) != version:
        whose = f"the files in {own_files}" if own_files else "the files that the arena gave"
        raise (InputError if own_files else CommandError)(
            f"{whose} are version {found[:12]}, but {game} names {version[:12]}"
        )
    if problem := await sandbox_problem():
        raise CommandError(str(problem))

    async def fetch() -> Files:
        return files

    result = Rerun(game, bot, version, await seed_of(arena, history, bot) if seed is None else seed)
    built = await Builds(arena.home / "builds").get(version, fetch, arena.sandbox)
    async with open_pool(arena.warn) as pool:
        brain = await brain_of(
            Entrant(bot, "./", sandboxed=True, built=built), pool, lambda _: result.seed or 0
        )
        await _compare(brain, history, number, result)
    return result


async def _kept_files(arena: Arena, game: str, bot: str, version: str) -> Files:
    copy = run_folder(arena.home, names.tournament_of(game)) / f"{bot}.zip"
    run = saved_run(arena.home, names.tournament_of(game))
    if run and any(one.name == bot and one.sandboxed for one in run.entrants) and not copy.exists():
        raise InputError(
            f"the copy of {bot}'s files has been dropped to make room, or erased. "
            "If you have them, give them with --files PATH"
        )
    try:
        if copy.exists():
            data = copy.read_bytes()
        else:
            data = await version_files(arena, await owner_of(arena, game, bot), version)
    except (LoginError, ForbiddenError, NotFoundError) as error:
        raise type(error)(f"{error}. If you have {bot}'s files, give them with --files PATH") from None
    return unpack("version.zip", data, whole=True)


def _answers_in(history: Sequence[Entry], seat: int) -> list[tuple[int, Event]]:
    """What the seat did at each of its prompts, with the seq. That includes failing at the last."""
    answers: list[tuple[int, Event]] = []
    for entry, event in GAME_EVENTS.decode_all(history):
        if isinstance(event, GameFinished):
            if event.winner == 1 - seat and event.reason in ("resigned", "crashed", "timeout"):
                answers.append((entry.seq, event))
        elif not isinstance(event, GameStarted) and event.seat == seat:
            answers.append((entry.seq, event))
    return answers


async def _compare(brain: Brain, history: Sequence[Entry], number: int, result: Rerun) -> None:
    """After a different move the bot is still shown the game as it was recorded."""
    seat, answers = Seat(result.game, number, keeps_lines=True), iter(_answers_in(history, number))
    for ending in replay_seat(history, seat):
        if ending:
            brain.finish(seat, ending)
        elif recorded := next(answers, None):
            seq, then = recorded
            answer = thought if isinstance(thought := brain.ask(seat), bytes) else await thought
            now = time_out([number]) if answer is None else events_for(seat.state, number, answer)[0]
            if isinstance(then, GameFinished) and then.reason == "timeout":
                result.answered_in_time = answer is not None
                continue
            result.moves += 1
            if move_in(now) != move_in(then):
                result.differences.append(Difference(seq, move_in(then), move_in(now)))
                if isinstance(now, GameFinished):
                    return
