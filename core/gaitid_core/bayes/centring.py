"""Where the average walker lies in each context, and how far from it a feature is believed.

A room and a mounting shift everybody's features alike. Uncorrected, that shift would make strangers
resemble the enrolled, so the centre follows the site as far as the shift exceeds what chance explains.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import (
    ABSORBED,
    ADRIFT,
    CONTEXTS,
    DOUBTS,
    FEW,
    FOLLOWED,
    LEFT,
    SUMMARY,
    UNLIKENESS,
    UNTAUGHT,
    VIEW,
    VIEWS,
)
from gaitid_core.bayes.samples import PART, Samples, group_means
from gaitid_core.bayes.statistics import CLIP, GLIMPSE, SENSORS, Doubles, Estimate, Key, Layer, Statistics

MAD_TO_DEVIATION = 1.4826
FEW_PEOPLE, MANY_PEOPLE = 5.0, 20.0
CHANCE = 0.85  # an oddity that the luck of who is enrolled seldom passes
MIN_PEOPLE = 0.7  # one person, seen for a few seconds


@dataclass(frozen=True, eq=False)
class Centring:
    centres: NDArray[np.float32]  # (sensor, context, summary)
    limits: NDArray[np.float32]
    shifts: NDArray[np.float32]  # of the centres from the prior's, clipped
    doubts: Doubles  # (sensor, context, doubt)

    def deviations(self, samples: Samples) -> NDArray[np.float32]:
        """Centred and clipped as `summarise` does it, with nothing for absent hands and feet."""
        place = samples.sensor, samples.context, PART[samples.window]
        clipped = (samples.values - self.centres[place]).clip(-self.limits[place], self.limits[place])
        return np.asarray(np.nan_to_num(clipped))


def locate(tables: Iterable[Samples]) -> dict[Key, Estimate]:
    """The centre of each context and the spread of each view, robustly."""
    layer = {}
    for table in tables:
        for view in np.unique(VIEW[table.context]):
            seen, misses = table[VIEW[table.context] == view], []
            for context in np.unique(seen.context):
                own = seen[seen.context == context]
                centre = _middle(
                    group_means(own.values, own.person)[1] if own.people < 6 else own.values, own.people
                )
                layer[Key("centre", table.window, table.sensor, int(context))] = Estimate(
                    centre, _weight(own)
                )
                misses.append(np.abs(own.values - centre))
            spread = (MAD_TO_DEVIATION * _middle(np.concatenate(misses), 6)) ** 2 + 1e-10
            if np.isfinite(spread).all():
                layer[Key("spread", table.window, table.sensor, int(view))] = Estimate(
                    spread, max(_weight(seen) - 1, 0)
                )
    return layer


def _middle(values: NDArray[np.float32], people: int) -> NDArray[np.float32]:
    """The median of many people or the mean of a few; hands and feet only from rows that have them."""
    average = np.median if people >= 6 else np.mean
    middle, whole = average(values, axis=0), ~np.isnan(values).any(axis=1)
    if whole.any() and not whole.all():
        middle = np.where(np.isnan(middle), average(values[whole], axis=0), middle)
    return np.asarray(middle, dtype=np.float32)


def _weight(samples: Samples) -> float:
    """People, each counted in part if seen for only a window or two."""
    sizes = np.unique(samples.person, return_counts=True)[1]
    return float((sizes / (sizes + 2.0)).sum())


def centring(statistics: Statistics, site: Layer) -> Centring:
    centres = np.zeros((len(SENSORS), CONTEXTS, SUMMARY), np.float32)
    limits, shifts = np.zeros_like(centres), np.zeros_like(centres)
    doubts = np.zeros((len(SENSORS), CONTEXTS, DOUBTS))
    for sensor in range(len(SENSORS)):
        observed, people = np.zeros((CONTEXTS, SUMMARY)), np.zeros(CONTEXTS)
        for window, part in PART.items():
            spreads = [statistics.blended(Key("spread", window, sensor, view)) for view in range(VIEWS)]
            limits[sensor, :, part] = CLIP * np.sqrt(spreads)[VIEW]
            for context in range(CONTEXTS):
                key = Key("centre", window, sensor, context)
                centres[sensor, context, part] = expected = _prior_centre(statistics.prior, key)
                if seen := site.get(key):
                    observed[context, part] = np.nan_to_num(seen.value - expected)
                    people[context] = max(people[context], seen.people)
        keys = [Key("centre", GLIMPSE, sensor, context) for context in range(CONTEXTS)]
        before = np.array([statistics.prior[key].people if key in statistics.prior else 0.0 for key in keys])
        if people.any():
            shifts[sensor], doubts[sensor] = _follow(statistics, sensor, observed, people, before)
        doubts[sensor, :, FEW] = FEW_PEOPLE / (FEW_PEOPLE + people + before)
        doubts[sensor, :, UNTAUGHT] = MANY_PEOPLE / before.clip(MANY_PEOPLE)
        followed, absorbed, left = doubts[sensor].T[[FOLLOWED, ABSORBED, LEFT]]
        # Someone enrolled alone becomes the centre, which holds every score low enough already.
        unlike = np.maximum(followed * (1 - absorbed**2), left)
        doubts[sensor, :, ADRIFT] = doubts[sensor, :, UNTAUGHT] * unlike
    return Centring(centres + shifts, limits, shifts.clip(-limits, limits), doubts)


def _prior_centre(prior: Layer, key: Key) -> Doubles:
    """The prior's centre for a context, leaning on like contexts where few people were seen in it."""
    known = [(other, estimate) for other, estimate in prior.items() if other[:2] == key[:2]]
    weights = [
        min(estimate.people, 20.0)
        * np.exp(-UNLIKENESS[key.place, other.place])
        * (1 if other.sensor == key.sensor else 1e-9)
        * (5 if other == key else 1)
        for other, estimate in known
    ]
    return np.asarray(np.average([estimate.value for _, estimate in known], axis=0, weights=weights))


def _follow(
    statistics: Statistics, sensor: int, observed: Doubles, people: Doubles, before: Doubles
) -> tuple[Doubles, Doubles]:
    """How far each centre moves, by a shift that all contexts share and one of its own, and its doubts."""

    def oddity(shift: Doubles, context: int) -> float:
        return max(
            statistics.oddity(shift[part], window, sensor, int(VIEW[context]))
            for window, part in PART.items()
        )

    def belief(surprise: float) -> float:
        return 1.0 - (CHANCE / max(surprise, CHANCE)) ** 3

    def share_followed() -> Doubles:
        return np.asarray(((observed * shifts).sum(axis=1) / ((observed**2).sum(axis=1) + 1e-12)).clip(0, 1))

    # The prior's centre is a mean of some people too, and has its own part in a chance difference.
    pooled = np.divide(people, people + before, out=np.zeros(CONTEXTS), where=before > 0)
    certainty = people * (1 - pooled)
    # A room that is unlike the prior's in the contexts that tell is taken to be so in all of them.
    seen, telling = np.flatnonzero(people).tolist(), people**2 * (before + 1e-6)
    surprises = [certainty[context] * oddity(observed[context], context) for context in seen]
    unlike = belief(float(np.average(surprises, weights=telling[seen]))) if before[seen].any() else 1.0
    shared = np.average(observed, axis=0, weights=people) * unlike * min(1.0, people.max() / MIN_PEOPLE)
    shifts, doubts = np.tile(shared, (CONTEXTS, 1)), np.zeros((CONTEXTS, DOUBTS))
    for context in seen:
        own = observed[context] - shared
        believed = max(unlike, belief(certainty[context] * oddity(own, context))) if before[context] else 1.0
        shifts[context] += own * believed * min(1.0, people[context] / MIN_PEOPLE)
    doubts[:, FOLLOWED] = share_followed()
    shifts += (observed - shifts) * pooled[:, None]  # in a like room, the site's people join the prior's
    for context in seen:
        left = oddity(observed[context] - shifts[context], context)
        doubts[context, LEFT] = min(left * min(people[context], 1.0), 1.0)
    doubts[:, ABSORBED] = share_followed() / people.clip(1)
    return shifts, doubts
