"""What must hold once the faults are over."""

import io
import json
import re
import time
from collections import Counter, defaultdict

from benchmarks.probes import projection_lag
from seabattle_audit import AuditError, verify
from seabattle_engine import VARIANTS
from seabattle_protocol.urls import ServerUrl
from seabattle_readmodel.projections import PROJECTIONS
from tests.chaos import public_log
from tests.chaos.battle import BOTS, LADDER, SERVICES
from tests.chaos.local_bot import LATE_EVERY
from tests.support.cli import of_type
from tests.support.raw_bot import RawBot
from tests.support.waiting import until

_TWICE = "SELECT count(*) - count(DISTINCT (stream, seq)) FROM events"
_UNPACKED = "SELECT count(*) FROM events JOIN streams ON id = stream WHERE NOT open"


def run(battle, checkpoints):
    """Yields what does not hold."""
    cli = battle.cli
    if stopped := [name for name, process in battle.processes.items() if process.poll() is not None]:
        yield f"these stopped by themselves: {stopped}"
        return
    if twice := battle.query(_TWICE):
        yield f"{twice} events were written twice"
        return
    cut_off = [bot["name"] for bot in cli.json("bot", "list")["bots"] if bot["cut_off"]]
    if set(cut_off) - {"careless"}:
        yield f"these were cut off: {cut_off}"
    for tournament in battle.tournaments.values():
        cli.run("tournament", "pause", tournament)
    history = yield from _ladder(battle)
    for tournament in battle.tournaments.values():
        until(lambda cup=tournament: not cli.json("tournament", "status", cup)["playing"], 300)
        report, export = cli.json("tournament", "cancel", tournament), cli.out("audit", "export", tournament)
        history += (own := [json.loads(line) for line in export.splitlines()])
        print(f"{tournament}: {report['games']:,} games, {report['moves']:,} moves")
        yield from _audit(cli, export)
        yield from _games(battle, own, report)
    yield from _losses(history, battle.victims)
    yield from _what_bots_were_told(battle, history)
    yield from _receipts(battle, history)
    yield from _projections(battle)
    yield from public_log.check(battle, set(checkpoints), of_type(history, "receipt"))
    until(lambda: battle.query(_UNPACKED) == 0)
    yield from _logs(battle)


def _ladder(battle):
    """Closes it, and returns its history."""
    cli, playing = battle.cli, f"SELECT count(*) FROM streams WHERE open AND id LIKE '{LADDER}-m%'"
    cli.run("ladder", "pause", LADDER)
    until(lambda: battle.query(playing) == 0, 300)
    cli.run("ladder", "close", LADDER, "--games", 6)
    until(lambda: battle.query(f"SELECT NOT open FROM streams WHERE id = '{LADDER}'"))
    export = cli.out("audit", "export", LADDER)
    history = [json.loads(line) for line in export.splitlines()]
    matches = len(of_type(history, "match_recorded"))
    print(f"the ladder: {matches:,} matches")
    yield from _audit(cli, export)
    if not matches or matches != battle.query(playing.replace("open", "partition < 0")):
        yield "the ladder did not count each of its matches exactly once"
    return history


def _audit(cli, export):
    try:
        verify(io.BytesIO(export.encode()), [cli.out("audit", "key").split()[0]])
    except AuditError as error:
        yield f"the audit: {error}"


def _games(battle, history, report):
    scheduled = Counter(event["game_id"] for event in of_type(history, "game_scheduled"))
    ends = f"SELECT count(*) FROM streams WHERE NOT open AND id LIKE '{report['id']}-%'"
    if (
        Counter(end["game"] for end in of_type(history, "game_finished")) != scheduled
        or not len(scheduled) == battle.query(ends) == report["games"]
    ):
        yield "not every game finished exactly once"
    if report["forfeited"]:
        yield "some games were not played"


def _losses(history, victims):
    started = of_type(history, "game_started")
    if {game["rules"]["name"] for game in started} != {*VARIANTS, "small"}:
        yield "some variants were not played"
    players, cut_short, on_purpose = {game["game"]: game["players"] for game in started}, defaultdict(list), 0
    for end in of_type(history, "game_finished"):
        loser = "both" if end["winner"] is None else players[end["game"]][1 - end["winner"]]
        if (end["reason"], loser, int(end["game"].rpartition("-")[2]) % LATE_EVERY) == (
            "timeout",
            "program",
            0,
        ):
            on_purpose += 1
        elif end["reason"] not in ("fleet_destroyed", "accuracy"):
            cut_short[end["reason"], loser].append(
                time.strftime("%H:%M:%S", time.localtime(end["at"] / 1000))
            )
    for bot in victims:
        lost = cut_short.pop(("timeout", bot), ())
        print(f"the bot that was killed and frozen lost {len(lost)} games on time")
    print(f"the program that is late on purpose lost {on_purpose} games on time")
    if not on_purpose:
        yield "the host's clock never ran out"
    for (reason, bot), times in cut_short.items():
        yield f"{bot} lost {len(times)} games by {reason}, at {', '.join(sorted(set(times)))}"


def _what_bots_were_told(battle, history):
    logged = {
        (event["game"], event["seq"]): event["hash"]
        for event in history
        if "seq" in event and "game" in event
    }
    told = {(name, *event) for name in BOTS for event in _told(battle.cli.folder / f"{name}.told")}
    print(f"bots were told {len({event[1:] for event in told}):,} different events")
    if not told:
        yield "bots were told nothing"
    for name, game, seq, digest in sorted(told):
        if (in_log := logged.get((game, int(seq)))) != digest:
            yield f"{name} was told event {seq} of {game} with the hash {digest}, and the log has {in_log}"


def _told(record):
    """A killed bot's last line may be incomplete."""
    text = record.read_text()
    whole = re.findall(r"^(\S+) (\d+) ([0-9a-f]{64})$", text, re.MULTILINE)
    if cut_short := len([line for line in text.splitlines() if line]) - len(whole):
        print(f"{record.name} has {cut_short} lines that a kill cut short")
    return whole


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
    bot = RawBot(name, ServerUrl.read(battle.urls[name]).each_host()[0])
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
    secrets = [
        env["SEABATTLE_SIGNING_KEY"],
        battle.token,
        *(url.split(":")[2].partition("@")[0] for url in urls),
    ]
    for name in (*SERVICES, "spawned"):
        log = battle.arena.log(name)
        if any(word in log for word in (*secrets, "units", "salt")):
            yield f"the log of {name} holds a secret"
        if "Traceback" in log:
            yield f"the log of {name} holds a traceback"
