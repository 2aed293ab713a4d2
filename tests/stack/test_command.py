"""`seabattle stack`, as a user runs it."""

import shlex
from urllib.parse import urlsplit

import httpx
import pytest

from seabattle_stack.daemon import Daemon
from tests.support.platforms import needs_linux
from tests.support.servers import chosen_programs
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@needs_linux("a second loopback address")
def test_up_env_and_down(cli):
    assert "stack up" in cli.error("stack", "env", code=1)
    assert "is down" in cli.out("stack", "status", code=1)
    try:
        said = cli.out("stack", "up", "--listen", "127.0.0.2", "--programs", chosen_programs())
        assert "the stack is up, but this command uses the embedded arena" in cli.run("game", "list").stderr
        assert "use the embedded arena" in cli.out("stack", "status")
        cli.env |= dict(shlex.split(line)[1].split("=", 1) for line in cli.out("stack", "env").splitlines())
        status = cli.json("stack", "status")
        assert all(status["running"].values()) and len(status["running"]) == 7
        assert (status["this_shell"], status["api_url"]) == ("stack", cli.env["SEABATTLE_API_URL"])
        url = cli.json("bot", "add", "far")["url"]
        assert urlsplit(url).hostname == "127.0.0.2" and url.partition("@")[2].rstrip("/") in said
        cli.spawn("bot", "run", "hunter", SEABATTLE_BOT_URL=url)
        report = cli.json("match", "@far", "random", "--games", 4)
        shown = httpx.get(
            f"{cli.env['SEABATTLE_API_URL']}/api/games/{report['id']}-4", trust_env=False
        ).json()
        assert (shown["players"], shown["live"]) == (["far", "random"], False)
        for words in ("-4 starts: traditional against random", "-4 against random is over: "):
            until(lambda words=words: words in (cli.folder / "spawned.log").read_text())
        rivals = f"{cli.env['SEABATTLE_API_URL']}/api/rivals"
        assert httpx.get(rivals, trust_env=False).json()["built_ins"]
        web = Daemon(cli.folder / "home/stack/services", "query")
        given = web.process().environ()
        assert "//seabattle.gateway:" in given["SEABATTLE_BROKER_URL"] and not given["SEABATTLE_SIGNING_KEY"]
        given = Daemon(cli.folder / "home/stack/services", "worker").process().environ()
        secret = ("DATABASE_URL", "BROKER_URL", "MANAGEMENT_URL", "SIGNING_KEY", "ORGANISER_TOKEN")
        assert given["SEABATTLE_WORKER_TOKEN"] and not any(given[f"SEABATTLE_{name}"] for name in secret)
        assert "address of the arena's page" in cli.error("bot", "versions", "--arena", url)
        for switch in ({"SEABATTLE_GUESTS": "off"}, {}):  # It takes effect at once, and outlasts a crash.
            cli.run("stack", "up", "--listen", "127.0.0.2", **switch)
            assert not httpx.get(rivals, trust_env=False).json()["guests"]
            web.kill()
        Daemon(cli.folder / "home/stack/services", "director").kill()
        assert "only partly up" in cli.out("stack", "status", code=1)
    finally:
        cli.run("stack", "down")
    assert "cannot use Postgres" in cli.error("tournament", "list", code=1)
