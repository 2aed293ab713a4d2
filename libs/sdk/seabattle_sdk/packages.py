"""Finds the package that a bot's file belongs to, from what her files import.

A hand-in loses its top folder, so the name by which a package imports itself may be no folder's.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple

_IMPORT = re.compile(r"^[ \t]*+(?:from +(\.*+)([\w.]*+) *+)?import\b *+(\([^()]*+|.*+)", re.MULTILINE)
# An import under `try` has something to fall back on, so it says nothing of what the file needs.
_NOISE = re.compile(
    r"#.*|\"\"\"(?s:.*?)(?:\"\"\"|\Z)|'''(?s:.*?)(?:'''|\Z)|^([ \t]*+)try:.*(?:\n(?:\1[ \t].*+|$))*+",
    re.MULTILINE,
)
_MOST_FILES = 200
_NAMELESS = "your_package"


class Package(NamedTuple):
    name: str  # It has dots if folders above it were lost too, as in `src.mybot`.
    folder: Path


class _Import(NamedTuple):
    dots: int
    parts: list[str]


def package_of(file: Path, top: Path) -> Package | None:
    """Give None for a file that needs no package. `top` is the folder in which the bot starts."""
    folders, own = list(file.parents[:-1]), list(_imports_in(file))
    dots = max((one.dots for one in own), default=0)
    if not (named := _named_in(own, file, top)) and not (dots and folders):
        return None
    depth = min(max(dots, 1), len(folders))
    depth += len(list(takewhile(lambda up: (up / "__init__.py").exists(), folders[depth:])))
    folder = folders[depth - 1]
    others = islice(chain(folder.glob("*.py"), folder.glob("*/*.py")), _MOST_FILES)
    named = named or _named_in([one for other in others for one in _imports_in(other)], file, top)
    if named and (folder.is_relative_to(named.folder) or dots <= len(file.relative_to(named.folder).parents)):
        return named
    is_free = folder.name.isidentifier() and not _is_installed(folder.name, top)
    return Package(folder.name if is_free and not _has(folder, folder.name) else _NAMELESS, folder)


def _imports_in(file: Path) -> Iterator[_Import]:
    try:
        code = _NOISE.sub("", file.read_text("utf-8-sig", "replace")).replace("\\\n", " ")
    except OSError:
        return  # Python says what is wrong with it, if it is ever imported.
    for dots, origin, names in _IMPORT.findall(code):
        for words in filter(None, map(str.split, names.partition(";")[0].strip("(").split(","))):
            if parts := list(filter(None, f"{origin}.{words[0]}".split("."))):
                yield _Import(len(dots), parts)


def _named_in(imports: Iterable[_Import], file: Path, top: Path) -> Package | None:
    """Find the folder above a file that these imports call by a name."""
    by_first: dict[str, list[list[str]]] = {}
    for one in imports:
        if not one.dots:
            by_first.setdefault(one.parts[0], []).append(one.parts)
    for first, paths in by_first.items():
        if _is_installed(first, top) or _is_beside(first, paths, file.parent):
            continue
        if folder := next((up for up in file.parents if up.name == first and _fits(up, paths)), None):
            return Package(first, folder)
        if file.is_relative_to(top) and not (top / first).is_dir() and not (top / "src" / first).is_dir():
            names = {_name_of(top, parts) for parts in paths}
            if len(names) == 1 and (name := names.pop()):
                return Package(name, top)
    return None


def _is_installed(name: str, top: Path) -> bool:
    places = [place for place in sys.path if place and Path(place) != top]
    return name in sys.stdlib_module_names or name in sys.modules or bool(PathFinder.find_spec(name, places))


def _is_beside(name: str, paths: list[list[str]], folder: Path) -> bool:
    """In mybot/mybot.py, `mybot.aim.pick` can only mean the folder."""
    return (folder / name).is_dir() or (_has(folder, name) and all(len(parts) < 3 for parts in paths))


def _has(folder: Path, name: str) -> bool:
    return (folder / f"{name}.py").is_file() or (folder / name).is_dir()


def _fits(folder: Path, paths: list[list[str]]) -> bool:
    return (folder / "__init__.py").exists() or any(_has(folder, parts[1]) for parts in paths if parts[1:])


def _name_of(top: Path, parts: list[str]) -> str | None:
    """Give what an import calls the top folder, if it goes on to something that is in there."""
    for at in range(1, min(len(parts), 3)):
        if _has(top, parts[at]):
            return ".".join(parts[:at])
    start = top / "__init__.py"
    if len(parts) == 2 and start.is_file() and parts[1] in re.findall(r"\w+", start.read_text("latin-1")):
        return parts[0]
    return None
