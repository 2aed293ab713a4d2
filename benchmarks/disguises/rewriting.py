"""Says the same in other words: constants, comparisons, counting, branches and loops.

Each place that allows it is rewritten with a chance of one in two.
"""

from random import Random

from tree_sitter import Node

from .source import BLOCKS, Source, under

_NUMBERS = ("integer", "number", "number_literal", "decimal_integer_literal", "integer_literal")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "===": "===", "!==": "!=="}
_COMPOUND = ("augmented_assignment", "augmented_assignment_expression", "assignment_expression")


def rewritten(source: Source, random: Random) -> str:
    return source.written(_Rewriter(source, random).change)


class _Rewriter:
    def __init__(self, source: Source, random: Random) -> None:
        self.source, self.random = source, random

    def change(self, node: Node) -> str | None:
        # In these, an expression cannot stand for a number.
        if "pattern" in node.type or node.type in ("token_tree", "field_expression", "string"):
            return self.source.text(node)
        if self.random.random() < 0.5:
            return None
        ways = (self._constant, self._comparison, self._counting, self._branch, self._for, self._while)
        return next(filter(None, (way(node) for way in ways)), None)

    def _of(self, node: Node | None) -> str:
        return self.source.written(self.change, node) if node else ""

    def _constant(self, node: Node) -> str | None:
        text = self.source.text(node)
        if node.type not in _NUMBERS or not text.isdecimal() or int(text) > 10**6:
            return None
        more = self.random.randint(1, 9)
        return self.random.choice((hex(int(text)) + " ", f"({int(text) + more} - {more})"))

    def _comparison(self, node: Node) -> str | None:
        if node.type not in ("binary_expression", "comparison_operator") or node.child_count != 3:
            return None
        left, sign, right = node.children
        if sign.type not in _MIRRORED:
            return None
        return f"({self._of(right)}) {_MIRRORED[sign.type]} ({self._of(left)})"

    def _counting(self, node: Node) -> str | None:
        if not node.parent or node.parent.type not in ("expression_statement", "for_statement"):
            return None
        if node.type == "update_expression":
            sign = "+" if "++" in self.source.text(node) else "-"
            return f"{self._of(node.named_children[0])} {sign}= 1"
        if node.type in (*_COMPOUND, "compound_assignment_expr") and node.child_count == 3:
            left, sign_node, right = node.children
            if sign_node.type in ("+=", "-=", "*=") and left.type == "identifier":
                return f"{self._of(left)} = {self._of(left)} {sign_node.type[0]} ({self._of(right)})"
        return None

    def _branch(self, node: Node) -> str | None:
        """Turn the test about, and swap the branches."""
        test, then, other = map(node.child_by_field_name, ("condition", "consequence", "alternative"))
        if node.type not in ("if_statement", "if_expression") or not (test and then and other):
            return None
        otherwise = other.named_children[-1] if other.type == "else_clause" else other
        if other.type == "elif_clause" or otherwise.type not in BLOCKS or "let" in test.type:
            return None
        if self.source.language != "python":
            return f"if (!({self._of(test)})) {self._of(otherwise)} else {{ {self._of(then)} }}"
        indent, inner = self.source.indent(node), self.source.indent(then)
        if inner is None or inner != self.source.indent(otherwise):
            return None
        swapped = f"{inner}{self._of(otherwise)}\n{indent}else:\n{inner}{self._of(then)}"
        return f"if not ({self._of(test)}):\n{swapped}"

    def _for(self, node: Node) -> str | None:
        """Make a `while` of it."""
        field, language = node.child_by_field_name, self.source.language
        if node.type not in ("for_statement", "for_expression") or not (body := field("body")):
            return None
        name = f"each{node.start_byte}"
        if language == "rust":
            begin = f"let mut {name} = ({self._of(field('value'))}).into_iter();"
            loop = f"while let Some({self._of(field('pattern'))}) = {name}.next() {self._of(body)}"
            return None if node.children[0].type == "label" else f"{{ {begin} {loop} }}"
        if language == "python":
            indent, inner = self.source.indent(node), self.source.indent(body)
            if inner is None or field("alternative"):
                return None
            begin = f"{name} = list({self._of(field('right'))})\n{indent}while {name}:"
            return f"{begin}\n{inner}{self._of(field('left'))} = {name}.pop(0)\n{inner}{self._of(body)}"
        first, test = field("initializer") or field("init"), field("condition")
        steps = node.children_by_field_name("update") or node.children_by_field_name("increment")
        if not (first and test and steps) or any(one.type == "continue" for one in under(body)):
            return None
        step = "".join(f"{self._of(one)};" for one in steps)
        loop = f"while ({self._of(test).rstrip(';')}) {{ {self._of(body)} {step} }}"
        return f"{{ {self._of(first).rstrip(';')}; {loop} }}"

    def _while(self, node: Node) -> str | None:
        """Make an endless loop of it, with a `break`."""
        test, body = map(node.child_by_field_name, ("condition", "body"))
        if node.type not in ("while_statement", "while_expression") or not (test and body):
            return None
        if "let" in test.type or self.source.text(test) == "(true)" or node.children[0].type == "label":
            return None
        if self.source.language != "python":
            forever = "loop" if self.source.language == "rust" else "for (;;)"
            return f"{forever} {{ if (!({self._of(test)})) {{ break; }} {self._of(body)} }}"
        if (inner := self.source.indent(body)) is None or node.child_by_field_name("alternative"):
            return None
        return f"while True:\n{inner}if not ({self._of(test)}):\n{inner}    break\n{inner}{self._of(body)}"
