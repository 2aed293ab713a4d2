"""Sets a contest up over HTTP, for the tests of its screens."""

from tests.support import authors
from tests.support.contests import after

DAY = 86_400
# Each ship is sunk by one shot, so the two sides are level: a bot all but surely wins once, and never always.
CHECKS = [
    {"rival": "random", "games": 24, "wins": 1, "points": 10},
    {"rival": "hunter", "games": 24, "wins": 24, "points": 2.5},
]


def call(arena, method, route, **how):
    return authors.call(arena.organiser_url, method, route, **how)


def plan(arena, *assignments, name="algorithms", **more):
    usual = {"rules": ["single-cell"], "checks": CHECKS, "deadline": after(DAY)}
    form = {"name": name, "assignments": [usual | one for one in assignments]} | more
    return call(arena, "PUT", "contest", json=form)


def enrol(arena, *logins, contest="algorithms"):
    """Gives each one's pseudonym and password."""
    people = [{"name": "", "login": one, "full_name": f"{one.title()} Quill"} for one in logins]
    made = call(arena, "POST", f"contest/students?contest={contest}", json=people)["passwords"]
    return [(one["name"], one["password"]) for one in made]


def assignments(arena, contest="algorithms"):
    return {one["name"]: one for one in arena.json(f"/api/contests/{contest}")["assignments"]}
