"""What a watcher keeps when the log has done more than grow."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from seabattle_protocol.public_log.checkpoints import Checkpoint, verifier_key
from seabattle_protocol.public_log.tree import leaf_hash
from seabattle_stack import files

from .log_copy import LogCopy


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
