"""Python: subclasses of the SDK's `Bot`, and programs."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator

from ..bounds import Files
from .candidates import (
    Candidate,
    Evidence,
    Script,
    has_usual_name,
    is_aside,
    playing_scripts,
    reached,
    speaks,
    text_of,
)

_SDK = "the SDK"  # Stands for any of its classes. No `file:Class` is spelt so.
_SDK_CLASSES = ("Bot", "PolicyBot", "Hunter", "Admiral", "RandomBot", "SharedAdmiral")
_NOT_HERS = sys.stdlib_module_names | {"seabattle_sdk", "seabattle_bots", "seabattle_engine", "numpy"}
_NOISE = re.compile(
    r"#.*|"
    + "|".join(
        rf"{q * 3}(?:[^{q}\\]++|\\(?s:.)|{q}(?!{q * 2}))*+{q}{{0,3}}|{q}(?:[^{q}\\\n]++|\\(?s:.))*+{q}?"
        for q in "\"'"
    )
)
_CLASS = re.compile(
    r"^class +(\w++)(?:\[[^\]\n]*+\])? *+(?:\(([^()]{0,300}+)\))?(.*+(?:\n(?!\S).*+)*+)", re.M
)
_IMPORT = re.compile(r"^[ \t]*+(?:from +([\w.]++) +)?import\b *+(\([^()]*+|.*+)", re.MULTILINE)
_RUN = re.compile(r"\brun\(\s*+(?:bot *= *|lambda *: *)?([\w.]++)")
_READS = re.compile(r"\b(?:stdin|fileinput)\b|\binput *+\(|(?:open|read)\(0\b")
_STARTS = re.compile(
    r"^(?:if\W++__name__|(?:for|while)\b|(?!print\b)\w++\(|asyncio\.run|sys\.exit)", re.MULTILINE
)
_PLAYS = re.compile(r"\bdef (?:fire|fire_salvo|place_fleet|move_dutchman)\b")
_ABSTRACT = re.compile(r"^_|^Base|^Abstract|Base$|Mixin$")


class _Module:
    def __init__(self, data: bytes) -> None:
        self.code = code = _NOISE.sub(" ", text_of(data)).replace("\\\n", " ")
        self.mentions_us = "seabattle_" in code
        self.bases: dict[str, list[str]] = {}
        self.with_moves = set()
        for name, bases, body in _CLASS.findall(code):
            written = [base.strip() for base in bases.split(",")]
            # A notebook adds to a class by `class MyBot(MyBot)`.
            self.bases[name] = self.bases[name] if written == [name] and name in self.bases else written
            if _PLAYS.search(body):
                self.with_moves.add(name)
        # What each name here stands for, as a dotted path.
        self.names: dict[str, str] = {}
        self.imported = set()
        self.is_relative = False
        for origin, names in _IMPORT.findall(code):
            self.is_relative |= origin.startswith(".")
            for words in filter(None, map(str.split, names.partition(";")[0].strip("(").split(","))):
                self.names[words[-1]] = f"{origin[-200:]}.{words[0]}".strip(".")
                self.imported.add(self.names[words[-1]])


class _Project:
    def __init__(self, files: Files) -> None:
        self.modules = {path: _Module(data) for path, data in files.items() if path.endswith(".py")}
        self._by_dotted: dict[str, str] = {}
        self._by_class: dict[str, str] = {}
        for path in sorted(self.modules, key=lambda path: (is_aside(path), path.count("/"), path)):
            parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
            for start in range(len(parts)):
                self._by_dotted.setdefault(".".join(parts[start:]), path)
            for name in self.modules[path].bases:
                self._by_class.setdefault(name, f"{path}:{name}")

    def file_of(self, dotted: str, importer: str) -> str | None:
        beside = posixpath.join(posixpath.dirname(importer), dotted.replace(".", "/") + ".py")
        if beside in self.modules:
            return beside
        # A package that was the top folder has lost its name, by which it may still import itself.
        first, *rest = dotted.split(".", 2)
        inside = [] if first in _NOT_HERS else [".".join(rest), *rest[1:]]
        return next(filter(None, map(self._by_dotted.get, (dotted, *inside))), None)

    def imports_of(self, path: str) -> set[str]:
        dotted = {name for whole in self.modules[path].imported for name in (whole, whole.rpartition(".")[0])}
        return {file for name in dotted if (file := self.file_of(name, path)) and file != path}

    def class_of(self, written: str, path: str, heir: str = "") -> str | None:
        """Resolve a name in this file to `file:Class` or `_SDK`. `class Bot(Bot)` does not mean itself."""
        module = self.modules[path]
        if written in module.bases and written != heir:
            return f"{path}:{written}"
        first, dot, rest = written.partition(".")
        origin, _, name = (module.names.get(first, first) + dot + rest).rpartition(".")
        if origin.startswith(("seabattle_sdk", "seabattle_bots")):
            return _SDK if name in _SDK_CLASSES else None
        file = self.file_of(origin, path)
        if file and name in self.modules[file].bases:
            return f"{file}:{name}"
        if (
            origin
            and not file
            and (origin in _NOT_HERS or "." in origin or "__init__.py" not in self.modules)
        ):
            return None
        # It came by `import *` or through another module, or its import was forgotten.
        if name in _SDK_CLASSES and (module.mentions_us or name not in self._by_class):
            return _SDK
        return self._by_class.get(name)

    def bot_classes(self) -> Iterator[Candidate]:
        heirs = defaultdict(set)
        for path, module in self.modules.items():
            for name, bases in module.bases.items():
                for base in filter(None, bases):
                    heirs[self.class_of(base, path, name) or ""].add(f"{path}:{name}")
        bots = reached([_SDK], heirs) - {_SDK}
        runners = defaultdict(list)
        for path, module in self.modules.items():
            for written in set(_RUN.findall(module.code)):
                if (bot := self.class_of(written, path)) in bots and (
                    bot.startswith(path) or not is_aside(path)
                ):
                    runners[bot].append(path)
        settled = {bot.rpartition(":")[0] for bot in runners}
        rivals = {bot for bot in bots if bot in runners or not self._is_only_a_base(bot, heirs[bot])}
        for bot in sorted(bots):
            path, _, name = bot.rpartition(":")
            plays = bot in runners or (bot in rivals and path not in settled)
            named = any(map(has_usual_name, runners.get(bot, ())))
            yield Candidate("python", path, Evidence.PLAYS if plays else Evidence.SOME, name, named)

    def _is_only_a_base(self, bot: str, heirs: set[str]) -> bool:
        path, _, name = bot.rpartition(":")
        files = {heir.rpartition(":")[0] for heir in heirs}
        if path in files or name.startswith("_"):
            return True
        if all(map(is_aside, files)):
            return False
        return (
            not has_usual_name(path)
            or name not in self.modules[path].with_moves
            or bool(_ABSTRACT.search(name))
        )


def candidates(files: Files) -> Iterator[Candidate]:
    project = _Project(files)
    classes = list(project.bot_classes())
    yield from classes
    scripts = {
        path: Script(
            project.imports_of(path),
            bool(_READS.search(module.code)),
            speaks(files[path]),
            bool(_STARTS.search(module.code)),
        )
        for path, module in project.modules.items()
    }
    playing = playing_scripts(scripts)
    for path in scripts.keys() - {found.file for found in classes}:
        yield Candidate("python", path, Evidence.PLAYS if path in playing else Evidence.NONE)


def needs_loading(files: Files, script: str) -> bool:
    """Say whether a program imports files of hers that `python script.py` would not find."""
    project, folder = _Project(files), posixpath.dirname(script)
    beside = {
        path.removeprefix(f"{folder}/") for path in files if not folder or path.startswith(f"{folder}/")
    }
    names = {path.partition("/")[0].removesuffix(".py") for path in beside} | _NOT_HERS
    module = project.modules[script]
    return module.is_relative or any(
        whole.partition(".")[0] not in names
        and (project.file_of(whole, script) or project.file_of(whole.rpartition(".")[0], script))
        for whole in module.imported
    )


def names_in(data: bytes) -> list[str]:
    """Give the names that `file.py:Name` could mean."""
    module = _Module(data)
    return [*module.bases, *module.names, *re.findall(r"^(\w++) *+=", module.code, re.MULTILINE)]
