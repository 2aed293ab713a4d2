"""Our own parsers give a result or their own error, whatever they are fed."""

import gzip
import io
import json
import os
from contextlib import suppress
from datetime import datetime
from itertools import product

import msgspec
import pytest

from seabattle_audit import AuditError, verify
from seabattle_audit.public_client import link_of
from seabattle_audit.verifier.journal import Journal
from seabattle_audit.verifier.journal_check import JournalCheck
from seabattle_audit.verifier.log_contents import LogContents
from seabattle_competition.commands import Start, Withdraw
from seabattle_competition.ladder.table import summary_of
from seabattle_contest.finals import TournamentForm, tournament_of
from seabattle_director.open_ladder import OpenLadder
from seabattle_director.open_tournament import OpenTournament
from seabattle_engine import (
    PRESETS,
    Fault,
    check_fleet,
    ruleset,
    ruleset_from_toml,
)
from seabattle_errors import InputError
from seabattle_formats.fleets import parse_fleet, parse_fleets
from seabattle_formats.moments import parse_moment
from seabattle_formats.text import decoded
from seabattle_protocol import names
from seabattle_protocol.hashing import chain, commitment
from seabattle_protocol.ladder_stream import read_ladder_request
from seabattle_protocol.messages import encode
from seabattle_protocol.public_log.checkpoints import (
    public_key_in,
    read_checkpoint,
    sign_checkpoint,
    verifier_key,
)
from seabattle_protocol.public_log.leaves import CheckpointLine, InclusionLine
from seabattle_protocol.public_log.tiles import TiledTree, tile_at
from seabattle_protocol.requests import read_request, request_body
from seabattle_runner.entrants import entrant_of, with_parameters
from seabattle_runner.measuring.varying import grid_of
from seabattle_runner.processes import shown
from seabattle_runner.processes.bot_output import OutputReader, read_hello
from seabattle_runner.processes.excerpts import first_errors, last_failure, with_own_paths
from seabattle_runner.processes.move_log import MoveLog, by_turn
from seabattle_sdk import Bot
from seabattle_sdk.parameters import read_parameters, set_parameters, split_target
from seabattle_tournaments.ladders import LadderForm, ladder_of
from seabattle_tournaments.plans import read_tournament
from tests.support.cli import ROOT
from tests.support.games import SIGNER, logged_game
from tests.support.mutations import MUTATIONS, mutations
from tests.support.programs_of_bots import SMALL
from tests.support.rig import rigged
from tests.support.world import World

GRID = ["####.###..", "." * 10, "###.##.##.", "." * 10, "#.#.#.#...", *["." * 10] * 5]
SHEET = "\n".join(f"{y};" + ";".join(row).replace(".", "") for y, row in enumerate(GRID, 1))


@pytest.mark.parametrize(
    "sample",
    [
        "\n".join(GRID),
        f"Флот\n;{';'.join('АБВГДЕЖЗИК')}\n{SHEET}",
        "1. big: a1-a4\nc1 c2 c3; e1-e3, g1-g2\n7 b",
        '{"units":[[[0,0],[1,0]],[[5,5]]]}',
        json.dumps(GRID),
        "id,x1,y1,x2,y2\n1,0,0,4,0\n2,0,1,3,1\n3,0,2,2,2\n4,0,3,2,3\n5,0,4,1,4",
        "5;A1;h\n4;A2;h\n3;A3;h\n3;A4;v\n2;(9,9);v",
    ],
    ids=["grid", "sheet", "list", "json", "rows", "ends", "starts"],
)
def test_fleet_files(sample):
    for data in mutations(sample.encode()):
        for rules in (PRESETS["traditional"], PRESETS["hasbro"]):
            with suppress(InputError, Fault):
                check_fleet(rules, parse_fleet(decoded(data), rules).units)


@pytest.mark.parametrize(
    "sample",
    [
        "game,x,y\ng1,0,0\ng1,1,0\ng2,2,1\ng2,2,2",
        "[[[[0,0],[1,0]]],[[[1,1],[1,2]]]]",
        "board,fleet\n1,a1 a2\n2,b1 b2",
    ],
)
def test_files_of_many_fleets(sample):
    rules = ruleset_from_toml("width = 3\nheight = 3\nfleet = [{size = 2}]")
    assert len(parse_fleets(sample, rules)) == 2
    for data in mutations(sample.encode()):
        with suppress(InputError):
            for reading in parse_fleets(decoded(data), rules):
                check_fleet(rules, reading.units)


@pytest.mark.parametrize(
    ("read", "sample"),
    [
        (ruleset, "salvo:shots=3,rounds=6,width=9,touching=at_corners"),
        (
            ruleset_from_toml,
            'base = "salvo"\nwidth = 6\nshots = 2\nzones = {a = [0, 0, 3, 3]}\n'
            'fleet = [{size = 3, count = 1, shape = "joined", zone = "a", kind = "k"}]',
        ),
    ],
    ids=["options", "toml"],
)
def test_rulesets(read, sample):
    for data in mutations(sample.encode()):
        with suppress(InputError):
            read(decoded(data))


def test_a_classs_parameters(tmp_path):
    (tmp_path / "bot.py").touch()
    for data in mutations(b"bot.py:Mine:edge=3, waste=0.5,bold=yes,style=wide"):
        with suppress(InputError):
            bot = entrant_of(text := data.decode(errors="replace"), tmp_path)
            names.check_name(bot.name)
            mine = type("Mine", (Bot,), {"edge": 1, "waste": 0.1, "bold": False, "style": ""})
            set_parameters(mine, read_parameters(split_target(text.strip())[1]))
    for data in mutations(b"edge=1,2.5, 3"):
        with suppress(InputError):
            for setting in grid_of([data.decode(errors="replace"), "waste=0,1"]):
                names.check_name(with_parameters(entrant_of("bot.py:Mine", tmp_path), setting).name)


def test_a_programs_errors():
    sample = (
        b'  File "/bot/a.py", line 3\n    f()\nKeyError\nCaused by: Error\n\tat a.B.c(B.java:1)\n'
        b"/bot/a.js:1\nError\n    at file:///bot/%D0%B0.mjs:1:2\n    at node:fs:1:2\n./a.c:1:2: error: no\n"
    )
    for data in mutations(sample):
        text = with_own_paths(data).decode(errors="replace")
        assert len(last_failure(text)) < 8100
    assert len(first_errors(sample.decode() * 9000)) < 30_000


def test_a_programs_output():
    """However it is cut up, each line is a message or is logged, and a `hello` is read or refused."""
    sample = b'{"type":"hello","games_at_once":8,"omit":["view"]}\nthinking\n{"type":"fire","cell":[1,2]}\r\n'
    for data in mutations(sample):
        heard = []
        for size in (len(data) + 1, 7):
            messages, text = [], []
            reader = OutputReader(lambda message, found=messages: not found.append(message), text.append)
            for start in range(0, len(data), size):
                reader.feed(data[start : start + size])
            reader.flush()
            heard.append(messages)
            assert (b"thinking" in data) == (b"thinking" in b"".join(text) + encode(messages))
        assert all(message in heard[1] for message in heard[0])
        for message in heard[0]:
            with suppress(InputError):
                assert 1 <= read_hello(message).games_at_once <= 4096


def test_a_map_and_a_stored_log():
    """A `show` line is drawn or refused, and a log's index never makes its text unreadable or longer."""
    rules, log = ruleset_from_toml("width = 2\nheight = 2\nfleet = [{size = 1}]"), MoveLog()
    for data in mutations(b'{"type":"show","game":"g","cells":[[0.5,-inf],[null,1e30]]}\n'):
        messages = []
        OutputReader(lambda message, found=messages: not found.append(message), lambda _: None).feed(data)
        for message in messages:
            with suppress(shown.ShowError):
                assert len(shown.unpack(shown.pack(message.get("cells"), rules).packed, rules)) == 2
    for turn in (1, 4):
        log.reach(turn)
        log.write(b"thinking\n")
        log.keep_map(shown.pack([[1, 2], [3, 4]], rules).packed)
    for index in mutations(log.index()):
        parts = (by_turn(log.text(), index) or {}).values()
        assert sum(len(part.text) for part in parts) <= log.seen
        encode([shown.unpack(part.map, rules) for part in parts if part.map])


def test_tournament_files(tmp_path):
    sample = (
        b'title = "a"\nformat = "swiss"\nrounds = 1\nseed = 3\nrules = ["salvo"]\nbots = ["a=random", "@b"]'
    )
    for data in mutations(sample):
        (tmp_path / "cup.toml").write_bytes(data)
        with suppress(InputError):
            read_tournament(tmp_path / "cup.toml", lambda: "secret")


@pytest.mark.parametrize(
    "command",
    [Start(World.setup(["anna", "boris"], sprt=("0", "5"))), Withdraw("anna")],
    ids=["start", "withdraw"],
)
def test_requests(command):
    for data in mutations(request_body(command)):
        with suppress(InputError):
            if isinstance(found := read_request("cup", data.decode(errors="replace")), Start):
                OpenTournament.begin("cup", found, 0)


@pytest.mark.parametrize("sample", ["2030-05-31 18:00:30 +03:00", "31.05.2030, 6:30 pm", "in 1,5 weeks"])
def test_moments(sample):
    now = datetime(2030, 1, 1)
    assert parse_moment(sample, now).timestamp() > now.timestamp()
    for data in mutations(sample.encode()):
        with suppress(InputError):
            parse_moment(data.decode(errors="replace"), now)


def test_a_ladders_form_and_request():
    form = LadderForm("term", ["salvo:shots=3", msgspec.to_builtins(PRESETS["hasbro"])], "Весна", 9, games=4)
    for data in mutations(encode(form)):
        with suppress(InputError, msgspec.DecodeError, UnicodeError, RecursionError):
            ladder_of(msgspec.json.decode(data, type=LadderForm), 0)
    for data in mutations(encode(ladder_of(form, 0))):
        with suppress(InputError):
            summary_of(
                OpenLadder.begin("term", read_ladder_request("term", data.decode(errors="replace")), 0).ladder
            )


def test_a_tournaments_form():
    form = TournamentForm(["hunter", "@ada", "@bob"], "Финал", "swiss", ["salvo"], 4, 2, move_ms=9, strikes=2)
    assert tournament_of(form).setup.rounds == 2
    for data in mutations(encode(form)):
        with suppress(InputError, msgspec.DecodeError, UnicodeError, RecursionError):
            tournament_of(msgspec.json.decode(data, type=TournamentForm))


def signed_again(lines):
    """With every hash made good, as a dishonest arena would, to reach the checks behind the chain."""
    last = {}
    for line in lines:
        with suppress(ValueError, TypeError, AttributeError, KeyError, RecursionError, OverflowError):
            event = json.loads(line)
            kind = "game" if "game" in event else "tournament"
            if event["type"] == "receipt":
                line = SIGNER.receipt(kind, event[kind], last[event[kind]])
            else:
                event |= {"commitment": commitment(event["secret"])} if "secret" in event else {}
                event |= {"game_hash": last[event["game_id"]]} if "game_hash" in event else {}
                public = {key: value for key, value in event.items() if key not in ("hash", "secret")}
                last[event[kind]] = event["hash"] = chain(last.get(event[kind], ""), public)
                line = json.dumps(event).encode()
        yield line + b"\n"


def test_checkpoints_keys_tiles_and_leaves():
    signed = sign_checkpoint(SIGNER, "log", 5, bytes(32))
    for note in mutations(signed.note.encode()):
        with suppress(InputError):
            read = read_checkpoint(note.decode(errors="surrogateescape"))
            assert not read.signer_among([SIGNER.key]) or read[:3] == signed[:3]
    for key in mutations(verifier_key("log", SIGNER.key).encode()):
        assert public_key_in(key.decode(errors="surrogateescape")) in (None, SIGNER.key)
    for path in map(os.fsdecode, mutations(b"entries/x001/x234/067.p/8")):
        assert (tile := tile_at(path)) is None or tile.path == path
    for url in map(os.fsdecode, mutations(b"https://ada:pw@host:8000/arena/?x=1#/games/cup-1?seq=3")):
        with suppress(InputError):
            assert not (link := link_of(url)).kind or names.STREAM_ID.fullmatch(link.stream)
    contents = LogContents()
    for index, leaf in enumerate(mutations(SIGNER.receipt("game", "cup-1", "h"))):
        contents.take(index, leaf)
    assert contents.unknown and contents.contradictions


def test_proofs_in_an_export():
    history, tree = logged_game(ruleset_from_toml(SMALL), 1)[0], TiledTree(0, {})
    tree.extend([b"", history[-1].body])
    head = encode(CheckpointLine(SIGNER.key, sign_checkpoint(SIGNER, "log", 2, tree.root).note))
    proof, game = encode(InclusionLine(1, [tree.path(1)[0].hex()])), [entry.body for entry in history]
    assert verify(io.BytesIO(b"\n".join([head, *game, proof]))).in_log
    for first, last in [*product(mutations(head), [proof]), *product([head], mutations(proof))]:
        with suppress(AuditError):
            verify(io.BytesIO(b"\n".join([first, *game, last])))


def test_a_journal_and_the_export_that_it_is_held_against():
    history, prompts = logged_game(ruleset_from_toml(SMALL), 1)
    bot, export = json.loads(history[0].body)["players"][0], [entry.body for entry in history]
    shot = b'{"type":"fire","game":"g-1","turn":3,"cell":[1,1]}'
    journal = [
        b'{"at":1,"bot":"%b","%b":%b}' % (bot.encode(), *line)
        for line in [(b"sent", b'{"type":"hello"}'), (b"told", prompts[0][1]), (b"sent", shot)]
    ]

    def problems(journal, export):
        with suppress(InputError):
            check = JournalCheck(Journal(journal))
            for line in export:
                check.read(line)
            return check.conclude(is_all=True).problems

    assert problems(journal, export)
    for lines, places in ((journal, range(3)), (export, (0, 1, 3, -2, -1))):
        for place in places:
            whole = lines[place]
            for lines[place] in mutations(whole, MUTATIONS // 2):
                problems(journal, export)
            lines[place] = whole


def test_exports():
    lines = (ROOT / "tests/fixtures/0001/export.jsonl").read_bytes().splitlines()
    assert verify(io.BytesIO(b"".join(signed_again(lines)))).tournaments
    of_each_type = {json.loads(line)["type"]: place for place, line in reversed(list(enumerate(lines)))}
    for place in of_each_type.values():
        for line in mutations(lines[place], MUTATIONS // 10):
            with suppress(AuditError):
                verify(io.BytesIO(b"".join(signed_again([*lines[:place], line, *lines[place + 1 :]]))))


def test_compressed_exports():
    history, _ = logged_game(ruleset_from_toml(SMALL), 1)
    text = b"\n".join(entry.body for entry in history)
    whole = verify(io.BytesIO(text))
    for sample in (
        gzip.compress(text, mtime=0),
        b"".join(gzip.compress(line, mtime=0) for line in text.splitlines(True)),
    ):
        assert verify(io.BytesIO(sample)) == whole
        for data in mutations(sample):
            with suppress(AuditError):
                assert verify(io.BytesIO(data)) == whole and gzip.decompress(data) == text


@pytest.mark.parametrize(
    ("rules", "answer"),
    [
        ("traditional", {"type": "fire", "cell": [3, 4]}),
        ("salvo", {"type": "fire_salvo", "cells": [[0, y] for y in range(5)]}),
        (
            "hasbro",
            {
                "type": "place_fleet",
                "units": [[[x, y] for x in range(size)] for y, size in enumerate([5, 4, 3, 3, 2])],
            },
        ),
        ("traditional", {"type": "hello", "capacity": 3, "version": "v"}),
        ("traditional", {"type": "resign", "cause": "crashed"}),
    ],
    ids=["fire", "salvo", "place", "hello", "resign"],
)
@rigged
async def test_commands(rig, rules, answer):
    sample = json.dumps(answer | {"game": "GAME", "turn": "TURN"}).encode()
    for number, line in enumerate(mutations(sample, MUTATIONS // 5)):
        if answer["type"] == "place_fleet":
            await rig.create(f"g-{number}", rules, move_ms=10**7)
            prompt = (await rig.anna.heard())[-1]
        else:
            prompt = await rig.begin(f"g-{number}", rules, move_ms=10**7)
        await rig.anna.send(
            line.replace(b"GAME", prompt["game"].encode()).replace(b'"TURN"', b"%d" % prompt["turn"])
        )
        await rig.anna.send({"type": "resign", "game": prompt["game"]})
        await rig.anna.heard(1.3 * (answer["type"] == "hello"))  # A welcome may be put off for a second.
        assert await rig.ending(prompt["game"]) and not rig.broker.queues[names.DEAD_LETTERS].waiting, line
