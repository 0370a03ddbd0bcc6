import pytest

from tests.support.programs import running_nats, running_postgres
from tests.support.server import fresh_database


@pytest.fixture(scope="package")
def postgres():
    with running_postgres() as program:
        yield program


@pytest.fixture(scope="package")
def nats():
    with running_nats() as program:
        yield program


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    with fresh_database(postgres.url) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
