"""The names that the editor completes are the SDK's own. This only reads the source."""

import inspect
import re

import pytest

import seabattle_sdk
from seabattle_sdk import Bot, view_of
from tests.page.test_phrases import STATIC

TABLES = re.findall(r"^  (\w+): \{$(.*?)^  \},$", (STATIC / "write/sdk.js").read_text(), re.M | re.S)
OFFERED = {owner: dict(re.findall(r'^    (\w+): \[\s*"(.*?)",', table, re.M)) for owner, table in TABLES}
REAL = {"Bot": Bot(), "View": view_of(""), "Ruleset": view_of("").rules}


def test_the_imports_are_the_packages():
    assert OFFERED.keys() == {"seabattle_sdk", *REAL}
    assert sorted(OFFERED["seabattle_sdk"]) == sorted(seabattle_sdk.__all__)


@pytest.mark.parametrize("owner", REAL)
def test_each_public_name_is_offered_with_its_parameters(owner):
    assert sorted(OFFERED[owner]) == sorted(name for name in dir(REAL[owner]) if not name.startswith("_"))
    for name, signature in OFFERED[owner].items():
        is_method = inspect.isfunction(getattr(type(REAL[owner]), name, None))
        assert signature.startswith("(") == is_method, name
        if is_method:
            written = re.findall(r"(?:^\(|, )(\w+)", signature.partition(")")[0])
            assert written == list(inspect.signature(getattr(REAL[owner], name)).parameters), name
