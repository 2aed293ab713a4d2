"""The sandbox, and each language's starter, which is built and played there as a hand-in would be."""

import asyncio
import errno
import os
from pathlib import Path

from seabattle_engine import ruleset
from seabattle_errors import SeabattleError
from seabattle_runner.builds.building import sandbox_problem, toolchains
from seabattle_runner.builds.cache import Builds
from seabattle_runner.builds.noexec import noexec_problem
from seabattle_runner.checking import CheckedGame
from seabattle_runner.entrants import Entrant, brain_of
from seabattle_runner.hand_ins.archives import Files
from seabattle_runner.hand_ins.tidying import version_of
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.sandbox.limits import Sandbox
from seabattle_runner.sandbox.machine import this_machine
from seabattle_runner.starter_files import STARTERS
from seabattle_sdk.brains import derived_seed

from .findings import Finding, found, found_in
from .home import scratch_in

# Each language's name, and its packages on Debian and Ubuntu.
LANGUAGES = {
    "python": ("Python", "python3-venv"),
    "javascript": ("JavaScript", "nodejs"),
    "c": ("C", "gcc libc6-dev"),
    "cpp": ("C++", "g++"),
    "java": ("Java", "default-jdk-headless"),
    "rust": ("Rust", "rustc gcc"),
}
_COMPILED = ("c", "cpp", "rust")
_MOVE_MS = 5000
_CAUSE_LETTERS = 1000


async def try_starters(home: Path, sandbox: Sandbox, at_once: int) -> list[Finding]:
    """The first finding is the sandbox's. The builds are new, and are not kept."""
    try:
        if problem := await sandbox_problem():
            return [found_in("no_sandbox", problem)]
        versions, turns = await toolchains(), asyncio.Semaphore(at_once)
        # The home's own finding has the cure for those that could not start.
        languages = [one for one in STARTERS if one not in _COMPILED or not noexec_problem(home / "builds")]
        with scratch_in(home) as scratch:
            builds = Builds(Path(scratch))

            async def in_turn(language: str) -> Finding:
                async with turns:
                    return await _try_language(language, versions.get(language), builds, sandbox)

            async with asyncio.TaskGroup() as group:
                trials = [group.create_task(in_turn(language)) for language in languages]
    except (SeabattleError, OSError) as error:
        return [found_in("no_sandbox", error)]
    findings = [found("sandbox"), *(trial.result() for trial in trials)]
    return findings if any(one.code == "starter" for one in findings) else [*findings, found("no_starter")]


async def _try_language(language: str, version: str | None, builds: Builds, sandbox: Sandbox) -> Finding:
    name, package = LANGUAGES[language]
    if not (program := this_machine().toolchains.get(language)):
        return found("no_toolchain", language=name, package=package)
    if not version:
        return found("toolchain_unusable", language=name, program=program, package=package)
    try:
        problem = await _play(STARTERS[language], builds, sandbox)
    except (SeabattleError, OSError) as error:
        problem = str(error)
    if problem and os.strerror(errno.ENOSPC) in problem:
        return found("starter_no_room", language=name)
    if problem:
        return found("starter_fails", language=name, cause=_ends_of(problem), package=package)
    return found("starter", language=name, toolchain=version)


async def _play(starter: Path, builds: Builds, sandbox: Sandbox) -> str | None:
    files = {starter.name: starter.read_bytes()}

    async def fetch() -> Files:
        return files

    built = await builds.get(version_of(files), fetch, sandbox)
    try:
        async with open_pool() as pool:
            bot = Entrant("starter", starter.name, sandboxed=True, built=built)
            brain = await brain_of(bot, pool, derived_seed)
            game = await CheckedGame(brain, bot.name, _MOVE_MS, "check", 1, ruleset("traditional")).play()
    finally:
        builds.release(built)
    return game.problem and f"{game.problem}\n{game.printed or ''}".strip()


def _ends_of(text: str) -> str:
    """A compiler's first words name the cause, and our last ones the limit."""
    half = _CAUSE_LETTERS // 2
    return text if len(text) <= _CAUSE_LETTERS else f"{text[:half]}\n…\n{text[-half:]}"
