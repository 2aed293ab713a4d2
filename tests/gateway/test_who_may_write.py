"""Every route that writes or is private is found from the application, and is tried by everybody."""

import asyncio
import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from seabattle_cli.commands.serve import _embedded
from seabattle_cli.settings import Settings
from seabattle_cli.wiring import open_arena
from seabattle_service.server import application
from seabattle_store.partitions import CONTEST_PARTITION
from tests.support.authors import call
from tests.support.services import running_arena
from tests.support.sockets import Guest, Socket, refusal
from tests.support.waiting import until

ROUTES = {
    "organiser": """
        POST /api/doctor
        POST /api/hosting/playable
        POST /api/hosting/thinking
        POST /api/hosting/{id}/requests
        PUT,DELETE /api/hosting/{id}/lease/{holder}
        PUT,DELETE /api/hosting/{id}/accounts
        POST /api/contest/erase
        POST /api/contest/staff
        POST /api/contest/staff/password
        POST /api/contest/staff/dismissal
    """,
    "staff": """
        PUT /api/contest/house-rules
        POST /api/contest/applicants
        POST /api/contest/teams
        POST /api/contest/students/{name}/leave
        POST /api/contest/students/{name}/disqualification
        POST /api/contest/students/{name}/counted
        POST /api/contest/tournaments/{id}/annulment
        POST /api/contest/tournaments/{id}/again
        PUT /api/contest
        POST /api/contest/open
        POST /api/contest/close
        PUT /api/contest/deadline
        PUT,DELETE /api/contest/sign-up
        POST /api/contest/roster
        POST,PATCH /api/contest/students
        PATCH,DELETE /api/contest/students/{name}
        POST /api/contest/students/{name}/restore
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
        PUT /api/bots/{name}/challenges
        PUT,PATCH /api/bots/{name}/draft
        POST /api/bots/{name}/draft/runs
        POST /api/bots/{name}/draft/versions
        PUT,DELETE /api/ladders/{ladder}/bots/{name}
    """,
    "worker": """
        POST /api/arena/workers/{holder}
        POST /api/arena/workers/{holder}/news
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
    "whoever has the present password": "PUT /api/password",
    "holder of the link": "POST /api/sign-up/{code}",
    # These change nothing but the cookie of whoever asks.
    "anybody": """
        POST /api/guest
        POST,DELETE /api/session
    """,
    "player": "WEBSOCKET /api/play",
}
STAFF = {"organiser", "staff"}
AUTHORS = {"owner", "team-mate", *STAFF}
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
def main(site):
    """A team that one member has left, a ladder and a tournament, all of `main`, beside another contest."""
    passwords = {
        name: site.cli.json("bot", "add", name)["password"] for name in ("owner", "mate", "former", "other")
    }
    team = site.cli.json("contest", "team", "add", "owner", "mate", "former")["team"]["name"]
    call(site.organiser_url, "PUT", "contest", json={"name": "club", "assignments": [{"name": "spring"}]})
    call(site.organiser_url, "POST", "ladders", json={"name": "term", "contest": "main"})
    form = {"bots": [f"@{team}", "@other"], "games": 1, "wait_ms": 0}
    cup = call(site.organiser_url, "POST", "contest/tournaments", json=form)["id"]
    until(lambda: site.json(f"/api/tournaments/{cup}")["status"] == "finished")
    call(site.organiser_url, "POST", "ladders/term/close?now=1")
    until(lambda: site.json("/api/ladders/term")["status"] == "closed")
    under_way = re.compile(r"""VALUES\('run\.|"jobs" VALUES|"streams" VALUES\('[^']*',[-\d]+,1""")
    until(lambda: not any(map(under_way.search, stored(site))))
    return SimpleNamespace(passwords=passwords, named={"name": team, "id": cup, "ladder": "term"})


@pytest.fixture(scope="module")
def callers(site, main):
    """By who they are. Each is on the arena's own page."""

    def appointed(name, contest):
        return name, call(
            site.organiser_url, "POST", f"contest/staff?contest={contest}", json={"name": name}
        )["password"]

    logins = {
        "owner": ("owner", main.passwords["owner"]),
        "team-mate": ("mate", main.passwords["mate"]),
        "former team-mate": ("former", main.passwords["former"]),
        "another author": ("other", main.passwords["other"]),
        "staff": appointed("Sam", "main"),
        "dismissed staff": appointed("Lee", "main"),
        # She has the name of the other, and only her password tells them apart.
        "another contest's staff": appointed("Sam", "club"),
        "organiser": ("organiser", site.cli.out("organiser", "token").strip()),
        "worker": ("worker", site.cli.out("organiser", "token", "--worker").strip()),
    }

    def client(auth=None):
        return httpx.Client(
            base_url=site.url, auth=auth, headers={"origin": site.url}, trust_env=False, verify=False
        )

    found = {who: client(login) for who, login in logins.items()} | {"stranger": client(), "guest": client()}
    found["guest"].post("/api/guest").raise_for_status()
    for who, (name, password) in list(logins.items())[:-1]:
        found[f"{who}, signed in"] = page = client()
        page.post("/api/session", json={"name": name, "password": password}).raise_for_status()
    call(site.organiser_url, "POST", "contest/students/former/leave", json={})
    call(site.organiser_url, "POST", "contest/staff/dismissal?contest=main", json={"name": "lee"})
    # Each wrong password is answered more slowly than the last, so hers is tried only here.
    with found.pop("dismissed staff") as dismissed:
        assert dismissed.get("/api/contest").status_code == 401
    yield found
    for caller in found.values():
        caller.close()


def status(caller, method, path, headers=None, body=None, **named):
    usual = {"name": "owner", "id": "cup", "ladder": "term", "version": "1", "job": "build.owner.0"}
    usual |= {"holder": "worker-00000000", "code": "0" * 24, "number": 1, "game": "cup-1", "run": "cup"}
    url, query = path.format_map(usual | named), named.get("query", {"contest": "main"})
    return caller.request(method, url, params=query, headers=headers, json=body or {}).status_code


def admitted(callers, route, **named):
    """Give those who are let in, by password and by session alike."""
    found = {who for who, caller in callers.items() if status(caller, *route, **named) not in (401, 403)}
    assert {f"{who}, signed in" for who in found if "," not in who} == {who for who in found if "," in who}, (
        route
    )
    return {who for who in found if "," not in who}


def stored(site):
    """All but what idle services keep writing, and the signatures and projections that follow an act.

    Packing follows too, so the log stands here as the length of each partition but the contests'.
    """
    idle = "leases|partitions|workers|contests|checkpoints|public_.*|pack.*"
    projected = "games|tournaments|records|meetings|ladders|ladder_meetings"
    (file,) = (site.cli.folder / "home").glob("*.db")
    with closing(sqlite3.connect(file)) as database:
        lengths = "SELECT partition || ' ' || position FROM partitions WHERE position AND partition != ?"
        return [row for (row,) in database.execute(lengths, [CONTEST_PARTITION])] + [
            row
            for row in database.iterdump()
            if not re.match(
                f'INSERT INTO "(({idle}|{projected})"|events" VALUES\\((?!{CONTEST_PARTITION}))', row
            )
            and "contest_signed" not in row
        ]


def test_every_route_that_writes_is_declared(routes):
    assert {route for route in routes if route[0] not in ("GET", "HEAD")} == set(declared(*ROUTES))


@pytest.mark.parametrize(
    ("whose", "allowed"),
    [("organiser", {"organiser"}), ("staff", STAFF), ("author", AUTHORS), ("worker", {"worker"})],
)
def test_a_write_is_refused_to_all_but_its_owner(site, main, callers, whose, allowed):
    own = declared(whose)
    owners = [who for who in callers if who.partition(",")[0] in allowed]
    before, let_in = stored(site), []
    for route in own:
        for who, caller in callers.items():
            # Another site's page can make the owner's own browser ask.
            if status(caller, *route, ELSEWHERE if who in owners else None, **main.named) not in (401, 403):
                let_in.append((who, *route))
    assert let_in == []
    assert stored(site) == before

    # A field that no form has keeps most of these from doing anything.
    asked = ((who, route) for route in own for who in owners)
    kept_out = [
        (who, *route)
        for who, route in asked
        if status(callers[who], *route, body={"no such field": 1}, **main.named) in (401, 403)
    ]
    assert kept_out == []


def test_the_staff_reach_no_other_contest_by_what_a_path_a_query_or_a_body_names(site, main, callers):
    stranger, team, before = callers["another contest's staff"], main.named["name"], stored(site)
    for route in (one for one in declared("staff", "author") if "{" in one[1]):
        assert status(stranger, *route, query={}, **main.named) == 403, route
    for path, query in (
        ("students", {"ladder": "term"}),
        ("gradebook", {"tournament": main.named["id"]}),
        ("history", {"name": "owner"}),
        ("deadline", {"name": "owner"}),
        ("accounts", [("name", "owner")]),
        ("students", [("contest", "main"), ("contest", "club")]),
    ):
        assert status(stranger, "GET", f"/api/contest/{path}", query=query) == 403, path
    for method, path, body in (
        ("PUT", "/api/contest", {"name": "main", "assignments": [{"name": "main"}]}),
        ("PUT", "/api/contest", {"name": "new", "assignments": [{"name": "m1"}]}),
        ("PATCH", "/api/contest/students", [{"name": "owner", "title": "Mine"}]),
        ("POST", "/api/contest/tournaments", {"bots": [f"@{team}", "hunter"]}),
        ("POST", "/api/contest/forecast", {"bots": [f"@{team}:1", "hunter"]}),
        ("POST", "/api/ladders", {"name": "theirs", "contest": "main"}),
    ):
        assert status(stranger, method, path, body=body, query={}) == 403, path
    assert (
        status(stranger, "POST", "/api/contest/teams", body={"members": ["owner", "other"]}, query={}) == 404
    )
    assert status(stranger, "GET", "/api/account", query={"called": "owner"}) == 404
    assert stored(site) == before


def test_where_the_staff_name_no_contest_they_read_their_own(routes, main, callers):
    for _, path in private_reads(routes, "/contest"):
        answer = callers["another contest's staff"].get(path)
        if path != "/api/contest/names":  # Accounts' names are public.
            assert not re.search(f"owner|{main.named['name']}|{main.named['id']}|Lee", answer.text), path
    assert callers["another contest's staff"].get("/api/contest").json()["name"] == "club"


def test_only_an_author_changes_her_password_and_only_with_the_present_one(site, callers):
    new, before = site.json("/api/passwords/suggestion")["password"], stored(site)
    for route in declared("whoever has the present password"):
        assert admitted(callers, route, body={"present": "guess", "new": new}) == set()
    assert stored(site) == before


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
    code = site.cli.json("contest", "sign-up", "--contest", "main")["code"]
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


def private_reads(routes, part):
    found = [route for route in routes if route[0] == "GET" and re.match(f"/api{part}(/|$)", route[1])]
    assert len(found) >= 3
    return found


@pytest.mark.parametrize(
    ("part", "readers"), [("/contest", STAFF), ("/hosting", {"organiser"}), ("/bots/{name}/.+", AUTHORS)]
)
def test_what_is_private_is_read_by_its_owners_alone(routes, main, callers, part, readers):
    for route in private_reads(routes, part):
        assert admitted(callers, route, **main.named) == readers, route


def test_a_members_own_account_is_not_her_team_mates(routes, callers):
    for route in private_reads(routes, "/bots/{name}/.+"):
        assert admitted(callers, route, name="owner") == {"owner", *STAFF}, route


def test_the_hidden_routes_are_the_workers_alone(routes):
    hidden = [path for _, path in routes if path.startswith("/api/arena")]
    assert hidden and all(path.startswith("/api/arena/workers/") for path in hidden)


@pytest.mark.parametrize("path", ["/api/usage", "/api/doctor"])
def test_only_the_organiser_sees_the_arenas_machine(callers, path):
    assert admitted(callers, ("GET", path), query={}) == {"organiser"}
