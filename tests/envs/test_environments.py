"""Both environments: their libraries' own checks, and that they are the game which the engine plays."""

import subprocess
import sys
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from seabattle_bots import Hunter
from seabattle_engine import PRESETS, VARIANTS, RulesError, ruleset_from_toml
from seabattle_envs import PLANES, FiringEnv, GameEnv
from seabattle_sdk import Bot

SMALL = "width = 4\nheight = 3\nfleet = [{ size = 2 }, { size = 1 }]"
TINY = ruleset_from_toml(SMALL, "tiny")
SALVO = f"{SMALL}\nshots = 2\nrounds = 2\nagain_on_hit = false"


class Fixed(Bot):
    def place_fleet(self, view):
        return [["b1", "c1"], ["d3"]]


def legal(mask):
    return mask.nonzero()[0].tolist()


def plane(observation, name):
    return observation[PLANES.index(name)]


def cells(observation, name):
    return legal(plane(observation, name).ravel())


def play(env, choose, seed):
    """Each turn's agent, observation and action; and the rewards."""
    env.reset(seed=seed)
    turns, rewards = [], {}
    for agent in env.agent_iter():
        seen, rewards[agent], is_over, _, info = env.last()
        action = None if is_over else choose(legal(seen["action_mask"]))
        turns.append((agent, seen["observation"], action))
        env.step(action)
    return turns, rewards, info["reason"]


@pytest.mark.parametrize("rules", VARIANTS)
def test_gymnasiums_checks(rules):
    check_env(gymnasium.make("seabattle_envs:seabattle/Firing-v0", rules=rules).unwrapped)


# PettingZoo spares its own board games these two, by name. Like them, ours has the mask in the observation.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
@pytest.mark.parametrize("rules", VARIANTS)
def test_pettingzoos_checks(rules):
    api_test(GameEnv(rules), num_cycles=1000)
    seed_test(lambda: GameEnv(rules), num_cycles=300)
    render_test(lambda render_mode: GameEnv(rules, render_mode))


def test_firing_at_a_known_fleet():
    env = FiringEnv(TINY, Fixed, "ansi")
    env.reset()
    steps = [env.step(action) for action in (0, 1, 1, 2, 11)]
    assert [step[1:4] for step in steps] == [(-1, False, False)] * 4 + [(-1, True, False)]
    hurt, again, sunk = (steps[n][0] for n in (1, 2, 3))
    assert (cells(hurt, "fired"), cells(hurt, "hit"), cells(hurt, "sunk")) == ([0, 1], [1], [])
    assert (hurt == again).all() and legal(steps[2][4]["action_mask"]) == [*range(2, 12)]
    assert cells(sunk, "sunk") == [1, 2] and plane(sunk, "count")[0].tolist() == [0, 0, 1, 0]
    assert plane(sunk, "order")[0] * 12 == pytest.approx([1, 2, 3, 0])
    assert (~env.action_masks()).nonzero()[0].tolist() == [0, 1, 2, 11]
    assert env.render() == "o##.\n....\n...#"
    with pytest.raises(ResetNeeded):
        env.step(5)


def test_a_salvo_is_aimed_a_cell_at_a_time_and_tells_only_a_count():
    env = FiringEnv(ruleset_from_toml(SALVO, "salvo"), Fixed)
    env.reset()
    aimed, *_, info = env.step(1)
    assert (cells(aimed, "chosen"), cells(aimed, "fired"), info["action_mask"][1]) == ([1], [], 0)
    fired = env.step(5)[0]
    assert (cells(fired, "chosen"), cells(fired, "fired"), cells(fired, "hit")) == ([], [1, 5], [])
    assert plane(fired, "count").ravel()[[1, 5]].tolist() == [0.5, 0.5]
    env.step(2)
    last, _, is_cleared, is_cut_short, _ = env.step(6)
    assert (cells(last, "sunk"), is_cleared, is_cut_short) == ([], False, True)


def test_forbidden_actions_cannot_go_on_for_ever():
    env = FiringEnv(TINY, Fixed)
    env.reset()
    assert [env.step(0)[3] for _ in range(13)] == [False] * 12 + [True]


def test_the_hider_moves_its_dutchman():
    moves = []

    class Mover(Hunter):
        def move_dutchman(self, view):
            moves.append(super().move_dutchman(view))
            return moves[-1]

    env, is_over = FiringEnv("flying-dutchman", Mover), False
    _, info = env.reset(seed=1)
    while not is_over:
        _, _, is_over, _, info = env.step(legal(info["action_mask"])[0])
    assert (len(moves), info["hits"]) == (7, 8)


def test_a_whole_game():
    env = GameEnv(TINY, "ansi")
    env.reset(options={"first": 1})
    assert not env.observe("player_1")["action_mask"].any()
    env.step(0)
    seen = env.observe("player_0")
    assert (legal(seen["action_mask"]), cells(seen["observation"], "chosen")) == ([1, 4], [0])
    env.step(4)
    seen = env.observe("player_0")
    assert (
        legal(seen["action_mask"]) == [2, 3, 6, 7, 10, 11]
        and plane(seen["observation"], "placing")[0, 0] == 0.5
    )
    order = []
    for action in (3, 10, 11, 0, 5, 1, 0, 4, 3):
        order.append(env.agent_selection[-1])
        env.step(action)
    assert "".join(order) == "011110111"
    assert env.rewards == {"player_0": -1, "player_1": 1} and all(env.terminations.values())
    lost = env.observe("player_0")["observation"]
    assert (cells(lost, "ships"), cells(lost, "decks"), cells(lost, "rival_sunk")) == (
        [0, 3, 4],
        [],
        [0, 3, 4],
    )
    assert env.render() == "#..#   So..\n#o..   ....\n....   ..SS"


def test_three_forbidden_actions_lose():
    env = GameEnv(TINY)
    env.reset()
    for _ in range(4):
        assert not any(env.terminations.values())
        env.step(0)
    assert env.rewards == {"player_0": -1, "player_1": 1}
    assert env.infos["player_0"] == {"reason": "illegal_commands"}


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("choose", [min, max, Random(1).choice, Random(2).choice])
def test_whatever_the_mask_allows_is_legal_and_is_what_is_placed(rules, choose):
    env = GameEnv(rules)
    turns, rewards, reason = play(env, choose, 3)
    assert reason in ("fleet_destroyed", "accuracy") and sum(rewards.values()) == 0
    decks = env.rules.decks
    assert cells(turns[decks][1], "ships") == []
    first_shot = next(turn for turn in turns[2 * decks :] if turn[0] == "player_0")
    if not env.rules.movable:
        assert cells(first_shot[1], "ships") == sorted(action for _, _, action in turns[:decks])
    assert turns[decks - 1][0] == "player_0" != turns[decks][0]


def test_a_dutchman_goes_where_its_corner_is_sent():
    turns, _, _ = play(GameEnv("flying-dutchman"), Random(1).choice, 1)
    moves = [place for place, (_, seen, _) in enumerate(turns) if plane(seen, "moving").all()]
    assert len(moves) >= 7
    for place in moves:
        agent, _, action = turns[place]
        ys, xs = plane(next(seen for who, seen, _ in turns[place + 1 :] if who == agent), "ships").nonzero()
        assert (ys.min(), xs.min()) == divmod(action, 20)


def test_a_fleet_with_no_room_left_is_placed_at_random():
    env = GameEnv(ruleset_from_toml("width = 3\nheight = 3\nfleet = [{ size = 1, count = 2 }]", "crowded"))
    env.reset(seed=1)
    env.step(4)
    assert (
        env.agent_selection == "player_1" and len(cells(env.observe("player_0")["observation"], "ships")) == 2
    )


@pytest.mark.parametrize("rules", VARIANTS)
def test_nothing_of_the_rivals_fleet_shows_until_it_is_fired_at(rules):
    views = []
    for choose in (min, max):
        env = GameEnv(rules)
        env.reset(options={"first": 0})
        for pick in [min] * env.rules.decks + [choose] * env.rules.decks:
            env.step(pick(legal(env.last()[0]["action_mask"])))
        views.append(env.observe("player_0"))
    assert all(np.array_equal(views[0][key], views[1][key]) for key in views[0])


def test_mistakes_are_named():
    with pytest.raises(RulesError, match="russian"):
        GameEnv("rusian")
    with pytest.raises(ValueError, match="ansi"):
        FiringEnv(render_mode="rgb_array")
    for env in (FiringEnv(), GameEnv()):
        with pytest.raises(ResetNeeded):
            env.step(0)
        env.reset()
        for action in (-1, 100):
            with pytest.raises(ValueError, match=f"from 0 to 99, not {action}"):
                env.step(action)
    with pytest.raises(TypeError, match="a class of bot"):
        FiringEnv(hider="hunter")


def test_rules_from_a_file(tmp_path):
    (file := tmp_path / "tiny.toml").write_text(SMALL, encoding="utf-8-sig")
    assert FiringEnv(file).rules == GameEnv(str(file)).rules == TINY


def test_without_the_extra_a_policy_still_plays():
    code = """if True:
        import sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        from seabattle_sdk import play
        from seabattle_sdk.policy import PolicyBot
        print(play(PolicyBot).shots > 0)
        import seabattle_envs
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "True\n" and done.stderr.endswith("pip install '.[envs]'\n")
