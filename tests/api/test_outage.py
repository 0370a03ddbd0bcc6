import pytest

from tests.support.enrolling import add_person, enroll_walker, identify_walker
from tests.support.programs import running_postgres
from tests.support.server import fresh_database, next_event, running_server, wait_until


@pytest.mark.slow
def test_an_unreachable_database_shows_and_the_service_recovers_by_itself(tmp_path):
    with (
        running_postgres() as postgres,
        fresh_database(postgres.url) as url,
        running_server(tmp_path, database_url=url) as server,
        server.websocket("/events") as events,
    ):
        person_id = enroll_walker(server.api, 1)
        postgres.stop()
        readiness = server.api.get(f"{server.url}/readyz")
        assert (readiness.status_code, readiness.json()["checks"]["database"]) == (
            503,
            "the database cannot be reached",
        )
        assert server.api.post("/people", json={"name": "Lost", "lawful_basis": "consent"}).status_code == 503
        assert server.api.get(f"{server.url}/healthz").status_code == 200
        postgres.start()
        wait_until(server.is_ready)
        assert identify_walker(server.api, 1)["candidates"][0]["person_id"] == person_id
        assert next_event(events, person_id=add_person(server.api))["change"] == "created"
        assert server.api.get("/people").json()["total"] == 2
