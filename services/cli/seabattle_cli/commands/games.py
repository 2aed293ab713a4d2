"""`game`, `play`, `fleet` and `rules`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from .options import ArenaUrl, Bot, Id, Json, Limit, Rules, Sandboxed, Seed, group

app = group("Find a game, see why it was lost, and export games as tables.")
fleet = group("Check fleet files.")
rules_app = group("List and show rulesets.")

ByTournament = Annotated[str | None, Option(metavar="ID")]
ByName = Annotated[str | None, Option(metavar="NAME")]
ByReason = Annotated[str | None, Option(help="Such as timeout, crashed or illegal_commands.")]
ByRules = Annotated[str | None, Option(metavar="R")]


@app.command("list")
def list_games(
    tournament: ByTournament = None,
    bot: ByName = None,
    loser: ByName = None,
    reason: ByReason = None,
    rules: ByRules = None,
    limit: Limit = 100,
    after: Annotated[str | None, Option(help="Go on from where the last page ended.")] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """List games, newest first."""
    from ..actions import lists
    from ..runtime import run_async

    wanted = {
        "tournament": tournament,
        "bot": bot,
        "loser": loser,
        "reason": reason,
        "rules": rules,
        "after": after,
    }
    run_async(lists.list_games(limit, as_json=as_json, **wanted))


@app.command()
def export(
    name: Annotated[
        str | None,
        Argument(metavar="[ID]", help="A game, a tournament or a ladder. All games, unless given."),
    ] = None,
    table: Annotated[
        Literal["games", "shots", "fleets"],
        Option(case_sensitive=False, help="A row for each game, for each shot, or for each deck."),
    ] = "games",
    tournament: ByTournament = None,
    bot: ByName = None,
    own: Annotated[bool, Option("--own", help="With --bot: leave out its rivals' shots or fleets.")] = False,
    loser: ByName = None,
    reason: ByReason = None,
    rules: ByRules = None,
    _: ArenaUrl = None,
) -> None:
    """Print games as CSV for analysis, oldest first. A live game's secrets are left out."""
    from ..actions.game_export import print_table
    from ..runtime import run_async

    wanted = {"tournament": tournament, "bot": bot, "loser": loser, "reason": reason, "rules": rules}
    run_async(print_table(name, table, own=own, **wanted))


@app.command()
def show(
    game: Id,
    seq: Annotated[int | None, Option(min=1, metavar="N", help="After this event, not the last.")] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Draw both boards, with the latest moves and every rejected command."""
    from ..actions.games import show_game
    from ..runtime import run_async

    run_async(show_game(game, seq, as_json=as_json))


@app.command()
def log(game: Id, bot: Annotated[str, Argument(metavar="BOT")], _: ArenaUrl = None) -> None:
    """Show what a local bot or a hand-in printed during a game."""
    from seabattle_protocol.names import typed_account

    from ..actions.games import show_log
    from ..runtime import run_async

    run_async(show_log(game, typed_account(bot)))


@app.command()
def prompts(
    game: Id, seat: Annotated[str, Option(metavar="S", help="0, 1 or a player's name.")], _: ArenaUrl = None
) -> None:
    """Print the input that a bot got, to pipe into it under a debugger."""
    from ..actions.games import show_prompts
    from ..runtime import run_async

    run_async(show_prompts(game, seat))


def play(
    bot: Bot,
    rules: Rules = "traditional",
    fleet: Annotated[Path | None, Option(metavar="FILE", help="Your fleet. A random one unless set.")] = None,
    lang: Annotated[Literal["en", "ru"], Option(case_sensitive=False)] = "en",
    seed: Seed = None,
    sandboxed: Sandboxed = False,
) -> None:
    """Play against a bot yourself, in the terminal."""
    from seabattle_formats.files import read_rules
    from seabattle_runner.entrants import entrant_of

    from ..play import game
    from ..runtime import run_async

    run_async(game.play(entrant_of(bot, sandboxed=sandboxed), read_rules(rules), fleet, lang, seed))


@fleet.command()
def check(file: Path, rules: Rules = "traditional", as_json: Json = False) -> None:
    """Draw a fleet file. Exits 0 if it is legal, 1 if it is not, and 2 if it cannot be read."""
    from seabattle_formats.files import read_fleet, read_rules

    from ..views import fleets

    ruleset = read_rules(rules)
    found = read_fleet(file, ruleset)
    fleets.show(found, ruleset, as_json=as_json)
    raise Exit(1 if found.fault else 0)


@rules_app.command("list")
def list_rules(as_json: Json = False) -> None:
    """List the presets."""
    from ..views.rules import list_presets

    list_presets(as_json=as_json)


@rules_app.command("show")
def show_rules(rules: Annotated[str, Argument(metavar="R")], as_json: Json = False) -> None:
    """Print a ruleset as TOML, ready to change."""
    from seabattle_formats.files import read_rules

    from ..views.rules import show_ruleset

    show_ruleset(read_rules(rules), as_json=as_json)
