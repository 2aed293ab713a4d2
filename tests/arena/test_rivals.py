"""What a registered bot cannot do, tried against our own broker with accounts that the test makes."""

import json
import time
from contextlib import contextmanager, suppress
from random import Random

import pika
import pytest
from pika.exceptions import AMQPConnectionError, AMQPError, ChannelClosedByBroker

from seabattle_engine import PRESETS, new_game, random_fleet
from seabattle_protocol import limits, names
from seabattle_protocol.messages import CreateGame, encode
from tests.support.raw_bot import RawBot
from tests.support.servers import management, sql
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def accounts(arena):
    name, url = arena.register("rival")
    # The rival's name is the start of the other's, as an unanchored permission would need.
    return (name, url), (f"{name}x", arena.cli.json("bot", "add", f"{name}x")["url"])


@contextmanager
def live_game(arena, accounts, move_ms=60_000):
    """Both have placed, and it is the rival's turn."""
    rival, other = bots = [RawBot(*account) for account in accounts]
    try:
        for bot in bots:
            bot.send({"type": "hello", "capacity": 9})
        process, match = arena.cli.begin(
            "match", f"@{rival.name}", f"@{other.name}", "--games", 1, "--move-ms", move_ms
        )
        for seat, bot in enumerate(bots):
            bot.answer(bot.hears(game=f"{match}-1"), units=random_fleet(PRESETS["traditional"], Random(seat)))
        yield rival, other, rival.hears(game=f"{match}-1", want="fire")
        process.terminate()
        process.wait()
    finally:
        for bot in bots:
            bot.connection.close()


def test_the_broker_refuses_all_but_its_own_inbox_and_the_exchange(accounts):
    (name, url), (other, _) = accounts
    as_itself, queue = pika.BasicProperties(user_id=f"bot.{name}"), names.command_queue(0)
    attempts = [
        lambda channel: channel.basic_get(names.inbox(other)),
        lambda channel: channel.basic_get(queue),
        lambda channel: channel.basic_get(names.DEAD_LETTERS),
        lambda channel: channel.queue_purge(queue),
        lambda channel: channel.queue_declare("mine"),
        lambda channel: channel.queue_delete(names.inbox(name)),
        lambda channel: channel.queue_bind(names.inbox(name), names.EXCHANGE, "p0"),
        lambda channel: channel.basic_publish("", names.inbox(other), b"{}", as_itself),
        lambda channel: channel.basic_publish(
            names.EXCHANGE, "p0", b"{}", pika.BasicProperties(user_id=f"bot.{other}")
        ),
        lambda channel: channel.basic_publish(
            names.EXCHANGE, "p0", b"{}", pika.BasicProperties(user_id="seabattle")
        ),
    ]
    with pika.BlockingConnection(pika.URLParameters(url)) as connection:
        for attempt in attempts:
            channel = connection.channel()
            channel.confirm_delivery()
            with pytest.raises(ChannelClosedByBroker, match=r"ACCESS_REFUSED|user_id"):
                attempt(channel)


def test_no_body_or_header_acts_for_another_or_stops_the_partition(arena, accounts):
    with live_game(arena, accounts) as (rival, other, prompt):
        game, route = prompt["game"], prompt["route"]
        recoveries = arena.metric("referee", "seabattle_recoveries_total")
        order = CreateGame("forged-1", new_game(PRESETS["salvo"]).setup, (rival.name, other.name))
        for line in (
            encode(order),
            {"type": "abort_game", "game": game},
            {"type": "time_out", "game": game, "turns": [3, 0], "token": ""},
            {"type": "fire", "game": "\0", "turn": 10**40},
            {"type": "hello", "capacity": 9, "version": "\0\n"},
            b'{"type":"hello","version":"\\ud800"}',
            b"[" * 60_000,
            b"\xff" * 1_100_000,
            b"",
        ):
            rival.send(line, route)
        resign = {"type": "resign", "game": game}
        rival.send(resign, route, user_id=None)
        rival.send(resign, route, timestamp=time.time_ns())
        rival.send(b"{}", route, message_id=b"\xff\xfe", reply_to=b"\xff", headers={"a": {"b": [b"\xff"]}})
        rival.send(b"{}", route, expiration="0", headers={"CC": ["lobby"], "x-delivery-count": "many"})
        rival.answer(prompt, cell=[0, 0], seat=1, bot=other.name)
        events = until(lambda: arena.json(f"/api/games/{game}/events", after=3)["events"])
        assert [(event["type"], event["seat"]) for event in events] == [("shot_fired", 0)]
        assert arena.get("/api/games/forged-1").status_code == 404
        assert arena.metric("referee", "seabattle_recoveries_total") == recoveries


def test_a_live_secret_reaches_its_owner_alone(arena, accounts):
    with live_game(arena, accounts) as (rival, other, prompt):
        game = prompt["game"]
        own = arena.get(f"/api/games/{game}/events", auth=other.login).json()["events"]
        (secret,) = [event["secret"] for event in own if "secret" in event]
        assert arena.get(f"/api/games/{game}", auth=other.login).json()["boards"][1]["units"]

        rival.send({"type": "sync", "game": game})
        rival.answer(prompt, cell="x")
        rival.hears(game=game, turn=4)
        seen = [
            json.dumps(rival.heard),
            arena.get("/metrics", "referee").text,
            arena.cli.out("audit", "export", game),
        ]
        for login in (None, rival.login):
            seen += [
                arena.get(f"/api/games/{game}{end}", auth=login).text
                for end in ("", "?seq=3", "/events", "/export")
            ]
            stream = arena.events(f"/api/games/{game}/stream", auth=login)
            seen += [json.dumps([next(stream) for _ in range(4)])]
            stream.close()
        seen += [arena.log(service) for service in arena.processes]
        everything = "".join(seen).replace(" ", "")
        assert (
            secret["salt"] not in everything
            and json.dumps(secret["units"][0]).replace(" ", "") not in everything
        )
        assert arena.get(f"/api/games/{game}", auth=(other.name, "guess")).status_code == 401


def test_hello_and_sync_gain_no_time(arena, accounts):
    with live_game(arena, accounts, move_ms=1500) as (rival, _, prompt):

        def stall():
            rival.send(
                b'{"type":"hello","capacity":9}\n{"type":"sync","game":"%b"}' % prompt["game"].encode()
            )
            return arena.json(f"/api/games/{prompt['game']}")["reason"]

        assert until(stall) == "timeout"
        assert rival.hears(type="game_over", game=prompt["game"])["events"][-1]["limit_ms"] == 1500


def test_a_flooder_is_cut_off_and_the_others_play_on(arena):
    flooder = RawBot(*arena.register("flood"))
    process, _ = arena.cli.begin("match", "hunter", "random", "--games", 60, "--move-ms", 1000)
    with pytest.raises(AMQPError):
        for _ in range(5000):
            flooder.send(b'{"type":"hello"}\n' * 500)

    def refusal():
        # It is disconnected before and after it loses its right, so a new connection may be heard, or cut.
        with suppress(AMQPConnectionError), (again := RawBot(flooder.name, flooder.url)).connection:
            try:
                again.send({"type": "hello"})
            except ChannelClosedByBroker as refused:
                return str(refused)

    assert "ACCESS_REFUSED" in until(refusal)
    report = arena.cli.finish(process)
    assert report["games"] == 60 and not any(
        "timeout" in row["losses_by_reason"] for row in report["standings"]
    )
    assert f'"bot": "{flooder.name}"' in arena.log("referee")
    until(
        lambda: any(
            bot["cut_off"] and bot["name"] == flooder.name for bot in arena.cli.json("bot", "list")["bots"]
        )
    )


@pytest.mark.parametrize(
    ("key", "properties", "words"),
    [
        ("lobby", {"user_id": None}, "without the property user_id"),
        ("p0", {"user_id": None}, "without the property user_id"),
        ("lobby", {"timestamp": time.time_ns()}, "moved no game"),
    ],
    ids=["nameless hellos", "nameless in a partition", "unreadable"],
)
def test_a_flood_that_names_no_sender_is_traced_to_its_account_alone(arena, key, properties, words):
    flooder, bystander = RawBot(*arena.register("flood")), RawBot(*arena.register())
    hello, fast = b'{"type":"hello"}', flooder.connection.channel()
    given = pika.BasicProperties(**{"user_id": f"bot.{flooder.name}"} | properties)
    with bystander.connection:
        with pytest.raises(AMQPError):
            for number in range(300_000):
                fast.basic_publish(names.EXCHANGE, key, hello, given)
                if number % 1000 == 0:
                    bystander.send(hello, user_id=None)
        bystander.send(hello)
        bystander.hears(type="welcome")

    def cut_off():
        return {bot["name"] for bot in arena.cli.json("bot", "list")["bots"] if bot["cut_off"]}

    until(lambda: flooder.name in cut_off())
    assert bystander.name not in cut_off()
    assert any(flooder.name in line and words in line for line in arena.log("referee").splitlines())
    with management(arena.cli.env) as api:
        until(lambda: not any(vhost["tracing"] for vhost in api.get("/vhosts").json()))


@pytest.mark.parametrize("registered", ["now", "before there were limits"])
def test_an_accounts_connections_and_channels_are_bounded(arena, registered):
    name, url = arena.register()
    if registered != "now":
        with management(arena.cli.env) as api:
            for limit in ("max-connections", "max-channels"):
                api.delete(f"/user-limits/bot.{name}/{limit}").raise_for_status()
        sql(arena.cli.env, f"UPDATE accounts SET broker_hash = NULL WHERE name = '{name}'")
        arena.cli.run("db", "upgrade")
    connections, channels = [], []
    with pytest.raises(AMQPError, match="limit"):
        for _ in range(303):
            connections.append(pika.BlockingConnection(pika.URLParameters(url)))
    assert "a bot may have 16" in arena.cli.error("bot", "run", "hunter", "--url", url, code=1)
    with pytest.raises(AMQPError, match="maximum"):
        for _ in range(6300):
            channels.append(connections[0].channel())
    for connection in connections[1:]:
        connection.close()
    assert (len(connections), len(channels)) == (limits.CONNECTIONS, limits.CHANNELS)
