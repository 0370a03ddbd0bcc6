"""Many people's templates as flat arrays, and their scores against a probe."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.centring import Centring
from gaitid_core.bayes.kernels.placing import encode
from gaitid_core.bayes.kernels.scoring import Coded, Placed, compare, situate
from gaitid_core.bayes.kernels.shapes import CODE, CONTEXT, CONTEXTS, FAMILY, SPACES
from gaitid_core.bayes.spaces import LEAN_FAMILY, Spaces
from gaitid_core.bayes.templates import NO_TEMPLATES, Probe, Templates

_PEOPLE_AT_ONCE = 4096


class Block:
    """Against a `lean` probe, all templates count as lean."""

    def __init__(self, people: Sequence[Templates], spaces: Spaces, centring: Centring, lean: bool) -> None:
        self.everyone = np.arange(len(people))
        starts = np.array([0, *accumulate(len(person.facts) for person in people)])
        facts = np.concatenate([NO_TEMPLATES.facts, *(person.facts for person in people)])
        if lean:
            facts[:, FAMILY] = facts[:, FAMILY] % LEAN_FAMILY + LEAN_FAMILY
        kinds = facts[np.unique(facts[:, FAMILY] * CONTEXTS + facts[:, CONTEXT], return_index=True)[1]]
        for family in kinds[:, FAMILY].tolist():
            spaces.prepare(family)
        codes = np.empty((len(facts), SPACES, CODE), np.int8)
        for first in range(0, len(people), _PEOPLE_AT_ONCE):
            chunk = np.concatenate([person.summaries for person in people[first : first + _PEOPLE_AT_ONCE]])
            rows = slice(starts[first], starts[first] + len(chunk))
            codes[rows] = encode(chunk, facts[rows], spaces.axes, spaces.gains)
        self.coded = Coded(
            starts,
            facts,
            codes,
            kinds,
            centring.shifts,
            centring.doubts,
            spaces.axes,
            spaces.weights,
            spaces.offsets,
        )

    def place(self, probe: Probe) -> Placed:
        return situate(probe.summaries, probe.facts, self.coded)

    def pairs(self, probe: Probe, people: NDArray[np.int64]) -> NDArray[np.float64]:
        return compare(self.place(probe), self.coded, people)
