"""One bad entry among many."""

import pytest

from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.waiting import until

pytestmark = pytest.mark.slow


def cup(cli, more=""):
    bots = [
        echo_bot(cli, "crash", each="sys.exit('no powder')"),
        "gone=python gone.py",
        echo_bot(cli),
        "hunter",
    ]
    bots.append(echo_bot(cli, "early", start="import nothing_of_the_kind"))
    return cli.write("cup.toml", f'rules = "{small_rules(cli)}"\ngames = 2\nbots = {bots}\n{more}')


def test_check_tries_each_bot_with_a_prompt_and_lists_all_that_fail(cli):
    error = cli.error("tournament", "check", cup(cli))
    for words in (
        "3 bots cannot play",
        "no powder",
        "line 3: cannot start gone",
        "nothing_of_the_kind",
        "on_broken",
    ):
        assert words in error
    assert "mine" not in error


def test_run_lists_all_that_cannot_start_and_starts_nothing(cli):
    assert "2 bots cannot play" in cli.error("tournament", "run", cup(cli))
    assert cli.json("tournament", "list")["tournaments"] == []


@pytest.mark.parametrize(("kind", "games"), [("round-robin", 2), ("knockout", None), ("gauntlet", 0)])
def test_broken_bots_can_forfeit_while_the_rest_play(cli, kind, games):
    file = cup(cli, f'on_broken = "forfeit"\nformat = "{kind}"')
    broken = {bot["bot"] for bot in cli.json("tournament", "check", file)["bots"] if bot["problem"]}
    report = cli.json("tournament", "run", file)
    assert (
        {row["bot"] for row in report["standings"] if row["withdrawn"]}
        == broken
        == {"crash", "gone", "early"}
    )
    assert report["status"] == "finished" and report["games"] == (
        report["planned"] if games is None else games
    )
    assert {row["bot"] for row in report["standings"] if row["points"]} <= {"mine", "hunter"}
    cli.run("audit", "verify", "-", stdin=cli.out("audit", "export", report["id"]).encode())


def test_resume_withdraws_nobody_and_does_without_one_that_is_withdrawn(cli):
    bots = [echo_bot(cli, each='while shots: open("reached", "w"); time.sleep(0.02)'), "hunter"]
    text = f'bots = {bots}\nmove_ms = 60000\non_broken = "forfeit"'
    process, tournament = cli.begin("tournament", "run", cli.write("cup.toml", text))
    until((cli.folder / "reached").exists)
    process.terminate()
    cli.finish(process, code=130)
    (cli.folder / "mine.py").unlink()
    assert f"tournament withdraw {tournament}" in cli.error("tournament", "resume", tournament)
    cli.run("tournament", "withdraw", tournament, "mine")
    assert cli.json("tournament", "resume", tournament)["forfeited"] == 10


def test_check_warns_of_an_illegal_fleet_and_passes(cli):
    bot = echo_bot(cli, each="""answer = '{"type":"place_fleet","units":[[[0,0]]]}'""")
    done = cli.run("tournament", "check", cli.write("cup.toml", f"bots = {[bot, 'random']}"))
    assert "mine can play, but its answer to place_fleet was rejected" in done.stderr
