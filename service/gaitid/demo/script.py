"""Who walks where, in numbered scenes. Each sensor works the same script out for itself.

Scene 0 opens the live part, and history has negative numbers.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gaitid.demo.cast import (
    CORRIDOR,
    ENTRANCE,
    LAB_DOOR,
    NEWCOMERS,
    PLACES,
    STAFF,
    STRANGERS,
    Character,
    Place,
)
from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import ROW, Skeletons
from gaitid_sensors.frames import Frame, frames_of
from gaitid_sensors.simulator import walk

SCENE_SECONDS = 10
_FPS = 30
_PASS_SECONDS = 3.6
_KEEP_RIGHT = 0.45  # metres, so that two people can pass each other
_SCENES_PER_NEWCOMER = 6
_TRACKS_PER_SCENE = 10
_FIRST_TRACK = 1_000_000
_NOBODY = Skeletons(np.zeros(0, ROW), (), SensorModel.KINECT_V2)


@dataclass(frozen=True, slots=True)
class Visit:
    track: int
    character: Character
    place: Place
    delay: float  # seconds into the scene
    heading: float
    enrolls: bool = False

    def skeletons(self) -> Skeletons:
        angle = np.radians(self.heading)
        return walk(
            self.character.walker,
            self.heading,
            _PASS_SECONDS,
            seed=self.track,
            fps=_FPS,
            start=self.delay,
            track_id=str(self.track),
            mount=self.place.mount,
            centre=(_KEEP_RIGHT * np.sin(angle), 3.1 + _KEEP_RIGHT * np.cos(angle)),
        ).skeletons


def visits(scene: int) -> list[Visit]:
    """Nobody is in two places at once."""
    chance = random.Random(f"scene {scene}")
    turn, stage = divmod(scene, _SCENES_PER_NEWCOMER)
    newcomer = NEWCOMERS[turn] if 0 <= turn < len(NEWCOMERS) else None
    known = [*STAFF, *NEWCOMERS[: max(turn, 0)]]
    waiting = chance.sample(known, len(known))
    # Every other stranger tries the lab door, where the demo's alert rule watches.
    strangers = (
        {(LAB_DOOR, ENTRANCE, LAB_DOOR, CORRIDOR)[scene // 3 % 4]: chance.choice(STRANGERS)}
        if scene % 3 == 1
        else {}
    )
    if newcomer and stage in (2, 4):
        waiting.insert(0, newcomer)

    planned: list[Visit] = []
    for place in PLACES:
        track = _FIRST_TRACK + scene * _TRACKS_PER_SCENE
        if newcomer and stage == 0 and place is ENTRANCE:
            for delay, heading in zip((0, _PASS_SECONDS + 1), place.headings, strict=True):
                planned.append(Visit(track + len(planned), newcomer, place, delay, heading, enrolls=True))
            continue
        first = chance.uniform(0, 2)
        delays = (first, first + chance.uniform(1.5, 4.2))[: chance.choice((1, 2, 2))]
        for delay, heading in zip(delays, chance.sample(place.headings, 2), strict=False):
            veer = chance.uniform(-6, 6)
            character = strangers.pop(place, None) or waiting.pop(0)
            planned.append(Visit(track + len(planned), character, place, delay, heading + veer))
    return planned


def visit_with(track_id: str) -> Visit | None:
    """The truth about a track, unless something other than the demo streamed it."""
    scene = (int(track_id) - _FIRST_TRACK) // _TRACKS_PER_SCENE if track_id.isdecimal() else 0
    return next((visit for visit in visits(scene) if str(visit.track) == track_id), None)


def frames(place: Place, scenes: Iterable[int]) -> Iterator[Frame]:
    """Every frame of one sensor, empty ones too, on a clock that starts at 0."""
    length = SCENE_SECONDS * _FPS
    for count, scene in enumerate(scenes):
        seen = Skeletons.concatenate([visit.skeletons() for visit in visits(scene) if visit.place is place])
        seen.rows["time"] = (np.floor(seen.times * _FPS + 1e-6) + count * length) / _FPS
        by_time = {frame.time: frame for frame in frames_of(seen)}
        for tick in range(count * length, (count + 1) * length):
            yield by_time.get(tick / _FPS) or Frame(tick / _FPS, _NOBODY)
