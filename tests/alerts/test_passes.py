import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.enrolling import add_person, enroll_walker
from tests.support.passes import DAY, Door, items, sighting
from tests.support.server import next_event
from tests.support.streaming import sensor_named, stream, together, walking


def test_an_unknown_alert_waits_for_the_pass_to_end(server, door):
    door.rule("unknown")
    stranger, colleague = time.time() - 600, time.time() - 60
    key = door.sees(at=stranger, final=False)
    door.sees(at=colleague, final=False)
    assert door.alerts() == []
    with server.websocket("/events") as events:
        next_event(events, type="heartbeat")
        door.sees(add_person(server.api), at=colleague)
        door.sees(at=stranger)
        event = next_event(events, type="alert")
    (alert,) = door.alerts()
    assert (alert["sighting_id"], alert["time"], alert["delayed"]) == (key, stranger, False)
    assert (event["alert_id"], event["change"], event["sensor"]) == (alert["id"], "raised", door.name)
    assert sighting(server, key)["alert_id"] == alert["id"]


@pytest.mark.parametrize(("include_doubtful", "expected"), [(False, 0), (True, 1)])
def test_doubt_alerts_only_if_the_rule_asks(door, include_doubtful, expected):
    door.rule("unknown", include_doubtful=include_doubtful, group_seconds=0)
    door.sees(decision="insufficient")
    door.sees(decision="insufficient", moved=False, age=30)
    assert len(door.alerts()) == expected


def test_strangers_group_by_door_for_a_while_and_until_acknowledged(server, door):
    other, start = Door(server), time.time() - 900
    door.rule("unknown", sensor_ids=[door.id, other.id])
    keys = [door.sees(at=start + seconds) for seconds in (0, 20, 50, 70)]
    other.sees(at=start + 10)
    first, second = door.alerts()
    assert [first["passes"], second["passes"], len(other.alerts())] == [3, 1, 1]
    assert server.api.get(f"/alerts/{first['id']}").json()["sighting_ids"] == keys[:3]
    server.api.post(f"/alerts/{second['id']}/acknowledge").raise_for_status()
    door.sees(at=start + 80)
    assert [alert["passes"] for alert in door.alerts(acknowledged=False)] == [3, 1]
    assert [alert["id"] for alert in door.alerts(acknowledged=True)] == [second["id"]]


def test_a_tagged_person_alerts_before_the_pass_ends(server, door):
    door.rule("tagged", tags=["Watch"])
    door.sees(add_person(server.api, tags=["staff"]), age=90)
    door.sees(add_person(server.api, "Zoë 李", tags=["WATCH"]), final=False)
    assert [alert["person_name"] for alert in door.alerts()] == ["Zoë 李"]


def test_everyone_but_the_allowed_alerts_at_a_restricted_door(server, door):
    by_tag, by_id, outsider = (add_person(server.api, tags=tags) for tags in (["lab"], [], ["office"]))
    door.rule("not-allowed", tags=["lab"], person_ids=[by_id])
    for age, person in enumerate((None, outsider, by_id, by_tag)):
        door.sees(person, age=60 + 5 * age)
    assert [alert["person_id"] for alert in door.alerts()] == [outsider, None]


def test_presence_needs_no_decision_and_ignores_furniture(door):
    door.rule("presence", group_seconds=0)
    door.sees(decision="insufficient", moved=False, age=90)
    runner = door.sees(decision="insufficient", final=False)
    assert [alert["sighting_id"] for alert in door.alerts()] == [runner]


def test_a_pass_has_one_alert_which_becomes_the_most_telling(server, door):
    person, start = add_person(server.api, tags=["watch"]), time.time() - 60
    for kind in ("presence", "not-allowed"):
        door.rule(kind)
    tagged = door.rule("tagged", tags=["watch"])
    door.sees(at=start, decision="insufficient", final=False)
    (early,) = door.alerts()
    for final in (False, True, False, True):  # as when a sensor falls silent and then resumes
        door.sees(person, at=start, final=final)
    (alert,) = door.alerts()
    assert (alert["id"], alert["passes"]) == (early["id"], 1)
    assert (alert["kind"], alert["rule_id"], alert["person_id"]) == ("tagged", tagged["id"], person)


def test_an_answered_alert_opens_again_if_the_walker_turns_out_to_be_watched(server, door):
    person, start = add_person(server.api, tags=["watch"]), time.time() - 60
    door.rule("presence")
    door.rule("tagged", tags=["watch"])
    door.sees(at=start, decision="insufficient", final=False)
    answer = f"/alerts/{door.alerts()[0]['id']}/acknowledge"
    server.api.post(answer, json={"note": "The cleaner"}).raise_for_status()
    door.sees(person, at=start, final=False)
    assert [alert["kind"] for alert in door.alerts(acknowledged=False)] == ["tagged"]
    assert (
        server.api.post(answer, json={"note": "Sent a guard"}).json()["note"] == "The cleaner / Sent a guard"
    )
    door.sees(person, at=start)
    assert (len(door.alerts()), door.alerts(acknowledged=False)) == (1, [])


@pytest.mark.parametrize("in_a_group", [False, True])
@pytest.mark.parametrize("ends_as", ["watched too", "not watched", "nobody"])
def test_an_alert_does_not_keep_a_name_that_its_pass_has_lost(server, door, ends_as, in_a_group):
    first, second = (add_person(server.api, tags=["watch"]) for _ in range(2))
    last = {"watched too": second, "not watched": add_person(server.api), "nobody": None}[ends_as]
    start = time.time() - 60
    door.rule("tagged", tags=["watch"])
    key = door.sees(first, at=start, final=False)
    expected = {(door.sees(first, at=start + 10), first, 1)} if in_a_group else set()
    door.sees(last, at=start)
    if last == second:
        expected.add((key, second, 1))
    elif not in_a_group:
        expected.add((key, None, 1))
    assert {(each["sighting_id"], each["person_id"], each["passes"]) for each in door.alerts()} == expected


def test_a_watched_person_is_not_lost_in_a_group(server, door):
    person, start = add_person(server.api, tags=["watch"]), time.time() - 60
    door.rule("presence")
    door.rule("tagged", tags=["watch"])
    keys = [door.sees(at=start + n, decision="insufficient", final=False) for n in (0, 1)]
    door.sees(person, at=start)
    found = {alert["kind"]: (alert["sighting_id"], alert["passes"]) for alert in door.alerts()}
    assert found == {"tagged": (keys[0], 1), "presence": (keys[1], 1)}


def test_hours_are_the_sites_and_the_preview_agrees_with_what_fired(server, door):
    midnight = datetime.now(ZoneInfo("Asia/Tokyo")).replace(hour=0, minute=0) - timedelta(days=2)
    rule = door.rule("unknown", hours=[{"days": [midnight.weekday()], "start": "22:00", "end": "06:00"}])
    for hours in (3, 21.9, 22.5, 22.501, 29, 30.1, -7 * 24 + 12):
        door.sees(at=midnight.timestamp() + hours * 3600)
    assert [alert["passes"] for alert in door.alerts()] == [2, 1]
    del rule["id"]
    preview = server.api.post("/alert-rules/preview", json=rule).json()
    assert (preview["alerts"], preview["passes"]) == (2, 3)
    assert [day["alerts"] for day in preview["by_day"]] == [0, 0, 0, 0, 0, 1, 1, 0]
    assert preview["by_sensor"] == [{"sensor_id": door.id, "sensor": door.name, "alerts": 2}]


def test_a_name_typed_as_an_id_stays_out_of_the_audit_log(server):
    person = add_person(server.api)
    server.api.post("/alert-rules/preview", json={"kind": "tagged", "person_ids": [person, "Quillfeather"]})
    assert items(server.api, "/audit", action="rule.preview")[0]["details"]["person_ids"] == [person]


def test_a_changed_or_deleted_rule_takes_effect_at_once(server, door):
    rule = door.rule("unknown", name="Strangers")
    path = f"/alert-rules/{rule.pop('id')}"
    door.sees(age=3 * DAY)
    server.api.put(path, json=rule | {"enabled": False}).raise_for_status()
    door.sees(age=2 * DAY)
    server.api.put(path, json=rule).raise_for_status()
    door.sees(age=DAY)
    server.api.delete(path).raise_for_status()
    door.sees()
    assert [alert["rule_name"] for alert in door.alerts()] == ["Strangers"] * 2
    assert server.api.delete(path).status_code == 404
    logged = items(server.api, "/audit", subject_id=path.rpartition("/")[2])
    assert [entry["action"] for entry in logged] == [
        "rule.delete",
        "rule.change",
        "rule.change",
        "rule.create",
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "tagged"}, "at least one tag or person"),
        ({"sensor_ids": ["nowhere"]}, "no sensor with the id nowhere"),
        ({"hours": [{"days": [7], "start": "09:00", "end": "17:00"}]}, "hours.0.days"),
        ({"hours": [{"days": [1], "start": "9am", "end": "17:00"}]}, "hours.0.start"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(server, fields, cause):
    reply = server.api.post("/alert-rules", json={"name": "Bad", "kind": "unknown", **fields})
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_spooled_frames_raise_a_delayed_alert(server):
    watched = enroll_walker(server.api, 1, tags=["late"])
    enroll_walker(server.api, 2)  # a gallery of one is slow to name anybody
    server.api.post("/alert-rules", json={"name": "Late", "kind": "tagged", "tags": ["late"]})
    (seen,) = stream(server, "spooling", together(walking(1, seconds=4)), age=3600)
    (alert,) = items(server.api, "/alerts", sensor=sensor_named(server, "spooling")["id"])
    assert (alert["person_id"], alert["delayed"], alert["time"]) == (watched, True, seen["start"])
    assert alert["raised_at"] - alert["time"] > 3500
