"""Who is rated with whom, and under which ruleset."""

import pytest
from msgspec.structs import replace

from seabattle_engine import PRESETS, ruleset, ruleset_from_toml
from seabattle_readmodel.rulesets import ruleset_key
from tests.support.programs_of_bots import SMALL, echo_bot, small_rules
from tests.support.services import running_arena


@pytest.mark.parametrize(
    ("rules", "key"),
    [
        *((rules, name) for name, rules in PRESETS.items()),
        *((replace(rules, name="mine", fleet=rules.fleet[::-1]), name) for name, rules in PRESETS.items()),
        (ruleset("salvo:shots=3,width=10"), "salvo:shots=3"),
        (ruleset("traditional:shots=3,again_on_hit=no"), "salvo:shots=3"),
        (ruleset_from_toml("shots = 3"), "salvo:shots=3"),
        (
            ruleset_from_toml("fleet = [{size = 1, count = 4, kind = 'raft'}, {size = 1}]"),
            "single-cell:ships=5",
        ),
        (ruleset("hasbro:width=12,again_on_hit=yes"), "hasbro:again_on_hit=true,width=12"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_ruleset_that_a_preset_can_spell_has_that_spelling_as_its_key(rules, key):
    assert ruleset_key(rules) == key


def test_rules_of_ones_own_share_a_key_exactly_if_they_play_alike():
    def key(text):
        return ruleset_key(ruleset_from_toml(text))

    alike = "width = 5\nheight = 5\nzones = {a = [0, 0, 4, 4]}\n"
    assert key(SMALL) == key(
        alike + "fleet = [{size = 2, zone = 'a', kind = 'raft'}, {size = 3, zone = 'a'}]"
    )
    others = ["", "touching = 'anywhere'", "again_on_hit = false", "shots = 2", "shots = 2\nrounds = 2"]
    texts = [SMALL + other for other in others] + [
        SMALL.replace("3 }", "3, shape = 'joined' }"),
        "name = 'x'",
    ]
    assert len({key(text) for text in texts}) == len(texts)


@pytest.mark.slow
def test_every_spelling_leads_to_the_same_ratings_and_games(tmp_path):
    with running_arena({}, tmp_path, ["query"]) as arena:
        cli = arena.cli
        salvos = ["salvo:shots=3", "salvo:shots=3,width=10", cli.write("three.toml", "shots = 3")]
        smalls = [small_rules(cli), cli.write("again.toml", SMALL)]
        for rules in (*salvos, *smalls):
            cli.run("match", "hunter", "random", "--games", 1, "--rules", rules)
        salvo, small = cli.json("ratings")["ladders"]
        assert (salvo["rules"], small["rules"][:6]) == ("salvo:shots=3", "small#")
        for ladder, spellings in ((salvo, salvos), (small, smalls)):
            assert ladder["ratings"][0]["games"] == len(spellings)
            for written in (*spellings, ladder["rules"]):
                assert cli.json("ratings", "--rules", written)["ladders"] == [ladder]
                games = cli.json("game", "list", "--rules", written)["games"]
                assert [game["rules"] for game in games] == [ladder["rules"]] * len(spellings)
        assert arena.json("/api/ratings", rules=salvos[1])["ladders"] == [salvo]
        assert len(arena.json("/api/games", rules=small["rules"])["games"]) == 2
        assert [row["rules"] for row in arena.json("/api/bots/hunter")["records"]] == [
            salvo["rules"],
            small["rules"],
        ]


def test_bots_with_no_chain_to_the_anchor_are_rated_in_their_own_group(cli):
    for bots in (("hunter", "random"), ("a=hunter", "b=random")):
        cli.run("match", *bots, "--games", 6)
    (ladder,) = cli.json("ratings")["ladders"]
    anchors = {rung["bot"]: rung["anchor"] for rung in ladder["ratings"]}
    assert ladder["anchor"] == anchors["random"] == "hunter" and anchors["a"] == anchors["b"] in "ab"
    assert "do not compare them" in cli.out("ratings")


@pytest.mark.slow
def test_nothing_but_the_built_in_adds_to_its_record(arena):
    cli, rules = arena.cli, arena.cli.write("own.toml", SMALL + "touching = 'at_corners'")
    bot = cli.spawn(
        "bot", "run", "random", "--url", cli.json("bot", "add", "hunter", "--title", "Mine")["url"]
    )
    cli.run("match", "hunter", "random", "--games", 1, "--rules", rules)
    for impostor in (echo_bot(cli, "hunter"), "hunter=random", "@hunter"):
        done = cli.run("match", impostor, "random", "--games", 2, "--rules", rules, "--json")
        assert "is not the built-in one" in done.stderr and '"bot":"hunter"' in done.stdout
    bot.kill()
    (ladder,) = cli.json("ratings", "--rules", rules)["ladders"]
    games = {rung["bot"]: rung["games"] for rung in ladder["ratings"]}
    assert games == {"hunter": 1, "hunter-local": 4, "hunter-account": 2, "random": 7}
    for name, played in games.items():
        listed = cli.json("game", "list", "--bot", name, "--rules", rules)["games"]
        assert len(listed) == played
    titles = {row["name"]: row["title"] for row in arena.json("/api/bots", limit=1000)["bots"]}
    assert (titles["hunter"], titles["hunter-account"]) == (None, "Mine")
    assert [arena.json(f"/api/bots/{name}")["title"] for name in ("hunter", "hunter-account")] == [
        None,
        "Mine",
    ]
    cli.run("bot", "remove", "hunter")
