"""People's templates as flat arrays, and their scores against a probe."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.centring import Centring
from gaitid_core.bayes.kernels.scoring import FAMILY, compare, encode, fuse
from gaitid_core.bayes.kernels.shapes import CODE, CONTEXTS, SPACES, SUMMARY
from gaitid_core.bayes.kernels.summarising import summarise
from gaitid_core.bayes.spaces import LEAN_FAMILY, Spaces, family_of
from gaitid_core.bayes.statistics import SENSORS, Statistics
from gaitid_core.gait.layout import WIDTH
from gaitid_core.gait.marks import COLUMNS
from gaitid_core.walks import Walk

Integers = NDArray[np.int64]
OVERLAP_DEGREES = 6.0  # so that walking along a context's border enrolls both sides of it
_CHUNK = 4096
_NO_FACTS = np.empty((0, 5), np.int64)


class Probe(NamedTuple):
    summaries: NDArray[np.float32]
    counts: Integers
    lean: bool
    sensor: int


class Templates(NamedTuple):
    """One person's."""

    facts: Integers
    summaries: NDArray[np.float32]


def probe_of(walk: Walk, centring: Centring, overlap: float = 0.0) -> Probe:
    sensor = SENSORS.index(walk.sensor_model)
    return Probe(
        *summarise(walk.marks, walk.features, centring.centres[sensor], centring.limits[sensor], overlap),
        sensor,
    )


def templates_of(walks: Sequence[Walk], centring: Centring) -> Templates:
    facts, summaries = [], []
    for sensor_model in SENSORS:
        if own := [walk for walk in walks if walk.sensor_model == sensor_model]:
            means, counts, lean, sensor = probe_of(Walk.join(own), centring, OVERLAP_DEGREES)
            for context, (strides, glimpses) in enumerate(counts.tolist()):
                if glimpses:
                    facts.append((context, sensor, family_of(sensor, context, lean), strides, glimpses))
                    summaries.append(means[context])
    return Templates(
        np.array(facts, np.int64).reshape(-1, 5), np.array(summaries, np.float32).reshape(-1, SUMMARY)
    )


class Block:
    """The templates of some people, coded for scoring. Against a `lean` probe, all count as lean."""

    def __init__(self, people: Sequence[Templates], spaces: Spaces, lean: bool) -> None:
        self.spaces = spaces
        self.starts = np.array([0, *accumulate(len(person.facts) for person in people)])
        self.everyone = np.arange(len(people))
        self.facts = facts = np.concatenate([_NO_FACTS, *(person.facts for person in people)])
        if lean:
            facts[:, FAMILY] = facts[:, FAMILY] % LEAN_FAMILY + LEAN_FAMILY
        for family in set(facts[:, FAMILY].tolist()):
            spaces.prepare(family)
        self.codes = np.empty((len(facts), SPACES, CODE), np.int8)
        for first in range(0, len(people), _CHUNK):
            chunk = np.concatenate([person.summaries for person in people[first : first + _CHUNK]])
            rows = slice(self.starts[first], self.starts[first] + len(chunk))
            self.codes[rows] = encode(chunk, facts[rows], spaces.gait_axes, spaces.body_axes, spaces.gains)

    def pairs(self, probe: Probe, people: Integers) -> NDArray[np.float64]:
        spaces = self.spaces
        return compare(
            probe.summaries, probe.counts, probe.sensor, people, self.starts, self.facts, self.codes,
            spaces.gait_axes, spaces.body_axes, spaces.weights, spaces.offsets,
        )  # fmt: skip


def warm_up() -> None:
    spaces, nothing = Spaces(Statistics({})), np.zeros((1, CONTEXTS, SUMMARY), np.float32)
    walk = Walk(SENSORS[0], np.empty((0, COLUMNS)), np.empty((0, WIDTH), np.float32))
    block = Block([templates_of([], Centring(nothing, nothing))], spaces, lean=False)
    fuse(block.pairs(probe_of(walk, Centring(nothing, nothing)), block.everyone), 1, np.zeros((1, 1, 1)))
