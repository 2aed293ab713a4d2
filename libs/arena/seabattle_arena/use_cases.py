"""Declares a use case: one function that a command, the page and the HTTP API all go through.

    @use_case("PUT /api/contest/students/{name}/deadline")
    async def extend(arena: LocalArena, name: BotName, until: Deadline) -> Window: ...

A parameter that the route names goes in the path, a dataclass or a struct is the body, and any other goes in
the query. `await extend(arena, "ada", until)` runs it here if the arena is local, and else sends it there.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from inspect import Signature, signature
from typing import Annotated, Any, Concatenate, Generic, ParamSpec, TypeVar, cast, get_args, get_origin

from msgspec import Struct
from pydantic import AfterValidator, BaseModel

from .arena import Arena, LocalArena, RemoteArena

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Body:
    """In `Annotated`, it marks the parameter that is the request's body, and limits its size."""

    most_bytes: int = 4096


def body_in(annotation: Any) -> tuple[Any, Body] | None:
    """Give a parameter's type and limit, if it is the request's body."""
    kind, *marks = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    if body := next((mark for mark in marks if isinstance(mark, Body)), None):
        return annotation, body
    is_form = is_dataclass(kind) or (isinstance(kind, type) and issubclass(kind, Struct))
    return (annotation, Body()) if is_form and not marks else None


def is_query(annotation: Any) -> bool:
    """Say whether a parameter is a model of the whole query."""
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


class UseCase(Generic[P, R]):
    def __init__(
        self,
        run: Callable[Concatenate[LocalArena, P], Awaitable[R]],
        route: str,
        *,
        once: bool,
        patient: bool,
    ) -> None:
        self.run = run
        self.method, self.path = route.split()
        self.once = once
        self._patient = patient

    @cached_property
    def signature(self) -> Signature:
        """Its parameters after the arena, and its answer."""
        whole = signature(self.run)
        return whole.replace(parameters=list(whole.parameters.values())[1:])

    async def __call__(self, arena: Arena, /, *args: P.args, **kwargs: P.kwargs) -> R:
        given = self.signature.bind(*args, **kwargs).arguments
        for name, value in given.items():  # FastAPI makes the same checks of a request.
            for mark in getattr(self.signature.parameters[name].annotation, "__metadata__", ()):
                if isinstance(mark, AfterValidator):
                    mark.func(value)  # type: ignore[call-arg]
        if isinstance(arena, LocalArena):
            return await self.run(arena, *args, **kwargs)
        assert isinstance(arena, RemoteArena)
        return cast(R, await self._send(arena, given))

    async def _send(self, arena: RemoteArena, given: dict[str, Any]) -> object:
        steps = self.path.strip("/").split("/")
        path = [str(given.pop(step[1:-1])) if step.startswith("{") else step for step in steps]
        body, query = None, dict[str, Any]()
        for name, value in given.items():
            if body_in(annotation := self.signature.parameters[name].annotation):
                body = value
            else:
                query |= value.model_dump() if is_query(annotation) else {name: value}
        gives = self.signature.return_annotation
        if get_origin(gives) is AsyncIterator:
            return arena.api.parts(*path, query=query)
        return await arena.api.call(
            self.method, *path, gives=gives, body=body, query=query, once=self.once, patient=self._patient
        )


def use_case(
    route: str, *, once: bool = False, patient: bool = False
) -> Callable[[Callable[Concatenate[LocalArena, P], Awaitable[R]]], UseCase[P, R]]:
    """Make a use case of a function. `route` is a method and a path.

    With `once`, a request whose answer is lost is sent again, and `arena.secret` lets the function find what
    it did the first time. With `patient`, the answer may take any time.
    """
    return lambda run: UseCase(run, route, once=once, patient=patient)
