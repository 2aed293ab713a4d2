"""A person at the Play screen, and a scripted friend to play against."""

import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
# It uses the gateway as the page does, with none of the page's code. Its Dutchman stays where it is.
FRIEND = """async ([id, units, shots]) => {
    await fetch("api/guest", { method: "POST" });
    const { game } = await (await fetch(`api/challenges/${id}/accept`, { method: "POST" })).json();
    const socket = new WebSocket(`ws://${location.host}/api/play?challenge=${id}`);
    const answered = new Set();
    socket.onopen = () => socket.send(JSON.stringify({ type: "sync", game }));
    socket.onmessage = ({ data }) => {
        for (const { type, turn, want } of data.trim().split("\\n").map((line) => JSON.parse(line))) {
            if (type !== "prompt" || answered.has(turn)) continue;
            answered.add(turn);
            const answers = { place_fleet: { units }, move_dutchman: { by: [0, 0] } };
            const answer = answers[want] ?? { cell: shots.shift() };
            socket.send(JSON.stringify({ type: want, game, turn, ...answer }));
        }
    };
}"""


class Player:
    def __init__(self, page, url, by_finger):
        self.page, self.url, self._by_finger = page, url, by_finger
        self.headline, self.news = page.locator(".headline"), page.locator(".news")

    @property
    def challenge(self):
        return self.page.url.rpartition("/")[2]

    def touch(self, locator):
        locator.tap() if self._by_finger else locator.click()

    def press(self, name):
        self.touch(self.page.get_by_role("button", name=name))

    def start(self, rules, rival):
        self.page.goto(f"{self.url}/#/play")
        for value in (rules, rival):
            self.touch(self.page.locator(f'[type=radio][value="{value}"]'))
        self.touch(self.page.locator(".lobby .main"))
        self.page.wait_for_url("**/#/play/*")

    def cell(self, board, cell):
        return self.page.locator(f"#{board}-{cell[0]}-{cell[1]}")

    def middle(self, board, cell):
        return middle_of(self.cell(board, cell))

    def tap(self, board, *cells):
        """At a point of the screen, as a person does, which is also quicker than Playwright's checks."""
        for cell in cells:
            point = self.cell(board, cell).evaluate(
                """(square) => {
                    square.scrollIntoView({ block: "nearest", inline: "nearest" });
                    const { x, y, width, height } = square.getBoundingClientRect();
                    return [x + width / 2, y + height / 2];
                }"""
            )
            (self.page.touchscreen.tap if self._by_finger else self.page.mouse.click)(*point)

    def drag(self, start, end):
        way = [[a + (b - a) * step / 4 for a, b in zip(start, end, strict=True)] for step in range(5)]
        if not self._by_finger:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=4)
            self.page.mouse.up()
            return
        screen = self.page.context.new_cdp_session(self.page)
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * 4], way, strict=True):
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def labelled(self, board, words):
        """The cells of which a screen reader is told these words."""
        labels = self.page.eval_on_selector_all(
            f"#{board} [role=gridcell]", "all => all.map((square) => [square.id, square.ariaLabel])"
        )
        return {tuple(map(int, name.split("-")[1:])) for name, label in labels if re.search(words, label)}

    def asked(self):
        """Waits until the player must act, and gives what is wanted, or None once the game is over."""
        found = self.page.wait_for_function(
            """() => document.querySelector(".match")?.dataset.want
                || (document.querySelector(".ending:not([hidden])") && "over")"""
        ).json_value()
        return None if found == "over" else found

    def place_at_random(self):
        """Gives the cells of the fleet."""
        assert self.asked() == "place_fleet"
        self.touch(self.page.locator(".placing .tools button").nth(-2))
        expect(self.page.locator(".dock [aria-disabled=false]")).to_have_count(0)
        decks = self.labelled("own", r"-cell|кл\.")
        self.touch(self.page.locator(".placing .main"))
        expect(self.page.locator(".battle")).to_be_visible()
        return decks

    def fire(self, cell):
        assert self.asked() == "fire"
        self.tap("rival", cell)


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
