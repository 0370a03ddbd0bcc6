import pytest

from tests.support.passes import Door
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("alerts"), time_zone="Asia/Tokyo") as server:
        yield server


@pytest.fixture
def door(server):
    return Door(server)
