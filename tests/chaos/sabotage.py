"""The command, with one of the referee's safeguards taken out."""

import asyncio
import sys

EXPOSED_BY = {
    "fencing": ["freeze referee"],
    "clocks": ["freeze RabbitMQ", "memory alarm"],
    "gateways": ["kill both gateways", "freeze gateway"],
}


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


def _break_gateways():
    """Timeouts no longer pass through the player's gateway, and its death restarts no clock."""
    from seabattle_referee import clocks, outbound

    publish = outbound.Publisher.publish_to_self
    outbound.Publisher.publish_to_self = lambda self, commands, gateway=None: publish(self, commands)
    clocks.Clocks.restart_after = lambda self, gone, other: None


def _break_nodes():
    """The clocks run on while a node of the cluster is silent."""
    from seabattle_referee import nodes

    nodes.NodeWatch.run = lambda self, clock: asyncio.Event().wait()


if __name__ == "__main__":
    from seabattle_cli import main

    breaks = {
        "fencing": _break_fencing,
        "clocks": _break_clocks,
        "gateways": _break_gateways,
        "nodes": _break_nodes,
    }
    breaks[sys.argv.pop(1)]()
    main()
