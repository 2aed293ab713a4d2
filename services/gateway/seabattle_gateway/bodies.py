"""Reads a request's body, within a limit."""

from typing import TypeVar

import msgspec
from fastapi import Request
from starlette.requests import ClientDisconnect

from seabattle_errors import InputError

T = TypeVar("T")


async def read_bytes(request: Request, most_bytes: int, too_large: InputError) -> bytes:
    length, body = request.headers.get("content-length", ""), bytearray()
    if length.isdecimal() and int(length[:20]) > most_bytes:
        raise too_large
    try:
        async for part in request.stream():
            body += part
            if len(body) > most_bytes:
                raise too_large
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
