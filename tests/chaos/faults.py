"""The faults. Each strikes, lasts a while and is put right. Three may be under way at once."""

import math
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

from tests.chaos.battle import BOTS, RUNNERS
from tests.support.servers import management
from tests.support.waiting import until

_WAVE = 7
_CUT = "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE application_name = 'seabattle'"
# A command takes the lease before it needs the broker, so only a hello shows that it has started.
_HOSTED = """
    SELECT count(*) FROM leases JOIN hellos ON account LIKE name || '.%'
    WHERE name = 'run.{}' AND renewed - since > 3000 AND renewed > {}
"""


def _process_of(battle, target):
    return {"bot": "victim", "runner": "runner", "host": "host"}.get(target) or battle.at_work(target)


def _stop(number, target, battle, random):
    name = _process_of(battle, target)
    battle.processes[name].send_signal(number)
    battle.processes[name].wait(120)
    time.sleep(random.uniform(0, 3))
    battle.start(name)
    if name in RUNNERS:
        until(partial(_runner_is_back, battle, name), 180)
    elif name != "victim":
        until(lambda: battle.arena.is_ready(name), 180)


def _runner_is_back(battle, name):
    """A command that finds its servers down says so and exits, and its user tries again."""
    if battle.processes[name].poll() is not None:
        battle.start(name)
    return battle.query(_HOSTED.format(battle.tournaments[name], int(time.time() * 1000) - 300))


def _freeze(target, battle, random):
    process = battle.processes[_process_of(battle, target)]
    process.send_signal(signal.SIGSTOP)
    time.sleep(random.uniform(1, 10))
    process.send_signal(signal.SIGCONT)


def _replace_frozen(target, battle, random):
    """Another process resumes the tournament, and then the first one wakes."""
    first = battle.processes[target]
    first.send_signal(signal.SIGSTOP)
    lapsed = f"SELECT renewed + 5500 FROM leases WHERE name = 'run.{battle.tournaments[target]}'"
    until(lambda: (battle.query(lapsed) or math.inf) < time.time() * 1000, 180)
    battle.start(target)
    until(partial(_runner_is_back, battle, target), 180)
    first.send_signal(signal.SIGCONT)
    first.wait(180)


def _kill_both_gateways(battle, random):
    """For longer than a move may take, so their bot has nowhere to go."""
    both = ("gateway1", "gateway2")
    for name in both:
        battle.processes[name].kill()
        battle.processes[name].wait(120)
    time.sleep(random.uniform(3, 8))
    for name in both:
        battle.start(name)
    until(lambda: all(map(battle.arena.is_ready, both)), 180)


def _server(act, target, battle, random):
    server = getattr(battle.stack, target.lower())
    getattr(server, act)()
    time.sleep(random.uniform(1, 10) if act == "freeze" else random.uniform(0, 2))
    server.start()


def _cut_postgres(battle, random):
    assert battle.query(_CUT)


def _cut_rabbitmq(battle, random):
    users = ["seabattle", "seabattle.gateway", *(f"bot.{name}" for name in BOTS)]
    with management(battle.cli.env) as api:
        for user in random.sample(users, random.randint(1, len(users))):
            api.delete(f"/connections/username/{user}").raise_for_status()


def _memory_alarm(battle, random):
    battle.stack.rabbitmq.ctl("set_vm_memory_high_watermark", "0")
    time.sleep(random.uniform(3, 12))
    battle.stack.rabbitmq.ctl("set_vm_memory_high_watermark", "0.6")


# Each fault's name, with its target and what it does.
FAULTS = {
    "memory alarm": ("RabbitMQ", _memory_alarm),
    "cut RabbitMQ's connections": ("RabbitMQ", _cut_rabbitmq),
    "cut Postgres's connections": ("Postgres", _cut_postgres),
    "replace frozen host": ("host", partial(_replace_frozen, "host")),
    "kill both gateways": ("gateway", _kill_both_gateways),
    "interrupt host": ("host", partial(_stop, signal.SIGINT, "host")),
}
for _target in ("referee", "director", "query", "gateway", "worker", "bot", *RUNNERS):
    FAULTS[f"kill {_target}"] = _target, partial(_stop, signal.SIGKILL, _target)
    FAULTS[f"freeze {_target}"] = _target, partial(_freeze, _target)
for _target in ("referee", "director", "gateway"):
    FAULTS[f"restart {_target}"] = _target, partial(_stop, signal.SIGTERM, _target)
for _target in ("RabbitMQ", "Postgres"):
    for _name, _act in (("kill", "kill"), ("freeze", "freeze"), ("restart", "stop")):
        FAULTS[f"{_name} {_target}"] = _target, partial(_server, _act, _target)


def rain(battle, count, seed, only=None):
    """Every kind of fault in turn, shuffled. Gives their names."""
    random, kinds, plan = Random(seed), only or list(FAULTS), []
    while len(plan) < count:
        plan += random.sample(kinds, len(kinds))
    locks = {target: threading.Lock() for target, _ in FAULTS.values()}

    def strike(number, name):
        target, fault = FAULTS[name]
        with locks[target]:
            print(f"{time.strftime('%H:%M:%S')} {number:>4}  {name}\n", end="", flush=True)
            fault(battle, Random(f"{seed}/{number}"))
            battle.await_progress()
        return name

    done, wave = [], 1 if only else _WAVE
    with ThreadPoolExecutor(3) as threads:
        for start in range(0, count, wave):
            done += threads.map(strike, range(start + 1, count + 1), plan[start : start + wave])
            # A recovery gives remote bots ten seconds of grace, and some faults must find them without it.
            time.sleep(random.uniform(0, 4 if only else 12))
    return done
