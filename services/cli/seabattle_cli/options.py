"""What commands are declared with: their group, and the options that several of them share."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Annotated, Any

from typer import Argument, Option, Typer

from seabattle_protocol.names import typed_account


def _use_arena(url: str | None) -> None:
    """The option is the setting, for this one command. No bot's process is given such variables."""
    if url is not None:
        os.environ["SEABATTLE_ARENA_URL"] = url or " "  # An empty one is a mistake, not this machine's arena.


def tidied(typed: str | None) -> str | None:
    """Read a name or an id as people type it: every one is in lower case, and an account may have its @."""
    return typed and typed_account(typed)


BOT_HELP = "random, hunter, admiral, NAME=COMMAND, NAME=file.py:Class[:edge=3,…], @NAME, or @NAME:VERSION."

Bot = Annotated[str, Argument(metavar="BOT", help=BOT_HELP)]
Id = Annotated[str, Argument(metavar="ID", callback=tidied)]
Seat = Annotated[str, Option(metavar="S", callback=tidied, help="0, 1 or a player's name.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Yes = Annotated[bool, Option("--yes", help="Go ahead without asking.")]
Rules = Annotated[
    str, Option(metavar="R", help="A preset, with any options (salvo:shots=3), or a TOML file.")
]
Seed = Annotated[str | None, Option(metavar="S", help="Makes deterministic bots play the same games again.")]
Capacity = Annotated[
    int | None, Option(min=1, max=4096, metavar="C", help="Games that each local bot plays at once, in all.")
]
GamesAtOnce = Annotated[
    int | None,
    Option(min=1, max=4096, metavar="N", help="The most games for one process of a bot that offers several."),
]
MoveMs = Annotated[int, Option(min=1, max=86_400_000, metavar="T", help="Milliseconds for each move.")]
Limit = Annotated[int, Option(min=1, max=1000, help="Rows to list.")]
ArenaUrl = Annotated[
    str | None,
    Option(
        "--arena",
        metavar="URL",
        callback=_use_arena,
        help="Send this to a running arena: http://HOST:PORT. Before HOST, put NAME:PASSWORD@ for "
        "your own bot or as one of the staff, or organiser:TOKEN@ to change anything.",
    ),
]
Sandboxed = Annotated[
    bool, Option("--sandbox", help="Build and run local bots as an arena does hand-ins, within its limits.")
]
Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int | None, Option(min=0, max=65_535, help="0 takes any free one.")]


class Commands(Typer):
    """A group of commands, any of which may be `async`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(
            no_args_is_help=True,
            add_completion=False,
            rich_markup_mode=None,
            pretty_exceptions_enable=False,
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
            **settings,
        )

    def command(self, name: str | None = None, **settings: Any) -> Callable[[Any], Any]:
        register = super().command(name, **settings)
        return lambda function: register(
            _in_event_loop(function) if iscoroutinefunction(function) else function
        )


def _in_event_loop(function: Callable[..., Any]) -> Callable[..., Any]:
    from .runtime import run_async  # Slow to import, and --help needs none of it.

    return wraps(function)(lambda **given: run_async(function(**given)))
