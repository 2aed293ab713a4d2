"""The public surface as facts, one to a line: `thing | what is true of it`.

Most facts offer something, and may never go. A fact that begins with `requires`, `at least` or `at most`
demands something of the caller, so it may go or loosen, but an old thing may not gain one.
"""

import dis
import importlib
import inspect
import json
import re
from collections.abc import Mapping
from typing import Literal, get_args, get_origin

import msgspec
import typer.main
from prometheus_client.parser import text_string_to_metric_families

from seabattle_cli.commands import app
from seabattle_cli.settings import Settings
from seabattle_competition.events import Event
from seabattle_protocol.schema import json_schema
from seabattle_stack import conda
from tests.support.cli import ROOT
from tests.support.programs_of_bots import echo_bot, small_rules

PACKAGES = ("seabattle_sdk", "seabattle_bots", "seabattle_engine", "seabattle_audit")
_DEMAND = re.compile(r"(.*) \| (requires|at least|at most) (.*)")


def breaks(released, present):
    """How a program written against the `released` facts could fail against the `present` ones."""
    things = {fact.partition(" | ")[0] for fact in released}
    bounds = {demand.group(1, 2): demand[3] for fact in released if (demand := _DEMAND.fullmatch(fact))}
    found = [f"gone: {fact}" for fact in released - present if not _DEMAND.fullmatch(fact)]
    for fact in present - released:
        if (demand := _DEMAND.fullmatch(fact)) and demand[1] in things:
            thing, kind, value = demand.groups()
            before, sign = bounds.get((thing, kind)), {"at least": -1, "at most": 1}.get(kind)
            if not (sign and before and sign * float(value) >= sign * float(before)):
                found.append(f"new demand: {fact}")
    return sorted(found)


def commands(command=None, path="seabattle"):
    command = command or typer.main.get_command(app)
    yield f"{path} | exists"
    places = iter(range(1, 99))
    for given in command.params:
        flags = [flag for flag in (*given.opts, *given.secondary_opts) if flag.startswith("-")]
        for name in flags or [f"argument {next(places)}"]:
            thing, kind = f"{path} {name}", given.type_descriptor.annotation
            yield f"{thing} | takes {0 if getattr(given, 'is_flag', False) else given.nargs} values"
            if given.required:
                yield f"{path} | requires {name}"
            if given.default is not None:
                yield f"{thing} | defaults to {given.default}"
            if given.multiple:
                yield f"{thing} | may be repeated"
            if given.envvar:
                yield f"{thing} | is read from {given.envvar}"
            if get_origin(kind) is Literal:
                yield from (f"{thing} | may be {choice}" for choice in get_args(kind))
            yield from _bounds(thing, given.min, given.max)
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def _bounds(thing, least, most):
    for words, bound in (("at least", least), ("at most", most)):
        if bound is not None:
            yield f"{thing} | {words} {bound:.0f}"


def python():
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            yield from _object(f"{package.__name__}.{name}", getattr(package, name))


def _object(thing, value):
    yield f"{thing} | exists"
    if get_origin(value):
        yield from (f"{thing} | may be {getattr(part, '__name__', part)}" for part in get_args(value))
    elif inspect.isclass(value):
        yield from _class(thing, value)
    elif callable(value):
        yield from _parameters(thing, value)
    elif isinstance(value, Mapping):
        yield from (f"{thing} | has {key}: {msgspec.json.encode(value[key]).decode()}" for key in value)
    else:
        yield from (f"{thing} | has {item} at {place}" for place, item in enumerate(value))


def _class(thing, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("seabattle_")]
    yield from (f"{thing} | is a {base.__name__}" for base in kind.__mro__[1:-1] if base.__name__[0] != "_")
    if inspect.isfunction(kind.__init__) or not issubclass(kind, BaseException):
        yield from _parameters(thing, kind)
    names = {name for base in ours for name in (*vars(base), *getattr(base, "__annotations__", ()))}
    if inspect.isfunction(kind.__init__):
        names |= {step.argval for step in dis.get_instructions(kind.__init__) if step.opname == "STORE_ATTR"}
    for name in names:
        if not name.startswith("_"):
            yield f"{thing}.{name} | exists"
            if inspect.isfunction(method := getattr(kind, name, None)):
                yield from _parameters(f"{thing}.{name}", method)


def _parameters(thing, function):
    for place, given in enumerate(inspect.signature(function).parameters.values()):
        if given.kind is not given.POSITIONAL_ONLY:
            yield f"{thing} | takes {given.name} by name"
        if given.kind is not given.KEYWORD_ONLY:
            yield f"{thing} | takes {given.name} at {place}"
        if given.default is given.empty:
            yield f"{thing} | requires {given.name}"
        elif isinstance(given.default, bool | int | str | tuple | None):
            yield f"{thing} | defaults {given.name} to {given.default!r}"


def _schema(thing, schema, *, sent):
    """`sent` is true of what a program sends, where a required field is a demand and not an offer."""
    if "$ref" in schema:
        yield f"{thing} | may be {schema['$ref'].rpartition('/')[2]}"
    if "type" in schema:
        yield f"{thing} | may be {json.dumps(schema['type'])}"
    for value in (*schema.get("enum", ()), *([schema["const"]] if "const" in schema else ())):
        yield f"{thing} | may equal {value}"
    if schema.get("default") is not None:
        yield f"{thing} | defaults to {schema['default']}"
    if sent:
        yield from _bounds(thing, schema.get("minimum"), schema.get("maximum", schema.get("maxLength")))
    for choice in schema.get("anyOf", ()):
        yield from _schema(thing, choice, sent=sent)
    for part in ("items", "additionalProperties"):
        if isinstance(schema.get(part), dict):
            yield from _schema(f"{thing}[]", schema[part], sent=sent)
    for name, field in schema.get("properties", {}).items():
        yield f"{thing}.{name} | exists"
        yield from _schema(f"{thing}.{name}", field, sent=sent)
    for name in schema.get("required", ()):
        yield f"{thing} | {'requires' if sent else 'always has'} {name}"


def routes(arena):
    document = arena.json("/openapi.json")
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            thing = f"{method.upper()} {path}"
            for given in route.get("parameters", ()):
                name = f"{given['in']} {given['name']}"
                yield from _schema(f"{thing} {name}", given["schema"], sent=True)
                if given["required"]:
                    yield f"{thing} | requires {name}"
            for status, response in route["responses"].items():
                yield f"{thing} | may answer {status}"
                for media_type, content in response.get("content", {}).items():
                    yield from _schema(f"{thing} {status} {media_type}", content["schema"], sent=False)
    for name in document["components"]["schemas"].keys() - json_schema()["$defs"].keys():
        yield from _schema(name, document["components"]["schemas"][name], sent=False)
    for path in ("/", "/docs", "/static/main.js"):
        yield f"GET {path} | answers {arena.get(path).status_code}"
    for service in arena.processes:
        for path in ("/healthz", "/readyz", "/metrics"):
            yield f"{service}: GET {path} | answers {arena.get(path, service).status_code}"


def messages(cli):
    types = json_schema()["$defs"]
    sent = {choice["$ref"].rpartition("/")[2] for choice in types["FromBot"]["anyOf"]}
    for name, schema in types.items():
        yield from _schema(name, schema, sent=name in sent)
    for name, schema in msgspec.json.schema(Event)["$defs"].items():
        yield from _schema(f"tournament {name}", schema, sent=False)
    # A program on standard input gets more in a prompt than the schema has.
    rules = 'rules = ["flying-dutchman", "salvo"]\ngames = 1\nseed = 1\nbots = ["hunter", "hunter"]'
    played = cli.json("tournament", "run", cli.write("prompts.toml", rules))["id"]
    for number in (1, 2):
        for line in cli.out("game", "prompts", f"{played}-{number}", "--seat", 0).splitlines():
            message = json.loads(line)
            yield from _keys(f"stdio {message['type']}", message | {"events": [], "rules": {}})


def _keys(thing, value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(f"{thing}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{thing} | has {key}"
            if key not in ("losses_by_reason", "histogram", "zones"):  # Their keys are data.
                yield from _keys(f"{thing}.{key}", item)


def outputs(cli):
    """The keys that `--json` prints, and the columns of CSV."""
    rules, name = small_rules(cli), f"surface-{cli.env['SEABATTLE_SIGNING_KEY'][:8]}"
    cup = cli.write("knockout.toml", f'format = "knockout"\nrules = "{rules}"\nbots = {["hunter"] * 3}')
    played = cli.json("tournament", "run", cup)["id"]
    calls = {
        "match": ["hunter", "random", "--games", 2, "--sprt", 0, 50, "--rules", rules],
        "tournament check": [cup],
        "tournament status": [played],
        "tournament list": [],
        "ratings": [],
        "game list": [],
        "game show": [f"{played}-1"],
        "audit verify": [cli.write("knockout.jsonl", cli.out("audit", "export", played))],
        "bot check": [echo_bot(cli), "--rules", rules],
        "bot measure": ["hunter", "random", "--games", 2, "--rules", rules],
        "bot add": [name],
        "bot reset": [name],
        "bot list": [],
        "fleet check": [cli.write("fleet.txt", "a1-a3\nc1-c2"), "--rules", rules],
        "rules list": [],
        "rules show": ["salvo"],
    }
    for command, args in calls.items():
        yield from _keys(f"{command} --json", cli.json(*command.split(), *args))
    roster = cli.write("roster.csv", name)
    yield from _keys("bot add --from --json", cli.json("bot", "add", "--from", roster))
    tables = {"tournament status --csv": [played], "bot add --from": [roster]}
    for command, args in tables.items():
        columns = cli.out(*command.split(), *args).splitlines()[0].split(",")
        yield from (f"{command} | has the column {column} at {place}" for place, column in enumerate(columns))


def settings():
    for name, field in Settings.model_fields.items():
        variable = Settings.model_config["env_prefix"] + name.upper()
        yield f"{variable} | is read"
        if field.default is not None:
            yield f"{variable} | defaults to {field.default}"
    for source in map(inspect.getsource, (inspect.getmodule(Settings), conda)):
        yield from (f"{name} | is read" for name in re.findall(r'environ\.get\("(SEABATTLE_\w+)"', source))
    for name, default in re.findall(
        r"\$\{(SEABATTLE_\w+):-(.*?)\}", (ROOT / "docker-compose.yml").read_text()
    ):
        yield f"Compose {name} | defaults to {default}"


def metrics(arena):
    """Each service's own, as the manual's table gives them. It also shows the others', always as 0."""
    table = dict(
        re.findall(r"^\| (\w+) \| (`.*) \|$", (ROOT / "docs/operations.md").read_text(), re.MULTILINE)
    )
    for service in arena.processes:
        own = re.findall(r"`(\w+?)(?:_total)?`", table[service] + table["all"])
        for family in text_string_to_metric_families(arena.get("/metrics", service).text):
            if family.name.removeprefix("seabattle_") in own:
                yield f"{service} {family.name} | is a {family.type}"
                for label in {label for sample in family.samples for label in sample.labels}:
                    yield f"{service} {family.name} | has the label {label}"
