"""The Play screen in real Chromium, against a whole embedded arena."""

import json
import re
from itertools import product
from random import Random

import pytest
from playwright.sync_api import expect

from seabattle_engine import PRESETS, random_fleet
from tests.page.playing import FRIEND, PHONE, Player, middle_of
from tests.support.cli import of_type
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

# What a browser reports by itself when the arena is down, or refuses something.
NETWORK = re.compile("Failed to load resource|WebSocket connection to|WebSocket is closed")
CELLS = [(x, y) for y in range(10) for x in range(10)]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("play"), ["all"]) as running:
        until(lambda: running.get("/api/rivals", "all").json()["built_ins"])
        yield running


@pytest.fixture
def person(browser, arena):
    """Each call is another browser, with cookies of its own."""
    contexts, errors = [], []

    def arrive(**options):
        contexts.append(context := browser.new_context(**options))
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        return Player(context.new_page(), arena.url_of("all"), options.get("has_touch", False))

    yield arrive
    for context in contexts:
        context.close()
    assert [error for error in errors if not NETWORK.search(error)] == []


def join_as_friend(person, host, units, shots):
    friend = person().page
    friend.goto(f"{host.url}/healthz")
    friend.evaluate(FRIEND, [host.challenge, units, shots])


def ending(arena, player):
    """Checks the end of a game against the arena's record, and gives its events."""
    assert player.asked() is None
    replay = player.page.locator(".ending a").first.get_attribute("href")
    events = arena.get(f"/api{replay[1:]}/events", "all").json()["events"]
    fleets = {event["seat"]: event["secret"]["units"] for event in of_type(events, "fleet_placed")}
    assert events[-1]["reason"] in ("fleet_destroyed", "accuracy") and not of_type(events, "command_rejected")
    for board in ("own", "rival"):
        expect(player.page.locator(f"#{board} .hull")).to_have_count(len(fleets[0]))
    return events


def expect_verdict(player, events, name="guest"):
    winner = events[-1]["winner"]
    words = (
        "Nobody wins"
        if winner is None
        else "You win!"
        if events[0]["players"][winner] == name
        else "You lose"
    )
    expect(player.headline).to_have_text(words)


def own(events, kind, name="guest"):
    return [event for event in of_type(events, kind) if events[0]["players"][event["seat"]] == name]


def test_traditional_by_mouse_through_slips_reloads_and_a_killed_arena(arena, person):
    player = person()
    page = player.page
    page.goto(player.url)
    page.get_by_role("link", name="Play against a bot or a friend").click()
    expect(page.locator(".brief")).to_contain_text("may not touch even at a corner")
    player.start("traditional", "admiral")
    assert player.asked() == "place_fleet"
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"20:00|19:\d\d"))

    player.drag(middle_of(page.locator(".dock button").first), player.middle("own", (0, 0)))
    player.tap("own", (4, 1))
    expect(player.news).to_contain_text("A1–D1 and E2–G2 touch at a corner")
    player.press("Ready")
    expect(page.locator(".at-fault")).to_have_count(2)
    player.drag(player.middle("own", (5, 1)), player.middle("own", (1, 2)))
    player.press("Turn")
    player.press("Ready")
    expect(player.news).to_have_text("Still to place: 3-cell ship ×1, 2-cell ship ×2, 1-cell ship ×4.")
    page.reload()
    assert player.asked() == "place_fleet"
    assert player.labelled("own", "3-cell ship") == {(0, 2), (0, 3), (0, 4)}
    player.tap("own", (9, 9), (2, 2), (2, 4), (9, 0), (9, 2), (9, 4), (0, 9))
    assert player.labelled("own", "3-cell ship") >= {(7, 9), (8, 9), (9, 9)}
    decks = player.labelled("own", "ship")
    player.press("Ready")

    player.fire(CELLS[0])
    expect(player.news).to_contain_text("You: A1 ")
    assert player.asked() == "fire"
    player.tap("rival", CELLS[0])
    expect(player.news).to_have_text("You have fired at A1 before.")
    player.cell("rival", (9, 9)).click(button="right")
    player.press("Pencil")
    player.tap("rival", (8, 9), (8, 9))
    page.reload()
    assert player.asked() == "fire"
    assert (player.labelled("rival", "empty"), player.labelled("rival", "suspect")) == ({(9, 9)}, {(8, 9)})

    arena.processes["all"].kill()
    arena.processes["all"].wait()
    try:
        expect(player.headline).to_have_text("Reconnecting…")
        player.tap("rival", CELLS[1])
    finally:
        arena.start("all")
        arena.await_ready()
    expect(player.news).to_contain_text("You: B1 ")

    cells = iter(CELLS[2:])
    while player.asked():
        player.tap("rival", next(cells))
    events = ending(arena, player)
    expect_verdict(player, events)
    shots = [tuple(shot["cell"]) for shot in own(events, "shot_fired")]
    assert shots == CELLS[: len(shots)]
    assert {
        tuple(cell) for unit in own(events, "fleet_placed")[0]["secret"]["units"] for cell in unit
    } == decks
    page.reload()
    ending(arena, player)
    page.get_by_role("link", name="Analyse the game").click()
    expect(page.locator(".moves .chances")).to_have_count(sum(one["type"] == "shot_fired" for one in events))
    page.go_back()
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator("h1")).to_contain_text("not rated")
    expect(page.locator(".plate a")).to_have_text(["admiral"])


def test_a_tap_after_a_drag_counts_though_a_busy_browser_runs_its_timers_late(person):
    player = person()
    player.page.goto(f"{player.url}/#/play")
    player.start("traditional", "random")
    assert player.asked() == "place_fleet"
    player.page.evaluate("() => { window.setTimeout = () => 0; }")
    player.drag(middle_of(player.page.locator(".dock button").first), player.middle("own", (0, 0)))
    player.tap("own", (4, 1))
    expect(player.news).to_contain_text("A1–D1 and E2–G2 touch at a corner")


def test_salvo_by_keyboard_alone(arena, person):
    player = person()
    page = player.page
    page.goto(f"{player.url}/#/play")
    page.locator("#rules :checked").focus()
    player.keys("ArrowDown", "Tab", "ArrowDown", "Tab", "Tab", "Enter")  # Past the search for a hand-in.
    expect(page.locator("h1")).to_have_text("Salvo against admiral")
    assert player.asked() == "place_fleet"
    player.keys("Tab", "Enter", "r", "Enter")
    assert player.labelled("own", "4-cell ship") == {(0, 0), (0, 1), (0, 2), (0, 3)}
    player.keys("Delete", "Enter")
    assert player.labelled("own", "4-cell ship") == {(0, 0), (1, 0), (2, 0), (3, 0)}
    player.keys(
        *["ArrowDown", "ArrowDown", "Enter"] * 4, "End", "Enter", *["ArrowUp", "ArrowUp", "Enter"] * 3, "f"
    )
    expect(page.locator("#rival .sheet")).to_be_focused()

    assert player.asked() == "fire_salvo"
    player.keys("Enter", "ArrowRight", "Enter", "f")
    expect(player.news).to_have_text("A salvo has 5 cells, and you have chosen 2.")
    page.reload()
    assert player.asked() == "fire_salvo"
    assert player.labelled("rival", "chosen") == {(0, 0), (1, 0)}
    page.locator("#rival .sheet").focus()
    player.keys("Enter", "ArrowRight", "Enter", "Home", "p")
    expect(page.locator(".pencilled")).to_have_count(1)
    for salvo in range(20):
        if not player.asked():
            break
        if salvo == 4:
            counts = page.locator("#rival .count").all_text_contents()
            listed = page.locator(".log button").all_text_contents()
            player.keys("ArrowUp")
            expect(page.locator(".recalled")).to_have_count(1)
            player.keys("ArrowDown")
        player.keys(*["Enter", "ArrowRight"] * 5, "f", *["Home", "ArrowDown"] * (salvo % 2))
    events = ending(arena, player)
    expect_verdict(player, events)
    salvos = own(events, "salvo_fired")
    assert counts == [str(salvo["hits"]) for salvo in salvos[:4] for _ in range(5)]
    assert listed[-1] == f"You: A1 B1 C1 D1 E1: {salvos[0]['hits']} hit" and len(listed) == 4
    expect(player.news).to_contain_text(f"Your hits: {sum(salvo['hits'] for salvo in salvos)}.")


@pytest.mark.journey
def test_single_cell_between_two_browsers_and_a_rematch(arena, person):
    host, friend, onlooker = person(), person(locale="ru-RU"), person()
    host.start("single-cell", "a friend")
    address = host.page.get_by_label("The link for your friend").input_value()
    friend.page.goto(address)
    expect(friend.page.locator(".brief")).to_contain_text("Десять однопалубных")
    friend.press("Принять вызов")
    hosts_decks = host.place_at_random()
    expect(host.headline).to_have_text("Your rival is placing…")
    friends_decks = friend.place_at_random()
    onlooker.page.goto(address)
    onlooker.page.wait_for_url("**/#/games/*")
    expect(onlooker.page.locator(".plate h3")).to_have_count(2)
    expect(onlooker.page.locator(".plate a, .hull")).to_have_count(0)

    # Whoever is first, the friend misses once, and the host misses once and then sinks all.
    misses = [cell for cell in CELLS if cell not in hosts_decks | friends_decks]
    expect(host.headline).to_have_text(re.compile("Your shot|Your rival's turn"))
    if host.headline.text_content() == "Your shot":
        host.fire(misses[0])
    expect(friend.headline).to_have_text("Ваш выстрел")
    host.tap("rival", misses[1])
    expect(host.news).to_have_text("It is not your turn yet.")
    friend.fire(min(hosts_decks))
    expect(host.news).to_contain_text(re.compile(r"Friend: \w+ sunk"))
    friend.fire(misses[0])
    for cell in sorted(friends_decks):
        expect(host.page.locator("#rival .hull")).to_have_count(0)
        host.fire(cell)
    for player in (host, friend):
        ending(arena, player)
    expect(host.headline).to_have_text("You win!")
    expect(friend.news).to_have_text("Весь ваш флот уничтожен.")
    assert friend.labelled("rival", "палуба|убил") == hosts_decks

    friend.press("Реванш")
    expect(host.page.locator(".offer")).to_have_text("Your friend offers a rematch!")
    host.press("Rematch")
    expect(host.headline).to_have_text("Place your fleet")
    expect(friend.headline).to_have_text("Расставьте флот")
    assert host.page.url == friend.page.url != address


def test_land_and_sea_on_a_phone_by_touch_in_russian(arena, person):
    rules = PRESETS["land-and-sea"]
    player, rivals = person(locale="ru-RU", **PHONE), random_fleet(rules, Random(1))
    page = player.page
    player.start("land-and-sea", "a friend")
    join_as_friend(person, player, rivals, [(10, 13)])
    assert player.asked() == "place_fleet"
    assert sorted(page.locator(".zone-name").all_text_contents()) == ["море", "суша"]
    assert player.cell("own", (0, 0)).bounding_box()["width"] >= 27
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    player.tap("own", (12, 1))
    expect(player.news).to_have_text("Н2–Р2: корабль должен целиком стоять в море.")
    player.press("Убрать")
    player.tap("own", (0, 2))
    player.drag(player.middle("own", (1, 2)), player.middle("own", (3, 0)))
    assert player.labelled("own", "корабль") == {(2, 0), (3, 0), (4, 0), (5, 0)}
    player.tap(
        "own", (0, 2), (0, 4), (0, 6), (0, 8), *product([6], [2, 4, 6, 8]), *product([21], [0, 2, 4, 6])
    )
    player.tap("own", (12, 0), (13, 0), (13, 1), (14, 2))
    expect(player.news).to_contain_text("Клетки должны соединяться сторонами")
    player.tap("own", (14, 2), (14, 1))
    for y in (3, 6, 9):
        player.tap("own", (12, y), (13, y), (12, y + 1), (13, y + 1))
    player.press("Готово")

    assert player.asked() == "fire"
    player.press("Всё поле")
    player.tap("rival", (20, 7))
    assert player.asked() == "fire" and not player.labelled("rival", "мимо|ранил|убил")
    expect(player.cell("rival", (20, 7))).to_be_in_viewport()
    for unit in rivals:
        for cell in unit:
            player.fire(cell)
    events = ending(arena, player)
    expect(player.headline).to_have_text("Вы победили!")
    assert [[12, 0], [13, 0], [13, 1], [14, 1]] in own(events, "fleet_placed")[0]["secret"]["units"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_dutchman_is_drawn_and_moved(arena, person):
    player, (rivals,) = person(), random_fleet(PRESETS["flying-dutchman"], Random(1))
    page = player.page
    player.start("flying-dutchman", "a friend")
    # Three hits, each where the ship will be by then, and then misses.
    join_as_friend(person, player, [rivals], [(2, 2), (8, 8), (11, 9), *product([19], range(6))])
    assert player.asked() == "place_fleet"
    player.drag(player.middle("own", (2, 2)), player.middle("own", (6, 2)))
    player.tap("own", (6, 3), (6, 4), (6, 5))
    expect(player.news).to_contain_text("needs two cells that meet only at a corner")
    player.tap("own", (6, 5), (7, 5))
    player.press("Redraw")
    assert len(player.labelled("own", "drawn")) == 8
    player.press("Ready")

    shots, moves = iter(rivals), 0
    while want := player.asked():
        if want == "fire":
            player.tap("rival", next(shots))
            continue
        moves += 1
        if moves == 1:
            # The ringed deck is D3. From two places, a whole deck would lie on the shot at C3.
            assert player.labelled("own", "legal place") == set(product(range(1, 16), range(17))) - {
                (1, 2),
                (2, 2),
            }
            player.drag(player.middle("own", (4, 2)), player.middle("own", (2, 2)))
            expect(player.news).to_have_text("A whole deck may not stand where a shot has fallen: C3.")
            player.drag(player.middle("own", (2, 2)), player.middle("own", (9, 8)))
            page.reload()
            assert player.asked() == "move_dutchman"
            player.press("Move here")
        elif moves == 2:
            expect(page.locator("#own .sheet")).to_be_focused()
            player.keys("ArrowDown", "ArrowRight", "Enter")
            expect(page.locator("#rival .sheet")).to_be_focused()
        else:
            player.press("Stay")
    events = ending(arena, player)
    expect(player.headline).to_have_text("You win!")
    assert [move["secret"]["by"] for move in own(events, "dutchman_moved")] == [[5, 6], [1, 1], [0, 0]]
    expect(page.locator("#own .voyage")).to_have_count(1)


def test_an_account_another_tab_a_resignation_and_a_rematch(arena, person):
    password = arena.cli.json("bot", "add", "ada")["password"]
    url = arena.url_of("all").replace("//", f"//ada:{password}@")
    arena.cli.spawn("bot", "run", "random", "--url", url, "--challenges")
    player = person()
    page = player.page
    player.start("hasbro", "@ada")
    player.place_at_random()
    other = Player(page.context.new_page(), player.url, False)
    other.page.goto(f"{player.url}/#/play")
    other.page.get_by_role("link", name="Hasbro, against ada").click()
    expect(player.headline).to_have_text("Open in another tab")
    other.fire((4, 4))
    expect(other.news).to_contain_text("You: E5")
    player.press("Continue here")
    expect(player.news).to_contain_text("You: E5")
    expect(other.headline).to_have_text("Open in another tab")

    page.once("dialog", lambda question: question.accept())
    player.press("Resign")
    expect(player.news).to_have_text("You resigned.")
    first = page.url
    player.press("Rematch")
    expect(player.headline).to_have_text("Place your fleet")
    assert page.url != first


def test_refusals_are_explained(person, site):
    player = person()
    page = player.page
    for _ in range(5):
        player.start("russian", "a friend")
    invitation = page.url
    page.goto(f"{player.url}/#/play")
    expect(page.locator("#unfinished li")).to_have_count(5)
    player.press("Start the game")
    expect(page.get_by_role("alert")).to_contain_text("Too many games")
    page.goto(invitation)
    player.press("Withdraw")
    expect(page.locator("#unfinished li")).to_have_count(4)
    for address, words in [
        (invitation, "may have been withdrawn"),
        (f"{site.url}/#/play", "only shows games"),
    ]:
        page.goto(address)
        expect(page.get_by_role("alert")).to_contain_text(words)


def test_lost_and_spoiled_frames_cost_nothing(arena, person):
    player = person()
    spoiled, lost, unheard = [], [], []

    def meddle(near):
        far = near.connect_to_server()

        def outward(frame):
            if "place_fleet" in frame and not spoiled:
                spoiled.append(frame)
                far.send(json.dumps(json.loads(frame) | {"units": [[[0, 0]]]}))
            elif '"cell":[0,0]' in frame and not lost:
                lost.append(frame)
            else:
                far.send(frame)

        def inward(frame):
            if '"cell":[1,0]' in frame and not unheard:
                unheard.append(frame)
            else:
                near.send(frame)

        near.on_message(outward)
        far.on_message(inward)

    player.page.route_web_socket(re.compile("api/play"), meddle)
    player.start("hasbro", "a friend")
    join_as_friend(person, player, random_fleet(PRESETS["hasbro"], Random(1)), CELLS[50:])
    assert player.asked() == "place_fleet"
    player.press("Random fleet")
    expect(player.news).to_contain_text("The fleet is legal")
    player.press("Ready")
    expect(player.news).to_contain_text("did not take that move, which costs you nothing")
    player.press("Ready")
    expect(player.page.locator(".battle")).to_be_visible()
    for cell in CELLS[:3]:
        player.fire(cell)
    expect(player.news).to_contain_text("You: C1")
    game = player.page.request.get(f"{player.url}/api/challenges/{player.challenge}").json()["game"]
    events = arena.get(f"/api/games/{game}/events", "all").json()["events"]
    assert [tuple(shot["cell"]) for shot in own(events, "shot_fired")] == CELLS[:3]
    assert lost and unheard and not of_type(events, "command_rejected")
