"""Bots over the WebSocket."""

import base64
import json
import socket
import sqlite3
import sys
import time
from contextlib import ExitStack, closing, suppress
from random import Random
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from seabattle_engine import VARIANTS, random_fleet, ruleset
from seabattle_protocol import limits
from tests.gateway.sites import on_both, on_the_stack
from tests.support.cli import ROOT, of_type
from tests.support.programs import program
from tests.support.raw_bot import RawBot
from tests.support.sockets import Socket, refusal
from tests.support.waiting import until

SDK_BOT = "import seabattle_sdk, seabattle_bots; seabattle_sdk.run(seabattle_bots.Hunter, capacity=8)"


def status_of(site, name):
    return next(
        bot
        for bot in site.get("/api/contest/accounts", auth=login_of(site.organiser_url)).json()
        if bot["name"] == name
    )


def login_of(url):
    return urlsplit(url).username, urlsplit(url).password


@on_the_stack
def test_every_kind_of_client_plays_every_variant(site, laptop):
    accounts = [site.add_account(kind) for kind in ("run", "sdk", "python", "node")]
    commands = [
        ["seabattle", "bot", "run", "hunter"],
        [sys.executable, "-c", SDK_BOT],
        [sys.executable, ROOT / "examples/websocket_bot.py"],
        [program("node", "nodejs"), ROOT / "examples/websocket_bot.mjs"],
    ]
    for account, command in zip(accounts, commands, strict=True):
        laptop.spawn(program=command, SEABATTLE_BOT_URL=site.url_as(*account))
    bots = [f"@{name}" for name, _ in accounts]
    file = laptop.write(
        "cup.toml", f"format = 'gauntlet'\nrules = {list(VARIANTS)}\ngames = 1\nbots = {bots}"
    )
    report = laptop.json("tournament", "run", file, "--arena", site.organiser_url)
    export = laptop.out("audit", "export", report["id"], "--arena", site.url)
    history = [json.loads(line) for line in export.splitlines()]
    assert (report["games"], report["forfeited"]) == (15, 0)
    assert {end["reason"] for end in of_type(history, "game_finished")} == {"fleet_destroyed", "accuracy"}
    assert not of_type(history, "command_rejected")
    key = laptop.out("audit", "key", "--arena", site.url).split()[0]
    assert (
        laptop.json("audit", "verify", "-", "--key", key, stdin=export.encode())["moves"] == report["moves"]
    )
    logs = "".join(map(site.log, site.processes)) + (laptop.folder / "spawned.log").read_text()
    secrets = [login_of(site.organiser_url)[1], *(password for _, password in accounts)]
    assert not [word for word in (*secrets, "Traceback") if word in logs]


def test_who_is_let_in(served, laptop):
    name, password = served.add_account()
    for url in (served.url, served.url_as(name, "wrong"), served.url_as("nobody", password)):
        answer = refusal(Socket, url)
        assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, 'Basic realm="seabattle"')
    url = served.url_as(name, password)
    assert refusal(Socket, url, origin="https://other.example").status_code == 403
    assert refusal(Socket, served.organiser_url).status_code == 403
    assert refusal(Socket, served.organiser_url, f"?account={name}&holder=x").status_code == 403
    with Socket(served.url_as(f"bot.{name}", password), origin=served.url) as bot:
        assert bot.hello()["bot"] == name
    for url, words in [
        (served.url_as(name, "wrong"), "the name or the password is wrong"),
        (served.url, "needs its account"),
        (served.url_as(name, password) + "/elsewhere", "check the URL"),
    ]:
        said = laptop.error("bot", "run", "random", "--url", url, code=1)
        assert words in said and password not in said


def test_an_account_that_an_earlier_release_called_organiser_still_plays(served):
    name, password = served.add_account()
    with closing(sqlite3.connect(served.cli.folder / "home/arena.db", timeout=30)) as database, database:
        database.execute("update accounts set name = 'organiser' where name = ?", [name])
    with Socket(served.url_as("organiser", password)) as bot:
        assert bot.hello()["bot"] == "organiser"
    assert served.get("/api/contest/accounts", auth=("organiser", password)).status_code == 403
    assert served.get("/api/contest/accounts", auth=login_of(served.organiser_url)).status_code == 200


def test_a_bad_line_costs_only_itself_and_a_huge_frame_only_the_connection(served):
    url = served.url_as(*served.add_account())
    with Socket(url) as bot:
        for frame, code in [
            ("not json", "malformed"),
            (b"\xff\xfe{}", "malformed"),
            ("[" * 5000, "too_large"),
            (json.dumps({"type": "fire", "game": 7}), "malformed"),
            (json.dumps({"type": "fire", "game": "none-1"}, indent=1), "unknown_game"),
            (json.dumps({"type": "hello", "version": "x" * limits.LINE_BYTES}), "too_large"),
        ]:
            bot.socket.send(frame, text=True)
            assert bot.hears(type="error")["code"] == code
        random, line = Random(1), b'{"type":"fire","game":"g-1","turn":3,"cell":[1,2]}\r\n'
        for _ in range(300):
            bot.socket.send(bytes(random.randrange(256) if random.random() < 0.05 else byte for byte in line))
        bot.hello()
        with suppress(ConnectionClosed):
            bot.socket.send("x" * (limits.MESSAGE_BYTES + 1))
        assert bot.close_code() in (1009, None)  # The reset may overtake the reason.
    with Socket(url) as bot:
        bot.hello()
    assert "Traceback" not in served.log("all") and "dead_letter" not in served.log("all")


@pytest.mark.slow
def test_the_newest_connection_plays_whichever_way_it_came(arena, laptop):
    made = arena.cli.json("bot", "add", name := f"new{time.time_ns()}")
    url = arena.url_as(name, made["password"])
    amqp = laptop.spawn("bot", "run", "random", "--url", made["url"])
    until(lambda: "online as" in (laptop.folder / "spawned.log").read_text())
    arena.start("gateway")
    try:
        until(lambda: arena.is_ready("gateway"))
        with Socket(url) as first:
            first.hello()
            assert amqp.wait(60) == 1 and "connected again" in (laptop.folder / "spawned.log").read_text()
            with Socket(url) as second:
                second.hello()
                assert (first.hears(type="error")["code"], first.close_code()) == ("replaced", 4001)
                with Socket(arena.url_as(name, made["password"], "gateway")) as third:
                    third.hello()
                    assert second.close_code() == 4001
                    raw = RawBot(name, made["url"])
                    with raw.connection:
                        raw.send({"type": "hello"})
                        raw.hears(type="welcome")
                        assert third.close_code() == 4001
                        assert status_of(arena, name)["online"]
    finally:
        arena.processes.pop("gateway").kill()


@on_both
def test_a_reset_or_a_removal_ends_the_connection(site, laptop):
    name, password = site.add_account()
    with Socket(site.url_as(name, password)) as bot:
        bot.hello()
        again = laptop.json("bot", "reset", name, "--arena", site.organiser_url)
        assert (bot.hears(type="error")["code"], bot.close_code()) == ("signed_out", 4003)
    assert again["url"] == site.url_as(name, again["password"])
    assert refusal(Socket, site.url_as(name, password)).status_code == 401
    until(lambda: not status_of(site, name)["online"])
    with Socket(again["url"]) as bot:
        bot.hello()
        laptop.run("bot", "remove", name, "--arena", site.organiser_url)
        assert bot.close_code() == 4003


@pytest.mark.slow
def test_an_account_made_through_the_gateway_has_the_same_password_over_amqp(arena):
    name, password = arena.add_account()
    broker = urlsplit(arena.cli.env["SEABATTLE_BROKER_URL"])
    raw = RawBot(
        name, broker._replace(netloc=f"bot.{name}:{password}@{broker.hostname}:{broker.port}").geturl()
    )
    with raw.connection:
        raw.send({"type": "hello"})
        assert raw.hears(type="welcome")["bot"] == name


@on_both
def test_a_flood_cuts_off_its_account_and_nobody_else(site):
    (name, password), neighbour = site.add_account(), site.add_account()
    with Socket(site.url_as(name, password)) as flooder, Socket(site.url_as(*neighbour)) as honest:
        with suppress(ConnectionClosed):
            for _ in range(20):
                flooder.send(*[{"type": "hello"}] * 1000)
        assert (flooder.hears(type="error")["code"], flooder.close_code()) == ("flooding", 4003)
        until(lambda: status_of(site, name)["cut_off"])
        assert b"bot reset" in refusal(Socket, site.url_as(name, password)).body
        assert honest.hello()["bot"] == neighbour[0]


@pytest.mark.parametrize(
    "frames",
    [b"\x89\x80\0\0\0\0" * 2000, b"\x01\x80\0\0\0\0" + b"\x00\x80\0\0\0\0" * 2000],
    ids=["pings", "empty fragments"],
)
def test_frames_that_no_route_sees_cannot_pile_up(served, frames):
    login = base64.b64encode(":".join(served.add_account()).encode()).decode()
    with socket.create_connection(("127.0.0.1", served.ports["all"]), timeout=15) as raw:
        raw.sendall(
            f"GET /api/play HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
            f"Authorization: Basic {login}\r\n\r\n".encode()
        )
        assert raw.recv(4096).startswith(b"HTTP/1.1 101")
        with suppress(ConnectionError):
            raw.sendall(frames)
            while raw.recv(65_536):  # It times out unless the arena hangs up.
                pass
    assert "Traceback" not in served.log("all")


@on_the_stack
def test_a_silent_bot_loses_on_time_whether_or_not_it_stays_connected(site, laptop):
    name, password = site.add_account()
    with Socket(site.url_as(name, password)) as bot:
        bot.hello(capacity=2)
        match = ["match", f"@{name}", "random", "--games", 2, "--move-ms", 700, "--arena", site.organiser_url]
        process, _ = laptop.begin(*match)
        units = random_fleet(ruleset("traditional"), Random(0))
        first, second = (bot.hears(want="place_fleet") for _ in range(2))
        bot.answer(first, units=units)
        bot.hears(type="game_over", game=first["game"])
        bot.answer(second, units=units)
        bot.hears(want="fire", game=second["game"])
    standings = {row["bot"]: row for row in laptop.finish(process)["standings"]}
    assert standings[name]["losses_by_reason"] == {"timeout": 2}


def test_a_handshake_that_was_given_up_ousts_nobody(served):
    """A slow network can deliver it after the connection that the bot made in its place."""
    url = served.url_as(*served.add_account())
    with Socket(url) as live, ExitStack() as held:
        live.hello()
        silent = [held.enter_context(Socket(url)) for _ in range(limits.SILENT_SOCKETS + 1)]
        assert silent[0].close_code() == 1008
        live.hello()
        silent[-1].hello()
        assert live.close_code() == silent[1].close_code() == 4001
