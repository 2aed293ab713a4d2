"""One process that plays many games: who opts in, what each game is charged, and what a failure costs."""

import json
import os
import re
import textwrap
from collections import defaultdict
from statistics import median

import psutil
import pytest

from tests.support.cli import Cli, of_type
from tests.support.programs_of_bots import echo_bot, endings, hello, moves_by_game, small_rules
from tests.support.timings import SHORT_LEASE, SHORT_OVERTIME
from tests.support.waiting import until

PLAYED_OUT = "fleet_destroyed"
TINY = "width = 3\nheight = 3\nfleet = [{size = 2}]"
RECORD = 'open("heard", "a").write(json.dumps([os.getpid(), prompt]) + "\\n")'
RESIGN = 'answer = json.dumps({"type": "resign"})'
SEEN_THE_FLEETS = 'prompt["want"] == "fire"'


def shared_bot(cli, games_at_once=6, *, start="", **habits):
    return echo_bot(cli, start=f"{hello(games_at_once=games_at_once)}\n{textwrap.dedent(start)}", **habits)


def match(cli, bot, *options, games=6, rules=None, rival="random"):
    rules = cli.write("tiny.toml", rules) if rules else small_rules(cli)
    return cli.json("match", bot, rival, "--rules", rules, "--games", games, "--seed", 1, *options)["id"]


def failures(cli, tournament):
    return {
        number: reason for number, (_, reason) in endings(cli, tournament).items() if reason != PLAYED_OUT
    }


def heard(cli):
    lines = defaultdict(list)
    for pid, message in map(json.loads, (cli.folder / "heard").read_text().splitlines()):
        lines[pid].append(message)
    return list(lines.values())


def most_open(messages):
    playing, most = set(), 0
    for message in messages:
        (playing.add if message["type"] == "prompt" else playing.remove)(message["game"])
        most = max(most, len(playing))
    return most


def charges(cli, tournament):
    events = of_type(cli.history(tournament), "shot_fired", "fleet_placed")
    return [event["elapsed_ms"] for event in events if event["seat"] == 0]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], [5]),
        (["--capacity", 2], [2]),
        (["--capacity", 10], [5, 5]),
        (["--games-at-once", 3], [3]),
        (["--games-at-once", 1, "--capacity", 2], [1, 1]),
    ],
)
def test_a_process_gets_as_many_games_as_it_offers_within_the_caps(cli, options, expected):
    tournament = match(cli, shared_bot(cli, 5, each=RECORD, over=RECORD), *options, games=30, rules=TINY)
    assert [most_open(messages) for messages in heard(cli)] == expected
    assert sum(len(of_type(messages, "game_over")) for messages in heard(cli)) == 30
    assert not failures(cli, tournament) and not of_type(cli.history(tournament), "command_rejected")


def test_a_new_game_waits_until_the_process_has_heard_an_old_one_end(cli):
    rival = echo_bot(cli, "rival", start=hello(games_at_once=10), each=RESIGN)
    match(cli, shared_bot(cli, 10, each=RECORD, over=f"time.sleep(0.01); {RECORD}"), games=30, rival=rival)
    assert [most_open(messages) for messages in heard(cli)] == [10]


def test_a_tournaments_cap_is_forecast_and_outlasts_a_restart(cli):
    cli.env |= SHORT_LEASE
    bots = [
        shared_bot(cli, each=f'{RECORD}\nwhile os.path.exists("hold"): time.sleep(0.01)', over=RECORD),
        "random",
    ]
    cup = cli.write("cup.toml", f'rules = "{small_rules(cli)}"\ngames = 8\ngames_at_once = 2\nbots = {bots}')
    assert [bot["capacity"] for bot in cli.json("tournament", "check", cup)["bots"]] == [2, 256]
    (cli.folder / "heard").unlink()
    cli.write("hold", "")
    process, tournament = cli.begin("tournament", "run", cup)
    until((cli.folder / "heard").exists)
    process.kill()
    process.wait()
    (cli.folder / "hold").unlink()
    assert cli.json("tournament", "resume", tournament)["games"] == 8
    assert most_open(heard(cli)[-1]) == 2


def test_a_hello_that_comes_after_a_slow_start_counts_too(cli):
    start = f"select.select([0], [], [])\n{hello(games_at_once=4)}"
    match(
        cli,
        echo_bot(cli, start=f"import select\n{start}", each=f"time.sleep(0.003); {RECORD}", over=RECORD),
        games=16,
    )
    assert [most_open(messages) for messages in heard(cli)] == [4]


def test_two_such_programs_need_one_process_each_and_a_seed_repeats(cli):
    rival = echo_bot(cli, "rival", start=hello(games_at_once=9), each=RECORD)
    runs = [
        match(cli, shared_bot(cli, 9), *cap, games=12, rival=rival) for cap in ([], ["--games-at-once", 1])
    ]
    assert len(heard(cli)) == 2
    assert moves_by_game(cli.history(runs[0])) == moves_by_game(cli.history(runs[1]))


def test_a_bot_is_not_charged_for_the_prompts_ahead_in_its_pipe(cli):
    bot = shared_bot(cli, 12, each=f"time.sleep(0.05 * ({SEEN_THE_FLEETS} and prompt['turn'] < 6))")
    tournament = match(cli, bot, "--move-ms", 300, games=12, rules=TINY)
    assert not failures(cli, tournament) and max(charges(cli, tournament)) > 0


def test_nor_for_the_time_that_its_answers_wait_for_a_busy_host(cli):
    """The host is busy for 30 ms after each write, so every answer is there before it first looks."""
    busy = """
        import time, seabattle_cli
        from seabattle_runner.processes.prompt_writer import PromptWriter
        write = PromptWriter.write_prompts
        PromptWriter.write_prompts = lambda *given: [write(*given), time.sleep(0.03)][0]
        seabattle_cli.main()
    """
    command = ["match", echo_bot(cli), "random", "--rules", small_rules(cli), "--games", 1, "--json"]
    report = cli.finish(cli.spawn(cli.write("busy.py", busy), *command, program=["python"]))
    assert median(charges(cli, report["id"])) == 0


def test_nor_for_dealing_with_the_end_of_another_game(cli):
    bot = shared_bot(cli, 3, over="time.sleep(0.5)")
    assert not failures(cli, match(cli, bot, "--move-ms", 300, games=4))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The moves of each game when nothing fails."""
    with Cli(tmp_path_factory.mktemp("sound")) as cli:
        return moves_by_game(cli.history(match(cli, shared_bot(cli))))


@pytest.mark.parametrize(
    ("fault", "reason", "processes"),
    [
        pytest.param('sys.exit("out of powder")', "crashed", 2, id="exits"),
        pytest.param("os.kill(os.getpid(), 11)", "crashed", 2, id="is killed"),
        pytest.param("while True: pass", "timeout", 2, id="spins"),
        pytest.param("time.sleep(600)", "timeout", 2, id="sleeps"),
        pytest.param("time.sleep(1)", "timeout", 1, id="answers late"),
        pytest.param("continue", "timeout", 2, id="skips a prompt"),
        pytest.param(RESIGN, "resigned", 1, id="resigns"),
    ],
)
def test_one_games_failure_costs_the_others_nothing(cli, sound, fault, reason, processes):
    if processes > 1:  # The one that answers late needs its overtime.
        cli.env |= SHORT_OVERTIME
    # Only an answer that names its game can show that one before it is missing.
    named = 'answer = json.dumps(prompt["suggestion"] | {"game": prompt["game"]})\n' * (fault == "continue")
    each = f"{RECORD}\n{named}if number == 3 and prompt['turn'] > 4:\n    {fault}"
    tournament = match(cli, shared_bot(cli, each=each), "--move-ms", 400)
    played = moves_by_game(history := cli.history(tournament))
    assert failures(cli, tournament) == {3: reason} and not of_type(history, "command_rejected")
    assert played | {"3": None} == sound | {"3": None}
    assert len(heard(cli)) <= processes
    for messages in heard(cli):
        told = defaultdict(list)
        for message in messages:
            told[message["game"]] += [event["seq"] for event in message["events"]]
        assert all(seqs == list(range(1, len(seqs) + 1)) for seqs in told.values())
    if "powder" in fault:
        assert "out of powder" in cli.out("game", "log", f"{tournament}-3", "mine")


@pytest.mark.parametrize(
    "each",
    [
        pytest.param("sys.stderr.write('.'); time.sleep(600 if late else 0.006)", id="prompted one by one"),
        pytest.param(
            "answer = answer[:-1] + ',\"game\":\"%s\"}' % prompt['game']\nif late: continue", id="a skip"
        ),
    ],
)
def test_the_clock_runs_while_other_prompts_wait_to_be_written(cli, each):
    """Other games end and begin while the one is late."""
    cli.env |= SHORT_OVERTIME
    bot = shared_bot(cli, 3, each=f"late = number == 2 and prompt['turn'] > 6\n{each}")
    assert failures(cli, match(cli, bot, "--move-ms", 200, games=40 if "continue" in each else 4)) == {
        2: "timeout"
    }


def test_a_crash_at_a_first_prompt_costs_only_that_game(cli):
    assert failures(cli, match(cli, shared_bot(cli, each="assert number not in (1, 4)"))) == {
        1: "crashed",
        4: "crashed",
    }


def test_a_crash_at_the_end_of_a_game_costs_none(cli):
    assert not failures(cli, match(cli, shared_bot(cli, over="time.sleep(0.05); sys.exit(1)")))


def test_a_hang_at_the_end_of_a_game_costs_none(cli):
    impatient = """
        import seabattle_cli, seabattle_runner.processes.prompt_writer as writer
        writer.FINISH_SECONDS = 0.3
        seabattle_cli.main()
    """
    # Hundreds end at once, and must not add their allowances up.
    bot = shared_bot(cli, 900, over="time.sleep(600)")
    command = [
        "match",
        bot,
        echo_bot(cli, "rival", start=hello(games_at_once=900), each=RESIGN),
        "--games",
        901,
    ]
    report = cli.finish(
        cli.spawn(cli.write("impatient.py", impatient), *command, "--json", program=["python"])
    )
    assert set(endings(cli, report["id"]).values()) == {("rival", "resigned")}


def test_a_bot_gains_no_time_by_exiting_between_its_moves(cli):
    """Only the first process to take a game up has time to read its history."""
    each = f"""
        time.sleep(0.6 * ({SEEN_THE_FLEETS}))
        print(answer, flush=True)
        break
    """
    tournament = match(cli, shared_bot(cli, each=each), "--move-ms", 300, games=1)
    assert failures(cli, tournament)[1] in ("timeout", "crashed") and len(charges(cli, tournament)) <= 2


def logs_of(cli, tournament, games=6, bot="mine"):
    folder = cli.folder / "home/runs" / tournament
    return {
        number: (folder / f"{tournament}-{number}.{bot}.log").read_text() for number in range(1, games + 1)
    }


@pytest.mark.parametrize(
    ("each", "over"),
    [
        pytest.param('print(f"<{number}>")', "", id="on standard output"),
        pytest.param(
            *['sys.stderr.write("in %s: <%s>\\n" % (prompt["game"], prompt["game"][-1]))'] * 2,
            id="that name it",
        ),
        pytest.param(
            *['print(json.dumps(dict(type="log", game=prompt["game"], text="<%s>" % prompt["game"][-1])))']
            * 2,
            id="as log lines",
        ),
    ],
)
def test_lines_go_to_the_log_of_their_game(cli, each, over):
    tournament = match(cli, shared_bot(cli, each=each, over=over))
    moves = moves_by_game(cli.history(tournament))
    for number, log in logs_of(cli, tournament).items():
        assert re.findall(r"<(\d)>", log) == [str(number)] * (len(moves[str(number)][0]) + bool(over))


def test_a_slow_bots_standard_error_goes_to_the_right_game_too(cli):
    each = """
        sys.stderr.write(f"<{number}:{prompt['turn']}>")
        time.sleep(0.006)
        sys.stderr.write(f"<{number}:{prompt['turn']}>")
    """
    for number, log in logs_of(cli, match(cli, shared_bot(cli, each=each))).items():
        assert {int(game) for game, turn in re.findall(r"<(\d):(\d+)>", log) if int(turn) > 10} == {number}


CLASS = """
    import logging, os, sys
    from seabattle_sdk import Bot
    logging.basicConfig()

    class Mine(Bot):
        games_at_once = 6

        def place_fleet(self, view):
            self.name, self.left = os.urandom(4).hex(), view.unfired[::-1]
            self.fate = ["hang", "raise", "ask", None, None, None][len(os.listdir("games"))]
            open(f"games/{self.name}", "w").write(str(os.getpid()))
            return super().place_fleet(view)

        def fire(self, view):
            print(f"<{self.name}>", "цель", end="", file=sys.stderr if len(self.left) % 2 else None)
            logging.warning("<%s>", self.name)
            if self.fate == "ask":
                input()
            while self.fate == "hang":
                try:
                    pass
                except Exception:
                    pass
            return self.left.pop() if self.fate is None else 1 / 0

        def game_over(self, view):
            print(f"<{self.name}> is over")
"""


def test_a_class_keeps_its_other_games_instances_and_logs_when_one_hangs_or_raises(cli):
    (cli.folder / "games").mkdir()
    tournament = match(cli, f"{cli.write('mine.py', CLASS)}:Mine", "--move-ms", 300)
    assert failures(cli, tournament) == {1: "timeout", 2: "crashed", 3: "crashed"}
    assert len({path.read_text() for path in (cli.folder / "games").iterdir()}) == 1
    logs = logs_of(cli, tournament)
    assert all(
        len(set(re.findall(r"<\w{8}>", log))) == 1 and "цель" in log and "is over" in log
        for log in logs.values()
    )
    assert "in fire" in logs[1] and "ran out here" in logs[1] and "ZeroDivisionError" in logs[2]
    assert all("WARNING:root" in log for log in logs.values()) and "EOFError" in logs[3]


@pytest.mark.parametrize(("seconds", "remembers"), [(0.5, True), (600, False)])
def test_a_late_class_leaves_no_half_built_table_to_its_other_games(cli, seconds, remembers):
    source = f"""
        import os, time
        from seabattle_sdk import Bot
        TABLE = []
        class Mine(Bot):
            games_at_once = 6
            def fire(self, view):
                if {remembers}:
                    self.latest = view
                if not TABLE:
                    TABLE.append(0)
                    if not os.path.exists("slow"):
                        os.mkdir("slow")
                        while time.process_time() < {seconds} > 1: pass
                        time.sleep({seconds})
                    TABLE.append(1)
                return view.unfired[TABLE[1] - 1]
    """
    tournament = match(cli, f"{cli.write('mine.py', source)}:Mine", "--move-ms", 200)
    assert list(failures(cli, tournament).values()) == ["timeout"]


@pytest.mark.parametrize(("base", "capacity"), [("Admiral", 1), ("Hunter", 1), ("Bot", 1), ("Shared", 7)])
def test_a_subclass_of_a_built_in_must_opt_in_itself(cli, base, capacity):
    source = f"""
        from seabattle_bots import Admiral, Hunter
        from seabattle_sdk import Bot
        class Shared(Hunter): games_at_once = 7
        class Mine({base}): pass
    """
    cup = cli.write("cup.toml", f"bots = ['{cli.write('mine.py', source)}:Mine', 'random']")
    assert cli.json("tournament", "check", cup)["bots"][0]["capacity"] == capacity


def test_the_admiral_takes_a_process_for_each_core_and_no_more(cli):
    process, _ = cli.begin("match", "admiral", "random", "--games", 10_000, "--capacity", 3 * os.cpu_count())
    until(lambda: cli.json("game", "list", "--reason", "fleet_destroyed")["games"])
    children = psutil.Process(process.pid).children()
    assert sum("Admiral" in child.cmdline()[-1] for child in children) == os.cpu_count()


def test_a_bot_may_do_without_parts_of_a_prompt(cli):
    start = hello(omit=["view", "rules", "events", "a later field"])
    assert not failures(cli, match(cli, echo_bot(cli, start=start, each=RECORD), games=1))
    fields = {field for prompt in heard(cli)[0] for field in prompt}
    assert fields == {"type", "game", "turn", "seat", "want", "time_ms", "events", "suggestion", "seed"}


@pytest.mark.parametrize("given", [0, "8", 2.5, True, 5000])
def test_a_wrong_number_of_games_is_named(cli, given):
    source = f"import seabattle_sdk\nclass Mine(seabattle_sdk.Bot): games_at_once = {given!r}"
    error = cli.error("match", f"{cli.write('mine.py', source)}:Mine", "random")
    assert f"games_at_once must be a whole number from 1 to 4,096, not {json.dumps(given)}" in error


IN_ORDER = 'answer = json.dumps({{"type": "fire", "cell": {}.pop()}}) if prompt["want"] == "fire" else answer'
CELLS = "[[x, y] for x in range(5) for y in range(5)]"


@pytest.mark.parametrize(
    ("each", "code", "words"),
    [
        pytest.param("", 0, r"ok    6 games at once: 6 place_fleet.*\nmine is ready", id="sound"),
        pytest.param(
            "if prompt['want'] == 'place_fleet': game = prompt['game']\nassert game == prompt['game']",
            1,
            r"FAIL  6 games at once.*crashed.*mix its games up(?s:.*)AssertionError",
            id="mixes them up",
        ),
        pytest.param(
            "free = [[x, y] for y in range(5) for x in range(5) if prompt['view']['enemy'][y][x] == '.']\n"
            + IN_ORDER.format("[free[shots % len(free)]]"),
            0,
            "warn  it makes other moves beside other games",
            id="plays worse",
        ),
        pytest.param(
            f"if prompt['want'] == 'place_fleet': left[number] = {CELLS}\n" + IN_ORDER.format("left[number]"),
            0,
            "warn  a new process could not take a game up in the middle: it crashed",
            id="cannot take one up",
        ),
    ],
)
def test_bot_check_plays_several_games_at_once(cli, each, code, words):
    bot = shared_bot(cli, start="left = {}", each=each)
    said = cli.out("bot", "check", bot, "--rules", small_rules(cli), code=code)
    assert re.search(words, said), said
