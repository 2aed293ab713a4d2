"""Dartboard: throw pretend ships at the map and shoot where most of them stick."""

from collections import Counter

from seabattle_sdk import Bot, Cell, View

THROWS = 350  # 2000 was hardly better and I got bored waiting


class Sea:
    """The enemy's map as sets."""

    def __init__(self, rows):
        self.cols = len(rows[0])
        self.rows = len(rows)
        marks = {(i, j): m for j, row in enumerate(rows) for i, m in enumerate(row)}
        self.burning = {p for p, m in marks.items() if m == "x"}
        wrecks = [p for p, m in marks.items() if m == "#"]
        self.possible = {p for p, m in marks.items() if m in ".x"} - self.grow(wrecks)

    @staticmethod
    def grow(points):
        return {(i + k % 3 - 1, j + k // 3 - 1) for i, j in points for k in range(9)}

    def throw(self, length, rng):
        """One pretend ship. It may hang over the edge."""
        if self.burning:
            i, j = rng.choice(sorted(self.burning))
        else:
            i, j = rng.randrange(self.cols), rng.randrange(self.rows)
        back = rng.randrange(length)
        span = range(-back, length - back)
        if rng.random() < 0.5:
            return {(i + s, j) for s in span}
        return {(i, j + s) for s in span}

    def sticks(self, ship):
        if not ship <= self.possible:
            return False
        return not self.burning or self.grow(ship).isdisjoint(self.burning - ship)


class MyBot(Bot):
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        sea = Sea(view.enemy)
        votes = Counter()
        for length in self.random.choices(list(view.afloat), k=THROWS):
            ship = sea.throw(length, self.random)
            if sea.sticks(ship):
                votes.update(sorted(ship - sea.burning))
        if votes:
            [(winner, _)] = votes.most_common(1)
            return winner
        # nothing stuck!
        return min(sea.possible - sea.burning, default=view.unfired[0])
