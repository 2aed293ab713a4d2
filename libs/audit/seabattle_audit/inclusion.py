"""Checks an export's proofs that its receipts and its tournaments' starts are in the public log."""

from collections.abc import Collection
from typing import Any

import msgspec

from seabattle_errors import InputError
from seabattle_protocol.hashing import canonical
from seabattle_protocol.public_log.checkpoints import Checkpoint, read_checkpoint
from seabattle_protocol.public_log.leaves import CheckpointLine, InclusionLine, start_leaf
from seabattle_protocol.public_log.tree import root_by_path

from .coverage import Coverage
from .errors import Flaw


class Inclusions:
    """From a checkpoint's line on, every line that makes a leaf must be followed by its proof."""

    def __init__(self, trusted: Collection[str], coverage: Coverage | None) -> None:
        self.checkpoints: dict[Checkpoint, None] = {}
        self.has_all = True
        self._trusted = trusted
        self._coverage = coverage
        self._present: Checkpoint | None = None
        self._unproved: bytes | None = None

    def take(self, fields: dict[str, Any]) -> bool:
        """Give it each line first. False for one that is not its own."""
        if fields.get("type") == "inclusion":
            self._check(msgspec.convert(fields, InclusionLine))
            return True
        self.check_none_due()
        if fields.get("type") == "checkpoint":
            self._admit(msgspec.convert(fields, CheckpointLine))
            return True
        return False

    def check_none_due(self) -> None:
        if self._unproved:
            raise Flaw("its proof of inclusion in the public log is missing")

    def expect_receipt(self, kind: str, receipt: dict[str, Any]) -> None:
        # With no other fields, so that a leaf which passes here means the same to a watcher.
        self._expect(canonical({name: receipt[name] for name in ("type", kind, "hash", "key", "signature")}))

    def expect_start(self, tournament: str, first_hash: str) -> None:
        self._expect(start_leaf(tournament, first_hash))

    def _expect(self, leaf: bytes) -> None:
        if self._present:
            self._unproved = leaf
        else:
            self.has_all = False

    def _admit(self, line: CheckpointLine) -> None:
        try:
            checkpoint = read_checkpoint(line.note)
        except InputError as error:
            raise Flaw(str(error)) from None
        if not checkpoint.signer_among([line.key]):
            raise Flaw("the checkpoint's signature does not hold")
        if self._trusted and line.key not in self._trusted:
            raise Flaw(
                f"the public log is signed by the key {line.key}, which is not one that you gave. "
                "If the organiser has announced it as a new key, give both"
            )
        if self._coverage and not self._present:
            self._coverage.first_size = checkpoint.size
        self._present, self.checkpoints[checkpoint] = checkpoint, None

    def _check(self, proof: InclusionLine) -> None:
        if not (self._present and self._unproved):
            raise Flaw("a proof of inclusion needs a checkpoint, and a receipt or a start just before it")
        path = [bytes.fromhex(digest) for digest in proof.path]
        if root_by_path(self._unproved, proof.index, self._present.size, path) != self._present.root:
            raise Flaw("the proof does not show it to be in the public log")
        self._unproved = None
        if self._coverage:
            self._coverage.proved.add(proof.index)
