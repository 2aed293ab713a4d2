"""An arena as a class of 40 leaves it: long names, forfeits, byes, faults, and tournaments in each state."""

import json
import signal
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.services import RunningArena, running_arena
from tests.support.timings import SHORT_OVERTIME
from tests.support.waiting import until

NAMES = [f"informatics-2030-group-b-student-{number:07}" for number in range(1, 41)]
_STUDENTS = [f"{name}={'hunter' if place % 3 else 'random'}" for place, name in enumerate(NAMES)]
_FAULTS = {
    "sleeper": "if shots == 2: time.sleep(60)",
    "crasher": "if shots == 2: sys.exit(1)",
    "repeater": "if shots: answer = json.dumps({'type': 'fire', 'cell': [0, 0]})",
}


@dataclass
class Classroom:
    arena: RunningArena
    swiss: dict
    knockout: dict
    faults: dict
    stopped: str
    running: list[str]

    def games(self, **filters):
        return self.arena.json("/api/games", **filters)["games"]


def cup_file(cli, title, bots, **settings):
    keys = {"title": title, "bots": bots, "rules": small_rules(cli), "seed": 1} | settings
    text = "\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
    return cli.write("cup.toml", text.encode())


def begin_held(arena, title, gate):
    """Two of its games are live, and stay so until the file `gate` is made. Gives its process and its id."""
    cli = arena.cli
    slow = echo_bot(cli, gate, each=f"while shots == 3 and not os.path.exists({gate!r}): time.sleep(0.05)")
    file = cup_file(cli, title, [slow, *_STUDENTS[:2]], games=1, capacity=2, move_ms=86_400_000)
    process, cup = cli.begin("tournament", "run", file)

    def is_held():
        games = arena.json("/api/games", tournament=cup)["games"]
        return sorted(game["reason"] or "" for game in games) == ["", "", "fleet_destroyed"]

    until(is_held)
    return process, cup


@contextmanager
def open_classroom(folder):
    with running_arena(SHORT_OVERTIME, folder, ["all"]) as arena:
        cli = arena.cli

        def run(*args, **settings):
            report = cli.json("tournament", "run", cup_file(cli, *args, **settings))
            until(lambda: arena.json(f"/api/tournaments/{report['id']}") == report)
            return report

        cli.run("bot", "add", "absent")
        swiss = run(
            "Осенний турнир",
            [*_STUDENTS, "@absent"],
            format="swiss",
            rounds=3,
            games=2,
            wait_ms=0,
            bye="full",
        )
        knockout = run("Кубок", _STUDENTS, format="knockout", games=2)
        careless = [echo_bot(cli, name, each=habit) for name, habit in _FAULTS.items()]
        rules = [small_rules(cli), "flying-dutchman"]
        faults = run("Ошибки", ["hunter", *careless], format="gauntlet", games=1, move_ms=700, rules=rules)
        running = [
            begin_held(arena, title, gate)[1] for title, gate in (("Утро", "early"), ("Вечер", "late"))
        ]
        process, stopped = begin_held(arena, "Прерванный", "halted")
        process.send_signal(signal.SIGINT)
        process.wait()
        yield Classroom(arena, swiss, knockout, faults, stopped, running)
