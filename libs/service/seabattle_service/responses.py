"""The kinds of response that routes give."""

from dataclasses import dataclass
from typing import Any

import structlog
from fastapi import Request, Response
from fastapi.responses import JSONResponse

from seabattle_errors import LoginError, SeabattleError, UnavailableError, codes_of
from seabattle_protocol.messages import encode

LINES = "application/x-ndjson"


@dataclass
class Problem:
    detail: str


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`: the errors that it may give."""
    meanings = {
        401: "Wrong name or password",
        404: "Not found",
        409: "It does not fit how things stand",
        503: "The database is out of reach",
    }
    return {status: {"model": Problem, "description": meanings[status]} for status in statuses}


def text_of(media_type: str, description: str) -> dict[int | str, dict[str, Any]]:
    schema: dict[str, Any] = {"type": "string"}
    if media_type == "text/event-stream":
        schema = {"type": "object", "properties": {"id": schema, "data": schema}}
    return {200: {"description": description, "content": {media_type: {"schema": schema}}}}


def as_json(value: Any) -> Response:
    return Response(encode(value), media_type="application/json")


def download(stream: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{stream}.jsonl"'}


async def error_response(request: Request, error: SeabattleError) -> Response:
    """A route raises our errors as a use case does, and this gives each its status."""
    status, detail, headers = codes_of(error).http_status, str(error), {}
    if isinstance(error, UnavailableError):
        detail, headers = error.public_message, {"Retry-After": "1"}
    elif isinstance(error, LoginError):
        headers = {"WWW-Authenticate": 'Basic realm="seabattle"'}
    elif status >= 500:
        # Its text may name this machine's files.
        structlog.get_logger().error("request_failed", path=request.url.path, cause=detail)
        detail = "the arena could not do this; its log says why"
    return JSONResponse({"detail": detail}, status, headers)
