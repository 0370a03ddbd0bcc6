import io
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.enrolling import add_person, enroll_walk


def names(api, path="/people", **params):
    return [person["name"] for person in api.get(path, params=params).raise_for_status().json()["items"]]


@pytest.mark.parametrize(
    "name", ["<img onerror=alert(1)>", "=1+1", "Zoë 李", "Robert'); DROP TABLE people;--"]
)
def test_a_name_stays_text_and_is_in_no_file(server, api, name):
    person_id = add_person(api, name)
    assert api.get(f"/people/{person_id}").json()["name"] == name
    assert names(api, q=name) == [name]
    files = [path for path in server.data_dir.iterdir() if path.name in ("gaitid.db", "gaitid.db-wal")]
    assert not any(name.encode() in path.read_bytes() for path in files if len(name) > 4)


def test_search_ignores_case_accents_and_word_order(api):
    first = add_person(api, "Émilie du Châtelet", external_id="FR-1706", tags=["Physics", "physics"])
    add_person(api, "Emil Post", tags=["logic"])
    assert names(api, q="emil") == ["Emil Post", "Émilie du Châtelet"]
    for wanted in (
        {"q": "CHATELET emilie"},
        {"tag": "PHYSICS"},
        {"external_id": "fr-1706"},
        {"ids": f"{first},x"},
    ):
        assert names(api, **wanted) == ["Émilie du Châtelet"]
    assert names(api, q="%") == []
    assert api.get("/people/summary").json()["tags"]["physics"] == 1


@settings(max_examples=8)
@given(limit=st.integers(1, 9), path=st.sampled_from(["/people", "/people/queue", "/audit"]))
def test_pages_of_any_size_give_each_item_once(server, limit, path):
    add_person(server.api, "Same Name")
    seen, cursor = [], ""
    while cursor is not None:
        page = server.api.get(path, params={"limit": limit, "cursor": cursor}).json()
        seen, cursor = seen + page["items"], page["next"]
    assert seen == server.api.get(path, params={"limit": 1000}).json()["items"]


def test_only_the_fields_that_are_sent_change(api):
    path = "/people/" + add_person(
        api, "Ada", external_id="A1", tags=["staff"], expires_at="2090-01-01T00:00Z"
    )
    person = api.patch(path, json={"name": " Ada King ", "expires_at": None}).json()
    expected = {"name": "Ada King", "expires_at": None, "external_id": "A1", "tags": ["staff"]}
    assert {field: person[field] for field in expected} == expected
    assert api.patch(f"/people/{add_person(api)}", json={"external_id": "a1"}).status_code == 409
    assert api.patch(path, json={"name": "two\nlines"}).status_code == 422


def test_the_queue_puts_the_missing_before_the_weak_and_warns_of_expiry(api):
    def add(name, **fields):
        return add_person(api, name, tags=["intake"], **fields)

    enroll_walk(api, add("A weak"), 1)
    add("B missing", expires_at=time.time() + 86400)
    add("C left", left=True)
    done = add("D done")
    for seed in range(20):
        person = api.get(f"/people/{done}").json()
        if person["next_context"]:
            headings = {
                each["label"]: each["heading"] for each in api.get("/people/summary").json()["contexts"]
            }
            enroll_walk(api, done, 2, heading=headings[person["next_context"]], seed=seed)
    assert names(api, "/people/queue", tag="intake") == ["B missing", "A weak"]
    assert names(api, tag="intake", needs="weak") == ["A weak"]
    assert names(api, tag="intake", needs="expiring") == ["B missing"]
    assert names(api, tag="intake", status="left") == ["C left"]


def test_a_photo_is_stored_small_upright_and_without_metadata(api):
    path = f"/people/{add_person(api)}"
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Secret Artist"  # lying on its side
    Image.new("RGB", (1200, 600), "red").save(photo := io.BytesIO(), "JPEG", exif=exif)
    assert api.put(f"{path}/photo", files={"file": photo.getvalue()}).status_code == 204
    for bad in (b"<svg onload='x'/>", photo.getvalue()[:900]):
        assert api.put(f"{path}/photo", files={"file": bad}).status_code == 422
    stored = api.get(f"{path}/photo").content
    assert Image.open(io.BytesIO(stored)).size == (256, 512)
    assert b"Secret" not in stored
    assert api.get(path).json()["has_photo"]
    api.delete(f"{path}/photo")
    assert (api.get(f"{path}/photo").status_code, api.get(path).json()["has_photo"]) == (404, False)
