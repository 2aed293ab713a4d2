"""Games played straight through the engine."""

from random import Random

from seabattle_engine import decide, evolve, new_game, random_command
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.signing import Signer

SIGNER = Signer(bytes(range(32)))


def play_at_random(rules, seed, first=0):
    """The final state and the events that led to it."""
    random, game, events = Random(seed), new_game(rules, first=first), []
    while game.outcome is None:
        seat = 0 if game.wants(0) else 1
        for event in decide(game, seat, random_command(game, seat, random)):
            events.append(event)
            game = evolve(game, event)
    return game, events


def logged_game(rules, seed, game_id="g-1"):
    """A random game's entries as the log would hold them, and its prompts with their seats."""
    game, events = play_at_random(rules, seed)
    stream, history, prompts = GameStream(game_id, game.setup), [], []
    for event in [game.setup, *events]:
        extra = {"elapsed_ms": 1} if hasattr(event, "seat") else {}
        history.append(stream.append(event, 1_800_000_000_000 + stream.seq, **extra))
        if stream.seq < len(events):
            prompts += stream.open_prompts()
    return [
        *history,
        Entry(game_id, stream.seq + 1, "receipt", SIGNER.receipt("game", game_id, stream.hash)),
    ], prompts
