"""What a club needs: approval of those who sign up, house rules, and passwords that children can type."""

import math
import re

import httpx
import pytest

from seabattle_accounts.passwords import new_password
from seabattle_accounts.words import WORDS
from tests.support.authors import call


@pytest.fixture(scope="module")
def link(served):
    return served.cli.json("contest", "sign-up", "--approval", "--places", 3)["code"]


def sign_up(site, code, name, status=200):
    return call(
        site.url, "POST", f"sign-up/{code}", status, json={"name": name, "full_name": f"{name} Quill"}
    )


def test_a_password_is_short_words_with_64_bits_or_more():
    drawn = [new_password().split("-") for _ in range(3000)]
    assert len(set(WORDS)) == len(WORDS) and all(re.fullmatch("[a-z]{3,4}", word) for word in WORDS)
    assert min(map(len, drawn)) * math.log2(len(WORDS)) >= 64
    assert all(len({one[place] for one in drawn}) > 0.95 * len(WORDS) for place in range(len(drawn[0])))
    assert new_password("ada", "secret") == new_password("ada", "secret") != new_password("boris", "secret")


def test_one_who_signs_up_is_nowhere_until_she_is_approved(served, link):
    ada, troll = (sign_up(served, link, name) for name in ("ada", "troll"))
    url = served.url_as("ada", ada["password"])
    assert ada["waiting"] and call(url, "GET", "account", 401)["code"] == "awaits_approval"
    sign_up(served, link, "ada", 409)
    assert "troll" not in str(served.json("/api/bots")) + served.cli.out("contest", "gradebook")
    assert [one["name"] for one in served.cli.json("contest", "applicants")["applicants"]] == ["ada", "troll"]

    served.cli.run("contest", "refuse", "troll")
    assert "Approved ada Quill" in served.cli.out("contest", "approve", "--all")
    assert "Not waiting" in served.cli.out("contest", "refuse", "ada")
    assert call(url, "GET", "account")["name"] == "ada"
    call(served.url_as("troll", troll["password"]), "GET", "account", 401)
    assert (
        "troll" not in served.cli.out("contest", "export")
        and served.json(f"/api/sign-up/{link}")["places"] == 2
    )


def test_house_rules_are_public_text_and_only_their_hash_is_signed(served, laptop):
    text = "Правила <b>клуба</b>\n\n  1. Не списывать. Вопросы задавайте ведущему."
    served.cli.run(
        "contest", "house-rules", served.cli.write("rules.txt", text.replace("\n", "\r\n").encode("cp1251"))
    )
    served.cli.run("contest", "house-rules", "rules.txt")
    assert laptop.out("contest", "house-rules", "--arena", served.url).splitlines() == text.splitlines()
    export = served.cli.out("contest", "export")
    assert export.count("house_rules_set") == 1 and "списывать" not in export
    assert "is empty" in served.cli.error("contest", "house-rules", served.cli.write("empty.txt", "\n"))
    assert "20,000" in served.cli.error("contest", "house-rules", served.cli.write("long.txt", "x" * 20_001))
    served.cli.run("contest", "house-rules", "--clear")
    assert served.json("/api/contests/main/house-rules") == {"text": ""}


def test_an_author_changes_her_password_and_stays_signed_in_only_where_she_did(served, laptop):
    name, old = served.add_account()
    with (
        httpx.Client(base_url=served.url, headers={"origin": served.url}, trust_env=False) as here,
        httpx.Client(base_url=served.url, headers={"origin": served.url}, trust_env=False) as school,
    ):
        for page in (here, school):  # As a phone types it.
            page.post(
                "/api/session", json={"name": name, "password": old.replace("-", " ").title()}
            ).raise_for_status()
        assert here.put("/api/password", json={"present": old, "new": "password1"}).status_code == 422
        new = here.get("/api/passwords/suggestion").json()["password"]
        here.put("/api/password", json={"present": old, "new": new}).raise_for_status()
        assert [page.get("/api/session").json()["name"] for page in (here, school)] == [name, None]
    newest = laptop.out("bot", "password", "--arena", served.url_as(name, new)).strip()
    assert call(newest, "GET", "account")["name"] == name
    call(served.url_as(name, new), "GET", "account", 401)


def test_to_erase_a_whole_contest_takes_those_who_wait_too(served, link):
    sign_up(served, link, "late")
    served.cli.run("bot", "erase", "--all", "--contest", "main", "--yes")
    assert served.cli.json("contest", "applicants")["applicants"] == []
