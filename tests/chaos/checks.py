"""What must hold once the faults are over."""

import io
import json
from collections import Counter

from benchmarks.probes import projection_lag
from seabattle_audit import AuditError, verify
from seabattle_engine import VARIANTS
from seabattle_readmodel.projections import PROJECTIONS
from tests.chaos.battle import BOTS, SERVICES
from tests.support.cli import of_type
from tests.support.raw_bot import RawBot
from tests.support.waiting import until

_TWICE = "SELECT count(*) - count(DISTINCT (stream, seq)) FROM events"


def run(battle):
    """Yields what does not hold."""
    cli = battle.cli
    if stopped := [name for name, process in battle.processes.items() if process.poll() is not None]:
        yield f"these stopped by themselves: {stopped}"
        return
    if twice := battle.query(_TWICE):
        yield f"{twice} events were written twice"
        return
    cli.run("tournament", "pause", battle.tournament)
    until(lambda: not cli.json("tournament", "status", battle.tournament)["playing"], 300)
    report = cli.json("tournament", "cancel", battle.tournament)
    export = cli.out("audit", "export", battle.tournament)
    history = [json.loads(line) for line in export.splitlines()]
    print(f"{report['games']:,} games, {report['moves']:,} moves")
    try:
        verify(io.BytesIO(export.encode()), [cli.out("audit", "key").split()[0]])
    except AuditError as error:
        yield f"the audit: {error}"
    yield from _games(battle, history, report)
    yield from _what_bots_were_told(battle, history)
    yield from _receipts(battle, history)
    yield from _projections(battle)
    yield from _logs(battle)


def _games(battle, history, report):
    scheduled = Counter(event["game_id"] for event in of_type(history, "game_scheduled"))
    endings, started = of_type(history, "game_finished"), of_type(history, "game_started")
    in_the_log = battle.query("SELECT count(*) FROM events WHERE type = 'game_finished'")
    if (
        Counter(end["game"] for end in endings) != scheduled
        or not len(scheduled) == in_the_log == report["games"]
    ):
        yield "not every game finished exactly once"
    if report["forfeited"] or {game["rules"]["name"] for game in started} != set(VARIANTS):
        yield "some games or variants were not played"
    players = {game["game"]: game["players"] for game in started}
    cut_short = Counter(
        (end["reason"], "both" if end["winner"] is None else players[end["game"]][1 - end["winner"]])
        for end in endings
        if end["reason"] not in ("fleet_destroyed", "accuracy")
    )
    print(f"the bot that was killed and frozen lost {cut_short.pop(('timeout', 'victim'), 0)} games on time")
    for (reason, bot), games in cut_short.items():
        yield f"{bot} lost {games} games by {reason}"


def _what_bots_were_told(battle, history):
    logged = {
        f"{event['game']} {event['seq']} {event['hash']}"
        for event in history
        if {"game", "seq"} <= event.keys()
    }
    told = {line for name in BOTS for line in (battle.cli.folder / f"{name}.told").read_text().splitlines()}
    print(f"bots were told {len(told):,} different events")
    if not told or told - logged:
        yield f"bots were told {len(told - logged)} events that are not in the log"


def _receipts(battle, history):
    """Over HTTP for every game, and by `sync` for one bot's own."""
    receipts = {line["game"]: line for line in of_type(history, "receipt") if "game" in line}
    if any(
        battle.arena.get(f"/api/games/{game}", "query1").json()["receipt"] != receipts[game]
        for game in receipts
    ):
        yield "the API lacks a receipt"
    name = BOTS[0]
    battle.processes[name].kill()
    bot = RawBot(name, battle.urls[name])
    own = [game["game"] for game in of_type(history, "game_started") if name in game["players"]]
    with bot.connection:
        bot.send("\n".join(json.dumps({"type": "sync", "game": game}) for game in own).encode())
        if any(bot.hears(type="game_over", game=game)["receipt"] != receipts[game] for game in own):
            yield "sync gave another receipt than the log's"


def _projections(battle):
    def digests():
        until(lambda: not projection_lag(battle.cli.env["SEABATTLE_DATABASE_URL"]))
        rows = "SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM {} t"
        return {
            table.name: battle.query(rows.format(table.name)) for kind in PROJECTIONS for table in kind.tables
        }

    live = digests()
    for table in live:
        battle.query(f"DELETE FROM {table} WHERE ctid = (SELECT min(ctid) FROM {table})")
    spoilt = digests()  # Or a rebuild that did nothing would pass.
    battle.cli.run("db", "rebuild")
    if any(spoilt[table] == live[table] for table in live) or digests() != live:
        yield "the rebuilt projections differ from the live ones"


def _logs(battle):
    env = battle.cli.env
    urls = [env["SEABATTLE_BROKER_URL"], env["SEABATTLE_DATABASE_URL"], *battle.urls.values()]
    secrets = [env["SEABATTLE_SIGNING_KEY"], *(url.split(":")[2].partition("@")[0] for url in urls)]
    for name in (*SERVICES, "spawned"):
        log = battle.arena.log(name)
        if any(word in log for word in (*secrets, "units", "salt")):
            yield f"the log of {name} holds a secret"
        if "Traceback" in log:
            yield f"the log of {name} holds a traceback"
