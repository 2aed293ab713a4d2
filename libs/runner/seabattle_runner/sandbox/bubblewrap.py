"""The command line that makes a sandbox.

Bubblewrap starts in milliseconds, and needs no root. The kernel does not hold root to a limit on processes,
so root first becomes `nobody`.
"""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from seabattle_errors import CommandError

from .limits import MB, Sandbox
from .machine import Machine, this_machine, with_program

BOT, SOURCE, SCRATCH = "/bot", "/source", "/tmp"
NOBODY = 65534
READY = b"ready\n"

# The kernel's limits are a little wider than ours, so that a bot which reaches one is seen to have passed it.
_SPARE_PROCESSES = 8
_SPARE_SCRATCH = MB
# For one process, in case we are too busy to look. It counts what is only reserved, as threads' stacks are.
_DATA_BEYOND = 2048 * MB
_OPEN_FILES = 256
_FORBIDDEN = Path(__file__).with_name("forbidden.txt").resolve()
# It waits for our word, so the bot never runs unwatched, or after we have died.
_GATE = 'echo 1000 2>&- >/proc/self/oom_score_adj; echo ready; read -r _ && exec "$@"'
_CURES = {
    "Unknown option": "It needs bubblewrap 0.8 or later",
    "setpriv": "Run it as an ordinary user",
    "mount proc": "In a container, allow it with the security option systempaths=unconfined",
    "Can't find source path": "An ordinary user must be able to read Python, seabattle and the toolchains",
}
_NAMESPACES = (
    "Let ordinary users make user namespaces. On Ubuntu 24.04: sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0. On others: sysctl user.max_user_namespaces=15000. "
    "In Docker: the security options that docker-compose.yml gives its worker"
)


class SandboxError(CommandError):
    def __init__(self, cause: str, cure: str | None = None) -> None:
        cure = cure or next((_CURES[words] for words in _CURES if words in cause), _NAMESPACES)
        super().__init__(f"no sandbox can be made: {cause.rstrip('.')}. {cure}")


def _program(name: str, package: str) -> str:
    if sys.platform != "linux":
        raise SandboxError("this is not Linux", "Use Linux, WSL 2 or the worker's container")
    if not (found := shutil.which(name)):
        raise SandboxError(
            f"there is no {name} on the PATH", f"Install {package}, as with `apt install {package}`"
        )
    return str(Path(found).absolute())


def command_line(
    sandbox: Sandbox,
    folder: Path,
    argv: Sequence[str],
    settings: Mapping[str, str],
    filter_fd: int,
    info_fd: int,
) -> list[str]:
    """Give the command that runs `argv` in a sandbox.

    It writes `READY`, and starts `argv` once it gets a line. `info_fd` gets its first process's id.
    """
    bwrap, machine, limits = _program("bwrap", "bubblewrap"), this_machine(), sandbox.limits
    is_root = os.geteuid() == 0
    environment = {
        "PATH": ":".join(machine.path),
        "PYTHONPATH": ":".join(machine.python_path),
        "HOME": SCRATCH,
        "LANG": "C.UTF-8",
        **settings,
    }
    inner = [
        *(bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *(
            "--uid",
            str(NOBODY),
            "--gid",
            str(NOBODY),
            "--hostname",
            "sandbox",
            "--die-with-parent",
            "--new-session",
        ),
        *("--seccomp", str(filter_fd), "--info-fd", str(info_fd)),
        *_files(sandbox, machine, Path(SOURCE) if is_root else folder.resolve()),
        *(word for name, value in environment.items() if value for word in ("--setenv", name, value)),
        *("--chdir", BOT, "--", "prlimit", f"--nproc={limits.processes + _SPARE_PROCESSES}"),
        *(f"--data={2 * limits.memory_mb * MB + _DATA_BEYOND}", f"--nofile={_OPEN_FILES}"),
        *("--core=0", "--memlock=0", "--sigpending=1024", "--", "/bin/sh", "-c", _GATE, "sh", *argv),
    ]
    return [*_as_ordinary_user(bwrap, folder.resolve()), *inner] if is_root else inner


def _bound(path: Path) -> tuple[str, ...]:
    """Give the options that show a path, read-only.

    The folders that bubblewrap makes by itself are for their owner alone.
    """
    return "--dir", str(path.parent), "--ro-bind", str(path), str(path)


def _shown(machine: Machine) -> Iterator[str]:
    for path in machine.shown:
        yield from _bound(path)
    for link, target in machine.links.items():
        yield from ("--symlink", str(target), str(link))


def _files(sandbox: Sandbox, machine: Machine, folder: Path) -> Iterator[str]:
    scratch = sandbox.limits.scratch_mb * MB + _SPARE_SCRATCH
    yield from ("--size", str(scratch), "--tmpfs", SCRATCH, *_shown(machine))
    for hidden in (Path(name).resolve() for name in sandbox.hidden):
        if hidden.is_dir() and any(map(hidden.is_relative_to, machine.shown)):
            yield from ("--tmpfs", str(hidden), "--remount-ro", str(hidden))
    if not sandbox.limits.built_ins:
        yield from ("--tmpfs", str(machine.built_ins), "--ro-bind", str(_FORBIDDEN))
        yield from (str(machine.built_ins / "__init__.py"), "--remount-ro", str(machine.built_ins))
    if sandbox.source_bytes is None:
        yield from ("--ro-bind", str(folder), BOT)
    else:
        yield from (
            "--ro-bind",
            str(folder),
            SOURCE,
            "--size",
            str(scratch + sandbox.source_bytes),
            "--tmpfs",
            BOT,
        )
    # `full` reads as `zero` does, but cannot be mapped as shared memory, which we could not count.
    for device, name in (("null", "null"), ("full", "zero"), ("random", "random"), ("urandom", "urandom")):
        yield from ("--dev-bind", f"/dev/{device}", f"/dev/{name}")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        yield from ("--symlink", f"/proc/self/fd/{number}", f"/dev/{name}")
    yield from ("--symlink", "/proc/self/fd", "/dev/fd", "--symlink", SCRATCH, "/dev/shm")
    yield from ("--proc", "/proc", "--remount-ro", "/")


@cache
def _reachable(bwrap: str) -> list[str]:
    return list(_shown(with_program(this_machine(), Path(bwrap))))


def _as_ordinary_user(bwrap: str, folder: Path) -> list[str]:
    """Give the command that drops from root to `nobody`.

    The kernel ignores root's limit on processes, even in a namespace.

    But `nobody` may not enter root's home, where Python or the bot may be. So a first bubblewrap lays the
    same paths out under folders that anybody may enter.
    """
    return [
        *(bwrap, "--die-with-parent", "--dir", "/tmp", *_reachable(bwrap), "--bind", "/proc", "/proc"),
        *("--dev", "/dev", *_bound(_FORBIDDEN), "--ro-bind", str(folder), SOURCE),
        *("--chdir", "/", "--", _program("setpriv", "util-linux")),
        *(f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--"),
    ]
