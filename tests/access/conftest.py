import pytest

from tests.support.server import running_server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("site"), login_attempts=2) as running:
        yield running
