"""`rules list` and `rules show`."""

import json

from msgspec.structs import asdict

from seabattle_engine import PRESETS, Ruleset

from .output import print_json, print_table


def _turn(rules: Ruleset) -> str:
    if rules.shots > 1:
        return f"a salvo of {rules.shots}, answered by a count"
    if rules.movable:
        return "one shot; a hit ship may move"
    return "fire until a miss" if rules.again_on_hit else "one shot"


def list_presets(*, as_json: bool) -> None:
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


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def show_ruleset(rules: Ruleset, *, as_json: bool) -> None:
    if as_json:
        print_json(rules)
        return
    for key, value in asdict(rules).items():
        if key == "fleet":
            print("fleet = [", *(f"  {_toml(asdict(squadron))}," for squadron in value), "]", sep="\n")
        elif value is not None:
            print(f"{key} = {_toml(value)}")
