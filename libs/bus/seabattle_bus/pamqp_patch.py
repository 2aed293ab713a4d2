"""Keep one odd message from closing a consumer's connection, again on every redelivery.

pamqp raises on properties that it cannot decode, such as a timestamp in nanoseconds, and on a routing
key that is not UTF-8. Any bot can send those to a referee. Only the services write to an inbox, so a bot
needs no patch, and its author's process is left as it is.
"""

from pamqp import commands, decode, header

# The type that is given to a message whose properties cannot be read. Its body is then dropped.
UNREADABLE = "seabattle.unreadable"
_FIXED_BYTES = {"octet": 1, "timestamp": 8}
_FIRST_PROPERTY = 14  # After the class, the weight, the body's size and the flags.
_strict_unmarshal = header.ContentHeader.unmarshal


def _unmarshal(self: header.ContentHeader, data: bytes) -> None:
    try:
        _strict_unmarshal(self, data)
    except Exception:
        # The body's size is read first and stays right. The sender is kept, to count a flood against it.
        self.properties = commands.Basic.Properties(user_id=_user_id_in(data), message_type=UNREADABLE)


def _user_id_in(data: bytes) -> str | None:
    """Find the sender in a header.

    It steps over earlier properties by their lengths, which the broker has checked.
    """
    kind, at = commands.Basic.Properties, _FIRST_PROPERTY
    present = int.from_bytes(data[at - 2 : at])
    for name in (name for name in kind.attributes() if present & kind.flags[name]):
        if name == "user_id":
            return _short_text(data[at:])[1]
        form = kind.amqp_type(name)
        width = 4 if form == "table" else 1
        at += _FIXED_BYTES.get(form) or width + int.from_bytes(data[at : at + width])
    return None


def _short_text(value: bytes) -> tuple[int, str]:
    end = value[0] + 1
    return end, value[1:end].decode(errors="replace")


def patch_pamqp() -> None:
    header.ContentHeader.unmarshal = _unmarshal  # type: ignore[method-assign]
    decode.METHODS["shortstr"] = _short_text
