import uuid

import pytest

from tests.support.enrolling import enroll_walker
from tests.support.server import running_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Knows simulated walkers 1 to 3, whose ids are in `people`. It never refits by itself."""
    with running_server(tmp_path_factory.mktemp("site"), refit_delay_seconds=3600) as server:
        server.people = {walker: enroll_walker(server.api, walker) for walker in (1, 2, 3)}
        yield server


@pytest.fixture
def name():
    """A sensor that no other test uses."""
    return f"door-{uuid.uuid4().hex[:8]}"
