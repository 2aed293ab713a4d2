"""Lets a notebook's code run where there is no screen: its plots and progress bars do nothing."""

import builtins
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

FOR_SHOW = frozenset({"matplotlib", "pylab", "seaborn", "plotly", "IPython", "ipywidgets", "google"})


class _Nothing(ModuleType):
    """Any module, function or object of those libraries. It cannot be computed with, so no bot does that."""

    def __init__(self, name: str, items: Iterable[Any] | None = None) -> None:
        super().__init__(name)
        self._items = items

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Nothing(name)

    def __call__(self, *args: Any, **options: Any) -> "_Nothing":
        if self.__name__ in ("trange", "tnrange"):
            return _Nothing("bar", range(*args))
        if self.__name__ in ("tqdm", "tqdm_notebook"):
            return _Nothing("bar", args[0] if args else options.get("iterable"))
        return self

    def __iter__(self) -> Iterator[Any]:
        """Without items it is a pair, as in `figure, axes = subplots()`."""
        return iter((self, self) if self._items is None else self._items)

    def __getitem__(self, *_: object) -> "_Nothing":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    __enter__, __setitem__ = __getitem__, __exit__


class _Finder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_ours = name.partition(".")[0] in {*FOR_SHOW, "tqdm"}
        return ModuleSpec(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Nothing(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def stand_in() -> None:
    """Even for a library that is installed, so that the bot is the same on every machine."""
    sys.meta_path.insert(0, _Finder())
    vars(builtins).update(display=_Nothing("display"), get_ipython=_Nothing("get_ipython"))
