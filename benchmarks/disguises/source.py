"""A parsed file that can be written out again with some of its nodes changed."""

from collections.abc import Callable, Iterator
from importlib import import_module
from random import Random

from tree_sitter import Language, Node, Parser

_LANGUAGES = {"py": "python", "js": "javascript", "c": "cpp", "cpp": "cpp", "java": "java", "rs": "rust"}
BLOCKS = ("block", "compound_statement", "statement_block")


class Source:
    def __init__(self, file: str, text: str) -> None:
        self.language, self.data = _LANGUAGES[file.rpartition(".")[2]], text.encode()
        grammar = Language(import_module(f"tree_sitter_{self.language}").language())
        self.root = Parser(grammar).parse(self.data).root_node

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode()

    def indent(self, node: Node) -> str | None:
        """Give the space before a node, if it is the first on its line."""
        before = self.data[self.data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte].decode()
        return None if before.strip() else before

    def written(self, change: Callable[[Node], str | None], node: Node | None = None) -> str:
        """Write out a node, or the file. Where `change` gives a text, that stands for the node."""
        node = node or self.root
        changed = change(node)
        return self.inside(change, node) if changed is None else changed

    def inside(self, change: Callable[[Node], str | None], node: Node) -> str:
        """Write out a node with only its parts changed."""
        parts, at = [], node.start_byte
        for child in node.children:
            parts += [self.data[at : child.start_byte].decode(), self.written(change, child)]
            at = child.end_byte
        return "".join(parts) + self.data[at : node.end_byte].decode()


def under(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from under(child)


def new_name(random: Random) -> str:
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(4))
