"""The Write screen in real Chromium, against a whole embedded arena."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from seabattle_runner.starter_files import starter_of
from tests.page.contests import call
from tests.page.visiting import BOT, NARROW, expect_alert, expect_to_fit, hand_in, sign_in
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

STARTER = starter_of("python").read_text()
DRAFT = re.compile(r"/draft(\?|$)")


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("write"), ["all"]) as running:
        until(lambda: running.json("/api/toolchains")["workers"], 120)
        yield running


@pytest.fixture(scope="module")
def link(arena):
    arena.cli.run("ladder", "create", "term", "--rules", "single-cell", "--games", 4, "--max-games", 8)
    return arena.cli.json("contest", "sign-up")["code"]


def code(page):
    return page.locator(".cm-content:visible")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def opened(visit, name, password, route="write", **options):
    page = sign_in(visit(route, **options), name, password)
    expect(code(page)).to_be_visible()
    return page


def type_at(page, end, text):
    """At the file's `Home` or `End`."""
    code(page).press(f"Control+{end}")
    page.keyboard.insert_text(text)


def rewrite(page, text):
    code(page).press("Control+a")
    page.keyboard.insert_text(text)


def stored(arena, name):
    return {one["path"]: one["text"] for one in call(arena, "GET", f"bots/{name}/draft")["files"]}


def expect_saved(page):
    expect(page.locator("#saved")).to_have_text("✓ Saved")


def start_from(page, origin):
    press(page, "Language or version…")
    page.get_by_label("Start from").select_option(label=origin)
    press(page, "Replace")
    expect(page.locator("dialog")).to_be_hidden()


def name_file(page, button, name):
    press(page, button)
    page.get_by_label("File name").fill(name)
    page.keyboard.press("Enter")


def needs(arena, language):
    if language not in arena.json("/api/toolchains")["toolchains"]:
        pytest.skip(f"the sandbox has no toolchain for {language}")


def cut_off(page):
    page.route(DRAFT, lambda route: route.abort())


@pytest.mark.parametrize(("language", "title", "width"), [("python", "Python", 390), ("cpp", "C++", 1280)])
def test_from_a_sign_up_link_to_a_rank_by_the_page_alone(arena, visit, link, language, title, width):
    needs(arena, language)
    page = visit(f"sign-up/{link}", viewport={"width": width, "height": 800})
    page.locator("[name=name]").fill(name := f"ada-{language}")
    page.locator("[name=full_name]").fill("Ada Quill")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Write your bot").click()
    expect(code(page)).to_contain_text("class MyBot")
    if language != "python":
        start_from(page, f"The starter in {title}")
        expect(code(page)).to_contain_text("#include")

    type_at(page, "Home", "# mine\n" if language == "python" else "// mine\n")
    press(page, "Run")
    expect(page.locator("#run .sheet").first).to_be_in_viewport(timeout=120_000)
    expect(page.locator("#run .now .step").first).to_contain_text(re.compile(r"[A-J]\d"))
    expect_to_fit(page)
    assert call(arena, "GET", f"bots/{name}/versions")["versions"] == []

    press(page, "Hand in")
    expect(page.locator("#latest")).to_contain_text("Version 1 is accepted", timeout=120_000)
    expect(page.locator("#places")).to_contain_text(re.compile(r"Place \d+ of \d+"), timeout=120_000)
    expect_to_fit(page)
    (source,) = call(arena, "GET", f"bots/{name}/versions/1/sources")
    assert source["text"].partition("mine\n")[2] == starter_of(language).read_text()
    expect(page.locator("#places")).to_contain_text("That is version 1.")
    page.locator("#places a").click()
    expect(page.locator("h1")).to_contain_text(name)
    page.goto(f"{arena.url}/#/sign-up/{link}")
    expect(page.locator("form")).to_contain_text(f"signed in as {name}")


def test_what_she_types_outlasts_a_reload_a_lost_answer_an_outage_and_a_lapsed_sign_in(arena, visit):
    name, password = arena.add_account()
    page = opened(visit, name, password)
    type_at(page, "Home", "# one")
    page.reload()
    expect(code(page)).to_contain_text("# one")
    expect_saved(page)

    # The arena takes a save, and its answer is lost. She types on in that line, which is no conflict.
    page.route(DRAFT, lambda route: (route.request.method == "PATCH" and route.fetch(), route.abort()))
    type_at(page, "End", "# two")
    expect_alert(page, "This browser keeps them")
    assert stored(arena, name)["bot.py"].endswith("# two")
    page.unroute_all(behavior="ignoreErrors")
    cut_off(page)
    page.keyboard.insert_text(" three")
    expect(page.locator("#saved")).to_have_text("Not saved")
    context, address = page.context, page.url
    page.close()
    (page := context.new_page()).goto(address)
    expect(code(page)).to_contain_text("# two three")
    expect_saved(page)

    context.clear_cookies()
    type_at(page, "End", " four")
    sign_in(page, name, password)
    expect(code(page)).to_contain_text("three four")
    expect_saved(page)
    assert stored(arena, name) == {"bot.py": f"# one{STARTER}# two three four"}
    assert kept_edits(page) == []
    expect(code(opened(visit, name, password))).to_contain_text("three four")

    type_at(page, "End", "\n#" + "x" * 300_000)
    expect_alert(page, "over the editor's limit")
    page.keyboard.press("Control+z")
    expect_saved(page)


def kept_edits(page):
    return [key for key in page.evaluate("Object.keys(localStorage)") if "unsaved" in key]


def expect_signed_out(*pages):
    for page in pages:
        expect(page.locator("[name=password]")).to_be_visible()
    assert [kept_edits(page) for page in pages] == [[]] * len(pages)


def test_signing_out_saves_her_edits_first_even_those_of_a_closed_tab(arena, visit):
    name, password = arena.add_account()
    page = opened(visit, name, password)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)  # So that it does not save by itself.
    type_at(page, "End", "# one")
    assert kept_edits(page)
    press(page, "Sign out")
    expect_signed_out(page)
    assert stored(arena, name)["bot.py"].endswith("# one")

    page = opened(visit, name, password)
    page.context.route(DRAFT, lambda route: route.abort())
    type_at(page, "End", " two")
    expect(page.locator("#saved")).to_have_text("Not saved")
    (other := page.context.new_page()).goto(f"{arena.url}/#/my-bot")
    page.goto("about:blank")
    other.context.unroute_all(behavior="ignoreErrors")
    assert stored(arena, name)["bot.py"].endswith("# one")
    press(other, "Sign out")
    expect_signed_out(other)
    assert stored(arena, name)["bot.py"].endswith("# one two")


def test_edits_that_cannot_be_saved_are_put_to_her_and_stay_in_no_tab(arena, visit):
    name, password = arena.add_account()
    page = opened(visit, name, password)
    (other := page.context.new_page()).goto(page.url)
    for tab in (page, other):
        expect(code(tab)).to_be_visible()
        cut_off(tab)
    for tab in (page, other):
        type_at(tab, "End", "# private")
    press(page, "Sign out")
    expect(page.locator("dialog")).to_contain_text("Your latest changes are not saved")
    press(page, "Not now")
    expect(code(page)).to_contain_text("# private")
    assert len(kept_edits(page)) == 2

    press(page, "Sign out")
    press(page, "Delete them and sign out")
    expect_signed_out(page, other)
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect(code(sign_in(page, name, password))).to_contain_text("class MyBot")
    assert "# private" not in code(page).inner_text() + stored(arena, name)["bot.py"]


def test_team_mates_changes_are_merged_or_put_to_her_and_never_lost(arena, visit):
    people = [arena.add_account(), arena.add_account()]
    members = [name for name, _ in people]
    team = call(arena, "POST", "contest/teams", json={"team": "Pair", "members": members})["team"]["name"]
    ada, bob = (opened(visit, *person) for person in people)

    def both_type(hers, his):
        cut_off(ada)
        type_at(ada, *hers)
        type_at(bob, *his)
        until(lambda: bob.wait_for_timeout(20) or his[1] in stored(arena, team)["bot.py"])
        ada.unroute_all(behavior="ignoreErrors")

    both_type(("Home", "# top\n"), ("End", "# end\n"))
    expect(ada.locator("#news")).to_contain_text(re.compile(f"bot.py was changed .* by {members[1]}"))
    expect(code(bob)).to_contain_text("# top")
    assert stored(arena, team) == {"bot.py": (merged := f"# top\n{STARTER}# end\n")}

    both_type(("End", "# hers"), ("End", "# his"))
    expect(ada.locator(".conflict")).to_contain_text(re.compile(f"by {members[1]}.*# hers.*# his"))
    press(ada, "Hand in")
    expect_alert(ada, "First choose which changes to bot.py stay")
    ada.reload()
    assert stored(arena, team) == {"bot.py": f"{merged}# his"}
    press(ada, "Take theirs")
    expect_saved(ada)
    expect(code(ada)).not_to_contain_text("# hers")
    ada.keyboard.press("Control+z")
    expect(code(bob)).to_contain_text("# hers")
    expect(bob.locator("#news")).to_contain_text(members[0])

    both_type(("Home", "# a"), ("Home", "# b"))
    press(ada, "Keep both")
    expect(code(bob)).to_contain_text("# a# top# b# top")

    # He deletes the file that she is editing.
    cut_off(ada)
    type_at(ada, "End", " still")
    start_from(bob, "The starter in JavaScript")
    ada.unroute_all(behavior="ignoreErrors")
    expect_alert(ada, "bot.py was deleted or renamed elsewhere")
    press(ada, "Keep mine")
    expect_saved(ada)
    files = stored(arena, team)
    assert sorted(files) == ["bot.js", "bot.py"] and files["bot.py"].endswith("still")

    # He replaces what she has saved, and she has it back.
    expect(bob.locator(".files button")).to_have_count(2)
    start_from(bob, "The starter in Python")
    expect(ada.locator("#news")).to_contain_text("can undo that")
    press(ada, "Language or version…")
    ada.get_by_label("Start from").select_option("earlier")
    press(ada, "Replace")
    until(lambda: ada.wait_for_timeout(20) or stored(arena, team) == files)


def test_a_second_tab_follows_the_first_and_keeps_her_cursor(arena, visit):
    name, password = arena.add_account()
    first = opened(visit, name, password)
    (second := first.context.new_page()).goto(first.url)
    code(second).press("Control+End")
    type_at(first, "Home", "# first\n")
    expect(second.locator("#news")).to_contain_text("by you, in another tab")
    second.keyboard.insert_text("# second")
    expect(code(first)).to_contain_text("# second")
    assert stored(arena, name) == {"bot.py": f"# first\n{STARTER}# second"}


def test_a_click_on_an_error_goes_to_its_file_and_line(arena, visit):
    name, password = arena.add_account()
    page = opened(visit, name, password)
    marked = page.locator(".cm-marked:visible")
    name_file(page, "New file", "aim")
    expect(page.get_by_role("textbox", name="The code of aim.py")).to_be_visible()
    rewrite(page, "def aim(view):\n    return view.unfired[\n")
    press(page, "bot.py")
    rewrite(page, "from aim import aim\n" + BOT.decode().replace("view.unfired[0]", "aim(view)"))
    page.keyboard.press("Control+Enter")
    expect(page.locator("#run")).to_contain_text(re.compile("did not start.*SyntaxError", re.DOTALL))
    page.locator("#run .printout a", has_text="aim.py").last.click()
    expect(marked).to_have_text("    return view.unfired[")
    expect(code(page)).to_be_focused()

    rewrite(
        page,
        "def aim(view):\n    cells = view.unfired\n    return cells[len(cells) // (len(cells) - 97) % 9]\n",
    )
    press(page, "bot.py")
    press(page, "Run")
    expect(page.locator("#run .failure .printout a", has_text="aim.py").last).to_be_in_viewport()
    page.locator("#run .failure button").click()
    page.locator("#run .now .printout a", has_text="aim.py").last.click()
    expect(marked).to_contain_text("return cells[")

    # A verdict's line is that version's, though the draft has moved on.
    press(page, "Hand in")
    expect(page.locator("#latest")).to_contain_text("Version 1 is rejected")
    type_at(page, "Home", "# later\n")
    page.locator("#latest .printout a", has_text="aim.py").last.click()
    expect(page.locator("#old")).to_contain_text("This is version 1")
    expect(marked).to_contain_text("return cells[")
    page.keyboard.type("x")
    expect(code(page)).not_to_contain_text(re.compile("later|xreturn"))
    press(page, "Back to the draft")
    expect(code(page)).to_contain_text("# later")


def test_she_edits_a_version_and_its_files_and_downloads_them(arena, visit):
    name, password = arena.add_account()
    files = {"bot.py": BOT, "weights.bin": b"\0\xff"}
    hand_in(arena, name, files)
    page = opened(visit, name, password)
    expect(code(page)).to_contain_text("class Mine")
    press(page, "weights.bin")
    expect(page.locator("#draft")).to_contain_text("This file is data")

    name_file(page, "New file", "../up.py")
    expect_alert(page, "cannot be named")
    press(page, "Not now")
    name_file(page, "New file", "bot.py")
    expect_alert(page, "already a file named")
    press(page, "Not now")
    name_file(page, "New file", "notes.txt")
    expect(page.get_by_role("textbox", name="notes.txt")).to_be_visible()
    type_at(page, "End", "ideas")
    name_file(page, "Rename", "docs/ideas.txt")
    expect(page.get_by_role("textbox", name="docs/ideas.txt")).to_have_text("ideas")
    with page.expect_download() as download:
        press(page, "Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {one: archive.read(one) for one in archive.namelist()} == files | {"docs/ideas.txt": b"ideas"}
    press(page, "weights.bin")
    press(page, "Delete")
    page.locator("dialog .main").click()
    expect(page.locator(".files button")).to_have_text(["bot.py", "docs/ideas.txt"])
    expect(page.locator("#news")).to_have_text("")

    page.get_by_role("navigation").get_by_role("link", name="My bot").click()
    page.locator("#versions").get_by_role("link", name="Edit").click()
    press(page, "Edit this version")
    expect(page.locator("dialog")).to_contain_text("work that is not handed in")
    press(page, "Replace")
    expect(page.locator("#draft .files button")).to_have_text(["bot.py", "weights.bin"])
    press(page, "Language or version…")
    expect(page.get_by_label("Start from")).to_be_visible()
    expect(page.locator("dialog .losses")).to_have_count(0)

    token = arena.cli.out("organiser", "token").strip()
    staff = opened(visit, "organiser", token, f"write/{name}?file=bot.py&line=3&version=1")
    expect(staff.locator("#draft .cm-marked")).to_contain_text("class Mine")
    stranger = sign_in(visit(f"write/{name}"), *arena.add_account())
    expect(stranger.get_by_role("link", name="Write →")).to_be_visible()
    expect(code(stranger)).to_have_count(0)


def test_the_same_seed_plays_the_same_game_and_many_games_give_a_figure(arena, visit):
    name, password = arena.add_account()
    page = opened(visit, name, password)
    press(page, "Guide")
    page.locator("#guide .step button").first.click()
    expect(code(page)).not_to_contain_text("Finish off a wounded ship, or else fire anywhere")
    page.get_by_label("Rival").select_option("random")

    def run(button):
        with page.expect_response(lambda one: one.request.method == "POST") as asked:
            press(page, button)
        return asked.value.json()["id"]

    def shots(button):
        game = f"/api/games/{run(button)}-1/events"
        until(lambda: page.wait_for_timeout(20) or arena.get(game).json().get("receipt"), 60)
        return [one["cell"] for one in arena.json(game)["events"] if one["type"] == "shot_fired"]

    assert shots("Run") == shots("Same seed again") != shots("Run")

    page.locator("[name=rules]").select_option("single-cell")
    report = f"/api/tournaments/{run('100 games')}"
    expect(page.locator(".match-games button")).to_have_count(100, timeout=120_000)
    wins = next(one["wins"] for one in arena.json(report)["standings"] if one["bot"] == name)
    expect(page.locator(".match-games .won")).to_have_count(wins)
    expect(page.locator("#figure b")).to_have_text(f"{wins}%")
    share, _, low, high = map(int, re.findall(r"(\d+)%", page.locator("#figure").inner_text()))
    assert low < share < high
    page.reload()
    expect(page.get_by_label("Rival")).to_have_value("random")
    page.get_by_role("button", name="Game 37:").click()
    expect(page.locator("#run .sheet").first).to_be_visible()


def test_the_editor_colours_completes_and_lets_the_keyboard_pass(arena, visit):
    name, password = arena.add_account()
    page, fetched = visit("write"), []
    page.on("request", lambda request: fetched.extend(re.findall(r"editor/(\w+)\.js", request.url)))
    sign_in(page, name, password)
    expect(code(page).locator("span", has_text="class").first).to_be_visible()
    assert set(fetched) - {"codemirror", "diff3"} == {"python"}

    page.locator(".files button").focus()
    page.keyboard.press("Tab")
    expect(code(page)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Language or version…")).to_be_focused()
    rewrite(page, "x")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(code(page)).not_to_be_focused()
    assert code(page).text_content() == "    x"

    for typed, offered in {
        "view.unf": "unfired",
        "view.rules.wi": "width",
        "self.tally = 0; self.tal": "tally",
        "self.ran": "random",
        "from seabattle_sdk import Bot, Vi": "View",
    }.items():
        rewrite(page, typed[:-1])
        page.keyboard.type(typed[-1])
        expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(offered)

    for file in ("a.js", "a.c", "a.cpp", "A.java", "a.rs"):
        name_file(page, "New file", file)
        page.get_by_role("textbox", name=f"The code of {file}").press_sequentially("// note")
        expect(code(page).locator("span")).to_have_css("font-style", "italic")

    page = opened(visit, name, password, **NARROW)
    code(page).press("Control+f")
    expect(page.get_by_placeholder("Найти")).to_be_focused()
    expect_to_fit(page)
