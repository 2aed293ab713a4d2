"""What the workers that are running can build and run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from msgspec.structs import asdict

from seabattle_competition.contest.events import AssignmentPlan
from seabattle_engine import VARIANTS
from seabattle_errors import ConflictError
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_runner.sandbox.limits import Policy
from seabattle_service.tasks import poll
from seabattle_service.timings import SERVICE_WAIT
from seabattle_store.checks import open_ladders
from seabattle_store.database import Database, DiskFullError

from .dispatch import live_workers
from .forms import Capabilities

_NO_WORKER = (
    "no worker is running; the organiser starts one with `seabattle stack up` or `seabattle serve all`"
)
_NAMES = {"javascript": "JavaScript", "cpp": "C++"}


@dataclass
class SandboxLimits:
    """`built_ins` is whether `seabattle_bots` may be imported."""

    memory_mb: int
    processes: int
    scratch_mb: int
    build_seconds: int
    built_ins: bool


@dataclass
class Toolchains:
    """`toolchains` are by language, and `packages` are those that every worker's Python has.

    `rules` are those that a version must pass for this `assignment`, within `move_ms` and `game_ms`. If it
    `may_claim` others in its bot.toml, those take their place. If there are none, it must be able to play on
    one of the contest's open `ladders`, each of which is given with its rules.
    `problem` says why no hand-in is built now.
    """

    workers: int
    toolchains: dict[str, list[str]]
    packages: dict[str, str]
    limits: SandboxLimits
    rules: list[str]
    problem: str | None
    ladders: dict[str, list[str]]
    contest: str
    assignment: str
    move_ms: int
    game_ms: int | None
    may_claim: bool


def problem_of(database: Database, workers: Collection[Capabilities | None]) -> str | None:
    """Say why no hand-in can be built now, if none can."""
    if database.is_full:  # Workers cannot renew their leases then, and so seem to be gone.
        return DiskFullError.public_message
    if any(worker and not worker.problem for worker in workers):
        return None
    if not workers:
        return _NO_WORKER
    return next(
        (worker.problem for worker in workers if worker), "the workers are still trying their toolchains"
    )


async def toolchains(database: Database, policy: Policy, contest: str, plan: AssignmentPlan) -> Toolchains:
    workers = (await database.read(live_workers)).values()
    usable = [worker for worker in workers if worker and not worker.problem]
    languages = dict.fromkeys(language for worker in usable for language in worker.toolchains)
    ladders, named = await database.read(open_ladders, contest), [one.name for one in rulesets_in(plan)]
    return Toolchains(
        len(usable),
        {
            one: sorted({worker.toolchains[one] for worker in usable if one in worker.toolchains})
            for one in languages
        },
        {
            name: version
            for worker in usable
            for name, version in worker.packages.items()
            if all(name in other.packages for other in usable)
        },
        SandboxLimits(**asdict(policy.with_built_ins(plan.built_ins).limits)),
        named or list(policy.rules or (() if ladders else VARIANTS)),
        problem_of(database, workers),
        {one.ladder: [rules.name for rules in one.rules] for one in ladders},
        *(contest, plan.name, plan.move_ms, plan.game_ms),
        may_claim=not named,
    )


async def await_workers(database: Database) -> list[Capabilities]:
    """Wait for workers that are starting. Raise unless one of them can make a sandbox."""

    def have_started(found: Mapping[str, Capabilities | None]) -> bool:
        return bool(found and all(found.values())) or database.is_full

    workers = (await poll(partial(database.read, live_workers), SERVICE_WAIT.seconds, have_started)).values()
    if problem := problem_of(database, workers):
        raise ConflictError(f"this arena cannot run hand-ins now: {problem}").coded(
            "cannot_run", problem=problem
        )
    return [worker for worker in workers if worker and not worker.problem]


def missing_toolchain(workers: Collection[Capabilities], language: str | None) -> str | None:
    if any(worker.can_run(language) for worker in workers):
        return None
    there = ", ".join(sorted({tool for worker in workers for tool in worker.toolchains.values()}))
    name = _NAMES.get(language or "", str(language).title())
    return f"No worker has a toolchain for {name}. They have {there}; the organiser can install more."
