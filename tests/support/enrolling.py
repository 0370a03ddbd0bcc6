"""Simulated people, enrolled and identified over HTTP."""

import io

from gaitid_sensors.files import write_csv
from gaitid_sensors.simulator import Walker, walk


def upload(skeletons):
    write_csv(skeletons, text := io.StringIO())
    return {"file": ("walk.csv", text.getvalue().encode())}


def walk_of(walker, **options):
    return walk(Walker.from_seed(walker), **options).skeletons


def add_person(api, name="Someone", **fields):
    return (
        api.post("/people", json={"name": name, "lawful_basis": "consent", **fields})
        .raise_for_status()
        .json()["id"]
    )


def enroll_walk(api, person_id, walker, **options):
    reply = api.post(f"/people/{person_id}/enrollments", files=upload(walk_of(walker, **options)))
    return reply.raise_for_status().json()


def enroll_walker(api, walker, name=None, **fields):
    person_id = add_person(api, name or f"Walker {walker}", **fields)
    for seed, heading in enumerate((90, 90, 0)):
        enroll_walk(api, person_id, walker, heading=heading, seed=seed)
    return person_id


def identify_walker(api, walker, seed=100, **params):
    reply = api.post("/identify", params=params, files=upload(walk_of(walker, seed=seed)))
    (track,) = reply.raise_for_status().json()["tracks"]
    return track
