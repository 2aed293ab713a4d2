"""JavaScript, for Node."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..bounds import Files
from ..paths import listed, shown
from ..sources import JAVASCRIPT
from .candidates import Candidate, Evidence, Script, playing_scripts, reached, speaks, text_of

_IMPORT = re.compile(r"""\b(?:require|import|from)[ (]{0,4}["']([^"'\n]{1,200})["']""")
_COMMENT = re.compile(r"^[ \t]*+(?://.*|/\*(?s:.*?)(?:\*/|\Z))", re.MULTILINE)
_READS = re.compile(r"\bstdin\b|Sync\(0\b")
_EXPORTS = re.compile(r"\bexports\b|^export\b", re.MULTILINE)
_GUARD = re.compile(r"require\.main|import\.meta\.main|process\.argv\[1\]")
_MODULE_SYNTAX = re.compile(
    r"""^[ \t]*+(?:import(?:\s++\w|\s*+[{*"'])|export[\s{*])|\bimport\.meta\b|^(?:\S.{0,100}?)?\bawait\b""",
    re.MULTILINE,
)
_START = re.compile(r"node (?:-\S++ )*+(\S++)")
# Node has its own modules of these names, whatever npm installed.
_BUILT_IN = {"readline", "fs", "path", "util", "events", "process", "assert", "crypto", "os"}


def candidates(files: Files) -> Iterator[Candidate]:
    scripts = {}
    for path, data in files.items():
        if path.endswith(JAVASCRIPT):
            code, folder = _code(data), posixpath.dirname(path)
            own = (_file(files, folder, name) for name in set(_IMPORT.findall(code)) if name.startswith("."))
            starts = bool(_GUARD.search(code)) or not _EXPORTS.search(code)
            scripts[path] = Script(set(filter(None, own)), bool(_READS.search(code)), speaks(data), starts)
    playing, named = playing_scripts(scripts), set(_named(files)) if scripts else set()
    for path in scripts:
        evidence = Evidence.PLAYS if path in playing else Evidence.NONE
        yield Candidate("javascript", path, evidence, named=path in named)


def missing_packages(files: Files, entry: str) -> str:
    """Say what an author must do whose bot imports a package that npm installed for her."""
    declared = {name for _, table in _manifests(files) for name in _part(table, "dependencies")}
    used = {name for names in _imports_from(files, entry).values() for name in names}
    missing = (declared & used) - _BUILT_IN
    if not missing:
        return ""
    return (
        f"{shown(entry)} needs {listed(missing)} from npm, but the arena fetches no packages and leaves out "
        "node_modules; copy what the bot needs among its own files, or bundle it into one"
    )


def has_bare_modules(files: Files, entry: str) -> bool:
    """Say whether the bot has a .js file that only its syntax may show to be a module."""
    return any(
        path.endswith(".js") and _MODULE_SYNTAX.search(_code(files[path]))
        for path in _imports_from(files, entry)
    )


def _imports_from(files: Files, entry: str) -> dict[str, set[str]]:
    """Give the scripts that one leads to, with what each imports."""
    imports = {
        path: set(_IMPORT.findall(_code(data))) for path, data in files.items() if path.endswith(JAVASCRIPT)
    }
    edges = {
        path: {_file(files, posixpath.dirname(path), name) for name in names if name.startswith(".")}
        for path, names in imports.items()
    }
    return {path: imports[path] for path in reached([entry], edges) if path in imports}


def _code(data: bytes) -> str:
    return _COMMENT.sub("", text_of(data))


def _file(files: Files, folder: str, name: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, name))
    return next((path + end for end in ("", *JAVASCRIPT, "/index.js") if path + end in files), "")


def _manifests(files: Files) -> Iterator[tuple[str, Any]]:
    for path, data in files.items():
        if posixpath.basename(path) == "package.json":
            try:
                yield posixpath.dirname(path), json.loads(text_of(data))
            except (ValueError, RecursionError):
                continue  # Node will say what is wrong with it.


def _part(table: Any, key: str) -> dict[str, Any]:
    part = table.get(key) if isinstance(table, dict) else None
    return part if isinstance(part, dict) else {}


def _named(files: Files) -> Iterator[str]:
    for folder, table in _manifests(files):
        # `npm init` writes a main whether or not it exists, so the start script is believed first.
        start = _START.match(str(_part(table, "scripts").get("start")))
        main = table.get("main") if isinstance(table, dict) else None
        names = [name for name in (start and start[1], main) if isinstance(name, str)]
        yield next(filter(None, (_file(files, folder, name) for name in names)), "")
