"""The fixture `site` is an embedded arena, unless a test asks for the services over real servers."""

import pytest

on_the_stack = pytest.mark.parametrize("site", ["stack"], indirect=True)
# For what the two databases, or the two buses, each do in a way of their own.
on_both = pytest.mark.parametrize("site", ["embedded", "stack"], indirect=True)
