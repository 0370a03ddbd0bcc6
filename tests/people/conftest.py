import pytest

from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {"refit_delay_seconds": 3600, "time_zone": "Europe/Lisbon"}
    with running_server(tmp_path_factory.mktemp("site"), **settings) as running:
        yield running


@pytest.fixture
def api(server):
    return server.client("operator")
