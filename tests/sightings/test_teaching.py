from gaitid_sensors.frames import frames_of
from tests.support.enrolling import add_person, identify_walker
from tests.support.passes import items, review, sighting
from tests.support.server import wait_until
from tests.support.streaming import raw_sensor, sightings, stream, together, walking


def passes(server, walker, count):
    walks = (walking(walker, start=10 * n, track_id=str(n), seed=n, seconds=4) for n in range(count))
    return [each["id"] for each in stream(server, f"door {walker}", together(*walks), age=600)]


def enrolled_from(server, person):
    return sorted(each["sighting_id"] for each in items(server.api, f"/people/{person}/enrollments"))


def test_someone_enrolled_from_sightings_is_named_and_explained(server):
    person, keys = add_person(server.api), passes(server, 1, 2)
    assert server.api.get(f"/sightings/{keys[0]}/explanation").status_code == 409
    for key in (*keys, keys[0]):
        reply = server.client("operator").post(f"/sightings/{key}/enrollments", json={"person_id": person})
        assert reply.status_code == 201
    assert reply.json()["repeated"]
    assert enrolled_from(server, person) == keys
    assert identify_walker(server.api, 1)["person_id"] == person
    first = sighting(server, keys[0])
    assert (first["identity_id"], first["enrollment_id"], len(first["reviews"])) == (
        person,
        reply.json()["id"],
        1,
    )
    explanation = server.api.get(f"/sightings/{keys[0]}/explanation").json()
    assert explanation["person_id"] == person
    assert {each["unit"] for each in explanation["agree"]} <= {"cm", "degrees", "s"}
    assert "frontal" in explanation["contexts"]


def test_correcting_a_taught_sighting_takes_the_walk_from_the_wrong_person(server):
    wrong, right, (key,) = add_person(server.api), add_person(server.api), passes(server, 2, 1)
    assert review(server, key, "reassigned", person_id=wrong, teach=True)["enrollment_id"]
    assert server.api.post(f"/sightings/{key}/enrollments", json={"person_id": right}).status_code == 409
    corrected = review(server, key, "reassigned", person_id=right)
    assert "was removed" in corrected["warnings"][0]
    assert enrolled_from(server, wrong) == enrolled_from(server, right) == []


def test_a_review_stands_when_its_pass_cannot_teach(server):
    person = add_person(server.api, left=True)
    result = review(server, passes(server, 3, 1)[0], "reassigned", person_id=person, teach=True)
    assert (result["person_id"], result["enrollment_id"]) == (person, None)
    assert "not taught" in result["warnings"][0]


def test_a_top_up_takes_confirmed_passes_only_and_respects_a_removal(server):
    person, keys = add_person(server.api), passes(server, 4, 3)
    for key in keys[:2]:
        review(server, key, "reassigned", person_id=person)
    first, _ = server.api.post(f"/people/{person}/top-up").json()["enrolled"]
    assert enrolled_from(server, person) == keys[:2]
    server.api.delete(f"/people/{person}/enrollments/{first}").raise_for_status()
    assert server.api.post(f"/people/{person}/top-up").json()["enrolled"] == []


def test_an_open_pass_gives_advice_and_can_be_enrolled_as_it_grows(server):
    person = add_person(server.api)
    rule = {"name": "Strangers", "kind": "unknown", "include_doubtful": True}
    server.api.post("/alert-rules", json=rule).raise_for_status()
    frames = list(frames_of(walking(5, seconds=7, pauses=[(0, 1.5)])))

    def advice():
        return (
            server.api.get(f"/sightings/{key}/advice", params={"person_id": person}).raise_for_status().json()
        )

    with raw_sensor(server, "enrolling") as sensor:
        sensor.begin()
        sensor.send(frames[:25])
        key = wait_until(lambda: sightings(server, "enrolling"))[0]["id"]
        assert (
            advice().items()
            >= {"cycles": 0, "next_context": "frontal", "warnings": [], "final": False}.items()
        )
        sensor.send(frames[25:130], 25)
        wait_until(lambda: advice()["cycles"])
        assert enrolled_from(server, person) == []
        early = server.api.post(f"/sightings/{key}/enrollments", json={"person_id": person}).json()
        sensor.send(frames[130:], 130)
        sensor.end()
    whole = server.api.post(f"/sightings/{key}/enrollments", json={"person_id": person}).json()
    assert whole["cycles"] > early["cycles"] > 0
    assert enrolled_from(server, person) == [key]
    assert sighting(server, key).items() >= {"identity_id": person, "final": True, "alert_id": None}.items()
