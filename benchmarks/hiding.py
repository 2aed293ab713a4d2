"""`python -m benchmarks.hiding RULES BOARDS`: the shots that the admiral needs for fleets of its own."""

import asyncio
import sys
from collections import Counter
from random import Random

from seabattle_bots import Admiral
from seabattle_engine import new_game, ruleset
from seabattle_organiser.measure import estimate
from seabattle_runner.measure import clear
from seabattle_sdk import View
from seabattle_sdk.brains import InlineBrain, derived_seed


async def main(name: str, boards: int) -> None:
    rules, hider, shots = ruleset(name), Admiral(), Counter[int]()
    for number in range(boards):
        fleet = hider.place_fleet(View(new_game(rules), 0))
        cleared = await clear(
            InlineBrain(Admiral, derived_seed), f"own-{number}", rules, fleet, 5000, Random(number)
        )
        shots[cleared.shots] += 1
    print("{}: {:.1f} ± {:.1f} shots".format(name, *estimate(shots)))


asyncio.run(main(sys.argv[1], int(sys.argv[2])))
