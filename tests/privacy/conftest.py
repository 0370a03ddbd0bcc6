import pytest

from tests.support.passes import Door
from tests.support.server import running_server


@pytest.fixture
def server(tmp_path):
    with running_server(tmp_path, refit_delay_seconds=3600) as server:
        yield server


@pytest.fixture
def door(server):
    return Door(server)
