"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View

FLEETS = 25  # more is better but slower
TRIES = 15


class Guess:
    # one made-up enemy fleet

    def __init__(self, free):
        self.free = set(free)
        self.taken = []

    def try_add(self, start, size, down):
        col, row = start
        body = [(col, row + k) if down else (col + k, row) for k in range(size)]
        if not self.free.issuperset(body):
            return False
        self.taken += body
        for part in body:
            self.free -= square(part)
        return True


def square(p):
    return {(p[0] + a, p[1] + b) for a in (-1, 0, 1) for b in (-1, 0, 1)}


def corners(p):
    return {q for q in square(p) if q[0] != p[0] and q[1] != p[1]}


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    def imagine(self, spots, sizes):
        g = Guess(spots)
        for size in sizes:
            for _ in range(TRIES):
                if g.try_add(self.random.choice(spots), size, self.random.random() < 0.5):
                    break
        return g.taken

    def fire(self, view: View) -> Cell:
        maybe = set(view.unfired)
        for r in range(len(view.enemy)):
            for c in range(len(view.enemy[r])):
                if view.enemy[r][c] == "x":
                    maybe -= corners((c, r))
                if view.enemy[r][c] == "#":
                    maybe -= square((c, r))
        spots = sorted(maybe or view.unfired)

        # Finish off a wounded ship, or else let the made-up fleets vote.
        beside_a_hit = [cell for hit in view.hits for cell in view.neighbours(hit) if cell in maybe]
        if beside_a_hit:
            return self.random.choice(beside_a_hit)
        votes = dict.fromkeys(spots, 0)
        for _ in range(FLEETS):
            for p in self.imagine(spots, sorted(view.afloat, reverse=True)):
                votes[p] += 1
        return max(votes, key=votes.get)
