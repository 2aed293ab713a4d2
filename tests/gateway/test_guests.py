"""People's games, below the page."""

import json
import sqlite3
import time
from contextlib import closing, suppress

import httpx
import pytest
from sqlalchemy import func, select, update
from websockets.exceptions import ConnectionClosed

from seabattle_errors import TooManyError
from seabattle_protocol import limits
from seabattle_store import requests, tables
from seabattle_tournaments import challenges
from seabattle_tournaments.challenges import Rival, Rivals
from tests.gateway.sites import on_the_stack
from tests.support.cli import of_type
from tests.support.rig import scratch_database
from tests.support.servers import sql
from tests.support.services import running_arena
from tests.support.sockets import Guest, Socket, refusal
from tests.support.waiting import until


def test_a_game_against_a_built_in_has_no_strikes_and_no_rating(site):
    guest = Guest(site.url)
    made = guest.challenge("admiral", "single-cell")
    with guest.sit(made) as seat:
        prompt = seat.hears(want="place_fleet")
        for _ in range(5):
            seat.answer(prompt, units=[[[0, 0]], [[1, 1]]])
            assert seat.hears(type="error", turn=prompt["turn"])["code"] == "units_touch"
        seat.answer(prompt, units=guest.json("GET", "rules/single-cell/fleet")["units"])
        seat.answer(seat.hears(want="fire"), cell=[4, 4])
        until(lambda: [4, 4] in [event.get("cell") for event in seat.hears().get("events", ())])
        seat.send({"type": "resign", "game": made["game"]})
        assert of_type(seat.hears(type="game_over")["revealed"], "fleet_placed")[0]["secret"]["units"]
    until(lambda: site.json(f"/api/tournaments/{made['id']}")["status"] == "finished")
    export = site.cli.out("audit", "export", made["id"])
    assert site.cli.json("audit", "verify", "-", stdin=export.encode())["moves"] > 2
    assert "command_rejected" not in export
    assert [game["rated"] for game in site.cli.json("game", "list", "--tournament", made["id"])["games"]] == [
        False
    ]
    assert site.get("/api/bots/guest").status_code == 404
    assert made["id"] not in site.get("/api/tournaments").text + site.get("/api/games?rated=true").text


@on_the_stack
def test_friends_see_only_their_own_secrets_and_agree_on_a_rematch(site):
    anna, boris, vera = (Guest(site.url) for _ in range(3))
    made = anna.challenge(None)
    path = f"challenges/{made['id']}"
    assert refusal(anna.sit, made).status_code == 409
    assert anna.json("POST", f"{path}/accept")["status"] == "waiting"
    game = boris.json("POST", f"{path}/accept")["game"]
    assert vera.call("POST", f"{path}/accept").status_code == 409
    assert refusal(vera.sit, made).status_code == vera.call("POST", f"{path}/rematch").status_code == 403
    with anna.sit(made) as one, boris.sit(made) as other:
        fleets = anna.place(one), boris.place(other)
        for seat, units in zip((one, other), fleets, strict=True):
            until(lambda seat=seat: any(event["seq"] == 3 for event in seat.hears().get("events", ())))
            events = [event for line in seat.heard for event in line.get("events", ())]
            assert {json.dumps(event["secret"]["units"]) for event in events if "secret" in event} == {
                json.dumps(units)
            }
        for route in (
            f"games/{game}/events",
            f"streams/{game}/export",
            f"histories?game={game}",
        ):
            assert "units" not in (text := anna.call("GET", route).text) and "fleet_placed" in text
        assert anna.json("GET", f"tournaments/{game}/entries") == []
        assert anna.call("POST", f"{path}/rematch").status_code == 409
        one.send({"type": "resign", "game": game})
        other.hears(type="game_over")
    offer = boris.json("POST", f"{path}/rematch")
    assert (anna.json("GET", path)["rematch"], vera.json("GET", path)["rematch"]) == (offer["id"], None)
    assert vera.call("POST", f"challenges/{offer['id']}/accept").status_code == 409
    assert anna.json("POST", f"{path}/rematch")["id"] == offer["id"]
    with anna.sit(offer) as seat:
        seat.hears(want="place_fleet")
        seat.send({"type": "resign", "game": f"{offer['id']}-1"})
        with boris.sit(offer) as rival:
            assert rival.hears(type="game_over")["events"][-1]["reason"] == "resigned"


def test_an_account_is_a_rival_only_if_it_accepts_challenges_and_has_room(served):
    guest, (name, password) = Guest(served.url), served.add_account()

    def asked():
        return guest.call("POST", "challenges", rules="salvo", rival=f"@{name}")

    with Socket(served.url_as(name, password)) as bot:
        bot.hello()
        assert asked().status_code == 409
        bot.hello(challenges=True)
        until(lambda: name in guest.call("GET", "rivals").text)
        made = asked().json()
        assert asked().status_code == 409
        assert bot.hears(want="place_fleet")["game"] == made["game"]


def test_cookies_and_origins(served):
    guest = Guest(served.url)
    cookie = guest.call("POST", "guest").headers["set-cookie"]
    assert cookie.startswith(guest.headers["Cookie"]) and "HttpOnly" in cookie and "SameSite=strict" in cookie
    made = guest.challenge("random")
    writes = [("POST", "guest"), ("POST", "challenges"), ("DELETE", f"challenges/{made['id']}")]
    writes += [("POST", f"challenges/{made['id']}/{act}") for act in ("accept", "rematch")]
    for origin in (None, "null", "https://other.example", f"{served.url}.other.example"):
        assert refusal(guest.sit, made, Origin=origin).status_code == 403
        headers = {"Cookie": guest.headers["Cookie"]} | ({"Origin": origin} if origin else {})
        for method, path in writes:
            answer = httpx.request(
                method, f"{served.url}/api/{path}", headers=headers, trust_env=False, verify=False
            )
            assert answer.status_code == 403
    answer = refusal(guest.sit, made, Cookie=None)
    assert answer.status_code == 401 and "WWW-Authenticate" not in answer.headers
    for body in ({"rules": "chess"}, {"rules": 7}, {"rules": "x" * 2000}):
        assert guest.call("POST", "challenges", **body).status_code == 422


def test_a_guests_limits(served):
    guest = Guest(served.url, "192.0.2.1")
    made = [guest.challenge(rival) for rival in ("random", "random", None, None, None)]
    assert guest.call("POST", "challenges", rules="salvo").status_code == 429
    guest.call("DELETE", f"challenges/{made[-1]['id']}").raise_for_status()
    assert len(guest.json("GET", "challenges")["challenges"]) == 4
    for challenge, frame in zip(made, ("{}\n" * 200, " " * (limits.GUEST_FRAME_BYTES + 1)), strict=False):
        with guest.sit(challenge) as seat:
            with suppress(ConnectionClosed):
                seat.socket.send(frame)
            assert seat.close_code() == 1008
        assert refusal(guest.sit, challenge).status_code == 429
    until(lambda: "one address" in guest.call("POST", "challenges/none/accept").text)
    assert Guest(served.url, "192.0.2.2").challenge(None)["mine"]


def test_a_new_cookie_gets_no_new_day_and_no_address_is_stored(served):
    def holders(database):
        return {name for (name,) in database.execute("SELECT holder FROM allowances WHERE kind = 'address'")}

    with closing(
        sqlite3.connect(served.cli.folder / "home/arena.db", timeout=30, isolation_level=None)
    ) as database:
        before = holders(database)
        Guest(served.url, "192.0.2.7").challenge(None)
        (holder,) = holders(database) - before
        spent = (limits.GAMES_OF_AN_ADDRESS_A_DAY, holder)
        database.execute("UPDATE allowances SET spent = ? WHERE holder = ?", spent)
    refused = Guest(served.url, "192.0.2.7").call("POST", "challenges", rules="salvo")
    assert (refused.status_code, refused.json()["code"]) == (429, "address_games_a_day")
    assert "192.0.2" not in holder and Guest(served.url, "192.0.2.8").challenge(None)["mine"]


@pytest.mark.parametrize(("rival", "is_apart"), [("hunter", False), ("@hunter", True)])
async def test_a_game_against_an_account_called_hunter_is_not_the_built_ins(rival, is_apart):
    rivals = Rivals(True, ["hunter"], [Rival("hunter", None)])
    async with scratch_database() as database:
        await database.write(challenges.create, -1, "a", "salvo", rival, rivals, address="here")
        (start,) = await database.read(requests.waiting, -1)
    assert ("hunter-account" in start.body) == is_apart


async def test_the_arenas_limit_and_the_sweep(monkeypatch):
    monkeypatch.setattr(limits, "GAMES_OF_GUESTS", 2)
    async with scratch_database() as database:

        async def create(guest, rival):
            return await database.write(
                challenges.create, -1, guest, "salvo", rival, Rivals(True, ["random"], []), address="here"
            )

        async def sweep_after(days):
            then = update(tables.challenges).values(at=int(time.time() - days * 86_400) * 1000)
            await database.write(lambda connection: connection.execute(then))
            await database.write(challenges.sweep, -1)
            counts = [
                select(func.count()).select_from(table) for table in (tables.challenges, tables.accounts)
            ]
            return await database.read(lambda connection: [connection.scalar(count) for count in counts])

        for guest, rival in (("a", None), ("b", "random"), ("c", "random")):
            await create(guest, rival)
        with pytest.raises(TooManyError, match="2 games at once"):
            await create("d", "random")
        assert await sweep_after(0.5) == [3, 2]
        waiting = await database.read(requests.waiting, -1)
        assert sum("cancelled" in request.body for request in waiting) == 2
        await database.write(lambda connection: connection.execute(tables.requests.delete()))
        assert await sweep_after(2) == [2, 2]
        assert await sweep_after(8) == [0, 0]


@pytest.mark.slow
def test_the_organiser_can_close_guests_and_metrics(tmp_path, served):
    assert served.get("/metrics").is_success
    with running_arena({}, tmp_path, ["all"]) as site:
        made = (guest := Guest(site.url)).challenge("random")
        site.cli.env |= {"SEABATTLE_GUESTS": "off", "SEABATTLE_METRICS": "off"}
        site.restart("all")
        assert site.get("/metrics").status_code == 404
        assert site.json("/api/rivals") == {"guests": False, "built_ins": [], "accounts": []}
        headers = {"Origin": site.url, "Cookie": guest.headers["Cookie"]}
        for path in ("guest", "challenges"):
            assert httpx.post(f"{site.url}/api/{path}", headers=headers, trust_env=False).status_code == 403
        with guest.sit(made) as seat:  # A game that is under way may be finished.
            seat.hears(want="place_fleet")
        for path in ("/", "/docs", "/static/main.js"):
            head = httpx.head(site.url + path, trust_env=False)
            assert (head.status_code, head.content) == (200, b"")
        assert "SEABATTLE_GUESTS must be on or off" in site.cli.error(
            "game", "list", SEABATTLE_GUESTS="maybe"
        )


@pytest.mark.slow
def test_a_job_is_cleared_away_once_its_game_is_over(arena):
    def left(table, column):
        return sql(arena.cli.env, f"SELECT count(*) FROM {table} WHERE {column} LIKE '%{made['id']}%'")

    guest = Guest(arena.url)
    made = guest.challenge("random")
    places = (("jobs", "tournament"), ("seats", "tournament"), ("leases", "name"), ("accounts", "lease"))
    with guest.sit(made) as seat:
        guest.place(seat)
        seat.hears(want="fire")
        assert all(left(*place) for place in places)
        seat.send({"type": "resign", "game": made["game"]})
        until(lambda: not any(left(*place) for place in places), 20)
