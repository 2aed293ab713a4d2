"""Makes one Python file of a notebook's cells: the bot and what it needs, but not what tries it out."""

import ast
import re
import symtable
import sys
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from seabattle_errors import InputError
from seabattle_sdk.stand_ins import FOR_SHOW
from seabattle_sdk.tracebacks import CELL_MARK

from .aliases import Aliases
from .languages.candidates import reached

_MOST_STATEMENTS = 2000
_MOST_VISITS = 1_000_000  # Of names, in choosing what to leave out.
_MOST_MAGICS = 50  # In one cell, which is parsed again for each.
_TIMED = re.compile(r"^(\s*+(?:[\w, ]++= *+)?)%time +")
_MAGIC = re.compile(r"(\s*)(?:(?:[\w, ]++= *+)?[%!?]|pip3? +install\b|[\w.]++\?+\s*$)")
_DEFINED = re.compile(r"^(?:class|def) +(\w+)|^(\w++) *+=", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
# Any other module may be hers, and keep what she gives it.
_LIBRARIES = {*sys.stdlib_module_names, *FOR_SHOW, "numpy", "tqdm", "seabattle_sdk", "seabattle_bots"}
_RANDOM = re.compile(r"\brandom\b")
_SHOWING = re.compile(r"(?:print|pprint|display|help|len|type)\(|assert\b")
# These change a library, and no variable of hers.
_SETTING_UP = re.compile(
    r"(?:[\w.]+\.)?(?:\w*seed|setrecursionlimit|set_num_threads|path\.(?:append|insert))\("
)


@dataclass(eq=False)
class _Step:
    """A statement at the top of a cell, with any others on its lines. So is a cell that is no Python."""

    cell: int
    lines: range
    binds: set[str] = field(default_factory=set)
    replaces: set[str] = field(default_factory=set)  # Those of `binds` whose earlier values are lost.
    uses: set[str] = field(default_factory=set)  # As it runs.
    uses_later: set[str] = field(default_factory=set)  # When its functions are called.
    sets_later: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # In the terms of `Aliases`.
    keeps: set[str] = field(default_factory=set)  # The modules that it names, if they have a state.
    defines: bool = False  # It is an import, a function or a class.
    calls: bool = False
    shows: bool = False  # It prints, or imports a library for plots or for the notebook itself.
    is_due: bool = False


class Cells:
    """Code cells, by their places among all the notebook's cells."""

    def __init__(self, sources: Mapping[int, str]) -> None:
        self._lines: dict[int, list[str]] = {}
        self._steps: list[_Step] = []
        self._futures: list[str] = []
        self._aliases, self._visits = Aliases(), 0
        for number, source in sources.items():
            lines = (textwrap.dedent(source) if source.startswith((" ", "\t")) else source).split("\n")
            self._lines[number] = lines
            with warnings.catch_warnings(action="ignore"):
                self._steps += self._steps_of(number, lines)
            if len(self._steps) > _MOST_STATEMENTS:
                raise InputError(
                    f"has over {_MOST_STATEMENTS:,} statements; put the bot's code in a file bot.py"
                )

    def whole(self) -> str:
        return self._text(self._steps)

    def needed_by(self, classes: Collection[str]) -> str:
        """Give the code that these classes' last definitions depend on, or all if in doubt."""
        touched, at_end = dict(self._changes(classes)), set(classes)
        while not self._is_too_tangled():
            kept, live, later = [], set(at_end), set(at_end)
            for step in reversed(self._steps):
                if step.is_due or not (
                    live.isdisjoint(step.binds) and live.isdisjoint(touched.get(step, ()))
                ):
                    kept.append(step)
                    live |= step.uses_later
                    live -= step.replaces
                    live |= step.uses
                    later |= step.uses_later
                self._visits += 1 + len(step.uses) + len(step.uses_later) + len(touched.get(step, ()))
            if later == at_end:
                return self._text(kept[::-1])
            at_end = later
        return self.whole()

    def _is_too_tangled(self) -> bool:
        return self._visits + self._aliases.visits > _MOST_VISITS

    def _changes(self, classes: Collection[str]) -> Iterator[tuple[_Step, set[str]]]:
        """Give what each step may change, besides what it binds.

        A call may change any variable that it can reach. But a step that plays the bot or shows something
        reaches most of them, so it changes only those that her code writes to, as training does.
        """
        calls, sets, writes = (defaultdict[str, set[str]](set) for _ in range(3))
        variables, for_trying = set[str](), set(classes)
        for step in self._steps:
            variables |= step.sets_later | step.keeps | (set() if step.defines else step.binds)
            for_trying |= step.binds if step.shows else set()
            for name in step.binds:
                calls[name] |= step.uses_later | (set() if step.defines else step.uses)
                sets[name] |= step.sets_later
                writes[name] |= step.writes if step.defines or step.uses_later else set()
        data = variables - {"random"}  # A game's draws teach the bot nothing.
        for step in self._steps:
            if (step.calls or not step.defines) and not self._is_too_tangled():
                names = reached(step.uses, calls) if step.calls else set()
                self._visits += sum(len(calls[name]) + len(writes[name]) + len(sets[name]) for name in names)
                changed = self._aliases.changed_by(step.writes.union(*map(writes.__getitem__, names)), data)
                if not step.shows and for_trying.isdisjoint(names):
                    changed |= names & variables
                yield step, changed.union(*map(sets.__getitem__, names))

    def _text(self, steps: list[_Step]) -> str:
        """Each line keeps its place in its cell."""
        kept = defaultdict[int, set[int]](set)
        for step in steps:
            kept[step.cell].update(step.lines)
        text = [
            "# The code of a notebook, without the cells and lines that its bot does not need.",
            *self._futures,
        ]
        for cell, numbers in kept.items():
            text += ["", f"{CELL_MARK}{cell}"]
            text += (
                line if at in numbers or (line.startswith("#") and not line.startswith(CELL_MARK)) else ""
                for at, line in enumerate(self._lines[cell][: max(numbers) + 1])
            )
        return "\n".join(text) + "\n"

    def _steps_of(self, cell: int, lines: list[str]) -> list[_Step]:
        try:
            steps = []
            for span, nodes in _by_line(_parsed(lines)):
                if isinstance(nodes[0], ast.ImportFrom) and nodes[0].module == "__future__":
                    self._futures.append(ast.unparse(nodes[0]))  # A file must begin with it.
                else:
                    steps.append(_step_of(cell, span, nodes, self._aliases))
            return steps
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            # If the bot needs what it was meant to define, Python will say what is wrong with it.
            names = {kind or variable for kind, variable in _DEFINED.findall("\n".join(lines))}
            return [_Step(cell, range(len(lines)), names, names)]


def _parsed(lines: list[str]) -> list[ast.stmt]:
    """Parse a cell, putting `pass` in the place of IPython's own lines. One inside a string stays."""
    for _ in range(_MOST_MAGICS):
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _MAGIC.match(lines[at])):
                raise
            lines[at] = _TIMED.sub(r"\1", lines[at]) if _TIMED.match(lines[at]) else f"{magic[1]}pass"
    return ast.parse("\n".join(lines)).body


def _by_line(nodes: list[ast.stmt]) -> Iterator[tuple[range, list[ast.stmt]]]:
    span, group = range(0), list[ast.stmt]()
    for node in nodes:
        start = min(one.lineno for one in (node, *getattr(node, "decorator_list", ()))) - 1
        if group and start >= span.stop:
            yield span, group
            group = []
        span = range(span.start if group else start, node.end_lineno or node.lineno)
        group.append(node)
    if group:
        yield span, group


def _step_of(cell: int, lines: range, nodes: list[ast.stmt], aliases: Aliases) -> _Step:
    step = _Step(cell, lines, defines=all(isinstance(node, _DEFINITIONS + _IMPORTS) for node in nodes))
    for node in nodes:
        text = ast.unparse(node)
        table = symtable.symtable(text, "cell", "exec")
        bound = {one.get_name() for one in table.get_symbols() if one.is_assigned() or one.is_imported()}
        used = {one.get_name() for one in table.get_symbols() if one.is_referenced()}
        if isinstance(node, ast.For):  # Or it would need every earlier loop that has the same counter.
            used -= {one.id for one in ast.walk(node.target) if isinstance(one, ast.Name)}
        step.binds |= bound
        step.uses |= used | (bound if isinstance(node, ast.AugAssign) else set())
        if isinstance(node, (*_DEFINITIONS, ast.Assign, ast.ImportFrom)):
            step.replaces |= bound
        read, assigned = _inner_names(table)
        if _RANDOM.search(text):  # After a seed, each draw decides the next, by whichever name it is made.
            read.add("random")
        step.writes |= aliases.read(node, bound | used | read | assigned | step.uses)
        has_functions = step.defines or any(
            isinstance(one, (*_DEFINITIONS, ast.Lambda)) for one in ast.walk(node)
        )
        (step.uses_later if has_functions else step.uses).update(read)
        step.sets_later |= assigned
        if isinstance(node, _IMPORTS):
            origins = (
                [node.module or ""] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
            )
            packages = {origin.partition(".")[0] for origin in origins}
            step.shows = packages <= FOR_SHOW
            step.keeps |= set() if packages <= _LIBRARIES else bound
            step.is_due |= node.names[0].name == "*" and not step.shows
        elif isinstance(node, _DEFINITIONS):
            step.calls |= bool(node.decorator_list)
        else:
            step.binds |= set(_changed_in(node))
            step.calls |= any(isinstance(one, ast.Call) for one in ast.walk(node))
            step.shows = len(nodes) == 1 and bool(_SHOWING.match(text))
            if _SETTING_UP.match(text):
                step.is_due = True
                step.keeps |= {"random"} if "seed(" in text else set()
    return step


def _inner_names(table: symtable.SymbolTable) -> tuple[set[str], set[str]]:
    """Give the globals that a statement's functions and classes read, and those that they assign."""
    tables, read, assigned = table.get_children(), set(), set()
    for inner in tables:
        tables += inner.get_children()
        for one in inner.get_symbols():
            # In a class, `SIZE = SIZE` reads the global.
            if one.is_global() or (isinstance(inner, symtable.Class) and one.is_referenced()):
                read.add(one.get_name())
            if one.is_declared_global() and one.is_assigned():
                assigned.add(one.get_name())
    return read, assigned


def _changed_in(node: ast.stmt) -> Iterator[str]:
    """Yield `table` for `table[3] = 1`, and `MyBot` for `MyBot.fire = fire`."""
    for one in ast.walk(node):
        if isinstance(one, (ast.Attribute, ast.Subscript)) and not isinstance(one.ctx, ast.Load):
            base: ast.expr = one
            while isinstance(base, (ast.Attribute, ast.Subscript)):
                base = base.value
            if isinstance(base, ast.Name):
                yield base.id
