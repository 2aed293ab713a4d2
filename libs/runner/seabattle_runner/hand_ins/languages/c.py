"""C and C++, which may be mixed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from ..bounds import Files
from ..sources import CPP, HEADERS, C
from .candidates import (
    C_NOISE,
    Candidate,
    distance,
    evidence_of_mains,
    is_aside,
    reached,
    stem_of,
    text_of,
    without_main,
)

_MAIN = re.compile(r"(?:^|\b(?:int|int32_t|signed|void|auto)[ \t]++)main\s*+\((?![^()]{0,200}+\)\s*+;)", re.M)
_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(if|endif)", re.MULTILINE)
_INCLUDE = re.compile(r'^[ \t]*+#[ \t]*+include[ \t]*+["<]([^">\n]{1,200})', re.MULTILINE)
_STANDARD = frozenset(
    f"{name}.h"
    for name in (
        *("assert", "ctype", "endian", "errno", "features", "float", "limits", "locale", "math", "pthread"),
        *("sched", "signal", "stddef", "stdint", "stdio", "stdlib", "string", "strings", "time", "unistd"),
    )
)
_OWN_INCLUDE = re.compile(
    r'^[ \t]*+#[ \t]*+include[ \t]*+(?:"|<(?=[^>/\n]*+/))([^">\n]{1,200})', re.MULTILINE
)


def _sources(files: Files) -> Files:
    return {path: data for path, data in files.items() if path.endswith((*C, *CPP, *HEADERS))}


def _mains(sources: Files) -> set[str]:
    headers = {stem_of(path) for path in sources if path.endswith(HEADERS)}
    mains, modules = set(), set()
    for path, data in sources.items():
        if b"main" in data and not path.endswith(HEADERS):
            code = C_NOISE.sub(" ", text_of(data))
            if main := _MAIN.search(code):
                mains.add(path)
                # A module with a test of its own under #ifdef.
                directives = _DIRECTIVE.findall(code, 0, main.start())
                if directives.count("if") > directives.count("endif") and stem_of(path) in headers:
                    modules.add(path)
    return mains - modules or mains


def candidates(files: Files) -> Iterator[Candidate]:
    sources = _sources(files)
    mains = _mains(sources)
    for path, evidence in evidence_of_mains(sources, mains).items():
        yield Candidate("c" if path.endswith(C) else "cpp", path, evidence)
    if sources and not mains:
        yield without_main(
            "cpp" if any(path.endswith(CPP) for path in sources) else "c", sources, "int main()"
        )


def compiled_with(files: Files, main: str) -> tuple[str, ...]:
    sources = _sources(files)
    mains = _mains(sources)
    by_name = defaultdict(list)
    for path in sorted(sources, key=lambda path: distance(path, main)):
        by_name[posixpath.basename(path)].append(path)
    units = {path for path in sources if not path.endswith(HEADERS)} - mains
    if len(mains) > 1:  # Another program may have its own copies of the modules.
        units = {path for path in units if by_name[posixpath.basename(path)][0] == path}
    includes = {
        path: {
            found
            for name in _INCLUDE.findall(text_of(data))
            for found in by_name.get(posixpath.basename(name), [])[:1]
        }
        for path, data in sources.items()
    }
    roots = {main, *(path for path in units if not is_aside(path))}
    included = reached((found for path in roots for found in includes[path]), includes)
    # hit_test.cpp is no test if the bot includes hit_test.h.
    wanted = {stem_of(path) for path in included} - {stem_of(path) for path in roots}
    roots |= {path for path in units if stem_of(path) in wanted}
    return tuple(sorted(roots - included | {main}))


def hiding_folders(files: Files) -> tuple[str, ...]:
    """Give the folders whose own `time.h` or the like must not stand in for the system's.

    She includes such a header as `"time.h"` or `<sea/time.h>`.
    """
    written = {name for data in _sources(files).values() for name in _OWN_INCLUDE.findall(text_of(data))}
    names = {posixpath.basename(name) for name in written if not name.startswith("sys/")} & _STANDARD
    return tuple(sorted({posixpath.dirname(path) for path in files if posixpath.basename(path) in names}))
