import time

from sqlalchemy import insert, select, update

from gaitid_service.people.history import Trends
from gaitid_service.people.tables import Enrollment
from gaitid_service.sightings.tables import Sighting, SightingCandidate
from gaitid_service.storage.base import new_id
from tests.support.enrolling import add_person, enroll_walk
from tests.support.streaming import stream, walking

DAY = 86400


def test_last_seen_and_who_is_scoring_worse(server, api):
    (real,) = stream(server, "door", walking(50))
    now = time.time()
    people = {name: add_person(api, name) for name in ("steady", "fading", "missed", "rare", "unseen")}
    for walker, person_id in enumerate(people.values()):
        enroll_walk(api, person_id, walker)
    with server.site.db.write() as session:
        session.execute(update(Enrollment).values(created_at=now - 50 * DAY))
        model = dict(
            session.execute(select(Sighting.__table__).where(Sighting.id == real["id"])).one()._mapping
        )

        def seen(name, days_ago, scores, named=True):
            for score in scores:
                key, person_id = new_id(), people[name]
                own = {"id": key, "start": now - days_ago * DAY, "identity_id": person_id, "confidence": 0.9}
                session.execute(insert(Sighting), model | own | {"person_id": person_id if named else None})
                session.add(SightingCandidate(sighting_id=key, rank=0, person_id=person_id, score=score))

        for name in ("steady", "fading", "missed", "rare"):
            seen(name, 30, [18, 20, 22] * 3)
        seen("steady", 2, [17, 20, 21] * 2)
        seen("fading", 2, [9, 11, 12] * 2)
        seen("missed", 1, [19, 20, 21], named=False)
        seen("rare", 3, [9])

    def declining():
        return [each["name"] for each in api.get("/people", params={"needs": "declining"}).json()["items"]]

    server.site.part(Trends).refresh()
    assert declining() == ["fading", "missed"]
    last_seen = {each["name"]: each["last_seen"] for each in api.get("/people").json()["items"]}
    assert (last_seen["steady"], last_seen["unseen"]) == (now - 2 * DAY, None)
    enroll_walk(api, people["fading"], 1, seed=5)
    assert declining() == ["missed"]
    server.site.part(Trends).refresh()
    assert declining() == ["missed"]
