import json
import re
import signal
import subprocess

import pytest

from seabattle_engine import VARIANTS
from tests.page.classroom import begin_held
from tests.support.cli import ROOT, SCRIPTS, of_type
from tests.support.servers import sql
from tests.support.waiting import until


@pytest.fixture(scope="module")
def cup(arena):
    file = arena.cli.write(
        "api.toml", f'rules = {list(VARIANTS)}\ngames = 3\nbots = ["api-a=hunter", "api-b=random"]'
    )
    report = arena.cli.json("tournament", "run", file)
    until(lambda: len(arena.json("/api/games", tournament=report["id"], live=False)["games"]) == 15)
    until(lambda: arena.json(f"/api/tournaments/{report['id']}") == report)
    return report["id"]


def test_pages_give_each_game_once(arena, cup):
    seen, cursor = [], {}
    while not seen or cursor["after"]:
        page = arena.json("/api/games", bot="api-b", limit=4, **cursor)
        seen, cursor = seen + page["games"], {"after": page["next"]}
    assert sorted(game["id"] for game in seen) == sorted(f"{cup}-{number}" for number in range(1, 16))
    assert len(arena.json("/api/games", tournament=cup, rules="salvo", reason="accuracy")["games"]) == 3


def test_a_matchs_split_is_the_commands(arena, cup):
    split = arena.json(f"/api/tournaments/{cup}/split")["split"]
    assert split == arena.cli.json("tournament", "split", cup) and split["games"] == 12
    short = arena.cli.json("match", "random", "hunter", "--games", 2)["id"]
    assert arena.json(f"/api/tournaments/{short}/split") == {"split": None}


def test_a_game_can_be_seen_at_any_moment(arena, cup):
    first, last = (arena.json(f"/api/games/{cup}-1", **moment) for moment in ({"seq": 3}, {}))
    assert [set("".join(board["rows"])) for board in first["boards"]] == [{".", "S"}] * 2
    assert "".join(last["boards"][1 - last["winner"]]["rows"]).count("#") == 18
    assert (first["winner"], last["seq"]) == (None, last["last_seq"])


def test_a_stream_resumes_from_last_event_id(arena, cup):
    events = arena.json(f"/api/games/{cup}-1/events")["events"]
    assert [
        event for _, event in arena.events(f"/api/games/{cup}-1/stream", headers={"Last-Event-ID": "40"})
    ] == events[40:]
    assert (
        arena.get(f"/api/games/{cup}-1/stream", headers={"Last-Event-ID": str(len(events))}).status_code
        == 204
    )


def test_a_bots_record_follows_from_its_games(arena, cup):
    record = next(
        record for record in arena.json("/api/bots/api-a")["records"] if record["rules"] == "traditional"
    )
    games = [game["id"] for game in arena.json("/api/games", bot="api-a", rules="traditional")["games"]]
    history = [event for game in games for event in arena.json(f"/api/games/{game}/events")["events"]]
    shots = [shot["result"] for shot in of_type(history, "shot_fired") if shot["seat"] == 0]
    assert (sum(map(sum, record["hides"])), sum(map(sum, record["fires"]))) == (3 * 18, len(shots))
    assert record["accuracy"] == round(1 - shots.count("miss") / len(shots), 4)
    assert record["wins"] == sum(game["winner"] == 0 for game in of_type(history, "game_finished"))


def test_rebuilt_projections_equal_the_live_ones(arena, cup):
    paths = [f"/api/games?tournament={cup}", f"/api/tournaments/{cup}", "/api/bots/api-a", "/api/bots/api-b"]
    before = [arena.json(path) for path in paths]
    for spoil in (
        f"UPDATE games SET moves = 0 WHERE tournament = '{cup}'",
        f"UPDATE tournaments SET report = '{{}}' WHERE id = '{cup}'",
        "UPDATE records SET wins = wins + 1",
        "UPDATE meetings SET wins = wins + 9",
    ):
        sql(arena.cli.env, spoil)
    assert all(arena.json(path) != answer for path, answer in zip(paths, before, strict=True))
    arena.cli.run("db", "rebuild")
    assert [arena.json(path) for path in paths] == before


@pytest.mark.parametrize(
    ("path", "status", "named"),
    [
        ("/api/games?limit=1001", 422, "limit"),
        ("/api/games?bot=%00", 422, "bot"),
        ("/api/games?after=x", 422, "after"),
        ("/api/games?turnament=x", 422, "turnament"),
        ("/api/games/{cup}-1?seq=0", 422, "seq"),
        ("/api/games/{cup}-1?seq=9999", 404, "seq"),
        ("/api/games/{cup}/events", 404, "no game"),
        ("/api/games/gone/stream", 404, "no game"),
        ("/api/tournaments/{cup}-1/export", 404, "no tournament"),
        ("/api/bots/%00", 404, "no bot"),
    ],
)
def test_a_bad_parameter_is_named(arena, cup, path, status, named):
    response = arena.get(path.format(cup=cup))
    assert response.status_code == status and named in response.text


@pytest.mark.slow
def test_every_route_is_typed_and_schemathesis_finds_no_fault(arena, cup):
    document = arena.json("/openapi.json")
    documented = re.findall(
        r"`(/[\w/{}-]+)`", "".join(re.findall(r"(?m)^\|.*?\|", (ROOT / "docs/api.md").read_text()))
    )
    assert sorted(document["paths"]) == sorted(documented), "docs/api.md has a row for each route"
    assert "/api/games/{id}/stream" in arena.get("/docs").text
    assert document["components"]["schemas"]["EventPage"]["properties"]["events"]["items"]["$ref"].endswith(
        "/Event"
    )
    routes = [(path, route) for path, methods in document["paths"].items() for route in methods.values()]
    assert all("204" in route["responses"] or route["responses"]["200"]["content"] for _, route in routes)
    author, password = arena.add_account()
    arena.cli.run(
        "bot",
        "submit",
        arena.cli.write("notes.txt", "no bot"),
        "--arena",
        arena.url_as(author, password),
        code=1,
    )
    own = {"name": author, "version": "1", "game": f"{cup}-2", "language": "c", "run": cup}
    # Real ids as examples, so that real answers are checked against their types too.
    for path, route in routes:
        for parameter in route.get("parameters", ()):
            if parameter["in"] == "path" and {"hand-ins", "drafts"} & {*route["tags"]}:
                parameter["example"] = own[parameter["name"]]
            elif parameter["in"] == "path":
                parameter["example"] = f"{cup}-2" if "games" in path else "api-a" if "bots" in path else cup
    # With the id of no game, `wait` rightly outlasts schemathesis's patience.
    events = document["paths"]["/api/games/{id}/events"]["get"]
    events["parameters"] = [one for one in events["parameters"] if one["name"] != "wait"]
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = [
        "--url",
        arena.url,
        "--auth",  # Or each request would wait, as one with a wrong password does.
        f"{author}:{password}",
        "--checks",
        checks,
        "--phases",
        "examples,coverage,fuzzing",
        "--max-examples",
        "10",
        "--seed",
        "1",
    ]
    file = arena.cli.write("openapi.json", json.dumps(document))
    done = subprocess.run(
        [f"{SCRIPTS}/schemathesis", "run", file, *options],
        cwd=arena.cli.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout.partition("= WARNINGS =")[0][-4000:]


def test_a_tournament_whose_host_has_gone_is_listed_as_stopped_until_it_is_resumed(arena):
    process, held = begin_held(arena, "held", "held-gate")

    def stopped():
        cups = arena.json("/api/tournaments", stopped=True)["tournaments"]
        games = arena.json("/api/games", tournament=held, stopped=True)["games"]
        return held in [one["id"] for one in cups], [game["stopped"] for game in games]

    assert stopped() == (False, [])
    process.send_signal(signal.SIGINT)
    process.wait()
    until(lambda: stopped() == (True, [True, True]))
    arena.cli.run("tournament", "pause", held)
    until(lambda: arena.json(f"/api/tournaments/{held}")["status"] == "paused")
    assert stopped() == (True, [True, True])
    assert arena.json("/api/games", tournament=held, live=True, stopped=False)["games"] == []
    resumed = arena.cli.spawn("tournament", "resume", held, "--json")
    until(lambda: stopped() == (False, []))
    arena.cli.write("held-gate", "")
    arena.cli.finish(resumed)
