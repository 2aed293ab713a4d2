"""Bots and guests that speak to the gateway line by line."""

import json
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


class Socket:
    def __init__(self, url, query="", **how):
        self._held = ExitStack()
        self.socket = self._held.enter_context(
            connect(f"ws{url[4:]}/api/play{query}", proxy=None, max_size=None, **how)
        )
        self.heard, self._unread = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._held.close()

    def send(self, *lines):
        self.socket.send("\n".join(map(json.dumps, lines)))

    def hello(self, **fields):
        self.send({"type": "hello"} | fields)
        return self.hears(type="welcome")

    def answer(self, prompt, **fields):
        self.send({"type": prompt["want"], "game": prompt["game"], "turn": prompt["turn"]} | fields)

    def hears(self, **wanted):
        """The next line that has these fields."""
        while True:
            while self._unread:
                if wanted.items() <= (line := self._unread.pop(0)).items():
                    return line
            self._unread = [json.loads(line) for line in self.socket.recv(60).split("\n")]
            self.heard += self._unread

    def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.hears(type=None)
        return closed.value.rcvd and closed.value.rcvd.code


def refusal(opening, *args, **how):
    """The response that a WebSocket gets in place of its upgrade."""
    with pytest.raises(InvalidStatus) as refused, opening(*args, **how):
        pass
    return refused.value.response


class Guest:
    """A browser, without the page."""

    def __init__(self, url, address=None):
        self.url = url
        self.headers = {"Origin": url} | ({"X-Forwarded-For": address} if address else {})
        self.headers["Cookie"] = self.call("POST", "guest").headers["set-cookie"].partition(";")[0]

    def call(self, method, path, **body):
        return httpx.request(
            method,
            f"{self.url}/api/{path}",
            json=body or None,
            headers=self.headers,
            trust_env=False,
            verify=False,
        )

    def json(self, method, path, **body):
        return self.call(method, path, **body).raise_for_status().json()

    def challenge(self, rival, rules="traditional"):
        return self.json("POST", "challenges", rules=rules, rival=rival)

    def sit(self, challenge, **headers):
        given = {name: value for name, value in (self.headers | headers).items() if value}
        seat = Socket(self.url, f"?challenge={challenge['id']}", additional_headers=given)
        seat.send({"type": "sync", "game": f"{challenge['id']}-1"})
        return seat

    def place(self, seat, rules="traditional"):
        units = self.json("GET", f"rules/{rules}/fleet")["units"]
        seat.answer(seat.hears(want="place_fleet"), units=units)
        return units
