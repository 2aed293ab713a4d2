"""The manual's examples work."""

import json
import re
import runpy
import sys

import jsonschema

from seabattle_protocol.schema import json_schema
from tests.docs.manual import FOR_USERS, each_of


def with_examples_in(language):
    return each_of([page for page in FOR_USERS if page.blocks(language)])


@with_examples_in("python")
def test_its_python_runs(page, tmp_path, monkeypatch):
    """An example that begins with a file's name is saved under it, so that later ones can import it."""
    monkeypatch.syspath_prepend(tmp_path)
    for example in page.blocks("python"):
        named = re.match(r"# (\w+)\.py\n", example)
        file = tmp_path / f"{named[1] if named else 'example'}.py"
        file.write_text(example, encoding="utf-8")
        for name, value in runpy.run_path(str(file)).items():
            if name.startswith("test_"):
                value()
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


@with_examples_in("json")
def test_its_messages_fit_the_schema(page):
    validator = jsonschema.Draft202012Validator(json_schema())
    lines = [line for block in page.blocks("json") for line in block.splitlines()]
    assert [line for line in lines if not validator.is_valid(json.loads(line))] == []


@with_examples_in("toml")
def test_its_files_are_accepted(page, cli):
    for example in page.blocks("toml"):
        file = cli.write("example.toml", example)
        if "[[assignments]]" in example:
            assert "luck" not in cli.run("contest", "create", file).stderr
            continue
        if "bots = " not in example:
            cli.run("rules", "show", file)
            continue
        for account in re.findall(r'"@(\w+)"', example):
            cli.run("bot", "add", account)
        cli.run("bot", "new", "mybot")
        cli.run("tournament", "check", file)
