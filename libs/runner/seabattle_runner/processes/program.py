"""A local bot's command line, checked as far as it can be without running it."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from seabattle_errors import InputError
from seabattle_sdk.packages import package_of
from seabattle_sdk.parameters import ParameterError, read_parameters, split_target

from ..hand_ins.languages.javascript import has_bare_modules
from ..sandbox.limits import Sandbox
from .hints import hint_for_crash
from .module_syntax import node_options

# Our matrices are small, and after each of them numpy's idle threads would spin on every core.
ONE_THREAD = ("OPENBLAS_NUM_THREADS", "1")
SDK_MODULE, LOADING_MODULE = "seabattle_sdk.stdio", "seabattle_sdk.loading"
_SDK_TARGET = re.compile(r".+\.py:[^\W\d]\w*")
_MISPLACED = re.compile(r"[^\s=]+:\w+=\S*")
_SDK_CLASS = re.compile(r"^class (\w+)\((?:\w+\.)?Bot\)", re.MULTILINE)
_SOURCE_CHARACTERS = 1_000_000
_SCRIPT = re.compile(r"[^-].*\.(py|js|mjs|cjs|ts|rb|pl|php|lua|sh|jar|java|exe|dll|r|jl)", re.IGNORECASE)
_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*\"""")
_NEEDS_SHELL = re.compile(r"[|&;<>$`\n]|^\s*\w+=|^\s*(exec|cd) ")
_INTERPRETERS = {".py": sys.executable, ".js": "node", ".mjs": "node", ".sh": "sh"}


class ProgramError(InputError):
    """A bot cannot be started."""


class Program(NamedTuple):
    name: str
    argv: tuple[str, ...]
    folder: Path
    greets: bool = False  # An SDK bot says when its class has loaded.
    settings: tuple[tuple[str, str], ...] = ()  # Added to its environment.
    remark: str = ""  # Where the command may not mean what its writer thought.
    spread: int = 1  # Games share a process only once it has this many.
    sandbox: Sandbox | None = None

    @property
    def is_class(self) -> bool:
        """Whether its first process is our own SDK, with no other program around it."""
        return self.greets and self.argv[0] == sys.executable

    def explain(self, trouble: str, said: str) -> str:
        """Say why it cannot play, with what was run, and its last words."""
        lines = [
            f"cannot start {self.name}: {trouble}"
            + (", and said:" if said else "; a bot must keep reading its standard input")
        ]
        place = "a sandbox" if self.sandbox else self.folder
        lines += said.splitlines()
        if not self.remark and (hint := hint_for_crash(said, self.sandbox)):
            lines.append(f"[seabattle] {hint}")
        if not (said and self.sandbox):  # There the command is mostly ours, and its paths would only puzzle.
            lines.append(f"The command was {shlex.join(self.argv)[:500]}, in {place}")
        if self.remark:
            lines.append(f"Note that {self.remark}")
        return "\n  ".join(lines)


def sdk_program(name: str, target: str, folder: Path) -> Program:
    # -P keeps the bot's folder from hiding the standard library before the SDK is imported.
    return Program(name, (sys.executable, "-P", "-m", SDK_MODULE, target), folder, greets=True)


def class_in(command: str) -> tuple[str, str] | None:
    """Give the file of `file.py:Class`, and the class with any parameters. None for another command."""
    target, written = split_target(command)
    if not _SDK_TARGET.fullmatch(target):
        return None
    file, _, kind = target.rpartition(":")
    return file, f"{kind}:{written}" if written else kind


def check_parameters(name: str, command: str, folder: Path) -> None:
    """Refuse parameters that cannot be read, or that follow something other than a class."""
    try:
        read_parameters(split_target(command)[1])
    except ParameterError as error:
        raise ProgramError(f"cannot start {name}: {error}") from None
    if not class_in(command) and _MISPLACED.fullmatch(command) and not os.path.exists(folder / command):  # noqa: PTH110
        raise ProgramError(
            f"cannot start {name}: only a Python class takes parameters, as in bot.py:MyBot:edge=3, "
            f"and {command[:200]!r} names none"
        )


def needs_shell(command: str) -> bool:
    return _NEEDS_SHELL.search(_QUOTED.sub("", command)) is not None


def program_of(name: str, command: str, folder: Path) -> Program:
    """Work out what to run for a bot.

    `command` is `file.py:Class`, a file, or a command line. Paths start from `folder`.
    """
    command = command.strip()
    if "\0" in command:
        raise ProgramError(f"the command of {name} holds a NUL character")
    check_parameters(name, command, folder)
    if (named := class_in(command)) and SDK_MODULE not in command:
        path, kind = named
        _refuse_launcher(name, path, kind, folder)
        return sdk_program(name, f"{_existing(name, os.path.expanduser(path), folder)}:{kind}", folder)  # noqa: PTH111
    if meant := _meant_instead(command, folder):
        raise ProgramError(f"{command} is not a program that can play; did you mean {meant}?")
    if _is_file(folder / command):
        words = [command]
    elif needs_shell(command):
        return Program(name, ("/bin/sh", "-c", command), folder)
    else:
        try:
            words = [os.path.expanduser(word) for word in shlex.split(command)]  # noqa: PTH111
        except ValueError as error:
            raise ProgramError(f"cannot read the command of {name}, {command[:200]!r}: {error}") from None
    if not words:
        raise ProgramError(f"{name} has no command; write it as {name}=COMMAND")
    if len(words) > 1 and _SCRIPT.fullmatch(words[1]):
        _existing(name, words[1], folder)
    argv, remark = (*_argv_of(name, words[0], folder), *words[1:]), ""
    if "/" not in words[0] and _is_file(folder / words[0]) and argv[0] == shutil.which(words[0]):
        remark = f"{words[0]} means {argv[0]}, from the PATH; for the file here, write {name}=./{command}"
    elif len(words) == 2 and ":" in (meant := _meant_instead(words[1], folder) or ""):
        remark = f"{words[1]} seems only to define a class, which is written {name}={meant}"
    return Program(name, argv, folder, greets=SDK_MODULE in words, remark=remark)


def _refuse_launcher(name: str, path: str, kind: str, folder: Path) -> None:
    """Refuse `uv run bot.py:MyBot` and the like, where no file has that whole name."""
    launcher, _, file = path.rpartition(" ")
    if not launcher or _is_file(folder / os.path.expanduser(path)):  # noqa: PTH111
        return
    first, target = launcher.split()[0], f"{file}:{kind}"
    if shutil.which(first) or _is_file(folder / first) or _is_file(folder / file):
        python = launcher if re.search(r"python[\d.]*( -\w+)*$", launcher) else f"{launcher} python"
        raise ProgramError(
            f"cannot start {name}: {path[:200]!r} was read as one file's name, "
            f"and there is no such file in {folder}. "
            f"To run the class in seabattle's own Python, write {name}={target}. For another Python "
            f"that has seabattle installed, write '{name}={python} -m {SDK_MODULE} {target}'"
        )


def _meant_instead(command: str, folder: Path) -> str | None:
    """Suggest a command in place of a starter's folder, or of a file that only defines a class."""
    if not command or shutil.which(command):
        return None
    inside = (str(Path(command, name)) for name in ("bot.py", "bot.js", "bot"))
    file = next((path for path in (command, *inside) if _is_file(folder / path)), command)
    if file.endswith(".py") and _is_file(folder / file):
        with (folder / file).open(errors="replace") as source:
            text = source.read(_SOURCE_CHARACTERS)
        if (classes := _SDK_CLASS.findall(text)) and "seabattle_sdk" in text and "stdin" not in text:
            return f"{file}:{classes[-1]}"
    return None if file == command else file


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  Path.is_file raises on a name that is too long.


def _existing(name: str, path: str, folder: Path) -> Path:
    if not _is_file(folder / path):
        raise ProgramError(f"cannot start {name}: there is no file {str(folder / path)[:300]}")
    return folder / path


def _argv_of(name: str, word: str, folder: Path) -> list[str]:
    if "/" not in word and not _SCRIPT.fullmatch(word):
        if found := shutil.which(word):
            return [found]
        if word in ("python", "python3"):
            return [sys.executable]
        if not _is_file(folder / word):
            raise ProgramError(f"cannot start {name}: there is no program {word[:200]!r} on the PATH")
    path = _existing(name, word, folder)
    interpreter = _INTERPRETERS.get(path.suffix)
    if os.access(path, os.X_OK):
        with path.open("rb") as file:
            if not interpreter or file.read(2) == b"#!":
                return [str(path)]
    if path.suffix.lower() in (".zip", ".tar", ".gz", ".tgz"):
        raise ProgramError(f"cannot start {name}: {path} is an archive; unpack it, or add --sandbox")
    if not interpreter:
        raise ProgramError(f"cannot start {name}: {path} is not executable; compile it, or name what runs it")
    return [*_argv_of(name, interpreter, folder), *_loading_options(path, folder), str(path)]


def _loading_options(script: Path, folder: Path) -> tuple[str, ...]:
    """Give what lets a script load here as it would in a sandbox."""
    if script.suffix == ".py" and package_of(script.resolve(), folder.resolve()):
        return "-P", "-m", LOADING_MODULE
    if script.suffix == ".js" and has_bare_modules({script.name: script.read_bytes()}, script.name):
        return node_options()
    return ()
