"""A local bot as a hand-in, for `--sandbox`: it has the files that its command names, and no others."""

import json
import re
import shlex
from collections.abc import Collection
from pathlib import Path

from seabattle_sdk.tracebacks import FROM_NOTEBOOK
from seabattle_stack.files import create

from ..hand_ins.archives import Files
from ..hand_ins.folders import read_path
from ..hand_ins.languages.candidates import setting
from ..hand_ins.notebooks import files_from
from ..hand_ins.recipes import recipe_of
from ..hand_ins.siblings import siblings_remark
from ..hand_ins.tidying import tidy
from ..processes.program import ProgramError, class_in, needs_shell
from ..sandbox.machine import this_machine

_NOTEBOOK = re.compile(r"(.+\.ipynb)(:[^\W\d].*|)", re.IGNORECASE)


def files_of(command: str, folder: Path, leaving_out: Collection[Path]) -> Files:
    """Gather a local bot's files as a hand-in.

    `command` is a file, folder or archive, `file.py:Class`, or a command line.
    """
    if path := existing(command, folder):
        files = tidy(read_path(path, leaving_out=leaving_out))
        is_compiled = path.is_file() and files.get(path.name, b"").startswith(b"\x7fELF")
        return _with_setting(files, "run", shlex.quote(f"./{path.name}")) if is_compiled else files
    if (named := class_in(command)) and (path := existing(named[0], folder)):
        return _with_setting(read_path(path), "main", f"{path.name}:{named[1]}")
    if (notebook := _NOTEBOOK.fullmatch(command)) and (path := existing(notebook[1], folder)):
        return _with_setting(read_path(path), "main", f"{path.name}.py{notebook[2]}")
    if needs_shell(command):
        raise ProgramError(
            f"a sandbox takes no shell command; give a folder whose bot.toml has {command[:200]!r}"
        )
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise ProgramError(f"cannot read the command {command[:200]!r}: {error}") from None
    files = {}
    for number, word in enumerate(words):
        file, kind = class_in(word) or (word, "")
        path = existing(file, folder)
        if path and not any(map(path.resolve().is_relative_to, this_machine().shown)):
            inside = f"{path.resolve().name}/" if path.is_dir() else ""
            taken = read_path(path, leaving_out=leaving_out) if inside else {path.name: _bytes_of(path)}
            files |= {inside + name: data for name, data in taken.items()}
            words[number] = f"./{inside or path.name}" + (kind and f":{kind}")
        elif not path and len(words) == 1 and ("/" in word or "." in word):
            raise ProgramError(f"there is no file {str(folder / file)[:300]}")
    return _with_setting(files, "run", f"exec {shlex.join(words)}")


def with_notebook_read(command: str, folder: Path) -> str:
    """Give the command that plays a notebook outside a sandbox. Any other comes back as it is."""
    if not (named := _NOTEBOOK.fullmatch(command.strip())) or not (path := existing(named[1], folder)):
        return command
    beside = {file.name: file.read_bytes() for file in path.parent.glob("*.py") if file.is_file()}
    made = files_from(path.name, _bytes_of(path), beside)
    # Where Python keeps what it makes of her files, and which no hand-in takes.
    place = path.parent / "__pycache__" / path.name
    try:
        for name, data in made.items():
            if not (file := place / name).exists() or file.read_bytes() != data:
                create(file).write_bytes(data)
    except OSError as error:
        raise ProgramError(f"cannot write the notebook's code in {place}: {error.strerror}") from None
    main = next((name for name in made if name.endswith(FROM_NOTEBOOK)), None)
    if main and named[2]:
        return f"{place / main}{named[2]}"
    files = beside | made | {"bot.toml": setting("main", main).encode()} if main else made
    return str(place / recipe_of(files).entry)


def left_behind(command: str, folder: Path) -> str:
    """Say which of her files a bot uses, if only its own was named, as in `bot.py` or `bot.py:MyBot`."""
    path = existing((class_in(command) or (command,))[0], folder)
    return siblings_remark(path) if path else ""


def existing(name: str, folder: Path) -> Path | None:
    try:
        path = folder / Path(name).expanduser()
        return path if name and path.exists() else None
    except (OSError, ValueError, RuntimeError):  # Too long, or with a NUL: so not a name.
        return None


def _bytes_of(path: Path) -> bytes:
    """Read a file as it is, even if it is an archive."""
    read_path(path)  # For its limits, and its words for a file that cannot be read.
    return path.read_bytes()


def _with_setting(files: Files, key: str, value: str) -> Files:
    return tidy(
        files | {"bot.toml": f"{key} = {json.dumps(value, ensure_ascii=False)}\n".encode(errors="replace")}
    )
