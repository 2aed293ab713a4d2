"""Seeded damage to a sample. SEABATTLE_TEST_MUTATIONS asks for more than a few hundred."""

import os
import re
from random import Random

MUTATIONS = int(os.environ.get("SEABATTLE_TEST_MUTATIONS", "300"))
ODD = [
    *(
        b"",
        b"-1",
        b"0",
        b"1",
        b"2",
        b"26",
        b"1e9",
        b"0.5",
        b"9" * 30,
        b"9" * 5000,
        b"null",
        b"true",
        b"[]",
        b"{}",
        b'""',
    ),
    *(
        b'"\\ud800"',
        b'"\\u0000"',
        b"\0",
        b"\xff",
        b"\n",
        b"\r",
        b"\t",
        b",",
        b";",
        b"|",
        b'"',
        b"-",
        b"=",
        b"[" * 999,
    ),
    *(text.encode() for text in ("Й", "ß", "²", "٣", "İ", "—", "\u2028", "1979-05-27", "nan", "z999")),
]
TOKEN = re.compile(rb'"[^"\n]*"|\w+|.', re.DOTALL)


def mutations(sample, count=MUTATIONS):
    random = Random(sample)
    for _ in range(count):
        tokens = TOKEN.findall(sample)
        for _ in range(random.randint(1, 3)):
            at, other = random.randrange(len(tokens)), random.choice(tokens)
            tokens[at] = random.choice([*random.sample(ODD, 3), other, tokens[at] * 2, tokens[at] + other])
        yield b"".join(tokens)
