"""The command line. Each group of commands is a module here, which is imported only when it is called."""

from importlib import import_module
from inspect import getdoc
from typing import Annotated, Any

from typer import Exit, Option
from typer.core import TyperGroup
from typer.main import get_group

from ..options import Commands
from ..startup import without

# In the order of --help. A module with a command of its own name is that one command.
_SUMMARIES = {
    "demo": "Watch the built-in bots play all five variants, and play them yourself.",
    "match": "Play two bots head to head.",
    "ratings": "Show Elo ratings over all history, for each ruleset.",
    "play": "Play against a bot yourself, in the terminal.",
    "serve": "Run a service until it is stopped.",
    "doctor": "Try all that an arena needs, and name the cure for what fails.",
    "tournament": "Run tournaments, and see their results.",
    "ladder": "Run a ladder, which rates every version of every bot by itself.",
    "contest": "Run a contest: its assignments, teams, staff, rulings and grades.",
    "game": "Find a game, see why it was lost, and export games as tables.",
    "bot": "Write, check, measure, hand in and register bots.",
    "fleet": "Check fleet files.",
    "rules": "List and show rulesets.",
    "audit": "Check an arena's games, without trusting its organiser.",
    "organiser": "The organiser's own credentials.",
    "db": "Back the arena up, restore it, migrate and pack its database, and change its key.",
    "stack": "Run private Postgres and RabbitMQ servers, without Docker.",
}
# A large group is a folder. Its modules are imported in turn until one has the command: quick ones first.
_FOLDERS = {
    "bot": (
        "new",
        "check",
        "measure",
        "run",
        "accounts",
        "submit",
        "versions",
        "toolchains",
        "assignments",
        "password",
    ),
    "contest": (
        "status",
        "create",
        "sign_up",
        "deadlines",
        "teams",
        "staff",
        "jury",
        "history",
        "gradebook",
        "export",
        "house_rules",
        "similar",
    ),
    "tournament": ("results", "playing"),
    "audit": ("verify", "watch", "export", "own_bot"),
}


def _commands_in(module: str) -> dict[str, Any]:
    with without("rich"):  # With it, structlog loads a highlighter for its tracebacks.
        import_module("structlog")
    return dict(get_group(import_module(f"{__name__}.{module}").app).commands)


class _Group(TyperGroup):
    def __init__(self, name: str) -> None:
        super().__init__(name=name, help=_SUMMARIES[name], no_args_is_help=True, rich_markup_mode=None)
        self._unread = [f"{name}.{module}" for module in _FOLDERS.get(name, ())] or [name]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        while cmd_name not in self.commands and self._unread:
            self.commands.update(_commands_in(self._unread.pop(0)))
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        self.get_command(ctx, "")
        return list(self.commands)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: _Group(name) for name in _SUMMARIES}

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        group = self.commands.get(cmd_name)
        if (
            isinstance(group, _Group)
            and cmd_name not in _FOLDERS
            and (alone := group.get_command(ctx, cmd_name))
        ):
            alone.help = f"{group.help}\n\n{getdoc(alone.callback) or ''}"
            return alone
        return group

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))


app = Commands(
    cls=_Root, help="An arena for Sea Battle bots: run tournaments, watch matches, and audit their history."
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"seabattle {version('seabattle')}")
        raise Exit


@app.callback()
def _options(
    _: Annotated[
        bool, Option("--version", is_eager=True, callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
