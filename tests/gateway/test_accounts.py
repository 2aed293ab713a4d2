"""Removal, sessions, and writes that come twice."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import httpx
import pika
import pytest

from tests.gateway.sites import on_both, on_the_stack
from tests.support.authors import Student, bot, call
from tests.support.cli import rows_of
from tests.support.marks import new_mark
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.sockets import Guest
from tests.support.waiting import until


def twice(url, method, path, headers=None, **how):
    """Both at once, and then again, as a client does that has lost the answer."""
    headers = (headers or {}) | {"idempotency-key": secrets.token_hex(16)}
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: call(url, method, path, headers=headers, **how), range(2)))
    return [*answers, call(url, method, path, headers=headers, **how)]


def one_of(answers, field):
    (value,) = {answer[field] for answer in answers}
    return value


@on_the_stack
@needs_sandbox
def test_a_removal_is_undone_with_her_password_and_her_versions(site):
    ada, organiser = Student(site), site.organiser_url
    ada.hand_in(bot(ada.name))
    for _ in range(2):
        call(organiser, "DELETE", f"contest/students/{ada.name}", 204)
    call(ada.url, "GET", f"bots/{ada.name}/versions", 401)
    listed = call(organiser, "GET", "contest/students")
    assert ada.name in [one["name"] for one in listed["removed"]] and ada.name not in str(listed["students"])
    other = Student(site)
    assert ada.name not in call(other.url, "GET", f"bots/{other.name}/trials")["rivals"]
    refused = call(organiser, "POST", "contest/students", 409, json=[{"name": ada.name, "full_name": "Eve"}])
    assert f"bot restore {ada.name}" in refused["detail"]
    for _ in range(2):
        call(organiser, "POST", f"contest/students/{ada.name}/restore", 204)
    assert ada.version(1)["chosen"]
    broker = site.cli.env["SEABATTLE_BROKER_URL"].rpartition("@")[2]
    pika.BlockingConnection(pika.URLParameters(f"amqp://bot.{ada.name}:{ada.password}@{broker}")).close()


def test_signing_out_ends_the_session_for_a_copy_of_its_cookie_and_no_other(site):
    ada, page = Student(site), {"origin": site.url}

    def sign_in():
        login = {"name": ada.name, "password": ada.password}
        answer = httpx.post(f"{site.url}/api/session", json=login, headers=page, trust_env=False)
        return page | {"cookie": answer.headers["set-cookie"].partition(";")[0]}

    at_school, at_home = sign_in(), sign_in()
    call(site.url, "GET", f"bots/{ada.name}/logs/cup-1", headers=at_school)
    call(site.url, "DELETE", "session", headers=at_school)
    call(site.url, "GET", f"bots/{ada.name}/logs/cup-1", 401, headers=at_school)
    call(site.url, "GET", f"bots/{ada.name}/logs/cup-1", headers=at_home)


@on_both
def test_of_two_adds_of_one_name_at_once_one_is_refused(site):
    def add(name):
        return httpx.post(
            f"{site.organiser_url}/api/contest/students?only_new=1",
            json=[{"name": name}],
            trust_env=False,
            timeout=60,
        )

    name = f"twin{new_mark()}"
    with ThreadPoolExecutor(6) as pool:
        made, *refused = sorted(pool.map(add, [name] * 6), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in refused] == [409] * 5
    call(site.url_as(name, made.json()["passwords"][0]["password"]), "GET", f"bots/{name}/versions")


@on_both
def test_a_request_that_comes_again_gives_the_same_password(site):
    organiser, mark = site.organiser_url, new_mark()
    code = one_of(twice(organiser, "PUT", "contest/sign-up", json={"places": 1}), "code")
    form = {"name": f"ada{mark}", "full_name": f"Ada {mark}"}
    password = one_of(twice(site.url, "POST", f"sign-up/{code}", json=form), "password")
    call(site.url, "POST", f"sign-up/{code}", 409, json=form, headers={"idempotency-key": "another's"})
    call(site.url_as(form["name"], password), "GET", f"bots/{form['name']}/versions")
    assert (
        one_of(twice(organiser, "POST", f"contest/students/{form['name']}/password"), "password") != password
    )

    roster = f"full name,id\n{new_mark()},a{mark}\n{new_mark()},b{mark}"
    students = call(organiser, "POST", "contest/roster", content=roster)["students"]
    first, *later = twice(organiser, "POST", "contest/students", json=students)
    assert later == [first, first] and len(first["passwords"]) == 2
    for one in first["passwords"]:
        call(site.url_as(**one), "GET", f"bots/{one['name']}/versions")
    anew = call(organiser, "POST", "contest/students", json=students)["passwords"]
    assert [one["password"] for one in anew] == [None, None]
    call(organiser, "DELETE", "contest/sign-up", 204)


def test_a_preview_has_no_title_that_shows_her_stored_name(served):
    organiser, name = served.organiser_url, f"ada{new_mark()}"
    call(organiser, "POST", "contest/students?only_new=true", json=[{"name": name, "full_name": "Ada Lee"}])
    read = call(organiser, "POST", "contest/roster", content=f"login,title\n{name},Ada Lee")
    assert read["students"][0]["title"] is None and f"title of {name} is left out" in read["notes"][-1]


def test_an_answer_about_one_account_confirms_no_other(served):
    def send(query, status, **full_names):
        students = [{"name": who + mark, "full_name": full_name} for who, full_name in full_names.items()]
        return call(served.organiser_url, "POST", f"contest/students?{query}", status, json=students)

    mark = new_mark()
    send("only_new=true", 200, ada="Ada Quill", boris="Boris Reed")
    others = {"ada": "Ada Stone", "boris": "Boris Gull"}
    said = send(f"same=ada{mark}", 409, **others)["detail"]
    assert "Boris Reed → Boris Gull" in said and "Ada" not in said
    send(f"same=ada{mark}&different=ada{mark}", 409, ada="Ada Stone")
    send(f"same=ada{mark}&same=boris{mark}", 200, **others)
    # She has lost that answer, and changes her mind.
    assert "agrees" in send(f"different=ada{mark}", 422, ada="Ada Stone")["detail"]
    listed = call(served.organiser_url, "GET", "contest/students")["students"]
    assert [one["full_name"] for one in listed if one["name"].endswith(mark)] == [*others.values()]


@on_the_stack
@needs_sandbox
def test_a_request_that_comes_again_starts_no_second_game(site):
    guest, ada = Guest(site.url), Student(site)
    ada.hand_in(bot(ada.name))
    wanted = {"rival": "random", "rules": "single-cell"}
    game = one_of(twice(site.url, "POST", "challenges", guest.headers, json=wanted), "id")
    assert [one["id"] for one in guest.json("GET", "challenges")["challenges"]] == [game]
    trial = one_of(twice(ada.url, "POST", f"bots/{ada.name}/trials", json=wanted | {"games": 1}), "id")
    assert [one["id"] for one in call(ada.url, "GET", f"bots/{ada.name}/trials")["trials"]] == [trial]
    form = {"bots": ["random", "hunter"], "rules": ["single-cell"], "games": 2}
    cup = one_of(twice(site.organiser_url, "POST", "contest/tournaments", json=form), "id")
    until(lambda: site.get(f"/api/tournaments/{cup}").json().get("status") == "finished")
    call(site.organiser_url, "POST", f"contest/tournaments/{game}/cancel")


@pytest.mark.parametrize("number", [0, 987654])
def test_an_unknown_request_is_not_found(served, number):
    assert "no request" in call(served.organiser_url, "GET", f"hosting/requests/{number}", 404)["detail"]


@pytest.mark.slow
@needs_sandbox
def test_one_who_is_restored_after_the_ladder_closed_has_her_rating_in_the_gradebook(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as arena:
        ada, cli = Student(arena), arena.cli
        ada.hand_in(bot("rated"))
        cli.run("ladder", "create", "term", "--rules", "single-cell", "--games", 2)

        def rated():
            return {row["bot"]: row["elo"] for row in arena.json("/api/ladders/term")["standings"]}

        until(lambda: rated().get(ada.name) is not None)
        cli.run("bot", "remove", ada.name)
        until(lambda: ada.name not in rated())
        cli.run("ladder", "close", "term")
        cli.run("bot", "restore", ada.name)
        row = rows_of(cli.out("contest", "gradebook", "--ladder", "term"))[ada.name]
        assert (row["ladder_rank"], row["ladder_version"]) == ("", "1") and row["elo"]


def test_sign_up_gives_no_second_account_to_one_who_has_lost_her_password(served):
    mark = new_mark()
    known = {"full_name": "Ada Quill", "roster_id": mark, "email": f"{mark}@example.org"}
    call(served.organiser_url, "POST", "contest/students?only_new=true", json=[{"name": f"a{mark}"} | known])
    link = f"sign-up/{call(served.organiser_url, 'PUT', 'contest/sign-up', json={'places': 1})['code']}"
    for field in ("roster_id", "email"):
        form = {"name": f"b{mark}", "full_name": "A. Quill", field: known[field].upper()}
        assert "new password" in call(served.url, "POST", link, 422, json=form)["detail"]
    assert call(served.url, "GET", link)["places"] == 1
