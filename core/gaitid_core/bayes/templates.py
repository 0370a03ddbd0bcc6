"""Walks summarised for comparison: a probe, or one person's templates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.centring import Centring
from gaitid_core.bayes.kernels.shapes import CONTEXT, FACTS, FAMILY, SUMMARY
from gaitid_core.bayes.kernels.summarising import summarise
from gaitid_core.bayes.spaces import family_of
from gaitid_core.bayes.statistics import SENSORS
from gaitid_core.walks import Walk

OVERLAP_DEGREES = 3.0  # so that walking along a context's border enrolls both sides of it
MIN_PROBE_SHARE = 0.1  # a context with less of a probe's walking is a turn or a wobble


class Probe(NamedTuple):
    """A row for each context."""

    summaries: NDArray[np.float32]
    facts: NDArray[np.int64]
    lean: bool


class Templates(NamedTuple):
    """A row for each sensor model and context."""

    summaries: NDArray[np.float32]
    facts: NDArray[np.int64]


NO_TEMPLATES = Templates(np.empty((0, SUMMARY), np.float32), np.empty((0, FACTS), np.int64))


def probe_of(walk: Walk, centring: Centring, overlap: float = 0.0, share: float = MIN_PROBE_SHARE) -> Probe:
    sensor = SENSORS.index(walk.sensor_model)
    return Probe(
        *summarise(walk.marks, walk.features, sensor, centring.centres, centring.limits, overlap, share)
    )


def templates_of(walks: Sequence[Walk], centring: Centring) -> Templates:
    parts = []
    for sensor_model in SENSORS:
        if own := [walk for walk in walks if walk.sensor_model == sensor_model]:
            summaries, facts, lean = probe_of(Walk.join(own), centring, OVERLAP_DEGREES, 0.0)
            facts[:, FAMILY] = family_of(SENSORS.index(sensor_model), facts[:, CONTEXT], lean)
            parts.append(Templates(summaries, facts))
    if len(parts) == 1:
        return parts[0]
    return Templates(*map(np.concatenate, zip(NO_TEMPLATES, *parts, strict=True)))
