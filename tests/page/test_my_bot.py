"""The My bot screen in real Chromium, against a whole embedded arena."""

import re
import zipfile

import httpx
import pytest
from playwright.sync_api import expect

from seabattle_runner.hand_ins.archives import pack
from seabattle_runner.hand_ins.bounds import ONE_BOT
from seabattle_runner.hand_ins.members import is_junk, junk_among
from seabattle_runner.hand_ins.tidying import version_of
from tests.page.visiting import (
    BOT,
    FILES,
    MARKUP,
    NARROW,
    POLL_MS,
    drop,
    expect_alert,
    expect_to_fit,
    pick,
    sign_in,
)
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

# It passes the check, which has no board of this width.
GREEDY = BOT.replace(b"return", b"self.heap = b'x' * (2**30 if view.rules.width == 7 else 1)\n        return")


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    settings = {"SEABATTLE_SANDBOX_MEMORY_MB": "128"}
    with running_arena(settings, tmp_path_factory.mktemp("my-bot"), ["all"]) as running:
        until(lambda: running.json("/api/toolchains")["workers"])
        yield running


def write(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


@pytest.mark.journey
def test_an_author_hands_in_follows_builds_and_goes_back(arena, visit):
    name, password = arena.add_account()
    page = visit("", arena.url_as(name, password))
    page.wait_for_function("() => !document.baseURI.includes('@')")
    page.get_by_role("navigation").get_by_role("link", name="My bot").click()
    page.get_by_text("What this arena can run").click()
    expect(page.locator("#offer")).to_contain_text(
        re.compile("Python 3.*Memory: 128 MB.*may be imported.*msgspec")
    )
    with page.expect_response("**/api/session") as refused:
        sign_in(page, name, "guess")
    assert refused.value.status == 401 and "www-authenticate" not in refused.value.headers
    expect_alert(page, "The name or the password is wrong")
    sign_in(page, name, password)
    expect(page.get_by_role("link", name="Write a bot")).to_be_visible()
    expect(page.get_by_text("seabattle bot new")).to_be_hidden()

    latest, rows = page.locator("#latest"), page.locator("#versions li")
    pick(page, FILES)
    expect(latest).to_contain_text(re.compile("Version 1 is (waiting|being built)"))
    expect(latest).to_contain_text(re.compile(f"1 plays as @{name}.*1 is accepted.*ok +single-cell"))
    expect(page.get_by_role("link", name="Write a bot")).to_be_hidden()
    expect(rows).to_contain_text([re.compile(f"Version 1 accepted, plays{version_of(FILES)[:12]}.*Python")])

    pick(page, {"bot.py": BOT + f"{MARKUP}\n".encode()})
    expect(latest).to_contain_text(
        re.compile("Version 1 plays.*Version 2 is rejected.*SyntaxError", re.DOTALL)
    )
    expect(latest).to_contain_text(MARKUP)
    line = BOT.count(b"\n") + 1
    expect(latest.get_by_role("link", name=f'"bot.py", line {line}')).to_have_attribute(
        "href", f"#/write/{name}?file=bot.py&line={line}&version=2"
    )
    rows.last.get_by_role("button", name="Log").click()
    pick(page, third := {"мой бот.zip": pack(FILES | {"notes.txt": b"third"})})
    expect(latest).to_contain_text("Version 3 plays")
    expect(rows.last.locator("pre")).to_be_visible()

    page.get_by_role("button", name="Use this one").press("Enter")
    expect(latest).to_contain_text("Version 1 plays")
    expect(rows.last.get_by_role("button", name="Log")).to_be_focused()
    with page.expect_download() as download:
        rows.last.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == f"{name}-1.zip"
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {path: archive.read(path) for path in archive.namelist()} == FILES

    pick(page, third)
    expect(latest).to_contain_text("These files are the same as version 3. Version 3 plays")

    arena.cli.run("ladder", "create", "volley", "--rules", "salvo")
    arena.cli.run("ladder", "pause", "volley")
    expect(latest).to_contain_text(re.compile("3 stays off the ladder volley.*claims only single-cell"))
    expect(rows.first).to_contain_text("but not on volley")
    arena.cli.run("ladder", "close", "volley")

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Name")).to_be_focused()
    assert page.context.cookies() == []


def test_a_click_on_an_errors_place_opens_the_editor_at_that_line(arena, visit):
    name, password = arena.add_account()
    page = visit("my-bot")
    sign_in(page, name, password)
    pick(
        page, {"bot.py": b"from lib import aim\n" + BOT, "lib/aim.py": b"one = 1\ntwo = one / 0\nthree = 3\n"}
    )
    page.locator("#latest").get_by_role("link", name='"lib/aim.py", line 2').click()
    expect(page.locator(".cm-content")).to_contain_text("two = one / 0")
    expect(page.locator(".cm-lineNumbers .cm-activeLineGutter")).to_have_text("2")


def test_a_folder_picked_or_dropped_has_the_hash_of_its_files_without_junk(arena, visit, tmp_path):
    # With no bot among them there is no build to wait for. A browser lists 100 files at a time.
    kept = {"notes.txt": b""} | {f"данные/{'д' * 60}/ход {n}.bin": bytes(range(n)) for n in range(101)}
    folder = write(tmp_path / "мой бот", kept | {".DS_Store": b"x", "env/pyvenv.cfg": b""})
    for large in (".git/pack", "web/node_modules/a/b.js", "env/lib/c.so"):
        with (write(folder, {large: b""}) / large).open("wb") as file:
            file.truncate(ONE_BOT.archive_bytes + 1)
    page = sign_in(visit(), *arena.add_account())
    drop(page, folder)
    expect(page.locator("#latest")).to_contain_text("Version 1 is rejected")
    expect(page.locator("#versions .hash")).to_have_attribute("title", version_of(kept))
    page.locator("[webkitdirectory]").set_input_files(folder)
    expect(page.locator("#latest")).to_contain_text("Version 2 is rejected")
    expect(page.locator("#versions .hash")).to_have_attribute("title", version_of(kept))

    anywhere, beside = page.evaluate("import('./static/my-bot/junk.js').then((j) => [j.ANYWHERE, j.BESIDE])")
    assert all(map(is_junk, anywhere))
    for sign, junk in beside.items():
        assert junk_among([sign, *junk]) >= set(junk)


def test_refusals_and_a_lapsed_session_are_put_in_words(arena, visit, tmp_path):
    name, password = arena.add_account()
    page, posts = sign_in(visit(), "", f"amqp://bot.{name}:{password}@broker:5672/seabattle"), []
    page.on("request", lambda request: "filename=" in request.url and posts.append(request))
    half = bytes(ONE_BOT.archive_bytes // 2)
    write(tmp_path, {"large.zip": half * 2 + b"x", "two/a": half, "two/b": half, "junk/.git/HEAD": b"x"})
    for path, words in (
        ("large.zip", "large.zip is over the limit of 20 MB"),
        ("two", "Together these files are over the limit of 20 MB"),
        ("junk", "There are no files here"),
    ):
        drop(page, tmp_path / path)
        expect_alert(page, words)
    assert posts == []

    pick(page, {"bot.zip": b"no zip"})
    expect_alert(page, "Not handed in. bot.zip is damaged")
    for answer, words in (
        ({"status": 409, "json": {"detail": MARKUP}}, f"The arena cannot do this now: {MARKUP}"),
        ({"status": 429, "json": {"detail": "too many"}}, "Wait a little, and try again: too many"),
        ({"status": 413, "body": "<h1>Too large</h1>"}, "A proxy in front of the arena refuses"),
        (
            {"status": 503, "json": {"detail": "the disk is full"}},
            "The arena is in trouble: the disk is full",
        ),
    ):
        page.route(re.compile("filename="), lambda route, _, answer=answer: route.fulfill(**answer), times=1)
        pick(page, FILES)
        expect_alert(page, words)

    offer = arena.json("/api/toolchains") | {"problem": "no worker is running"}
    page.route("**/api/toolchains", lambda route: route.fulfill(json=offer))
    page.goto(f"{arena.url}/#/my-bot/another")
    expect_alert(page, "This arena cannot run hand-ins now: no worker is running")
    expect_alert(page, "Only its authors and the staff may open")
    page.get_by_role("link", name="My bot →").click()
    expect(page.locator(".drop")).to_be_visible()
    httpx.post(
        f"{arena.organiser_url}/api/contest/students/{name}/password", trust_env=False
    ).raise_for_status()
    page.clock.fast_forward(POLL_MS)
    expect_alert(page, "Sign in again")
    expect(page.get_by_label("Password")).to_be_visible()


def test_the_organiser_in_russian_on_a_phone_sees_games_logs_and_public_versions(arena, visit):
    (name, _), files = arena.add_account(), FILES | {"bot.py": GREEDY}
    page = sign_in(visit(**NARROW), arena.organiser_url, "")
    for typed, words in (
        ("no such!", "Учётной записи no such! нет"),
        ("nobody", "Учётной записи nobody нет"),
    ):
        page.get_by_label("Учётная запись").fill(typed)
        page.keyboard.press("Enter")
        expect_alert(page, words)
    expect(page.locator(f"#accounts [value={name}]")).to_be_attached()
    page.get_by_label("Учётная запись").fill(f"@{name.upper()}")
    page.keyboard.press("Enter")
    pick(page, files)
    expect(page.locator("#latest")).to_contain_text("Версия 1 принята")

    cup = f'rules = ["single-cell:width=7"]\ngames = 1\nbots = ["@{name}", "hunter"]'
    report = arena.cli.json(
        "tournament", "run", arena.cli.write("cup.toml", cup), "--arena", arena.organiser_url
    )
    page.clock.fast_forward(POLL_MS)
    game = page.locator("#games li").first
    expect(game).to_contain_text("Поражение против hunter (сбой бота: превышен лимит памяти)")
    game.get_by_role("button", name="Журнал").click()
    expect(game.locator("pre")).to_contain_text(MARKUP)
    expect_to_fit(page)

    game.get_by_role("link", name="Повтор").click()
    expect(page.locator(".plate .hash")).to_have_text([version_of(files)[:12]])
    page.keyboard.press("End")
    expect(page.locator(".verdict")).to_have_text(
        f"Победа: hunter ({name}: сбой бота: превышен лимит памяти)"
    )
    expect(page.locator(".cause")).to_have_text(f"{name}: превышен лимит памяти в песочнице.")
    expect_to_fit(page)
    page.goto(f"{arena.url}/#/tournaments/{report['id']}")
    expect(page.locator(".standings .hash")).to_have_attribute("title", version_of(files))
    expect_to_fit(page)
