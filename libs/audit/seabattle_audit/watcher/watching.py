"""Checks that an arena's public log has only grown since the checkpoint in a file.

People must be able to swap their states, and other tools to read them, so the state is just a checkpoint. The
key that we trust is the one that signed it. The copy of the leaves is checked against it at the start.
"""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

import portalocker

from seabattle_errors import ConflictError, InputError
from seabattle_protocol.public_log.checkpoints import Checkpoint, verifier_key
from seabattle_protocol.public_log.leaves import subject_of
from seabattle_protocol.public_log.tree import leaf_hash
from seabattle_stack import files

from ..public_client import PublicClient
from ..verifier.log_contents import Contradiction, name_of
from .checkpoint_files import Seen, saved_checkpoint
from .log_copy import LogCopy

Verdict: TypeAlias = Literal[
    "grown",
    "unsigned",
    "new_key",
    "other_log",
    "wrong_leaves",
    "rolled_back",
    "forked",
    "contradicted",
    "left_out",
]


@dataclass
class Look:
    """What one look at the log has found. docs/auditing.md explains each verdict."""

    verdict: Verdict
    origin: str
    size: int
    key: str | None
    size_before: int | None = None  # That of the checkpoint which it was held against.
    against: str | None = None  # The file of that checkpoint, if it is not the state.
    started: list[str] = field(default_factory=list)  # Since the last look.
    unended: list[str] = field(default_factory=list)
    namesakes: dict[str, int] = field(default_factory=dict)  # How many in all have each name among those.
    contradictions: list[Contradiction] = field(default_factory=list)
    unknown_leaves: int = 0
    shared: int | None = None  # How many leaves are still as they were, if some are not.
    lost: list[str] = field(default_factory=list)
    evidence: str | None = None


@contextmanager
def leaves_beside(state: Path) -> Iterator[BinaryIO]:
    """The file of a watcher's copy, for this process alone."""
    path = state.with_name(f"{state.name}.leaves")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        file = path.open("r+b")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    with file:
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            raise ConflictError(f"another watcher is using {state}") from None
        yield file


def state_in(path: Path) -> Checkpoint | None:
    if str(path) == "-" or not path.name or (path.exists() and not path.is_file()):
        raise InputError(f"the state must be a file, and {path} is not one")
    return saved_checkpoint(path) if path.exists() else None


class Watcher:
    def __init__(
        self,
        client: PublicClient,
        state: Path,
        leaves: BinaryIO,
        keys: Sequence[str],
        others: Sequence[Seen],
    ) -> None:
        """Without `keys` it trusts the one that signed the state, and at its first look the arena's word."""
        self._client = client
        self._state = state
        self._leaves = leaves
        self._keys = list(keys)
        self._saved = state_in(state)
        self._others = {checkpoint: one.path for one in others for checkpoint in one.checkpoints}
        self._exports = [one.coverage for one in others if one.coverage]
        self._copy: LogCopy | None = None  # Only while it is known to match the state.

    async def look(self) -> Look:
        """The state moves on only if the log has only grown."""
        now, saved = await self._client.checkpoint(), self._saved
        keys = self._keys + await self._client.keys()
        self._check_own_files(keys)
        look = Look("grown", now.origin, now.size, now.signer_among(keys), saved.size if saved else None)
        if look.key is None:
            look.verdict = "unsigned"
        elif stranger := next((one for one in self._earlier() if one.origin != now.origin), None):
            self._accuse(look, "other_log", stranger, now, keys)
        elif not self._is_trusted(look.key):
            look.verdict = "new_key"
        else:
            await self._follow(look, now, keys)
        return look

    def _earlier(self) -> list[Checkpoint]:
        return [*([self._saved] if self._saved else []), *self._others]

    def _is_trusted(self, key: str) -> bool:
        return key in self._keys if self._keys else not self._saved or bool(self._saved.signer_among([key]))

    def _check_own_files(self, keys: list[str]) -> None:
        """Or a damaged or a forged file could be held against an honest arena."""
        for checkpoint, path in self._others.items():
            if not checkpoint.signer_among(keys):
                raise InputError(f"no key of this arena signed the checkpoint in {path}, so it shows nothing")
        if self._saved and self._saved.names_one_of(keys) and not self._saved.signer_among(keys):
            raise InputError(f"{self._state} has been changed since it was signed, so it shows nothing")

    def _own_copy(self) -> LogCopy:
        """Empty, unless the file has the leaves of the state."""
        sizes = [one.size for one in self._earlier()]
        if self._saved and (copy := LogCopy(self._leaves, sizes, self._saved.size)).agrees_with(self._saved):
            return copy
        return LogCopy(self._leaves, sizes)

    async def _follow(self, look: Look, now: Checkpoint, keys: list[str]) -> None:
        copy, self._copy = self._copy or self._own_copy(), None
        await copy.extend(self._client, now.size)
        if copy.size != now.size or not all(map(copy.agrees_with, [now, *self._earlier()])):
            await self._investigate(look, now, keys)
            return
        contents = copy.contents
        look.started = [name for name, index in contents.started.items() if index >= (look.size_before or 0)]
        look.unended, look.unknown_leaves = contents.unended, contents.unknown
        wanted = set(map(name_of, look.started + look.unended))
        look.namesakes = (
            dict(Counter(name for name in map(name_of, contents.started) if name in wanted)) if wanted else {}
        )
        look.contradictions = list(contents.contradictions) or self._left_out(copy)
        if look.contradictions:
            look.verdict = "contradicted" if contents.contradictions else "left_out"
            streams = {one.stream for one in look.contradictions}
            leaves = (
                leaf for leaf in copy.leaves() if (about := subject_of(leaf)) and about.stream in streams
            )
            look.evidence = str(
                keep_evidence(self._state, repr(look.contradictions), {"now": now}, keys, leaves)
            )
        if now != self._saved:
            files.write(self._state, now.note, 0o644)
        self._saved, self._copy = now, copy

    def _left_out(self, copy: LogCopy) -> list[Contradiction]:
        """It reads the whole copy, so only the first look does this."""
        exports, self._exports = self._exports, []
        leaves = enumerate(copy.leaves() if exports else ())
        return [found for index, leaf in leaves for one in exports if (found := one.left_out(index, leaf))]

    async def _investigate(self, look: Look, now: Checkpoint, keys: list[str]) -> None:
        """Fetches the whole log as it is now, to learn what it has lost."""
        with tempfile.TemporaryFile(dir=self._state.parent) as file:
            present = LogCopy(file, [one.size for one in self._earlier()])
            await present.extend(self._client, now.size)
            before = next((one for one in self._earlier() if not present.agrees_with(one)), None)
            if before is None or not present.agrees_with(now):
                self._accuse(look, "wrong_leaves", self._saved, now, keys)
                return
            lost: list[bytes] = []
            if before is self._saved and (old := self._own_copy()).size:
                look.shared, lost = lost_leaves(old, present)
        look.lost = list(dict.fromkeys(about.stream for about in map(subject_of, lost) if about))
        is_cut = now.size < before.size and look.shared in (None, now.size)
        self._accuse(look, "rolled_back" if is_cut else "forked", before, now, keys, lost)

    def _accuse(
        self,
        look: Look,
        verdict: Verdict,
        before: Checkpoint | None,
        now: Checkpoint,
        keys: list[str],
        lost: Iterable[bytes] = (),
    ) -> None:
        look.verdict, checkpoints = verdict, {"before": before, "now": now} if before else {"now": now}
        if before and before is not self._saved:
            look.size_before, look.against = before.size, str(self._others[before])
        look.evidence = str(keep_evidence(self._state, f"{verdict} {before}", checkpoints, keys, lost))


def lost_leaves(old: LogCopy, new: LogCopy) -> tuple[int, list[bytes]]:
    """How many leaves the two share from the start, and those of the old that the new has nowhere after."""
    pairs = enumerate(zip(old.leaves(), new.leaves(), strict=False))
    shared = next((index for index, (one, other) in pairs if one != other), min(old.size, new.size))
    kept = set(map(leaf_hash, new.leaves(shared)))
    return shared, [leaf for leaf in old.leaves(shared) if leaf_hash(leaf) not in kept]


def keep_evidence(
    state: Path,
    case: str,
    checkpoints: Mapping[str, Checkpoint],
    keys: list[str],
    leaves: Iterable[bytes] = (),
) -> Path:
    """In a folder beside the state. A watcher that finds the same `case` again adds nothing to it."""
    folder = state.with_name(f"{state.name}.evidence-{sha256(case.encode()).hexdigest()[:8]}")
    if not (folder / "keys").exists():
        for name, checkpoint in checkpoints.items():
            files.write(folder / f"{name}.checkpoint", checkpoint.note, 0o644)
        if lines := "".join(f"{leaf.decode(errors='replace')}\n" for leaf in leaves):
            files.write(folder / "leaves.jsonl", lines, 0o644)
        signers = {
            verifier_key(one.origin, key) for one in checkpoints.values() if (key := one.signer_among(keys))
        }
        files.write(folder / "keys", "".join(f"{key}\n" for key in sorted(signers)), 0o644)
    return folder
