"""A bot that knows nothing of the arena. Try it by hand: type `start 10 10 1 4 3 2`, `shoot` and `miss`.

start WIDTH HEIGHT SEED SIZE...    begins a game
place                              it prints `X Y SIZE h` or `X Y SIZE v` for each ship
shoot                              it prints `X Y`, counted from 0
miss, hit, kill                    the result of that shot
"""

import random
import sys


def around(cells):
    return {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


def placed(board, sizes):
    free, lines = set(board), []
    for size in sizes:
        ships = [
            (f"{x} {y} {size} {direction}", {(x + i * dx, y + i * dy) for i in range(size)})
            for x, y in board
            for direction, dx, dy in (("h", 1, 0), ("v", 0, 1))
        ]
        if not (fitting := [(line, cells) for line, cells in ships if cells <= free]):
            return placed(board, sizes)
        line, cells = random.choice(fitting)
        free -= around(cells)
        lines.append(line)
    return lines


board, sizes, fired, empty, wound, shot = [], [], set(), set(), [], None
for line in sys.stdin:
    match line.split():
        case ["start", *numbers]:
            width, height, seed, *sizes = map(int, numbers)
            random.seed(seed)
            board = [(x, y) for y in range(height) for x in range(width)]
            fired, empty, wound = set(), set(), []
        case ["place"]:
            print(*placed(board, sizes), sep="\n", flush=True)
        case ["shoot"]:
            unfired = [cell for cell in board if cell not in fired]
            beside = [(x, y) for x, y in unfired if any(abs(x - a) + abs(y - b) == 1 for a, b in wound)]
            fired.add(shot := random.choice(beside or [c for c in unfired if c not in empty] or unfired))
            print(*shot, flush=True)
        case ["hit"]:
            wound.append(shot)
        case ["kill"]:
            empty |= around([*wound, shot])
            wound = []
