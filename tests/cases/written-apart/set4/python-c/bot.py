"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    plan = None  # shots for searching, taken from the end
    first = None  # where I first hit the current ship
    dirs = None  # directions I still have to try from there

    def make_plan(self, view):
        white = []
        rest = []
        for pos in view.unfired:
            if pos[0] % 2 != pos[1] % 2:
                white.append(pos)
            else:
                rest.append(pos)
        self.random.shuffle(white)
        self.random.shuffle(rest)
        self.plan = rest + white

    def next_to_dead(self, grid, pos):
        px, py = pos
        rows = grid[max(py - 1, 0) : py + 2]
        return any("#" in row[max(px - 1, 0) : px + 2] for row in rows)

    def fire(self, view: View) -> Cell:
        if self.plan is None:
            self.make_plan(view)

        if self.first not in view.hits:
            self.first = None  # it sank
        if self.first is None and len(view.hits) > 0:
            self.first = view.hits[0]
            self.dirs = [(1, 0), (-1, 0), (0, 1), (0, -1)]

        # keep walking one way until a miss, then try the next way
        while self.first is not None and self.dirs:
            dx, dy = self.dirs[0]
            pos = self.first
            while pos in view.hits:
                pos = (pos[0] + dx, pos[1] + dy)
            if pos in view.unfired and not self.next_to_dead(view.enemy, pos):
                return pos
            self.dirs.pop(0)

        while self.plan:
            pos = self.plan.pop()
            if view.can_fire(pos) and not self.next_to_dead(view.enemy, pos):
                return pos

        # plan is empty?? just take anything
        return view.unfired[0]
