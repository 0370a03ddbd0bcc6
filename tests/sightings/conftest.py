import pytest

from tests.support.passes import Door
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sightings")
    with running_server(folder, time_zone="Asia/Tokyo", refit_delay_seconds=3600) as server:
        yield server


@pytest.fixture
def door(server):
    return Door(server)
