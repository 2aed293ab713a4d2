from seabattle_sdk import Bot, Cell, View


def open_cells(view: View) -> list[Cell]:
    """The cells that can still hold a ship."""
    empty = set()
    if view.rules.touching == "never":
        for y, row in enumerate(view.enemy):
            for x, mark in enumerate(row):
                if mark == "#":
                    empty.update(view.neighbours((x, y), corners=True))
    return [cell for cell in view.unfired if cell not in empty]


def in_line(view: View) -> list[Cell]:
    """The cells that carry on a line of two hits."""
    ahead = [
        (x + dx, y + dy)
        for x, y in view.hits
        for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)]
        if (x - dx, y - dy) in view.hits
    ]
    return [cell for cell in ahead if view.can_fire(cell)]


class MyBot(Bot):
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        beside_a_hit = [cell for hit in view.hits for cell in view.neighbours(hit)]
        return self.random.choice(in_line(view) or beside_a_hit or open_cells(view))
