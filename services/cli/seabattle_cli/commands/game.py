"""`game`: find a game, see why it was lost, and export games as tables."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import ValidationError
from typer import Argument, Option

from seabattle_arena import reading
from seabattle_arena.game_export import GameExport
from seabattle_arena.reading import GameFilter
from seabattle_engine import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    Reason,
    RulesError,
    SalvoFired,
    ShotFired,
    cell_name,
)
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_formats.spreadsheets import csv_lines, csv_of
from seabattle_protocol import limits
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Cause, Entry
from seabattle_protocol.names import listed_account, typed_account
from seabattle_readmodel.answers import GameRow
from seabattle_readmodel.boards import GameView, events_of, game_view, setup_of
from seabattle_readmodel.rulesets import ruleset_key

from ..arenas import chosen_arena
from ..options import ArenaUrl, Commands, Id, Json, Limit, Seat, tidied
from ..output import count, moment, plain, print_json, print_table

if TYPE_CHECKING:
    from seabattle_contest.moves import BotMoves

ByTournament = Annotated[str | None, Option(metavar="ID")]
ByName = Annotated[str | None, Option(metavar="NAME")]
ByReason = Annotated[str | None, Option(help="Such as timeout, crashed or illegal_commands.")]
ByRules = Annotated[str | None, Option(metavar="R")]
_RECENT = 6
_WITHHELD = {
    "games": "so far",
    "shots": "without what would give a fleet away",
    "fleets": "not at all, since fleets are secret until the end",
}

app = Commands()


@app.command("list")
async def list_games(
    tournament: ByTournament = None,
    ladder: ByName = None,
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
    wanted = filter_of(
        tournament=tournament,
        ladder=ladder,
        bot=bot,
        loser=loser,
        reason=reason,
        rules=rules,
        after=after or None,
    )
    async with chosen_arena() as arena:
        page = await reading.list_games(arena, wanted.model_copy(update={"limit": limit, "current": True}))
    if as_json:
        print_json(page)
    elif page.games:
        _show_games(page.games)
        if page.next:
            print(f"These are the newest {limit:,}. For the next: --after {page.next}")
    else:
        print(_none_fits(wanted))


@app.command()
async def export(
    name: Annotated[
        str | None,
        Argument(
            metavar="[ID]", callback=tidied, help="A game, a tournament or a ladder. All games, unless given."
        ),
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
    wanted = filter_of(tournament=tournament, bot=bot, loser=loser, reason=reason, rules=rules)
    if own and (table == "games" or not wanted.bot):
        raise InputError("--own needs --bot NAME, and --table shots or fleets")
    async with chosen_arena() as arena:
        games = GameExport(arena, table, wanted, own=own)
        if name is not None:
            await games.narrow_to(name)
        parts = games.parts()
        # The first part settles whether the file needs a mark for other scripts.
        sys.stdout.buffer.write(csv_of([games.columns, *await anext(parts, [])]))
        async for rows in parts:
            sys.stdout.buffer.write(csv_lines(*rows))
    if not games.count:
        print(f"{name} has no such games." if name else _none_fits(wanted), file=sys.stderr)
    if games.live:
        print(f"Still in play: {count(games.live, 'game')}, given {_WITHHELD[table]}.", file=sys.stderr)


@app.command()
async def show(
    game: Id,
    seq: Annotated[int | None, Option(min=1, metavar="N", help="After this event, not the last.")] = None,
    analysis: Annotated[
        bool, Option("--analysis", help="Add each shot's chance of a hit, and mark the worst shots.")
    ] = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Draw both boards, with the latest moves and every rejected command."""
    async with chosen_arena() as arena:
        history = await reading.history_of(arena, game)
        view = game_view(history, None, seq)
        analysed = await reading.game_analysis(arena, game) if analysis else None
    if as_json:
        print_json(vars(view) | {"analysis": analysed} if analysed else view)
        return
    _show_game(view, events_of(history, None)[:seq])
    if analysed:
        from ..analysis_tables import print_analysis

        print_analysis(analysed, view.rated_as or view.players, view.seq)
    elif not view.live:
        print("\nAdd --analysis for each shot's chance of a hit, and the worst shots.")


@app.command()
async def log(
    game: Id,
    bot: Annotated[str, Argument(metavar="BOT", callback=tidied)],
    moves: Annotated[
        bool, Option("--moves", help="For a hand-in: each move with its time, its prints and its map.")
    ] = False,
    _: ArenaUrl = None,
) -> None:
    """Show what a local bot or a hand-in printed during a game."""
    from seabattle_contest import debugging

    async with chosen_arena() as arena:
        if moves:
            _show_moves(*await debugging.moves_of(arena, game, bot))
            return
        text = await debugging.bot_log(arena, game, bot)
        is_old = text is None and await debugging.may_be_dropped(arena, game)
    if is_old:
        most = (limits.LOCAL_LOGS_BYTES + limits.TROUBLE_LOGS_BYTES) // 1_000_000
        print(
            f"There is no log of {bot} in {game}. Logs of that age have been dropped, since a home keeps "
            f"only the newest {most} MB.",
            file=sys.stderr,
        )
    elif text is None:
        print(f"{bot} printed nothing in {game}, or was not run from this machine.", file=sys.stderr)
    elif sys.stdout.isatty():
        print("\n".join(plain(line.expandtabs()) for line in text.split("\n")), end="")
    else:
        print(text, end="")


def _show_moves(history: Sequence[Entry], moves: "BotMoves") -> None:
    from ..move_lists import step_lines

    players = setup_of(history).players
    for step in moves.steps:
        event = GAME_EVENTS.decode(history[step.seq - 1]) if step.stage == "move" else None
        print(*step_lines(step, describe_event(event, players, None) if event else None), sep="\n")
    if moves.may_be_dropped:
        print("This game is older than the logs that the account has room for.", file=sys.stderr)


@app.command()
async def prompts(game: Id, seat: Seat, _: ArenaUrl = None) -> None:
    """Print the input that a bot got, to pipe into it under a debugger."""
    from seabattle_contest import debugging

    async with chosen_arena() as arena:
        found = await debugging.prompts(arena, game, seat)
    if not found.seed_is_known:
        print(
            "This seat's seed is unknown and 0 is used, so a bot may choose other moves. A hand-in's author "
            "gets hers with her own --arena URL. A local bot's is where it was started, until it is dropped.",
            file=sys.stderr,
        )
    for line in found.lines:
        sys.stdout.buffer.write(line + b"\n")


def filter_of(**typed: str | None) -> GameFilter:
    """Make a filter from the options as they were typed."""
    wanted: dict[str, Any] = {key: text for key, text in typed.items() if text is not None}
    if (reason := wanted.get("reason")) is not None and reason not in get_args(Reason):
        raise InputError(f"unknown reason {reason[:40]!r}; {suggest(reason, get_args(Reason))}")
    for key in wanted.keys() & {"tournament", "ladder", "bot", "loser"}:
        name = typed_account(wanted[key])
        wanted[key] = listed_account(name) if wanted[key].strip().startswith("@") else name
    if "rules" in wanted:
        wanted["rules"] = _key_for(wanted["rules"])
    try:
        return GameFilter(**wanted)
    except ValidationError as error:
        if (key := str(error.errors()[0]["loc"][0])) == "after":
            raise InputError("--after takes the text that the last page ended with") from None
        raise InputError(f"--{key} {wanted[key][:50]!r} is not a name or an id") from None


def _key_for(written: str) -> str:
    """Give a ruleset's key. For rules from a file the lists print `NAME#DIGEST`, which needs no file."""
    from seabattle_formats.files import read_rules

    if re.search("#[0-9a-fA-F]+$", written.strip()):
        return written.strip()
    try:
        return ruleset_key(read_rules(written))
    except RulesError as error:
        raise RulesError(
            f"{error}\nRules of your own are given as their file, or as the NAME#DIGEST in the lists."
        ) from None


def _none_fits(wanted: GameFilter) -> str:
    given = ", ".join(
        f"--{key} {plain(value)}" for key, value in wanted.model_dump(exclude_unset=True).items()
    )
    return f"No game fits {given}." if given else "No game has been played here yet."


def _show_games(games: Iterable[GameRow]) -> None:
    rows = (
        [
            game.id,
            moment(game.started_at),
            game.rules,
            " - ".join(players),
            None if game.winner is None else players[game.winner],
            _causes(game.causes, players) or game.reason or ("stopped" if game.stopped else "live"),
            game.moves,
        ]
        for game in games
        for players in [game.rated_as or game.players]
    )
    print_table(["game", "started", "rules", "players", "winner", "reason", ">moves"], rows)


def _causes(causes: Sequence[Cause] | None, players: Sequence[str]) -> str:
    """Say how each side failed, where both failed to place."""
    return ", ".join(
        f"{name}: {cause.reason}" + (f" (over its sandbox's limit on {cause.limit})" if cause.limit else "")
        for name, cause in zip(players, causes or (), strict=False)
    )


def _show_game(game: GameView, events: Sequence[Entry]) -> None:
    """`events` are those up to the view's `seq`."""
    from ..boards import board_lines, print_boards

    rules, live = setup_of(events).rules, ", live and so fogged" if game.live else ""
    print(f"{game.id}: {plain(rules.name)}, seq {game.seq} of {game.last_seq}{live}\n")
    players = game.rated_as or game.players
    for name, version in zip(players, game.versions, strict=True):
        if version:
            print(f"{name} is {plain(version)}")
    print(end="\n" * any(game.versions))
    captions = [f"{name}'s waters (seat {seat})" for seat, name in enumerate(players)]
    print_boards(
        *(board_lines(rules, b.rows, caption) for b, caption in zip(game.boards, captions, strict=True))
    )
    print(
        "\nS deck, x hit, # sunk, o miss"
        + (", ? fired at in a salvo\n" if live and rules.shots > 1 else "\n")
    )
    for entry, event in GAME_EVENTS.decode_all(events):
        if entry.seq > game.seq - _RECENT or isinstance(event, CommandRejected):
            print(f"{entry.seq:>5}  {describe_event(event, players, game.causes)}")
    if game.limit and not game.causes:
        print(f"       The bot that crashed had passed its sandbox's limit on {plain(game.limit)}.")


def describe_event(event: Event, players: tuple[str, str], causes: Sequence[Cause] | None) -> str:
    match event:
        case GameStarted():
            return f"the game starts, and {players[event.first]} will fire first"
        case GameFinished() if causes:
            return plain(f"nobody wins, since neither placed a fleet. {_causes(causes, players)}")
        case GameFinished():
            return f"{'nobody' if event.winner is None else players[event.winner]} wins: {event.reason}"
        case FleetPlaced():
            action = "places a fleet"
        case ShotFired():
            action = f"fires at {cell_name(event.cell)} {[*event.cell]}: {event.result}"
        case SalvoFired():
            action = f"fires at {' '.join(map(cell_name, event.cells))}: {event.hits} hit"
        case DutchmanMoved():
            action = f"shifts its ship by {[*event.secret.by]}" if event.secret else "may have moved its ship"
        case CommandRejected():
            action = "has a command rejected" + (
                f", {event.secret.code}: {event.secret.message}" if event.secret else ""
            )
    return plain(f"{players[event.seat]} {action}")
