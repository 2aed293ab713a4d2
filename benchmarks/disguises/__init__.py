"""Five ways to disguise a copy. Each is a change to the source, in any of the six languages.

They share only the parser with the comparison, which does not undo all that they do.
"""

from collections.abc import Iterable
from random import Random

from .dead_code import with_dead_code
from .layout import laid_out
from .names import renamed
from .order import reordered
from .rewriting import rewritten
from .source import Source

# In the order in which they are applied together.
DISGUISES = {
    "rewritten": rewritten,
    "dead code": with_dead_code,
    "reordered": reordered,
    "renamed": renamed,
    "comments and layout": laid_out,
}


def disguised(file: str, text: str, ways: Iterable[str], seed: object) -> str:
    for way in ways:
        text = DISGUISES[way](Source(file, text), Random(f"{seed} {way}"))
    return text
