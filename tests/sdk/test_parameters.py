"""A class's parameters: how they are written, typed and named."""

from dataclasses import dataclass

import pytest

from seabattle_errors import InputError
from seabattle_runner.entrants import entrant_of, with_parameters
from seabattle_runner.hand_ins.recipes import recipe_of
from seabattle_runner.measuring.varying import grid_of
from seabattle_sdk import Bot
from seabattle_sdk.parameters import read_parameters, set_parameters, split_target

SOURCE = b"from seabattle_sdk import Bot\nclass Mine(Bot):\n    edge = 1\n"


def tuned(written):
    class Base(Bot):
        waste = 0.1

    class Mine(Base):
        edge, bold, style, table, _secret = 1, False, "wide", None, 2

        def __init__(self, depth=2):
            self.seen = self.edge, Mine.waste, self.bold, self.style, depth

    set_parameters(Mine, read_parameters(written))
    assert Base.waste == 0.1
    return Mine


def test_values_take_their_defaults_types_and_are_in_force_in_init():
    seen = tuned("edge=-3, waste=2,bold=True,style=7,depth=5")().seen
    assert [(one, type(one)) for one in seen] == [(-3, int), (2, float), (True, bool), ("7", str), (5, int)]
    assert tuned("bold=false")().seen == (1, 0.1, False, "wide", 2)


def test_a_dataclasss_field_is_set():
    @dataclass
    class Mine(Bot):
        edge: int = 1

    set_parameters(Mine, {"edge": "4"})
    assert Mine().edge == 4


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (
            "egde=1",
            "no parameter egde; it has bold=False, depth=2, edge=1, games_at_once=1, style='wide', waste",
        ),
        ("_secret=1", "no parameter _secret"),
        ("edge=0.5", "a whole number, like its default 1.*write its default as 1.0"),
        ("bold=maybe", "true or false"),
        ("waste=", "must be a number"),
        ("table=1", "not NoneType"),
        ("fire=1", "not function"),
        ("waste=0,5", "takes a point"),
        ("edge", "not NAME=VALUE"),
        ("edge=1,edge=2", "given twice"),
        ("style=" + "x" * 1000, "1,000 characters"),
    ],
    ids=lambda text: text[:12],
)
def test_what_does_not_fit_is_refused_with_the_reason(written, said):
    with pytest.raises(InputError, match=said):
        tuned(written)


@pytest.mark.parametrize(
    ("target", "written"),
    [
        ("a:b/my bot.py:Mine", "book=c:/x.py:Y,edge=1"),
        ("package.module:Mine", "edge=1"),
        ("bot.py:Mine", ""),
        ("python run.py bot.py:Mine:x --fast", ""),
    ],
)
def test_parameters_are_told_from_a_path_and_a_command(target, written):
    assert split_target(f"{target}:{written}" if written else target) == (target, written)


def test_each_setting_has_a_name_of_its_own(tmp_path):
    (tmp_path / "mine.py").write_bytes(SOURCE)
    long = "a_parameter_whose_name_is_longer_than_a_bots"
    settings = [
        "edge=1",
        "edge=-1",
        "edge=1.5",
        "edge=15",
        f"{long}=1",
        f"{long}=2",
        "s=а",
        "s=б",
        "s=A",
        "s=a",
    ]
    names = [entrant_of(f"mine.py:Mine:{one}", tmp_path).name for one in settings]
    assert names[0] == "mine-edge-1" and len(set(names)) == len(names) and max(map(len, names)) <= 40
    assert len({entrant_of(f"mine.py:Mine:{one}", tmp_path).name for one in ("a=1,b=2", "b=2, a=1")}) == 1
    named = entrant_of("bold=mine.py:Mine:edge=1,waste=2", tmp_path)
    varied = with_parameters(named, {"edge": "3"})
    assert (named.name, varied.name, varied.command) == ("bold", "bold-edge-3", "mine.py:Mine:edge=3,waste=2")


@pytest.mark.parametrize("sandboxed", [False, True])
@pytest.mark.parametrize("spec", ["hunter:edge=1", "bot.py:edge=1", "mine=bot.js:edge=0.5"])
def test_only_a_class_takes_them(spec, sandboxed):
    with pytest.raises(InputError, match="only a Python class"):
        entrant_of(spec, sandboxed=sandboxed)


def test_a_hand_in_has_them_in_its_settings():
    assert recipe_of({"a.py": SOURCE, "bot.toml": b'main = "a.py:Mine:edge=3"'}).entry == "a.py:Mine:edge=3"
    with pytest.raises(InputError, match=r"bot\.toml, line 1: 'edge' is not NAME=VALUE"):
        recipe_of({"a.py": SOURCE, "bot.toml": b'main = "a.py:Mine:edge"'})


def test_several_parameters_make_a_bounded_grid():
    assert grid_of(["a=1, 2", "b=x"]) == [{"a": "1", "b": "x"}, {"a": "2", "b": "x"}]
    for options, said in [
        (["a"], "a name and its values"),
        (["a=1,,2"], "a name and its values"),
        (["a=1,b=2"], "of its own"),
        (["a=1,1"], "a value of a twice"),
        (["a=1", "a=2"], "has a twice"),
        ([f"p{place}=0,1" for place in range(40)], "32 settings"),
    ]:
        with pytest.raises(InputError, match=said):
            grid_of(options)
