"""What a sandbox allows, and how to tell that a bot has asked for more."""

import re
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from seabattle_protocol.messages import Limit

MB = 1024 * 1024
# Not one, since bots often ask for a pool of all the cores but one.
SEEN_CORES = 2

# A request that is far too large fails at once, and so is never seen in use. These are the runtimes' words.
_LAST_WORDS: dict[Limit, re.Pattern[bytes]] = {
    "processes": re.compile(
        rb"can't start new thread|unable to create native thread|Cannot fork"
        rb"|(fork|spawn|thread).{0,200}Resource temporarily unavailable",
        re.DOTALL,
    ),
    "memory": re.compile(
        rb"MemoryError|std::bad_alloc|memory allocation of \d+|heap out of memory|[Cc]annot allocate memory"
        rb"|runtime: out of memory|Array buffer allocation failed"
    ),
    "scratch": re.compile(rb"[Nn]o space left on device"),
}
_LAST_BYTES = 4096
# The kernel's own limit, which a game's ending does not name.
OUT_OF_FILES = re.compile(rb"[Tt]oo many open files")


class Limits(Struct, frozen=True):
    """The limits of one sandbox, over all the processes in it. A thread counts as a process."""

    memory_mb: Annotated[int, Meta(ge=16, le=1_000_000)] = 512
    processes: Annotated[int, Meta(ge=4, le=4096)] = 64
    scratch_mb: Annotated[int, Meta(ge=1, le=100_000)] = 64
    build_seconds: Annotated[int, Meta(ge=1, le=3600)] = 60
    built_ins: bool = True  # Whether `seabattle_bots` may be imported.

    def passing(self, limit: Limit) -> str:
        amounts = {
            "memory": f"{self.memory_mb:,} MB of memory",
            "processes": f"{self.processes:,} processes and threads",
            "scratch": f"{self.scratch_mb:,} MB of scratch space on disk",
        }
        return f"passed its limit of {amounts[limit]}"


class Sandbox(Struct, frozen=True):
    limits: Limits = Limits()
    hidden: tuple[str, ...] = ()  # The arena's folders, which must stay out even if a toolchain's holds them.
    # For a build: the room that its own files take, since it works on a copy of them.
    source_bytes: int | None = None
    niceness: int = 0
    cores: int = SEEN_CORES


def limit_named_in(last_words: bytes) -> Limit | None:
    return next(
        (limit for limit, words in _LAST_WORDS.items() if words.search(last_words[-_LAST_BYTES:])), None
    )


class Policy(Struct, frozen=True):
    """What the organiser has set for hand-ins."""

    limits: Limits
    rules: tuple[str, ...]  # Those that a version must pass, unless it claims others.

    def with_built_ins(self, built_ins: bool | None) -> "Policy":
        """Give it as an assignment has it, which may say whether the built-ins can be imported."""
        return self if built_ins is None else replace(self, limits=replace(self.limits, built_ins=built_ins))
