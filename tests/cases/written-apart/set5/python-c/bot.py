"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View

# knobs
FAR = 1.5  # likes being far from old shots
STRIPE = 2.2
RIM = -0.4
WOBBLE = 0.9

# big ones squashed on the left, then the tiny ones have loads of room
WALL = [(0, 0, 4), (0, 5, 3), (2, 0, 3), (2, 4, 2), (2, 7, 2)]


def loneliness(spot, old):
    nearest = 4
    for shot in old:
        nearest = min(nearest, abs(shot[0] - spot[0]) + abs(shot[1] - spot[1]))
    return nearest


def around(grid, spot, steps):
    text = ""
    for right, down in steps:
        col = spot[0] + right
        line = spot[1] + down
        if line in range(len(grid)) and col in range(len(grid[line])):
            text += grid[line][col]
    return text


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    def place_fleet(self, view):
        # ONLY works for traditional
        boats = []
        for col, top, n in WALL:
            boats.append([(col, line) for line in range(top, top + n)])
        for col, line in [(4, 0), (8, 1), (5, 6), (8, 8)]:
            boats.append([(col + self.random.randint(0, 1), line + self.random.randint(0, 1))])
        if self.random.randint(1, 2) == 2:
            boats = [[(b, a) for a, b in boat] for boat in boats]
        return boats

    def points(self, view, spot, old):
        plus = around(view.enemy, spot, [(0, -1), (1, 0), (0, 1), (-1, 0)])
        cross = around(view.enemy, spot, [(1, -1), (1, 1), (-1, 1), (-1, -1)])
        if "#" in plus + cross or "x" in cross:
            return -999
        total = FAR * loneliness(spot, old)
        total += 50 * plus.count("x")
        if (spot[0] - spot[1]) % max(view.afloat) == 0:
            total += STRIPE
        if len(plus) < 4:
            total += RIM
        return total + self.random.uniform(0, WOBBLE)

    def fire(self, view: View) -> Cell:
        old = [s.cell for s in view.shots]
        return max(view.unfired, key=lambda spot: self.points(view, spot, old))
