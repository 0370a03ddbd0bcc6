from concurrent.futures import ThreadPoolExecutor

import pytest

from gaitid_service.context import open_site
from gaitid_service.storage.database import after_commit
from gaitid_service.storage.tables import Fact
from tests.support.server import offline_site


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    with offline_site(tmp_path_factory.mktemp("site")) as first, open_site(first.settings) as second:
        yield first.db, second.db


def test_reading_and_then_writing_is_never_a_race(replicas):
    def add_one(turn):
        with replicas[turn % 2].write() as session:
            fact = session.get(Fact, "sum")
            session.merge(Fact(name="sum", value=str(int(fact.value) + 1 if fact else 1)))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add_one, range(40)))
    with replicas[0].read() as session:
        assert session.get(Fact, "sum").value == "40"


def test_a_failed_write_stores_nothing_and_tells_nobody(replicas):
    told = []
    with pytest.raises(ZeroDivisionError), replicas[0].write() as session:
        session.add(Fact(name="half", value=""))
        session.flush()
        after_commit(session, lambda: told.append(True))
        raise ZeroDivisionError
    with replicas[0].read() as session:
        assert session.get(Fact, "half") is None
    assert not told


def test_a_reader_keeps_one_view(replicas):
    with replicas[0].read() as reader:
        assert reader.get(Fact, "late") is None
        with replicas[1].write() as writer:
            writer.add(Fact(name="late", value=""))
        assert reader.get(Fact, "late") is None


def test_a_nested_write_fails_instead_of_hanging(replicas):
    with replicas[0].write(), pytest.raises(RuntimeError, match="inside another"), replicas[0].write():
        pass


def test_only_one_replica_at_a_time_is_sole(replicas):
    with replicas[0].sole("a") as first, replicas[1].sole("a") as second, replicas[1].sole("b") as other:
        assert (first, second, other) == (True, False, True)
    with replicas[1].sole("a") as afterwards:
        assert afterwards
