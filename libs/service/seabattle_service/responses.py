"""The kinds of response that routes give."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network
from typing import Any

import structlog
from fastapi import Response
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import HTTPConnection

from seabattle_errors import (
    LoginError,
    NotFoundError,
    SeabattleError,
    TooManyError,
    UnavailableError,
    codes_of,
)
from seabattle_protocol.messages import encode

LINES = "application/x-ndjson"
_USUAL_CODES = {
    401: "wrong_login",
    403: "forbidden",
    404: "not_found",
    409: "conflict",
    422: "invalid",
    429: "too_many",
    503: "unavailable",
}


@dataclass
class Problem:
    """`detail` is in English. A program goes by `code`, and `values` has the particulars of that."""

    detail: str
    code: str
    values: dict[str, Any]


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Describe the errors that a route may give, for its `responses`."""
    meanings = {
        401: "Wrong name or password",
        403: "Not allowed",
        404: "Not found",
        409: "It does not fit how things stand",
        429: "Too many, or too fast",
        503: "The database is out of reach",
    }
    return {status: {"model": Problem, "description": meanings[status]} for status in statuses}


def text_of(media_type: str, description: str) -> dict[int | str, dict[str, Any]]:
    schema: dict[str, Any] = {"type": "string"}
    if media_type == "text/event-stream":
        schema = {"type": "object", "properties": {"id": schema, "data": schema}}
    return {200: {"description": description, "content": {media_type: {"schema": schema}}}}


def is_secure(request: HTTPConnection) -> bool:
    """Say whether the client uses TLS. Behind a proxy that uvicorn trusts, X-Forwarded-Proto tells."""
    return request.scope["scheme"] in ("https", "wss")


def address_of_client(request: HTTPConnection) -> str:
    """Give the address by which a client is counted.

    Behind a proxy that uvicorn trusts, it is the one in X-Forwarded-For. An IPv6 network counts as one.
    """
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = IPv6Address(host)
        return str(address.ipv4_mapped or IPv6Network((address, 64), strict=False))
    return host


def as_json(value: Any) -> Response:
    return Response(encode(value), media_type="application/json")


def download(name: str, extension: str = "jsonl") -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}


async def error_response(request: HTTPConnection, error: SeabattleError) -> Response:
    """Answer one of our errors with its status, so that a route can raise as a use case does."""
    status, detail, headers = codes_of(error).http_status, str(error), {}
    if status >= 500 and (caller := getattr(request.state, "caller", None)) and caller.is_organiser:
        pass  # She may know the arena's addresses and files.
    elif isinstance(error, UnavailableError):
        detail, headers = error.public_message, {"Retry-After": "1"}
    elif isinstance(error, TooManyError):
        headers = {"Retry-After": "10"}
    elif (
        isinstance(error, LoginError)
        and error.asks_for_password
        and "x-requested-with" not in request.headers
    ):
        headers = {"WWW-Authenticate": 'Basic realm="seabattle"'}
    elif status >= 500:
        # Its text may name this machine's files.
        structlog.get_logger().error("request_failed", path=request.url.path, cause=detail)
        detail = "the arena could not do this; its log says why"
    see = {"see": error.see} if isinstance(error, NotFoundError) and error.see else {}
    code = error.code or _USUAL_CODES.get(status, "failed")
    return JSONResponse({"detail": detail, "code": code, "values": dict(error.values)} | see, status, headers)


async def invalid_response(_: HTTPConnection, error: RequestValidationError) -> Response:
    """Answer a bad parameter with FastAPI's list of faults, and a code beside it."""
    faults = jsonable_encoder(error.errors())
    return JSONResponse({"detail": faults, "code": _USUAL_CODES[422], "values": {}}, 422)
