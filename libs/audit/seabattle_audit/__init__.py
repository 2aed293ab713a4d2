"""Verifies an export, offline."""

from .failure import AuditError
from .verifying import Verified, verify

__all__ = ["AuditError", "Verified", "verify"]
