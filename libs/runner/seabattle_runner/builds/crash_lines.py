"""The part of a build by which a crash in C, C++ or Rust names its author's lines: see crash_lines.c."""

import json
import shlex
from functools import cache
from pathlib import Path

from ..sandbox.bubblewrap import SCRATCH
from ..sandbox.machine import this_machine

_OBJECT = f"{SCRATCH}/crash_lines.o"
RUST_OPTIONS = (
    "-Cdebuginfo=1",
    f"-Clink-arg={_OBJECT}",
    "-Clink-arg=-Wl,--wrap=_Unwind_RaiseException,--wrap=abort",
)
# With DWARF 5, addr2line 2.40 takes a header's lines for the source's.
_LINE_TABLES = ("-gdwarf-4", "-g1")
# To save a few bytes, gcc would make one call serve several lines, and we would name the wrong one.
_UNMERGED = ("-fno-crossjumping", "-fno-tree-tail-merge")


def c_options(compiler: str) -> list[str]:
    return [*_compiling(compiler), "-x", "none", _OBJECT]


def _compiling(compiler: str) -> tuple[str, ...]:
    is_clang = "clang" in Path(compiler).name + Path(compiler).resolve().name
    return _LINE_TABLES if is_clang else _LINE_TABLES + _UNMERGED


def with_crash_lines(command: str, options: str, compiler: str, folder: str, *, is_rust: bool = False) -> str:
    """Give a shell command that makes our part, with its script in `folder`, and then adds `options`.

    Where the compiler or the C library lacks something, `command` runs as it is.
    """
    script = f"{folder}/crash_lines.sh"
    texts = {"SCRIPT": script, "SEARCH_PATH": f"PATH={':'.join(this_machine().path)}"}
    words = [f"-D{name}={json.dumps(text, ensure_ascii=False)}" for name, text in texts.items()]
    words += ["-DRUST"] if is_rust else []
    words += [*_compiling(compiler), "-g0"]  # This tries those options, and gives our own frames no lines.
    compile_ours = shlex.join([compiler, *words, "-fPIC", "-c", "-o", _OBJECT, "-xc", "-"])
    prepare = f"{_printing('.sh')} >{script} && {_printing('.c')} | {compile_ours} 2>/dev/null"
    return f'if {prepare}; then set -- {options}; fi && {command} "$@"'


@cache
def _printing(suffix: str) -> str:
    return shlex.join(["printf", "%s", Path(__file__).with_suffix(suffix).read_text()])
