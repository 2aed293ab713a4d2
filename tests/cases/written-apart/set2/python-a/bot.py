"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from collections import Counter

from seabattle_sdk import Bot, Cell, View


def ruled_out(view):
    """Misses, wrecks, and the ring of water around every wreck."""
    out = set()
    for y, row in enumerate(view.enemy):
        for x, mark in enumerate(row):
            if mark == "o":
                out.add((x, y))
            elif mark == "#":
                out.add((x, y))
                out.update(view.neighbours((x, y), corners=True))
    return out


def positions(length, width, height):
    """Every way to put a ship of this length on an empty board."""
    for top in range(height):
        for left in range(width - length + 1):
            yield {(left + i, top) for i in range(length)}
    if length == 1:
        return  # the same both ways round
    for left in range(width):
        for top in range(height - length + 1):
            yield {(left, top + i) for i in range(length)}


def heat_map(view):
    """For each cell, the number of possible ships that go through it."""
    blocked = ruled_out(view)
    wounded = set(view.hits)
    heat = Counter()
    for length in view.afloat:
        for ship in positions(length, len(view.enemy[0]), len(view.enemy)):
            if ship.isdisjoint(blocked) and wounded <= ship:
                heat.update(ship)
    return heat


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    def fire(self, view: View) -> Cell:
        heat = heat_map(view)
        hottest = max(heat[cell] for cell in view.unfired)
        return self.random.choice([cell for cell in view.unfired if heat[cell] == hottest])
