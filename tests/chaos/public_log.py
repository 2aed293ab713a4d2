"""Keeps every checkpoint that the query services publish, and checks that no two disagree."""

import io
import threading
from contextlib import contextmanager, suppress

import httpx

from seabattle_protocol.hashing import canonical
from seabattle_protocol.public_log.tiles import bundles_between, unbundled
from tests.support.public_log import disagreeing
from tests.support.waiting import until

_DUE = """
    SELECT (SELECT count(*) FROM streams WHERE NOT open) + (SELECT count(*) FROM tournaments)
        + (SELECT count(*) FROM events WHERE type = 'contest_signed')
"""


@contextmanager
def checkpoints_seen(battle):
    notes, stop = set(), threading.Event()

    def collect(service):
        while not stop.wait(0.2):
            with suppress(httpx.HTTPError):
                notes.add(battle.arena.get("/log/checkpoint", service, timeout=2).raise_for_status().text)

    until(lambda: battle.arena.get("/log/checkpoint", "query1").is_success)
    _watch(battle).check_returncode()
    threads = [threading.Thread(target=collect, args=[f"query{number}"]) for number in (1, 2)]
    for thread in threads:
        thread.start()
    try:
        yield notes
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _watch(battle):
    return battle.cli.run(
        "audit", "watch", battle.arena.url_of("query1"), "--state", "seen", "--once", code=None
    )


def check(battle, notes, receipts):
    """Yields what does not hold, once the tournaments are over."""
    due, get = battle.query(_DUE), battle.arena.get
    until(lambda: battle.query("SELECT size FROM public_checkpoint") >= due)
    last = get("/log/checkpoint", "query1").text
    bundles = bundles_between(0, int(last.split("\n")[1]))
    leaves = [
        leaf
        for one in bundles
        for leaf in unbundled(io.BytesIO(get(f"/log/tile/{one.path}", "query2").content))
    ]
    print(f"the public log has {len(leaves):,} leaves, and {len(notes):,} of its checkpoints were seen")
    if len(notes) < 2:
        yield "the public log was not seen to grow"
    if wrong := disagreeing({*notes, last}, leaves):
        yield f"{len(wrong)} published checkpoints disagree with the public log"
    if not due == len(leaves) == len(set(leaves)) or not set(map(canonical, receipts)) <= set(leaves):
        yield "the public log does not have each receipt, start and signature exactly once"
    if (watched := _watch(battle)).returncode or "not ended" in watched.stdout:
        yield f"audit watch says: {watched.stdout}{watched.stderr}"
