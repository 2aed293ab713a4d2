"""Bots that were written apart, and copies of them."""

from benchmarks.disguises import DISGUISES, disguised
from tests.support.cli import ROOT

SAMPLES = ROOT / "tests/cases/written-apart"


def sample(kind, number=1):
    """Gives its files. Sets 4 and 5 are held out, for the benchmark."""
    (path,) = (SAMPLES / f"set{number}" / kind).glob("[Bb]ot.*")
    return {path.name: path.read_bytes()}


def copy_of(files, seed=0, ways=tuple(DISGUISES)):
    return {name: disguised(name, data.decode(), ways, seed).encode() for name, data in files.items()}
