"""The command, with one of the referee's safeguards taken out."""

import sys

EXPOSED_BY = {"fencing": ["freeze referee"], "clocks": ["freeze RabbitMQ", "memory alarm"]}


def _break_fencing():
    """The battle also drops the unique index on (stream, seq), which is the fence behind this one."""
    from seabattle_store import append

    for name in ("_APPEND", "_APPEND_WITH_STREAMS"):
        setattr(append, name, getattr(append, name).replace("AND epoch = $2", "AND epoch >= $2"))


def _break_clocks():
    """Remote bots get no credit for the broker's delays, and no time to reconnect."""
    from seabattle_referee import clocks

    clocks.Clocks.credit_delay = lambda self, since: None
    clocks._RECONNECT_SECONDS = 0


if __name__ == "__main__":
    from seabattle_cli import main

    {"fencing": _break_fencing, "clocks": _break_clocks}[sys.argv.pop(1)]()
    main()
