"""A match's lead, split into firing and hiding."""

import textwrap

import pytest

from tests.support.programs_of_bots import echo_bot, small_rules

pytestmark = pytest.mark.slow

# With boats alone, `Sweeper` needs as many shots as the last boat's place in reading order.
BOATS = "width = 6\nheight = 6\nfleet = [{ size = 1, count = 2 }]"
BOTS = """
    from seabattle_bots import Hunter
    from seabattle_sdk import Bot

    class Sweeper(Bot):
        games_at_once = 64

        def fire(self, view):
            return view.unfired[0]

        def place_fleet(self, view):
            return [[(self.random.randrange(6), 0)], [(self.random.randrange(6), 2)]]

    class LowSweeper(Sweeper):
        games_at_once = 64

        def place_fleet(self, view):
            return [[(x, y + 2)] for [(x, y)] in super().place_fleet(view)]

    class TwoWays(Bot):
        games_at_once = 64
        end = None

        def fire(self, view):
            self.end = self.random.choice([0, -1]) if self.end is None else self.end
            return view.unfired[self.end]

        def place_fleet(self, view):
            return [[(self.random.randrange(6), y)] for y in (0, 5)]

    class MiddleTwoWays(TwoWays):
        games_at_once = 64

        def place_fleet(self, view):
            return [[(self.random.randrange(2), 2)], [(4 + self.random.randrange(2), 3)]]

    class Packed(Hunter):
        games_at_once = 64

        def place_fleet(self, view):
            spans = [(0, 4, 0), (5, 2, 0), (8, 2, 0), (0, 3, 2), (4, 3, 2)]
            ships = [[(x + step, y) for step in range(size)] for x, size, y in spans]
            places = [[(x, y)] for x in range(0, 10, 2) for y in (5, 7, 9)]
            return ships + self.random.sample(places, 4)
"""
# The command itself is forked, so only the processes that it starts run this.
NOTES_A_SPLIT = """
    import atexit, sys
    atexit.register(lambda: "seabattle_bots.imitation" in sys.modules and open("split-aside", "w").close())
"""


def split_of(cli, *args):
    cli.write("bots.py", textwrap.dedent(BOTS))
    return cli.json("tournament", "split", cli.json("match", *args, "--seed", 1)["id"])


def holds(part, value):
    return part["low"] <= value <= part["high"]


def test_hiding_where_one_shooter_looks_last_is_no_firing(cli):
    """To a shooter without habits these fleets are all alike."""
    bots = "low=bots.py:LowSweeper", "high=bots.py:Sweeper"
    split = split_of(cli, *bots, "--rules", cli.write("boats.toml", BOATS), "--games", 60)
    assert (split["bot"], split["rival"], split["games"]) == ("low", "high", 60)
    assert holds(split["hiding"], 12) and split["hiding"]["low"] > 6 and holds(split["firing"], 0)


def test_a_habit_that_changes_from_game_to_game_is_imitated(cli):
    bots = "ends=bots.py:TwoWays", "middle=bots.py:MiddleTwoWays"
    split = split_of(cli, *bots, "--rules", cli.write("boats.toml", BOATS), "--games", 100)
    # It is truly 10, but no game lasts long enough to show the order of a sweep's last cells.
    assert 5 < split["hiding"]["mean"] < 10 and abs(split["firing"]["mean"]) < 3


def test_packing_is_hiding(cli):
    split = split_of(cli, "hunter", "packed=bots.py:Packed", "--games", 120)
    assert split["hiding"]["high"] < 0 and holds(split["firing"], 0)
    assert split["lead"]["mean"] == pytest.approx(split["firing"]["mean"] + split["hiding"]["mean"], abs=0.02)


def test_the_lead_counts_the_shots_that_the_loser_never_fired(cli):
    """`bot measure` has 60.5 and 95.9 for these two."""
    split = split_of(cli, "hunter", "random", "--games", 60)
    assert split["firing"]["mean"] == pytest.approx(35.4, abs=5) and holds(split["hiding"], 0)


def test_the_report_has_it_and_a_seed_repeats(cli):
    match = "match", "hunter", "random", "--rules", small_rules(cli), "--games", 210, "--seed", 2
    first, again = (cli.out(*match) for _ in range(2))
    name, table = (
        first.partition(":")[0],
        first[first.index("hunter's estimated lead") : first.index("For all")],
    )
    assert "over 200 games" in table and "hunter fires better" in table and table in again
    assert first.endswith(f"For all 210 games: seabattle tournament split {name}\n")
    assert cli.out("tournament", "status", name) == first
    assert cli.json("tournament", "split", name)["games"] == 210


def test_a_long_match_is_split_beside_its_later_games_with_the_same_result(cli):
    rules = cli.write("boats.toml", BOATS)
    (cli.folder / "site").mkdir()
    cli.write("site/sitecustomize.py", NOTES_A_SPLIT)
    match = "match", "hunter", "random", "--rules", rules, "--games", 400, "--seed", 2
    report = cli.out(*match, PYTHONPATH=str(cli.folder / "site"))
    assert "over 200 games" in report and (cli.folder / "split-aside").exists()
    assert cli.out("tournament", "status", report.partition(":")[0]) == report


def test_only_races_that_were_run_to_the_end_count(cli):
    quitter = echo_bot(cli, each='if number <= 3 and shots == 2: answer = json.dumps({"type": "resign"})')
    rules = [small_rules(cli), "salvo", "salvo:rounds=2"]
    file = cli.write("cup.toml", f'rules = {rules}\ngames = 8\nbots = ["{quitter}", "hunter"]')
    assert cli.json("tournament", "split", cli.json("tournament", "run", file)["id"])["games"] == 14


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--games", 9], "needs 10 games that were played out, and has 9"),
        (["--games", 2, "--rules", "flying-dutchman"], "no ship moves"),
    ],
)
def test_a_match_without_one_says_why(cli, options, why):
    report = cli.out("match", "hunter", "random", *options)
    assert why in report and why in cli.error("tournament", "split", report.partition(":")[0])


def test_a_tournament_of_three_has_none(cli):
    file = cli.write("cup.toml", 'games = 1\nbots = ["hunter", "random", "anna=hunter"]')
    report = cli.out("tournament", "run", file)
    assert "hiding" not in report
    assert "it has 3 bots" in cli.error("tournament", "split", report.partition(":")[0])
