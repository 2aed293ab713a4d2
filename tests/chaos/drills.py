"""One fault at a time, for the promises that name a number of seconds."""

import signal
import time

from tests.support.waiting import until

_HOLDERS = "SELECT count(DISTINCT holder) FROM partitions WHERE partition >= 0"
_BUSIEST = "SELECT holder FROM partitions WHERE partition >= 0 ORDER BY position DESC LIMIT 1"
_SCHEDULED = "SELECT position FROM partitions WHERE partition = -1"


def run(battle):
    """Yields what does not hold."""
    for name, number in (("killed", signal.SIGKILL), ("frozen", signal.SIGSTOP)):
        until(lambda: battle.query(_HOLDERS) == 2)
        battle.await_progress()
        holder = battle.query(_BUSIEST)
        referee, began = battle.at_work("referee"), time.monotonic()
        battle.processes[referee].send_signal(number)
        until(lambda holder=holder: battle.query(_BUSIEST) not in (holder, None))
        battle.await_progress()
        yield from _timed(f"a {name} referee's games went on", began, 15)
        if name == "killed":
            battle.start(referee)
        battle.processes[referee].send_signal(signal.SIGCONT)
        battle.await_services()

    director, began = battle.at_work("director"), time.monotonic()
    battle.processes[director].kill()
    battle.processes[director].wait()
    before = battle.query(_SCHEDULED)
    until(lambda: battle.query(_SCHEDULED) > before)
    yield from _timed("the spare director took over", began, 15)
    battle.start(director)

    for kind in ("referee", "director", "query"):
        battle.await_services()
        name, began = battle.at_work(kind), time.monotonic()
        battle.processes[name].terminate()
        if battle.processes[name].wait(60) or '"stopped"' not in battle.arena.log(name).splitlines()[-1]:
            yield f"the {kind} did not stop cleanly"
        yield from _timed(f"SIGTERM stopped the {kind}", began, 5)
        battle.start(name)
    battle.await_services()


def _timed(what, began, most):
    seconds = time.monotonic() - began
    print(f"{what} after {seconds:.1f} s", flush=True)
    if seconds > most:
        yield f"{what} only after {seconds:.1f} s"
