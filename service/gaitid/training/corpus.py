"""The recordings that a prior learns from."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaitid.evaluation.data import Clip, Progress, enrollments, silently
from gaitid_core.bayes.fitting import fit_prior
from gaitid_core.bayes.kernels.shapes import sector_of
from gaitid_core.bayes.statistics import Statistics, layer_from_arrays, layer_to_arrays
from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.gait.marks import END_TIME, GLIMPSE, HEADING, KIND, START
from gaitid_core.measuring import measure
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import Walk
from gaitid_sensors.files import ManifestEntry, read_recording

PASS_SECONDS = 2.5  # about what a fixed sensor sees of a passer-by
MAX_UNCUT_SECONDS = 5.0


@dataclass(frozen=True, eq=False)
class Take:
    """One sensor's recording of one walk."""

    site: str
    person: str
    walk_id: str
    sensor: str
    usual_gait: bool
    skeletons: Skeletons
    walk: Walk

    @property
    def clip(self) -> Clip:
        return Clip(self.person, self.walk_id, self.walk)

    @property
    def is_long(self) -> bool:
        return self.walk.seconds > MAX_UNCUT_SECONDS

    @cached_property
    def passes(self) -> list[Walk]:
        """A long take is cut into stretches of walking in one direction, each measured on its own."""
        if not self.is_long:
            return [self.walk]
        glimpses = self.walk.marks[self.walk.marks[:, KIND] == GLIMPSE]
        passes, start, end, sector = [], -math.inf, -math.inf, -1
        for mark, seen in zip(glimpses, sector_of(glimpses[:, HEADING]), strict=True):
            if seen != sector or mark[START] > end + 1e-3:
                start, sector = mark[START], seen
            if (end := mark[END_TIME]) >= start + PASS_SECONDS - 0.1:
                times = self.skeletons.times
                passes += _measured(self.skeletons[(times >= start) & (times <= end)])
                start = end
        return passes


def read_takes(entries: Sequence[ManifestEntry], progress: Progress = silently) -> list[Take]:
    """Files without one clear walker are left out."""
    takes = []
    for entry in progress(entries, "Reading recordings"):
        skeletons = read_recording(entry.file, entry.file.name).skeletons
        labels = entry.dataset or "", entry.person, entry.walk or entry.file.name, entry.sensor or ""
        takes += [Take(*labels, entry.gait == "normal", skeletons, walk) for walk in _measured(skeletons)]
    return takes


def statistics_of(takes: Iterable[Take]) -> Statistics:
    usual: list[Clip] = []
    changed: list[Clip] = []
    for take in takes:
        # Each sensor's view counts as a visit of its own, since its errors do not average out.
        clip = Clip(take.person, f"{take.walk_id} {take.sensor}", take.walk)
        (usual if take.usual_gait else changed).append(clip)
    layer = fit_prior(enrollments(usual), enrollments(changed))
    return Statistics(layer_from_arrays(layer_to_arrays(layer)))  # rounded as it will be stored


def main_sector(walk: Walk) -> int:
    return int(np.bincount(sector_of(walk.marks[:, HEADING])).argmax())


def _measured(skeletons: Skeletons) -> list[Walk]:
    try:
        return [measure(skeletons)]
    except (NoWalking, SeveralWalkers):
        return []
