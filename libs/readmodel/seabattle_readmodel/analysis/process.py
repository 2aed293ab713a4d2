"""What an analysis's own process does."""

import os
import signal
from collections.abc import Sequence

from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry

from ..boards import events_of, setup_of
from .answers import Analysis


def analysis_of(history: Sequence[Entry], cpu_seconds: float) -> Analysis | None:
    """Analyse a finished game, or give None if the time runs out, which the budget of work should prevent."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before NumPy loads. More would take the other cores too.
    from .judging import analyse

    def stop(*_: object) -> None:
        raise TimeoutError

    events = [(entry.seq, event) for entry, event in GAME_EVENTS.decode_all(events_of(history, None)[1:])]
    signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        analysis = analyse(history[0].stream, setup_of(history), events)
        signal.setitimer(signal.ITIMER_PROF, 0)
    except TimeoutError:
        return None
    return analysis
