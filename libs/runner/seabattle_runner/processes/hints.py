"""What to tell an author whose bot or build has failed because a sandbox is not her own machine."""

import re
import sys
from collections.abc import Callable

from ..python_packages import useful_packages
from ..sandbox.limits import Sandbox

_LAST_CHARACTERS = 4096
_WHOLE_FOLDER = "hand in or name the whole folder, and not one file"
_UNWRITABLE = re.compile(
    r"[Rr]ead-only file system|EROFS|ReadOnlyFilesystem|readonly database|unable to open database file"
    r"|[Pp]ermission denied|AccessDeniedException"
)
_PYTHONS = re.compile(r"No module named '([\w.]{1,100})'")
_NO_FILE = re.compile(r"FileNotFoundError|ENOENT|FileNotFoundException|NoSuchFileException")
_NODES = re.compile(r"Cannot find (?:module|package) '([^'\n]{1,200})'")
_REQUIRED_MODULE = re.compile(
    r"ERR_REQUIRE_ESM|Unexpected token 'export'|Cannot use import statement outside"
)
_NOT_FETCHED = "nothing can be downloaded, so hand in a library's source with your own"
_OF_BUILDS = {
    r"fatal error: '?([^\s:']{1,200})(?:: No such file|' file not found)": "header",
    r"error: package ([\w.]{1,200}) does not exist": "package",
    r"(?:find crate for|missing crate|undeclared crate or module|unlinked crate|missing a crate named"
    r"|file not found for module|no matching package named) `([\w-]{1,100})`": "crate or module",
}
_NEWER_RUST = {
    r"argument for `--edition` must be|edition \d+ is unstable|older than the `\d+` edition"
    r"|requires edition \d|feature `edition\d+` is required": (
        'for the edition in Cargo.toml. Write edition = "2021" there'
    ),
    r"requires rustc \d": "for the rust-version in Cargo.toml. Take that line out",
    r"lock file version": "for this Cargo.lock. Leave that file out",
    r"error\[E0658\]": "for a feature that the bot uses, or no stable Rust has it. Do without that feature",
}


def hint_for_crash(last_words: str, sandbox: Sandbox | None) -> str | None:
    if sandbox is None:
        return None
    words = last_words[-_LAST_CHARACTERS:]
    hints: dict[re.Pattern[str], Callable[[re.Match[str]], str | None]] = {
        _PYTHONS: lambda found: _for_python(found[1]),
        _NODES: lambda found: _for_node(found[1]),
        _REQUIRED_MODULE: lambda _: (
            "this Node.js cannot load that file as a module. Load it with import, and not with require, "
            'and write no "type": "commonjs" in package.json'
        ),
        _NO_FILE: lambda _: (
            "a bot has only the files that were handed in, and starts among them. A top folder that held "
            "them all was taken off, so leave it out of a path, or begin the path at the bot's own file"
        ),
        _UNWRITABLE: lambda _: (
            f"a bot may write only in /tmp, which holds {sandbox.limits.scratch_mb:,} MB and is lost when "
            "the bot ends. Its own folder is read-only. To keep a log, print it: that is kept with each game"
        ),
    }
    # The last error is the one that it died of.
    errors = [found for pattern in hints for found in pattern.finditer(words)]
    last = max(errors, key=lambda found: found.start(), default=None)
    return hints[last.re](last) if last else None


def _for_python(module: str) -> str | None:
    first, dot, _ = module.partition(".")
    if first in sys.stdlib_module_names or first in useful_packages():
        return None
    if dot:  # Its package was found.
        return f"{module.rpartition('.')[2]}.py is not among the bot's files; {_WHOLE_FOLDER}"
    return (
        f"there is no package {first} here, and no {first}.py beside the bot. If that file is yours, "
        f"{_WHOLE_FOLDER}. Nothing can be installed: a bot has the standard library, "
        f"{', '.join(useful_packages())}"
    )


def _for_node(module: str) -> str:
    if module.startswith((".", "/")) or module.endswith((".js", ".mjs", ".cjs", ".json")):
        return (
            f"{module.removeprefix('/bot/')} is not among the bot's files; {_WHOLE_FOLDER}. "
            "A name's capitals must match, and import needs its ending too"
        )
    return (
        f"there is no package {module} here: a bot has only Node's own modules, and node_modules is "
        "left out. Copy what it needs among its own files, or bundle it into one"
    )


def hint_for_build(log: str) -> str | None:
    for pattern, kind in _OF_BUILDS.items():
        if found := re.search(pattern, log):
            return (
                f"The {kind} {found[1]} is neither on this machine nor among the bot's files. "
                f"If it is yours, {_WHOLE_FOLDER}. Otherwise {_NOT_FETCHED}."
            )
    return None


def cure_for_old_rust(log: str) -> str | None:
    """Give the words that follow "it is too old", if the log shows that."""
    return next((cure for pattern, cure in _NEWER_RUST.items() if re.search(pattern, log)), None)
