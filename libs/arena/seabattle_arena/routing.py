"""FastAPI's router, for routes whose bodies and answers msgspec reads and writes.

FastAPI would read a body of any size, and before the login is checked. Here a body is read after the
route's dependencies, within its limit. An answer is written as it is, and not validated a second time.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, get_args, get_origin

import msgspec
from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.requests import ClientDisconnect

from seabattle_errors import InputError
from seabattle_protocol import limits
from seabattle_service.compression import allow_compression
from seabattle_service.responses import as_json, problems

from .arena import Caller, LocalArena
from .ids import OptionalContest
from .use_cases import UseCase, body_in, is_query

_BYTES = {"schema": {"type": "string", "format": "binary"}}
TAKES_BYTES = {"requestBody": {"content": {"application/octet-stream": _BYTES}}}
GIVES_ZIP: dict[int | str, dict[str, Any]] = {
    200: {"description": "A zip", "content": {"application/zip": _BYTES}}
}
COMPRESSED = [Depends(allow_compression)]
_SCHEMAS = "x-schemas"

Endpoint = Callable[..., Any]


def caller_of(request: Request) -> Caller:
    """Give whoever a route's `login` has let in."""
    caller: Caller = getattr(request.state, "caller", Caller())
    return caller


class Router(APIRouter):
    """`login` is a dependency that every route has. `secret_of` is needed for use cases marked `once`.

    `compressed` is for routes that hold no secret. A single one says so with `dependencies=COMPRESSED`.
    """

    def __init__(
        self,
        arena: LocalArena,
        tag: str,
        refusals: Sequence[int] = (),
        *,
        login: Endpoint | None = None,
        secret_of: Callable[[Request, object], str] | None = None,
        compressed: bool = False,
        **options: Any,
    ) -> None:
        dependencies = ([Depends(login)] if login else []) + (COMPRESSED if compressed else [])
        super().__init__(tags=[tag], responses=problems(*refusals, 503), dependencies=dependencies, **options)
        self._arena = arena
        self._secret_of = secret_of
        self._described: dict[str, Any] = {"security": [{"bot": []}]} if login else {}

    def serve(self, *use_cases: UseCase[..., Any], **options: Any) -> None:
        """Give each use case its route."""
        for use_case in use_cases:
            self.serve_as(use_case, **options)(self._endpoint_of(use_case))

    def serve_as(self, use_case: UseCase[..., Any], **options: Any) -> Callable[[Endpoint], Endpoint]:
        """Give a use case's route to a function that makes the response, as for a file."""
        doc = use_case.run.__doc__
        return self.api_route(use_case.path, methods=[use_case.method], description=doc, **options)

    def _endpoint_of(self, use_case: UseCase[..., Any]) -> Endpoint:
        secret_of = self._secret_of if use_case.once else None
        assert secret_of or not use_case.once, f"{use_case.path} needs a router with `secret_of`"

        async def endpoint(request: Request, **given: Any) -> object:
            secret = secret_of(request, given) if secret_of else None
            return await use_case.run(
                self._arena.called_by(caller_of(request)._replace(secret=secret)), **given
            )

        request = Parameter("request", Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
        parameters = [request, *map(_in_query, use_case.signature.parameters.values())]
        endpoint.__signature__ = use_case.signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        endpoint.__name__ = use_case.run.__name__
        return endpoint

    def api_route(self, path: str, **options: Any) -> Callable[[Endpoint], Endpoint]:  # type: ignore[override]
        def add(endpoint: Endpoint) -> Endpoint:
            declared, schemas = signature(endpoint), dict[str, Any]()
            described = self._described | (options.get("openapi_extra") or {}) | {_SCHEMAS: schemas}
            parameters = list(declared.parameters.values())
            for at, parameter in enumerate(parameters):
                if body := body_in(parameter.annotation):
                    read = _reader(body[0], body[1].most_bytes)
                    parameters[at] = parameter.replace(annotation=Annotated[Any, Depends(read)])
                    described["requestBody"] = {"required": True, "content": _json_of(body[0], schemas)}
                elif parameter.name == "contest" and parameter.default is None:
                    parameters[at] = parameter.replace(annotation=Annotated[Any, Depends(_contest_meant)])
            gives, model = declared.return_annotation, options.get("response_model")
            settings: dict[str, Any] = {
                "openapi_extra": described,
                "response_model": None,
                "response_class": Response,
            }
            if gives is None:
                settings["status_code"] = 204
            elif (shown := model if isinstance(model, type) else gives) is not Response:
                described["responses"] = {"200": {"content": _json_of(shown, schemas)}}

            @wraps(endpoint)
            async def respond(**given: Any) -> Response:
                answer = await endpoint(**given)
                if gives is None:
                    return Response(status_code=204)
                if gives is bytes:
                    return Response(answer, media_type="application/octet-stream")
                return answer if gives is Response else as_json(answer)

            respond.__signature__ = declared.replace(parameters=parameters)  # type: ignore[attr-defined]
            APIRouter.api_route(self, path, **options | settings)(respond)
            return endpoint

        return add


async def _contest_meant(request: Request, contest: OptionalContest = None) -> str | None:
    """For the staff, to name no contest is to name their own."""
    return contest or (staff.contest if (staff := caller_of(request).staff) else None)


def _in_query(parameter: Parameter) -> Parameter:
    """Mark a model or a list as part of the query, since FastAPI would take either for the body."""
    annotation = parameter.annotation
    is_list = any(get_origin(kind) is list for kind in (annotation, *get_args(annotation)))
    if is_query(annotation) or (is_list and not body_in(annotation)):
        return parameter.replace(annotation=Annotated[annotation, Query()])
    return parameter


def _json_of(kind: Any, schemas: dict[str, Any]) -> dict[str, Any]:
    (schema,), named = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    schemas |= named
    return {"application/json": {"schema": schema}}


def gather_schemas(document: dict[str, Any]) -> None:
    """Move the types that each route has described into the OpenAPI document's components."""
    schemas = document["components"]["schemas"]
    for operations in document["paths"].values():
        for operation in operations.values():
            for name, schema in operation.pop(_SCHEMAS, {}).items():
                assert schemas.setdefault(name, schema) == schema, f"two of the API's types are named {name}"
    document["components"]["securitySchemes"] = {"bot": {"type": "http", "scheme": "basic"}}


def _reader(kind: Any, most_bytes: int) -> Endpoint:
    async def read(request: Request) -> object:
        too_large = InputError(f"this request's body may have {most_bytes:,} bytes")
        body = await read_bytes(request, most_bytes, too_large)
        try:
            _refuse_unknown_fields(body, getattr(kind, "__origin__", kind))
            return msgspec.json.decode(body, type=kind)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this request's body cannot be read: {str(error)[:200]}") from None

    return read


def _refuse_unknown_fields(body: bytes, form: Any) -> None:
    """To pass over a field that a form lacks would be to do something else than was asked."""
    if is_dataclass(form):
        known = [field.name for field in fields(form)]
        for name in msgspec.json.decode(body, type=dict[str, msgspec.Raw]).keys() - known:
            raise InputError(f"this request has no field {name[:40]!r}; it takes {', '.join(known)}")


async def read_bytes(request: Request, most_bytes: int, too_large: InputError) -> bytes:
    length, body = request.headers.get("content-length", ""), bytearray()
    if length.isdecimal() and int(length[:20]) > most_bytes:
        raise too_large
    try:
        async with asyncio.timeout(limits.SILENT_BODY_SECONDS) as silence:
            async for part in request.stream():
                body += part
                if len(body) > most_bytes:
                    raise too_large
                silence.reschedule(asyncio.get_running_loop().time() + limits.SILENT_BODY_SECONDS)
    except TimeoutError:
        raise InputError(f"nothing of this request's body came for {limits.SILENT_BODY_SECONDS} s") from None
    except ClientDisconnect:
        raise InputError("this request's body was cut off") from None
    return bytes(body)
