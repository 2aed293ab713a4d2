"""`audit watch`, against an honest organiser and against one who holds the key and cheats."""

import json
import secrets
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from seabattle_audit.verifier.inclusion import Coverage
from seabattle_audit.verifier.log_contents import LogContents
from seabattle_protocol.public_log.checkpoints import read_checkpoint
from seabattle_protocol.public_log.leaves import start_leaf
from tests.support.forgery import add_leaves, copy_of, signer_of, with_a_forfeit
from tests.support.games import SIGNER
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.public_log import in_home, stored_leaves
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

HOLD = """
if number == 2 and not os.path.exists("go"):
    open("held", "w").close()
    time.sleep(600)
"""


def watch(cli, arena, *options, state="state", code=0):
    return cli.json("audit", "watch", arena.url, "--state", state, "--once", *options, code=code)


def words(cli, arena, *options, code=0):
    return cli.out("audit", "watch", arena.url, "--state", "state", "--once", *options, code=code)


def play(arena, games=1):
    return arena.cli.json("match", "hunter", "random", "--games", games, "--rules", small_rules(arena.cli))[
        "id"
    ]


def begin_final(arena):
    """It is stopped in its second game, until there is a file `go`."""
    cli = arena.cli
    bots = json.dumps([echo_bot(cli, each=HOLD), "hunter"])
    text = f'title = "Final"\nrules = "{small_rules(cli)}"\ngames = 2\nmove_ms = 99999\nbots = {bots}'
    process, final = cli.begin("tournament", "run", cli.write("final.toml", text))
    until((cli.folder / "held").exists)
    until(lambda: arena.json(f"/api/games/{final}-1/proof")["index"])
    process.terminate()
    process.wait()
    (cli.folder / "held").unlink()
    return final


def test_an_honest_arena_is_never_caught(site, first_day, cli):
    assert "This is the first look" in words(cli, site)
    assert (cli.folder / "state").read_text() == site.get("/log/checkpoint").text
    cup = play(site, 300)
    site.cli.run("db", "rebuild")
    cli.write("mine.jsonl", site.cli.out("audit", "export", f"{first_day.cup}-1", "--proofs"))
    look = watch(cli, site, "--against", "mine.jsonl", "--key", site.json("/api/key")["log_key"])
    assert (look["holds"], look["size_before"], look["size"]) == (True, 4, 306)
    assert (look["started"], look["unended"], look["evidence"]) == ([cup], [], None)

    # A friend's checkpoint, as mail and Notepad leave it, and a copy of the leaves that is damaged or gone.
    note = (cli.folder / "state").read_text()
    cli.write("friend", f"```\n  {note}```".replace("\n", " \r\n").replace("—", "-").encode("utf-16"))
    for leaves in (b"", (cli.folder / "state.leaves").read_bytes().replace(b"receipt", b"Receipt", 1)):
        cli.write("state.leaves", leaves)
        assert "only grown: it has 306 leaves, and had 306" in words(cli, site, "--against", "friend")
    cli.write("friend", note.replace("\n306\n", "\n305\n"))
    for file in (("--state", "friend"), ("--state", "state", "--against", "friend")):
        assert "so it shows nothing" in cli.error("audit", "watch", site.url, "--once", *file)


def test_a_dropped_game_is_caught_and_so_is_a_restored_backup(site, cli, tmp_path_factory):
    with copy_of(site, tmp_path_factory.mktemp("restored")) as restored:
        dropped = play(site)
        watch(cli, site)
        seen = (cli.folder / "state").read_text()
        look = watch(cli, restored, code=1)
        assert (look["verdict"], look["shared"], look["lost"]) == (
            "rolled_back",
            4,
            [dropped, f"{dropped}-1"],
        )
        assert "Restoring a backup does this too" in words(cli, restored, code=1)

        play(restored, 5)  # So that the log is longer than it was.
        look = watch(cli, restored, code=1)
        assert (look["verdict"], look["shared"], look["lost"]) == ("forked", 4, [dropped, f"{dropped}-1"])
        kept = {file.name: file.read_text() for file in (cli.folder / look["evidence"]).iterdir()}
        assert kept["before.checkpoint"] == seen == (cli.folder / "state").read_text()
        assert kept["now.checkpoint"] == restored.get("/log/checkpoint").text
        assert kept["keys"].split() == [site.json("/api/key")["log_key"]]
        assert site.cli.out("audit", "export", f"{dropped}-1").splitlines()[-1] in kept["leaves.jsonl"]

        (cli.folder / "state").unlink()
        assert watch(cli, restored)["size"] == 11


def test_a_logged_game_that_is_written_up_as_a_forfeit_is_caught(site, cli):
    cup = site.cli.json(
        "match", "hunter", "random", "--games", 3, "--capacity", 1, "--rules", small_rules(site.cli)
    )["id"]
    dropped = in_home(site.cli.folder / "home", with_a_forfeit, cup, signer_of(site.cli))
    cli.write("cup.jsonl", site.get(f"/api/tournaments/{cup}/export?proofs=true").content)
    assert cli.json("audit", "verify", "cup.jsonl")["in_log"] and watch(cli, site)["holds"]
    problem = f"the log has a receipt for {dropped}, which the export leaves out"
    assert problem in cli.out("audit", "verify", f"{site.url}/#/tournaments/{cup}", code=1)
    assert problem in words(cli, site, "--against", "cup.jsonl", code=1)


@pytest.mark.parametrize(
    ("index", "leaf", "is_left_out"),
    [
        (1, SIGNER.receipt("tournament", "term-m2", "h"), True),
        (9, SIGNER.receipt("tournament", "term-m2", "h"), False),
        (1, SIGNER.receipt("ladder", "term", "h"), True),
        (1, start_leaf("term-m2", "h"), False),
        (1, SIGNER.receipt("game", "term-m2-1", "h"), False),
        (9, SIGNER.receipt("game", "term-m1-7", "h"), True),
        (9, start_leaf("term-m1", "h"), True),
    ],
    ids=range(7),
)
def test_an_open_ladder_may_lack_only_matches_that_ended_after_its_export_began(index, leaf, is_left_out):
    coverage = Coverage({0}, {"term", "term-m1"}, {"term"}, first_size=5)
    assert bool(coverage.left_out(index, leaf)) == is_left_out


def test_two_people_who_are_shown_two_histories_find_out_by_comparing(site, first_day, cli, tmp_path_factory):
    with copy_of(site, tmp_path_factory.mktemp("other")) as other:
        play(site)
        cli.write("hers.jsonl", other.cli.out("audit", "export", play(other), "--proofs"))
        assert cli.json("audit", "verify", "hers.jsonl", "--key", site.json("/api/key")["key"])["in_log"]
        assert watch(cli, site)["size"] == watch(cli, other, state="hers")["size"]
    # Nor does it help to put the public checkpoint first, and to spell the other so that a search misses it.
    hers, public = (
        (cli.folder / "hers.jsonl").read_text(),
        site.get(f"/api/games/{first_day.cup}-1/export?proofs=1").text,
    )
    head = public.splitlines(True)[0]
    cli.write("hidden.jsonl", head + hers.replace('"checkpoint"', r'"check\u0070oint"'))
    cli.write(
        "bare.jsonl", "".join(line for line in hers.splitlines(True)[1:] if '"inclusion"' not in line) + head
    )
    assert "no proofs" in cli.error("audit", "watch", site.url, "--state", "state", "--against", "bare.jsonl")
    for file in ("hers", "hers.jsonl", "hidden.jsonl"):
        look = watch(cli, site, "--against", file, code=1)
        assert (look["verdict"], look["against"]) == ("forked", file)
        one, another = (
            read_checkpoint(path.read_text()) for path in (cli.folder / look["evidence"]).glob("*.checkpoint")
        )
        assert one.size == another.size and one.root != another.root
        assert one.signer_among([signer_of(site.cli).key]) and another.signer_among([signer_of(site.cli).key])
    assert watch(cli, site)["holds"]


def test_a_final_that_is_buried_and_played_again_is_reported(site, cli):
    watch(cli, site)
    buried = begin_final(site)
    for page in (f"tournaments/{buried}", f"games/{buried}-2"):
        assert "is not over" in cli.error("audit", "verify", f"{site.url}/#/{page}")
    site.cli.write("go", "")
    published = site.cli.json("tournament", "run", "final.toml")["id"]
    told = words(cli, site)
    assert f"{published}, {buried} (the log has 2 tournaments called final)" in told
    assert buried in told.partition("Started and not ended")[2]
    assert watch(cli, site)["unended"] == [buried]


def test_a_final_that_is_played_twice_under_one_id_is_caught(site, cli, tmp_path_factory):
    final = begin_final(site)
    site.cli.write("go", "")
    with copy_of(site, tmp_path_factory.mktemp("again"), ()) as again:
        for arena in (site, again):
            arena.cli.run("tournament", "resume", final)
        liked = in_home(again.cli.folder / "home", stored_leaves)[-2:]
    watch(cli, site)
    # Nobody accepts the run that the organiser likes without proofs, so it has to go into the log.
    in_home(site.cli.folder / "home", add_leaves, signer_of(site.cli), liked)
    look = watch(cli, site, code=1)
    assert (look["verdict"], [one["stream"] for one in look["contradictions"]]) == (
        "contradicted",
        [f"{final}-2", final],
    )
    assert len((cli.folder / look["evidence"] / "leaves.jsonl").read_text().splitlines()) == 5
    assert f"tournament {final} has a second receipt" in words(cli, site, code=1)
    assert "another run of" in cli.out("audit", "verify", f"{site.url}/#/tournaments/{final}", code=1)


@pytest.mark.parametrize(
    ("again", "problem"),
    [
        (start_leaf("cup", "other"), "cup is started a second time"),
        (SIGNER.receipt("game", "cup-1", "other"), "game cup-1 has a second receipt"),
    ],
)
def test_a_second_run_shows_before_the_tournament_ends(again, problem):
    contents = LogContents()
    for index, leaf in enumerate(
        [start_leaf("cup", "h"), SIGNER.receipt("game", "cup-1", "h"), b"\xff", again]
    ):
        contents.take(index, leaf)
    assert [(one.leaf, one.problem) for one in contents.contradictions] == [(3, problem)]
    assert (contents.unended, contents.unknown) == (["cup"], 1)


def test_a_new_key_is_trusted_only_when_it_is_given(site, cli, tmp_path_factory):
    watch(cli, site)
    with copy_of(
        site, tmp_path_factory.mktemp("new"), SEABATTLE_SIGNING_KEY=secrets.token_hex(32)
    ) as changed:
        changed.cli.run("db", "change-key", "--yes")
        play(changed)
        new, old = changed.cli.out("audit", "key").split()
        look = watch(cli, changed, code=1)
        assert (look["verdict"], look["key"], look["evidence"]) == ("new_key", new, None)
        assert watch(cli, changed, "--key", old, code=1)["verdict"] == "new_key"
        assert watch(cli, changed, "--key", new)["size_before"] == 4
        assert watch(cli, changed)["origin"] == f"seabattle/{old}"
    assert watch(cli, site, code=1)["verdict"] == "new_key"


def test_another_log_and_leaves_that_were_not_signed_are_caught(site, cli, tmp_path_factory):
    watch(cli, site)
    with running_arena({}, tmp_path_factory.mktemp("fresh"), ["query"]) as fresh:
        assert "no arena with a public log" in cli.error(
            "audit", "watch", fresh.url, "--state", "state", code=1
        )
        play(fresh)
        assert watch(cli, fresh, code=1)["verdict"] == "other_log"
    with closing(sqlite3.connect(site.cli.folder / "home/arena.db", isolation_level=None)) as database:
        database.execute("DROP TRIGGER public_leaves_no_update")
        database.execute("UPDATE public_leaves SET body = '{}' WHERE number = 1")
        assert watch(cli, site, state="newcomer", code=1)["verdict"] == "wrong_leaves"
        assert not (cli.folder / "newcomer").exists()
        database.execute(
            "UPDATE public_checkpoint SET note = replace(note, char(10) || '4', char(10) || '5')"
        )
        assert watch(cli, site, code=1)["verdict"] == "unsigned"


def test_it_goes_on_through_an_outage_until_it_is_stopped(site, cli):
    watcher = cli.spawn(
        "audit", "watch", f"{site.url}/#/games", "--state", "state", "--every", 1, log="watch.log"
    )
    until((cli.folder / "state").exists)
    assert "another watcher" in cli.error("audit", "watch", site.url, "--state", "state", "--once")
    site.processes["query"].kill()
    until(lambda: "trying again" in (cli.folder / "watch.log").read_text())
    cup = play(site)
    site.restart("query")
    until(lambda: "\n7\n" in (cli.folder / "state").read_text())
    watcher.send_signal(signal.SIGINT)
    output, _ = watcher.communicate(timeout=30)
    assert watcher.returncode == 0 and cup in str(output)


def test_a_file_that_is_no_checkpoint_is_left_alone(cli):
    cli.write("notes.txt", "my notes")
    for state, cause in (("notes.txt", "is not a checkpoint"), (".", "must be a file")):
        assert cause in cli.error("audit", "watch", "http://127.0.0.1:1", "--state", state, "--once")
    assert [(file.name, file.read_text()) for file in Path(cli.folder).glob("notes*")] == [
        ("notes.txt", "my notes")
    ]
