"""Loads a bot's file, alone or as a module of its package.

`python -m seabattle_sdk.loading FILE.py` runs a program in that way.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from .packages import Package, package_of
from .stand_ins import stand_in
from .tracebacks import FROM_NOTEBOOK, described

# A name of our own, so that a file such as random.py replaces no module.
_ALONE = "seabattle_user_bot"


def module_at(place: str, *, as_main: bool = False) -> ModuleType:
    """Run a file. An error in it ends the process, with her own lines."""
    file, top = Path(place).resolve(), Path.cwd()
    package = package_of(file, top)
    # Last, so that they hide nothing: the folders from which she may have run it, or installed it.
    roots = [up for up in file.parents[1:] if up.is_relative_to(top)]
    roots += [top / "src"] if file.is_relative_to(top) and (top / "src").is_dir() else []
    # A notebook's code is written under __pycache__, and her modules are beside that.
    roots += [up.parent for up in file.parents[1:2] if up.name == "__pycache__"]
    sys.path.insert(len(sys.path) if package else 0, str(file.parent))
    sys.path += map(str, roots)
    if file.name.endswith(FROM_NOTEBOOK):
        stand_in()
    try:
        parent = _parent_of(file, package) if package else ""
        name = _ALONE
        if package:
            name = parent if file.stem == "__init__" else f"{parent}.{file.stem.replace('.', '_')}"
        if as_main:
            return _run("__main__", file, parent)
        return sys.modules[name] if package and name in sys.modules else _run(name, file, parent)
    except Exception as error:
        raise SystemExit(described(error).rstrip()) from error


def _parent_of(file: Path, package: Package) -> str:
    """Import the packages that hold a file, and give the name of the innermost."""
    names, start = package.name.split("."), package.folder / "__init__.py"
    for depth in range(1, len(names) + 1):
        name, is_ours = ".".join(names[:depth]), depth == len(names)
        spec = spec_from_file_location(name, start) if is_ours and start.is_file() else ModuleSpec(name, None)
        assert spec
        spec.submodule_search_locations = [str(package.folder)] if is_ours else []
        module = sys.modules[name] = module_from_spec(spec)
        if depth > 1:
            setattr(sys.modules[spec.name.rpartition(".")[0]], names[depth - 1], module)
        if spec.origin and spec.loader:
            spec.loader.exec_module(module)
    parent = ".".join([package.name, *file.parent.relative_to(package.folder).parts])
    importlib.import_module(parent)
    return parent


def _run(name: str, file: Path, parent: str) -> ModuleType:
    is_program = name == "__main__"
    spec = spec_from_file_location(f"{parent}.{name}" if parent and is_program else name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    module.__name__ = name
    if is_program:  # A loader runs a module only under the name in its spec.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    else:
        spec.loader.exec_module(module)
    return module


if __name__ == "__main__":
    del sys.argv[0]
    module_at(sys.argv[0], as_main=True)
