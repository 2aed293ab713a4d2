"""Games played straight through the engine."""

from random import Random

from seabattle_engine import decide, evolve, new_game, random_command


def play_at_random(rules, seed, first=0):
    """The final state and the events that led to it."""
    random, game, events = Random(seed), new_game(rules, first=first), []
    while game.outcome is None:
        seat = 0 if game.wants(0) else 1
        for event in decide(game, seat, random_command(game, seat, random)):
            events.append(event)
            game = evolve(game, event)
    return game, events
