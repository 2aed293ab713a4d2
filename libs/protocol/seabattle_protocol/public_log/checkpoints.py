"""A checkpoint is the log's name, size and root, signed: C2SP's tlog-checkpoint, in its signed-note."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from seabattle_errors import InputError

from ..signing import Signer, signature_holds

NOTE_BYTES = 100_000
_ED25519 = b"\1"
_KEY_ID_BYTES = 4
_LINE = r"[^\x00-\x1f\ud800-\udfff]+\n"
_TEXT = re.compile(
    rf"({_LINE})(0|[1-9][0-9]{{0,17}})\n([A-Za-z0-9+/]{{42}}[AEIMQUYcgkosw048]=)\n(?:{_LINE})*"
)
_SIGNATURE = re.compile(
    r"— ([^\s+\x00-\x1f\ud800-\udfff]+) ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?)"
)


class Checkpoint(NamedTuple):
    origin: str  # The log's name.
    size: int
    root: bytes
    note: str  # All of it, as it was signed and published.

    def signer_among(self, keys: Iterable[str]) -> str | None:
        text, signatures = self.note.rpartition("\n\n")[0] + "\n", self._signatures()
        for key in keys:
            signature = signatures.get(_key_id(self.origin, key))
            if signature and signature_holds(key, text, signature.hex()):
                return key
        return None

    def names_one_of(self, keys: Iterable[str]) -> bool:
        """Whether it says that one of them signed it, truly or not."""
        signatures = self._signatures()
        return any(_key_id(self.origin, key) in signatures for key in keys)

    def _signatures(self) -> dict[bytes, bytes]:
        """By key id. Those under other names, such as a witness's, are passed over."""
        lines = _SIGNATURE.findall(self.note.rpartition("\n\n")[2])
        signed = [b64decode(signature) for name, signature in lines if name == self.origin]
        return {one[:_KEY_ID_BYTES]: one[_KEY_ID_BYTES:] for one in signed}


def origin_of(first_key: str) -> str:
    """An arena may move, or have several addresses, so its log is named by the key that began it."""
    return f"seabattle/{first_key}"


def sign_checkpoint(signer: Signer, origin: str, size: int, root: bytes) -> Checkpoint:
    text = f"{origin}\n{size}\n{b64encode(root).decode()}\n"
    signature = _key_id(origin, signer.key) + bytes.fromhex(signer.signature(text))
    return Checkpoint(origin, size, root, f"{text}\n— {origin} {b64encode(signature).decode()}\n")


def read_checkpoint(note: str) -> Checkpoint:
    """Raises `InputError`. It does not check who signed it."""
    if len(note) > NOTE_BYTES:
        raise InputError(f"a checkpoint has {NOTE_BYTES:,} bytes at most")
    text, _, signatures = note.rpartition("\n\n")
    found = _TEXT.fullmatch(f"{text}\n")
    if not (found and note.endswith("\n") and all(map(_SIGNATURE.fullmatch, signatures[:-1].split("\n")))):
        raise InputError("a checkpoint has a log's name, its size, its root, a blank line and a signature")
    return Checkpoint(found[1][:-1], int(found[2]), b64decode(found[3]), note)


def verifier_key(origin: str, key: str) -> str:
    """A public key as other tools for signed notes take it."""
    return f"{origin}+{_key_id(origin, key).hex()}+{b64encode(_ED25519 + bytes.fromhex(key)).decode()}"


def public_key_in(text: str) -> str | None:
    """In hex, whether it was written so or as a verifier key."""
    if re.fullmatch("[0-9a-fA-F]{64}", text):
        return text.lower()
    with suppress(ValueError):
        origin, _, encoded = text.split("+", 2)
        key = b64decode(encoded, validate=True)[1:].hex()
        if len(key) == 64 and verifier_key(origin, key) == text:
            return key
    return None


def _key_id(name: str, key: str) -> bytes:
    return sha256(f"{name}\n".encode() + _ED25519 + bytes.fromhex(key)).digest()[:_KEY_ID_BYTES]
