"""Fills the new site through its public interfaces: people, alert rules and a past."""

import io

from gaitid.client import Client
from gaitid.demo import script
from gaitid.demo.cast import LAB_DOOR, NEWCOMERS, PLACES, STAFF, Character, Place
from gaitid_core.contexts import Context
from gaitid_sensors.agent import Agent
from gaitid_sensors.files import write_csv
from gaitid_sensors.simulator import walk

_HISTORY_HOURS_AGO = (26.2, 21.7, 5.4, 2.1, 0.3)
_SCENES_EACH_TIME = 3
_NIGHTS = {"days": [0, 1, 2, 3, 4], "start": "19:00", "end": "07:00"}


def add_people(client: Client) -> dict[Character, str]:
    return {
        character: client.post(
            "/people",
            name=character.name,
            external_id=f"SIM-{character.seed:03}",
            tags=character.tags,
            lawful_basis="consent",
            simulated=True,
        )["id"]
        for character in (*STAFF, *NEWCOMERS)
    }


def enroll_from_recordings(client: Client, character: Character, person_id: str) -> int:
    """One walk in each direction. Returns the number of gait cycles found."""
    cycles = 0
    for context in Context:
        recording = io.StringIO()
        write_csv(walk(character.walker, context.heading, seconds=4.5, seed=context).skeletons, recording)
        reply = client.upload(
            f"/people/{person_id}/enrollments", "simulated.csv", recording.getvalue().encode()
        )
        cycles += reply["cycles"]
    return cycles


def _add_door_rules(client: Client) -> None:
    lab = [sensor["id"] for sensor in client.items("/sensors") if sensor["name"] == LAB_DOOR.name]
    client.post(
        "/alert-rules",
        name="Unknown person at the lab",
        kind="unknown",
        sensor_ids=lab,
        include_doubtful=True,
    )
    client.post(
        "/alert-rules",
        name="Contractor at the lab at night",
        kind="tagged",
        tags=["contractor"],
        sensor_ids=lab,
        hours=[_NIGHTS],
        enabled=False,
    )


def stream_history(client: Client, agents: dict[Place, Agent]) -> None:
    for index, hours in enumerate(_HISTORY_HOURS_AGO):
        first = (index - len(_HISTORY_HOURS_AGO)) * _SCENES_EACH_TIME
        scenes = range(first, first + _SCENES_EACH_TIME)
        for place in PLACES:
            agents[place].stream(script.frames(place, scenes), age=hours * 3600)
        if index == 0:  # a rule can name a sensor only once that has connected
            _drain(agents)
            _add_door_rules(client)
    _drain(agents)
    for alert in client.items("/alerts"):
        client.post(f"/alerts/{alert['id']}/acknowledge", note="Part of the demo's simulated history")
    client.post("/alert-rules", name="A sensor is silent for a minute", kind="offline")


def _drain(agents: dict[Place, Agent]) -> None:
    for agent in agents.values():
        agent.drain()
