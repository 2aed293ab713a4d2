"""From what an archive or a folder lists to the files that are kept. Nothing is read until it all fits."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from seabattle_errors import InputError

from .bounds import Bounds, Files, Tally
from .paths import MAX_PATH_BYTES, check_inside, name_text, safe_path, shown

# In lower case. Each is junk wherever it is, with all that is under it.
_NAMES = frozenset(
    {
        *("__macosx", ".ds_store", ".appledouble", ".spotlight-v100", ".fseventsd", ".trashes", "icon\r"),
        *("thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", ".directory"),
        *(".git", ".hg", ".svn", ".idea", ".vscode", ".vs", ".history", ".ipynb_checkpoints"),
        *(".venv", "venv", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"),
        *(".tox", ".nox", ".seabattle", "node_modules", ".gradle", "cmakefiles"),
    }
)
_BEGINNINGS = ("._", ".#", "~$", ".~lock.", "cmake-build-")
_ENDINGS = ("~", ".swp", ".swo", ".dsym", ".egg-info", ":zone.identifier")
# Only the environment's own parts, since `python -m venv .` puts them beside the bot.
_ENVIRONMENT = frozenset(
    {"bin", "etc", "include", "lib", "lib64", "man", "share", "Include", "Lib", "Scripts"}
    | {".gitignore", ".lock", "CACHEDIR.TAG"}
)
# A name, and those that are junk in the same folder.
_BESIDE = {
    "pyvenv.cfg": _ENVIRONMENT | {"pyvenv.cfg"},
    "conda-meta": _ENVIRONMENT | {"conda-meta", "compiler_compat", "sbin", "ssl", "DLLs", "Library", "Tools"},
    "Cargo.toml": frozenset({"target"}),
    "CMakeCache.txt": frozenset({"CMakeCache.txt", "cmake_install.cmake", "_deps"}),
}
_DOUBTFUL = frozenset[str]().union(*_BESIDE.values())
_SLASH = re.compile(r"[/\\]+")
_WRITE_UP = re.compile(r"readme(\.txt)?|.*\.(pdf|docx?|odt|rtf|pages|pptx?|md|png|jpe?g)", re.IGNORECASE)


def is_junk(path: str) -> bool:
    """Say whether a file is junk, as far as its path alone tells."""
    return any(
        part in _NAMES or part.startswith(_BEGINNINGS) or part.endswith(_ENDINGS)
        for part in set(_SLASH.split(path.lower()))
    )


def junk_among(names: Collection[str]) -> set[str]:
    """Give those of one folder's names that their neighbours show to be junk."""
    return {name for sign, junk in _BESIDE.items() if sign in names for name in junk if name in names}


def may_be_junk(path: str) -> bool:
    """Say whether `junk_among` could ever take it."""
    return not _DOUBTFUL.isdisjoint(path.split("/"))


def is_write_up(path: str) -> bool:
    """Say whether a file is a report or a README. Beside code it is kept, since the bot might read it."""
    return bool(_WRITE_UP.fullmatch(path.rpartition("/")[2]))


Kind = Literal["file", "folder", "link", "device"]
_MAX_WRITTEN = 4 * MAX_PATH_BYTES
_MAX_HOPS = 16


class Member(NamedTuple):
    path: str  # As it was written.
    kind: Kind
    size: int
    read: Callable[[], bytes]  # Exactly `size` bytes, or an error. A link gives its target.
    place: int  # Files are read in this order, and those with one place have one content.


_Folder: TypeAlias = "dict[str, _Folder | Member]"


def leads_outside(source: str, path: str, target: str, of: str = "it") -> InputError:
    return InputError(
        f"in {source}, {shown(path)} is a link to {shown(target)}, which is outside {of}; "
        "put a copy there instead"
    )


def gathered(source: str, members: Iterable[Member], bounds: Bounds, *, whole: bool = False) -> Files:
    tree = _Tree(source, bounds, whole)
    for member in members:
        tree.add(member)
    kept = tree.kept()
    if not kept:
        only = f", but for {shown(tree.some_junk)} and the like, which are left out" if tree.some_junk else ""
        raise InputError(f"{source} is empty{only}; hand in the bot's source files")
    by_place = {member.place: member for member in kept.values()}
    contents = {place: by_place[place].read() for place in sorted(by_place)}
    return {path: contents[kept[path].place] for path in sorted(kept)}


class _Tree:
    def __init__(self, source: str, bounds: Bounds, whole: bool) -> None:
        self._source = source
        self._whole = whole
        self._many_authors = bounds.many_authors
        self._top: _Folder = {}
        # The first refuses a bomb at its header. The second knows all the junk, and counts links' copies.
        self._listed, self._kept = Tally(source, bounds), Tally(source, bounds)
        self.some_junk = ""

    def add(self, member: Member) -> None:
        self._listed.look_at()
        written = member.path.replace("\\", "/")
        if member.kind == "folder":
            check_inside(written.lstrip("/"), self._source)  # Dropbox lists the top folder as /.
            return
        if not self._whole and len(written) <= _MAX_WRITTEN and is_junk(written):
            check_inside(written, self._source)
            self.some_junk = self.some_junk or written
            return
        path = safe_path(written, self._source)
        if member.kind == "file" and (self._whole or not may_be_junk(path)):
            self._listed.keep(path, member.size)
        *folders, name = path.split("/")
        folder = self._top
        for depth, part in enumerate(folders, 1):
            self._listed.look_at(part not in folder)
            inner = folder.setdefault(part, {})
            if isinstance(inner, Member):
                raise self._clash("/".join(folders[:depth]))
            folder = inner
        if not name or isinstance(folder.get(name), dict):
            raise self._clash(path or ".")
        folder[name] = member  # Of two with one name the later wins, as when tar or unzip unpacks them.

    def _clash(self, path: str) -> InputError:
        return InputError(f"in {self._source}, {shown(path)} is both a file and a folder; rename one of them")

    def kept(self) -> dict[str, Member]:
        if not self._whole:
            self._prune(self._top)
        return dict(self._files([self._top], "", ()))

    def _prune(self, folder: _Folder) -> None:
        for name in sorted(junk_among(folder)):
            self.some_junk = self.some_junk or name
            del folder[name]
        for inner in folder.values():
            if isinstance(inner, dict):
                self._prune(inner)

    def _files(
        self, trail: list[_Folder], prefix: str, within: tuple[int, ...]
    ) -> Iterator[tuple[str, Member]]:
        """Yield the files under a folder.

        `trail` is the real way down to this folder. `within` has the ids of those being copied.
        """
        within = (*within, id(trail[-1]))
        for name, node in trail[-1].items():
            self._kept.look_at()
            path = safe_path(prefix + name, self._source)  # A link may have made it longer.
            if isinstance(node, dict):
                yield from self._files([*trail, node], f"{path}/", within)
                continue
            found = self._followed(trail, node, path) if node.kind == "link" else node
            if isinstance(found, list):
                if id(found[-1]) in within:
                    raise self._circle(path)
                yield from self._files(found, f"{path}/", within)
            elif found.kind == "file":
                self._kept.keep(path, found.size)
                yield path, found
            else:
                raise InputError(
                    f"in {self._source}, {shown(path)} is a device, a pipe or a socket; leave it out"
                )

    def _followed(self, start: list[_Folder], link: Member, path: str) -> list[_Folder] | Member:
        """Give a file, or the trail to a folder. A link to nothing, or to junk, gives an empty folder."""
        trail, ahead, hops = list(start), self._steps(link, path), 1
        while ahead:
            self._kept.look_at()
            part = ahead.pop()
            if part == "..":
                trail.pop()
                if not trail:
                    raise leads_outside(self._source, path, name_text(link.read()))
            elif isinstance(node := trail[-1].get(safe_path(part, self._source), {}), dict):
                trail.append(node)
            elif node.kind == "link":
                if (hops := hops + 1) > _MAX_HOPS:
                    raise self._circle(path)
                ahead += self._steps(node, path)
            elif ahead:
                trail.append({})
            else:
                return node
        return trail

    def _steps(self, link: Member, path: str) -> list[str]:
        """Split a link's target into its steps, with the last one first."""
        if link.size > _MAX_WRITTEN:
            raise InputError(
                f"in {self._source}, the link {shown(path)} is too long; put a copy there instead"
            )
        target = name_text(link.read()).replace("\\", "/")
        if target.startswith("/") or target[1:3] == ":/":
            raise leads_outside(self._source, path, target)
        steps = [part for part in reversed(target.split("/")) if part not in ("", ".")]
        if self._many_authors and ".." in steps:
            raise leads_outside(self._source, path, target, "its own folder")
        return steps

    def _circle(self, path: str) -> InputError:
        return InputError(f"in {self._source}, the link {shown(path)} goes round in a circle; leave it out")
