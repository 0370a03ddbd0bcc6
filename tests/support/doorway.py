"""Simulated sensors for watching: one that runs in real time, and walks filed in the past."""

import itertools
import queue
import threading
import time
from contextlib import contextmanager

from gaitid_core.skeletons import Skeletons
from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import Frame, frames_of
from tests.support.enrolling import add_person, enroll_walk, walk_of
from tests.support.streaming import stream

FPS = 30


def enroll(server, name, walker, headings=(90, 90, 0, 180), **details):
    """Add someone with a walk in each of these directions, and return their id."""
    person_id = add_person(server.api, name, **details)
    for seed, heading in enumerate(headings, 1000):
        enroll_walk(server.api, person_id, walker, heading=heading, seed=seed)
    return person_id


def record(server, sensor, *walks, age=600):
    """File the walks as seen `age` seconds ago, and return their sightings in order."""
    return stream(server, sensor, Skeletons.concatenate(walks), age=age)[-len(walks) :]


class Doorway:
    """Sees an empty corridor until it is given walks."""

    def __init__(self):
        self.closed = threading.Event()
        self._waiting = queue.SimpleQueue()
        self._passes = itertools.count(1)

    def walk(self, person, heading=90, seconds=3):
        number = next(self._passes)
        self.show(walk_of(person, heading=heading, seconds=seconds, seed=number, track_id=str(number)))

    def show(self, skeletons):
        for frame in frames_of(skeletons):
            self._waiting.put(frame.skeletons)

    def frames(self):
        nobody, began = walk_of(0)[:0], time.monotonic()
        for tick in itertools.count():
            if self.closed.wait(max(0.0, began + tick / FPS - time.monotonic())):
                return
            bodies = nobody if self._waiting.empty() else self._waiting.get()
            bodies.rows["time"] = tick / FPS
            yield Frame(tick / FPS, bodies)


@contextmanager
def live_doorway(server, name):
    doorway = Doorway()
    with Agent([server.url], server.token("sensor", name), simulated=True) as agent:
        thread = threading.Thread(target=agent.stream_live, args=[doorway.frames()])
        thread.start()
        try:
            yield doorway
        finally:
            doorway.closed.set()
            thread.join()
