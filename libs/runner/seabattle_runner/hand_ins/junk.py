"""What systems, editors and tools leave in a bot's folder, and is no part of the bot."""

import re
from collections.abc import Collection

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
    """As far as the path alone tells."""
    return any(
        part in _NAMES or part.startswith(_BEGINNINGS) or part.endswith(_ENDINGS)
        for part in set(_SLASH.split(path.lower()))
    )


def junk_among(names: Collection[str]) -> set[str]:
    """Those of one folder's names that their neighbours show to be junk."""
    return {name for sign, junk in _BESIDE.items() if sign in names for name in junk if name in names}


def may_be_junk(path: str) -> bool:
    """Whether `junk_among` could ever take it."""
    return not _DOUBTFUL.isdisjoint(path.split("/"))


def is_write_up(path: str) -> bool:
    """A report or a README. Beside code it is kept, since the bot might read it."""
    return bool(_WRITE_UP.fullmatch(path.rpartition("/")[2]))
