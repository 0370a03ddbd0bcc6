"""Many people's templates as flat arrays, and their scores against a probe."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.centring import Centring
from gaitid_core.bayes.kernels.placing import encode
from gaitid_core.bayes.kernels.scoring import compare
from gaitid_core.bayes.kernels.shapes import CODE, FAMILY, SPACES
from gaitid_core.bayes.spaces import LEAN_FAMILY, Spaces
from gaitid_core.bayes.templates import NO_TEMPLATES, Probe, Templates

_PEOPLE_AT_ONCE = 4096


class Block:
    """Against a `lean` probe, all templates count as lean."""

    def __init__(self, people: Sequence[Templates], spaces: Spaces, centring: Centring, lean: bool) -> None:
        self.spaces, self._centring = spaces, centring
        self.starts = np.array([0, *accumulate(len(person.facts) for person in people)])
        self.everyone = np.arange(len(people))
        self.facts = facts = np.concatenate([NO_TEMPLATES.facts, *(person.facts for person in people)])
        if lean:
            facts[:, FAMILY] = facts[:, FAMILY] % LEAN_FAMILY + LEAN_FAMILY
        for family in set(facts[:, FAMILY].tolist()):
            spaces.prepare(family)
        self.codes = np.empty((len(facts), SPACES, CODE), np.int8)
        for first in range(0, len(people), _PEOPLE_AT_ONCE):
            chunk = np.concatenate([person.summaries for person in people[first : first + _PEOPLE_AT_ONCE]])
            rows = slice(self.starts[first], self.starts[first] + len(chunk))
            self.codes[rows] = encode(chunk, facts[rows], spaces.axes, spaces.gains)

    def pairs(self, probe: Probe, people: NDArray[np.int64]) -> NDArray[np.float64]:
        spaces = self.spaces
        return compare(
            probe.summaries, probe.facts, probe.sensor, people, self.starts, self.facts, self.codes,
            self._centring.shifts, self._centring.doubts, spaces.axes, spaces.weights, spaces.offsets,
        )  # fmt: skip
