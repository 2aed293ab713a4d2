"""Rosters and accounts, by the command alone."""

import os
import pty
import re
import shutil
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from seabattle_cli.output import print_csv
from seabattle_protocol.pseudonyms import is_pseudonym
from tests.support.authors import BOT
from tests.support.cli import ROOT, rows_of
from tests.support.platforms import needs_sandbox

CASES = ROOT / "tests/cases/rosters"
HELSINKI = {"TZ": "Europe/Helsinki"}


def add(cli, file, *options, **how):
    return cli.run("bot", "add", "--from", CASES / file, *options, **how)


def listed(cli, field="full_name"):
    return {bot["name"]: bot[field] for bot in cli.json("bot", "list")["bots"]}


def at_terminal(cli, answer, *args):
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    done = subprocess.run(["seabattle", *args], env=cli.env, stdin=theirs, stderr=theirs, stdout=theirs)
    said = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    return done.returncode, said


def test_a_roster_makes_no_name_or_id_public(cli):
    given = rows_of(add(cli, "roster-addresses.csv").stdout)
    assert all(map(is_pseudonym, given)) and set(listed(cli, "title").values()) == {None}
    assert [(row["roster_id"], row["full_name"], row["email"]) for row in given.values()] == [
        ("1001", "Ada Quill", "ada.quill@example.edu"),
        ("20417733", "Boris Reed", "20417733@example.edu"),
    ]
    assert all(row["url"].startswith(f"http://{name}:{row['password']}@") for name, row in given.items())
    again = rows_of(add(cli, "roster-addresses.csv").stdout)
    assert {name: row["url"] for name, row in again.items()} == dict.fromkeys(given, "")


def test_a_title_that_shows_a_real_name_is_pointed_out_and_taken_back(cli):
    add(cli, "roster-login.csv")
    assert listed(cli, "title") == {"ada": None, "boris": None} and "hide-names" not in cli.out("bot", "list")
    add(cli, "roster-login.csv", "--title-column", "full name")
    cli.run("bot", "edit", "boris", "--title", "Sea Wolf")
    assert re.search("title of ada\\. .*hide-names\n.*signed events", cli.out("bot", "list"))
    cli.run("bot", "hide-names")
    assert listed(cli, "title") == {"ada": None, "boris": "Sea Wolf"}


def test_a_title_is_left_out_if_it_shows_what_an_earlier_roster_said_of_her(cli):
    add(cli, "roster-login.csv")
    titles = cli.write("titles.csv", "nick,title\nada,Ada Quill\nboris,Sea Wolf")
    assert "title of ada is left out" in cli.run("bot", "add", "--from", titles).stderr
    assert listed(cli, "title") == {"ada": None, "boris": "Sea Wolf"}
    cli.run("bot", "add", "--from", titles, "--title-column", "title")
    assert listed(cli, "title")["ada"] == "Ada Quill"


def test_a_title_that_shows_a_classmates_name_is_left_out_or_pointed_out(cli):
    add(cli, "roster-login.csv")
    cli.run("bot", "add", "--from", cli.write("slipped.csv", "login,title\nvera,Ada Quill"))
    assert listed(cli, "title")["vera"] is None
    cli.run("bot", "edit", "vera", "--title", "Boris Reed")
    cli.run("bot", "remove", "boris")
    assert "title of vera" in cli.out("bot", "list")
    cli.run("bot", "hide-names")
    assert listed(cli, "title")["vera"] is None


def test_a_second_roster_changes_nobodys_identity_unless_that_is_confirmed(cli):
    add(cli, "roster-login.csv")
    said = add(cli, "roster-another-ada.csv", code=2).stderr
    assert "ada: Ada Quill → Ada Stone" in said and "boris (Boris Reed)" in said and "--yes" in said
    assert at_terminal(cli, "n", "bot", "add", "--from", CASES / "roster-another-ada.csv")[0] == 2
    assert listed(cli) == {"ada": "Ada Quill", "boris": "Boris Reed"}
    (other,) = rows_of(add(cli, "roster-another-ada.csv", "--different", "ada").stdout)
    assert rows_of(add(cli, "roster-another-ada.csv").stdout).keys() == {other}
    cli.run("bot", "edit", "boris", "--full-name", "Boris Read", "--id", "")
    assert listed(cli) == {"ada": "Ada Quill", "boris": "Boris Read", other: "Ada Stone"}
    assert listed(cli, "roster_id")["boris"] is None


def test_a_corrected_name_keeps_her_one_account(cli):
    anna, gleb = rows_of(add(cli, "roster-names.csv").stdout)
    assert "Кузнецов Глеб Андреевич → Кузнецев" in add(cli, "roster-names-corrected.csv", code=2).stderr
    assert len(listed(cli)) == 2
    rows = rows_of(add(cli, "roster-names-corrected.csv", "--yes").stdout)
    assert [bool(row["password"]) for row in rows.values()] == [False, False, True]
    assert list(rows)[:2] == [anna, gleb] and listed(cli)[gleb].startswith("Кузнецев")


def test_one_roster_added_twice_at_once_gives_each_person_one_account(cli):
    cli.run("db", "upgrade")
    roster = cli.write("class.txt", "\n".join(f"{chr(65 + n) * 6} Lee" for n in range(26)))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: cli.run("bot", "add", "--from", roster, code=None), range(2)))
    cli.run("bot", "add", "--from", roster)
    assert len(listed(cli)) == len(set(listed(cli).values())) == 26


def test_a_name_is_never_given_to_a_second_person(cli):
    add(cli, "roster-login.csv")
    cli.run("bot", "remove", "ada")
    assert "bot restore ada" in cli.error("bot", "add", "ada")
    assert "bot restore ada" in add(cli, "roster-another-ada.csv", "--yes", code=2).stderr
    assert "ada (Ada Quill)" in cli.out("bot", "list")
    assert "--yes" in cli.error("bot", "erase", "ada")
    assert "no bot named 'vera'" in cli.error("bot", "erase", "ada", "vera", "--yes")
    cli.run("bot", "restore", "ada")
    assert listed(cli)["ada"] == "Ada Quill"
    for _ in range(2):
        cli.run("bot", "erase", "ada", "--yes")
    assert all("erased" in cli.error("bot", act, "ada") for act in ("add", "restore", "reset"))


GRADED = """name = "{}"
[[assignments]]
name = "m1"
checks = [{{ rival = "random", games = 100, wins = 80, points = 10 }}]
"""


def test_a_class_that_was_added_before_its_contest_is_led_to_pseudonyms(cli):
    add(cli, "roster-login.csv")
    cli.run("contest", "create", cli.write("term.toml", GRADED.format("term")))
    assert "add --contest term" in add(cli, "roster-login.csv").stderr
    added = add(cli, "roster-login.csv", "--contest", "term")
    ada, boris = rows_of(added.stdout)
    assert is_pseudonym(ada) and "bot erase --all --contest main" in added.stderr
    assert f"@ada (Ada Quill, in main) or @{ada}" in cli.error("bot", "remove", "ada")
    assert "--contest" in cli.error("bot", "erase", "--all", "--yes")
    cli.run("bot", "erase", "--all", "--contest", "main", "--yes")
    assert listed(cli, "login") == {ada: "ada", boris: "boris"}


def test_a_contest_that_gains_points_says_that_its_names_are_public_until_they_are_erased(cli):
    add(cli, "roster-login.csv")
    cli.run("contest", "create", cli.write("main.toml", GRADED.format("main")))
    again = add(cli, "roster-login.csv")
    assert list(rows_of(again.stdout)) == ["ada", "boris"] and "are public already" in again.stderr
    cli.run("bot", "erase", "ada", "boris", "--yes")
    assert list(map(is_pseudonym, rows_of(add(cli, "roster-login.csv").stdout))) == [True, True]


def test_a_column_is_chosen_where_two_could_be_meant(cli):
    roster = cli.write("class.csv", "github,username,group\nada,aq1,7B")
    said = cli.error("bot", "add", "--from", roster)
    assert all(word in said for word in ("github", "username", "--name-column"))
    options = ("--name-column", "username", "--title-column", 3)
    (made,) = cli.json("bot", "add", "--from", roster, *options)["bots"]
    assert (made["name"], made["title"]) == ("aq1", "7B")


@pytest.mark.parametrize(
    ("when", "set_in", "extended_in"),
    [
        ("2027-10-27 18:00", HELSINKI, HELSINKI),
        ("27 октября 2027 18:00 Europe/Helsinki", {}, {"TZ": "Asia/Tokyo"}),
    ],
)
def test_a_week_more_keeps_the_time_of_day_and_every_time_names_its_zone(cli, when, set_in, extended_in):
    def run(*args, zone):
        return cli.out("contest", *args, **zone)

    cli.run("bot", "add", "ada")
    year = "2038"  # Its clocks change on the same date as those of 2027.
    assert "-10-27 18:00 EEST" in run("deadline", when.replace("2027", year), zone=set_in)
    assert f"{year}-11-03 18:00 EET" in run("extend", "ada", "7d", zone=extended_in)
    assert f"{year}-11-03 18:00:00 EET" in run("status", zone=HELSINKI)
    assert rows_of(run("gradebook", zone=HELSINKI))["ada"]["deadline"] == f"{year}-11-03 18:00:00+02:00"
    assert "Hand-ins for ada are open until" in cli.out("contest", "close")


@pytest.mark.slow
def test_a_deadline_in_the_past_asks_first_at_a_terminal(cli):
    code, said = at_terminal(cli, "", "contest", "deadline", "2020-05-31")
    assert code == 2 and "has passed" in said and cli.json("contest", "status")["desk"]["open"]
    assert at_terminal(cli, "y", "contest", "deadline", "2020-05-31")[0] == 0
    assert not cli.json("contest", "status")["desk"]["open"]


@pytest.mark.slow
@needs_sandbox
def test_a_folder_of_students_work_plays_under_pseudonyms_and_leaves_only_private_files(cli):
    (home := cli.folder / "home").mkdir(mode=0o755)
    (home / "notes.txt").write_text("not ours")
    labels = ["Ada Quill_501_assignsubmission_file_", "reedboris_31_5512_bot", "Вера Лес", "kraken"]
    for label in labels:
        (cli.folder / "handin" / label).mkdir(parents=True)
        (cli.folder / "handin" / label / "bot.py").write_bytes(BOT + f"# {len(label)}".encode())
    cup = cli.write("cup.toml", 'bots = ["handin/*"]\nrules = "single-cell"\ngames = 1')
    done = cli.run("tournament", "run", cup)
    who = {label: name for name, label in re.findall(r"(?m)^  (\S+) is (.+)$", done.stderr)}
    (tournament,) = (row["id"] for row in cli.json("tournament", "list")["tournaments"])
    export = cli.out("audit", "export", tournament)
    assert not re.search("quill|boris|vera|Вера", export + done.stdout, re.IGNORECASE)
    assert who.keys() == set(labels[:3]) and all(name in export for name in (*who.values(), "kraken"))
    shutil.move(cli.folder / "handin" / labels[0], cli.folder / "handin/Ada Quill_977_assignsubmission_file_")
    assert who[labels[0]] in cli.run("tournament", "check", cup).stderr
    assert f"{who[labels[0]]} is {labels[0]}" in cli.run("tournament", "status", tournament).stderr

    def open_to_others():
        # A sandbox's user reads a build, which is behind a private folder.
        paths = [path for path in home.rglob("*") if "builds" not in path.relative_to(home).parts[:-1]]
        return [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]

    assert open_to_others() == ["notes.txt"]
    for left_by_an_earlier_release in ("arena.db", "runs"):
        (home / left_by_an_earlier_release).chmod(0o755)
    cli.run("bot", "list")
    assert open_to_others() == ["notes.txt"]

    def holding(text):
        return {path.name for path in home.rglob("*") if path.is_file() and text in path.read_bytes()}

    her_code = f"# {len(labels[0])}".encode()
    assert "bot.py" in holding(her_code) and holding(b"Quill") == {"run.json"}
    add(cli, "roster-login.csv")
    cli.run("bot", "erase", "ada", "--yes")
    assert "bot.py" not in holding(her_code) and holding(b"Quill") == set()
    assert {path.stem for path in home.glob("runs/*/*.zip")} == {who[labels[2]], "kraken", who[labels[1]]}


def test_text_never_becomes_a_formula(capfd):
    print_csv([["=1+1", " @a", "a;-b", "plain", -3]])
    assert capfd.readouterr().out == "'=1+1,' @a,a;'-b,plain,-3\r\n"
