"""Verifies an export, offline."""

from .errors import AuditError
from .verification import Verified, verify

__all__ = ["AuditError", "Verified", "verify"]
