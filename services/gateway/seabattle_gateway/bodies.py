"""Reads a request's body, within a limit."""

import asyncio
from dataclasses import fields
from typing import Any, TypeVar

import msgspec
from fastapi import Request
from pydantic import TypeAdapter
from starlette.requests import ClientDisconnect

from seabattle_errors import InputError
from seabattle_protocol import limits

T = TypeVar("T")

BYTES = {"schema": {"type": "string", "format": "binary"}}
TAKES_BYTES = {"requestBody": {"content": {"application/octet-stream": BYTES}}}
SIGNED_IN: dict[str, Any] = {"security": [{"bot": []}]}


def takes(form: Any) -> dict[str, Any]:
    """For the `openapi_extra` of a route that reads its own body. `form` holds no other dataclass."""
    return {"requestBody": {"content": {"application/json": {"schema": TypeAdapter(form).json_schema()}}}}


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


async def read_body(request: Request, form: type[T], most_bytes: int) -> T:
    """As JSON."""
    body = await read_bytes(
        request, most_bytes, InputError(f"this request's body may have {most_bytes:,} bytes")
    )
    try:
        return msgspec.json.decode(body, type=form)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this request's body cannot be read: {str(error)[:200]}") from None


async def read_form(request: Request, form: type[T], most_bytes: int) -> T:
    """A dataclass. To pass over a field that it lacks would be to do something else than was asked."""
    given = await read_body(request, dict[str, Any], most_bytes)
    known = [field.name for field in fields(form)]  # type: ignore[arg-type]
    for name in given.keys() - set(known):
        raise InputError(f"this request has no field {name[:40]!r}; it takes {', '.join(known)}")
    try:
        return msgspec.convert(given, form)
    except ValueError as error:
        raise InputError(f"this request's body cannot be read: {str(error)[:200]}") from None
