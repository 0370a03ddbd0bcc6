import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gaitid_service.context import open_site
from gaitid_service.events import feed
from gaitid_service.events.publishing import emit
from gaitid_service.events.tables import Event
from tests.support.server import next_event, running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("site")) as running:
        yield running


def store(site, count=1, **fields):
    with site.db.write(shared=True) as session:
        emit(site, session, *[{"type": "test", **fields}] * count)


def position(websocket):
    return int(next_event(websocket, type="heartbeat")["last_event_id"])


def numbers(websocket, count):
    return [int(next_event(websocket, type="test")["event_id"]) for _ in range(count)]


def test_events_from_racing_replicas_arrive_in_order_with_no_gap(server):
    with open_site(server.site.settings) as other, server.websocket("/events") as events:
        start = position(events)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda turn: store((server.site, other)[turn % 2], 3), range(30)))
        assert numbers(events, 90) == list(range(start + 1, start + 91))


def test_a_viewer_resumes_where_it_left_while_more_arrive(server):
    with server.websocket("/events") as events:
        start = position(events)
    store(server.site, 1200)
    with server.websocket(f"/events?after={start}") as events:
        for _ in range(10):
            store(server.site)
        assert numbers(events, 1210) == list(range(start + 1, start + 1211))


def test_an_event_that_was_rolled_back_is_never_sent(server):
    with server.websocket("/events") as events:
        start = position(events)
        with pytest.raises(ZeroDivisionError), server.site.db.write() as session:
            emit(server.site, session, {"type": "test", "kept": False})
            raise ZeroDivisionError
        store(server.site, kept=True)
        assert next_event(events, type="test") == {"type": "test", "kept": True, "event_id": str(start + 1)}


def test_a_viewer_is_told_when_it_cannot_resume(server):
    store(server.site, 2)
    with server.site.db.write() as session:
        session.execute(delete(Event))
    for after in (1, 10**9):
        with server.websocket(f"/events?after={after}") as events:
            assert json.loads(events.recv(10)) == {"type": "gap"}
            start = position(events)
            store(server.site)
            assert numbers(events, 1) == [start + 1]
    with pytest.raises(InvalidStatus, match="422"), server.websocket("/events?after=yesterday"):
        pass


def test_a_stalled_viewer_holds_up_nobody_and_is_sent_away(server, monkeypatch):
    monkeypatch.setattr(feed, "MAX_BEHIND", 50)
    with server.websocket("/events", max_queue=1) as stalled, server.websocket("/events") as healthy:
        start = position(healthy)
        for batch in range(20):  # 20 MB, which is more than a socket buffers
            store(server.site, 10, padding="x" * 100_000)
            assert numbers(healthy, 10)[-1] == start + 10 * (batch + 1)
        with pytest.raises(ConnectionClosed) as closed:
            numbers(stalled, 200)
    assert closed.value.rcvd.code == 1013
