"""What a user waits for, by the command, the API and the page, in a small arena and in a large one.

Playing, measuring, handing in and grading have benchmarks of their own.
"""

import asyncio
import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median

import httpx

from benchmarks import screens
from benchmarks.grading import create_contest, fill_term
from benchmarks.release import RELEASE, released_source
from benchmarks.rig import Rig, stop, timed
from benchmarks.table import at_most, in_turns, row
from seabattle_stack.daemon import wait_until
from seabattle_stack.network import Ports
from seabattle_store.database import Sqlite

_CUP = 'rules = ["single-cell:width=4,height=4,ships=2"]\ngames = 2\nbots = {bots}'
_AUDIT = "audit verify match.jsonl"
# On the arena's own machine, in this order.
_EMBEDDED = f"""
    --help; rules list; rules show salvo; bot new mine; game list; tournament list; ratings
    game list --limit 1000; game show {{game}}; game log {{game}} hunter; game prompts {{game}} --seat 0
    game export {{match}}; game export {{match}} --table shots; game export {{match}} --table fleets
    tournament status {{match}}; tournament split {{match}}; tournament status {{cup}} --crosstable
    audit export {{match}}; {_AUDIT}; audit key; contest export --contest term
    db usage; db pack; db backup backup.zip; db rebuild
"""
_REMOTE = """
    game list; tournament list; ratings; game show {game}; game export {match} --table shots
    tournament status {cup}; ladder list; ladder status open; bot list --contest term; bot add newcomer
    bot versions --as {student}; bot assignments --as {student}; bot toolchains
    contest list; contest status --contest term; contest gradebook --contest term
    contest history --contest term; contest rulings --contest term; contest identical --contest term
    contest team list --contest term; contest staff list --contest term; audit watch {url} --state log --once
"""
# These never end, are for workers and hosts, or read hand-ins' files, which this class lacks.
_NOT_TIMED = re.compile("/stream$|/arena/|/hosting/|/code$|/files$|/similar")


class _Arena:
    """An embedded arena with a match, a round robin, and a class that has been graded."""

    def __init__(self, folder: Path, *, games: int, bots: int, students: int) -> None:
        folder.mkdir()
        self.rig = rig = Rig(folder)
        self.run = partial(rig.run, embedded=True)
        match = rig.match("random", "hunter", "--games", games, embedded=True)["id"]
        cup = rig.write("cup.toml", _CUP.format(bots=["random"] * bots))
        self.names = {"match": match, "game": f"{match}-1", "student": "term-0"}
        self.names["cup"] = json.loads(self.run("tournament", "run", cup, "--json"))["id"]
        rig.env = rig.embedded
        create_contest(rig, "term", "2001-01-01 12:00", "m1", "m2", "m3")
        asyncio.run(self._fill(students))
        (folder / "match.jsonl").write_bytes(self.run("audit", "export", match))
        self.token = self.run("organiser", "token").decode().strip()

    async def _fill(self, students: int) -> None:
        database = Sqlite(Path(self.rig.embedded["SEABATTLE_HOME"], "arena.db"))
        await database.write(fill_term, "term", students)
        await database.close()

    def command(self, text: str) -> float:
        process = partial(self.rig.start, *shlex.split(text.format(**self.names)), quiet=True)
        return timed(lambda: self.rig.finish(process()))

    def serve(self, stack: ExitStack) -> None:
        url = self.names["url"] = stack.enter_context(_served(self.rig))
        self.rig.env = self.rig.env | {"SEABATTLE_ARENA_URL": url.replace("//", f"//organiser:{self.token}@")}
        self.command("ladder create open --contest main --rules single-cell --max-games 2 --games 2")
        wait_until(lambda: self.rig.http.get(f"{url}/api/ladders/open").json()["status"] == "resting", 60)

    def get(self, route: str) -> float | None:
        """Time a route of the API's reference, or give None if it answers nothing in this arena."""
        names = self.names
        stream = names["game"] if route.startswith("/api/games") else names["match"]
        bot = "hunter" if route.endswith("{name}") else names["student"]
        given = {"id": stream, "name": "salvo" if "/rules/" in route else bot, "version": 1}
        given |= {"contest": "term", "ladder": "open"}
        url = names["url"] + re.sub(r"{(\w+)}", lambda found: str(given.get(found[1], "none")), route)
        query = {"contest": "term"} if route.startswith("/api/contest/") else {}
        login = None if route.startswith("/api/games") else ("organiser", self.token)  # She is no player.
        fetch = partial(self.rig.http.get, url, params=query, auth=login)
        first = fetch()  # Some answers are kept, so the first counts in full if it is slow.
        if not first.is_success:
            return None
        seconds = first.elapsed.total_seconds()
        return seconds if seconds > 0.2 else median(timed(fetch) for _ in range(3))


@contextmanager
def _served(rig: Rig) -> Iterator[str]:
    port = Ports(rig.folder / "ports.json").claim("all")
    url, process = (
        f"http://127.0.0.1:{port}",
        rig.start("serve", "all", "--port", port, embedded=True, quiet=True),
    )

    def is_ready() -> bool:
        with suppress(httpx.TransportError):
            return rig.http.get(f"{url}/readyz").is_success
        return False

    try:
        if not wait_until(is_ready, 60):
            raise SystemExit("`serve all` does not start")
        yield url
    finally:
        stop(process)


def run(rig: Rig) -> None:
    _beside_the_release(rig.folder)
    arenas = (
        _Arena(rig.folder / "small", games=10, bots=3, students=3),
        _Arena(rig.folder / "large", games=1000, bots=24, students=300),
    )

    def in_both(
        measure: Callable[[_Arena, str], float | None], whats: list[str]
    ) -> dict[str, list[float | None]]:
        return {what: [measure(arena, what) for arena in arenas] for what in whats}

    _show("commands", in_both(_Arena.command, _listed(_EMBEDDED)), _AUDIT)
    with ExitStack() as stack:
        for arena in arenas:
            arena.serve(stack)
        _show("commands with --arena", in_both(_Arena.command, _listed(_REMOTE)), "game list")
        _show("the API", in_both(_Arena.get, _reads(arenas[0])), "/api/version")
        if visit := stack.enter_context(screens.visitor()):
            times = in_both(
                lambda arena, screen: visit(arena.names, arena.token, screen), list(screens.SIGNS)
            )
            _show("the page", times, "file")


def _listed(commands: str) -> list[str]:
    return re.split(r"\s*[;\n]\s*", commands.strip())


def _reads(arena: _Arena) -> list[str]:
    paths = arena.rig.http.get(f"{arena.names['url']}/openapi.json").json()["paths"]
    return [path for path in paths if "get" in paths[path] and not _NOT_TIMED.search(path)]


def _show(title: str, seconds: Mapping[str, list[float | None]], yardstick: str) -> None:
    """Print each wait in the large arena, worst first, with a ratio to the yardstick and the small one's."""
    times = {what: (small, large) for what, (small, large) in seconds.items() if small and large}
    print(f" {title}, beside `{yardstick}`")
    for what, (small, large) in sorted(times.items(), key=lambda item: -item[1][1]):
        row(
            what[:60],
            1000 * large,
            "ms",
            f"× {large / times[yardstick][1]:<7.2f} small: {1000 * small:,.0f} ms",
        )
    if left_out := [what for what in seconds if what not in times]:
        print(f"  Left out, since these arenas have no answer: {', '.join(left_out)}")


def _beside_the_release(folder: Path) -> None:
    """Each lists 100 games from an arena of its own release."""
    with released_source() as source, ExitStack() as stack:
        if not source:
            return
        measures = {}
        for name, tree in (("now", None), (RELEASE, source)):
            (folder / name).mkdir()
            rig = Rig(folder / name, tree)
            rig.match("random", "hunter", "--games", 100, embedded=True)
            once = partial(
                rig.run, "game", "list", "--arena", stack.enter_context(_served(rig)), embedded=True
            )
            once()
            measures[f"game list --arena URL, {name}"] = partial(timed, once)
        now, then = in_turns(measures, "s", 9).values()
        at_most(f"game list --arena URL, now / {RELEASE}", now / then, 0.5)
