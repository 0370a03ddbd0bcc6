"""Three-dimensional vectors as tuples, which cost a kernel no allocation."""

import math

import numpy as np
from numpy.typing import NDArray

from gaitid_core.jit import inline

Vector = tuple[float, float, float]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]


@inline
def at(frames: Floats, frame: int, joint: int) -> Vector:
    return (
        np.float64(frames[frame, joint, 0]),
        np.float64(frames[frame, joint, 1]),
        np.float64(frames[frame, joint, 2]),
    )


@inline
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scale(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def norm(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@inline
def unit(a: Vector) -> Vector:
    return scale(a, 1.0 / max(norm(a), 1e-9))


@inline
def flatten(a: Vector, up: Vector) -> Vector:
    """The part of `a` that is level."""
    return sub(a, scale(up, dot(a, up)))


@inline
def span(frames: Floats, frame: int, start: int, end: int) -> Vector:
    return (
        np.float64(frames[frame, end, 0] - frames[frame, start, 0]),
        np.float64(frames[frame, end, 1] - frames[frame, start, 1]),
        np.float64(frames[frame, end, 2] - frames[frame, start, 2]),
    )


@inline
def distance(frames: Floats, frame: int, start: int, end: int) -> float:
    x = frames[frame, end, 0] - frames[frame, start, 0]
    y = frames[frame, end, 1] - frames[frame, start, 1]
    z = frames[frame, end, 2] - frames[frame, start, 2]
    return np.float64(np.sqrt(x * x + y * y + z * z))


@inline
def mean_of(signals: Floats, signal: int, count: int) -> np.float32:
    """Of one row, which has `count` columns."""
    total = np.float32(0.0)
    for column in range(count):
        total += signals[signal, column]
    return total / np.float32(count)


@inline
def mean_and_spread(signals: Floats, signal: int) -> tuple[np.float32, np.float32]:
    """The mean and standard deviation of one row."""
    count = signals.shape[1]
    mean, squares = mean_of(signals, signal, count), np.float32(0.0)
    for column in range(count):
        squares += (signals[signal, column] - mean) * (signals[signal, column] - mean)
    return mean, np.sqrt(squares / np.float32(count))
