"""The seccomp filter: system calls that reach past namespaces, or hold memory that we cannot count."""

import ctypes
import errno
import fcntl
import mmap
import os
import socket
import tempfile
from collections.abc import Iterator
from functools import cache

_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_NOT_EQUAL, _MASKED_EQUAL = 1, 7
_INT = 0xFFFFFFFF  # The kernel ignores the upper half of an `int` argument, so a filter must too.
_PRETEND = 0  # The call does nothing, and seems to succeed.

_MISSING = (
    *(
        "keyctl",
        "add_key",
        "request_key",
        "io_uring_setup",
        "io_uring_enter",
        "io_uring_register",
        "io_setup",
    ),
    *("bpf", "perf_event_open", "userfaultfd", "syslog", "ptrace", "process_vm_readv", "process_vm_writev"),
    *("inotify_init", "inotify_init1", "fanotify_init"),
    *("memfd_create", "memfd_secret", "shmget", "msgget", "semget", "mq_open", "vmsplice"),
    "sched_getaffinity",  # It would tell how many cores the machine has: see cores.py.
)


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


def _rules() -> Iterator[tuple[str, int, list[_Comparison]]]:
    for name in _MISSING:
        yield name, errno.ENOSYS, []
    for name in ("socket", "socketpair"):
        yield name, errno.EACCES, [_Comparison(0, _NOT_EQUAL, socket.AF_UNIX, 0)]
    shared = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    yield "mmap", errno.EPERM, [_Comparison(3, _MASKED_EQUAL, shared, shared)]
    # One session keeps the bot's processes together, for its clock and for the scheduler.
    for name in ("setsid", "setpgid"):
        yield name, _PRETEND, []
    # The cores that it sees are not real ones, and every bot that chose the first would share it.
    yield "sched_setaffinity", _PRETEND, []
    # Buffers keep their usual size, which is what a sandbox is charged for.
    yield "fcntl", _PRETEND, [_Comparison(1, _MASKED_EQUAL, _INT, fcntl.F_SETPIPE_SZ)]
    yield "setsockopt", _PRETEND, [_Comparison(2, _MASKED_EQUAL, _INT, socket.SO_SNDBUF)]
    # A lock on a toolchain's file would hold up other sandboxes. SQLite and Cargo need them to seem to work.
    yield "flock", _PRETEND, []
    locks = (fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_OFD_SETLK, fcntl.F_OFD_SETLKW)
    for command in (*locks, fcntl.F_SETLEASE, fcntl.F_NOTIFY):
        yield (
            "fcntl",
            _PRETEND if command in locks else errno.EINVAL,
            [_Comparison(1, _MASKED_EQUAL, _INT, command)],
        )


@cache
def syscall_filter() -> bytes:
    """Compile the filter, as bubblewrap's `--seccomp` reads it.

    Another architecture's calls are fatal. Raises `OSError`.
    """
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    try:
        for name, error, comparisons in _rules():
            # An older library knows no name for the newest calls.
            if (number := library.seccomp_syscall_resolve_name(name.encode())) != -1:
                array = (_Comparison * len(comparisons))(*comparisons)
                _check(library.seccomp_rule_add_array(context, _ERRNO | error, number, len(array), array))
        with tempfile.TemporaryFile() as file:
            _check(library.seccomp_export_bpf(context, file.fileno()))
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(context)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")
