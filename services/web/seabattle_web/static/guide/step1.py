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


class MyBot(Bot):
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        beside_a_hit = [cell for hit in view.hits for cell in view.neighbours(hit)]
        return self.random.choice(beside_a_hit or open_cells(view))
