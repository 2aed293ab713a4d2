"""The launcher's promises, on one real stack. Each test leaves it up, with its data and its URLs."""

import asyncio
import json
import stat
import subprocess
import sys
from urllib.parse import urlsplit

import aio_pika
import httpx
import psutil
import pytest
from asyncpg import InvalidPasswordError

from seabattle_stack import Stack, StackError
from seabattle_stack.daemon import alive, wait_until
from tests.support.servers import management, private_stack, sql

pytestmark = pytest.mark.slow

MIB = 1024 * 1024


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with private_stack(tmp_path_factory.mktemp("a stack")) as running:
        yield running


def processes(stack):
    return [*stack.postgres.daemon.family(), *stack.rabbitmq.daemon.family(), *stack.rabbitmq.epmd.family()]


def open_to_others(stack):
    return {
        socket.laddr.port
        for process in (stack.postgres.daemon, stack.rabbitmq.daemon, stack.rabbitmq.epmd)
        for socket in process.process().net_connections()
        if socket.status == psutil.CONN_LISTEN and socket.laddr.ip not in ("127.0.0.1", "::1")
    }


def test_passwords_are_generated_and_kept_private(stack):
    passwords = {urlsplit(server.url).password for server in (stack.postgres, stack.rabbitmq)}
    assert [len(password) for password in passwords] == [64, 64]
    for name in ("postgres/password", "rabbitmq/password", "rabbitmq/rabbitmq.conf"):
        assert stat.S_IMODE((stack.folder / name).stat().st_mode) == 0o600
    for server in (stack.postgres, stack.rabbitmq):
        assert urlsplit(server.url).password not in " ".join(server.daemon.process().cmdline())


def test_postgres_wants_its_password(stack):
    url = stack.postgres.url
    with pytest.raises(InvalidPasswordError):
        sql({"SEABATTLE_DATABASE_URL": url.replace(urlsplit(url).password, "wrong")}, "SELECT 1")


def test_there_is_no_guest(stack):
    with management(stack.env()) as api:
        assert [user["name"] for user in api.get("/users").json()] == ["seabattle"]


def test_commits_reach_the_disk(stack):
    for setting in ("fsync", "synchronous_commit", "full_page_writes"):
        assert sql(stack.env(), f"SHOW {setting}") == "on"


async def test_a_message_may_be_two_mebibytes_and_no_more(stack):
    async with await aio_pika.connect(stack.rabbitmq.url) as connection:
        exchange = (await connection.channel()).default_exchange
        await exchange.publish(aio_pika.Message(bytes(2 * MIB)), "nobody", mandatory=False)
        with pytest.raises(aio_pika.exceptions.ChannelPreconditionFailed, match="2097152"):
            await exchange.publish(aio_pika.Message(bytes(2 * MIB + 1)), "nobody", mandatory=False)


def test_up_from_another_process_finds_the_same_servers(stack):
    before = stack.postgres.daemon.process(), stack.rabbitmq.daemon.process()
    script = (
        "import json, pathlib, sys, seabattle_stack;"
        "print(json.dumps(seabattle_stack.Stack(pathlib.Path(sys.argv[1])).up()))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", script, stack.folder])) == stack.env()
    assert (stack.postgres.daemon.process(), stack.rabbitmq.daemon.process()) == before


def test_data_is_never_opened_by_other_programs_than_made_it(stack):
    source = json.loads((stack.rabbitmq.folder / "programs.json").read_text())["source"]
    with pytest.raises(StackError, match=f"was made with --programs {source}"):
        stack.up(programs="conda" if source == "machine" else "machine")
    assert stack.rabbitmq.running()


def test_a_frozen_server_answers_nothing_until_it_thaws(stack):
    with management(stack.env()) as api:
        stack.rabbitmq.freeze()
        try:
            with pytest.raises(httpx.ReadTimeout):
                api.get("/whoami", timeout=0.3)
        finally:
            stack.rabbitmq.thaw()
        assert api.get("/whoami").is_success


def test_a_memory_alarm_can_be_raised_and_cleared(stack):
    with management(stack.env()) as api:
        stack.rabbitmq.ctl("set_vm_memory_high_watermark", "0")
        try:
            assert wait_until(lambda: api.get("/health/checks/alarms").status_code == 503, 30)
        finally:
            stack.rabbitmq.ctl("set_vm_memory_high_watermark", "0.6")
        assert wait_until(lambda: api.get("/health/checks/alarms").is_success, 30)


async def test_after_kill_9_up_brings_back_the_data_on_the_same_ports(stack):
    env = stack.env()
    sql(env, "CREATE TABLE kept AS SELECT 'a row' AS value")
    async with await aio_pika.connect(stack.rabbitmq.url) as connection:
        channel = await connection.channel()
        await channel.declare_queue("kept", durable=True, arguments={"x-queue-type": "quorum"})
        # RabbitMQ saves a new quorum queue's name a moment late, and cannot recover a queue killed sooner.
        stack.rabbitmq.ctl("eval", "[dets:sync(Table) || Table <- dets:all()].")
        await channel.default_exchange.publish(aio_pika.Message(b"a message", delivery_mode=2), "kept")

    # Only the parents, as a user would: their children and lock files are left for `up` to find.
    for server in (stack.postgres, stack.rabbitmq):
        server.daemon.process().kill()
    assert wait_until(lambda: not (stack.postgres.running() or stack.rabbitmq.running()), 30)
    with pytest.raises(StackError, match="is not up"):
        stack.env()

    assert Stack(stack.folder).up() == env
    assert sql(env, "SELECT value FROM kept") == "a row"
    async with await aio_pika.connect(stack.rabbitmq.url) as connection, asyncio.timeout(30):
        queue = await (await connection.channel()).get_queue("kept")
        async with queue.iterator(no_ack=True) as messages:
            assert (await anext(messages)).body == b"a message"


def test_listen_opens_amqp_and_nothing_else(stack):
    env = stack.env()
    assert open_to_others(stack) == set()
    assert stack.up(listen="0.0.0.0") == env
    assert open_to_others(stack) == {urlsplit(stack.rabbitmq.url).port}


def test_down_leaves_no_process_and_up_returns_to_loopback(stack):
    env, before = stack.env(), processes(stack)
    stack.postgres.freeze()
    stack.rabbitmq.kill()  # The test of `listen` stops it cleanly, which takes seconds.
    stack.down()
    assert [process for process in before if alive(process)] == []
    assert stack.up() == env
    assert open_to_others(stack) == set()
