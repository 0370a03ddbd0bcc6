"""Measuring a cycle that someone else has cut, as in the KS20 data set."""

import math

import numpy as np
from numpy.typing import NDArray

from gaitid_core.gait.anatomy import ANKLE_L, ANKLE_R, JOINTS
from gaitid_core.gait.cleaning import complete, is_human
from gaitid_core.gait.layout import WIDTH
from gaitid_core.gait.marks import COLUMNS, CYCLE, GLIMPSE, HEADING
from gaitid_core.gait.vectors import Doubles, Floats
from gaitid_core.gait.windows import cycle_window, glimpse_window

MIN_FRAMES = 6


def precut_cycle(rows: NDArray[np.void]) -> tuple[Doubles, Floats]:
    """The marks and features of the cycle and of a glimpse of each step; none if it is not walking."""
    times, frames = np.empty(len(rows)), np.empty((len(rows), JOINTS, 3), np.float32)
    count = 0
    for row in rows:
        # In so short a clip, a lost joint may keep its place for as long as it takes.
        held = np.full(JOINTS, row["time"])
        fresh = count == 0 or row["time"] > times[count - 1]
        if fresh and complete(row["joints"].copy(), row["states"].copy(), row["time"], held, frames, count):
            times[count], count = row["time"], count + is_human(frames, count)
    marks, features = np.empty((3, COLUMNS)), np.zeros((3, WIDTH), np.float32)
    if count < MIN_FRAMES:
        return marks[:0], features[:0]
    times, floor = times[:count], np.array(rows["floor"][-1], np.float32)
    apart = np.linalg.norm(frames[:count, ANKLE_L] - frames[:count, ANKLE_R], axis=1)
    third = count // 3
    start, middle, end = times[0], times[third + apart[third : count - third].argmax()], times[-1]
    heading = cycle_window(times, frames, floor, (start, middle, end), True, features[0])
    if math.isnan(heading):
        return marks[:0], features[:0]
    marks[0] = CYCLE, end, start, end, heading
    for index, (first, last) in enumerate(((start, middle), (middle, end)), start=1):
        seen = glimpse_window(times, frames, floor, first, last, features[index])
        marks[index] = GLIMPSE, end, first, last, seen if math.isnan(seen) else heading
    kept = ~np.isnan(marks[:, HEADING])
    return marks[kept], features[kept]
