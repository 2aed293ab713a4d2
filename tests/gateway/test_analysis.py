"""A game's analysis, through the command and the route."""

from base64 import b64decode

import pytest

from tests.page.classroom import begin_held

pytestmark = pytest.mark.slow


def test_the_command_and_the_route_give_one_analysis(served, laptop):
    game = served.cli.json("match", "hunter", "random", "--games", 1, "--seed", "a")["id"] + "-1"
    show, remote = ("game", "show", game), ("--arena", served.url)
    analysis, plain = served.json(f"/api/games/{game}/analysis"), laptop.json(*show, *remote)
    assert laptop.json(*show, "--analysis", *remote) == plain | {"analysis": analysis}
    assert "analysis" not in plain and "Add --analysis" in laptop.out(*show, *remote)

    text = served.cli.out(*show, "--analysis")
    assert text == laptop.out(*show, "--analysis", *remote)
    assert text.count("no ship could be there") == sum(side["wasted"] for side in analysis["sides"])
    assert text.count("%") == 2 * len(analysis["moves"]) + 4
    assert served.cli.out(*show, "--analysis", "--seq", 5).count("%") == 2 * 2 + 4

    assert analysis["moves"][0]["odds"] is None
    move = served.json(f"/api/games/{game}/analysis", odds=True)["moves"][0]
    (shot,), odds = move["shots"], b64decode(move["odds"])
    x, y = shot["cell"]
    assert odds[10 * y + x] / 255 * shot["best_chance"] == pytest.approx(shot["chance"], abs=0.002)


def test_only_a_finished_game_is_analysed(served, laptop):
    process, cup = begin_held(served, "held", "gate")
    live = served.json("/api/games", tournament=cup, live=True)["games"][0]["id"]
    refusal = served.get(f"/api/games/{live}/analysis")
    assert (refusal.status_code, refusal.json()["code"]) == (409, "game_not_over")
    assert "is not over" in laptop.error("game", "show", live, "--analysis", "--arena", served.url)
    assert "--analysis" not in laptop.out("game", "show", live, "--arena", served.url)
    assert served.get(f"/api/games/{cup}/analysis").status_code == 404
    served.cli.write("gate", "")
    served.cli.finish(process)
    assert served.json(f"/api/games/{live}/analysis")["moves"]
