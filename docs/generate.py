"""Write the references for commands, routes and settings from the code: `make docs`.

Each page begins with an introduction that is edited by hand. Only the text after `MARKER` is replaced.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import typer.main
from fastapi import FastAPI
from pydantic.fields import FieldInfo
from typer import Context
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from seabattle_cli.commands import app
from seabattle_cli.settings import Settings
from seabattle_gateway.service import Gateway
from seabattle_query.service import QueryService
from seabattle_service.server import application
from seabattle_service.timings import TIMINGS

DOCS = Path(__file__).parent
MARKER = "<!-- The rest of this page is written by docs/generate.py. To change it, change the code. -->"
# An option that this many commands describe in the same words is explained once, above them all.
_SHARED_BY = 3

Json = dict[str, Any]


@cache
def web_app() -> FastAPI:
    """Give the application of `serve web`. No route is called, so its services need nothing real."""
    unused = MagicMock()
    services = [QueryService(unused), Gateway(unused, organiser_token="0" * 64)]
    return application(services, lambda: None)


@cache
def commands() -> dict[str, TyperCommand | TyperGroup]:
    """Give every command and group by its full name, such as `seabattle bot add`, in the order of --help."""
    return dict(_walk("seabattle", typer.main.get_command(app)))


def settings() -> dict[str, FieldInfo]:
    """Give pydantic's field for each environment variable."""
    prefix = Settings.model_config["env_prefix"]
    return {prefix + name.upper(): field for name, field in Settings.model_fields.items()} | {
        timing.variable: FieldInfo(default=timing.default_ms, description=timing.meaning)
        for timing in TIMINGS
    }


def _walk(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    yield name, command
    if isinstance(command, TyperGroup):
        context = Context(command)
        for word in command.list_commands(context):
            if (inner := command.get_command(context, word)) and not inner.hidden:
                yield from _walk(f"{name} {word}", inner)


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _help(text: str | None) -> str:
    """Turn a command's help into Markdown, which would show a bare URL with placeholders as a link."""
    return re.sub(r"(?<![`\w])\w+://\S*[^\s.,]", r"`\g<0>`", _one_line(text))


def _names(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def _written(parameter: TyperArgument | TyperOption) -> str:
    """Give a parameter as a user types it, such as `--games N` or `[FILE]`."""
    choices = "|".join(map(str, parameter.type_descriptor.choices or ()))
    if isinstance(parameter, TyperArgument):
        value = parameter.metavar or choices or str(parameter.name).upper()
        return value if parameter.required or value.startswith("[") else f"[{value}]"
    flags = " / ".join([parameter.opts[0], *parameter.secondary_opts])
    if parameter.is_flag:
        return flags
    return f"{flags} {parameter.metavar or choices or str(parameter.name).upper()}"


def _explained(parameter: TyperArgument | TyperOption) -> str:
    words = _help(parameter.help)
    default = parameter.default
    if isinstance(parameter, TyperOption) and parameter.is_flag:
        default = parameter.opts[0] if default else None
    if default is not None:
        words += f" Default: `{default}`."
    if parameter.envvar:
        words += f" Also read from `{parameter.envvar}`."
    return words.strip()


def _parameters(command: TyperCommand | TyperGroup) -> list[TyperArgument | TyperOption]:
    return [one for one in command.params if isinstance(one, TyperArgument | TyperOption) and not one.hidden]


def _row(parameter: TyperArgument | TyperOption) -> tuple[str, str]:
    return f"`{_written(parameter)}`", _explained(parameter)


def _command(name: str, command: TyperCommand | TyperGroup, shared: set[tuple[str, str]]) -> Iterator[str]:
    parameters = _parameters(command)
    usage = [one for one in parameters if isinstance(one, TyperArgument) or one.required]
    explained = [one for one in parameters if _explained(one) and _row(one) not in shared]
    rest = [one for one in parameters if one not in usage and one not in explained]
    words = name.split()
    yield f"{'#' * len(words)} {' '.join(words[1:])}"
    if usage:
        yield f"`{name} {' '.join(map(_written, usage))}`"
    yield _help(command.help)
    items = [": ".join(_row(one)) for one in explained] + [_names(map(_written, rest))]
    if listed := "\n".join(f"- {item}" for item in items if item):
        yield listed


def _commands_page() -> Iterator[str]:
    uses = Counter(_row(one) for command in commands().values() for one in _parameters(command))
    shared = [row for row, count in uses.items() if count >= _SHARED_BY and row[1]]
    yield "## Shared arguments and options"
    yield _table(["written", "meaning"], shared)
    for name, command in commands().items():
        if name != "seabattle":
            yield from _command(name, command, set(shared))


def _body_fields(schema: Json) -> list[str]:
    """Give the names in a JSON body, which may be a list, optional, or a reference to a named type."""
    if "$ref" in schema:
        return _body_fields(web_app().openapi()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    inner = [schema["items"]] if "items" in schema else schema.get("anyOf", [])
    return [*schema.get("properties", ()), *(name for part in inner for name in _body_fields(part))]


def _operation(operation: Json) -> str:
    query = [one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"]
    body = operation.get("requestBody", {}).get("content", {})
    fields = _body_fields(body.get("application/json", {}).get("schema", {}))
    parts = [
        _one_line(operation.get("description")),
        f"Query: {_names(query)}." if query else "",
        f"Body: {_names(fields)}." if fields else "",
        "Body: the file's bytes." if "application/octet-stream" in body else "",
    ]
    return " ".join(filter(None, parts))


def _routes_page() -> Iterator[str]:
    sections = defaultdict[str, list[tuple[str, str, str]]](list)
    for path, methods in sorted(web_app().openapi()["paths"].items()):
        for place, (method, operation) in enumerate(methods.items()):
            row = ("" if place else f"`{path}`", method.upper(), _operation(operation))
            sections[operation["tags"][0]].append(row)
    for tag, rows in sorted(sections.items()):
        yield f"## {tag.capitalize()}"
        yield _table(["path", "method", "does"], rows)


def _settings_page() -> Iterator[str]:
    rows = []
    for name, field in settings().items():
        default = {True: "on", False: "off"}[field.default] if field.annotation is bool else field.default
        ending = "" if default is None else f" Default: `{default}`."
        rows.append((f"`{name}`", (_one_line(field.description) + ending).strip()))
    yield "## The arena's settings"
    yield _table(["variable", "meaning"], rows)


PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "commands.md": _commands_page,
    "api.md": _routes_page,
    "settings.md": _settings_page,
}


def current(page: str) -> str:
    """Give what a page should hold: its introduction as it is, and then the reference."""
    introduction = (DOCS / page).read_text(encoding="utf-8").partition(MARKER)[0]
    return "\n\n".join([introduction.rstrip(), MARKER, *PAGES[page]()]) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(current(page), encoding="utf-8")
