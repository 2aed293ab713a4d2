"""The command line that makes a sandbox.

Bubblewrap starts in milliseconds, and needs no root. The kernel does not hold root to a limit on processes,
so root first becomes `nobody`.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from .cores import PYTHON_HOOKS, core_files, core_folders, core_settings
from .errors import apparmor_restricts_namespaces
from .limits import MB, Sandbox
from .machine import Machine, this_machine, with_program
from .programs import program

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


def command_line(
    bwrap: str,
    sandbox: Sandbox,
    folder: Path,
    argv: Sequence[str],
    settings: Mapping[str, str],
    filter_fd: int,
    info_fd: int,
    fd_with: Callable[[bytes], int],
) -> list[str]:
    """Give the command that runs `argv` in a sandbox.

    It writes `READY`, and starts `argv` once it gets a line. `info_fd` gets its first process's id.
    `fd_with` gives a descriptor from which the command can read those bytes.
    """
    machine, limits = this_machine(), sandbox.limits
    is_root = os.geteuid() == 0
    environment = {
        "PATH": ":".join(machine.path),
        "PYTHONPATH": ":".join([PYTHON_HOOKS, *machine.python_path]),
        "HOME": SCRATCH,
        "LANG": "C.UTF-8",
        **core_settings(sandbox.cores),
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
        *_cores(sandbox.cores, fd_with),
        *("--remount-ro", "/"),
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
    yield from ("--proc", "/proc")


def _cores(cores: int, fd_with: Callable[[bytes], int]) -> Iterator[str]:
    for folder in core_folders(cores):
        yield from ("--dir", folder)
    for path, text in core_files(cores).items():
        # A mount is slower than a file, but nothing else can cover one of the kernel's.
        yield from (
            "--ro-bind-data" if path.startswith("/proc/") else "--file",
            str(fd_with(text.encode())),
            path,
        )


@cache
def _reachable(bwrap: str) -> list[str]:
    return list(_shown(with_program(this_machine(), Path(bwrap))))


def _as_ordinary_user(bwrap: str, folder: Path) -> list[str]:
    """Give the command that drops from root to `nobody`.

    The kernel ignores root's limit on processes, even in a namespace.

    But `nobody` may not enter root's home, where Python or the bot may be. So a first bubblewrap lays the
    same paths out under folders that anybody may enter.
    """
    # A link may be out of the sandbox's view.
    setpriv = str(Path(program("setpriv", "util-linux")).resolve())
    # Under bubblewrap's profile, what this first one starts would have no right to change its user.
    unconfined = (setpriv, "--apparmor-profile=unconfined") if apparmor_restricts_namespaces() else ()
    return [
        *unconfined,
        *(bwrap, "--die-with-parent", "--dir", "/tmp", *_reachable(bwrap), "--bind", "/proc", "/proc"),
        *("--dev", "/dev", *_bound(_FORBIDDEN), "--ro-bind", str(folder), SOURCE),
        *("--chdir", "/", "--", setpriv),
        *(f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--"),
    ]
