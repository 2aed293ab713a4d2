"""The fixture `site` is an embedded arena, unless a test asks for real servers, which is slow."""

import pytest

_STACK = pytest.param("stack", marks=pytest.mark.slow)

on_the_stack = pytest.mark.parametrize("site", [_STACK], indirect=True)
# For what the two databases, or the two buses, each do in a way of their own.
on_both = pytest.mark.parametrize("site", ["embedded", _STACK], indirect=True)
