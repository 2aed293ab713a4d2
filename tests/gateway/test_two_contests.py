"""Two contests in one arena, with a student in both: what is private stays so."""

import json
import re
import secrets
import sqlite3
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote

import httpx
import pytest

from seabattle_protocol.pseudonyms import is_pseudonym
from tests.support.authors import Student, bot, call
from tests.support.cli import rows_of
from tests.support.waiting import until

HEADINGS = "Username,First name,Last name,Email address\n"
ADA, BORIS, VERA = (
    "A.Quill,Adaline,Quillon,aq@example.edu\n",
    "breed,Borislav,Reedling,br@example.edu\n",
    "vgull,Veronika,Gullsen,vg@example.edu\n",
)
PRIVATE = re.compile(rb"quill|breed|reedling|borislav|vgull|gullsen|example\.edu|measles", re.IGNORECASE)


def plan(site, name, **settings):
    check = {"rival": "random", "games": 2, "wins": 2, "points": 10}
    m1 = {"name": "m1", "rules": ["single-cell"], "deadline": "2035-01-01 12:00", "checks": [check]}
    call(site.organiser_url, "PUT", "contest", json={"name": name, "assignments": [m1 | settings]})
    return name


def enrol(site, contest, *rows):
    """As the page does it. Gives those who are new, by their logins."""
    roster = HEADINGS + "".join(rows)
    read = call(site.organiser_url, "POST", f"contest/roster?contest={contest}", content=roster)["students"]
    made = call(site.organiser_url, "POST", f"contest/students?contest={contest}", json=read)["passwords"]
    return {
        row["login"]: Student(site, one["name"], one["password"])
        for row, one in zip(read, made, strict=True)
        if one["password"]
    }


def people(site, contest):
    return call(site.organiser_url, "GET", f"contest/people?contest={contest}")


def acts(site, contest):
    return call(site.organiser_url, "GET", f"contest/history?contest={contest}")["acts"]


def extend(site, student, reason):
    until = {"at": 2_080_000_000_000, "reason": reason}
    call(site.organiser_url, "PUT", f"contest/students/{student.name}/deadline", json=until)


@pytest.fixture(scope="module")
def both(served):
    spring, autumn = (
        enrol(served, plan(served, "spring"), ADA, BORIS),
        enrol(served, plan(served, "autumn"), ADA, VERA),
    )
    spring["breed"].send(bot("nobody else's"))
    extend(served, spring["breed"], "measles")
    return SimpleNamespace(spring=spring, autumn=autumn)


def routes_of(site):
    for path, operations in site.json("/openapi.json")["paths"].items():
        for method, operation in operations.items():
            yield method.upper(), path, operation.get("security") == [{"bot": []}]


def test_a_login_opens_the_account_that_its_password_is_for(served, both, laptop):
    for contest in ("spring", "autumn"):
        ada = getattr(both, contest)["A.Quill"]
        assert is_pseudonym(ada.name)
        url = served.url_as("a.QUILL", ada.password)
        assert call(url, "GET", "account") == dict.fromkeys(("name", "player", "person"), ada.name) | {
            "contest": contest
        }
        typed = {"name": " A.Quill ", "password": ada.password}
        assert (
            call(served.url, "POST", "session", json=typed, headers={"origin": served.url})["name"]
            == ada.name
        )
    url = served.url_as("breed", both.spring["breed"].password)
    assert len(laptop.json("bot", "versions", "--arena", url)["versions"]) == 1
    assert (
        len(laptop.json("bot", "versions", "--as", "BReed", "--arena", served.organiser_url)["versions"]) == 1
    )


def test_a_bot_that_connects_by_its_authors_login_keeps_its_journal_under_the_accounts_name(
    served, both, laptop
):
    vera, journal = both.autumn["vgull"], laptop.folder / "journal.jsonl"
    laptop.spawn("bot", "run", "random", "--url", served.url_as("vgull", vera.password), "--journal", journal)
    until(lambda: journal.exists() and b"welcome" in journal.read_bytes())
    assert {json.loads(line)["bot"] for line in journal.read_bytes().splitlines()} == {vera.name}


def test_the_organiser_withdraws_a_student_by_her_login(served, both, laptop):
    boris, arena = both.spring["breed"], ("--arena", served.organiser_url)
    absent = Student(served)  # So that it waits, and is not over too soon.
    form = {"bots": [f"@{boris.name}", f"@{absent.name}", "random"], "rules": ["single-cell"], "games": 2}
    cup = call(served.organiser_url, "POST", "contest/tournaments", json=form)["id"]
    rows = laptop.json("tournament", "withdraw", cup, "BReed", *arena)["standings"]
    assert [row["bot"] for row in rows if row["withdrawn"]] == [boris.name]
    call(served.organiser_url, "POST", f"contest/tournaments/{cup}/cancel")


def test_no_refusal_tells_whose_a_login_is_or_that_there_is_one(served, both):
    ada = both.autumn["A.Quill"]

    def answers(login):
        found = [
            call(served.url_as(login, ada.password), "GET", "login", 401),
            call(served.url, "GET", f"account?called={login}", 401),
            call(ada.url, "GET", f"account?called={login}", 403),
            call(ada.url, "GET", f"bots/{login}/versions", 403),
            *(served.get(f"/api/{path}").text for path in (f"bots/{login}", f"games?bot={login}")),
        ]
        return str(found).replace(login, "LOGIN")

    assert answers("vgull") == answers("breed") == answers("nobody")


def test_an_author_is_refused_every_private_route_of_another_contest(served, both):
    boris, before = both.spring["breed"], (people(served, "spring"), acts(served, "spring"))
    named = {
        "name": boris.name,
        "version": "1",
        "game": "cup-1",
        "id": "cup",
        "ladder": "term",
        "holder": "a",
    }
    private = [
        one
        for one in routes_of(served)
        if one[2] and not one[1].startswith(("/api/login", "/api/account", "/api/password"))
    ]
    assert len(private) > 40
    # Ada is his classmate too, with her other password.
    for caller in (both.autumn["vgull"], both.autumn["A.Quill"]):
        with httpx.Client(base_url=caller.url, trust_env=False, verify=False) as client:
            for method, path, _ in private:
                url = re.sub(r"\{(\w+)\}", lambda found: named.get(found[1], "1"), path)
                answer = client.request(
                    method, url, params={"contest": "spring", "filename": "bot.py"}, json={}
                )
                assert answer.status_code == 403, (method, path)
    call(both.autumn["A.Quill"].url, "GET", f"bots/{both.spring['A.Quill'].name}/versions", 403)
    assert (people(served, "spring"), acts(served, "spring")) == before


def test_nothing_that_is_open_to_all_has_a_login_a_name_or_a_reason(served, both):
    named, seen = {"name": both.spring["breed"].name, "contest": "spring"}, b""
    for method, path, is_private in routes_of(served):
        if method == "GET" and not is_private and set(re.findall(r"\{(\w+)\}", path)) <= named.keys():
            url = served.url + path.format_map(named)
            with httpx.stream(
                "GET", url, params={"contest": "spring"}, trust_env=False, verify=False
            ) as answer:
                seen += b"" if "event-stream" in answer.headers.get("content-type", "") else answer.read()
    assert b"accounts_changed" in seen and named["name"].encode() in seen
    assert not PRIVATE.search(seen)


def test_a_roster_changes_its_own_contest_alone_and_a_removed_row_does_not_block_it(served, both):
    before, contest = people(served, "spring"), plan(served, "summer")
    ada = enrol(served, contest, ADA, BORIS)["A.Quill"]
    call(served.organiser_url, "DELETE", f"contest/students/{ada.name}", 204)
    (vera,) = enrol(served, contest, ADA, BORIS.replace("Borislav", "BORISLAV"), VERA).values()
    assert {one["login"] for one in people(served, contest)["registered"]} == {"breed", "vgull"}
    assert people(served, "spring") == before
    removal = next(act for act in acts(served, contest) if act["details"].get("removed"))
    assert (removal["by"], removal["accounts"]) == ("organiser", [ada.name])

    def gradebook(act):
        path = f"contest/gradebook?contest={contest}&as_of={act}"
        return rows_of(call(served.organiser_url, "GET", path).decode()).keys() & {ada.name, vera.name}

    assert gradebook(removal["seq"] - 1) == {ada.name}
    assert gradebook(acts(served, contest)[-1]["seq"]) == {vera.name}
    call(served.organiser_url, "GET", f"contest/gradebook?contest={contest}&as_of=999", 404)


def test_accounts_appear_in_an_order_that_says_nothing_of_the_roster(served):
    rows = [f"s{letter},{letter * 5},Lee,\n" for letter in "abcdefghij"]
    made = enrol(served, plan(served, "large"), *rows)
    with closing(sqlite3.connect(next((served.cli.folder / "home").glob("*.db")))) as database:
        added = database.execute(
            "select name, login from accounts where contest = 'large' order by rowid"
        ).fetchall()
    assert added == sorted((one.name, login) for login, one in made.items())


def test_a_link_signs_up_for_its_own_contest_under_a_pseudonym(served, both):
    contest, organiser = plan(served, "club"), served.organiser_url
    code = call(organiser, "PUT", f"contest/sign-up?contest={contest}", json={})["code"]
    call(organiser, "PUT", "contest/sign-up?contest=autumn", json={})
    call(organiser, "DELETE", "contest/sign-up?contest=autumn", 204)
    assert call(served.url, "GET", f"sign-up/{code}")["private_names"]
    form, key = (
        {"name": "Eve@Home", "full_name": "Eve Lee", "title": "Eve"},
        {"idempotency-key": secrets.token_hex(16)},
    )
    made, again = (call(served.url, "POST", f"sign-up/{code}", json=form, headers=key) for _ in range(2))
    assert made == again and is_pseudonym(made["name"])
    assert call(served.url_as(quote("eve@home"), made["password"]), "GET", "account")["contest"] == contest
    # To take a pseudonym as her login gives her no hold on that account.
    call(served.url, "POST", f"sign-up/{code}", json={"name": made["name"], "full_name": "Mallory Lee"})
    assert call(organiser, "GET", f"contest/people?contest={contest}")["registered"][0]["title"] is None
    assert call(organiser, "GET", f"account?called={made['name']}")["name"] == made["name"]
    assert [act["by"] for act in acts(served, contest) if act["accounts"]] == ["author", "author"]


def test_erasing_leaves_no_login_and_no_reason_that_concerns_her(served):
    contest, organiser = plan(served, "winter"), served.organiser_url
    gleb, dina = enrol(
        served, contest, "GZubov,Glebushka,Zubovsky,gz@x.org\n", "dina,Dina,Fox,df@x.org\n"
    ).values()
    extend(served, gleb, "mumps")
    extend(served, dina, "her own cold")
    moved = {"at": 2_070_000_000_000, "reason": "Zubovsky, Glebushka broke the lab"}
    call(organiser, "PUT", f"contest/deadline?contest={contest}", json=moved)
    call(organiser, "POST", "contest/erase", 204, json={"names": [gleb.name]})
    history = acts(served, contest)
    assert [act["reason"] for act in history if act["reason"]] == ["her own cold"]
    assert any(gleb.name in act["details"].get("erased", ()) for act in history)
    with closing(sqlite3.connect(next((served.cli.folder / "home").glob("*.db")))) as database:
        assert not re.search("zubov|glebushka|mumps", "".join(database.iterdump()), re.IGNORECASE)


def test_the_command_and_the_route_give_each_site_the_same_file(served, both, laptop):
    enrol(served, plan(served, "winter"), ADA, VERA)
    laptop.run("contest", "close", "--contest", "winter", "--wait", "--arena", served.organiser_url)
    for site, heading in (
        ("moodle", "Email address,Username,m1,total"),
        ("canvas", "Student,ID,SIS User ID"),
    ):
        printed = laptop.out(
            "contest", "gradebook", "--contest", "winter", "--for", site, "--arena", served.organiser_url
        )
        sent = call(
            served.organiser_url, "GET", f"contest/gradebook?contest=winter&for={site}&semicolons=1"
        ).decode()
        assert printed.splitlines() == sent.splitlines() and sent.startswith(heading)
        assert "A.Quill" in sent and "breed" not in sent


@pytest.mark.parametrize("name", ["organiser", "worker"])
def test_nobody_is_added_under_one_of_the_arenas_own_names(served, name):
    call(served.organiser_url, "POST", "contest/students?only_new=1", 409, json=[{"name": name}])


def test_one_whose_roster_has_no_login_signs_in_with_her_address(served):
    contest = plan(served, "addresses")
    row = {"name": "", "email": "Emil@example.org"}
    (made,) = call(served.organiser_url, "POST", f"contest/students?contest={contest}", json=[row])[
        "passwords"
    ]
    url = served.url_as("emil%40example.org", made["password"])
    assert call(url, "GET", "account?called=emil@example.org")["name"] == made["name"]
