"""Receipts: the arena's signature on the last hash of a game, a tournament or a ladder."""

from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from .hashing import canonical


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        self.key = self._private.public_key().public_bytes_raw().hex()

    def signature(self, text: str) -> str:
        """Of a last hash or a checkpoint. Only a checkpoint has newlines, so neither passes for the other."""
        return self._private.sign(text.encode()).hex()

    def receipt(self, kind: Literal["game", "tournament", "ladder"], stream: str, last_hash: str) -> bytes:
        signature = self.signature(last_hash)
        return canonical(
            {"type": "receipt", kind: stream, "hash": last_hash, "key": self.key, "signature": signature}
        )


def signature_holds(key: str, text: str, signature: str) -> bool:
    try:
        public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        public.verify(bytes.fromhex(signature), text.encode())
    except (InvalidSignature, ValueError):
        return False
    return True
