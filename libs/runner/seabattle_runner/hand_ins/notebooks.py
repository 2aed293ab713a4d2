"""A notebook as a hand-in. Its bot becomes a Python file, and its outputs and text are never stored."""

import json
import re
from contextlib import suppress

import msgspec

from seabattle_errors import InputError
from seabattle_sdk.tracebacks import FROM_NOTEBOOK

from .bounds import Files, size_text
from .cells import Cells
from .choosing import candidates_in
from .languages import python
from .languages.candidates import MAX_SCANNED, Evidence
from .members import is_write_up
from .paths import safe_path, shown
from .settings import Settings
from .sources import NOTEBOOK, plain_source

_MOST_NOTEBOOKS = 10
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
_WRITTEN = re.compile(r"""\s+(-a\s+)?["']?(?:/content/|\./)?([\w./-]+)["']?\s*""")
_OF_PYTHON = ("time", "capture", "prun")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(msgspec.Struct):
    language: str | None = None


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata | None = None


def with_notebooks_read(files: Files) -> Files:
    """Put the notebooks' bots in the notebooks' place, unless another file is the bot."""
    notebooks = [path for path in files if path.lower().endswith(NOTEBOOK)]
    others = {path: data for path, data in files.items() if path not in notebooks}
    if not 0 < len(notebooks) <= _MOST_NOTEBOOKS or _has_its_bot(others):
        return files
    made, errors = dict[str, bytes](), []
    for path in notebooks:
        try:
            made |= files_from(path, files[path], others)
        except InputError as error:
            errors.append(error)
    if not made and all(map(is_write_up, others)):
        raise errors[0]
    return made | others if made else files


def _has_its_bot(files: Files) -> bool:
    try:
        settings = Settings(files)
        if settings.main and NOTEBOOK in settings.main.lower():
            return False
        found = [] if settings.run else candidates_in(files)
    except InputError:
        return True  # Its verdict says what is wrong.
    named = settings.main and settings.main.partition(":")[0] in files
    return bool(settings.run or named) or any(one.evidence > Evidence.NONE or one.named for one in found)


def files_from(path: str, data: bytes, beside: Files) -> Files:
    """Give a notebook's bot as `NAME.ipynb.py`, and the files that its cells write with `%%writefile`."""
    try:
        sources, written = _code_in(data)
        cells, name = Cells(sources), path[: -len(NOTEBOOK)] + FROM_NOTEBOOK
        whole = cells.whole().encode()
        found = [
            one
            for one in python.candidates(beside | written | {name: whole})
            if one.evidence > Evidence.NONE and (one.file == name or one.file in written)
        ]
        if not found:
            raise InputError("has no bot: no code cell has a subclass of Bot, as in `class MyBot(Bot):`")
    except InputError as error:
        raise InputError(f"the notebook {shown(path)} {error}") from None
    if any(one.file in written for one in found):
        return written
    classes = [one.kind for one in found if one.kind]
    return written | {name: cells.needed_by(classes).encode() if classes else whole}


def _code_in(data: bytes) -> tuple[dict[int, str], Files]:
    try:
        # msgspec's own reader would refuse a NaN in an output.
        notebook = msgspec.convert(json.loads(plain_source(NOTEBOOK, data)), _Notebook)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise InputError("cannot be read; open it, and save or download it again as .ipynb") from None
    kernel = notebook.metadata and notebook.metadata.kernelspec
    if kernel and kernel.language and not kernel.language.lower().startswith("python"):
        raise InputError(f"is in {shown(kernel.language)}, and only Python is read; hand in the source files")
    sources, written, size = {}, dict[str, bytes](), 0
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type != "code":
            continue
        text = (
            re.sub(r"\r\n?", "\n", "".join(cell.source)).encode(errors="replace").decode().replace("\0", "")
        )
        if (size := size + len(text) + 20) > MAX_SCANNED:
            raise InputError(
                f"has over {size_text(MAX_SCANNED)} of code; put large tables in files of their own"
            )
        if not (magic := _CELL_MAGIC.match(text)):
            sources[number] = text
        elif magic[1] in _OF_PYTHON:
            sources[number] = "\n" * magic[0].count("\n") + text[magic.end() :]
        elif magic[1] in ("writefile", "file") and (to := _WRITTEN.fullmatch(magic[2])):
            with suppress(InputError):
                file = safe_path(to[2], "the notebook")
                before = written.get(file, b"") if to[1] else b""
                written[file] = before + text[magic.end() :].removesuffix("\n").encode() + b"\n"
    return sources, written
