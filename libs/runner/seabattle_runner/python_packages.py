"""The Python packages that a sandbox on this machine has."""

import re
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions

from .hand_ins.languages.candidates import reached

# Worth naming, even where they came only as a dependency.
_WELL_KNOWN = ("numpy", "scipy", "pandas", "scikit-learn", "torch", "jax", "numba", "networkx", "onnxruntime")
_INSTALLERS = ("pip", "setuptools", "wheel", "uv")
_MOST_NAMED = 12


@cache
def _installed() -> dict[str, tuple[str, list[str]]]:
    """Give each one's version, and what it requires."""
    found = {}
    for one in distributions():
        # A half-removed package has no metadata, and each Python fails on that in its own way.
        with suppress(Exception):
            if (said := one.metadata)["Name"] and said["Version"]:
                found[said["Name"]] = said["Version"], said.get_all("Requires-Dist", [])
    return found


def python_packages() -> dict[str, str]:
    found = sorted(_installed().items(), key=lambda item: item[0].lower())
    return {name: version for name, (version, _) in found}


@cache
def useful_packages() -> list[str]:
    """Name the SDK, and what the organiser has installed, without what only the arena needs."""
    needs = {_key(name): set(map(_key, required)) for name, (_, required) in _installed().items()}
    known = [name for name in _WELL_KNOWN if name in needs]
    others = needs.keys() - reached(["seabattle", *_INSTALLERS], needs).union(known, *needs.values())
    return ["seabattle_sdk", *known, *sorted(others)][:_MOST_NAMED]


def _key(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
