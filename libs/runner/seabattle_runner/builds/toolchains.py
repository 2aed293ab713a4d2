"""The commands that build and run a hand-in in each language, as they are inside a sandbox."""

import json
import posixpath
import shlex
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..hand_ins.recipes import Recipe
from ..processes.module_syntax import node_options
from ..processes.program import LOADING_MODULE, ONE_THREAD, SDK_MODULE, ProgramError
from ..sandbox.bubblewrap import BOT, SCRATCH
from ..sandbox.cores import JVM_CORES
from ..sandbox.limits import Limits
from ..sandbox.machine import this_machine
from .crash_lines import RUST_OPTIONS, c_options, with_crash_lines

BUILD_EDITION = 3  # Raise it when builds that are cached must be made again.
_OUT = ".built"
# A runtime must collect its garbage before the sandbox's limit, and needs room beside its heap.
_HEAP_SHARE = 0.7
# Left alone, a JVM sizes its heap and its threads by the whole machine.
_JVM = (
    "-XX:+UseSerialGC",
    "-XX:CICompilerCount=2",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    JVM_CORES,
)
# A thousand frames of a recursion would push the error's name out of the log.
_JAVA_FRAMES = "-XX:MaxJavaStackTraceDepth=64"
_NODE_FRAMES = "--stack-trace-limit=30"  # Its usual ten may all be a library's.
_CARGO = "cargo install --quiet --offline --jobs 2 --target-dir /tmp/target"
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_QUOTED = f"{SCRATCH}/quoted"
_HEADER_FOLDERS, _LATER_FOLDERS = 50, 200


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
    node = f"--max-old-space-size={heap} {_NODE_FRAMES}"
    settings = [ONE_THREAD, ("OMP_NUM_THREADS", "1"), ("NODE_OPTIONS", node)]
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
            loader = SDK_MODULE if is_class else LOADING_MODULE
            run = (tool, "-P", "-m", loader, entry) if is_class or recipe.is_module else (tool, entry)
        case "javascript":
            run = (tool, *(node_options() if recipe.is_module else ()), entry)
        case "c" | "cpp":
            headers = sorted(path for path in paths if path.lower().endswith(_HEADERS))
            compiling = _compile_c(tool, recipe.language, sources, _header_options(headers, recipe.hiding))
            build = " && ".join([*_forwarding(headers, recipe.hiding), compiling])
        case "java":
            jars = [f"./{path}" for path in sorted(paths) if path.endswith(".jar")]
            options = [f"-J{option}" for option in (*jvm, "-XX:TieredStopAtLevel=1")]
            classes = ":".join([_OUT, ".", *jars])
            build = shlex.join([tool, *options, "-encoding", "UTF-8", "-cp", classes, "-d", _OUT, *sources])
            run = (str(Path(tool).with_name("java")), *jvm, _JAVA_FRAMES, "-cp", classes, recipe.entry)
        case "rust" if recipe.entry.endswith("Cargo.toml"):
            build = _install_crate(tool, posixpath.dirname(entry))
            run = ("/bin/sh", "-c", f"exec {_OUT}/bin/*")
        case "rust":
            options = ["-O", f"-Clinker={_c_compiler()}", f"--edition={recipe.edition}", "--crate-name=bot"]
            rustc = shlex.join([tool, *options, "-o", run[0], entry])
            build = _with_rusts_lines(rustc, shlex.join(RUST_OPTIONS))
    steps = [f"(\n{recipe.build}\n)" if recipe.build else None, build and f"mkdir -p {_OUT} && {build}"]
    return Commands(" && ".join(filter(None, steps)) or None, run, tuple(settings), is_class)


def _c_compiler() -> str:
    return this_machine().toolchains.get("c", "cc")


def _with_rusts_lines(command: str, options: str) -> str:
    return with_crash_lines(command, options, _c_compiler(), f"{BOT}/{_OUT}", is_rust=True)


def _install_crate(rustc: str, crate: str) -> str:
    # Once a target is named, build scripts and macros do not get the options.
    more = f'--target "$({shlex.quote(rustc)} -vV | sed -n "s/^host: //p")" '
    settings = (f"build.rustflags={json.dumps(RUST_OPTIONS)}", "profile.release.debug=1")
    more += shlex.join(word for setting in settings for word in ("--config", setting))
    cargo = f"{_CARGO} --path {shlex.quote(crate)} --root {_OUT}"
    return _with_rusts_lines(cargo, more)


def _header_options(headers: list[str], hiding: Collection[str]) -> list[str]:
    folders = sorted({posixpath.dirname(path) for path in headers})
    first = [folder for folder in folders[:_HEADER_FOLDERS] if folder not in hiding]
    # For <nlohmann/json.hpp>. These come after the system's folders, so they hide nothing of its.
    above = {up for folder in map(PurePosixPath, folders) for up in (folder, *folder.parents)}
    later = sorted(above - set(map(PurePosixPath, first)), key=lambda folder: (len(folder.parts), folder))
    return [
        *([f"-iquote{_QUOTED}"] if hiding else []),
        *(f"-I./{folder}".removesuffix("/") for folder in first),
        *(f"-idirafter./{folder}".removesuffix("/.") for folder in later[:_LATER_FOLDERS]),
    ]


def _forwarding(headers: list[str], hiding: Collection[str]) -> list[str]:
    """Give the commands by which `"time.h"` is still her own, though its folder comes after the system's.

    A compiler searches a folder at only one place, so stand-ins must lead there.
    """
    hers = [path for path in headers if posixpath.dirname(path) in hiding][:_LATER_FOLDERS]
    lines = {f"{_QUOTED}/{posixpath.basename(path)}": f'#include "{BOT}/{path}"' for path in reversed(hers)}
    writes = [f"echo {shlex.quote(line)} >{shlex.quote(file)}" for file, line in lines.items()]
    return [f"mkdir -p {_QUOTED}", *writes] if writes else []


def _compile_c(tool: str, language: str, sources: list[str], options: list[str]) -> str:
    options += ["-std=gnu++20"] if language == "cpp" else []
    # g++ would read a C file as C++.
    inputs = [
        word
        for path in sources
        for word in ("-x", "c" if path.endswith(".c") else "c++" if language == "cpp" else "c", path)
    ]
    command = shlex.join([tool, "-O2", "-pthread", *options, "-o", f"{_OUT}/bot", *inputs, "-lm"])
    return with_crash_lines(command, shlex.join(c_options(tool)), tool, f"{BOT}/{_OUT}")
