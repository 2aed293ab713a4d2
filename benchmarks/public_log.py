"""What the public log costs the full path, how soon it has a receipt, and how it fares with a million."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import md5
from io import BytesIO
from random import Random
from statistics import median, quantiles

from benchmarks.rig import Rig, private_rig, rate, timed
from benchmarks.table import at_least, at_most, row
from seabattle_protocol.hashing import canonical
from seabattle_protocol.public_log.checkpoints import read_checkpoint
from seabattle_protocol.public_log.tiles import bundles_between, unbundled
from seabattle_protocol.public_log.tree import root_by_path
from seabattle_stack.daemon import wait_until

_PAIRS = 15
_LEAVES = 1_000_000
_DUE = "SELECT count(*) FILTER (WHERE NOT open) + count(*) FILTER (WHERE partition = -1) FROM streams"
# Games that are only an end and a receipt, in a partition that no referee or projection has seen.
_OLD_GAMES = f"""
    WITH added AS (
        INSERT INTO events (partition, position, stream, seq, type, version, body)
        SELECT 99, 2 * n + seq - 2, 'old-' || n, seq, (ARRAY['game_finished', 'receipt'])[seq], 1,
            CASE seq WHEN 1 THEN '{{}}' ELSE format(
                '{{"game":"old-%s","hash":"%s","key":"%2$s","signature":"%2$s%2$s","type":"receipt"}}',
                n, repeat(md5(n::text), 2)
            ) END
        FROM generate_series(1, {_LEAVES}) AS n, generate_series(1, 2) AS seq
    )
    INSERT INTO partitions (partition, position, epoch, holder, expires)
    VALUES (99, {2 * _LEAVES}, 0, 'nobody', {2**62})
"""
_PROJECTED = f"""
    INSERT INTO checkpoints (projection, partition, position)
    SELECT DISTINCT projection, 99, {2 * _LEAVES} FROM checkpoints
"""


def run(_: Rig) -> None:
    with private_rig() as rig:
        rig.match("random", "hunter", "--games", 256)
        _delay(rig)
        _cost(rig)
        _a_million(rig)


def _size(rig: Rig) -> int:
    return read_checkpoint(rig.http.get(f"{rig.url()}/log/checkpoint").text).size


def _await_size(rig: Rig, size: int) -> None:
    if not wait_until(lambda: _size(rig) >= size, 1800):
        raise SystemExit("the public log does not catch up")


@contextmanager
def _without_the_log(rig: Rig) -> Iterator[None]:
    """Nothing turns it off, so its table is hidden, and the director's tries fail at their first read."""
    rig.sql("ALTER TABLE public_checkpoint RENAME TO hidden")
    yield
    rig.sql("ALTER TABLE hidden RENAME TO public_checkpoint")
    _await_size(rig, rig.sql(_DUE))


def _cost(rig: Rig) -> None:
    rates: dict[bool, list[float]] = {True: [], False: []}
    for pair in range(_PAIRS):
        for has_log in (pair % 2 == 0, pair % 2 == 1):
            if has_log:
                rates[True].append(rate(rig.full_path()))
                continue
            with _without_the_log(rig):
                rates[False].append(rate(rig.full_path()))
    for has_log, name in ((True, "full path"), (False, "full path, without the public log")):
        row(
            name,
            median(rates[has_log]),
            "moves/s",
            f"{min(rates[has_log]):,.0f} to {max(rates[has_log]):,.0f}",
        )
    ratios = [one / other for one, other in zip(rates[True], rates[False], strict=True)]
    low, middle, high = quantiles(ratios)
    at_least(f"with / without, median of pairs (quartiles {low:.3f}, {high:.3f})", middle, 0.97)


def _delay(rig: Rig) -> None:
    """During the full path, from a game's last event to the first checkpoint that is seen to have it."""
    first, seen = _size(rig), dict[int, float]()
    match = rig.start("match", "random", "hunter", "--games", 1000, "--capacity", 256, "--json")
    while not seen or max(seen) < first + 1002:
        seen.setdefault(_size(rig), time.time())
        time.sleep(0.05)
    export = map(json.loads, rig.run("audit", "export", json.loads(rig.finish(match))["id"]).splitlines())
    made = {event["hash"]: event["at"] / 1000 for event in export if "at" in event}
    bundles = (
        rig.http.get(f"{rig.url()}/log/tile/{one.path}").content for one in bundles_between(0, max(seen))
    )
    leaves = [json.loads(leaf) for bundle in bundles for leaf in unbundled(BytesIO(bundle))]
    delays = [
        next(at for size, at in seen.items() if size > index) - made[leaf["hash"]]
        for index, leaf in enumerate(leaves)
        if leaf["hash"] in made
    ]
    row("from a receipt to its checkpoint, median", median(delays), "s")
    at_most("from a receipt to its checkpoint, slowest", max(delays), 2, "s")


def _a_million(rig: Rig) -> None:
    size = _size(rig) + _LEAVES
    rig.sql(_PROJECTED)
    rig.sql(_OLD_GAMES)
    row("taking in old receipts", _LEAVES / timed(partial(_await_size, rig, size)), "a second")
    tables = "pg_total_relation_size('public_leaves') + pg_total_relation_size('public_tiles')"
    row("bytes for a leaf, with indexes", rig.sql(f"SELECT {tables}") / size)
    seconds = [
        timed(partial(_prove, rig, f"old-{number}")) for number in Random(0).sample(range(1, _LEAVES), 500)
    ]
    row("a game's proof over HTTP, fetched and checked, median", median(seconds) * 1000, "ms")
    at_most("the same, p95", quantiles(seconds, n=20)[-1] * 1000, 10, "ms")
    watch = partial(rig.run, "audit", "watch", rig.url(), "--state", "seen", "--once")
    row("audit watch: the first look", timed(watch), "s")
    row(
        "audit watch: a later one",
        timed(watch),
        "s",
        f"{(rig.folder / 'seen.leaves').stat().st_size / 1e6:.0f} MB",
    )


def _prove(rig: Rig, game: str) -> None:
    proof = rig.http.get(f"{rig.url()}/api/games/{game}/proof").json()
    digest = md5(game.removeprefix("old-").encode()).hexdigest() * 2
    leaf = canonical(
        {"type": "receipt", "game": game, "hash": digest, "key": digest, "signature": digest * 2}
    )
    checkpoint, path = read_checkpoint(proof["checkpoint"]), [*map(bytes.fromhex, proof["path"])]
    if root_by_path(leaf, proof["index"], checkpoint.size, path) != checkpoint.root:
        raise SystemExit(f"the proof of {game} does not hold")
