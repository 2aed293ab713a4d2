"""What an organiser who holds the key and the database can do."""

import json
import shutil
from contextlib import contextmanager
from operator import itemgetter

from sqlalchemy import update

from seabattle_competition.commands import Finish, ForfeitGame
from seabattle_competition.decisions import decide as decide_tournament
from seabattle_engine import Fire, Resign, decide
from seabattle_engine.masks import cells_of
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.public_log.checkpoints import sign_checkpoint
from seabattle_protocol.public_log.leaves import subject_of
from seabattle_protocol.signing import Signer
from seabattle_protocol.tournament_stream import TournamentStream
from seabattle_store import log, public_log, sequencing
from seabattle_store.tables import public_checkpoint
from tests.support.rig import write_entries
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


def with_a_forfeit(connection, cup, signer):
    """Its last game is written up as one that the winner missed, and the new receipt goes into the log."""
    entries, partition = log.page(connection, cup), log.find(connection, [cup])[cup].partition
    recorded = max(
        (json.loads(one.body) for one in entries if one.type == "game_recorded"), key=itemgetter("number")
    )
    scheduled = next(one for one in entries if json.loads(one.body).get("game_id") == recorded["game_id"])
    (stream := TournamentStream(entries[0])).take(entries[1 : scheduled.seq - 1])
    players = tuple(json.loads(scheduled.body)["players"])
    commands = ForfeitGame(recorded["number"], players, (players[recorded["winner"]],)), Finish()
    forged = [
        stream.append(event, 1) for one in commands for event in decide_tournament(stream.tournament, one)
    ]
    forged.append(stream.sign(signer))
    for statement in (
        "DROP TRIGGER packs_no_delete",
        "DROP TRIGGER public_leaves_no_delete",
        f"DELETE FROM packs WHERE stream = '{cup}'",
        f"DELETE FROM streams WHERE id = '{cup}'",
        "DELETE FROM public_leaves WHERE number = (SELECT max(number) FROM public_leaves)",
    ):
        connection.exec_driver_sql(statement)
    write_entries(connection, partition, [*entries[: scheduled.seq - 1], *forged])
    # As if the true receipt had never been published.
    latest = public_log.latest(connection).checkpoint
    earlier = sign_checkpoint(signer, latest.origin, latest.size - 1, bytes(32))
    connection.execute(update(public_checkpoint).values(note=earlier.note))
    add_leaves(connection, signer, [forged[-1].body])
    return recorded["game_id"]
