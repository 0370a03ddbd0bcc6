"""Contexts: the directions in which a sensor can see someone walk.

Headings are in degrees: 0 is toward +x (the sensor's left), 90 toward the sensor, negative away from it.
"""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Context(IntEnum):
    """The paper's five, then three for people who walk away."""

    LEFT_LATERAL = 0
    LEFT_DIAGONAL = 1
    FRONTAL = 2
    RIGHT_DIAGONAL = 3
    RIGHT_LATERAL = 4
    RIGHT_RECEDING = 5
    RECEDING = 6
    LEFT_RECEDING = 7

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def heading(self) -> float:
        return float(CONTEXT_HEADINGS[self])

    @property
    def instruction(self) -> str:
        """What to ask of someone who stands facing the sensor."""
        return _INSTRUCTIONS[self]

    @classmethod
    def from_label(cls, label: str) -> "Context":
        return cls[label.upper().replace("-", "_")]


CONTEXT_HEADINGS = np.array([0.0, 30.0, 90.0, 130.0, 180.0, -135.0, -90.0, -45.0])
PAPER_CONTEXTS = tuple(Context)[:5]
_INSTRUCTIONS = (
    "Walk across the sensor's view, with the sensor on your left",
    "Walk diagonally toward the sensor, passing with it on your left",
    "Walk toward the sensor",
    "Walk diagonally toward the sensor, passing with it on your right",
    "Walk across the sensor's view, with the sensor on your right",
    "Walk diagonally away, with the sensor behind your right shoulder",
    "Walk away from the sensor",
    "Walk diagonally away, with the sensor behind your left shoulder",
)


def angle_between(first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
    """Degrees from 0 to 180."""
    turn = np.asarray(first, dtype=np.float64) - np.asarray(second, dtype=np.float64)
    return np.abs((turn + 180.0) % 360.0 - 180.0)


def nearest_context(headings: ArrayLike, count: int = len(Context)) -> NDArray[np.int64]:
    """The context detector: for each heading, the nearest of the first `count` contexts."""
    borders, contexts = _sectors(count)
    return np.asarray(contexts[borders.searchsorted(np.asarray(headings))])


@cache
def _sectors(count: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The headings at which the nearest context changes, over three turns, and the contexts between them."""
    ring = np.add.outer([-360.0, 0.0, 360.0], CONTEXT_HEADINGS[:count]).ravel()
    order = np.argsort(ring)
    return (ring[order[:-1]] + ring[order[1:]]) / 2, order % count
