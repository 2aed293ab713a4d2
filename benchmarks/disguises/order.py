"""Shuffles the functions of a file, and the methods of each class."""

from itertools import groupby
from random import Random
from typing import TypeVar

from tree_sitter import Node

from .source import Source, under

T = TypeVar("T")

_FUNCTIONS = ("function_definition", "function_declaration", "function_item", "decorated_definition")
_METHODS = ("method_declaration", "method_definition")


def reordered(source: Source, random: Random) -> str:
    moved, at_the_end = dict[Node, Node](), list[str]()
    prototypes = dict[Node, str]()
    for parent in under(source.root):
        if source.language == "cpp" and parent.type != "field_declaration_list":
            # C must know a function before its use, so a prototype stays in its place.
            for node in filter(_is_function, parent.children if parent == source.root else ()):
                head = source.text(node).partition("{")[0]
                if "=" not in head and "auto" not in head and "constexpr" not in head:
                    prototypes[node] = f"{head.strip()};"
                    at_the_end.append(source.text(node))
        else:
            # A method stays public or private.
            for _, part in groupby(parent.children, lambda node: node.type == "access_specifier"):
                among = list(filter(_is_function, part))
                moved |= zip(among, _shuffled(among, random), strict=True)

    def change(node: Node) -> str | None:
        return source.inside(change, moved[node]) if node in moved else prototypes.get(node)

    return "\n".join([source.written(change), *_shuffled(at_the_end, random), ""])


def _shuffled(items: list[T], random: Random) -> list[T]:
    """Give them in another order, if there is one."""
    shuffled = random.sample(items, len(items))
    return shuffled[::-1] if shuffled == items else shuffled


def _is_function(node: Node) -> bool:
    inner = node.child_by_field_name("definition") or node
    return inner.type in _FUNCTIONS + _METHODS
