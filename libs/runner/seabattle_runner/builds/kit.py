"""Finds out what a hand-in can use on this machine, by trying each toolchain in a sandbox."""

import asyncio
import re
from importlib.metadata import distributions

from ..sandbox.machine import this_machine
from .building import output_of

_NUMBER = re.compile(r"\d+(\.\d+)+|\d+$", re.MULTILINE)
_ASKED_BY = {"java": ("-J-Xmx64m", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-version")}
_NAMES = {"python": "Python", "javascript": "Node.js", "java": "JDK"}


async def toolchains() -> dict[str, str]:
    """By language: the program and its version. One that does not run in a sandbox is left out."""
    found = {}
    for language, tool in (await asyncio.to_thread(this_machine)).toolchains.items():
        said = await output_of((tool, *_ASKED_BY.get(language, ("--version",))))
        first_line = (said.output.decode(errors="replace") + said.log).partition("\n")[0]
        if not said.failure and (number := _NUMBER.search(first_line)):
            found[language] = f"{_NAMES.get(language) or tool.rpartition('/')[2]} {number[0]}"
    if "c" not in found:
        found.pop("rust", None)  # It links with the C compiler.
    return found


def python_packages() -> dict[str, str]:
    found = {one.name: one.version for one in distributions() if one.metadata["Name"]}
    return dict(sorted(found.items(), key=lambda item: item[0].lower()))
