"""Keep one odd message from closing a consumer's connection, again on every redelivery.

pamqp raises on properties that it cannot decode, such as a timestamp in nanoseconds, and on a routing
key that is not UTF-8. Any bot can send those to a referee. Only the services write to an inbox, so a bot
needs no patch, and its author's process is left as it is.
"""

from pamqp import commands, decode, header

_strict_unmarshal = header.ContentHeader.unmarshal


def _unmarshal(self: header.ContentHeader, data: bytes) -> None:
    try:
        _strict_unmarshal(self, data)
    except Exception:
        # The body's size is read first and stays right. Without a user_id the message is dropped.
        self.properties = commands.Basic.Properties()


def _short_text(value: bytes) -> tuple[int, str]:
    end = value[0] + 1
    return end, value[1:end].decode(errors="replace")


def patch_pamqp() -> None:
    header.ContentHeader.unmarshal = _unmarshal  # type: ignore[method-assign]
    decode.METHODS["shortstr"] = _short_text
