"""The references for commands, routes and settings are those that the code gives."""

import pytest

from docs import generate


@pytest.mark.parametrize("page", generate.PAGES)
def test_a_reference_is_current(page):
    written = (generate.DOCS / page).read_text(encoding="utf-8")
    assert written == generate.current(page), "run `make docs`, and commit the result"


def test_every_command_and_route_says_what_it_does():
    silent = [name for name, command in generate.commands().items() if not command.help]
    for path, methods in generate.web_app().openapi()["paths"].items():
        silent += [f"{method} {path}" for method, route in methods.items() if not route.get("description")]
    assert not silent, "give each a docstring, which the reference shows"
