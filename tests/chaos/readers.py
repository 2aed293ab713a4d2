"""Spectators, exports, rebuilds, backups and `db pack`, beside the packer for as long as the faults last."""

import io
import json
import threading
from collections import Counter
from contextlib import contextmanager, suppress

import httpx

from seabattle_audit import AuditError, verify

_REST_SECONDS = {"spectator": 0.5, "commands": 20}


class Readers:
    """A read that fails may be a fault's doing. One that answers must be whole."""

    def __init__(self, battle):
        self.done, self.problems, self.over = Counter(), [], threading.Event()
        self._battle, self._key = battle, battle.cli.out("audit", "key").split()[0]

    def keep_at(self, name):
        while not self.over.wait(_REST_SECONDS[name]):
            with suppress(httpx.HTTPError):
                getattr(self, name)()

    def spectator(self):
        """Follows a game to its end, and then exports it again and again until it is packed."""
        battle = self._battle
        live = self._get(f"/api/games?live=true&limit=1&tournament={battle.tournaments['laptop']}")
        for game in (row["id"] for row in json.loads(live)["games"]):
            url, seqs = f"{battle.arena.url_of('query1')}/api/games/{game}/stream", []
            with httpx.stream("GET", url, trust_env=False, timeout=20) as stream:
                for line in stream.raise_for_status().iter_lines():
                    seqs += [int(line[4:])] if line.startswith("id: ") else []
                    if self.over.is_set():
                        return
            if seqs != list(range(1, len(seqs) + 1)):
                self.problems.append(f"a spectator of {game} saw {seqs}")
            exports, packed = set(), f"SELECT count(*) FROM packs WHERE stream = '{game}'"
            while not battle.query(packed) and not self.over.wait(0.1):
                exports |= {export} if b'"receipt"' in (export := self._export_of(game)) else set()
            exports.add(export := self._export_of(game))
            if len(exports) > 1:
                self.problems.append(f"packing changed the export of {game}")
            self._audit("games", export)

    def _export_of(self, game):
        export = self._get(f"/api/games/{game}/export")
        seqs = [line["seq"] for line in map(json.loads, export.splitlines()) if "seq" in line]
        if seqs != list(range(1, len(seqs) + 1)):
            self.problems.append(f"an export of {game} has the events {seqs}")
        return export

    def commands(self):
        """One at a time, in turn."""
        battle, turn = self._battle, self.done["commands"] % 4
        self.done["commands"] += 1
        if turn == 0:
            self._audit("tournaments", self._get(f"/api/tournaments/{battle.tournaments['runner']}/export"))
            return
        command = (("rebuild",), ("backup", f"{self.done['commands']}.backup"), ("pack",))[turn - 1]
        process = battle.cli.spawn("db", *command, log="readers.log")
        process.communicate()
        self.done[f"db {command[0]}"] += not process.returncode

    def _get(self, path):
        return self._battle.arena.get(path, "query2", timeout=20).raise_for_status().content

    def _audit(self, what, export):
        try:
            verify(io.BytesIO(export), [self._key])
        except AuditError as error:
            # The audit says this of one that is still played only when all its games have held.
            if not str(error).endswith("the tournament is cut off before its end"):
                self.problems.append(f"a reader's export: {error}")
        self.done[what] += 1


@contextmanager
def readers_beside(battle):
    """Gives a list, which at the end has what did not hold."""
    readers = Readers(battle)
    threads = [threading.Thread(target=readers.keep_at, args=[name]) for name in _REST_SECONDS]
    for thread in threads:
        thread.start()
    try:
        yield readers.problems
        assert all(thread.is_alive() for thread in threads)
    finally:
        readers.over.set()
        for thread in threads:
            thread.join()
    print("read whole beside the packer:", ", ".join(f"{n} {what}" for what, n in readers.done.items()))
    if not battle.query("SELECT count(*) FROM packs"):
        readers.problems.append("nothing was packed")
    said = battle.arena.log("readers") if readers.done["commands"] > 1 else ""
    if any(word in said for word in ("damaged", "stream_skipped", "Traceback")):
        readers.problems.append(f"a rebuild, a backup or a pack failed by itself: {said}")
