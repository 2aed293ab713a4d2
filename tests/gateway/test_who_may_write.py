"""Every route that writes is found from the application, and must say here whose it is."""

import asyncio
import re
import sqlite3
from contextlib import closing

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from seabattle_cli.commands.serve import _embedded
from seabattle_cli.settings import Settings
from seabattle_cli.wiring import open_arena
from seabattle_service.server import application
from tests.support.services import running_arena
from tests.support.sockets import Guest, Socket, refusal

ROUTES = {
    "organiser": """
        POST /api/hosting/playable
        POST /api/hosting/thinking
        POST /api/hosting/{id}/requests
        PUT,DELETE /api/hosting/{id}/lease/{holder}
        PUT,DELETE /api/hosting/{id}/accounts
        PUT /api/contest
        POST /api/contest/open
        POST /api/contest/close
        PUT /api/contest/deadline
        PUT,DELETE /api/contest/sign-up
        POST /api/contest/roster
        POST,PATCH /api/contest/students
        PATCH,DELETE /api/contest/students/{name}
        POST /api/contest/students/{name}/restore
        POST /api/contest/erase
        POST /api/contest/students/{name}/password
        PUT /api/contest/students/{name}/deadline
        POST /api/contest/forecast
        POST /api/contest/tournaments
        POST /api/contest/tournaments/{id}/pause
        POST /api/contest/tournaments/{id}/resume
        POST /api/contest/tournaments/{id}/withdraw
        POST /api/contest/tournaments/{id}/cancel
        POST /api/ladders
        POST /api/ladders/{ladder}/pause
        POST /api/ladders/{ladder}/resume
        POST /api/ladders/{ladder}/close
    """,
    "author": """
        POST /api/bots/{name}/versions
        POST /api/bots/{name}/versions/{version}/choose
        POST /api/bots/{name}/trials
        PUT,DELETE /api/ladders/{ladder}/bots/{name}
    """,
    "worker": """
        POST /api/arena/workers/{holder}
        POST /api/arena/workers/{holder}/{job}/logs
        POST /api/arena/workers/{holder}/{job}/report
    """,
    "guest with a seat": """
        DELETE /api/challenges/{id}
        POST /api/challenges/{id}/rematch
    """,
    "any guest": """
        POST /api/challenges
        POST /api/challenges/{id}/accept
    """,
    "holder of the link": "POST /api/sign-up/{code}",
    # These change nothing but the cookie of whoever asks.
    "anybody": """
        POST /api/guest
        POST,DELETE /api/session
    """,
    "player": "WEBSOCKET /api/play",
}
ELSEWHERE = {"origin": "http://elsewhere.example"}


def declared(*owners):
    lines = (line.split() for owner in owners for line in ROUTES[owner].strip().splitlines())
    return sorted({(method, path) for methods, path in lines for method in methods.split(",")})


async def all_routes(home):
    async with open_arena(Settings(home=home)) as arena:
        app = application(await _embedded(arena), lambda: None)
    return [
        (method, route.path)
        for route in iter_route_contexts(app.routes)
        if not route.path.startswith(("/static", "/swagger"))
        for method in route.methods or ["WEBSOCKET"]
    ]


@pytest.fixture(scope="module")
def routes(tmp_path_factory):
    return asyncio.run(all_routes(tmp_path_factory.mktemp("routes")))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("writers"), ["all"]) as running:
        yield running


@pytest.fixture(scope="module")
def callers(site):
    """By who they are. Each is on the arena's own page."""
    logins = {
        "owner": ("owner", site.cli.json("bot", "add", "owner")["password"]),
        "another author": site.add_account(),
        "organiser": ("organiser", site.cli.out("organiser", "token").strip()),
        "worker": ("worker", site.cli.out("organiser", "token", "--worker").strip()),
    }

    def client(auth=None):
        return httpx.Client(base_url=site.url, auth=auth, headers={"origin": site.url}, trust_env=False)

    found = {who: client(login) for who, login in logins.items()} | {"stranger": client(), "guest": client()}
    found["guest"].post("/api/guest").raise_for_status()
    for who, (name, password) in list(logins.items())[:3]:
        found[f"{who}, signed in"] = page = client()
        page.post("/api/session", json={"name": name, "password": password}).raise_for_status()
    yield found
    for caller in found.values():
        caller.close()


def status(caller, method, path, headers=None, **named):
    usual = {"name": "owner", "id": "cup", "ladder": "term", "version": "1", "job": "build.owner.0"}
    usual |= {"holder": "worker-00000000", "code": "0" * 24, "number": 1}
    return caller.request(method, path.format_map(usual | named), headers=headers, json={}).status_code


def stored(site):
    """All but what the services keep writing while they are idle, and the signatures that follow an act."""
    (file,) = (site.cli.folder / "home").glob("*.db")
    with closing(sqlite3.connect(file)) as database:
        return [
            row
            for row in database.iterdump()
            if not re.match('INSERT INTO "(leases|partitions|workers|contests|checkpoints|public_.*)"', row)
            and "contest_signed" not in row
        ]


def test_every_route_that_writes_is_declared(routes):
    assert {route for route in routes if route[0] not in ("GET", "HEAD")} == set(declared(*ROUTES))


@pytest.mark.parametrize(
    ("whose", "allowed"),
    [("organiser", {"organiser"}), ("author", {"owner", "organiser"}), ("worker", {"worker"})],
)
def test_a_write_is_refused_to_all_but_its_owner(site, callers, whose, allowed):
    own = declared(whose)
    owners = [who for who in callers if who.partition(",")[0] in allowed]
    before, let_in = stored(site), []
    for route in own:
        for who, caller in callers.items():
            # Another site's page can make the owner's own browser ask.
            if status(caller, *route, ELSEWHERE if who in owners else None) not in (401, 403):
                let_in.append((who, *route))
    assert let_in == []
    assert stored(site) == before

    name = "owner" if whose == "author" else "nobody"
    kept_out = [
        (who, *route)
        for route in own
        for who in owners
        if status(callers[who], *route, name=name) in (401, 403)
    ]
    assert kept_out == []


def test_a_guests_game_is_hers_alone(site, callers):
    made = Guest(site.url).challenge(None)["id"]
    before = stored(site)
    for who, caller in callers.items():
        for route in declared("guest with a seat"):
            assert status(caller, *route, id=made) == (403 if who == "guest" else 401), (who, route)
        for route in declared("any guest"):
            assert status(caller, *route, ELSEWHERE, id=made) == 403, (who, route)
            assert who == "guest" or status(caller, *route, id=made) == 401, (who, route)
        for route in declared("anybody"):
            assert status(caller, *route, ELSEWHERE) == 403, (who, route)
    assert stored(site) == before


def test_signing_up_needs_the_link(site, callers):
    code = site.cli.json("contest", "sign-up")["code"]
    before = stored(site)
    for route in declared("holder of the link"):
        assert {status(caller, *route) for caller in callers.values()} == {404}
        assert status(callers["stranger"], *route, ELSEWHERE, code=code) == 403
    assert stored(site) == before


def test_the_socket_is_for_those_who_play(site):
    made = Guest(site.url).challenge("random")
    assert refusal(Guest(site.url).sit, made).status_code == 403
    assert refusal(Socket, site.url).status_code == 401
    assert refusal(Socket, site.url_as("owner", "guess")).status_code == 401


def test_only_the_organiser_reads_of_her_class(routes, callers):
    private = [route for route in routes if route[0] == "GET" and re.search("/contest/|/hosting/", route[1])]
    assert len(private) >= 3
    for route in private:
        reading = {who for who, caller in callers.items() if status(caller, *route) not in (401, 403)}
        assert reading == {"organiser", "organiser, signed in"}, route


def test_only_she_and_the_organiser_read_of_an_author(routes, callers):
    private = [route for route in routes if route[0] == "GET" and route[1].startswith("/api/bots/{name}/")]
    assert ("GET", "/api/bots/{name}/assignments") in private
    for route in private:
        reading = {
            who for who, caller in callers.items() if status(caller, *route, game="cup-1") not in (401, 403)
        }
        assert {who.partition(",")[0] for who in reading} == {"owner", "organiser"}, route


def test_the_hidden_routes_are_the_workers_alone(routes):
    hidden = [path for _, path in routes if path.startswith("/api/arena")]
    assert hidden and all(path.startswith("/api/arena/workers/") for path in hidden)
