"""Follows a notebook's values from name to name, to tell which of them a statement may change in place.

It takes no account of order, and takes attributes of one name for the same, so it errs towards "may".
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from .languages.candidates import reached

# What they give back is no part of what they were given.
_MAKING = frozenset(
    {"copy", "deepcopy", "array", "tolist", "astype", "flatten", "list", "set", "dict", "tuple", "sorted"}
    | {"sample", "deque", "Counter", "range", "len", "sum", "mean", "abs", "round", "int", "float", "str"}
)
# A method whose result is thrown away is taken to change its object too.
_CHANGING_OWNER = frozenset({"pop", "popleft", "popitem", "setdefault", "fit", "partial_fit", "step"})
_CHANGING_FIRST = frozenset(
    {"shuffle", "heappush", "heappop", "heapify", "insort", "next", "copyto", "fill_diagonal", "put", "at"}
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_OWN_CLASS = ("cls", "type", "__class__")


class Aliases:
    """Besides her variables, these are names here:

    `.size`, any attribute so called; `fit(`, `fit.` and `fit()`, that function's arguments, object and
    result; and `*Model`, what that class or function keeps in itself.
    """

    def __init__(self) -> None:
        self._holds = defaultdict[str, set[str]](set)
        self._held_by = defaultdict[str, set[str]](set)
        self._constants, self._changeable = set[str](), set[str]()
        self._globals: Collection[str] = ()
        self._statements = 0
        self.visits = 0  # How much work `changed_by` has done.

    def read(self, statement: ast.stmt, global_names: Collection[str]) -> set[str]:
        """Give what it writes through, whether at once or when its functions are called."""
        self._globals, self._statements = global_names, self._statements + 1
        written = set[str]()
        for node in ast.walk(statement):
            self._link_in(node)
            written.update(self._written_by(node))
        return written

    def changed_by(self, written: Iterable[str], variables: set[str]) -> set[str]:
        """Give the variables, classes and functions that may differ after these writes."""

        def among(names: set[str]) -> set[str]:
            return {one for one in names & variables if one in self._changeable or one not in self._constants}

        inside = self._reached(written, self._holds)
        around = self._reached(among(inside), self._held_by)
        return among(around) | {name[1:] for name in inside if name[0] == "*"}

    def _reached(self, names: Iterable[str], edges: Mapping[str, set[str]]) -> set[str]:
        found = reached(names, edges)
        self.visits += sum(1 + len(edges.get(name, ())) for name in found)
        return found

    def _link_in(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case (
                ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
                | ast.withitem(value, ast.expr() as target)
            ):
                self._assign(target, value)
            case ast.Call(function, arguments, keywords):
                given = self._roots(*arguments, *(one.value for one in keywords))
                self._link(f"{_last_name(function)}(", given)
                if isinstance(function, ast.Attribute):
                    self._link(f"{function.attr}.", self._roots(function.value))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._link_function(node)
            case ast.ClassDef(name=name, body=body):
                self._link("__init__(", [f"{name}("])
                for alias in _OWN_CLASS:
                    self._link(f"*{alias}", [f"*{name}"])
                for member in body:
                    if isinstance(member, _FUNCTIONS) and member.name != "__init__":
                        self._link(self._scoped("self"), [f"{member.name}."])
                    for attribute, value in _assigned_in(member):
                        self._link(f".{attribute}", self._roots(value) | _kept_in(name, value))

    def _link_function(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        defaults = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
        given = {f"{function.name}(", *self._roots(*defaults)}
        given = given.union(*(_kept_in(function.name, value) for value in defaults))
        for node in ast.walk(function):
            if isinstance(node, ast.arg) and node.arg != "self":
                self._link(self._scoped(node.arg), given)
            elif isinstance(node, (ast.Return, ast.Yield)) and node.value:
                self._link(f"{function.name}()", self._roots(node.value))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(name):
                (self._constants if _is_constant(value) else self._changeable).add(self._scoped(name))
                self._link(self._scoped(name), self._roots(value))
            case ast.Attribute(owner, attribute):
                self._link(f".{attribute}", self._roots(value) | _kept_in(_last_name(owner), value))
            case ast.Tuple(parts) | ast.List(parts):
                values = value.elts if isinstance(value, ast.Tuple) else []
                for at, part in enumerate(parts):
                    self._assign(part, values[at] if len(values) == len(parts) else value)

    def _written_by(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.AugAssign(target):
                yield from self._roots(target)
            case ast.Subscript(value=owner, ctx=ast.Store() | ast.Del()):
                yield from self._roots(owner)
            case ast.Attribute(value=owner, ctx=ast.Store() | ast.Del()) | ast.Call(
                ast.Name("setattr"), [owner, *_]
            ):
                yield from (*self._roots(owner), f"*{_last_name(owner)}")
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                yield from self._roots(owner)
            case ast.Call(ast.Attribute(owner, method)) if method in _CHANGING_OWNER:
                yield from self._roots(owner)
            case ast.Call(function, [first, *_]) if _last_name(function) in _CHANGING_FIRST:
                yield from self._roots(first)
            case ast.keyword("out", value):
                yield from self._roots(value)

    def _roots(self, *values: ast.expr) -> set[str]:
        """Give the names of what these values may be, or be a part of."""
        found, ahead = set[str](), list(values)
        while ahead:
            match ahead.pop():
                case ast.Name(name):
                    found.add(self._scoped(name))
                case ast.Attribute(owner, attribute):
                    found.add(f".{attribute}")
                    ahead.append(owner)
                case ast.Subscript(_, ast.Slice(None, None, None)):
                    pass
                case ast.Subscript(owner) | ast.Starred(owner):
                    ahead.append(owner)
                case ast.Call(function, arguments) if (name := _last_name(function)) not in _MAKING:
                    found.add(f"{name}()")
                    ahead += arguments
                    if isinstance(function, ast.Attribute):
                        ahead.append(function.value)
                case ast.Tuple(parts) | ast.List(parts) | ast.Dict(_, parts) | ast.BoolOp(_, parts):
                    ahead += parts
                case ast.IfExp(_, one, other):
                    ahead += (one, other)
        return found

    def _scoped(self, name: str) -> str:
        return name if name in self._globals else f"{name}@{self._statements}"

    def _link(self, holder: str, held: Iterable[str]) -> None:
        for name in held:
            self._holds[holder].add(name)
            self._held_by[name].add(holder)


def _last_name(node: ast.expr) -> str:
    """Give `fit` for `model.fit`, and `type` for `type(self)`."""
    while isinstance(node, ast.Call):
        node = node.func
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _is_constant(value: ast.expr) -> bool:
    kinds = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp)
    return all(isinstance(one, kinds) for one in ast.walk(value) if isinstance(one, ast.expr))


def _kept_in(owner: str, value: ast.expr) -> set[str]:
    return set() if owner == "self" or _is_constant(value) else {f"*{owner}"}


def _assigned_in(member: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(member, (ast.Assign, ast.AnnAssign)) and member.value:
        for target in member.targets if isinstance(member, ast.Assign) else [member.target]:
            yield _last_name(target), member.value
