"""`--sandbox`, and `handin/*` in a tournament file."""

import shutil

import psutil
import pytest

from seabattle_runner.hand_ins.tidying import version_of
from tests.support.cli import of_type
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot, moves_by_game, small_rules
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]


@pytest.mark.journey
def test_a_bot_plays_the_same_games_inside_a_sandbox_as_outside(cli):
    cli.run("bot", "new", "mine")
    assert "mine/bot.py:MyBot" in cli.error("bot", "check", "mine")
    assert "leave out :MyBot" in cli.error("bot", "submit", "mine/bot.py:MyBot", "--as", "ada")
    match = ("match", "mine/bot.py:MyBot", "random", "--games", 4, "--seed", 1, "--rules", small_rules(cli))
    inside, outside = (cli.history(cli.json(*match, *how)["id"]) for how in (["--sandbox"], []))
    assert moves_by_game(inside) == moves_by_game(outside)
    measure = ("bot", "measure", "mine/bot.py:MyBot", "--games", 4, "--seed", 1)
    assert len({cli.json(*measure, *how)["bots"][0]["mean_shots"] for how in (["--sandbox"], [])}) == 1


def test_a_folder_of_entries_plays_with_the_files_that_it_started_with(cli):
    (handin := cli.folder / "handin").mkdir()
    (handin / "Ада Квилл").mkdir()
    (handin / "__MACOSX").mkdir()
    echo_bot(
        cli,
        "handin/Ада Квилл/bot",
        start="assert open('data.txt').read() == 'beside'",
        each="time.sleep(0.002)",
    )
    cli.write("handin/Ада Квилл/data.txt", "beside")
    cli.write("handin/README.txt", "no entry")
    echo_bot(cli, "boris")
    version = version_of({"boris.py": (cli.folder / "boris.py").read_bytes()})
    shutil.make_archive(handin / "boris", "zip", cli.folder, "boris.py")
    cli.write("handin/vera.c", "int main() { return missing; }")
    cup = f"bots = ['handin/*']\ngames = 20\nrules = '{small_rules(cli)}'\n"
    said = cli.error("tournament", "run", cli.write("cup.toml", cup))
    assert "cannot start vera" in said and "missing" in said

    running, tournament = cli.begin("tournament", "run", cli.write("cup.toml", cup + "on_broken = 'forfeit'"))
    until(lambda: cli.json("game", "list")["games"])
    running.terminate()
    running.wait()
    shutil.rmtree(handin)
    shutil.rmtree(cli.folder / "home/builds")
    report = cli.json("tournament", "resume", tournament)
    standings = {row["bot"]: row for row in report["standings"]}
    (pseudonym,) = standings.keys() - {"boris", "vera"}
    assert "kvill" not in pseudonym and report["games"] == 20
    assert standings["boris"]["version"] == version and standings["vera"]["withdrawn"]
    assert {end["reason"] for end in of_type(cli.history(tournament), "game_finished")} == {"fleet_destroyed"}


def test_a_pattern_that_matches_nothing_is_refused_with_its_line(cli):
    cup = cli.write("cup.toml", "games = 2\nbots = ['hunter', 'handin/*']")
    assert "line 2: there is no folder" in cli.error("tournament", "check", cup)
    (cli.folder / "handin").mkdir()
    assert "line 2: nothing in" in cli.error("tournament", "check", cup)


def test_a_sandbox_that_is_still_being_made_ends_with_a_killed_host(cli):
    (cli.folder / "bin").mkdir()
    stuck = cli.folder / cli.write("bin/bwrap", "#!/bin/sh\n[ $1 = --version ] || exec /bin/sleep 200\n")
    stuck.chmod(0o755)
    cli.run("bot", "new", "mybot")
    host = cli.spawn("bot", "check", "mybot", "--sandbox", PATH=f"{stuck.parent}:{cli.env['PATH']}")

    def started():
        found = psutil.process_iter(["name", "ppid"])  # It passes over one that has just ended.
        children = {one.info["name"]: one for one in found if one.info["ppid"] == host.pid}
        return {"sleep", "sh"} <= children.keys() and children["sleep"]

    def has_ended():
        try:
            return sandbox.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    sandbox = until(started)
    host.kill()
    until(has_ended)
