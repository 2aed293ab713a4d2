"""The systemd units and the alert rules, under their own programs' checks."""

import json
import re
import subprocess

import pytest
import yaml

from tests.support.cli import ROOT, SCRIPTS
from tests.support.debian import debian_program

pytestmark = pytest.mark.slow

ALERTS = ROOT / "infra/prometheus/alerts.yml"
# For each alert, series that must raise it within twenty minutes.
TROUBLE = {
    "ServiceDown": {'up{job="seabattle"}': "0x20"},
    "NoReferee": {"seabattle_referee_leases": "stale"},
    "PartitionUnserved": {'seabattle_partition_served{instance="two", partition="1"}': "0x20"},
    "NoDirector": {"seabattle_director_leases": "0x20"},
    "KeysDiffer": {'seabattle_signing_key{instance="three", key="b"}': "1x20"},
    "GamesStand": {"seabattle_moves_total": "5x20"},
    "RefereeRecovers": {"seabattle_recoveries_total": "0+4x20"},
    "BrokerNodeLost": {"seabattle_broker_nodes_lost": "1x20"},
    "MovesWait": {"seabattle_queue_lag_seconds": "3x20"},
    "ListsLag": {"seabattle_projection_lag_events": "500000x20"},
    "DiskLastsDays": {"seabattle_disk_days_left": "5x20"},
    "DiskFillsUp": {"seabattle_disk_free_bytes": "9000000000-40000000x20"},
    "DeadLetters": {"seabattle_dead_letters_total": "0x10 1x10"},
    "BotCutOff": {"seabattle_gateway_floods_total": "0x10 1x10"},
}
HEALTH = {
    'up{job="seabattle"}': "1x20",
    "seabattle_referee_leases": "4x20",
    'seabattle_partition_served{instance="one", partition="0"}': "1x20",
    'seabattle_partition_served{instance="one", partition="1"}': "0x20",
    'seabattle_partition_served{instance="two", partition="0"}': "0x20",
    'seabattle_partition_served{instance="two", partition="1"}': "1x18 0x1",
    "seabattle_director_leases": "1x20",
    'seabattle_signing_key{instance="one", key="a"}': "1x20",
    'seabattle_signing_key{instance="two", key="a"}': "1x20",
    "seabattle_open_games": "9x20",
    "seabattle_moves_total": "0+900x20",
    "seabattle_recoveries_total": "0x10 4x10",
    "seabattle_broker_nodes_lost": "0x18 1x1",
    "seabattle_dead_letters_total": "2x20",
    'seabattle_disk_days_left{instance="one"}': "90x20",
    'seabattle_disk_days_left{instance="two"}': "NaN+0x20",
    'seabattle_disk_free_bytes{instance="one"}': "9000000000-1000000x20",
}


def test_the_units(tmp_path):
    for unit in (ROOT / "infra/systemd").glob("*.service"):
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/seabattle/bin", SCRIPTS))
    units = [tmp_path / "seabattle@.service:seabattle@referee.service", *tmp_path.glob("*[!@].service")]
    analyze = debian_program("systemd-analyze", "systemd")
    # It only warns of a key that it does not know.
    done = subprocess.run([analyze, "verify", *units], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "seabattle" in line]) == (0, [])


@pytest.mark.parametrize("name", ["seabattle", "seabattle-worker"])
def test_a_unit_that_makes_sandboxes_has_no_option_that_forbids_them(name):
    options = dict(re.findall(r"(?m)^(\w+)=(.*)", (ROOT / f"infra/systemd/{name}.service").read_text()))
    forbidding = ("DynamicUser", "RestrictSUIDSGID", "RestrictNamespaces", "ProtectKernelTunables")
    assert not options.keys() & forbidding
    assert f"\nu {options['User']} " in (ROOT / "infra/systemd/users.conf").read_text()


def test_each_alert_is_raised_by_its_trouble_alone(tmp_path):
    def case(series, raised):
        expected = [{"labels": f'{{alertname="Seabattle{name}"}}', "value": 1} for name in raised]
        firing = {"expr": 'count by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "19m"}
        return {
            "interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in series.items()],
            "promql_expr_test": [firing | {"exp_samples": expected}],
        }

    (group,) = yaml.safe_load(ALERTS.read_text())["groups"]
    assert [rule["alert"] for rule in group["rules"]] == [f"Seabattle{name}" for name in TROUBLE]
    cases = [case(HEALTH, []), *(case(HEALTH | series, [name]) for name, series in TROUBLE.items())]
    (tmp_path / "cases.json").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": cases}))
    promtool = debian_program("promtool", "prometheus")
    subprocess.run([promtool, "check", "rules", ALERTS], check=True)
    subprocess.run([promtool, "test", "rules", tmp_path / "cases.json"], check=True)


def test_the_alerts_read_metrics_that_the_services_give(arena):
    given = "".join(arena.get("/metrics", service).text for service in ("referee", "director", "query"))
    named = set(re.findall(r"seabattle_\w+", ALERTS.read_text()))
    assert named and not [name for name in named if f"# TYPE {name} " not in given]
