"""Tests that need Linux are skipped elsewhere, each saying for what."""

import sys

import pytest


def needs_linux(what):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"{what} needs Linux")


def skip_off_linux(what):
    """For a fixture or a helper."""
    if sys.platform != "linux":
        pytest.skip(f"{what} needs Linux")


needs_sandbox = needs_linux("a sandbox")
