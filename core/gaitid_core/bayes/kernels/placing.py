"""Summaries become points in a space. Axes are held in eight bits, so that all of them fit in the cache."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import (
    AXES,
    BODY,
    CODE,
    FAMILY,
    GLIMPSES,
    LEVEL_OF_COUNT,
    SPACES,
    STRIDES,
    SUMMARY,
)
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES
from gaitid_core.jit import kernel, leaf

Floats = NDArray[np.float32]
Bytes = NDArray[np.int8]
Shorts = NDArray[np.int16]
GAIT_AXES = int(AXES[BODY])
# Rows are padded to whole vector registers.
GAIT_WIDTH, BODY_WIDTH = (-(-size // 32) * 32 for size in (GAIT_FEATURES, BODY_FEATURES))
MAX_TICKS = 30_000.0  # a sum of GAIT_WIDTH products with eight-bit numbers then fits in 32 bits


class Axes(NamedTuple):
    ticks: Floats  # in one unit of each feature of a summary
    gait: Bytes  # (space, axis, feature)
    body: Bytes
    steps: Floats  # (space, axis): from a dot product to steps of a code


@leaf
def level(count: int) -> int:
    return int(LEVEL_OF_COUNT[min(count, len(LEVEL_OF_COUNT) - 1)])


@leaf
def _dot(table: Bytes, row: int, numbers: Shorts, first: int, size: int) -> np.int32:
    """Narrowed at each step, or numba would widen it to 64 bits and lose the processor's multiply-add."""
    total = np.int32(0)
    for index in range(size):
        total = np.int32(total + np.int32(table[row, index]) * np.int32(numbers[first + index]))
    return total


@kernel
def project(summary: Floats, axes: Axes, space: int, with_gait: bool, out: Floats) -> None:
    """A summary's place on one space's axes, in steps of a code. Without gait, those axes are zero."""
    ticks = np.zeros(GAIT_WIDTH + BODY_WIDTH, np.int16)
    for start, end, padding in ((0, GAIT_FEATURES, 0), (GAIT_FEATURES, SUMMARY, GAIT_WIDTH - GAIT_FEATURES)):
        values, sizes, target = summary[start:end], axes.ticks[start:end], ticks[start + padding :]
        for feature in range(len(values)):
            scaled = np.rint(values[feature] * sizes[feature])
            target[feature] = min(max(scaled, np.float32(-MAX_TICKS)), np.float32(MAX_TICKS))
    gait, body, steps = axes.gait[space], axes.body[space], axes.steps[space]
    for axis in range(GAIT_AXES):
        out[axis] = steps[axis] * np.float32(_dot(gait, axis, ticks, 0, GAIT_WIDTH) if with_gait else 0)
    for axis in range(CODE - GAIT_AXES):
        total = _dot(body, axis, ticks, GAIT_WIDTH, BODY_WIDTH)
        out[GAIT_AXES + axis] = steps[GAIT_AXES + axis] * np.float32(total)


@kernel
def encode(summaries: Floats, facts: NDArray[np.int64], axes: Axes, gains: Floats) -> Bytes:
    """Each template in each of its spaces: where its person is expected to be seen, in eight bits."""
    codes = np.empty((len(facts), SPACES, CODE), np.int8)
    place = np.empty(CODE, np.float32)
    for template in range(len(facts)):
        strides, glimpses = level(facts[template, STRIDES]), level(facts[template, GLIMPSES])
        for relation in range(SPACES):
            space = facts[template, FAMILY] * SPACES + relation
            project(summaries[template], axes, space, facts[template, STRIDES] > 0, place)
            for axis in range(CODE):
                expected = place[axis] * gains[space, strides if axis < GAIT_AXES else glimpses, axis]
                codes[template, relation, axis] = np.rint(min(max(expected, -127.0), 127.0))
    return codes
