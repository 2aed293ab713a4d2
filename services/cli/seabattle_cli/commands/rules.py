"""`rules`."""

from typing import Annotated

import msgspec
import tomlkit
from tomlkit.items import InlineTable
from typer import Argument

from seabattle_engine import PRESETS, Ruleset
from seabattle_formats.files import read_rules

from ..options import Commands, Json
from ..output import print_json, print_table

app = Commands()


@app.command("list")
def list_rules(as_json: Json = False) -> None:
    """List the presets."""
    if as_json:
        print_json({"rules": list(PRESETS.values())})
        return
    rows = []
    for rules in PRESETS.values():
        zones = (
            " ".join(str(s.size) for s in rules.fleet if s.zone == zone for _ in range(s.count))
            for zone in rules.zones
        )
        rows.append(
            [rules.name, f"{rules.width}×{rules.height}", " and ".join(zones), rules.touching, _turn(rules)]
        )
    print_table(["name", "board", "sizes", "touching", "a turn"], rows)


@app.command("show")
def show_rules(spec: Annotated[str, Argument(metavar="R")], as_json: Json = False) -> None:
    """Print a ruleset as TOML, ready to change."""
    rules = read_rules(spec)
    if as_json:
        print_json(rules)
        return
    fields = {key: value for key, value in msgspec.to_builtins(rules).items() if value is not None}
    fleet = tomlkit.array().multiline(True)
    fleet.extend(map(_inline, fields["fleet"]))
    print(tomlkit.dumps(fields | {"zones": _inline(fields["zones"]), "fleet": fleet}), end="")


def _turn(rules: Ruleset) -> str:
    if rules.shots > 1:
        return f"a salvo of {rules.shots}, answered by a count"
    if rules.movable:
        return "one shot; a hit ship may move"
    return "fire until a miss" if rules.again_on_hit else "one shot"


def _inline(fields: dict[str, object]) -> InlineTable:
    """Under a heading of its own, a table would swallow any key that a person adds at the end."""
    table = tomlkit.inline_table()
    table.update(fields)
    return table
