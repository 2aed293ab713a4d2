"""The page finds an author's own files and lines in each language's messages, and makes them links."""

from random import Random

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

FILES = [
    *("bot.py", "random.py", "my bot.py", "поиск/ход 2.py", "bot.js", "lib/мой ход.mjs"),
    *("bot.c", "lib/util.h", "src/main.rs", "Bot.java", "Random.java", "src/sea/Grid.java", "old/Grid.java"),
]
CASES = {
    '  File "/bot/./bot.py", line 12, in fire': [("bot.py", 12, None)],
    '  File "поиск/ход 2.py", line 3': [("поиск/ход 2.py", 3, None)],
    "SyntaxError: invalid syntax (my bot.py, line 4)": [("my bot.py", 4, None)],
    "/bot/bot.py:7: RuntimeWarning: overflow": [("bot.py", 7, None)],
    '  File "/usr/lib/python3.11/random.py", line 373, in choice': [],
    '  File "/opt/some other bot.py", line 1': [],
    "    at Interface.<anonymous> (/bot/bot.js:5:57)": [("bot.js", 5, 57)],
    "    at file:///bot/lib/%D0%BC%D0%BE%D0%B9%20%D1%85%D0%BE%D0%B4.mjs:2:9": [("lib/мой ход.mjs", 2, 9)],
    "    at f (/bot/node_modules/x/bot.js:5:57)\n    at file:///bot/%zz.js:1:1": [],
    "In file included from ./bot.c:1:\n./x/../lib/util.h:2:5: error": [
        ("bot.c", 1, None),
        ("lib/util.h", 2, 5),
    ],
    "/usr/include/lib/util.h:2:5: note\n../bot.c:3\nrobot.c:4\nbot.c:0": [],
    " --> ./src/main.rs:4:18": [("src/main.rs", 4, 18)],
    "panicked at /rustc/59807/library/core/src/main.rs:4:18:": [],
    "./Bot.java:9: error: ';' expected": [("Bot.java", 9, None)],
    "\tat Bot.lambda$main$0(Bot.java:20)": [("Bot.java", 20, None)],
    "\tat sea.Grid$Row.<init>(Grid.java:8)": [("src/sea/Grid.java", 8, None)],
    "\tat java.base/java.util.Random.nextInt(Random.java:322)": [],
    "\tat misplaced.Bot.main(Bot.java:2)": [("Bot.java", 2, None)],
}
FIND = """async ([texts, files]) => {
    const { placesIn } = await import("/static/kit/places.js");
    return texts.map((text) => placesIn(text, files));
}"""
SHOW = """async (text) => {
    const { Printout } = await import("/static/kit/lists.js");
    const { htm, render } = await import("/static/kit/preact.js");
    const go = (...place) => (window.gone = place);
    const node = document.body.appendChild(document.createElement("div"));
    render(htm`<${Printout} text=${text} files=${["bot.c"]} go=${go} />`, node);
}"""


@pytest.fixture(scope="module")
def page(browser, site):
    page = browser.new_page()
    page.goto(f"{site.url}/healthz")
    return page


def test_each_language_names_her_files_and_a_library_does_not(page):
    found = page.evaluate(FIND, [list(CASES), FILES])
    places = [[(one["file"], one["line"], one["column"]) for one in some] for some in found]
    assert dict(zip(CASES, places, strict=True)) == CASES
    assert page.evaluate(FIND, [["\tat gson.Bot.read(Bot.java:2)"], [*FILES, "gson.jar"]]) == [[]]


def test_places_in_any_text_are_hers_and_do_not_overlap(page):
    random, whole = Random(0), "\n".join(CASES)
    pieces = [whole[start : start + size] for start in range(len(whole)) for size in (1, 7, 30)]
    texts = ["".join(random.choices(pieces, k=30)) for _ in range(300)]
    for found in page.evaluate(FIND, [texts, FILES]):
        edges = [edge for one in found for edge in (one["start"], one["end"])]
        assert edges == sorted(edges) and all(one["file"] in FILES for one in found)


def test_a_printout_keeps_its_text_and_a_place_calls_go(page):
    text = "<b>first</b>\nbot.c:3:14: error: here\n  and bot.c:5"
    page.evaluate(SHOW, text)
    assert page.locator(".printout").text_content() == text
    expect(page.get_by_role("link")).to_have_text(["bot.c:3:14", "bot.c:5"])
    page.get_by_role("link").first.press("Enter")
    assert page.evaluate("window.gone") == ["bot.c", 3, 14]
