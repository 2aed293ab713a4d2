"""Swaps the comments for others, and changes the line breaks, the spaces and the indentation."""

import re
from random import Random

from tree_sitter import Node

from .source import BLOCKS, Source, new_name

_LISTS = ("argument_list", "arguments", "parameters", "parameter_list", "formal_parameters")


def laid_out(source: Source, random: Random) -> str:
    is_python = source.language == "python"

    def change(node: Node) -> str | None:
        within, indent = node.parent.type if node.parent else "", source.indent(node)
        remark = f"{new_name(random)} the {new_name(random)}"
        if "comment" in node.type:
            return ""
        if is_python and node.type == "expression_statement" and node.children[0].type == "string":
            return f'"""{remark}"""'
        if "string" in node.type or node.type == "preproc_def":
            return source.text(node)
        if node.type == "," and within in _LISTS and random.random() < 0.3:
            return ",\n"
        if node.type == "{" and within in BLOCKS:
            return "\n{"
        if node.type in ("=", "+", "*", "==", "[") and random.random() < 0.5:
            return f" {node.type}  "
        if within in BLOCKS and node.is_named and indent is not None and random.random() < 0.3:
            return f"\n{indent}{'#' if is_python else '//'} {remark}\n{indent}{source.inside(change, node)}"
        return None

    return re.sub(r"(?m)^ +", lambda spaces: spaces[0] * 2, source.written(change))
