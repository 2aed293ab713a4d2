import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import private_servers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with private_servers(tmp_path_factory.mktemp("servers")) as running:
        yield running
