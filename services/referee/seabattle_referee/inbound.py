"""Opens deliveries: who sent each, and what each line says it is."""

from typing import NamedTuple

import msgspec

from seabattle_bus.link import Delivery
from seabattle_protocol import limits, names
from seabattle_protocol.lines import LineError, read_line, split_lines
from seabattle_protocol.messages import Header

_header = msgspec.json.Decoder(Header)


class Inbound(NamedTuple):
    delivery: Delivery
    account: str | None  # None for the services' own.
    lines: list[tuple[bytes, Header]]
    faults: list[LineError]


def parse_delivery(delivery: Delivery, account: str | None) -> Inbound:
    inbound = Inbound(delivery, account, [], [])
    if len(delivery.body) > limits.MESSAGE_BYTES:
        message = (
            f"a message may have {limits.MESSAGE_BYTES:,} bytes, and this one has {len(delivery.body):,}"
        )
        inbound.faults.append(LineError("too_large", message))
        return inbound
    lines = split_lines(delivery.body)
    if len(lines) > limits.MESSAGE_LINES:
        inbound.faults.append(LineError("too_large", f"a message may have {limits.MESSAGE_LINES:,} lines"))
        return inbound
    for line in lines:
        try:
            inbound.lines.append((line, read_line(line, _header)))
        except LineError as fault:
            inbound.faults.append(fault.with_traceback(None))
    return inbound


def is_game_id(value: object) -> bool:
    return isinstance(value, str) and names.STREAM_ID.fullmatch(value) is not None
