"""`seabattle stack`, as a user runs it."""

import shlex
from urllib.parse import urlsplit

import httpx

from tests.support.servers import chosen_programs


def test_up_env_and_down(cli):
    assert "stack up" in cli.error("stack", "env", code=1)
    try:
        said = cli.out("stack", "up", "--listen", "127.0.0.2", "--programs", chosen_programs())
        cli.env |= dict(shlex.split(line)[1].split("=", 1) for line in cli.out("stack", "env").splitlines())
        url = cli.json("bot", "add", "far")["url"]
        assert urlsplit(url).hostname == "127.0.0.2" and url.partition("@")[2].rstrip("/") in said
        cli.spawn("bot", "run", "hunter", SEABATTLE_BOT_URL=url)
        report = cli.json("match", "@far", "random", "--games", 4)
        shown = httpx.get(
            f"{cli.env['SEABATTLE_API_URL']}/api/games/{report['id']}-4", trust_env=False
        ).json()
        assert (shown["players"], shown["live"]) == (["far", "random"], False)
    finally:
        cli.run("stack", "down")
    assert "cannot use Postgres" in cli.error("tournament", "list", code=1)
