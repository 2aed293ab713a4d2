"""Stripe bot: sweeps diagonals for the biggest ship left, then chases what it hits."""

from seabattle_sdk import Bot, Cell, View


class Chase:
    """The ship we are in the middle of sinking."""

    def __init__(self, decks):
        self.first = min(decks)
        self.last = max(decks)

    def is_vertical(self):
        return self.first[1] != self.last[1]

    def is_horizontal(self):
        return self.first[0] != self.last[0]

    def ends(self):
        x1, y1 = self.first
        x2, y2 = self.last
        result = []
        if not self.is_vertical():
            result.append((x1 - 1, y1))
            result.append((x2 + 1, y2))
        if not self.is_horizontal():
            result.append((x1, y1 - 1))
            result.append((x2, y2 + 1))
        return result


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    def worth_trying(self, view):
        todo = list(view.unfired)
        for shot in view.shots:
            sx, sy = shot.cell
            if view.enemy[sy][sx] != "#":
                continue
            todo = [c for c in todo if abs(c[0] - sx) > 1 or abs(c[1] - sy) > 1]
        return todo

    def thinnest_stripe(self, todo, gap):
        # A ship of length `gap` crosses every group, so clear the smallest one.
        groups = {}
        for c in todo:
            groups.setdefault(sum(c) % gap, []).append(c)
        return min(groups.values(), key=len)

    def fire(self, view: View) -> Cell:
        todo = self.worth_trying(view)
        if len(todo) == 0:
            return view.unfired[0]

        if view.hits:
            for end in Chase(view.hits).ends():
                if end in todo:
                    return end

        stripe = self.thinnest_stripe(todo, max(view.afloat))
        return self.random.choice(stripe)
