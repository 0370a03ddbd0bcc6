"""The streaming segmenter: one track's rows in, passes and measured windows out, in fixed memory.

Frames are looked at only when a row crosses a hop, so the result cannot depend on how rows are batched.
"""

import math
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gaitid_core.gait.anatomy import PELVIS
from gaitid_core.gait.cleaning import is_present
from gaitid_core.gait.layout import WIDTH
from gaitid_core.gait.marks import COLUMNS, CYCLE, END, GLIMPSE, HOP, STRIDE
from gaitid_core.gait.state import is_stray, open_pass, store
from gaitid_core.gait.steps import SMOOTHING_SECONDS, frame_at, next_peak, peak_time, smooth
from gaitid_core.gait.vectors import Doubles, Floats, Vector, at, norm, sub
from gaitid_core.gait.windows import cycle_window, glimpse_window
from gaitid_core.jit import brief_kernel, inline, stage

HOP_SECONDS = 0.5
LOST_SECONDS = 1.5  # unseen for longer, a pass is over
MIN_PASS_SECONDS = 0.3
STRAY_ROWS = 4  # this many rows in a row from elsewhere are another body, not a glitch
MOVED_METRES = 0.5
EDGE_SECONDS, PEAK_SLACK = 0.25, 0.04  # a predicted peak may lie this far inside a pass, or outside it
MAX_BORROWED = 0.65  # of a step
MAX_WINDOWS = 12  # from one hop
ROOM = MAX_WINDOWS + 2
# NumPy scalars, for the reason given in `anatomy`.
NONE_FOUND, UNTRUSTED = cast(int, np.int64(0)), cast(bool, np.False_)


@brief_kernel
def advance(
    states: NDArray[np.void],
    rows: NDArray[np.void],
    track: int,
    first: int,
    now: float,
    pause: bool,
    marks: Doubles,
    features: Floats,
) -> tuple[int, int, float]:
    """Take the rows of one track from `first` on, then the news that it is `now`.

    Stops early when `marks` has no `ROOM` left or, with `pause`, after the first hop. Returns the
    number of marks made, the row to go on from (past the end once all is taken), and the time
    before which nothing more can happen, unless a track that is out of view returns.
    """
    state = states[0]
    made, index = 0, first
    while index <= len(rows) and made + ROOM <= len(marks) and not (pause and made):
        when, closing, taken = _take(state, rows, index, track, now)
        index += taken
        if not math.isnan(when):
            made = _analyse(state, when, closing, marks, features, made)
        if closing:
            state.count = 0
    hop, lost = state.origin + state.due - 1e-4, state.seen + LOST_SECONDS
    out_of_view = state.seen < now and hop <= now
    return made, index, math.inf if not state.count else lost if out_of_view else min(hop, lost)


@inline
def _take(state: Any, rows: NDArray[np.void], index: int, track: int, now: float) -> tuple[float, bool, int]:
    """Returns the time of a hop (or NaN), whether the pass ends, and 0 if the row must be offered again."""
    told = 0.0 if state.seen - state.origin >= MIN_PASS_SECONDS else np.nan
    if index == len(rows):
        lost = state.count > 0 and abs(now - state.seen) > LOST_SECONDS
        return state.seen + LOST_SECONDS + told if lost else np.nan, lost, 1
    row = rows[index]
    if row.track != track or not is_present(row.joints, row.states, PELVIS):
        return np.nan, False, 1
    if state.count and abs(row.time - state.seen) > LOST_SECONDS:
        return state.seen + LOST_SECONDS + told, True, 0
    if state.count and is_stray(state, row):
        state.strays += 1
        if state.strays < STRAY_ROWS:
            return np.nan, False, 1
        return max(row.time, state.seen) + told, True, 0
    if state.count == 0:
        open_pass(state, row.time)
        state.due = HOP_SECONDS
    state.strays, state.seen = 0, max(state.seen, row.time)
    # Rounding makes a pass measure the same whenever it happens, despite the size of Unix times.
    time = np.rint((row.time - state.origin) * 1e4) / 1e4
    store(state, row, time)
    if state.count == 0 or time < state.due:
        return np.nan, False, 1
    state.due = (math.floor(time / HOP_SECONDS) + 1.0) * HOP_SECONDS
    return row.time, False, 1


@stage
def _analyse(state: Any, when: float, closing: bool, marks: Doubles, features: Floats, made: int) -> int:
    """Mark the glimpse and the cycles that the frames since the last hop complete, then the hop."""
    times, origin, count = state.times[: state.count], state.origin, made
    start = max(state.glimpsed, times[0])
    state.glimpsed = times[-1]
    heading = glimpse_window(times, state.frames, state.floor, start, times[-1], features[count])
    count = _mark(marks, count, GLIMPSE, when, origin + start, origin + times[-1], heading)
    found = np.empty((MAX_WINDOWS, 4))
    for window in range(_find_cycles(state, times, closing, found)):
        peaks = (found[window, 0], found[window, 1], found[window, 2])
        heading = cycle_window(times, state.frames, state.floor, peaks, UNTRUSTED, features[count])
        start, end = origin + max(peaks[0], times[0]), origin + min(peaks[2], times[-1])
        count = _mark(marks, count, found[window, 3], when, start, end, heading)
    home = (state.home[0], state.home[1], state.home[2])
    state.moved |= count > made or norm(sub(at(state.frames, len(times) - 1, PELVIS), home)) > MOVED_METRES
    return _mark(marks, count, END if closing else HOP, when, origin, state.seen, float(state.moved))


@inline
def _find_cycles(state: Any, times: Doubles, closing: bool, found: Doubles) -> int:
    """Fill `found` with three peaks and a kind for each new cycle, and return how many there are."""
    peaks, first, count = state.peaks, frame_at(times, state.searched), NONE_FOUND
    smooth(times, state.apart, first, state.smoothed)
    settled = len(times) if closing else frame_at(times, times[-1] - SMOOTHING_SECONDS / 2.0)
    while count < MAX_WINDOWS - 4:
        peak = next_peak(times, state.smoothed, first, settled, first == 0 and math.isinf(peaks[2]), closing)
        if peak < 0:
            break
        third = math.isinf(peaks[0]) and not math.isinf(peaks[1])
        peaks[0], peaks[1], peaks[2] = peaks[1], peaks[2], peak_time(times, state.smoothed, peak)
        if third:
            count = _add_edge(
                times, state.apart, (peaks[0] + peaks[1] - peaks[2], peaks[0], peaks[1]), found, count
            )
        if peaks[0] >= times[0]:
            found[count, 0], found[count, 1], found[count, 2], found[count, 3] = (
                peaks[0],
                peaks[1],
                peaks[2],
                CYCLE,
            )
            count += 1
        first, state.searched = peak + 1, times[peak + 1]
    if closing and peaks[1] >= times[0]:
        step = peaks[2] - peaks[1]
        if math.isinf(peaks[0]):
            count = _add_edge(times, state.apart, (peaks[1] - step, peaks[1], peaks[2]), found, count)
        else:
            step = peaks[1] - peaks[0]
        count = _add_edge(times, state.apart, (peaks[1], peaks[2], peaks[2] + step), found, count)
    return count


@inline
def _add_edge(times: Doubles, apart: Doubles, peaks: Vector, found: Doubles, count: int) -> int:
    """Add a cycle whose outer peak is predicted, because the pass's first or last frames hide it."""
    opening = peaks[0] - times[0] < times[-1] - peaks[2]
    beyond = times[0] - peaks[0] if opening else peaks[2] - times[-1]
    step = peaks[1] - peaks[0] if opening else peaks[2] - peaks[1]
    if not -EDGE_SECONDS <= beyond <= MAX_BORROWED * step or times[-1] - times[0] < peaks[2] - peaks[0]:
        return count
    edge = min(frame_at(times, peaks[0] if opening else peaks[2]), len(times) - 1)
    whole = beyond <= PEAK_SLACK and apart[edge] >= 0.75 * apart[frame_at(times, peaks[1])]
    found[count, 0], found[count, 1], found[count, 2] = peaks
    found[count, 3] = CYCLE if whole else STRIDE
    return count + 1


@inline
def _mark(
    marks: Doubles, made: int, kind: float, when: float, start: float, end: float, heading: float
) -> int:
    """Write a mark, unless its window was refused."""
    for column, value in enumerate((kind, when, start, end, heading)):
        marks[made, column] = value
    return made + (not math.isnan(heading))


def workspace(size: int = ROOM) -> tuple[Doubles, Floats]:
    """Room for `advance` to write `size` marks."""
    return np.empty((size, COLUMNS)), np.empty((size, WIDTH), np.float32)
