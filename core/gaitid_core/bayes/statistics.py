"""Population statistics in two layers, a prior's and a site's, and how they blend."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import UNLIKENESS, VIEW, VIEWS
from gaitid_core.gait.layout import IS_EXTREMITY
from gaitid_core.joints import SensorModel

Doubles = NDArray[np.float64]
SENSORS = tuple(SensorModel)
STRIDE, GLIMPSE = "stride", "glimpse"
CLIP = 1.75  # robust standard deviations, at which features are cut off
TYPICAL_NOISE = 0.4  # the share of one window's that is left in a walk's mean


class Key(NamedTuple):
    # "centre" is kept by context; "spread", "within" (a person) and "between" (people) by view; the
    # covariances of a person's shift to a "near" view, a "far" one or a "changed" gait by sensor alone.
    quantity: str
    window: str
    sensor: int
    place: int = 0


class Estimate(NamedTuple):
    value: NDArray[Any]
    people: float  # the weight of evidence behind it

    def weight(self, strength: float) -> float:
        return self.people / (self.people + strength)


Layer = Mapping[Key, Estimate]

# How many people of evidence count as much as what is known already: in the prior, and at a site.
STRENGTH = {
    "spread": (4, 8),
    "within": (2, 5),
    "between": (20, 30),
    "near": (10, 40),
    "far": (20, 20),
    "changed": (1, 1),
}
PRIOR_SAY = 0.5  # each of the prior's people adds this to the strength that a site must overcome
VARIETY_STRENGTH = (3, 10)  # how much people differ overall is learned sooner than in what ways
_FIRST_CONTEXT = [VIEW.tolist().index(view) for view in range(VIEWS)]
_LIKENESS = np.exp(-UNLIKENESS[np.ix_(_FIRST_CONTEXT, _FIRST_CONTEXT)] / 5)


@dataclass(frozen=True, eq=False)
class Statistics:
    prior: Layer
    site: Layer = field(default_factory=dict)
    _yardsticks: dict[Key, tuple[Doubles, Doubles]] = field(default_factory=dict, init=False, repr=False)

    def blended(self, key: Key, caution: float = 1.0) -> Doubles:
        """Start from all views and sensors pooled, move to the prior's own figure, then to the site's."""
        value, (first, second) = self._pooled(key), STRENGTH[key.quantity]
        taught = self.prior[key].people if key in self.prior else 0.0
        strengths = first, caution * (second + PRIOR_SAY * taught)
        for layer, strength, variety in zip(
            (self.prior, self.site), strengths, VARIETY_STRENGTH, strict=True
        ):
            if own := layer.get(key):
                if key.quantity == "between":
                    ratio = np.mean((np.diag(own.value) / np.diag(value))[~IS_EXTREMITY[: len(value)]]) + 1e-3
                    value = value * ratio ** own.weight(variety)
                value = value + (own.value - value) * own.weight(strength)
        return value

    def oddity(self, shift: Doubles, window: str, sensor: int, view: int) -> float:
        """A shift's mean square, in units of how the prior's people differ. Rooms differ in other ways."""
        key = Key("spread", window, sensor, view)
        if key not in self._yardsticks:
            prior = Statistics(self.prior)
            between, within = (prior.blended(key._replace(quantity=name)) for name in ("between", "within"))
            total = shrunk(between + TYPICAL_NOISE * within, 0.15)
            self._yardsticks[key] = CLIP * np.sqrt(prior.blended(key)), np.linalg.inv(total).astype(float)
        limits, precision = self._yardsticks[key]
        clipped = shift.clip(-limits, limits)
        return float(clipped @ precision @ clipped) / max(int(np.count_nonzero(shift)), 1)

    def _pooled(self, key: Key) -> Doubles:
        if key.quantity == "far":
            # Hardly anyone has been recorded from distant views, so assume the worst that has been seen.
            return 1.5 * self.blended(key._replace(quantity="near")) + 0.25 * self._pooled(
                key._replace(quantity="between")
            )
        alike = [(other, estimate) for other, estimate in self.prior.items() if other[:2] == key[:2]]
        if not alike:
            return self.blended(key._replace(quantity="within"))
        weights = [
            estimate.people**0.5
            * (2 if other.sensor == key.sensor else 1)
            * _LIKENESS[key.place, other.place]
            for other, estimate in alike
        ]
        total = sum(weight * estimate.value for weight, (_, estimate) in zip(weights, alike, strict=True))
        return np.asarray(total, dtype=np.float64) / sum(weights)


def shrunk(covariance: Doubles, share: float) -> Doubles:
    return (1 - share) * covariance + share * np.diag(np.diag(covariance))


def layer_to_arrays(layer: Layer) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for key, (value, people) in layer.items():
        name = ".".join(map(str, key))
        arrays[f"{name}:people"] = np.array(people)
        if value.ndim == 1:
            arrays[f"{name}:vector"] = value.astype(np.float32)
        else:  # half of a correlation matrix in 16 bits is a quarter of the size
            deviations = np.sqrt(np.diag(value)) + 1e-9
            arrays[f"{name}:vector"] = deviations.astype(np.float32)
            correlations = (value / deviations / deviations[:, None])[np.tri(len(value), dtype=bool)]
            arrays[f"{name}:correlations"] = np.rint(correlations * 32000).astype(np.int16)
    return arrays


def layer_from_arrays(arrays: Mapping[str, NDArray[Any]]) -> Layer:
    layer = {}
    for name in sorted({name.partition(":")[0] for name in arrays}):
        quantity, window, sensor, place = name.split(".")
        value = arrays[f"{name}:vector"]
        if (half := arrays.get(f"{name}:correlations")) is not None:
            matrix, lower = np.empty((len(value), len(value)), np.float32), np.tri(len(value), dtype=bool)
            matrix[lower] = matrix.T[lower] = half / 32000
            value = matrix * value * value[:, None]
        layer[Key(quantity, window, int(sensor), int(place))] = Estimate(
            value, float(arrays[f"{name}:people"])
        )
    return layer
