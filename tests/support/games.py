"""Games played straight through the engine."""

from random import Random

from seabattle_engine import GameFinished, GameStarted, decide, evolve, new_game, random_command
from seabattle_engine.decisions import reject
from seabattle_engine.faults import Fault
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.signing import Signer

SIGNER = Signer(bytes(range(32)))
# A bot chooses much of a rejection's message, and these look like what a pack cuts out.
_MESSAGES = ("[007,1e5,:99999999999999999999]", "100%d \0\1\2\n Б7", f'"hash":"{"0" * 64}","secret":,"seq":1')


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


def eventful_game(rules, seed, reason=None, game_id="g-1"):
    """A random game's entries, with strikes and uneven times. With a `reason`, it is cut short for that."""
    random, at = Random(seed), 1_800_000_000_000
    stream = GameStream(game_id, GameStarted(rules, ("ада", "b%s"), seed % 2, 5000, None, 1000))
    history = [stream.append(stream.game.setup, at, versions=["v1 100%", None])]
    moves = random.choice([0, 1, 30, 30]) if seed else 30
    while not (game := stream.game).outcome and not (reason and stream.moves == moves):
        seat = 0 if game.wants(0) else 1
        if random.random() < 0.1:
            events = reject(game, seat, Fault("malformed", random.choice(_MESSAGES)))
        else:
            events = decide(game, seat, random_command(game, seat, random))
        at += (elapsed := random.choice([0, 3, 200, 70_000])) + random.randint(-2, 9)
        history.append(stream.append_answer(events[0], at, elapsed))
        history += [stream.append(ending, at, moves=stream.moves) for ending in events[1:]]
    if not stream.game.outcome:
        details = {"timeout": {"prompted_at": at, "limit_ms": 5000}, "crashed": {"limit": "memory"}}
        ending = GameFinished(random.choice([0, 1, None]), reason)
        history.append(stream.append(ending, at + 5000, moves=stream.moves, **details.get(reason, {})))
    return [*history, Entry(game_id, stream.seq + 1, "receipt", SIGNER.receipt("game", game_id, stream.hash))]
