"""Three nodes of RabbitMQ, and Postgres with a synchronous standby, each on a host of its own."""

import re
import secrets
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from seabattle_stack import files
from seabattle_stack.network import LOOPBACK, Ports
from seabattle_stack.postgres import Postgres
from seabattle_stack.rabbitmq import RabbitMQ
from tests.cluster.network import Host
from tests.support.cli import ROOT
from tests.support.servers import chosen_programs, sql
from tests.support.waiting import until

_IN_STEP = "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'"


class _OnAHost:
    def __init__(self, folder, ports, number, password):
        super().__init__(folder / f"host{number}", ports)
        self.host = Host(number)
        files.write(self.folder / "password", password)

    def start(self):
        with self.host.entered():
            self.launch(chosen_programs())
            self.wait_ready()


def manuals_settings():
    """For rabbitmq.conf and for rabbitmq-env.conf."""
    return re.findall(r"```ini\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)


class BrokerNode(_OnAHost, RabbitMQ):
    @property
    def name(self):
        return f"seabattle@{self.host.address}"

    def join(self, nodes):
        """With the manual's own settings."""
        manual, variables = manuals_settings()
        files.write(self.folder / "rabbitmq-env.conf", variables)
        peers = [f"cluster_formation.classic_config.nodes.{n} = {one.name}" for n, one in enumerate(nodes, 1)]
        own = ["cluster_formation.peer_discovery_backend = classic_config", "management.tcp.ip = 0.0.0.0"]
        files.write(self.folder / "conf.d/cluster.conf", "\n".join([*own, *peers, manual]))
        files.write(self.folder / ".erlang.cookie", self._password)
        files.write(self._listeners_file, "0.0.0.0")

    def take_its_share(self):
        """As the manual says for a node that joined later."""
        grow = [self._programs / "rabbitmq-queues", "--longnames", "grow", self.name, "all"]
        with self.host.entered():
            subprocess.run(grow, env=self._environment(), cwd=self.folder, check=True, capture_output=True)

    def _environment(self):
        return super()._environment() | {
            "ERL_EPMD_ADDRESS": self.host.address,
            "ERL_FLAGS": "+fnu -start_epmd false",
            "RABBITMQ_NODENAME": self.name,
            "RABBITMQ_USE_LONGNAME": "true",
        }


class DatabaseNode(_OnAHost, Postgres):
    listen_addresses = "*"
    primary = None
    is_synchronous = True

    @property
    def settings(self):
        return {"SEABATTLE_DATABASE_URL": on_hosts(self.url, [self])}

    def ask(self, statement):
        return sql(self.settings, statement)

    def follow(self, primary):
        """Start afresh as its standby."""
        self.stop()
        shutil.rmtree(self._data, ignore_errors=True)
        self.primary = primary
        self.start()
        if self.is_synchronous:
            primary.await_standby("*")
            until(lambda: primary.ask(_IN_STEP))

    def await_standby(self, which):
        self.ask(f"ALTER SYSTEM SET synchronous_standby_names = '{which}'")
        self.ask("SELECT pg_reload_conf()")

    def _initialise(self):
        if self.primary is None:
            super()._initialise()
            with (self._data / "pg_hba.conf").open("a") as rules:
                rules.write(
                    "host all all samenet scram-sha-256\nhost replication all samenet scram-sha-256\n"
                )
            return
        owner = self.primary._data.stat()
        shutil.chown(self._data, owner.st_uid, owner.st_gid)
        source = self.url.replace(LOOPBACK, self.primary.host.address)
        self._prepare("pg_basebackup", "--dbname", source, "--write-recovery-conf", "--checkpoint=fast")


class Cluster:
    def __init__(self, folder):
        """The hosts share their ports' numbers."""
        ports, password = Ports(folder / "ports.json"), secrets.token_hex(32)
        self.brokers = [BrokerNode(folder, ports, number, password) for number in (1, 2, 3)]
        self.databases = [DatabaseNode(folder, ports, number, password) for number in (4, 5)]
        self.primary, self.standby = self.databases
        for node in self.brokers:
            node.join(self.brokers)

    def start(self):
        self.primary.start()
        self.standby.follow(self.primary)
        self.brokers[0].start()

    def start_the_other_brokers(self):
        with ThreadPoolExecutor() as threads:
            list(threads.map(BrokerNode.start, self.brokers[1:]))

    def promote(self):
        """As the manual says. The old primary must be beyond everybody's reach."""
        self.primary, self.standby = self.standby, self.primary
        self.primary.await_standby("")
        assert self.primary.ask("SELECT pg_promote()")

    def env(self):
        """The standby is named first, so that the services must find the primary."""
        return {
            "SEABATTLE_DATABASE_URL": on_hosts(self.primary.url, self.databases[::-1]),
            "SEABATTLE_BROKER_URL": on_hosts(self.brokers[0].url, self.brokers),
            "SEABATTLE_MANAGEMENT_URL": on_hosts(self.brokers[0].management_url, self.brokers),
        }


def on_hosts(url, nodes):
    return re.sub(
        f"{LOOPBACK}(:[0-9]+)", lambda port: ",".join(node.host.address + port[1] for node in nodes), url
    )
