import time

import pytest

from tests.support.enrolling import add_person
from tests.support.passes import items, review, sighting
from tests.support.server import next_event

ORIGINAL = ("decision", "person_id", "confidence", "candidates")


def test_reviews_pile_up_and_leave_the_decision_alone(server, door):
    ann, bob = add_person(server.api, "Ann"), add_person(server.api, "Bob")
    key = door.sees(ann, also=[bob])
    before = sighting(server, key)
    with server.websocket("/events") as events:
        next_event(events, type="heartbeat")
        for verdict, given, holder in (
            ("rejected", None, None),
            ("reassigned", bob, bob),
            ("confirmed", None, ann),
        ):
            review(server, key, verdict, person_id=given, note=f"I {verdict} it")
            now, event = sighting(server, key), next_event(events, type="correction")
            assert (
                (now["review"], now["identity_id"])
                == (event["verdict"], event["person_id"])
                == (verdict, holder)
            )
            assert [now[field] for field in ORIGINAL] == [before[field] for field in ORIGINAL]
    assert [(each["by"], each["person_name"], each["note"]) for each in now["reviews"]] == [
        ("operator", None, "I rejected it"),
        ("operator", "Bob", "I reassigned it"),
        ("operator", "Ann", "I confirmed it"),
    ]
    assert items(server.api, f"/people/{ann}/enrollments") == []
    assert len(items(server.api, "/audit", action="sighting.review", subject_id=key)) == 3


@pytest.mark.parametrize(
    ("seen", "body", "status", "cause"),
    [
        ({"final": False}, {"verdict": "confirmed"}, 409, "not ended"),
        ({}, {"verdict": "rejected"}, 422, "names nobody"),
        ({}, {"verdict": "reassigned"}, 422, "person_id"),
        ({}, {"verdict": "reassigned", "person_id": "gone"}, 404, "no person"),
        ({}, {"verdict": "confirmed", "person_id": "other"}, 422, "reassigned"),
        ({}, {"verdict": "confirmed", "teach": True}, 422, "nobody to teach"),
    ],
)
def test_a_review_that_makes_no_sense_changes_nothing(server, door, seen, body, status, cause):
    key = door.sees(**seen)
    reply = server.api.post(f"/sightings/{key}/reviews", json=body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
    assert sighting(server, key)["reviews"] == []


def test_a_merge_carries_history_and_rules_over(server, door):
    kept, duplicate, other = (add_person(server.api, name) for name in ("Kept", "Duplicate", "Other"))
    door.rule("tagged", person_ids=[duplicate], group_seconds=0)
    named = door.sees(duplicate, also=[other, kept], age=90)
    reassigned = door.sees(other, also=[kept, duplicate], age=80)
    review(server, reassigned, "reassigned", person_id=duplicate)
    server.api.post(f"/people/{kept}/merge", json={"duplicate_id": duplicate}).raise_for_status()
    later = door.sees(kept, at=time.time() - 10)
    assert [each["id"] for each in items(server.api, "/sightings", person_id=kept)] == [
        later,
        reassigned,
        named,
    ]
    assert [each["name"] for each in sighting(server, named)["candidates"]] == ["Kept", "Other"]
    assert [each["name"] for each in sighting(server, reassigned)["candidates"]] == ["Other", "Kept"]
    assert sighting(server, reassigned)["reviews"][0]["person_id"] == kept
    assert [alert["person_name"] for alert in door.alerts()] == ["Kept", "Kept"]
