"""The loss of one node. Each is timed, and is put right before the next."""

import asyncio
import math
import time
from contextlib import suppress

import httpx

from seabattle_bus.link import BusError, Message
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_protocol import names
from tests.chaos.battle import AMQP_BOTS, BOTS
from tests.cluster.servers import on_hosts
from tests.support.servers import management
from tests.support.waiting import until

MOST_SECONDS = 15
_BUSIEST = "SELECT partition FROM partitions WHERE partition >= 0 ORDER BY position DESC LIMIT 1"
# Longer than all the grace that bots are given, so that some of each outage finds them without it.
_OUTAGE_SECONDS = 30
_WITHOUT_STANDBY_SECONDS = 45
_WRITTEN = "SELECT (SELECT sum(position) FROM partitions) + (SELECT count(*) FROM public_leaves)"


def _api_of(cluster, node):
    return management(cluster.env() | {"SEABATTLE_MANAGEMENT_URL": on_hosts(node.management_url, [node])})


def queues_of(cluster):
    """Empty while the node that we ask is coming back."""
    with suppress(httpx.HTTPError), _api_of(cluster, cluster.brokers[0]) as api:
        listed = api.get("/queues/%2F").raise_for_status().json()
        return {queue["name"]: queue for queue in listed if queue["type"] == "quorum"}
    return {}


def is_whole(cluster):
    queues = queues_of(cluster).values()
    return queues and all(len(queue.get("online", ())) == len(cluster.brokers) for queue in queues)


def _leader(battle):
    """The busiest partition's queue, the node that leads it, and the other nodes."""
    cluster, queue = battle.stack, names.command_queue(battle.query(_BUSIEST))
    name = queues_of(cluster)[queue]["leader"]
    (leader,) = (node for node in cluster.brokers if node.name == name)
    return queue, leader, [node for node in cluster.brokers if node is not leader]


def _await_election(queue, node):
    """Until the queue confirms a message that is sent through this node."""

    async def confirms():
        with suppress(BusError, TimeoutError):
            async with asyncio.timeout(1), RabbitBus(on_hosts(node.url, [node])).connect() as link:
                await link.publish([Message("", queue, b"")])
                return True

    until(lambda: asyncio.run(confirms()), 120)


def _await_play(battle):
    """Until every remote bot is told of moves that were made after now. False if we gave up."""
    records = {name: battle.cli.folder / f"{name}.told" for name in BOTS}
    told = {name: set(record.read_text().splitlines()) for name, record in records.items()}
    sizes = {name: record.stat().st_size for name, record in records.items()}

    def has_news(name):
        with records[name].open() as record:
            record.seek(sizes[name])
            return len(set(record.read().splitlines()) - told[name]) > 100

    deadline = time.monotonic() + 4 * MOST_SECONDS
    until(lambda: all(map(has_news, BOTS)) or time.monotonic() > deadline, math.inf)
    return all(map(has_news, BOTS))


def _timed(battle, await_change):
    """The seconds until the change of leader, and from then until play goes on."""
    began = time.monotonic()
    await_change()
    changed = time.monotonic()
    has_played = _await_play(battle)
    seconds = changed - began, time.monotonic() - changed if has_played else math.inf
    time.sleep(max(0, began + _OUTAGE_SECONDS - time.monotonic()))
    return seconds


def unplug_a_bots_node(battle):
    """It leads no busy queue, and the referee is on another, so only the bot's own link is lost."""
    queue, leader, others = _leader(battle)

    def node_of_a_bot():
        with _api_of(battle.stack, leader) as api:
            users = {(one["node"], one["user"]) for one in api.get("/connections").json()}
            consumers = api.get(f"/queues/%2F/{queue}").json()["consumer_details"]
        bots = {node for node, user in users if names.account_of(user) in AMQP_BOTS}
        referees = {one["channel_details"].get("node") for one in consumers if one["channel_details"]}
        return referees and next((node for node in others if node.name in bots - referees), None)

    with until(node_of_a_bot).host.unplugged():
        return _timed(battle, lambda: None)


def kill_a_leader(battle):
    queue, leader, others = _leader(battle)
    leader.kill()
    seconds = _timed(battle, lambda: _await_election(queue, others[0]))
    leader.start()
    return seconds


def part_a_leader_from_the_others(battle):
    queue, leader, others = _leader(battle)
    with leader.host.parted_from([node.host for node in others]):
        return _timed(battle, lambda: _await_election(queue, others[0]))


def unplug_a_leader(battle):
    queue, leader, others = _leader(battle)
    with leader.host.unplugged():
        return _timed(battle, lambda: _await_election(queue, others[0]))


def kill_the_primary(battle):
    cluster = battle.stack
    cluster.primary.kill()
    seconds = _timed(battle, cluster.promote)
    cluster.standby.follow(cluster.primary)
    return seconds


def unplug_the_primary(battle):
    cluster = battle.stack
    with cluster.primary.host.unplugged():
        seconds = _timed(battle, cluster.promote)
        cluster.standby.kill()
    cluster.standby.follow(cluster.primary)
    return seconds


def part_the_primary_from_its_standby(battle):
    """Clients still reach it, for longer than they wait for a commit. Only then is it replaced."""
    cluster = battle.stack
    with cluster.primary.host.parted_from([cluster.standby.host]):
        time.sleep(_WITHOUT_STANDBY_SECONDS)
        shown, kept = (node.ask(_WRITTEN) for node in (cluster.primary, cluster.standby))
        if shown > kept:
            battle.problems.append(f"the primary showed {shown - kept} entries that its standby lacks")
        cluster.primary.kill()
        seconds = _timed(battle, cluster.promote)
    cluster.standby.follow(cluster.primary)
    return seconds


FAULTS = {
    fault.__name__: fault
    for fault in (
        unplug_a_bots_node,  # First, while each bot is still on a node of its own.
        kill_a_leader,
        part_a_leader_from_the_others,
        unplug_a_leader,
        kill_the_primary,
        unplug_the_primary,
        part_the_primary_from_its_standby,
    )
}
