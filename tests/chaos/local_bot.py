"""A program that now and then needs half of its 300 ms in CPU, and that is late in every ninth game."""

import json
import sys
import time
from random import random

LATE_EVERY = 9

if __name__ == "__main__":
    for prompt in map(json.loads, sys.stdin):
        if prompt["type"] == "prompt":
            if prompt["turn"] > 6 and int(prompt["game"].rpartition("-")[2]) % LATE_EVERY == 0:
                time.sleep(1)
            until = time.process_time() + 0.15 * (random() < 0.02)
            while time.process_time() < until:
                pass
            time.sleep(0.02)
            print(json.dumps(prompt["suggestion"]))
