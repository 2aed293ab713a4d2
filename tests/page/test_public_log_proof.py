"""The page checks a game's place in the public log, and remembers the log."""

import shutil

import pytest
from playwright.sync_api import expect

from seabattle_protocol.public_log.tiles import TiledTree
from seabattle_protocol.public_log.tree import leaf_hash
from tests.page.visiting import NARROW, expect_to_fit
from tests.support.forgery import signer_of, with_invented_shot
from tests.support.programs_of_bots import small_rules
from tests.support.public_log import roots_of

pytestmark = pytest.mark.slow

ROOTS = """async (proofs) => {
    const { rootsOf } = await import("/static/public-log/proofs.js");
    return Promise.all(proofs.map((proof) => rootsOf(...proof)));
}"""


@pytest.fixture
def arena(site):
    return site


def play(site, games=1):
    return site.cli.json("match", "hunter", "random", "--games", games, "--rules", small_rules(site.cli))[
        "id"
    ]


def expect_status(page, status, words=""):
    expect(page.locator(f".inclusion[data-status={status}]")).to_contain_text(words)


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text()


def test_its_roots_are_those_of_rfc_6962(visit):
    leaves, proofs, expected = [b"%d" % number for number in range(20)], [], []
    root, tree = roots_of(leaves), TiledTree(0, {})
    for size, added in enumerate(leaves, 1):
        tree.extend([added])
        for index in range(size):
            proof = [leaf_hash(leaves[index]).hex(), index, size, [one.hex() for one in tree.path(index)]]
            proofs += [proof, [*proof[:3], [*proof[3], proof[0]]]]
            expected += [{"now": root(size).hex(), "earlier": root(index + 1).hex()}, None]
    assert visit("file").evaluate(ROOTS, proofs) == expected


def test_it_notices_a_log_that_was_rewritten_since_its_last_visit(site, visit, tmp_path):
    def replace_home(source):
        site.processes["query"].kill()
        site.processes["query"].wait()
        shutil.rmtree(home)
        if source:
            shutil.copytree(source, home)
        site.restart("query")

    game, home = f"{play(site)}-1", site.cli.folder / "home"
    shutil.copytree(home, tmp_path / "backup")
    page = visit(f"games/{game}?seq=2")
    expect_status(page, "holds", "as leaf 2 of 3. This browser will hold")
    play(site, 2)
    page.reload()
    expect_status(page, "holds", "as leaf 2 of 7. The log has only grown")
    assert (seen := saved(page, "Save the checkpoint")) == site.get("/log/checkpoint").text

    replace_home(tmp_path / "backup")
    for games, size in ((0, 3), (2, 7), (1, 10)):
        if games:
            play(site, games)
        page.reload()
        expect_status(page, "changed", f"leaves then: 7; now: {size}")
    assert saved(page, "Save the earlier one") == seen
    assert saved(page, "Save the present one") == site.get("/log/checkpoint").text
    page.get_by_role("button", name="Accept the log").click()
    expect_status(page, "holds", "of 10. The log has only grown")

    replace_home(None)
    site.cli.env["SEABATTLE_SIGNING_KEY"] = "7" * 64
    page.goto(f"{site.url}/#/games/{play(site)}-1")
    expect_status(page, "other")


def test_a_game_that_the_arena_signed_but_never_logged_gets_no_tick(site, visit):
    game, page = f"{play(site)}-1", visit("file", **NARROW)
    forged, _ = with_invented_shot(site.cli.out("audit", "export", game), "hunter", signer_of(site.cli))
    file = {"name": "game.jsonl", "mimeType": "", "buffer": b"\n".join(entry.body for entry in forged)}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator(".proof")).to_have_attribute("data-status", "holds")
    expect_status(page, "unproved", "не подтверждает")
    expect_to_fit(page)
