"""Presets, and rulesets that a user might write."""

from hypothesis import assume
from hypothesis import strategies as st

from seabattle_engine import PRESETS, RulesError, ruleset_from_toml


@st.composite
def custom_rulesets(draw):
    squadrons = st.builds(
        '{{size = {}, count = {}, shape = "{}"}}'.format,
        st.integers(1, 7),
        st.integers(1, 3),
        st.sampled_from(["line", "line", "joined", "dutchman"]),
    )
    turns = ["", "again_on_hit = false", "shots = 4", "shots = 2\nrounds = 3", "movable = true"]
    text = f"""
        width = {draw(st.integers(5, 14))}
        height = {draw(st.integers(5, 14))}
        touching = "{draw(st.sampled_from(["never", "at_corners", "anywhere"]))}"
        fleet = [{", ".join(draw(st.lists(squadrons, min_size=1, max_size=2)))}]
        {draw(st.sampled_from(turns))}
    """
    try:
        return ruleset_from_toml(text)
    except RulesError:
        assume(False)


rulesets = st.sampled_from(list(PRESETS.values())) | custom_rulesets()
