"""Verifies an export, offline."""

from .verifier.errors import AuditError
from .verifier.verification import Verified, verify

__all__ = ["AuditError", "Verified", "verify"]
