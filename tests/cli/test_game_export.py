"""`game export`, held against the signed history of the same games."""

import csv
import io
import sqlite3
from contextlib import closing

import pytest

from seabattle_engine import VARIANTS
from tests.support.cli import Cli, of_type
from tests.support.programs_of_bots import echo_bot
from tests.support.waiting import until


def table(cli, *args):
    return list(csv.DictReader(io.StringIO(cli.out("game", "export", *args).removeprefix("\ufeff"))))


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("cup")) as cli:
        file = cli.write(
            "cup.toml", f'rules = {list(VARIANTS)}\ngames = 3\nseed = 1\nbots = ["hunter", "random"]'
        )
        name = cli.json("tournament", "run", file)["id"]
        cli.run("match", "anna=hunter", "random", "--games", 2)
        yield cli, name, cli.history(name)


def test_a_row_for_each_game(cup):
    cli, name, history = cup
    rows = table(cli, name)
    assert [row["game"] for row in rows] == [f"{name}-{number}" for number in range(1, 16)]
    for row in rows:
        events = [line for line in history if line.get("game") == row["game"]]
        (began,), (ended,) = of_type(events, "game_started"), of_type(events, "game_finished")
        assert (row["rules"], row["reason"]) == (began["rules"]["name"], ended["reason"])
        assert row["first"] == began["players"][began["first"]]
        assert row["winner"] == began["players"][ended["winner"]] != row["loser"]
        assert row["started_at"] < row["finished_at"]
        for seat in (0, 1):
            fired = [one for one in of_type(events, "shot_fired", "salvo_fired") if one["seat"] == seat]
            assert int(row[f"shots{seat}"]) == sum(len(one.get("cells", [0])) for one in fired)
            assert int(row[f"hits{seat}"]) == sum(
                one.get("hits", one.get("result") != "miss") for one in fired
            )


def test_a_row_for_each_shot(cup):
    cli, name, history = cup
    rows, events = table(cli, name, "--table", "shots"), {}
    for row in rows:
        events.setdefault((row["game"], int(row["seq"])), []).append(row)
    assert len(events) == len(of_type(history, "shot_fired", "salvo_fired"))
    for shot in of_type(history, "shot_fired"):
        (row,) = events[shot["game"], shot["seq"]]
        assert [int(row["x"]), int(row["y"])] == shot["cell"]
        assert (row["result"], row["sunk_size"]) == (shot["result"], str(shot.get("size", "")))
    for salvo in of_type(history, "salvo_fired"):
        cells = events[salvo["game"], salvo["seq"]]
        assert [[int(row["x"]), int(row["y"])] for row in cells] == salvo["cells"]
        assert [row["result"] for row in cells].count("hit") == salvo["hits"] == int(cells[0]["salvo_hits"])
    moves = of_type(history, "dutchman_moved")
    assert len(moves) == sum(row["shift_x"] != "" for row in rows) > 0
    for move in moves:
        (row,) = events[move["game"], move["seq"] - 1]
        assert [int(row["shift_x"]), int(row["shift_y"])] == move["secret"]["by"]
    salvos = [row for row in rows if (row["game"], row["seat"]) == (f"{name}-2", "0")]
    assert [(row["turn"], row["shot"]) for row in salvos[4:6]] == [("1", "5"), ("2", "6")]


def test_a_row_for_each_deck(cup):
    cli, name, history = cup
    fleets = {}
    for row in table(cli, name, "--table", "fleets"):
        units = fleets.setdefault((row["game"], int(row["seat"])), {})
        units.setdefault(row["unit"], []).append([int(row["x"]), int(row["y"])])
    placed = {(one["game"], one["seat"]): one["secret"]["units"] for one in of_type(history, "fleet_placed")}
    assert {key: list(units.values()) for key, units in fleets.items()} == placed


@pytest.mark.parametrize("rules", ["traditional", "land-and-sea", "flying-dutchman"])
def test_a_bots_fleets_can_be_fired_at_again(cup, rules):
    cli, name, _ = cup
    cli.write(
        "f.csv", cli.out("game", "export", "--table", "fleets", "--bot", "hunter", "--own", "--rules", rules)
    )
    cli.write("f.csv", "sep=,\nHer fleets\n" + (cli.folder / "f.csv").read_text())
    cli.run("bot", "measure", "random", "--fleets", "f.csv", "--rules", rules, "--rows", "rows.csv")
    measured = [row["fleet"] for row in csv.DictReader((cli.folder / "rows.csv").read_text().splitlines())]
    decks = [
        row["cell"] for row in table(cli, name, "--table", "fleets", "--rules", rules) if row["seat"] == "0"
    ]
    assert len(measured) == 3 and sorted(" ".join(measured).replace(";", "").split()) == sorted(decks)


def test_the_wrong_table_is_no_file_of_fleets(cup):
    cli, name, _ = cup
    for options, why in [
        (["shots"], "needs --table fleets"),
        (["fleets", "--bot", "nobody"], "and no fleets"),
    ]:
        file = cli.write("wrong.csv", cli.out("game", "export", name, "--table", *options))
        assert why in cli.error("bot", "measure", "random", "--fleets", file)


def test_filters(cup):
    cli, name, _ = cup
    assert len(table(cli)) == 17 and len(table(cli, "--bot", "@Anna")) == 2
    assert [row["game"] for row in table(cli, f"{name}-7")] == [f"{name}-7"]
    assert (
        table(cli, "--tournament", name, "--reason", "accuracy") == table(cli, name, "--rules", "salvo") != []
    )
    nothing = cli.run("game", "export", "--table", "shots", "--loser", "nobody")
    assert nothing.stdout.startswith("game,") and nothing.stdout.count("\n") == 1
    assert nothing.stderr == "No game fits --loser nobody.\n"
    assert "no game or tournament" in cli.error("game", "export", "none-1")
    assert "--own needs" in cli.error("game", "export", "--table", "shots", "--own")
    assert "not both" in cli.error("game", "export", name, "--tournament", "other")


def test_more_games_than_a_page_come_once_each(cli):
    rules = cli.write("one.toml", "width = 2\nheight = 1\nfleet = [{ size = 1 }]")
    cli.run("match", "random", "random", "--games", 1100, "--rules", rules, "--json")
    rows = table(cli)
    assert len(rows) == len({row["game"] for row in rows}) == 1100
    assert [row["started_at"] for row in rows] == sorted(row["started_at"] for row in rows)


def test_users_text_stays_text(cli):
    rules = cli.write("own.toml", 'width = 3\nheight = 3\nfleet = [{ size = 2, kind = "=1+1,\\"плот" }]')
    cli.run("match", "random", "hunter", "--games", 1, "--rules", rules)
    assert cli.out("game", "export", "--table", "fleets").startswith("\ufeffgame,")
    assert {row["kind"] for row in table(cli, "--table", "fleets")} == {"'=1+1,\"плот"}


def test_a_live_game_gives_no_secrets(cli):
    each = """
        if prompt["want"] == "move_dutchman": moved = True
        elif prompt["want"] == "fire_salvo" and shots > 3 or moved:
            open(f"held-{number}", "w").close()
            while not os.path.exists("gate"): time.sleep(0.02)
    """
    bots = [echo_bot(cli, start="moved = False", each=each), "hunter"]
    rules = ["salvo", "flying-dutchman"]
    text = f"rules = {rules}\ngames = 1\nseed = 1\ncapacity = 2\nmove_ms = 200000\nbots = {bots}"
    process, name = cli.begin("tournament", "run", cli.write("cup.toml", text))
    until(lambda: len(list(cli.folder.glob("held-*"))) == 2)

    fleets = cli.run("game", "export", name, "--table", "fleets")
    assert fleets.stdout.count("\n") == 1 and "2 games" in fleets.stderr
    shots = table(cli, name, "--table", "shots")
    assert {row["result"] for row in shots if row["rules"] == "salvo"} == {""}
    assert {row["shift_x"] + row["shift_y"] for row in shots} == {""}
    assert [(row["finished_at"], row["reason"]) for row in table(cli, name)] == [("", "")] * 2

    cli.write("gate", "")
    cli.finish(process)
    later = {(row["game"], row["seq"], row["cell"]): row for row in table(cli, name, "--table", "shots")}
    revealed = [later[row["game"], row["seq"], row["cell"]] for row in shots]
    assert all(row["result"] for row in revealed) and any(row["shift_x"] for row in revealed)


def test_a_bot_that_is_only_called_hunter_is_not_listed_as_the_built_in(cli):
    def listed(*filters):
        return [game["tournament"] for game in cli.json("game", "list", *filters)["games"]]

    real = cli.json("match", "hunter", "random", "--games", 1)["id"]
    report = cli.json("match", "hunter=random", "admiral=hunter", "--games", 1, "--seed", 1)
    cup = report["id"]
    assert report["rated_as"] == {"hunter": "hunter-local", "admiral": "admiral-local"}
    assert listed("--bot", "hunter") == [real] and not listed("--bot", "@hunter")
    assert listed("--loser", "hunter-local") == [cup]
    (game,) = cli.json("game", "list", "--tournament", cup, "--bot", "hunter")["games"]
    assert (game["players"], game["rated_as"]) == (["hunter", "admiral"], ["hunter-local", "admiral-local"])
    assert "hunter-local's waters" in cli.out("game", "show", game["id"])
    cli.run("game", "log", game["id"], "hunter-local")
    assert {row["bot"] for row in table(cli, cup, "--table", "fleets", "--bot", "hunter", "--own")} == {
        "hunter-local"
    }
    assert "--bot '' is not a name" in cli.error("game", "export", "--bot", "")


def test_a_list_leaves_the_records_to_the_ratings(cli):
    def records():
        with closing(sqlite3.connect(cli.folder / "home" / "arena.db")) as connection:
            return connection.execute("SELECT count(*) FROM records").fetchone()[0]

    cli.run("match", "hunter", "random", "--rules", "single-cell", "--games", 1)
    assert len(table(cli)) == 1 and not records()
    assert len(cli.json("ratings")["ladders"][0]["ratings"]) == records() == 2
