"""Other people's AMQP clients, with the URL that `bot add` prints."""

import asyncio
import json
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from seabattle_accounts.management import Management
from seabattle_protocol import names
from tests.support.cli import ROOT
from tests.support.debian import debian_program
from tests.support.programs import program
from tests.support.programs_of_bots import endings
from tests.support.raw_bot import RawBot
from tests.support.servers import management
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples/amqp_bot.py"


@pytest.fixture(scope="module")
def arena(servers, tmp_path_factory):
    """On the default virtual host, which is the one whose name clients read differently."""
    settings = servers.env | {
        "SEABATTLE_DATABASE_URL": servers.fresh_database(),
        "SEABATTLE_BROKER_URL": servers.env["SEABATTLE_BROKER_URL"].removesuffix("%2F"),
    }
    with running_arena(settings, tmp_path_factory.mktemp("clients"), ["referee", "director"]) as running:
        yield running


def is_online(arena, name):
    return any(bot["name"] == name and bot["online"] for bot in arena.cli.json("bot", "list")["bots"])


def test_rabbitmq_c(arena):
    name, url = arena.register()
    assert url.endswith("/%2F")
    publish, consume = (debian_program(f"amqp-{tool}", "amqp-tools") for tool in ("publish", "consume"))
    subprocess.run([publish, "--url", url, "-e", names.EXCHANGE, "-r", "lobby", "-b", "{}"], check=True)
    bot = RawBot(name, url)  # That tool cannot set `user_id`.
    bot.channel.basic_cancel(bot.channel.consumer_tags[0])
    bot.send({"type": "hello"})
    bot.connection.close()
    told = subprocess.check_output(
        [consume, "--url", url, "-q", names.inbox(name), "-c", "1", "cat"], timeout=60
    )
    assert json.loads(told)["type"] == "welcome"


def test_amqplib(arena):
    name, url = arena.register()
    bot = arena.cli.spawn(
        Path(__file__).with_name("amqp_client.mjs"), url, program=[program("node", "nodejs")]
    )
    match = arena.cli.json("match", f"@{name}", "random", "--games", 2)["id"]
    assert set(endings(arena.cli, match).values()) == {(name, "resigned")}
    bot.kill()


def test_a_url_that_ends_in_a_slash_still_works(arena):
    name, url = arena.register()
    bot = arena.cli.spawn("bot", "run", "random", "--url", url.removesuffix("%2F"))
    until(lambda: is_online(arena, name))
    bot.kill()


def test_a_wrong_virtual_host_is_named(arena, servers):
    _, url = arena.register()
    wrong = arena.cli.error("bot", "run", "random", "--url", url.replace("%2F", "arena"), code=1)
    assert "there is no virtual host 'arena'" in wrong and "connections" not in wrong
    other = urlsplit(servers.fresh_broker()).path[1:]
    closed = arena.cli.error("bot", "run", "random", "--url", url.replace("%2F", other), code=1)
    assert f"may not use the virtual host '{other}'" in closed


def test_the_example_stops_at_a_url_that_can_never_work(arena, servers):
    _, url = arena.register()
    closed = urlsplit(servers.fresh_broker()).path[1:]
    for wrong in (url.replace("@", "x@"), url.replace("%2F", "none"), url.replace("%2F", closed)):
        bot = arena.cli.spawn(EXAMPLE, program=[sys.executable], SEABATTLE_BOT_URL=wrong, log="wrong.log")
        assert bot.wait(60) == 1
    assert arena.log("wrong").count("Check SEABATTLE_BOT_URL") == 3


def test_a_mistyped_address_costs_no_account_and_no_password(arena):
    name, url = arena.register()
    for command in (["add", "newcomer"], ["reset", name]):
        assert "SEABATTLE_PUBLIC_BROKER" in arena.cli.error(
            "bot", *command, SEABATTLE_PUBLIC_BROKER="one:5672:1"
        )
    assert "newcomer" not in arena.cli.out("bot", "list")
    RawBot(name, url).connection.close()


def test_a_management_url_from_the_browser_or_of_another_server(arena):
    pasted = arena.cli.env["SEABATTLE_MANAGEMENT_URL"] + "/#/queues"
    arena.cli.run("bot", "add", "pasted", SEABATTLE_MANAGEMENT_URL=pasted)
    said = arena.cli.error("bot", "add", "lost", SEABATTLE_MANAGEMENT_URL=arena.url_of("referee"), code=1)
    assert "check SEABATTLE_MANAGEMENT_URL" in said


def test_a_node_that_is_down_is_passed_over(arena):
    name, url = arena.register()
    bot = arena.cli.spawn("bot", "run", "random", "--url", url.replace("@", "@127.0.0.1:1,"))
    until(lambda: is_online(arena, name))
    bot.kill()
    both = arena.cli.error("bot", "run", "random", "--url", "amqp://bot.a:b@127.0.0.1:1,127.0.0.1:2/", code=1)
    assert "127.0.0.1:1" in both and "127.0.0.1:2" in both


def test_a_new_connection_takes_the_inbox_from_one_that_has_vanished(arena):
    """The broker itself would wait for three heartbeats of ten minutes."""
    name, url = arena.register()
    old = arena.cli.spawn(EXAMPLE, program=[sys.executable], SEABATTLE_BOT_URL=f"{url}?heartbeat=600")
    until(lambda: is_online(arena, name))
    old.send_signal(signal.SIGSTOP)
    arena.cli.spawn("bot", "run", "random", "--url", url, log="new.log")
    until(lambda: "online as" in arena.log("new"))
    old.send_signal(signal.SIGCONT)
    assert old.wait(60) == 1

    last = arena.cli.spawn(EXAMPLE, program=[sys.executable], SEABATTLE_BOT_URL=url)
    until(lambda: "seabattle: this account has connected again" in arena.log("new"))
    match = arena.cli.json("match", f"@{name}", "random", "--games", 1, "--rules", "single-cell")["id"]
    assert endings(arena.cli, match)[1][1] == "fleet_destroyed"
    last.kill()


def test_the_example_outlives_a_think_of_many_heartbeats(arena):
    name, url = arena.register()
    slow = EXAMPLE.read_text().replace(
        '        return {"units"', '        time.sleep(6)\n        return {"units"'
    )
    file = arena.cli.write("slow.py", slow.replace('print(f"{error!r}; trying again")', "raise"))
    bot = arena.cli.spawn(file, program=[sys.executable], SEABATTLE_BOT_URL=f"{url}?heartbeat=1")
    match = arena.cli.json("match", f"@{name}", "random", "--games", 1, "--rules", "single-cell")["id"]
    assert endings(arena.cli, match)[1][1] == "fleet_destroyed" and bot.poll() is None
    bot.kill()


def test_a_bot_may_publish_on_a_second_connection(arena, servers):
    name, url = arena.register()
    listener, speaker = RawBot(name, url), RawBot(name, url)
    speaker.channel.basic_cancel(speaker.channel.consumer_tags[0])
    with management(servers.env) as api:
        until(
            lambda: len(api.get(f"/queues/%2F/{names.inbox(name)}").json().get("consumer_details", ())) == 1
        )
    speaker.send({"type": "hello"})
    listener.hears(type="welcome")

    async def look():
        broker = Management(arena.cli.env["SEABATTLE_BROKER_URL"], servers.env["SEABATTLE_MANAGEMENT_URL"])
        assert await broker.close_replaced(name, "")
        await broker.close()

    asyncio.run(look())
    speaker.send({"type": "sync", "game": "none-1"})
    listener.hears(code="unknown_game")
    for bot in (listener, speaker):
        bot.connection.close()
