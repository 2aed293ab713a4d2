"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View


def make_table(w, h):
    table = []
    for _ in range(h):
        table.append([0] * w)
    return table


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    def fire(self, view: View) -> Cell:
        # Give every square points and shoot the one with the most points.
        grid = view.enemy
        h = len(grid)
        w = len(grid[0])
        points = make_table(w, h)

        for r in range(h):
            for c in range(w):
                # more room around it = more points
                room = 0
                k = c + 1
                while k < w and k - c < 3 and grid[r][k] == ".":
                    room += 1
                    k += 1
                k = c - 1
                while k >= 0 and c - k < 3 and grid[r][k] == ".":
                    room += 1
                    k -= 1
                k = r + 1
                while k < h and k - r < 3 and grid[k][c] == ".":
                    room += 1
                    k += 1
                k = r - 1
                while k >= 0 and r - k < 3 and grid[k][c] == ".":
                    room += 1
                    k -= 1
                points[r][c] += room

                if grid[r][c] == "#":
                    for c2, r2 in view.neighbours((c, r), corners=True):
                        points[r2][c2] -= 1000
                if grid[r][c] == "x":
                    for c2, r2 in view.neighbours((c, r), corners=True):
                        if c2 == c or r2 == r:
                            points[r2][c2] += 50
                        else:
                            points[r2][c2] -= 1000  # diagonal is always water

        top = -99999
        winners = []
        for c, r in view.unfired:
            if points[r][c] > top:
                top = points[r][c]
                winners = [(c, r)]
            elif points[r][c] == top:
                winners.append((c, r))
        # print(top, winners)
        return self.random.choice(winners)
