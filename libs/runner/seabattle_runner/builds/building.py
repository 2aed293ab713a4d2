"""Runs one command to its end in a sandbox: a build, or a trial of the sandbox itself."""

import asyncio
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from seabattle_errors import InputError, SeabattleError
from seabattle_service.tasks import background

from ..hand_ins.archives import Bounds, Files, unpack
from ..processes.clocks import MoveClock
from ..processes.excerpts import first_errors
from ..processes.hints import cure_for_old_rust, hint_for_build
from ..processes.launcher import LocalLauncher, ShortageError
from ..processes.logs import BotLog
from ..processes.pipes import OutputPipe
from ..processes.process import Process
from ..processes.program import Program, ProgramError
from ..sandbox.bubblewrap import SOURCE
from ..sandbox.cores import JVM_CORES
from ..sandbox.errors import SandboxError
from ..sandbox.limits import MB, Sandbox
from ..sandbox.machine import this_machine
from .toolchains import Commands

_BUILT_FILES = 20_000
_LOG_BYTES = 512 * 1024  # Of its start, and again of its end.
_DRAIN_SECONDS = 1
_POLL_SECONDS = 0.01
_OFFLINE = re.compile("in name resolution|Could not resolve|EAI_AGAIN|Network is unreachable")
# What it has made leaves as a tar on standard output, so nothing in the sandbox can write to our disk.
_BUILD = f'cp -R {SOURCE}/. . && sh -c "$1" </dev/null >&2 && exec tar -chf - .'
_NUMBER = re.compile(r"\d+(\.\d+)+|\d+$", re.MULTILINE)
_ASKED_BY = {
    "java": ("-J-Xmx64m", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", f"-J{JVM_CORES}", "-version")
}
_NAMES = {"python": "Python", "javascript": "Node.js", "java": "JDK"}


class BuildError(ProgramError):
    """A hand-in does not build. The text has the compiler's words, and then ours."""


class Outcome(NamedTuple):
    output: bytes
    log: str
    failure: str | None


async def run_to_end(program: Program, seconds: float, most_bytes: int) -> Outcome:
    """Run a program until it ends.

    Like a bot, it is not charged for a busy machine. Raises `ShortageError`.
    """
    launcher, output, log = LocalLauncher(), bytearray(), BotLog(most_bytes=_LOG_BYTES)
    process = await launcher.launch(program)
    try:
        process.input.end()
        clock, failure = MoveClock(launcher.clock, process.pid, seconds), None
        reading = _read_all(process.output, output.extend), _read_all(process.errors, log.write)
        async with background(launcher.clock.run(), *reading):
            while not (process.fate or failure):
                await asyncio.sleep(_POLL_SECONDS)
                if len(output) > most_bytes:
                    failure = f"made more than {most_bytes // MB:,} MB of files"
                elif clock.look() is None:
                    failure = f"passed its limit of {seconds:g} s"
            process.kill()
            await _await_last_words(process)
        if process.code and not failure:
            passed = process.limit_passed(log.latest())
            failure = passed[1] if passed else process.fate
        said = first_errors(log.text().decode(errors="replace").replace("\0", ""))
        return Outcome(bytes(output), said, failure)
    finally:
        process.close()


async def _read_all(pipe: OutputPipe, take: Callable[[bytes], object]) -> None:
    while pipe.is_open:
        take(await pipe.next())


async def _await_last_words(process: Process) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while process.output.is_open or process.errors.is_open:
                await asyncio.sleep(_POLL_SECONDS / 10)


async def build(source: Path, files: Files, commands: Commands, sandbox: Sandbox) -> tuple[Files, str]:
    """Build the `files`, which `source` holds.

    Give them with all that the build has added, and what it printed.
    """
    limits = sandbox.limits
    room = sum(len(data) + 8192 for data in files.values())  # Each takes whole pages, and may have a folder.
    most = room + (limits.scratch_mb + 1) * MB
    program = Program(
        "the build",
        ("/bin/sh", "-c", _BUILD, "sh", commands.build or ""),
        source,
        settings=commands.settings,
        sandbox=Sandbox(limits, sandbox.hidden, room, sandbox.niceness),
    )
    made, log, failure = await run_to_end(program, limits.build_seconds, most)
    if failure:
        raise BuildError(f"{log.rstrip()}\nThe build {failure}. {await _hint(log)}".strip())
    try:
        return await asyncio.to_thread(
            unpack, "build.tar", made, Bounds(most + MB, most, _BUILT_FILES), whole=True
        ), log
    except InputError as error:
        raise BuildError(f"{log.rstrip()}\nWhat the build made cannot be kept: {error}".lstrip()) from None


async def _hint(log: str) -> str:
    if _OFFLINE.search(log):
        return "It has no network, so hand in all that it needs."
    if (cure := cure_for_old_rust(log)) and (rustc := this_machine().toolchains.get("rust")):
        version = _NUMBER.search((await output_of((rustc, "--version"))).output.decode(errors="replace"))
        return (
            f"This machine's Rust{f', {version[0]},' if version else ''} is too old {cure}, "
            "or ask the organiser to install a newer Rust with rustup."
        )
    return hint_for_build(log) or ""


async def output_of(argv: tuple[str, ...], settings: tuple[tuple[str, str], ...] = ()) -> Outcome:
    """Run a command of ours in a sandbox with no files.

    This is how a machine is tried, which must not end its arena. So every failure is a `ShortageError`.
    """
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            return await run_to_end(
                Program(argv[0], argv, Path(folder), settings=settings, sandbox=Sandbox()), 20, MB
            )
    except ShortageError:
        raise
    except Exception as error:
        raise ShortageError(f"no sandbox can be made: {type(error).__name__}: {error}") from error


async def sandbox_problem() -> SeabattleError | None:
    """Say why no sandbox can be made here, with the cure."""
    try:
        tried = await output_of((sys.executable, "-P", "-c", "import seabattle_sdk"))
    except ShortageError as error:
        return error.__cause__ if isinstance(error.__cause__, SandboxError) else error
    if tried.failure:
        return SandboxError("python_fails", cause=tried.log.strip().rpartition("\n")[2][:300])
    return None


async def toolchains() -> dict[str, str]:
    """Give each language's program and its version. One that does not run in a sandbox is left out."""
    found = {}
    for language, tool in (await asyncio.to_thread(this_machine)).toolchains.items():
        said = await output_of((tool, *_ASKED_BY.get(language, ("--version",))))
        first_line = (said.output.decode(errors="replace") + said.log).partition("\n")[0]
        if not said.failure and (number := _NUMBER.search(first_line)):
            found[language] = f"{_NAMES.get(language) or tool.rpartition('/')[2]} {number[0]}"
    if "c" not in found:
        found.pop("rust", None)  # It links with the C compiler.
    return found
