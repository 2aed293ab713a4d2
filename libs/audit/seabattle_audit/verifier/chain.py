"""The checks that all streams share: order, hashes, commitments and the receipt."""

from typing import Any

from seabattle_protocol.hashing import chain, commitment
from seabattle_protocol.signing import signature_holds

from .errors import Flaw


class Chain:
    def __init__(self) -> None:
        self.seq = 0
        self.hash = ""

    def extend(self, event: dict[str, Any]) -> None:
        """Takes `hash` and `secret` out of the event."""
        seq, claimed, secret = event.get("seq"), event.pop("hash", None), event.pop("secret", None)
        if type(seq) is not int or seq != self.seq + 1:
            raise Flaw(f"seq {self.seq + 1} should come here; an event is missing, repeated or out of order")
        if chain(self.hash, event) != claimed:
            raise Flaw("the hash does not match; this event was changed")
        if secret is None and "commitment" in event:
            raise Flaw("the secret is missing; a game exported while it was live cannot be verified")
        if secret is not None and commitment(secret) != event.get("commitment"):
            raise Flaw("the secret does not match its commitment")
        self.seq, self.hash = seq, claimed

    def signer(self, receipt: dict[str, Any]) -> str:
        if receipt.get("hash") != self.hash:
            raise Flaw("the receipt is not for the last event's hash")
        return signer_of(self.hash, receipt.get("key"), receipt.get("signature"), "the receipt's")


def signer_of(signed: str, key: object, signature: object, whose: str) -> str:
    if not (isinstance(key, str) and isinstance(signature, str) and signature_holds(key, signed, signature)):
        raise Flaw(f"{whose} signature does not hold")
    return bytes.fromhex(key).hex()
