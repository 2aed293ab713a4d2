"""The commands that build and run a hand-in in each language, as they are inside a sandbox."""

import posixpath
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..hand_ins.recipes import Recipe
from ..processes.program import ONE_THREAD, SDK_MODULE, ProgramError
from ..sandbox.bubblewrap import BOT
from ..sandbox.limits import Limits
from ..sandbox.machine import this_machine

_OUT = ".built"
# A runtime must collect its garbage before the sandbox's limit, and needs room beside its heap.
_HEAP_SHARE = 0.7
# Left alone, a JVM sizes its heap and its threads by the whole machine.
_JVM = ("-XX:+UseSerialGC", "-XX:CICompilerCount=2", "-XX:-UsePerfData", "-XX:+ExitOnOutOfMemoryError")
_CARGO = "cargo install --quiet --offline --jobs 2 --target-dir /tmp/target"
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_HEADER_FOLDERS = 50


class Commands(NamedTuple):
    build: str | None  # For `sh`.
    run: tuple[str, ...]
    settings: tuple[tuple[str, str], ...]
    greets: bool = False


def commands_of(recipe: Recipe, paths: Collection[str], limits: Limits) -> Commands:
    """Give the commands that build and run a hand-in.

    `paths` are all the hand-in's files. Raises `ProgramError` if this machine lacks the toolchain.
    """
    heap = int(limits.memory_mb * _HEAP_SHARE)
    settings = [ONE_THREAD, ("OMP_NUM_THREADS", "1"), ("NODE_OPTIONS", f"--max-old-space-size={heap}")]
    jvm = (*_JVM, f"-Xmx{heap}m", "-Dfile.encoding=UTF-8")
    if recipe.run:
        # `exec` is not for a list of commands, and `sh` hands over to a single one by itself.
        run: tuple[str, ...] = ("/bin/sh", "-c", recipe.run)
        return Commands(recipe.build, run, (*settings, ("JAVA_TOOL_OPTIONS", " ".join(jvm))))
    if not (tool := this_machine().toolchains.get(recipe.language)):
        raise ProgramError(f"this machine has no toolchain for {recipe.language}")
    entry, sources, build = f"./{recipe.entry}", [f"./{path}" for path in recipe.sources], None
    run = (f"{BOT}/{_OUT}/bot",)
    is_class = recipe.language == "python" and recipe.entry not in paths
    match recipe.language:
        case "python":
            run = (tool, "-P", "-m", SDK_MODULE, entry) if is_class else (tool, entry)
        case "javascript":
            run = (tool, entry)
        case "c" | "cpp":
            build = _compile_c(tool, recipe.language, sources, paths)
        case "java":
            jars = [f"./{path}" for path in sorted(paths) if path.endswith(".jar")]
            options = [f"-J{option}" for option in (*jvm, "-XX:TieredStopAtLevel=1")]
            classes = ":".join([_OUT, ".", *jars])
            build = shlex.join([tool, *options, "-encoding", "UTF-8", "-cp", classes, "-d", _OUT, *sources])
            run = (str(Path(tool).with_name("java")), *jvm, "-cp", classes, recipe.entry)
        case "rust" if recipe.entry.endswith("Cargo.toml"):
            crate = shlex.quote(posixpath.dirname(entry))
            build = f"{_CARGO} --path {crate} --root {_OUT}"
            run = ("/bin/sh", "-c", f"exec {_OUT}/bin/*")
        case "rust":
            options = ["-O", "-Cstrip=debuginfo", f"-Clinker={this_machine().toolchains.get('c', 'cc')}"]
            build = shlex.join(
                [tool, *options, f"--edition={recipe.edition}", "--crate-name=bot", "-o", run[0], entry]
            )
    steps = [f"(\n{recipe.build}\n)" if recipe.build else None, build and f"mkdir -p {_OUT} && {build}"]
    return Commands(" && ".join(filter(None, steps)) or None, run, tuple(settings), is_class)


def _compile_c(tool: str, language: str, sources: list[str], paths: Collection[str]) -> str:
    folders = sorted({posixpath.dirname(f"./{path}") for path in paths if path.lower().endswith(_HEADERS)})
    options = [f"-I{folder}" for folder in folders[:_HEADER_FOLDERS]]
    options += ["-std=gnu++20"] if language == "cpp" else []
    # g++ would read a C file as C++.
    inputs = [
        word
        for path in sources
        for word in ("-x", "c" if path.endswith(".c") else "c++" if language == "cpp" else "c", path)
    ]
    return shlex.join([tool, "-O2", "-pthread", *options, "-o", f"{_OUT}/bot", *inputs, "-lm"])
