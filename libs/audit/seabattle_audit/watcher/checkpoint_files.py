"""Files with checkpoints that somebody has seen: a watcher's, the page's, or an export with proofs."""

import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from seabattle_errors import InputError
from seabattle_formats.files import opened, read_text
from seabattle_protocol.public_log.checkpoints import NOTE_BYTES, Checkpoint, read_checkpoint

from .. import AuditError
from ..verifier.inclusion import Coverage
from ..verifier.reading import lines_in
from ..verifier.verification import Audit

_SIGNATURE = re.compile(r"\S{1,3} (\S+ [A-Za-z0-9+/=]{20,})")


class Seen(NamedTuple):
    path: Path
    checkpoints: list[Checkpoint]
    coverage: Coverage | None = None  # If it is an export.


def saved_checkpoint(path: Path) -> Checkpoint | None:
    """None if the file is empty. Chats and editors change spaces and dashes, so those are put right."""
    lines = [line.strip() for line in read_text(path, 4 * NOTE_BYTES).split("\n") if line.strip(" \t`")]
    signatures = [f"— {found[1]}" for found in map(_SIGNATURE.fullmatch, lines) if found]
    note = "\n".join([*lines[: len(lines) - len(signatures)], "", *signatures, ""])
    try:
        return read_checkpoint(note) if lines else None
    except InputError as error:
        raise InputError(f"{path} is not a checkpoint: {error}") from None


def seen_in(path: Path) -> Seen:
    with opened(path) as file, lines_in(file, str(path)) as all_lines:
        lines = filter(bytes.strip, all_lines)
        if (first := next(lines, b"")).lstrip().startswith(b"{"):
            audit = Audit(None, coverage=(coverage := Coverage()))
            try:
                for line in chain([first], lines):
                    audit.read(line)
                found = audit.conclude()
            except AuditError as error:
                raise InputError(f"{path} is an export that does not hold: {error}") from None
            if not found.in_log:
                raise InputError(f"{path} has no proofs for some or all of it; export it with --proofs")
            return Seen(path, [read_checkpoint(note) for note in found.checkpoints], coverage)
    if (saved := saved_checkpoint(path)) is None:
        raise InputError(f"{path} is empty")
    return Seen(path, [saved])
