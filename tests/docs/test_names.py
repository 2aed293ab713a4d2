"""What the manual names is a promise to users, so each such name must exist."""

import importlib
import pkgutil
import re
from functools import cache

from fastapi.routing import iter_route_contexts
from prometheus_client import REGISTRY
from starlette.routing import compile_path

from docs import generate
from seabattle_protocol.schema import json_schema
from seabattle_sdk import view_of
from tests.cluster.servers import manuals_settings
from tests.docs.manual import FOR_USERS, ROOT, each_of, sources

PUBLIC_MODULES = [f"seabattle_{name}" for name in ("sdk", "sdk.policy", "bots", "engine", "audit", "envs")]
HTTP_HEADERS = {"Authorization", "Host", "Origin"}


def found(pattern, texts):
    return [match for text in texts for match in re.findall(pattern, text)]


def options_of(command):
    return {"--help", *(flag for given in command.params for flag in (*given.opts, *given.secondary_opts))}


def command_lines(page):
    """Give what follows `seabattle` or Compose's `cli`, and spans such as `bot add` that leave that out."""
    ours = r"(?<![\w-])(?<!/opt/|/etc/)(?<!-[uog] )seabattle"  # Not the folder or the user of that name.
    whole = found(rf"(?:{ours}|compose run .*\bcli) ([^|<>;)]+)", page.code)
    short = [span for span in page.spans if f"seabattle {span.partition(' ')[0]}" in generate.commands()]
    return whole + [span for span in short if " " in span]


def is_a_command(line):
    name, words = "seabattle", line.split()
    while words and hasattr(generate.commands()[name], "list_commands") and not words[0].startswith("-"):
        name += f" {words.pop(0)}"
        if name not in generate.commands():
            return False
    return {word for word in words if word.startswith("--")} <= options_of(generate.commands()[name])


@each_of(FOR_USERS)
def test_its_commands_and_their_options_exist(page):
    assert [line for line in command_lines(page) if not is_a_command(line)] == []


@each_of(FOR_USERS)
def test_an_option_that_stands_alone_belongs_to_some_command(page):
    options = {flag for command in generate.commands().values() for flag in options_of(command)}
    alone = found(r"--[\w-]+", [span for span in page.spans if span.startswith("--")])
    assert set(alone) - options == set()


@each_of(FOR_USERS)
def test_its_make_targets_exist(page):
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    assert set(found(r"^make ([\w-]+)", page.code)) - set(targets) == set()


@cache
def route_paths():
    return {context.path or context.route.path for context in iter_route_contexts(generate.web_app().routes)}


def is_a_route(path):
    """A page may also name the beginning that several routes share."""
    return any(compile_path(route)[0].match(path) or route.startswith(f"{path}/") for route in route_paths())


@each_of(FOR_USERS)
def test_its_routes_exist(page):
    paths = found(r"(?:^|:8000)(/(?:api|log|docs|openapi|healthz|readyz|metrics)[\w/{}.-]*)", page.code)
    assert [path for path in paths if not is_a_route(path)] == []


@cache
def variables():
    """Give the arena's settings, and the variables that other code, Compose and systemd read."""
    files = [*sources("*.py", "*.service"), ROOT / "docker-compose.yml"]
    texts = [file.read_text(encoding="utf-8") for file in files]
    return {*generate.settings(), *found(r'(?:environ\.get\("|\$\{)(SEABATTLE_\w+)', texts)}


@each_of(FOR_USERS)
def test_its_settings_exist(page):
    assert set(found(r"\bSEABATTLE_\w+", page.code)) - variables() == set()


def test_the_table_of_metrics_has_those_that_the_services_give():
    for file in sources("*.py"):
        if "prometheus_client" in file.read_text(encoding="utf-8"):
            importlib.import_module(".".join(file.with_suffix("").relative_to(ROOT).parts[2:]))
    ours = [family for family in REGISTRY.collect() if family.name.startswith("seabattle_")]
    given = {family.name + ("_total" if family.type == "counter" else "") for family in ours}
    table = (ROOT / "docs/operations.md").read_text().partition("| service | metrics |")[2].split("\n\n")[0]
    listed = {f"seabattle_{name}" for name in re.findall(r"`(\w+)`", table)}
    assert listed - given == set()
    assert {family.name for family in ours} - {name.removesuffix("_total") for name in listed} == set()


def test_the_tables_of_events_have_the_types_that_the_schema_has():
    types = json_schema()["$defs"]
    unions = "Event", "TournamentEvent", "LadderEvent", "ContestEvent"
    choices = [one for name in unions for one in types[name]["anyOf"]]
    events = {types[one["$ref"].rpartition("/")[2]]["properties"]["type"]["enum"][0] for one in choices}
    tables = (ROOT / "docs/events.md").read_text().partition("## Exports")[0]
    first_cells = re.findall(r"(?m)^\|(.*?)\|", tables)
    assert set(found(r"`(\w+)`", first_cells)) == events


@cache
def public_names():
    modules = map(importlib.import_module, PUBLIC_MODULES)
    return {name: getattr(module, name) for module in modules for name in module.__all__}


def is_a_python_name(dotted):
    first, _, rest = dotted.partition(".")
    if first.startswith("seabattle_"):
        try:
            return pkgutil.resolve_name(dotted) is not None
        except (ImportError, AttributeError):
            return False
    owner = (public_names() | {"view": view_of("xo")}).get(first)
    return owner is not None and rest in {"", *dir(owner), *getattr(owner, "__annotations__", ())}


@each_of(FOR_USERS)
def test_its_python_names_exist(page):
    modules = found(r"\bseabattle_(?:sdk|bots|engine|audit|envs)[\w.]*", page.code)
    classes = found(r"^(?:view|(?:[A-Z][a-z]+)+)(?:\.\w+)?(?=$|\()", page.spans)
    assert [
        name for name in {*modules, *classes} - HTTP_HEADERS - {"Cargo.lock"} if not is_a_python_name(name)
    ] == []


def test_the_cluster_drill_finds_its_settings_in_the_manual():
    """No check runs that drill, so nothing else would notice that they had moved."""
    settings, variables = manuals_settings()
    assert "net_ticktime" in settings and "net_setuptime" in variables
