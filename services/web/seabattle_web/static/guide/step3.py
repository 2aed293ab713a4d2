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


def scores(view: View) -> dict[Cell, float]:
    """For each open cell, in how many ways a ship could lie across it."""
    score = dict.fromkeys(open_cells(view), 0.0)
    for size in set(view.afloat) - {1}:
        for x, y in score:
            across = [(x + i, y) for i in range(size)]
            down = [(x, y + i) for i in range(size)]
            for ship in across, down:
                if all(cell in score for cell in ship):
                    for cell in ship:
                        score[cell] += 1
    # In land and sea, one half may be cleared long before the other.
    for name, (x0, y0, x1, y1) in view.rules.zones.items():
        zone = [(x, y) for x in range(x0, x1 + 1) for y in range(y0, y1 + 1)]
        decks = sum(u.size * u.count for u in view.rules.fleet if u.zone == name)
        if sum(view.enemy[y][x] == "#" for x, y in zone) == decks:
            score.update({cell: -1 for cell in zone if cell in score})
    return score


class MyBot(Bot):
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        score = scores(view)
        self.show(score)
        beside_a_hit = [cell for hit in view.hits for cell in view.neighbours(hit)]
        cells = in_line(view) or beside_a_hit or list(score)
        self.random.shuffle(cells)  # So that equal cells have equal chances.
        return max(cells, key=lambda cell: score.get(cell, 0))

    def fire_salvo(self, view: View) -> list[Cell]:
        # A salvo tells only how many shots hit. Fire beside the lucky salvos.
        score = dict.fromkeys(view.unfired, 0.0)
        usual = view.rules.decks / (view.rules.width * view.rules.height)
        for salvo in view.salvos:
            luck = salvo.hits / len(salvo.cells) - usual
            for x, y in salvo.cells:
                for near in view.neighbours((x, y), corners=True):
                    at_side = near[0] == x or near[1] == y
                    score[near] += luck if at_side else -luck
        self.show(score)
        cells = self.random.sample(view.unfired, len(view.unfired))
        return sorted(cells, key=lambda cell: -score[cell])[: view.salvo_size]
