"""Reads source code as tokens that say nothing of its names, comments and layout. tree-sitter parses it."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

_NAME, _NUMBER, _TEXT = "<name>", "<number>", "<text>"
_TABLE_TOKENS = 4

# These are the grammars' own words for their nodes.
_COMMENTS = {"comment", "line_comment", "block_comment", "line_continuation"}
_UNREAD = _COMMENTS | {
    *("import_statement", "import_from_statement", "future_import_statement", "import_declaration"),
    *("package_declaration", "preproc_include", "using_declaration", "use_declaration", "attribute_item"),
    *("modifiers", "visibility_modifier", "mutable_specifier", "type_qualifier", "storage_class_specifier"),
    *("hash_bang_line", "pass_statement", "type", "let", "const", "var"),
    *("->", "(", ")", "{", "}", ";", ",", ":", "\n"),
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
_CALLS = {"argument_list", "arguments"}
_OPERATIONS = {"binary_expression", "comparison_operator", "update_expression"}
_ARITHMETIC = {"+", "-", "*", "/", "//", "%", "<<", ">>"}
_MIRRORED = {">": "<", ">=": "<="}
_SAME = {"===": "==", "!==": "!=", "while": "for", "loop": "for", "nullptr": "NULL"}


class Token(NamedTuple):
    kind: str
    line: int


@cache
def parser_of(grammar: str) -> Parser:
    return Parser(Language(import_module(f"tree_sitter_{grammar}").language()))


def tokens_of(parser: Parser, data: bytes, most: int) -> tuple[list[Token], bool]:
    """Give a file's tokens, and whether they are all of them."""
    tokens: list[Token] = []
    for token in _walk(parser.parse(data).root_node):
        if len(tokens) >= most:
            return tokens, False
        if token.kind in (_NUMBER, _TEXT):
            _add_constant(tokens, token)
        else:
            tokens.append(token)
    return tokens, True


def _add_constant(tokens: list[Token], token: Token) -> None:
    """Read a sum of constants as one, and only the start of a table."""
    last = [one.kind for one in tokens[-_TABLE_TOKENS:]]
    if len(last) > 1 and last[-2] == token.kind and last[-1] in _ARITHMETIC:
        tokens.pop()
    elif last != [token.kind] * _TABLE_TOKENS:
        tokens.append(token)


def _walk(root: Node) -> Iterator[Token]:
    ahead: list[Node | Token] = [root]  # Not by recursion, since code can nest to any depth.
    while ahead:
        if isinstance(node := ahead.pop(), Token):
            yield node
        elif (kind := node.type) not in _UNREAD and not node.is_missing:
            line = node.start_point[0] + 1
            if kind in _NUMBERS:
                yield Token(_NUMBER, line)
            elif kind in _TEXTS:
                yield Token(_TEXT, line)
            elif parts := node.children:
                ahead += reversed(_in_plain_form(kind, parts, line))
            elif node != root:
                yield Token(_NAME if "identifier" in kind else _SAME.get(kind, kind), line)


def _in_plain_form(kind: str, parts: list[Node], line: int) -> list[Node | Token]:
    """Give a node's parts, in one form for several ways to say the same."""
    if kind in _CALLS:
        return [Token("<call>", line), *parts]
    if kind == "expression_statement" and parts[0].type == "string":
        return []  # A docstring.
    match [one for one in parts if one.type not in _COMMENTS] if kind in _OPERATIONS else None:
        case [left, sign, right] if sign.type in _MIRRORED:
            return [right, Token(_MIRRORED[sign.type], line), left]
        case [first, second] if kind == "update_expression":
            counter, sign = (first, second) if first.is_named else (second, first)
            return [counter, Token(f"{sign.type[0]}=", line), Token(_NUMBER, line)]
    return [*parts]
