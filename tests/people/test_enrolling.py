import time

import pytest

from gaitid_core.skeletons import Skeletons
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.people.templates import stored_skeletons
from tests.support.enrolling import add_person, enroll_walk, enroll_walker, identify_walker, upload, walk_of
from tests.support.server import next_event, wait_until


def candidates(api, walker):
    return [candidate["person_id"] for candidate in identify_walker(api, walker)["candidates"]]


def child():
    """A walker unlike any adult."""
    adult = walk_of(99)
    return Skeletons.from_metres(adult.times, adult.metres() * 0.7, states=adult.rows["states"])


def in_feet():
    walk = walk_of(1)
    return Skeletons.from_metres(walk.times, walk.metres() / 0.3048)


def enrollments(api, person_id):
    return api.get(f"/people/{person_id}/enrollments").json()["items"]


def test_an_enrollment_is_in_force_when_it_returns_and_the_match_explains_itself(api):
    people = [enroll_walker(api, walker) for walker in (1, 2, 3)]
    track = identify_walker(api, 2)
    assert (track["decision"], track["person_id"]) == ("match", people[1])
    assert track["cycles"][0]["context"] == "frontal"
    assert track["explanation"]["agree"][0]["unit"] in ("cm", "degrees", "s")
    assert "frontal" in track["explanation"]["contexts"]
    by_paper = identify_walker(api, 2, method="cross-context")
    assert (by_paper["person_id"], by_paper["confidence"]) == (people[1], None)
    (stranger,) = api.post("/identify", files=upload(child())).json()["tracks"]
    assert stranger["person_id"] is None
    assert api.get("/sightings").json()["items"] == []


def test_the_reply_says_what_was_gained_and_whom_it_resembles(server, api):
    known, newcomer = enroll_walker(api, 4), add_person(api)
    with server.websocket("/events") as events:
        result = enroll_walk(api, newcomer, 4, seed=7)
        assert next_event(events, type="person", change="enrolled")["enrollment_id"] == result["id"]
    assert result["cycles"] > 0
    assert list(result["contexts"]) == ["frontal"]
    assert result["instruction"].startswith("Walk")
    assert (result["resembles"], bool(result["warnings"])) == (known, True)
    assert not enroll_walk(api, known, 4, seed=8)["unlike_own_walks"]
    assert enroll_walk(api, known, 33)["unlike_own_walks"]


def test_the_same_file_again_adds_nothing(api):
    person_id = add_person(api)
    first, again = enroll_walk(api, person_id, 6), enroll_walk(api, person_id, 6)
    assert not first["repeated"]
    assert again == first | {"repeated": True}
    assert len(enrollments(api, person_id)) == 1


def test_one_of_several_walkers_must_be_chosen_and_only_that_one_is_kept(server, api):
    person_id = add_person(api)
    path = f"/people/{person_id}/enrollments"
    left, right = walk_of(7, track_id="a", centre=(-0.7, 3)), walk_of(8, track_id="b", centre=(0.7, 3))
    both = upload(Skeletons.concatenate([left, right]))
    for params in ({}, {"track_id": "c"}):
        refusal = api.post(path, params=params, files=both)
        assert (refusal.status_code, refusal.json()["track_ids"]) == (422, ["a", "b"])
    tracks = api.post(path, files=both).json()["tracks"]
    assert [each["x"] for each in tracks] == pytest.approx([-0.7, 0.7], abs=0.15)
    assert [(each["start"], each["end"]) for each in tracks] == [pytest.approx((0, 3), abs=0.15)] * 2
    chosen = api.post(path, params={"track_id": "b"}, files=both).json()
    watched = Skeletons.concatenate([right, walk_of(9, track_id="bystander", pauses=[(0, 3)])])
    assert api.post(path, files=upload(watched)).json()["id"] == chosen["id"]
    with server.site.db.read() as session:
        kept = stored_skeletons(server.site, session, chosen["id"])
    assert kept.track_ids == ("b",)
    assert (kept.rows["joints"] == right.rows["joints"]).all()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"file": b""}, "empty"),
        ({"file": b"name,age\nAda,36\n"}, ""),
        (upload(walk_of(1, pauses=[(0, 3)])), "no usable walking"),
        ({"other": b"x"}, "in the field `file`"),
        ({"file": (None, "walk.csv")}, "file=@walk.csv"),
        ([*upload(walk_of(1)).items()] * 2, "2 files"),
        (upload(in_feet()), "Are the units metres?"),
    ],
)
def test_a_bad_file_is_refused_and_stores_nothing(api, files, cause):
    person_id = add_person(api)
    reply = api.post(f"/people/{person_id}/enrollments", files=files)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert enrollments(api, person_id) == []


def test_identifying_passes_on_the_files_warnings(api):
    lines = upload(walk_of(1))["file"][1].splitlines()
    untimed = b"\n".join(line.partition(b",")[2] for line in lines)
    assert "30" in api.post("/identify", files={"file": untimed}).json()["warnings"][0]
    assert api.post("/identify", files={"file": lines[0]}).status_code == 422


@pytest.mark.parametrize(
    ("skeletons", "cause"),
    [(walk_of(1, seconds=0.2), "longest track lasts 0.1"), (in_feet(), "human size. Bones are about")],
)
def test_identifying_says_why_a_body_gave_no_pass(api, skeletons, cause):
    reply = api.post("/identify", files=upload(skeletons))
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_enrolling_joined_recordings_warns_that_they_may_show_several_people(api):
    joined = upload(Skeletons.concatenate([walk_of(20), walk_of(21)]))
    reply = api.post(f"/people/{add_person(api)}/enrollments", files=joined)
    assert "2 recordings end to end" in reply.json()["warnings"][0]


def test_a_body_that_is_not_sent_as_json_is_told_so(api):
    assert "Content-Type" in api.post("/people", data={"name": "Ada"}).json()["detail"]


def test_those_who_left_or_expired_are_not_matched_and_keep_their_walks(server, api):
    live = server.site.part(GalleryHolder)
    person_id = enroll_walker(api, 10)
    path = f"/people/{person_id}"
    api.patch(path, json={"left": True})
    assert person_id not in live.current
    assert api.post(f"{path}/enrollments", files=upload(walk_of(10, seed=9))).status_code == 409
    api.patch(path, json={"left": False})
    assert candidates(api, 10)[0] == person_id
    api.patch(path, json={"expires_at": time.time() + 0.3})
    wait_until(lambda: person_id not in live.current)
    assert person_id not in candidates(api, 10)
    assert (api.get(path).json()["status"], len(enrollments(api, person_id))) == ("expired", 3)


def test_a_removed_enrollment_is_no_longer_matched(api):
    person_id = add_person(api)
    enrollment_id = enroll_walk(api, person_id, 11)["id"]
    assert api.delete(f"/people/{add_person(api)}/enrollments/{enrollment_id}").status_code == 404
    assert candidates(api, 11)[0] == person_id
    assert api.delete(f"/people/{person_id}/enrollments/{enrollment_id}").status_code == 204
    assert person_id not in candidates(api, 11)
    assert api.get(f"/people/{person_id}").json()["needs"] == ["missing"]


def test_merging_leaves_one_record_with_everything(api):
    kept, duplicate = (
        add_person(api, "Kept", tags=["a"]),
        enroll_walker(api, 12, external_id="D1", tags=["b"]),
    )
    enroll_walk(api, kept, 12, seed=0)  # which the duplicate has too
    assert api.post(f"/people/{kept}/merge", json={"duplicate_id": kept}).status_code == 422
    merged = api.post(f"/people/{kept}/merge", json={"duplicate_id": duplicate}).json()
    assert [merged[field] for field in ("name", "external_id", "tags", "enrollments")] == [
        "Kept",
        "D1",
        ["a", "b"],
        3,
    ]
    assert api.get(f"/people/{duplicate}").status_code == 404
    assert identify_walker(api, 12)["person_id"] == kept
    assert duplicate not in candidates(api, 12)
