"""Fixed lists of clips to enroll and to ask about, run through the pipeline that the service uses."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.accuracy.outcomes import Outcome
from gaitid_core.errors import NoWalking
from gaitid_core.gallery import Gallery
from gaitid_core.measuring import measure
from gaitid_core.model import fit_model
from gaitid_core.results import Method
from gaitid_core.scene import identify
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import Enrollment
from gaitid_sensors.files import read_recording

MAX_TILT_DEGREES, MAX_SHIFT_METRES = 10.0, 0.2


class Protocol:
    def __init__(self, data: Path, name: str) -> None:
        enrolled, self.probes = [], []
        for number, (role, person, clip) in enumerate(_clips(data, name)):
            if role == "probe":
                self.probes.append((person, clip))
            else:
                with suppress(NoWalking):
                    enrolled.append(Enrollment(str(number), person, measure(clip)))
        self.gallery = Gallery(fit_model(enrolled), enrolled)

    def run(self, method: Method = Method.BAYESIAN) -> list[Outcome]:
        return [self._outcome(person, clip, method) for person, clip in self.probes]

    def _outcome(self, person: str, clip: Skeletons, method: Method) -> Outcome:
        updates = identify(clip, self.gallery, method, history=True)
        passes = [track for track in updates if track.final]
        ranked = [track for track in passes if track.candidates]
        longest = max(ranked, key=lambda track: track.end - track.start, default=None)
        return Outcome(
            person,
            person not in self.gallery,
            longest.candidates[0].person_id if longest else None,
            longest.confidence if longest else None,
            *(frozenset(one.person_id for one in tracks if one.person_id) for tracks in (passes, updates)),
        )


def _clips(data: Path, name: str) -> Iterator[tuple[str, str, Skeletons]]:
    """Each as another mounting would see it, since tilt and position tell on which day it was recorded."""
    random = np.random.default_rng(0)
    with (data / "protocols" / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            whole = _read(data / row["file"])
            clip = whole[(whole.times >= float(row["start"])) & (whole.times <= float(row["end"]))]
            tilt = Rotation.from_euler("x", MAX_TILT_DEGREES * random.uniform(-1, 1), degrees=True)
            moved = clip.metres() @ tilt.as_matrix() + MAX_SHIFT_METRES * random.uniform(-1, 1, 3)
            yield row["role"], row["person"], Skeletons.from_metres(clip.times, moved, clip.sensor_model)


@lru_cache(maxsize=1024)
def _read(file: Path) -> Skeletons:
    return read_recording(file).skeletons
