"""Notices that one file is sent without the files beside it that it uses. Only her own machine can tell."""

import os
import re
import sys
from pathlib import Path

from .languages.candidates import MAX_SCANNED, text_of
from .paths import listed, shown
from .sources import CPP, JAVASCRIPT, C

# How a language names another file, and the endings that the name may lack.
_USES = {
    (".py",): (r"^[ \t]*+(?:from +\.(?= ) *import|from|import) +\.?(\w+)", (".py", "/__init__.py")),
    JAVASCRIPT: (r"""\b(?:require|import|from)[ (]{0,4}["']\./([^"'\n]{1,200})""", ("", *JAVASCRIPT)),
    (*C, *CPP): (r'^[ \t]*+#[ \t]*+include[ \t]*+["<]([^">\n]{1,200})', ("",)),
    (".rs",): (r"^(?:pub +)?mod +(\w+) *;", (".rs", "/mod.rs")),
    (".java",): (r"\bnew +([A-Z]\w*)|\b([A-Z]\w*+)\.\w", (".java",)),
}


def siblings_remark(file: Path) -> str:
    """Empty for a folder, an archive, or a file that needs no other."""
    pattern, endings = next((how for kinds, how in _USES.items() if file.name.endswith(kinds)), ("", ()))
    if not (pattern and file.is_file() and os.access(file, os.R_OK)):
        return ""
    with file.open("rb") as opened:
        names = {
            found[found.lastindex or 0]
            for found in re.finditer(pattern, text_of(opened.read(MAX_SCANNED)), re.M)
        }
    names -= sys.stdlib_module_names if file.suffix == ".py" else set()
    there = {name + end for name in names for end in endings if os.path.isfile(file.parent / (name + end))}  # noqa: PTH113
    if not (there := there - {file.name}):
        return ""
    return (
        f"{shown(file.name)} uses {listed(there)}, but only the file that you name is taken; "
        f"name its folder, {shown(str(file.resolve().parent))}"
    )
