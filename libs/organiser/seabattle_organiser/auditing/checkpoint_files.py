"""Files with checkpoints that somebody has seen: a watcher's, the page's, or an export with proofs."""

from contextlib import suppress
from pathlib import Path

import msgspec

from seabattle_audit.reading import LINE_BYTES, lines_in
from seabattle_errors import InputError
from seabattle_protocol.public_log.checkpoints import NOTE_BYTES, Checkpoint, read_checkpoint
from seabattle_protocol.public_log.leaves import CheckpointLine

from ..files import read_text
from ..opening import opened


def saved_checkpoint(path: Path) -> Checkpoint | None:
    """None if the file is empty. Mail and editors change line ends and spaces, so those are put right."""
    lines = [line.strip() for line in read_text(path, 4 * NOTE_BYTES).split("\n") if line.strip()]
    text = [line for line in lines if not line.startswith("— ")]
    try:
        return read_checkpoint("\n".join([*text, "", *lines[len(text) :], ""])) if lines else None
    except InputError as error:
        raise InputError(f"{path} is not a checkpoint: {error}") from None


def checkpoints_in(path: Path) -> list[Checkpoint]:
    with opened(path) as file:
        found, is_export = [], False
        for line in lines_in(file):
            if line.strip() and not (is_export := len(line) <= LINE_BYTES and line.lstrip().startswith(b"{")):
                break
            if b'"checkpoint"' in line:
                with suppress(ValueError, RecursionError):
                    found.append(read_checkpoint(msgspec.json.decode(line, type=CheckpointLine).note))
    if not (found or is_export) and (saved := saved_checkpoint(path)):
        return [saved]
    if not found:
        raise InputError(f"{path} holds no checkpoint; an export has one only if it was made with --proofs")
    return found
