"""Gives new names to the variables, parameters and functions that a file declares."""

import re
from random import Random

from tree_sitter import Node

from .source import Source, new_name, under

_DECLARING_FIELDS = ("name", "declarator", "pattern", "left")
_DECLARING = re.compile(r"declarat|definition|parameter|_item|^assignment$|^for_|_for_")
_LISTS_OF_NAMES = re.compile(r"parameters$|^pattern_list|^(tuple|array)_pattern|reference_declarator")
_NOT_OURS = {"main", "self", "fire", "place_fleet", "fire_salvo", "move_dutchman", "game_over"}
_NOT_OURS |= {"games_at_once", "MyBot", "Bot", "__init__", "_"}


def renamed(source: Source, random: Random) -> str:
    leaves = [node for node in under(source.root) if not node.child_count and "comment" not in node.type]
    declared = {source.text(node) for node in leaves if node.type == "identifier" and _is_declared(node)}
    # A member may be a library's, and a macro or a format can name a variable where no parser sees it.
    kept = _NOT_OURS | set(re.findall(r"(?:(?<!\.)\.|::|->)(\w+)", source.data.decode()))
    for node in leaves:
        if node.type != "identifier" or (node.parent and node.parent.type == "keyword_argument"):
            pattern = r"[{:](\w+)" if "string" in node.type else r"\w+"
            kept.update(re.findall(pattern, source.text(node)))
    names = {name: new_name(random) for name in sorted(declared - kept)}
    return source.written(lambda node: names.get(source.text(node)) if node.type == "identifier" else None)


def _is_declared(node: Node) -> bool:
    assert node.parent
    if _LISTS_OF_NAMES.search(node.parent.type):
        return True
    fields = map(node.parent.child_by_field_name, _DECLARING_FIELDS)
    return bool(_DECLARING.search(node.parent.type)) and node in fields
