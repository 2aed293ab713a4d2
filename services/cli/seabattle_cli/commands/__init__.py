"""The command line's shape. Each command imports what it needs when it runs, so that `--help` is quick."""

from . import audit, bots, contest, games, hand_ins, ladders, operations, tournaments
from .options import group

app = group("An arena for Sea Battle bots: run tournaments, watch matches, and audit their history.")
app.command()(operations.demo)
app.command()(tournaments.match)
app.add_typer(tournaments.app, name="tournament")
app.add_typer(ladders.app, name="ladder")
app.add_typer(contest.app, name="contest")
app.command()(tournaments.ratings)
app.add_typer(games.app, name="game")
for command in (
    hand_ins.submit,
    hand_ins.versions,
    hand_ins.choose,
    hand_ins.download,
    hand_ins.trial,
    hand_ins.toolchains,
):
    bots.app.command()(command)
app.add_typer(bots.app, name="bot")
app.command()(games.play)
app.add_typer(games.fleet, name="fleet")
app.add_typer(games.rules_app, name="rules")
app.add_typer(audit.app, name="audit")
app.command()(operations.serve)
app.add_typer(operations.organiser, name="organiser")
app.add_typer(operations.db, name="db")
app.add_typer(operations.stack, name="stack")
app.callback()(operations.version)
