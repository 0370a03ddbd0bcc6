"""Where and when the feet land. The whole body is posed from these, so a planted foot cannot slide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gaitid_sensors.simulator.walker import Walker

Floats = NDArray[np.float64]

_MARGIN_STEPS = 4  # before the first frame and after the last
_SWING_SHARE = 0.96  # of the time between two footfalls


@dataclass(frozen=True, slots=True)
class Path:
    """A line or a circle on the floor, with `heading` radians at distance 0."""

    heading: float
    radius: float | None

    def headings(self, distances: Floats) -> Floats:
        return self.heading + distances * (1 / self.radius if self.radius else 0.0)

    def points(self, distances: Floats) -> Floats:
        """Relative to the line's point at distance 0, or to the circle's centre."""
        forward, right = directions(self.headings(distances))
        return right * self.radius if self.radius else forward * distances[..., None]


@dataclass(frozen=True, slots=True)
class Steps:
    """Even steps are the left foot's. Someone who stands takes steps of no length."""

    times: Floats
    lengths: Floats
    distances: Floats
    effort: Floats  # 1 while walking, 0 while standing

    @classmethod
    def plan(
        cls,
        walker: Walker,
        seconds: float,
        pauses: Sequence[tuple[float, float]],
        limp: float,
        random: np.random.Generator,
    ) -> Self:
        count = int(1.1 * seconds / walker["step_time"]) + 3 * _MARGIN_STEPS
        uneven = limp * np.where(np.arange(count) % 2, 1.0, -1.0)
        durations = walker["step_time"] * (1 + 0.25 * limp + 0.2 * uneven) * random.normal(1, 0.015, count)
        times = np.cumsum(durations)
        times -= times[_MARGIN_STEPS] + random.uniform(-2, 0) * walker["step_time"]
        effort = np.ones(count)
        for first, last in pauses:
            effort[((times >= first) | (first <= 0)) & ((times <= last) | (last >= seconds))] = 0
        usual = walker["step_length"] * walker["size"] * (1 - 0.3 * limp + 0.2 * uneven)
        lengths = usual * effort * random.normal(1, 0.02, count)
        distances = np.cumsum(lengths)
        return cls(times, lengths, distances - np.interp(seconds / 2, times, distances - lengths / 2), effort)

    def pelvis(self, times: Floats) -> Floats:
        """Distance along the path: midway between the feet whenever both are down."""
        return np.interp(times, self.times, self.distances - self.lengths / 2)

    def phase(self, times: Floats) -> Floats:
        """Radians through the stride, 0 when the left foot leads."""
        return np.pi * np.interp(times, self.times, np.arange(len(self.times)))

    def feet(self, times: Floats) -> tuple[Floats, Floats, Floats]:
        """For the left and the right foot: distance along the path, share of its swing done, and vigour."""
        position = self.phase(times)[:, None] / np.pi
        landing = (2 * np.ceil((position - (0, 1)) / 2) + (0, 1)).astype(np.int64)
        swing = np.clip((position - landing + 0.5) / _SWING_SHARE + 0.5, 0, 1)
        origin, target = self.distances[landing - 2], self.distances[landing]
        vigour = (self.effort[landing] + self.effort[landing - 1]) / 2
        return origin + (target - origin) * (1 - np.cos(np.pi * swing)) / 2, swing, vigour


def directions(headings: Floats) -> tuple[Floats, Floats]:
    """Unit vectors forward and to the right, with y up and the sensor looking along z."""
    cosine, sine, zero = np.cos(headings), np.sin(headings), np.zeros_like(headings)
    return np.stack([cosine, zero, -sine], axis=-1), np.stack([sine, zero, cosine], axis=-1)
