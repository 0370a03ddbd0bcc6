import csv
import io
import time
from datetime import UTC, datetime

import pytest

from gaitid_service.sightings import exporting
from tests.support.enrolling import add_person
from tests.support.passes import Door, items, review, tables_holding


def found(server, **filters):
    return [each["id"] for each in items(server.api, "/sightings", **filters)]


def exported(server, **filters):
    reply = server.client("auditor").get("/sightings/export", params=filters).raise_for_status()
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_filters_combine(server, door):
    ann, bob, start = add_person(server.api, "Ann"), add_person(server.api, "Bob"), int(time.time()) - 500
    keys = [
        door.sees(who, at=start + 10.0 * n, also=[bob] if who == ann else [])
        for n, who in enumerate((ann, bob, None, ann))
    ]
    elsewhere = Door(server).sees(ann, at=start + 100.0)
    review(server, keys[1], "reassigned", person_id=ann)
    assert found(server, sensor=door.name) == keys[::-1]
    assert found(server, person_id=ann) == [elsewhere, keys[3], keys[1], keys[0]]
    assert found(server, person_id=ann, sensor=door.id, review="none") == [keys[3], keys[0]]
    assert found(server, person_id=bob) == []
    assert found(server, sensor=door.id, decision="unknown") == [keys[2]]
    assert found(server, sensor=door.id, review="reassigned") == [keys[1]]
    since = datetime.fromtimestamp(start + 10, UTC).isoformat()
    assert found(server, sensor=door.id, since=since, until=start + 30) == [keys[2], keys[1]]
    newest = items(server.api, "/sightings", sensor=door.id, limit=1)[0]
    assert [each["name"] for each in newest["candidates"]] == ["Ann", "Bob"]


def test_pages_neither_skip_nor_repeat_passes_that_began_together(server):
    start, person = time.time() - 900, add_person(server.api)
    keys = {Door(server).sees(person, at=start) for _ in range(5)}
    seen, params = [], {"person_id": person, "limit": 2}
    while params.get("cursor", True):
        page = server.api.get("/sightings", params=params).json()
        seen += [each["id"] for each in page["items"]]
        params["cursor"] = page["next"]
    assert sorted(seen) == sorted(keys)


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"since": 20, "until": 10}, "earlier"),
        ({"since": "2026-01-01T10:00"}, "offset"),
        ({"since": "2026-01-01"}, "offset"),
        ({"since": "yesterday"}, "Unix seconds"),
        ({"since": "2026-01-01T10:00 01:00", "until": "2026-01-01T08:59Z"}, "earlier"),
        ({"decision": "x"}, "match"),
    ],
)
def test_a_bad_filter_is_named(server, filters, cause):
    reply = server.api.get("/sightings", params=filters)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_searches_are_audited_without_what_may_be_a_name(server, door):
    person = add_person(server.api)
    found(server, person_id=person, sensor=door.name)
    entry = items(server.api, "/audit", action="sighting.search", limit=1)[0]
    assert (entry["subject_id"], entry["details"]) == (person, {"sensor": door.id})
    assert found(server, person_id="Ximena", sensor="Ximena", session_id="Ximena") == []
    assert tables_holding(server.site, "Ximena") == set()


def test_the_export_is_whole_and_its_text_stays_text(server, monkeypatch):
    monkeypatch.setattr(exporting, "_PAGE", 2)
    door = Door(server, "@door")
    names = ["=1+1", "Zoë 李", '<img onerror="x">, Jr', "-2+3"]
    keys = [door.sees(add_person(server.api, name), age=60 + n) for n, name in enumerate(names)]
    rows = exported(server, sensor="@door")
    assert [row["id"] for row in rows] == keys
    assert [row["name"] for row in rows] == ["'=1+1", *names[1:3], "'-2+3"]
    assert rows[0]["sensor"] == "'@door"
    assert rows[0]["time"].endswith("+09:00")
    assert items(server.api, "/audit", action="sighting.export")[0]["actor_name"] == "auditor"
