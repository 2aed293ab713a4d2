"""Java, in any layout of folders, since javac is given each file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from ..bounds import Files
from .candidates import (
    C_NOISE,
    Candidate,
    distance,
    evidence_of_mains,
    reached,
    stem_of,
    text_of,
    without_main,
)

_PACKAGE = re.compile(r"\bpackage\s++([\w.]{1,300}+)\s*+;")
_TOKEN = re.compile(
    r"(?P<brace>[{}])|\b(?P<public>public)\b|\bvoid\s++(?P<main>main)\s*+\("
    r"|(?<![.\w])(?:class|interface|enum|record(?=\s++\w++\s*+[(<]))\s++(?P<type>\w{1,100}+)"
)
_MAX_NESTING = 8


class JavaFile:
    def __init__(self, path: str, data: bytes) -> None:
        self._path = path
        code = C_NOISE.sub(" ", text_of(data))
        self.package = found[1] if (found := _PACKAGE.search(code)) else ""
        self.public = ""  # The type that the file must be named for.
        self.outer: set[str] = set()
        self.declared: set[str] = set()
        mains = []
        inside: list[str] = []
        opening, public = "", False
        for token in _TOKEN.finditer(code):
            if token["public"]:
                public = True
            elif token["type"]:
                opening = token["type"]
                self.declared.add(opening)
                if not inside:
                    self.outer.add(opening)
                    self.public = self.public or (opening if public else "")
            elif token["main"]:
                mains.append("$".join(filter(None, inside[:_MAX_NESTING])) or stem_of(path))
            else:
                if token["brace"] == "{":
                    inside.append(opening)
                elif inside:
                    inside.pop()
                opening, public = "", False
        # As `java Bot` would have it, the file's own class comes before any other in it.
        own = [name for name in mains if name == (self.public or stem_of(path))]
        self.mains = [f"{self.package}.{name}".lstrip(".") for name in dict.fromkeys(own or mains)]

    @property
    def package_root(self) -> str | None:
        """The folder above its package's folders, if it is in them."""
        folder, ending = "/" + posixpath.dirname(self._path), "/" + self.package.replace(".", "/")
        return folder.removesuffix(ending)[1:] if self.package and folder.endswith(ending) else None


def _sources(files: Files) -> Files:
    return {path: data for path, data in files.items() if path.endswith(".java")}


def candidates(files: Files) -> Iterator[Candidate]:
    sources = _sources(files)
    mains = {path: names for path, data in sources.items() if (names := JavaFile(path, data).mains)}
    for path, evidence in evidence_of_mains(sources, mains).items():
        yield from (Candidate("java", path, evidence, name) for name in mains[path])
    if sources and not mains:
        yield without_main("java", sources, "public static void main(String[] args)")


def compiled_with(files: Files, main: str) -> tuple[str, ...]:
    """Give the files that the main one leads to by names, as javac finds them. So tests are left out."""
    read = {path: JavaFile(path, data) for path, data in _sources(files).items()}
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(
        read,
        key=lambda path: (path != main, stem_of(path) not in read[path].outer, distance(path, main), path),
    ):
        for name in read[path].outer or [stem_of(path)]:
            homes[name].setdefault(read[path].package, path)
    # A file leads to names, and a name to files. Names in strings count, for the sake of Class.forName.
    edges = {name: set(paths.values()) for name, paths in homes.items()}
    for path, file in read.items():
        code = C_NOISE.sub(lambda noise: "" if noise[0][0] == "/" else noise[0], text_of(files[path]))
        words = set(re.findall(r"\w+", code)) - file.declared
        edges[path] = {word for word in words if word in homes}
    return tuple(sorted(reached([main], edges) & read.keys()))
