"""Scripts with #!, jars, and what is only known well enough to tell its author what to do."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator

from ..archives import is_archive
from ..bounds import Files
from ..paths import shown
from ..sources import CPP, JAVASCRIPT, C
from .candidates import Candidate, Evidence, has_usual_name, is_aside, setting, speaks

RECOGNISED = (".py", ".java", ".rs", *JAVASCRIPT, *C, *CPP)
_INTERPRETER = re.compile(rb"#! ?/(?:\S*/)?(?:env +(?:-S +)?)?([\w.+-]+(?: +[\w.=-]+)*) *\n")
# The language, and the commands that build and run a file in it.
_COMMANDS = {
    ".go": ("Go", "go build -o bot {folder}/*.go", "./bot"),
    ".cs": ("C#", "mcs -out:bot.exe {folder}/*.cs", "mono bot.exe"),
    ".kt": ("Kotlin", "kotlinc {folder}/*.kt -include-runtime -d bot.jar", "java -jar bot.jar"),
    ".hs": ("Haskell", "ghc -O2 -o bot {file}", "./bot"),
    ".pas": ("Pascal", "fpc -O2 -o./bot {file}", "./bot"),
    ".swift": ("Swift", "swiftc -O -o bot {folder}/*.swift", "./bot"),
    ".ts": ("TypeScript", "", "node --experimental-strip-types {file}"),
    ".rb": ("Ruby", "", "ruby {file}"),
    ".pl": ("Perl", "", "perl {file}"),
    ".php": ("PHP", "", "php {file}"),
    ".lua": ("Lua", "", "lua {file}"),
    ".r": ("R", "", "Rscript {file}"),
    ".jl": ("Julia", "", "julia {file}"),
    ".sh": ("shell", "", "bash {file}"),
}
_DOCUMENT = "is a document; hand in the source files themselves, saved as plain text"
_COMPILED = "is compiled for another system; hand in its source files, and the arena builds them"
_ADVICE = {
    ".ipynb": "is a notebook in which no bot was found; hand it in alone, or put the bot's code in bot.py",
    ".class": "is compiled; hand in the .java files, or a jar",
    ".pyc": "is compiled; hand in the .py files",
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".pdf", ".pages"), _DOCUMENT),
    **dict.fromkeys((".exe", ".dll"), _COMPILED),
}


def _argument(path: str) -> str:
    return shlex.quote(f"./{path}" if path.startswith(("-", "@")) else path)


def candidates(files: Files) -> Iterator[Candidate]:
    by_ending = defaultdict(list)
    for path, data in files.items():
        ending = posixpath.splitext(path)[1].lower()
        if path.endswith(RECOGNISED):
            continue
        if ending == ".jar":
            evidence = Evidence.SOME if has_usual_name(path) else Evidence.NONE
            yield Candidate("java", path, evidence, run=f"java -jar {_argument(path)}")
        elif interpreter := _INTERPRETER.match(data[:200]):
            # By the interpreter's name alone, since its path is that of the author's machine.
            run = f"{interpreter[1].decode()} {_argument(path)}"
            yield Candidate("other", path, Evidence.PLAYS if speaks(data) else Evidence.NONE, run=run)
        elif ending in _COMMANDS or ending == ".ipynb":
            by_ending[ending].append(path)
    for ending, paths in by_ending.items():
        path = min(
            paths, key=lambda path: (is_aside(path), not has_usual_name(path), not speaks(files[path]), path)
        )
        # These two are often sent with what was made from them.
        most = Evidence.SOME if ending in (".ts", ".ipynb") else Evidence.PLAYS
        evidence = most if any(speaks(files[path]) for path in paths) else Evidence.NONE
        yield Candidate("other", path, evidence, trouble=advice_on(path, files[path]))


def advice_on(path: str, data: bytes) -> str:
    """Empty if nothing is known of such a file."""
    rest, ending = posixpath.splitext(path)
    ending, file = ending.lower(), shown(path)
    if ending in _COMMANDS:
        language, *commands = _COMMANDS[ending]
        places = {"file": _argument(path), "folder": _argument(posixpath.dirname(path) or ".")}
        lines = [
            setting(key, text.format(**places))
            for key, text in zip(("build", "run"), commands, strict=True)
            if text
        ]
        return "\n  ".join(
            [
                f"{file} is {language}, which needs a bot.toml; if the arena's workers have its tools, write",
                *lines,
            ]
        )
    if ending in _ADVICE:
        return f"{file} {_ADVICE[ending]}"
    if ending in RECOGNISED or (ending == ".txt" and rest.endswith(RECOGNISED)):
        return (
            f"{file} has the wrong ending; rename it to {shown(rest if ending == '.txt' else rest + ending)}"
        )
    if data.startswith(b"\x7fELF"):
        run = setting("run", shlex.quote(f"./{path}"))
        return f"{file} is compiled; hand in its source files, or add a bot.toml with\n  {run}"
    if data.startswith((b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")):
        return f"{file} {_COMPILED}"
    if is_archive(path, data):
        return f"{file} is an archive among other files; hand it in alone, or unpack it first"
    return ""
