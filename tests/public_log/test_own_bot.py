"""`audit journal` and `audit rerun`, against an honest organiser and against one who invents a move."""

import gzip
import io
import json
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from seabattle_audit import journals, verify
from seabattle_audit.verifier.journal import Journal
from seabattle_audit.verifier.journal_check import JournalCheck
from seabattle_engine import VARIANTS, time_out
from seabattle_protocol.game_stream import GameStream
from seabattle_runner.hand_ins.archives import pack
from seabattle_sdk.journal import Journal as JournalWriter
from seabattle_store import keys
from tests.support.cli import Cli
from tests.support.forgery import copy_of, entries_of, signer_of, with_invented_shot
from tests.support.games import SIGNER
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot
from tests.support.public_log import in_home
from tests.support.rig import write_entries
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

SDK_BOT = "import seabattle_sdk as s, seabattle_bots as b; s.run(b.Hunter, capacity=8, journal='sdk.jsonl')"
# It is rejected once in each game, and resigns its second.
CARELESS = """
if shots == 2:
    answer = json.dumps({"type": "fire", "cell": "nowhere"})
if shots == 5 and number == 2:
    answer = json.dumps({"type": "resign"})
"""
SEEDED = b"from seabattle_sdk import Bot\nclass Mine(Bot):\n    pass\n"
OWN_CHANCE = b"import random\n" + SEEDED.replace(
    b"pass", b"fire = lambda _, view: random.choice(view.unfired)"
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A served arena, in which two bots with journals have met in every variant."""
    with (
        running_arena({}, tmp_path_factory.mktemp("served"), ["all"]) as site,
        Cli(tmp_path_factory.mktemp("laptop")) as laptop,
    ):
        run, sdk = site.add_account("run"), site.add_account("sdk")
        url = site.url_as(*run)
        laptop.spawn(
            "bot",
            "run",
            echo_bot(laptop, each=CARELESS),
            "--url",
            url,
            "--journal",
            "run.jsonl",
            "--capacity",
            5,
        )
        laptop.spawn(program=[sys.executable, "-c", SDK_BOT], SEABATTLE_BOT_URL=site.url_as(*sdk))
        text = f"rules = {list(VARIANTS)}\ngames = 1\nstrikes = 3\nbots = ['@{run[0]}', '@{sdk[0]}']"
        cup = laptop.json("tournament", "run", laptop.write("cup.toml", text), "--arena", site.organiser_url)[
            "id"
        ]
        for name in ("run", "sdk"):
            until(lambda name=name: (laptop.folder / f"{name}.jsonl").read_text().count('"game_over"') == 5)
        yield SimpleNamespace(site=site, laptop=laptop, cup=cup, bot=sdk[0], url=url)


def checked(played, export, journal=lambda lines: lines):
    check = JournalCheck(Journal(journal((played.laptop.folder / "sdk.jsonl").read_bytes().splitlines())))
    for line in export:
        check.read(line)
    return check.conclude(is_all=False)


def export_of(played, number):
    return played.site.get(f"/api/games/{played.cup}-{number}/export").text


def test_an_honest_arena_agrees_with_every_journal(played):
    site, laptop, cup = played.site, played.laptop, played.cup
    file = laptop.write("cup.jsonl", site.cli.out("audit", "export", cup, "--proofs"))
    history = site.cli.history(cup)
    answers = sum(
        "seat" in event or event.get("reason") == "resigned" for event in history if "game" in event
    )
    assert {"command_rejected", "salvo_fired"} <= {event["type"] for event in history}
    laptop.write(
        "both.jsonl", b"".join((laptop.folder / name).read_bytes() for name in ("run.jsonl", "sdk.jsonl"))
    )
    whole = {
        "holds": True,
        "games": 10,
        "moves": answers,
        "problems": [],
        "doubts": [],
        "unchecked": {},
        "damaged_lines": [],
    }
    packed = laptop.write("packed", gzip.compress((laptop.folder / file).read_bytes()))
    for source in ([file], [packed], [site.url], [f"{site.url}/#/tournaments/{cup}"], ["--arena", site.url]):
        assert laptop.json("audit", "journal", "both.jsonl", *source) == whole
    assert "agrees with the journal: 5 games" in laptop.out(
        "audit", "journal", "run.jsonl", SEABATTLE_BOT_URL=played.url
    )
    one = laptop.json("audit", "journal", "sdk.jsonl", f"{site.url}/#/games/{cup}-1")
    assert (one["games"], len(one["unchecked"]["not_in_export"])) == (1, 4)
    assert stat.S_IMODE((laptop.folder / "sdk.jsonl").stat().st_mode) == 0o600
    assert "name the right one" in laptop.error("audit", "journal", "sdk.jsonl")
    assert "is not a journal" in laptop.error("audit", "journal", file, "sdk.jsonl")
    assert "is not a journal" in laptop.error(
        "bot", "run", "hunter", "--url", played.url, "--journal", "cup.toml"
    )


def test_an_invented_move_passes_verify_and_is_named_by_the_journal(played):
    signer = signer_of(played.site.cli)
    forged, seq = with_invented_shot(export_of(played, 1), played.bot, signer)
    export = b"\n".join(entry.body for entry in forged)
    assert verify(io.BytesIO(export), [signer.key]).games == 1
    problems = checked(played, export.splitlines()).problems
    assert [(one.kind, one.seq) for one in problems] == [("history", seq), ("move", seq), ("move", seq + 1)]
    said = played.laptop.out(
        "audit", "journal", "sdk.jsonl", played.laptop.write("forged.jsonl", export), code=1
    )
    assert f"{played.cup}-1, seq {seq}: the export credits {played.bot} with a shot at" in said
    assert "but it sent a shot at" in said and "a resignation, but the journal has no such command" in said


def test_a_dropped_game_is_named(played, first_day, tmp_path):
    game = f"{played.cup}-3"
    lines = played.site.cli.out("audit", "export", played.cup).encode().splitlines()
    report = checked(played, [line for line in lines if f'"{game}"'.encode() not in line])
    assert (report.games, [(one.kind, one.game) for one in report.problems]) == (4, [("missing", game)])
    command = ("audit", "journal", played.laptop.folder / "sdk.jsonl")
    with copy_of(first_day, tmp_path, ()) as without_the_cup:
        assert "name the right one" in without_the_cup.cli.error(*command)
        in_home(tmp_path / "home", keys.change, signer_of(played.site.cli).key)
        said = without_the_cup.cli.out(*command, code=1)
    assert said.count(f"this game is missing, though {played.bot} has its receipt") == 5


def test_a_game_that_the_bot_never_heard_of_is_named_unless_it_came_before_the_journal(played):
    export, game = export_of(played, 1).encode().splitlines(), f'"{played.cup}-1"'.encode()
    unheard = checked(played, export, lambda lines: [line for line in lines if game not in line])
    assert unheard.problems and {one.kind for one in unheard.problems} == {"move"}
    later = {"at": json.loads(export[-2])["at"] + 1, "bot": played.bot, "sent": {"type": "hello"}}
    earlier = checked(played, export, lambda _: [json.dumps(later).encode()])
    assert (earlier.problems, earlier.unchecked) == ([], {"before_journal": [f"{played.cup}-1"]})


async def test_moves_that_the_bot_makes_during_the_check_are_its_own(played, tmp_path):
    whole = (played.laptop.folder / "sdk.jsonl").read_bytes().splitlines(keepends=True)
    (path := tmp_path / "journal").write_bytes(b"".join(whole[:20]))

    async def download():
        path.write_bytes(b"".join(whole) + whole[-1].replace(played.cup.encode(), b"begun-since"))
        yield played.site.get(f"/api/tournaments/{played.cup}/export").content

    report = await journals._against_download(path, Journal(whole[:20]), download(), is_all=True)
    assert (report.games, report.problems) == (5, [])


def test_a_game_that_another_key_has_signed_is_not_the_journals(played):
    *events, receipt = export_of(played, 1).encode().splitlines()
    foreign = SIGNER.receipt("game", f"{played.cup}-1", json.loads(receipt)["hash"])
    assert [one.kind for one in checked(played, [*events, foreign]).problems] == ["history"]


def test_a_lie_told_under_a_true_hash_is_named(played):
    def lied_to(lines):
        return [line.replace(b'"result":"sunk"', b'"result":"hit"') for line in lines]

    export = export_of(played, 1).encode().splitlines()
    first = next(seq for seq, line in enumerate(export, 1) if b'"sunk"' in line)
    assert [(one.kind, one.seq) for one in checked(played, export, lied_to).problems] == [("history", first)]


def test_a_timeout_after_a_quick_answer_is_a_doubt_and_no_proof(played):
    history, signer = entries_of(export_of(played, 1)), signer_of(played.site.cli)
    seat = json.loads(history[0].body)["players"].index(played.bot)
    own = next(entry for entry in history[5:] if json.loads(entry.body)["seat"] == seat)
    stream = GameStream.replayed(history[: own.seq - 1])
    ending = stream.append(time_out([seat]), 1, prompted_at=0, limit_ms=5000)
    export = [
        *(entry.body for entry in history[: own.seq - 1]),
        ending.body,
        signer.receipt("game", stream.id, stream.hash),
    ]

    def until_its_answer(lines):
        sent = (json.loads(line).get("sent", {}) for line in lines)
        place = next(
            n
            for n, line in enumerate(sent)
            if (line.get("game"), line.get("turn")) == (stream.id, own.seq - 1)
        )
        return lines[: place + 1]

    report = checked(played, export, until_its_answer)
    assert (report.problems, [(one.kind, one.seq) for one in report.doubts]) == ([], [("timeout", own.seq)])

    def told_again_too_late(lines):
        *before, answer = until_its_answer(lines)
        again = {"type": "prompt", "game": stream.id, "turn": own.seq - 1, "time_ms": 0}
        line = {"at": json.loads(answer)["at"], "bot": played.bot, "told": again}
        return [*before, json.dumps(line).encode(), answer]

    assert not checked(played, export, told_again_too_late).doubts


def test_a_journal_goes_on_after_a_kill_and_a_full_disk_is_said_once(tmp_path):
    (path := tmp_path / "journal").write_bytes(b'{"at":1,"bot":"ada","sent":{"type":"hello"}}\n{"at":2,"bo')
    writer = JournalWriter(path, "ada", pytest.fail)
    writer.write("sent", [b'{"type":"resign",\r"game":"cup-1"}'])
    writer.close()
    read = Journal(path.read_bytes().splitlines())
    assert (read.damaged_lines, list(read.games)) == ([2], ["cup-1"])
    if sys.platform == "linux":
        writer = JournalWriter(Path("/dev/full"), "ada", (said := []).append)
        for _ in range(2):
            writer.write("sent", [b"{}"])
        writer.close()
        assert len(said) == 1 and "No space left" in said[0]


@pytest.fixture(scope="module")
def handed_in(played):
    """One game between a hand-in that takes its chance from the seed, and one that has its own."""
    site, accounts = played.site, {}
    for prefix, code in (("seeded", SEEDED), ("chancy", OWN_CHANCE)):
        name, password = accounts[prefix] = site.add_account(prefix)
        files = {"bot.py": code, "bot.toml": b'rules = ["russian"]'}
        url = f"{site.url_as(name, password)}/api/bots/{name}/versions"
        httpx.post(
            url, params={"filename": "bot.zip"}, content=pack(files), trust_env=False
        ).raise_for_status()
        until(lambda url=url: httpx.get(f"{url}/1", trust_env=False).json()["status"] == "accepted")
        played.laptop.write(f"{prefix}.zip", pack(files))
    bots = [f"@{name}" for name, _ in accounts.values()]
    match = site.cli.json("match", *bots, "--games", 1, "--rules", "russian")["id"]
    return f"{match}-1", accounts


@needs_sandbox
def test_a_hand_in_makes_the_same_moves_again_unless_it_has_chance_of_its_own(played, handed_in):
    site, laptop, (game, accounts) = played.site, played.laptop, handed_in
    seeded, chancy = (("audit", "rerun", game, "--seat", name) for name, _ in accounts.values())
    own = laptop.json(*seeded, "--arena", site.url_as(*accounts["seeded"]))
    assert own["same"] and own["moves"] == sum(event.get("seat") == 0 for event in site.cli.history(game))
    assert laptop.json(*seeded, "--arena", site.url, "--files", "seeded.zip", "--seed", own["seed"]) == own
    said = laptop.out(*chancy, "--arena", site.organiser_url, code=1)
    assert "A bot with chance of its own need not" in said and "Its seed was" in said

    rival = ("--arena", site.url_as(*accounts["chancy"]))
    assert "--files PATH" in laptop.error(*seeded, *rival, code=1)
    assert "without the game's seed" in laptop.error(*seeded, *rival, "--files", "seeded.zip")
    assert f"but {game} names" in laptop.error(*seeded, *rival, "--files", "chancy.zip")
    assert "did not play" in laptop.error("audit", "rerun", f"{played.cup}-1", "--seat", "0", *rival)


@needs_sandbox
def test_a_move_invented_for_a_hand_in_is_named_by_a_rerun(played, handed_in, cli):
    (game, accounts), site = handed_in, played.site
    name = accounts["seeded"][0]
    seed = site.get(f"/api/bots/{name}/seeds/{game}", auth=accounts["seeded"]).json()
    forged, seq = with_invented_shot(site.cli.out("audit", "export", game), name, signer_of(site.cli))
    cli.run("game", "list")
    in_home(cli.folder / "home", write_entries, 0, forged)
    files = played.laptop.folder / "seeded.zip"
    found = cli.json("audit", "rerun", game, "--seat", name, "--files", files, "--seed", seed, code=1)
    assert found["differences"][0]["seq"] == seq
