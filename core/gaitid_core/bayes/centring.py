"""Where the average walker lies in each context, and how far from it a feature is believed.

A room and a mounting shift everybody's features alike. Uncorrected, that shift would make strangers
resemble the enrolled, so the centre follows the site as far as the shift exceeds what chance explains.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import CONTEXTS, SUMMARY, VIEW, VIEWS
from gaitid_core.bayes.samples import PART, SIZE, Samples, group_means
from gaitid_core.bayes.statistics import SENSORS, Doubles, Estimate, Key, Layer, Statistics
from gaitid_core.contexts import CONTEXT_HEADINGS, angle_between

CLIP = 1.75  # robust standard deviations
MAD_TO_DEVIATION = 1.4826
LUCK = 0.5  # the share of a feature's variance that stays in one person's mean
# How unlike two contexts look to the tracker, which fits someone walking away as if they faced it.
_SIDEWAYS = np.abs(np.cos(np.radians(CONTEXT_HEADINGS)))
_UNLIKE = (
    10 * np.abs(_SIDEWAYS[:, None] - _SIDEWAYS)
    + angle_between(CONTEXT_HEADINGS[:, None], CONTEXT_HEADINGS) / 100
)


@dataclass(frozen=True, eq=False)
class Centring:
    centres: NDArray[np.float32]  # (sensor, context, summary)
    limits: NDArray[np.float32]

    def deviations(self, samples: Samples) -> NDArray[np.float32]:
        """Centred and clipped as `summarise` does it, with nothing for absent hands and feet."""
        place = samples.sensor, samples.context, PART[samples.window]
        return np.nan_to_num(
            (samples.values - self.centres[place]).clip(-self.limits[place], self.limits[place])
        )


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
    return float((sizes / (sizes + 1.0)).sum())


def centring(statistics: Statistics, site: Layer) -> Centring:
    centres = np.zeros((len(SENSORS), CONTEXTS, SUMMARY), np.float32)
    limits = np.zeros_like(centres)
    for sensor in range(len(SENSORS)):
        for window in SIZE:
            spreads = np.array(
                [statistics.blended(Key("spread", window, sensor, view)) for view in range(VIEWS)]
            )[VIEW]
            keys = [Key("centre", window, sensor, context) for context in range(CONTEXTS)]
            expected = np.array([_prior_centre(statistics.prior, key) for key in keys])
            centres[sensor, :, PART[window]] = expected + _shifts(
                expected, spreads, [site.get(key) for key in keys]
            )
            limits[sensor, :, PART[window]] = CLIP * np.sqrt(spreads)
    return Centring(centres, limits)


def _prior_centre(prior: Layer, key: Key) -> Doubles:
    """The prior's centre for a context, leaning on like contexts where few people were seen in it."""
    known = [(other, estimate) for other, estimate in prior.items() if other[:2] == key[:2]]
    weights = [
        min(estimate.people, 20.0)
        * np.exp(-_UNLIKE[key.place, other.place])
        * (1 if other.sensor == key.sensor else 1e-9)
        * (5 if other == key else 1)
        for other, estimate in known
    ]
    return np.asarray(np.average([estimate.value for _, estimate in known], axis=0, weights=weights))


def _shifts(expected: Doubles, spreads: Doubles, seen: list[Estimate | None]) -> Doubles:
    people = np.array([estimate.people if estimate else 0.0 for estimate in seen])
    if not people.any():
        return np.zeros_like(expected)
    observed = np.array(
        [estimate.value if estimate else centre for estimate, centre in zip(seen, expected, strict=True)]
    )
    shifts = np.nan_to_num(observed - expected)
    shared = np.average(shifts, axis=0, weights=people)
    shared = shared * _believed(shared, spreads[people.argmax()], people.max())
    own = shifts - shared
    return (
        shared + own * np.array([_believed(*row) for row in zip(own, spreads, people, strict=True)])[:, None]
    )


def _believed(shift: Doubles, spread: Doubles, people: float) -> float:
    """The share of a shift that is the site's own and not the luck of who is enrolled (James and Stein)."""
    return float(max(0.0, 1.0 - LUCK / (people * np.mean(shift**2 / spread) + 1e-9)))
