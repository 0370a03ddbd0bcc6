"""A space is a set of axes on which noise and differences between people are both uncorrelated.

There is one for each family of templates (sensor model, view, lean or not) and each relation to a
probe. Spaces are built on first use, into arrays that the kernels index.
"""

import threading

import numpy as np
import scipy.linalg
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.placing import BODY_WIDTH, GAIT_AXES, GAIT_WIDTH, Axes
from gaitid_core.bayes.kernels.shapes import (
    AXES,
    CHANGED,
    CODE,
    EXPERTS,
    GAIT,
    LEVELS,
    SAME,
    SPACES,
    SYMMETRIC_VIEWS,
    VIEW,
    VIEWS,
)
from gaitid_core.bayes.samples import PART, mirror
from gaitid_core.bayes.statistics import (
    GLIMPSE,
    SENSORS,
    STRIDE,
    TYPICAL_NOISE,
    Doubles,
    Key,
    Statistics,
    shrunk,
)
from gaitid_core.gait.layout import IS_EXTREMITY

FAMILIES = (2, len(SENSORS), VIEWS)
LEAN_FAMILY = len(SENSORS) * VIEWS  # the first of them
CODE_RANGE = 4.5  # standard deviations of the population that fit into eight bits
TICKS = 2000.0  # in a feature's standard deviation
# Shares by which covariances are pulled to their diagonals, for strides and for glimpses.
SHRINK_NOISE = {STRIDE: 0.2, GLIMPSE: 0.07}
SHRINK_PEOPLE = {STRIDE: 0.08, GLIMPSE: 0.1}
SHRINK_SHIFT = 0.3
# Fitted on the enrolled themselves, a site's covariances take their quirks in one view for who they are.
CAUTION = 5.0
UNSEEN_VARIETY = 0.3  # people also differ along axes that the few in the data did not show
# From the front or behind, a sensor a little to one side makes anyone look lopsided, by more than people are.
LOPSIDEDNESS = 2.0
# The noise left in a mean of so many windows. It never vanishes, since one walk's windows err together.
NOISE_LEFT = {STRIDE: 0.2 + 0.8 / LEVELS**0.7, GLIMPSE: 0.15 + 0.85 / LEVELS}


def family_of(sensor: int, contexts: NDArray[np.int64], lean: bool) -> NDArray[np.int64]:
    return np.asarray(lean * LEAN_FAMILY + sensor * VIEWS + VIEW[contexts])


def _lopsided(covariance: Doubles) -> Doubles:
    """The part of a covariance that a mirror turns over."""
    half = (covariance - mirror(covariance)).T / 2
    return np.asarray((half - mirror(half)) / 2)


class Spaces:
    def __init__(self, statistics: Statistics) -> None:
        count, levels = int(np.prod(FAMILIES)) * SPACES, len(LEVELS)
        spreads = np.concatenate([statistics.blended(Key("spread", window, 0)) for window in PART])
        self.axes = Axes(
            (TICKS / np.sqrt(spreads)).astype(np.float32),
            np.zeros((count, GAIT_AXES, GAIT_WIDTH), np.int8),
            np.zeros((count, CODE - GAIT_AXES, BODY_WIDTH), np.int8),
            np.zeros((count, CODE), np.float32),
        )
        self.gains = np.zeros((count, levels, CODE), np.float32)  # how far a template is believed
        # By the probe's level, then the template's; the level past the last stands for anyone at all.
        self.weights = np.zeros((count, levels, levels + 1, CODE), np.float32)
        self.offsets = np.zeros((count, levels, levels, EXPERTS))
        self._statistics = statistics
        self._built: set[int] = set()
        self._lock = threading.Lock()

    def prepare(self, family: int) -> None:
        with self._lock:
            if family not in self._built:
                for relation in range(SPACES):
                    for expert in range(EXPERTS):
                        self._build(family, relation, expert)
                self._built.add(family)

    def _build(self, family: int, relation: int, expert: int) -> None:
        lean, sensor, view = map(int, np.unravel_index(family, FAMILIES))
        window = STRIDE if expert == GAIT else GLIMPSE
        blended, caution = self._statistics.blended, 1.0 if relation == SAME else CAUTION
        noise = shrunk(blended(Key("within", window, sensor, view), caution), SHRINK_NOISE[window])
        people = shrunk(blended(Key("between", window, sensor, view), caution), SHRINK_PEOPLE[window])
        people += UNSEEN_VARIETY * noise
        total = TYPICAL_NOISE * noise
        shifts = [] if relation == SAME else [("near", "far")[relation - 1]]
        for shift in shifts + ["changed"] * (expert == CHANGED):
            total += shrunk(blended(Key(shift, window, sensor)), SHRINK_SHIFT)
        if view in SYMMETRIC_VIEWS:
            total += LOPSIDEDNESS * _lopsided(people)
        used = ~IS_EXTREMITY[: len(noise)] if lean else np.ones(len(noise), bool)
        size, block = AXES[expert + 1] - AXES[expert], np.ix_(used, used)
        variety, axes = scipy.linalg.eigh(people[block], total[block], check_finite=False)
        variety, axes = variety[: -size - 1 : -1], axes[:, : -size - 1 : -1].T
        scatter = np.einsum("ij,ij->i", axes @ noise[block], axes)
        shift_variance = (1 - TYPICAL_NOISE * scatter).clip(0)

        space, own = family * SPACES + relation, slice(AXES[expert], AXES[expert + 1])
        step = CODE_RANGE * np.sqrt(variety) / 127
        per_tick = axes / self.axes.ticks[PART[window]][used]
        unit = np.abs(per_tick).max(axis=1) / 127
        target = self.axes.gait[space] if expert == GAIT else self.axes.body[space, own.start - GAIT_AXES :]
        target[:size, np.flatnonzero(used)] = np.rint(per_tick / unit[:, None])
        self.axes.steps[space, own] = unit / step
        errors = shift_variance + NOISE_LEFT[window][:, None] * scatter
        gains = variety / (variety + errors)
        doubt = np.vstack([variety * (1 - gains), variety])
        variances = doubt + errors[:, None]
        self.gains[space, :, own] = gains
        self.weights[space, :, :, own] = step**2 / variances
        self.offsets[space, :, :, expert] = np.log(variances[:, -1:] / variances[:, :-1]).sum(axis=2) / 2
