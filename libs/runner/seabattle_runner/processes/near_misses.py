"""Why what a late bot printed was not taken for its answer."""

import re

_COMMAND = rb'\{\s*(?:[^\n]{0,400}?,\s*)?"type"\s*:\s*"(?:place_fleet|fire|fire_salvo|move_dutchman)"'
_MISSES = [
    (rb"\{[^\n]{0,400}'type':", "it printed a Python dict; print json.dumps(command) instead"),
    (
        rb"^[ \t]*[^\s{][^\n]{0,400}?" + _COMMAND,
        "its command came after other text on the same line; print a newline before the command, "
        "or send the other text to standard error",
    ),
    (
        _COMMAND + rb"[^\n]*\}[^\n}]*[^\s}][^\n}]*$",
        "its command had other text after it on the same line; end the command with a newline",
    ),
    (rb'^\{\s*\n(?s:.*)"type"', "its command was spread over several lines; print it on one, with no indent"),
    (_COMMAND, "it printed a command that is not valid JSON, is too long, or names another game or turn"),
    (rb'^\{[^\n]*"(?:cell|cells|units|by)"', 'its command had no "type"'),
]


def near_miss(output: bytes, errors: bytes) -> str | None:
    """From the ends of its standard output and standard error since the prompt."""
    for pattern, hint in _MISSES:
        if re.search(pattern, output, re.MULTILINE):
            return hint
    if not output and re.search(b"^" + _COMMAND, errors, re.MULTILINE):
        return "its command went to standard error; print it on standard output"
    return None
