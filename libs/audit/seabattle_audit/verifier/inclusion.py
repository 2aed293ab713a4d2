"""Holds an export against the public log: its proofs, and whether it leaves anything out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.contest_stream import contest_and_number, stream_id
from seabattle_protocol.hashing import canonical
from seabattle_protocol.public_log.checkpoints import Checkpoint, read_checkpoint
from seabattle_protocol.public_log.leaves import (
    CheckpointLine,
    InclusionLine,
    signed_state_in,
    start_leaf,
    subject_of,
)
from seabattle_protocol.public_log.tree import root_by_path

from .errors import Flaw
from .log_contents import Contradiction


class ContestEnd(NamedTuple):
    """How far an export has a contest: its last seq, and how many graded matches had begun."""

    seq: int
    matches: int


@dataclass
class Coverage:
    """What an export has, to be held against the whole public log. An audit fills it in.

    Proofs show that what is in an export is in the log. They cannot show that nothing is left out, as when
    a game that was played is written up as a forfeit. That takes a reading of the whole log.
    """

    proved: set[int] = field(default_factory=set)  # The places of the export's leaves.
    streams: set[str] = field(default_factory=set)
    open_ladders: set[str] = field(default_factory=set)
    contests: dict[str, ContestEnd] = field(default_factory=dict)  # By stream.
    first_size: int = 0  # Of the log when the export began. What is open may lack only what came later.

    def left_out(self, index: int, leaf: bytes) -> Contradiction | None:
        if index in self.proved or (subject := subject_of(leaf)) is None:
            return None
        stream = subject.stream
        if subject.kind == "contest":
            return self._state_left_out(index, stream, signed_state_in(leaf).seq)
        owner = names.tournament_of(stream) if subject.kind == "game" else ladder_and_number(stream)[0]
        if stream in self.streams and stream not in self.open_ladders:
            return Contradiction(index, stream, f"the log has another run of {stream} than the export")
        contest, number = contest_and_number(owner if subject.kind == "game" else stream)
        # One that was in play may have ended since, and the export shows that it has still to be recorded.
        if (
            (end := self.contests.get(stream_id(contest)))
            and number > end.matches
            and index < self.first_size
        ):
            return Contradiction(index, stream, f"the log has {stream}, a grading that the export leaves out")
        if subject.type == "started":
            return None
        is_due = index < self.first_size or not self.open_ladders & {owner, stream}
        if is_due and self.streams & {owner, stream}:
            return Contradiction(
                index, stream, f"the log has a receipt for {stream}, which the export leaves out"
            )
        return None

    def _state_left_out(self, index: int, stream: str, seq: int) -> Contradiction | None:
        if (end := self.contests.get(stream)) and seq <= end.seq:
            return Contradiction(index, stream, f"the log has another history of {stream} than the export")
        if end and index < self.first_size:
            problem = f"the log has {stream} signed at seq {seq:,}, and the export ends at {end.seq:,}"
            return Contradiction(index, stream, problem)
        return None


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

    def expect_signature(self, event: dict[str, Any]) -> None:
        self._expect(canonical(event))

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
