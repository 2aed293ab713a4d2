"""`doctor` beside `serve all`, and over real servers with workers that have machines of their own."""

import asyncio
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest

from seabattle_arena.doctor.database import try_database
from seabattle_stack import files, postgres
from seabattle_store.postgres import Postgres
from tests.support.checkups import NO_BUILDS, add_program, codes_of, finding, starters_played
from tests.support.cli import Cli
from tests.support.platforms import needs_sandbox
from tests.support.servers import management, private_stack, sql
from tests.support.services import SERVICES, running_arena
from tests.support.tls import certificate_for_localhost
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]


def shown(arena, method="GET"):
    answer = httpx.request(method, f"{arena.organiser_url}/api/doctor", trust_env=False, timeout=60)
    return answer.raise_for_status().content and answer.json()


def test_beside_serve_all_it_is_the_arenas_own_worker_that_is_tried(tmp_path, bare_path):
    with running_arena({}, tmp_path, start=False) as arena, Cli(tmp_path / "bin") as laptop:
        arena.start("all", PATH=bare_path)
        arena.await_ready()
        until(lambda: (workers := shown(arena)["workers"]) and workers[0]["host"])
        assert "untried" in codes_of(shown(arena))
        here, there = arena.cli.json("doctor"), laptop.json("doctor", "--arena", arena.organiser_url)
        # The commands' own PATH has every compiler.
        assert starters_played(here) == starters_played(there) == ["Python"]
        assert codes_of(here) == codes_of(there) == codes_of(shown(arena))
        assert here["workers"][0]["tried_at"] < there["workers"][0]["tried_at"]
        assert sum(code in ("home", "home_low") for code in codes_of(here)) == 1
        assert (
            not list((tmp_path / "home").glob(".seabattle-doctor*")) and not (laptop.folder / "home").exists()
        )
        assert "\n\nworker-served, on " in arena.cli.out("doctor")
        assert "organiser" in laptop.error("doctor", "--arena", arena.url, code=1)
        assert str(tmp_path) not in arena.get("/api/toolchains").text


def test_the_certificate_that_serve_all_was_given_as_an_option_is_tried(cli, bare_path):
    (cli.folder / "tls").mkdir()
    file = certificate_for_localhost(cli.folder / "tls/both.pem")
    server = cli.spawn("serve", "all", "--port", 0, "--cert", "tls/both.pem", PATH=bare_path)
    until(lambda: "listening" in (cli.folder / "spawned.log").read_text())
    file.write_text("")
    with Cli(cli.folder / "tls", {"SEABATTLE_HOME": str(cli.folder / "home")}) as elsewhere:
        cure = finding(elsewhere.json("doctor", code=1), "certificate_unusable")["cure"]
    assert cure.startswith(f"{file} has no certificate")
    server.kill()
    server.wait()
    assert "certificate_unusable" not in codes_of(cli.json("doctor", code=None, PATH=bare_path))


def test_many_presses_are_one_trial(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as arena, ThreadPoolExecutor(8) as presses:
        until(lambda: shown(arena)["workers"])
        shown(arena, "POST")
        list(presses.map(lambda _: shown(arena, "POST"), range(8)))
        trials = set()

        def has_ended():
            trials.update((tmp_path / "home").glob(".seabattle-doctor*/*/build.json"))
            return not shown(arena)["is_trying"]

        until(has_ended, 200)
        assert len({record.parents[1] for record in trials}) == 1


def test_a_broken_language_is_found_though_nobody_asks(tmp_path, bare_path):
    add_program(bare_path, "gcc", NO_BUILDS)
    with running_arena({}, tmp_path, start=False) as arena:
        arena.start("all", PATH=bare_path, SEABATTLE_CHECKUP_MS="200")
        arena.await_ready()
        until(lambda: "starter_fails" in codes_of(shown(arena), "warning"), 60)


def test_the_starters_are_held_to_the_arenas_limits(tmp_path):
    with running_arena({"SEABATTLE_SANDBOX_PROCESSES": "4"}, tmp_path, ["all"]) as arena:
        until(lambda: shown(arena)["workers"])
        played = starters_played(arena.cli.json("doctor", code=None, SEABATTLE_SANDBOX_PROCESSES=""))
        assert "Python" in played and "Java" not in played


def test_services_and_workers_as_they_come_and_go(servers, tmp_path, bare_path):
    with running_arena(servers.fresh(), tmp_path, [*SERVICES, "worker"], start=False) as arena:
        unserved = arena.cli.json("doctor", PATH=bare_path)
        assert {"postgres", "schema", "broker", "management", "not_running"} <= {*codes_of(unserved)}

        limited = arena.cli.out("db", "gateway-url").strip()
        arena.start("query", SEABATTLE_BROKER_URL=limited)
        arena.await_ready()
        alone = arena.cli.json("doctor", "--arena", arena.organiser_url, code=1)
        assert codes_of(alone, "failure") == ["no_service", "no_service", "no_worker"]
        assert "management_untried" in codes_of(alone)

        arena.start("referee")
        arena.start("director")
        arena.start("worker", PATH="/nowhere")
        until(lambda: codes_of(shown(arena), "failure") == ["no_sandbox"], 60)
        assert not arena.cli.json("doctor", code=1)["works"]

        arena.start("worker2", PATH=bare_path)
        until(lambda: len(shown(arena)["workers"]) == 2, 60)
        both = arena.cli.json("doctor")
        assert finding(both, "no_sandbox")["level"] == "warning" and starters_played(both) == ["Python"]
        assert str(tmp_path / "worker2-home") in json.dumps(both["workers"])

        token = arena.cli.out("organiser", "token", "--worker").strip()
        as_worker = arena.cli.json("doctor", "--arena", arena.url_as("worker", token), PATH=bare_path)
        assert codes_of(as_worker)[0] == "arena" and starters_played(as_worker) == ["Python"]


def test_servers_that_are_set_up_wrongly(servers, tmp_path, bare_path):
    settings = servers.fresh()
    database = urlsplit(settings["SEABATTLE_DATABASE_URL"]).path[1:]
    sql(settings, f"ALTER DATABASE {database} SET synchronous_commit = off")
    sql(settings, f"ALTER DATABASE {database} SET default_transaction_read_only = on")
    broker = urlsplit(settings["SEABATTLE_BROKER_URL"])
    with management(settings) as api:
        user = broker.path[1:]
        api.put(f"/users/{user}", json={"password": "hush-hush", "tags": "monitoring"}).raise_for_status()
    url = broker._replace(netloc=f"{user}:hush-hush@{broker.hostname}:{broker.port}").geturl()
    with Cli(tmp_path, settings | {"SEABATTLE_BROKER_URL": url, "SEABATTLE_DISK_GB": "1"}) as cli:
        checkup = cli.json("doctor", code=1, PATH=bare_path)
    assert codes_of(checkup, "failure") == [
        *("postgres_read_only", "schema_old", "broker_unusable", "management_unusable")
    ]
    assert {"postgres_unsynced", "postgres_low"} <= {*codes_of(checkup, "warning")}
    assert "hush-hush" not in json.dumps(checkup)
    assert sql(settings, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == 0


def test_postgres_without_fsync_and_a_broker_short_of_disk(tmp_path, bare_path, monkeypatch):
    monkeypatch.setitem(postgres._SETTINGS, "fsync", "off")
    files.write(tmp_path / "stack/rabbitmq/conf.d/alarm.conf", "disk_free_limit.absolute = 900000GB\n")
    with private_stack(tmp_path / "stack") as stack, Cli(tmp_path, stack.env()) as cli:
        until(lambda: "broker_alarm" in codes_of(cli.json("doctor", code=1, PATH=bare_path)), 60)
        unsynced = finding(cli.json("doctor", code=1, PATH=bare_path), "postgres_unsynced")
        assert unsynced["values"] == {"setting": "fsync"}


def test_postgres_with_another_time(servers, monkeypatch):
    async def findings():
        found = await try_database(database := Postgres(servers.env["SEABATTLE_DATABASE_URL"]), None)
        await database.close()
        return {one.code: one.values for one in found}

    assert {"postgres_unsynced", "clock_off_database"}.isdisjoint(asyncio.run(findings()))
    monkeypatch.setattr(time, "time", lambda true=time.time: true() + 600)
    assert asyncio.run(findings())["clock_off_database"]["seconds"] in range(590, 601)


@pytest.mark.parametrize("is_listening", [False, True], ids=["gone", "silent"])
def test_dead_servers_are_given_up_and_no_password_is_shown(cli, bare_path, is_listening):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if is_listening:
            dead.listen()
        place = f"hush-hush@127.0.0.1:{dead.getsockname()[1]}"
        settings = {
            "SEABATTLE_DATABASE_URL": f"postgresql://ada:{place}/arena?connect_timeout=600",
            "SEABATTLE_BROKER_URL": f"amqp://ada:{place}/%2F",
            "SEABATTLE_MANAGEMENT_URL": f"http://ada:{place}",
        }
        here = cli.run("doctor", "--json", code=1, PATH=bare_path, **settings)
        there = cli.run("doctor", "--json", "--arena", f"http://organiser:{place}", code=1)
    failures = codes_of(json.loads(here.stdout), "failure")
    assert failures == ["postgres_unusable", "broker_unusable", "management_unusable"]
    assert codes_of(json.loads(there.stdout)) == ["arena_unusable"]
    assert "hush" not in here.stdout + here.stderr + there.stdout + there.stderr
