"""`contest similar`, through the command and its routes."""

import subprocess
import sys

from tests.support.authors import Student, call
from tests.support.copies import copy_of, sample


def test_a_disguised_copy_is_pointed_at_and_only_the_organiser_is_told(served, laptop):
    remote = ("contest", "similar", "--arena", served.organiser_url)
    assert "No two are much alike." in laptop.out(*remote)
    ada, boris, vera = (Student(served) for _ in range(3))
    ada.send(sample("python-a"))
    boris.send(copy_of(sample("python-a")))
    vera.send(sample("python-b"))

    found = laptop.json(*remote)
    assert found == served.cli.json("contest", "similar", "--contest", "main", "--assignment", "main")
    (pair,) = found["pairs"]
    assert (pair["bots"], pair["first"]) == ([ada.name, boris.name], ada.name) and 0.5 < pair["share"] <= 1
    said = laptop.out(*remote)
    assert f"{boris.name}:1" in said and "innocent causes" in said and vera.name not in said
    assert laptop.json("contest", "identical", "--arena", served.organiser_url) == {"identical": []}

    route = f"contest/similar/pair?bot={ada.name}&other={boris.name}"
    ours, theirs = call(served.organiser_url, "GET", route)["code"]
    assert ours["files"] == [{"path": "bot.py", "text": sample("python-a")["bot.py"].decode()}]
    assert len(ours["passages"]) == len(theirs["passages"]) > 0
    for path in ("contest/similar", route):
        call(boris.url, "GET", path, 403)


def test_no_service_loads_the_parsers():
    code = "import sys, seabattle_gateway.organiser_routes; sys.exit('tree_sitter' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
