"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    mode = "search"
    start = (0, 0)
    last = None
    direction = 0  # 0 up, 1 down, 2 left, 3 right

    def is_ok(self, view, x, y):
        if x < 0 or y < 0 or x >= len(view.enemy[0]) or y >= len(view.enemy):
            return False
        if view.enemy[y][x] != ".":
            return False
        # ships cant touch
        ok = True
        for row in view.enemy[max(y - 1, 0) : y + 2]:
            if "#" in row[max(x - 1, 0) : x + 2]:
                ok = False
        return ok

    def fire(self, view: View) -> Cell:
        # see what my last shot did
        if self.last is not None:
            result = view.enemy[self.last[1]][self.last[0]]
            if result == "#":
                self.mode = "search"
            elif result == "x" and self.mode == "search":
                self.mode = "attack"
                self.start = self.last
                self.direction = 0
            elif result == "o" and self.mode == "attack":
                self.direction += 1
                self.last = self.start

        while self.mode == "attack":
            x, y = self.last
            if self.direction == 0:
                y -= 1
            elif self.direction == 1:
                y += 1
            elif self.direction == 2:
                x -= 1
            elif self.direction == 3:
                x += 1
            else:
                self.mode = "search"  # should not happen
                break
            if self.is_ok(view, x, y):
                self.last = (x, y)
                return self.last
            # go back to the first hit and try the next way
            self.direction += 1
            self.last = self.start

        cells = list(view.unfired)
        self.random.shuffle(cells)
        self.last = cells[0]
        for x, y in cells:
            if self.is_ok(view, x, y):
                self.last = (x, y)
                break
        return self.last
