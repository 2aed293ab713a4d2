"""A file that might be the bot, and the signs that all languages share."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import Literal, NamedTuple

from ..paths import listed

Language = Literal["python", "javascript", "c", "cpp", "java", "rust", "other"]

# Beyond this a source is a generated table, with any code at its ends.
MAX_SCANNED = 2**19
_PROTOCOL = re.compile(rb"""suggestion|place_fleet|["'](?:prompt|fire|want)\b""")
_ASIDE_FOLDERS = frozenset(
    {"test", "tests", "testing", "spec", "bench", "benches", "benchmarks", "example", "examples", "docs"}
    | {"old", "draft", "drafts", "backup", "backups", "archive", "старое", "черновики", "тесты"}
)
_ASIDE_WORDS = frozenset(
    {"test", "tests", "spec", "bench", "benchmark", "conftest", "setup", "config"}
    | {"old", "draft", "backup", "bak", "copy", "копия", "старый", "черновик", "тест"}
)
_WORD = re.compile(r"[A-ZА-ЯЁ]?[a-zа-яё]+|[A-ZА-ЯЁ]+(?![a-zа-яё])")
# What is not closed runs to the end, so that nothing is scanned twice.
C_NOISE = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|R"\((?s:.*?)(?:\)"|\Z)'
    r"""|"(?:[^"\\\n]++|\\(?s:.))*+"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"""
)


class Evidence(IntEnum):
    NONE = 0
    SOME = 1  # It may well be the bot, but gives way to a source that plainly is.
    PLAYS = 2  # It is a `Bot` class, or a program that uses the protocol's words.


class Candidate(NamedTuple):
    language: Language
    file: str
    evidence: Evidence
    kind: str = ""  # The class, in Python and Java.
    named: bool = False  # The project itself says that this is where it starts.
    run: str | None = None
    trouble: str = ""  # Why it cannot be used as it is, and what to do.


def text_of(data: bytes) -> str:
    if len(data) > MAX_SCANNED:
        data = data[: MAX_SCANNED // 2] + b"\n" + data[-MAX_SCANNED // 2 :]
    return data.decode(errors="replace")


def speaks(data: bytes) -> bool:
    return _PROTOCOL.search(data) is not None


def stem_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def has_usual_name(path: str) -> bool:
    return stem_of(path).lower() in ("bot", "main", "__main__", "index")


def is_aside(path: str) -> bool:
    """Say whether it is named as a test, a draft or a tool's settings are."""
    folders = path.lower().split("/")[:-1]
    if path.endswith(".java") and "java" in folders:  # Below that are packages, such as org/example.
        folders = folders[: folders.index("java")]
    words = {word.lower() for word in _WORD.findall(stem_of(path))}
    return not (_ASIDE_FOLDERS.isdisjoint(folders) and _ASIDE_WORDS.isdisjoint(words))


def distance(path: str, other: str) -> tuple[int, int]:
    """Measure how far a file is from `other`. It is least in the same folder."""
    shared = posixpath.commonprefix([path.split("/")[:-1], other.split("/")[:-1]])
    return -len(shared), path.count("/")


def setting(key: str, value: str) -> str:
    """Give a line of bot.toml."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def reached(starts: Iterable[str], edges: Mapping[str, Collection[str]]) -> set[str]:
    found = set(starts)
    ahead = list(found)
    while ahead:
        new = set(edges.get(ahead.pop(), ())) - found
        found |= new
        ahead += new
    return found


def evidence_of_mains(sources: Mapping[str, bytes], mains: Collection[str]) -> dict[str, Evidence]:
    """Weigh each `main` of a compiled language, in which the protocol may be in another file."""
    speaking = {path for path, data in sources.items() if speaks(data)}
    helped = not speaking.issubset(mains)
    alone = all(is_aside(path) for path in speaking.intersection(mains))
    return {
        path: Evidence.PLAYS
        if path in speaking or (helped and (alone or has_usual_name(path)))
        else Evidence.NONE
        for path in mains
    }


class Script(NamedTuple):
    imports: Collection[str]  # The bot's own files.
    reads: bool  # From standard input.
    speaks: bool
    starts: bool  # It does more than define things.


def playing_scripts(scripts: Mapping[str, Script]) -> set[str]:
    """Give the scripts that read prompts when they are run, by themselves or through a module."""
    importers = defaultdict(list)
    for path, script in scripts.items():
        for imported in script.imports:
            importers[imported].append(path)
    programs = {
        path for path, script in scripts.items() if script.starts or all(map(is_aside, importers[path]))
    }
    readers = {path for path, script in scripts.items() if script.reads}
    # One that imports a whole bot is a tool for trying it, unless the names say otherwise.
    through_modules = reached(readers - programs, importers)
    through_any = reached((path for path in readers if not has_usual_name(path)), importers)
    playing = readers | through_modules | set(filter(has_usual_name, through_any))
    return programs & playing & reached((path for path in scripts if scripts[path].speaks), importers)


def without_main(language: Language, sources: Mapping[str, bytes], main: str) -> Candidate:
    evidence = Evidence.SOME if any(map(speaks, sources.values())) else Evidence.NONE
    trouble = f"there is no {main} in {listed(sources)}; hand in the file that has it too"
    return Candidate(language, min(sources), evidence, trouble=trouble)
