"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    def fire(self, view: View) -> Cell:
        useless = self.find_useless(view)
        options = [c for c in view.unfired if c not in useless]
        if len(options) == 0:
            return self.random.choice(view.unfired)

        # TARGET mode
        if view.hits:
            targets = []
            for hit in view.hits:
                for c in view.neighbours(hit):
                    if c not in useless:
                        targets.append(c)
            if targets:
                return self.random.choice(targets)

        # HUNT mode. The chessboard only helps while a ship of 2 or more is left.
        if max(view.afloat) > 1:
            black = []
            for x, y in options:
                if (x + y) % 2 == 0:
                    black.append((x, y))
            if black:
                return self.random.choice(black)

        # only the small boats now, so just guess
        return self.random.choice(options)

    def find_useless(self, view):
        """Cells where there can't be a ship, because ships don't touch."""
        useless = set()
        for y in range(len(view.enemy)):
            for x in range(len(view.enemy[0])):
                if view.enemy[y][x] == "#":
                    for c in view.neighbours((x, y), corners=True):
                        useless.add(c)
                elif view.enemy[y][x] == "x":
                    # the diagonals of a hit are water. This also keeps us on the line after 2 hits!
                    useless.add((x - 1, y - 1))
                    useless.add((x + 1, y - 1))
                    useless.add((x - 1, y + 1))
                    useless.add((x + 1, y + 1))
        return useless
