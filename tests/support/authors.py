"""Authors who hand bots in over HTTP."""

import httpx

from seabattle_runner.hand_ins.archives import pack
from tests.support.waiting import until

BOT = b"""from seabattle_sdk import Bot

class Mine(Bot):
    games_at_once = 8

    def fire(self, view):
        print("thinking")
        return view.unfired[0]
"""
SETTINGS = b'rules = ["single-cell"]\n'


def call(url, method, path, status=200, **how):
    # It is plain HTTP, and to load the certificates would take longer than the request.
    answer = httpx.request(method, f"{url}/api/{path}", trust_env=False, verify=False, timeout=60, **how)
    assert answer.status_code == status, answer.text
    return answer.json() if "json" in answer.headers.get("content-type", "") else answer.content


class Student:
    def __init__(self, site, name=None, password=None):
        self.name, self.password = (name, password) if name else site.add_account()
        self.url = site.url_as(self.name, self.password)

    def send(self, files, status=200, by=None):
        path = f"bots/{self.name}/versions?filename=bot.zip"
        return call(by or self.url, "POST", path, status, content=pack(files))

    def version(self, number):
        return call(self.url, "GET", f"bots/{self.name}/versions/{number}")

    def hand_in(self, files, status=200, by=None):
        sent = self.send(files, status, by)
        if status == 200:
            until(lambda: self.version(sent["number"])["status"] in ("accepted", "rejected"))
        return sent


def bot(remark, name="bot.py"):
    return {name: BOT + f"# {remark}\n".encode(), "bot.toml": SETTINGS}
