"""Who can be played, a guest's own list, and what the screens around them must not leave unsaid."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.contests import call
from tests.page.playing import Player
from tests.page.visiting import BOT, FILES, MARKUP, NARROW, expect_alert, expect_to_fit, sign_in
from tests.support.authors import Student
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.sockets import Guest, Socket
from tests.support.waiting import until

pytestmark = pytest.mark.slow

CRASHER = BOT.replace(b"return", b'assert "guest" not in view.events[0].players\n        return')


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("lobby"), ["all"]) as running:
        until(lambda: running.json("/api/rivals")["built_ins"])
        yield running


def card(page, rival):
    return page.locator("#rival label", has=page.locator(f'[value="{rival}"]'))


@needs_sandbox
def test_a_hand_in_is_found_played_and_withheld(arena, visit):
    stranger = Player(page := visit("play"), arena.url, by_finger=False)
    expect(page.get_by_text("No hand-in has been accepted yet.")).to_be_visible()
    ada = Student(arena)
    rival = f"@{ada.name}"
    call(arena, "PATCH", f"contest/students/{ada.name}", status=204, json={"title": MARKUP})
    ada.hand_in(FILES | {"bot.py": CRASHER})
    expect(card(page, rival)).to_contain_text(f"{MARKUP} · not checked under these rules")
    page.get_by_label("Find a bot").fill("no such")
    expect(page.get_by_text("No bot has such a name")).to_be_visible()
    page.get_by_label("Find a bot").fill("ONERROR")
    stranger.start("single-cell", rival)
    stranger.place_at_random()
    for y in range(10):  # She may be first, and hit.
        if stranger.asked():
            stranger.fire((0, y))
            expect(page.locator(f"#rival-0-{y}")).to_have_attribute("aria-label", re.compile("miss|sunk"))
    expect(stranger.news).to_have_text("Your rival crashed.")

    page.goto(f"{arena.url}/#/bots/{ada.name}")
    page.get_by_role("link", name="Play against it").click()
    expect(card(page, rival).locator("input")).to_be_checked()
    expect(page.locator("#finished")).to_contain_text("you won")

    desk = sign_in(visit(), ada.name, ada.password)
    desk.get_by_label("Anybody may play").uncheck()
    expect(card(page, rival)).to_contain_text("Not offered: its author forbids it")
    stranger.press("Start the game")
    expect_alert(page, f"{rival} cannot be played now: its author forbids it")
    phone = visit(f"bots/{ada.name}", **NARROW)
    expect(phone.locator("#way-to-play")).to_contain_text("это запретил автор")
    desk.get_by_label("Anybody may play").check()

    organiser = sign_in(visit(), "organiser", arena.cli.out("organiser", "token").strip())
    expect(organiser.get_by_text("Signed in as organiser")).to_be_visible()
    organiser.goto(f"{arena.url}/#/organiser/contest")
    organiser.get_by_label("People may play against").uncheck()
    organiser.locator("#contest-form .main").click()
    expect(card(page, rival)).to_contain_text("the contest forbids it")
    organiser.goto(f"{arena.url}/#/organiser/history")
    expect(organiser.get_by_text("games against hand-ins were forbidden")).to_be_visible()
    phone.goto(f"{arena.url}/#/play")
    expect(phone.get_by_text("Не предлагаются: 1 (это запрещено в конкурсе).")).to_be_visible()
    expect_to_fit(phone)


def test_a_chosen_rival_that_becomes_busy_stays_chosen_and_says_so(arena, visit):
    name, password = arena.add_account()
    with Socket(arena.url_as(name, password)) as bot:
        bot.hello(challenges=True)
        page = visit("play")
        card(page, f"@{name}").click()
        Guest(arena.url).challenge(f"@{name}")
        expect(card(page, f"@{name}")).to_contain_text("busy")
        expect(card(page, f"@{name}").locator("input")).to_be_checked()
        page.get_by_role("button", name="Start the game").click()
        expect_alert(page, f"@{name} cannot be played now")


def test_a_friends_clock_a_game_that_ended_and_an_offered_rematch_are_shown(arena, visit):
    host, friend = Player(page := visit("play"), arena.url, by_finger=False), Guest(arena.url)
    host.start("single-cell", "a friend")
    made = friend.json("POST", f"challenges/{host.challenge}/accept")
    host.place_at_random()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"Friend: 1\d:\d\d"))
    page.goto(f"{arena.url}/#/play")
    with friend.sit(made) as seat:
        seat.send({"type": "resign", "game": made["game"]})
        seat.hears(type="game_over")
    expect(page.locator("#finished li")).to_contain_text("you won")
    page.locator("#finished a").click()
    expect(host.news).to_have_text("Your rival resigned.")
    page.go_back()
    friend.json("POST", f"challenges/{made['id']}/rematch")
    expect(page.locator("#unfinished li")).to_contain_text("Your friend offers a rematch!")
    page.locator("#unfinished a").click()
    host.press("Accept")
    expect(host.headline).to_have_text("Place your fleet")


@needs_sandbox
def test_my_bot_tells_of_the_version_gone_back_to(arena, visit):
    ada = Student(arena)
    for files in (FILES, FILES | {"notes.txt": b"second"}):
        ada.hand_in(files)
    page = sign_in(visit(), ada.name, ada.password)
    page.get_by_role("button", name="Use this one").click()
    for _ in range(2):
        expect(page.locator("#latest h2")).to_have_text("✓ Version 1 is accepted")
        page.reload()
    ada.hand_in({"bot.py": b"broken ("})
    expect(page.locator("#latest h2")).to_have_text("✗ Version 3 is rejected")


def test_a_paused_ladder_says_so_to_an_author(arena, visit):
    arena.cli.run("ladder", "create", "paused", "--rules", "single-cell")
    arena.cli.run("ladder", "pause", "paused")
    page = sign_in(visit(), *arena.add_account())
    expect(page.locator("#places")).to_contain_text("The ladder is paused")


def test_opting_out_is_offered_only_while_it_would_be_granted(arena, visit):
    arena.cli.run("ladder", "create", "late", "--rules", "single-cell")
    arena.cli.run("ladder", "pause", "late")
    page = sign_in(visit(), *arena.add_account())
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.goto(f"{arena.url}/#/ladders/late")
    expect(page.get_by_role("button", name="Opt out")).to_be_visible()
    call(arena, "POST", "contest/close")
    expect(page.get_by_role("button", name="Opt out")).to_have_count(0)


@pytest.mark.parametrize(("locale", "place"), [("en-GB", 0), ("ru-RU", 1)])
def test_sign_up_names_the_rule_that_a_name_breaks(arena, visit, locale, place):
    page = visit(f"sign-up/{arena.cli.json('contest', 'sign-up')['code']}", locale=locale)
    page.locator("[name=full_name]").fill("Anya Pero")
    for name, words in {
        "_anya": ("must start with a letter or a digit", "начинаться с буквы или цифры"),
        "аня": ("since it has “а”", "в нём есть «а»"),
        "anya p": ("has a space", "есть пробел"),
        "a" * 41: ("this one has 41", "а в этом 41"),
        "@": ("cannot be empty", "не может быть пустым"),
    }.items():
        page.locator("[name=name]").fill(name)
        page.keyboard.press("Enter")
        expect_alert(page, words[place])


def test_a_game_under_way_stays_listed_when_guests_are_turned_off(arena, visit):
    player = Player(page := visit("play"), arena.url, by_finger=False)
    player.start("single-cell", "random")
    assert player.asked() == "place_fleet"
    page.goto("about:blank")
    arena.cli.env |= {"SEABATTLE_GUESTS": "off"}
    arena.restart("all")
    page.goto(f"{arena.url}/#/play")
    expect_alert(page, "turned guests' games off")
    page.locator("#unfinished a").click()
    assert player.asked() == "place_fleet"
