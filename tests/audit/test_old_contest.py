"""What an arena stored before there were contests is exported as `main`."""

import pytest

from tests.store.test_old_formats import each_database, execute, restore
from tests.support.cli import ROOT
from tests.support.services import running_arena

pytestmark = pytest.mark.slow


@each_database
def test_an_old_arenas_deadline_and_accounts_verify(kind, tmp_path, request):
    settings = restore(ROOT / f"tests/fixtures/0008/{kind}.sql", home := tmp_path / "home", request)
    for statement in (
        "DELETE FROM contest",
        "INSERT INTO contest (id, deadline) VALUES (1, 5000)",
        "INSERT INTO accounts (name, kind, full_name, extension, cut_off) "
        "VALUES ('vera', 'registered', 'Vera Rubin', 9000, false)",
    ):
        execute(settings, home, statement)
    with running_arena(settings, tmp_path, ()) as arena:
        arena.cli.run("db", "change-key", "--yes")  # The fixtures have no private key.
        if settings:
            arena.start("director")
            arena.await_ready()
        export = arena.cli.out("contest", "export")
        found = arena.cli.json("audit", "verify", "-", stdin=export.encode())
    (main,) = found["contests"]
    assert found["in_log"] and [one["deadline"] for one in main["assignments"]] == [5000]
    assert "vera" in [one["name"] for one in main["accounts"]] and "Rubin" not in export
