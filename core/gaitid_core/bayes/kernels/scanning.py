"""The first pass over a large gallery: whole-number dot products, which wait only on memory."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.placing import GAIT_AXES, Axes, Bytes, Floats, dot, project
from gaitid_core.bayes.kernels.scoring import CHANGED_GAIT, TAIL, USUAL_GAIT, Doubles, Integers
from gaitid_core.bayes.kernels.shapes import AXES, BODY, CHANGED, CODE, EXPERTS, GAIT
from gaitid_core.jit import inline, kernel

# Columns of a group: templates that lie together and are scored alike.
START, END, SPACE, GROUP_HOW, GROUP_HAS_GAIT = range(5)
_BODY_AXES, _CHANGED_START = int(AXES[CHANGED] - AXES[BODY]), int(AXES[CHANGED])


class Table(NamedTuple):
    groups: Integers
    weights: Floats  # (group, axis)
    codes: Bytes
    norms: Floats  # (row, expert): half of each code's weighted square
    people: Integers


@inline
def _replace_least(scores: Floats, rows: Integers, heap: int, size: int, score: float, row: int) -> None:
    place = np.int64(0)
    while 2 * place + 1 < size:
        left = 2 * place + 1
        child = left + 1 if left + 1 < size and scores[heap, left + 1] < scores[heap, left] else left
        if scores[heap, child] >= score:
            break
        scores[heap, place], rows[heap, place] = scores[heap, child], rows[heap, child]
        place = child
    scores[heap, place], rows[heap, place] = score, row


@kernel
def kept(wanted: int, rows: int) -> int:
    """How many of a group are scored exactly. The more rivals, the closer they lie."""
    return min(rows, wanted + int(math.sqrt(rows) / 2))


@kernel
def query(
    summary: Floats, has_gait: bool, table: Table, group: int, axes: Axes, calibration: Doubles
) -> tuple[NDArray[np.int16], Floats, Floats]:
    """The probe as whole numbers, their unit for each expert, and each expert's part in its hypothesis."""
    place, numbers = np.empty(CODE, np.float32), np.empty(CODE, np.int16)
    units, slopes = np.empty(EXPERTS, np.float32), np.empty(EXPERTS, np.float32)
    project(summary, axes, table.groups[group, SPACE], place)
    both = int(has_gait and table.groups[group, GROUP_HAS_GAIT] > 0)
    for expert in range(EXPERTS):
        square, largest = 0.0, 1e-9
        for axis in range(AXES[expert], AXES[expert + 1]):
            square += table.weights[group, axis] * place[axis] ** 2
            largest = max(largest, abs(table.weights[group, axis] * place[axis]))
        units[expert] = largest / 30_000.0
        for axis in range(AXES[expert], AXES[expert + 1]):
            numbers[axis] = np.rint(table.weights[group, axis] * place[axis] / units[expert])
        hypothesis = CHANGED_GAIT if expert == CHANGED else USUAL_GAIT
        trusted = calibration[hypothesis, table.groups[group, GROUP_HOW], both, expert] * (
            both or expert != GAIT
        )
        slopes[expert] = trusted * (TAIL + AXES[expert + 1] - AXES[expert]) / (TAIL + square)
    return numbers, units, slopes


@kernel
def scan(
    summary: Floats, has_gait: bool, table: Table, axes: Axes, calibration: Doubles, wanted: int
) -> Integers:
    """The people who lie nearest in each group, under either hypothesis. Some come more than once."""
    total = 0
    for group in range(len(table.groups)):
        total += kept(wanted, table.groups[group, END] - table.groups[group, START])
    found, count = np.empty(2 * total, np.int64), 0
    codes, norms = table.codes, table.norms
    for group in range(len(table.groups)):
        start, end = table.groups[group, START], table.groups[group, END]
        size = kept(wanted, end - start)
        if size == end - start:
            for row in range(start, end):
                found[count + row - start] = table.people[row]
            count += size
            continue
        numbers, units, slopes = query(summary, has_gait, table, group, axes, calibration)
        scores, rows = np.full((2, size), -np.inf, np.float32), np.full((2, size), start)
        for row in range(start, end):
            gait = np.float32(dot(codes, row, 0, numbers, 0, GAIT_AXES))
            body = np.float32(dot(codes, row, GAIT_AXES, numbers, GAIT_AXES, _BODY_AXES))
            changed = np.float32(
                dot(codes, row, _CHANGED_START, numbers, _CHANGED_START, CODE - _CHANGED_START)
            )
            usual = slopes[GAIT] * (units[GAIT] * gait - norms[row, GAIT])
            usual += slopes[BODY] * (units[BODY] * body - norms[row, BODY])
            if usual > scores[USUAL_GAIT, 0]:
                _replace_least(scores, rows, USUAL_GAIT, size, usual, row)
            changed = units[CHANGED] * changed - norms[row, CHANGED]
            if changed > scores[CHANGED_GAIT, 0]:
                _replace_least(scores, rows, CHANGED_GAIT, size, changed, row)
        for row in rows.flat:
            found[count] = table.people[row]
            count += 1
    return found[:count]
