"""Reads source code as tokens that say nothing of its names, comments and layout. tree-sitter parses it."""

import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

NAME, NUMBER, TEXT = "<name>", "<number>", "<text>"
_CHUNK_BYTES = 256

# These are the grammars' own words for their nodes.
_UNREAD = {
    *("comment", "line_comment", "block_comment", "hash_bang_line", "line_continuation", "pass_statement"),
    *("import_statement", "import_from_statement", "future_import_statement", "import_declaration"),
    *("package_declaration", "preproc_include", "using_declaration", "use_declaration", "attribute_item"),
    *("modifiers", "visibility_modifier", "mutable_specifier", "type_qualifier", "storage_class_specifier"),
    *("type", "->", "(", ")", "{", "}", ";", ",", ":", "\n", "let", "const", "var"),
}
_NUMBERS = {
    *("integer", "float", "number", "number_literal", "integer_literal", "float_literal"),
    *("decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal"),
    "decimal_floating_point_literal",
}
_TEXTS = {
    *("string", "string_literal", "raw_string_literal", "template_string", "concatenated_string"),
    *("char_literal", "character_literal"),
}
_OPERATIONS = {"binary_expression", "binary_operator", "comparison_operator"}
_ARITHMETIC = {"+", "-", "*", "/", "//", "%", "<<", ">>"}
_MIRRORED = {">": "<", ">=": "<="}
_SAME = {"===": "==", "!==": "!=", "while": "for", "loop": "for", "nullptr": "NULL"}
_CALLS = {"argument_list", "arguments"}


class Token(NamedTuple):
    """`name` is how a name is spelt. It only tells whether two tokens close by are the same name."""

    kind: str
    line: int
    name: bytes | None = None


@cache
def _parser(grammar: str) -> Parser:
    return Parser(Language(import_module(f"tree_sitter_{grammar}").language()))


def tokens_of(grammar: str, data: bytes, most: int, until: float) -> tuple[list[Token], bool]:
    """Give a file's tokens, and whether they are all of them. `until` is a time of `process_time`."""
    is_whole = True

    def chunk(at: int, _: object) -> bytes:
        # Some nonsense takes a parser very long. It is then told that the file ends here.
        nonlocal is_whole
        is_whole = is_whole and time.process_time() < until
        return data[at : at + _CHUNK_BYTES] if is_whole else b""

    tokens: list[Token] = []
    for token in _walk(_parser(grammar).parse(chunk).root_node, data):
        if len(tokens) >= most:
            return tokens, False
        if (
            token.kind == NUMBER
            and len(tokens) > 1
            and tokens[-1].kind in _ARITHMETIC
            and tokens[-2].kind == NUMBER
        ):
            tokens.pop()  # A sum of constants is a constant.
        elif (
            token.kind in (NUMBER, TEXT)
            and len(tokens) > 2
            and all(one.kind == token.kind for one in tokens[-3:])
        ):
            pass  # A table reads the same however long it is.
        else:
            tokens.append(token)
    return tokens, is_whole


def _walk(root: Node, data: bytes) -> Iterator[Token]:
    ahead: list[Node | Token] = [root]  # Not by recursion, since code can nest to any depth.
    while ahead:
        node = ahead.pop()
        if isinstance(node, Token):
            yield node
            continue
        kind = node.type
        if kind in _UNREAD:
            continue
        line = node.start_point[0] + 1
        if kind in _NUMBERS:
            yield Token(NUMBER, line)
        elif kind in _TEXTS:
            yield Token(TEXT, line)
        elif parts := node.children:
            ahead += reversed(_in_plain_form(kind, parts, line))
        elif kind.endswith("identifier") or kind == "shorthand_property_identifier_pattern":
            yield Token(NAME, line, data[node.start_byte : node.end_byte])
        elif not node.is_missing:
            yield Token(_SAME.get(kind, kind), line)


def _in_plain_form(kind: str, parts: list[Node], line: int) -> list[Node | Token]:
    """Give a node's parts, in one form for several ways to say the same."""
    if kind in _CALLS:
        return [Token("call", line), *parts]
    if kind == "expression_statement" and parts[0].type == "string":
        return []  # A docstring.
    if kind == "update_expression" and len(parts) == 2:
        counter, sign = parts if parts[0].is_named else reversed(parts)
        return [counter, Token(f"{sign.type[0]}=", line), Token(NUMBER, line)]
    if kind in _OPERATIONS and len(parts) == 3 and parts[1].type in _MIRRORED:
        return [parts[2], Token(_MIRRORED[parts[1].type], line), parts[0]]
    return [*parts]
