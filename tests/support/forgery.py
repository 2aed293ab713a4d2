"""What an organiser who holds the key and the database can do."""

import json
import shutil
from contextlib import contextmanager

from seabattle_engine import Fire, Resign, decide
from seabattle_engine.masks import cells_of
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.public_log.leaves import subject_of
from seabattle_protocol.signing import Signer
from seabattle_store import public_log, sequencing
from tests.support.services import running_arena


def signer_of(cli):
    return Signer(bytes.fromhex(cli.env["SEABATTLE_SIGNING_KEY"]))


@contextmanager
def copy_of(arena, folder, services=("query",), **settings):
    """An embedded arena as it stands, with the same key. It is also how a backup is taken and restored."""
    shutil.copytree(arena.cli.folder / "home", folder / "home")
    key = {"SEABATTLE_SIGNING_KEY": arena.cli.env["SEABATTLE_SIGNING_KEY"]}
    with running_arena(key | settings, folder, services) as other:
        yield other


def add_leaves(connection, signer, leaves):
    step = sequencing._Step(public_log.latest(connection), [(subject_of(one).stream, one) for one in leaves])
    assert sequencing._publish(connection, step, signer)


def entries_of(export):
    lines = [(json.loads(line), line.encode()) for line in export.splitlines()]
    return [Entry(event["game"], seq, event["type"], line) for seq, (event, line) in enumerate(lines, 1)]


def with_invented_shot(export, bot, signer):
    """A game that passes the audit, in which the bot's third shot is another, and it then resigns."""
    history = entries_of(export)
    events = [json.loads(entry.body) for entry in history]
    seat = events[0]["players"].index(bot)
    shot = [event for event in events if event["type"] == "shot_fired" and event["seat"] == seat][2]
    stream = GameStream.replayed(forged := history[: shot["seq"] - 1])
    enemy = stream.game.boards[1 - seat]
    water = cells_of(stream.game.rules.board_mask & ~enemy.fired & ~enemy.afloat)
    (miss,) = decide(stream.game, seat, Fire(next(cell for cell in water if list(cell) != shot["cell"])))
    forged.append(stream.append(miss, shot["at"], elapsed_ms=1))
    forged.append(stream.append(decide(stream.game, seat, Resign())[0], shot["at"], moves=stream.moves))
    forged.append(Entry(stream.id, stream.seq + 1, "receipt", signer.receipt("game", stream.id, stream.hash)))
    return forged, shot["seq"]
