"""`python bare_referee.py ONE.py OTHER.py` plays one game, and prints its result as psyleague wants it.

Both bots are loaded into this process. There is no sandbox and no clock, and no move is kept.
"""

import json
import sys
from random import getrandbits

from seabattle_sdk import play
from seabattle_sdk.stdio import load

one, other = (load(f"{file}:MyBot") for file in sys.argv[1:])
won = play(one, other, seed=getrandbits(48)).won
ranks = [int(won is False), int(won is True)]
print(json.dumps({"ranks": ranks, "errors": [0, 0], "test_data": {}, "player_data": [{}, {}]}))
