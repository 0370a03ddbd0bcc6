"""A space is a set of axes on which noise and differences between people are both uncorrelated.

There is one for each family of templates (sensor model, view, lean or not) and each relation to a
probe. Spaces are built on first use, into arrays that the kernels index.
"""

import threading

import numpy as np
import scipy.linalg

from gaitid_core.bayes.kernels.shapes import (
    AXES,
    BODY,
    CHANGED,
    CODE,
    EXPERTS,
    GAIT,
    LEVELS,
    SAME,
    SPACES,
    VIEW,
    VIEWS,
)
from gaitid_core.bayes.statistics import GLIMPSE, SENSORS, STRIDE, Doubles, Key, Statistics
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES, IS_EXTREMITY

FAMILIES = (2, len(SENSORS), VIEWS)
LEAN_FAMILY = len(SENSORS) * VIEWS  # the first of them
CODE_RANGE = 4.5  # standard deviations of the population that fit into eight bits
# Shares by which covariances are pulled to their diagonals, for strides and for glimpses.
SHRINK_NOISE = {STRIDE: 0.12, GLIMPSE: 0.05}
SHRINK_PEOPLE = {STRIDE: 0.2, GLIMPSE: 0.1}
SHRINK_SHIFT = 0.3
UNSEEN_VARIETY = 0.3  # people also differ along axes that the few in the data did not show
TYPICAL_NOISE = 0.4
# The noise left in a mean of so many windows. It never vanishes, since one walk's windows err together.
PROBE_NOISE = {STRIDE: 0.2 + 0.8 / LEVELS**0.7, GLIMPSE: 0.15 + 0.85 / LEVELS}
TEMPLATE_NOISE = {window: noise * 0.6 for window, noise in PROBE_NOISE.items()}


def family_of(sensor: int, context: int, lean: bool) -> int:
    return lean * LEAN_FAMILY + sensor * VIEWS + int(VIEW[context])


def _shrunk(covariance: Doubles, share: float) -> Doubles:
    return (1 - share) * covariance + share * np.diag(np.diag(covariance))


class Spaces:
    def __init__(self, statistics: Statistics) -> None:
        count, levels = int(np.prod(FAMILIES)) * SPACES, len(LEVELS)
        self.gait_axes = np.zeros((count, AXES[BODY], GAIT_FEATURES), np.float32)
        self.body_axes = np.zeros((count, CODE - AXES[BODY], BODY_FEATURES), np.float32)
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
        blended = self._statistics.blended
        noise = _shrunk(blended(Key("within", window, sensor, view)), SHRINK_NOISE[window])
        people = _shrunk(blended(Key("between", window, sensor, view)), SHRINK_PEOPLE[window])
        people += UNSEEN_VARIETY * noise
        total = TYPICAL_NOISE * noise
        shifts = [] if relation == SAME else [("near", "far")[relation - 1]]
        for shift in shifts + ["changed"] * (expert == CHANGED):
            total += _shrunk(blended(Key(shift, window, sensor)), SHRINK_SHIFT)
        used = ~IS_EXTREMITY[: len(noise)] if lean else np.ones(len(noise), bool)
        size, block = AXES[expert + 1] - AXES[expert], np.ix_(used, used)
        variety, axes = scipy.linalg.eigh(people[block], total[block], check_finite=False)
        variety, axes = variety[: -size - 1 : -1], axes[:, : -size - 1 : -1].T
        scatter = np.einsum("ij,ij->i", axes @ noise[block], axes)
        shift_variance = (1 - TYPICAL_NOISE * scatter).clip(0)

        space, own = family * SPACES + relation, slice(AXES[expert], AXES[expert + 1])
        step = CODE_RANGE * np.sqrt(variety) / 127
        target = (
            self.gait_axes[space]
            if expert == GAIT
            else self.body_axes[space, own.start - AXES[BODY] :][:size]
        )
        target[:, used] = axes / step[:, None]
        gains = variety / (variety + shift_variance + TEMPLATE_NOISE[window][:, None] * scatter)
        doubt = np.vstack([variety * (1 - gains), variety])
        variances = doubt + (shift_variance + PROBE_NOISE[window][:, None] * scatter)[:, None]
        self.gains[space, :, own] = gains
        self.weights[space, :, :, own] = step**2 / variances
        self.offsets[space, :, :, expert] = np.log(variances[:, -1:] / variances[:, :-1]).sum(axis=2) / 2
