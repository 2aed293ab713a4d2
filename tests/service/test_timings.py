import pytest

from seabattle_service.timings import LEASE


def test_a_timing_follows_its_variable(monkeypatch):
    for given, seconds in (("", 5), ("2000", 2), ("3600000", 3600)):
        monkeypatch.setenv("SEABATTLE_LEASE_MS", given)
        assert LEASE.seconds == seconds


@pytest.mark.parametrize(
    "given", ["soon", "-1", "2.5", "1999", "3600001", "9" * 5000], ids=lambda text: text[:9]
)
def test_a_wrong_one_is_refused_by_name_before_anything_runs(cli, given):
    said = cli.error("game", "list", SEABATTLE_LEASE_MS=given)
    assert "SEABATTLE_LEASE_MS must be a whole number from 2,000 to 3,600,000" in said
