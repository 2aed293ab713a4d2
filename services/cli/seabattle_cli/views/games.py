"""One game in the terminal."""

from collections.abc import Sequence

from seabattle_engine import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    SalvoFired,
    ShotFired,
    cell_name,
)
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry
from seabattle_readmodel.boards import GameView, setup_of

from .boards import board_lines, print_boards
from .output import plain

_RECENT = 6


def describe_event(event: Event, players: tuple[str, str]) -> str:
    match event:
        case GameStarted():
            return f"the game starts, and {players[event.first]} will fire first"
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


def show(game: GameView, events: Sequence[Entry]) -> None:
    """`events` are those up to the view's `seq`."""
    rules, live = setup_of(events).rules, ", live and so fogged" if game.live else ""
    print(f"{game.id}: {plain(rules.name)}, seq {game.seq} of {game.last_seq}{live}\n")
    for name, version in zip(game.players, game.versions, strict=True):
        if version:
            print(f"{name} is {plain(version)}")
    print(end="\n" * any(game.versions))
    captions = [f"{name}'s waters (seat {seat})" for seat, name in enumerate(game.players)]
    print_boards(
        *(board_lines(rules, b.rows, caption) for b, caption in zip(game.boards, captions, strict=True))
    )
    print(
        "\nS deck, x hit, # sunk, o miss"
        + (", ? fired at in a salvo\n" if live and rules.shots > 1 else "\n")
    )
    for entry, event in GAME_EVENTS.decode_all(events):
        if entry.seq > game.seq - _RECENT or isinstance(event, CommandRejected):
            print(f"{entry.seq:>5}  {describe_event(event, game.players)}")
    if game.limit:
        print(f"       The bot that crashed had passed its sandbox's limit on {plain(game.limit)}.")
