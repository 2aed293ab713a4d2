"""What docs/operations.md tells an operator to do."""

import asyncio
import json
import re
import socket
import subprocess
from functools import partial
from urllib.parse import urlsplit

import asyncpg
import httpx
import pytest
import websockets

from tests.support.cli import of_type
from tests.support.programs import postgres_program
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.servers import management, sql
from tests.support.services import running_arena
from tests.support.timings import SHORT_LEASE
from tests.support.tls import behind_tls, certificate_for_localhost
from tests.support.waiting import until

pytestmark = pytest.mark.slow

LOGINS_WAITING = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%password_hash%'
"""
HOLD = """
    while (number, shots) == (2, 3) and not os.path.exists("go"):
        open("held", "w").close()
        time.sleep(0.02)
"""


@pytest.mark.parametrize(
    ("service", "names"),
    [
        ("referee", "moves_total batch_events_count queue_lag_seconds timeouts_total referee_leases"),
        ("director", "director_leases open_tournaments games_scheduled_total"),
        ("query", "projection_lag_events spectators database_calls_total"),
    ],
)
def test_every_service_has_health_routes_and_metrics(arena, service, names):
    assert [arena.get(path, service).json() for path in ("/healthz", "/readyz")] == [{"status": "ok"}] * 2
    text = arena.get("/metrics", service).text
    assert not [name for name in names.split() if f"\nseabattle_{name}" not in text]


def test_a_service_says_what_it_waits_for_and_refuses_a_newer_schema(servers, tmp_path):
    settings = servers.fresh()
    with socket.socket() as unheard, running_arena({}, tmp_path, ()) as arena:
        unheard.bind(("127.0.0.1", 0))
        down = f"127.0.0.1:{unheard.getsockname()[1]}"
        arena.start("referee", **settings | {"SEABATTLE_BROKER_URL": f"amqp://u:sesame@{down}/"})
        arena.start("query", SEABATTLE_DATABASE_URL=f"postgresql://u:sesame@{down}/d")

        def waits_for(service, words):
            until(lambda: not arena.is_ready(service) and words in arena.log(service))
            until(lambda: words in arena.get("/readyz", service).text)
            assert arena.get("/healthz", service).is_success and "sesame" not in arena.log(service)

        waits_for("query", f"Postgres at {down}")
        waits_for("referee", "seabattle db upgrade")
        arena.cli.run("db", "upgrade", "--partitions", 6, **settings)
        waits_for("referee", f"RabbitMQ at {down}")
        # It holds every lease, and can serve none.
        unserved = re.compile(r'seabattle_partition_served{partition="\d+"} 0')
        until(lambda: len(unserved.findall(arena.get("/metrics", "referee").text)) == 6)
        for process in arena.processes.values():
            process.terminate()
            assert process.wait(30) == 0
        sql(settings, "UPDATE alembic_version SET version_num = '9999'")
        assert "upgrade seabattle" in arena.cli.error("serve", "director", code=1, **settings)


async def test_a_service_that_is_stopped_while_requests_wait_logs_no_traceback(servers, tmp_path):
    with running_arena(settings := servers.fresh(), tmp_path, ()) as arena:
        name = arena.cli.json("bot", "add", "anna")["name"]
        arena.start("web")
        arena.await_ready()
        holder = await asyncpg.connect(settings["SEABATTLE_DATABASE_URL"])
        try:
            await holder.execute("BEGIN; LOCK accounts")
            address = arena.url_as(name, "unknown", "web")
            requests = [asyncio.to_thread(httpx.get, f"{address}/api/bots/{name}/versions", timeout=60)]
            requests.append(websockets.connect(f"ws{address.removeprefix('http')}/api/play", open_timeout=60))
            answered = asyncio.gather(*requests, return_exceptions=True)
            await asyncio.to_thread(until, lambda: sql(settings, LOGINS_WAITING) == 2)
            arena.processes["web"].terminate()
            await answered
            assert await asyncio.to_thread(arena.processes["web"].wait, 30) == 0
        finally:
            await holder.close()
        assert "graceful shutdown exceeded" in arena.log("web") and "Traceback" not in arena.log("web")


async def test_an_idle_referee_whose_database_commits_nothing_serves_no_partition(servers, tmp_path):
    with running_arena(settings := servers.fresh() | SHORT_LEASE, tmp_path, ["referee"]) as arena:
        served = partial(arena.metric, "referee", "seabattle_partition_served")
        until(lambda: served() == 4)
        holder = await asyncpg.connect(settings["SEABATTLE_DATABASE_URL"])
        try:
            await holder.execute("BEGIN; LOCK leases")  # It waits without an error, as for a lost standby.
            until(lambda: served() == 0)
        finally:
            await holder.close()
        until(lambda: served() == 4)


def test_a_machine_that_lacks_a_setting_says_so(servers, tmp_path):
    with running_arena(servers.fresh(), tmp_path, ["director"]) as arena:
        key = arena.cli.out("audit", "key").split()[0]
        for keyless in ("referee", "director2"):
            arena.start(keyless, SEABATTLE_SIGNING_KEY="")
            assert arena.processes.pop(keyless).wait(60) == 1
            assert "SEABATTLE_SIGNING_KEY" in arena.log(keyless).splitlines()[-1]
        arena.start("gateway")
        arena.await_ready()
        assert arena.cli.out("audit", "key").split() == [key]
        assert "stop them" in arena.cli.error("db", "change-key", "--yes", SEABATTLE_SIGNING_KEY="ab" * 32)
        assert "secret_not_set" not in arena.log("director")
        assert "SEABATTLE_ORGANISER_TOKEN" in arena.log("gateway")
        assert f'seabattle_signing_key{{key="{key}"}} 1' in arena.get("/metrics", "director").text
        assert not arena.cli.run("db", "upgrade").stderr
        unset = {"SEABATTLE_DATABASE_URL": "", "SEABATTLE_BROKER_URL": ""}
        assert "embedded arena" in arena.cli.run("db", "upgrade", **unset).stderr


def watch(arena, state, *options):
    return arena.cli.json("audit", "watch", arena.url, "--state", state, "--once", *options, code=None)


def test_an_upgrade_deletes_the_users_that_a_commands_own_bots_once_had(servers, tmp_path):
    with running_arena(servers.fresh(), tmp_path, [], start=False) as arena, management(arena.cli.env) as api:
        add = "INSERT INTO accounts (name, kind, cut_off) VALUES ('run.cup.anna', 'run', false)"
        sql(arena.cli.env, add)
        vhost = urlsplit(arena.cli.env["SEABATTLE_BROKER_URL"]).path
        user, inbox = "/users/bot.run.cup.anna", f"/queues{vhost}/seabattle.inbox.run.cup.anna"
        api.put(user, json={"password": "derived", "tags": ""}).raise_for_status()
        api.put(inbox, json={"durable": True}).raise_for_status()
        arena.cli.run("db", "upgrade")
        assert [api.get(path).status_code for path in (user, inbox)] == [404, 404]


def test_a_backup_goes_on_elsewhere_with_a_new_key_and_more_partitions(servers, tmp_path):
    """The backup is taken in the middle of a game, and the new broker is empty."""
    with running_arena(servers.fresh(), tmp_path, ["all"]) as old:
        bots = json.dumps([echo_bot(old.cli, each=HOLD), "hunter"])
        text = f'rules = "{small_rules(old.cli)}"\ngames = 3\nseed = 1\nmove_ms = 99999\nbots = {bots}'
        _, cup = old.cli.begin("tournament", "run", old.cli.write("cup.toml", text))
        until((tmp_path / "held").exists)
        until(lambda: old.json(f"/api/games/{cup}-1/proof")["index"])
        dump = [
            postgres_program("pg_dump", old.cli.env),
            "--format=custom",
            "--file",
            tmp_path / "arena.dump",
        ]
        subprocess.run([*dump, old.cli.env["SEABATTLE_DATABASE_URL"]], check=True)
        before = [event["hash"] for event in old.cli.history(f"{cup}-2")]
        assert watch(old, "at-the-backup")["holds"]
        lost = old.cli.json("match", "hunter", "random", "--games", 1, "--rules", small_rules(old.cli))["id"]
        until(lambda: old.json(f"/api/games/{lost}-1/proof")["index"])
        assert watch(old, "after-it")["holds"]

    settings = servers.fresh()
    restore = [
        postgres_program("pg_restore", settings),
        "--no-owner",
        "--dbname",
        settings["SEABATTLE_DATABASE_URL"],
    ]
    subprocess.run([*restore, tmp_path / "arena.dump"], check=True)
    with running_arena(settings, tmp_path, ["all"], start=False) as new:
        cli = new.cli
        until(lambda: cli.run("db", "change-key", "--yes", code=None).returncode == 0)  # Leases lapse first.
        new.start("all")
        new.await_ready()
        cli.write("go", "")
        cli.run("db", "upgrade", "--partitions", 6)
        assert cli.json("tournament", "resume", cup)["games"] == 3
        assert [event["hash"] for event in cli.history(f"{cup}-2")][: len(before)] == before
        assert {end["reason"] for end in of_type(cli.history(cup), "game_finished")} == {"fleet_destroyed"}
        until(lambda: new.metric("all", "seabattle_referee_leases") == 6)
        until(lambda: new.metric("all", "seabattle_partition_served") == 6)

        export = cli.write("cup.jsonl", cli.out("audit", "export", cup))
        newer, older = cli.out("audit", "key").split()
        assert "mixed keys" in cli.out("audit", "verify", export, code=1)
        assert cli.json("audit", "verify", export, "--key", newer, "--key", older)["keys"] == [older, newer]
        assert cli.json("audit", "verify", f"{new.url}/#/tournaments/{cup}")["in_log"]
        assert watch(new, "at-the-backup")["verdict"] == "new_key"
        assert watch(new, "at-the-backup", "--key", newer)["holds"]
        alarm = watch(new, "after-it", "--key", newer)
        assert not alarm["holds"] and alarm["lost"] == [lost, f"{lost}-1"]


async def test_a_bot_plays_over_tls_and_trusts_only_its_authority(arena, tmp_path):
    cli, (name, url) = arena.cli, arena.register("tls")
    broker, authority = urlsplit(url), certificate_for_localhost(tmp_path / "localhost.pem")
    async with behind_tls(broker, authority) as port:
        secure = f"amqps://{broker.netloc.rpartition('@')[0]}@localhost:{port}{broker.path}"
        refusal = await asyncio.to_thread(cli.error, "bot", "run", "hunter", "--url", secure, code=1)
        assert "certificate" in refusal and "?cafile=" in refusal
        bot = cli.spawn("bot", "run", "hunter", "--url", f"{secure}?cafile={authority}")
        report = await asyncio.to_thread(cli.json, "match", f"@{name}", "random", "--games", 2)
        bot.kill()
    assert report["games"] == 2


async def test_the_management_api_behind_a_private_authority(arena, tmp_path):
    cli, authority = arena.cli, certificate_for_localhost(tmp_path / "localhost.pem")
    async with behind_tls(urlsplit(cli.env["SEABATTLE_MANAGEMENT_URL"]), authority) as port:
        add = partial(asyncio.to_thread, cli.run, "bot", "add", f"tls{port}", code=None)
        refused = await add(SEABATTLE_MANAGEMENT_URL=f"https://localhost:{port}")
        assert refused.returncode == 1 and "add ?cafile=FILE to SEABATTLE_MANAGEMENT_URL" in refused.stderr
        added = await add(
            SEABATTLE_MANAGEMENT_URL=f"https://localhost:1,localhost:{port}/?cafile={authority}"
        )
        assert added.returncode == 0, added.stderr
        brokers = f"{cli.env['SEABATTLE_BROKER_URL']}?cafile={authority}"
        settings = {"SEABATTLE_MANAGEMENT_URL": f"https://localhost:{port}", "SEABATTLE_BROKER_URL": brokers}
        await asyncio.to_thread(cli.run, "bot", "remove", f"tls{port}", **settings)
