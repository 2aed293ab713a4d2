"""Each refusal has its phrase, and each screen loads the phrases that it says. These only read the source."""

import ast
import re
from functools import cache
from typing import get_args, get_type_hints

import pytest

from seabattle_contest.teams import TeamNotice
from seabattle_runner.sandbox.errors import REASONS
from tests.support.cli import ROOT

STATIC = ROOT / "services/web/seabattle_web/static"
ENTRY = re.compile(r'^  "?([\w.-]+)"?: \[(.*?)\],$', re.MULTILINE | re.DOTALL)
DOCTORS = "organiser/doctor/reasons.js"
SOURCES = {*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py")}
OF_CERTIFICATES = {file for file in SOURCES if file.name.startswith("certificate")}
SCREENS = sorted(
    [*STATIC.glob("pages/*.js"), *STATIC.glob("organiser/*/section.js"), STATIC / "my-bot/password.js"]
)


def coded_in(files):
    for file in files:
        if ".coded(" in (source := file.read_text()):
            for call in ast.walk(ast.parse(source)):
                match call:
                    case ast.Call(ast.Attribute(attr="coded"), [ast.Constant(code)]):
                        yield code, {keyword.arg for keyword in call.keywords}


def values_in(phrase):
    return set(re.findall(r"\{(\w+)\}", phrase))


@pytest.mark.parametrize(
    ("table", "given"),
    [
        ("refusals.js", lambda: coded_in(SOURCES - OF_CERTIFICATES)),
        (DOCTORS, lambda: coded_in(OF_CERTIFICATES)),
        (DOCTORS, lambda: ((code, values_in(words)) for code, words in REASONS.items())),
    ],
    ids=["refusals", "certificates", "sandboxes"],
)
def test_each_code_has_a_phrase_that_needs_only_its_values(table, given):
    phrases, given = dict(ENTRY.findall((STATIC / table).read_text())), list(given())
    assert given
    for code, values in given:
        assert code in phrases
        assert values_in(phrases[code]) <= values, code


def test_each_notice_about_a_team_has_a_phrase():
    phrases = dict(ENTRY.findall((STATIC / "organiser/students/phrases.js").read_text()))
    assert {f"team.{code}" for code in get_args(get_type_hints(TeamNotice)["code"])} <= phrases.keys()


@cache
def imports_of(file):
    names = re.findall(r'^(?:import|export|\}) (?:.*from )?"(\..*)";$', file.read_text(), re.MULTILINE)
    return {(file.parent / name).resolve() for name in names}


def keys_in(files):
    tables = [file for file in files if file.name in ("phrases.js", "briefs.js")]
    return {
        key for file in tables for key in re.findall(r'^  "?([\w.-]+)"?: ', file.read_text(), re.MULTILINE)
    }


@pytest.mark.parametrize("screen", SCREENS, ids=lambda file: str(file.relative_to(STATIC)))
def test_a_screen_needs_no_phrase_that_only_another_loads(screen):
    loaded = {screen, STATIC / "pages/organiser.js"} if screen.name == "section.js" else {screen}
    while more := set().union(*map(imports_of, loaded)) - loaded:
        loaded |= more
    source, keys = "".join(file.read_text() for file in loaded), keys_in(loaded)
    assert set(re.findall(r'\bsay\("([\w.-]+)"', source)) <= keys
    groups = set(re.findall(r"\bsay\(`([\w-]+)\.\$", source))
    assert groups <= {key.partition(".")[0] for key in keys}
