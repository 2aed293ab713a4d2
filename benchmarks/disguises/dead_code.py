"""Puts a statement that does nothing before one statement in four, and adds functions that nothing calls."""

from random import Random

from tree_sitter import Node

from .source import BLOCKS, Source, new_name

_SHARE, _UNUSED_FUNCTIONS = 0.25, 3
_LIKE_C = (
    "int {a} = {sum};",
    "int {a} = {n}; if ({a} < 0) {{ {a} = {a} * {sum}; }}",
    "for (int {a} = 0; {a} < 0; {a}++) {{ int {b} = {a} + {sum}; }}",
)
_STATEMENTS = {
    "python": (
        "{a} = {sum}",
        "if {n} < 0:\n{indent}    {a} = {sum}",
        "for {a} in []:\n{indent}    {b} = {a}",
    ),
    "javascript": tuple(one.replace("int ", "let ") for one in _LIKE_C),
    "cpp": _LIKE_C,
    "java": _LIKE_C,
    "rust": (
        "let {a} = {sum};",
        "if {n} < 0 {{ let {a} = {sum}; }}",
        "for {a} in 0..0 {{ let {b} = {a} + {sum}; }}",
    ),
}
_FUNCTION = {
    "python": "def {a}():\n    {body}",
    "javascript": "function {a}() {{\n    {body}\n}}",
    "cpp": "void {a}(void) {{\n    {body}\n}}",
    "java": "class {a} {{ void run() {{\n    {body}\n}} }}",
    "rust": "fn {a}() {{\n    {body}\n}}",
}


def with_dead_code(source: Source, random: Random) -> str:
    def statement(indent: str) -> str:
        terms = (f" {random.choice('+-*')} {random.randint(1, 9)}" for _ in range(random.randrange(3)))
        names = {"a": new_name(random), "b": new_name(random), "n": random.randint(1, 99)}
        form = random.choice(_STATEMENTS[source.language])
        return form.format(sum=f"{random.randint(1, 99)}{''.join(terms)}", indent=indent, **names)

    def change(node: Node) -> str | None:
        is_statement = node.is_named and node.parent and node.parent.type in BLOCKS
        if not is_statement or (indent := source.indent(node)) is None or not _may_follow(node):
            return None
        if random.random() < _SHARE:
            return f"{statement(indent)}\n{indent}{source.inside(change, node)}"
        return None

    unused = (
        _FUNCTION[source.language].format(
            a=new_name(random), body="\n    ".join(statement("    ") for _ in range(6))
        )
        for _ in range(_UNUSED_FUNCTIONS)
    )
    return "\n\n".join([source.written(change), *unused]) + "\n"


def _may_follow(node: Node) -> bool:
    """Say whether a statement can be put before this one."""
    return "comment" not in node.type and node.type not in ("case_statement", "case_clause")
