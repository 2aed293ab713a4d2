"""Lets `import` work in a .js file on Node 18, as it does on later ones: see module_syntax.mjs."""

from functools import cache
from pathlib import Path
from urllib.parse import quote


@cache
def node_options() -> tuple[str, ...]:
    """The script goes in the command itself, since a sandbox does not see this folder."""
    return "--import", f"data:text/javascript,{quote(Path(__file__).with_suffix('.mjs').read_text())}"
