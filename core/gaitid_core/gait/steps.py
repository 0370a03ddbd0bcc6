"""Steps are the peaks of the distance between the feet, which left/right swaps do not disturb."""

from gaitid_core.gait.vectors import Doubles
from gaitid_core.jit import inline, kernel

SMOOTHING_SECONDS = 0.13  # half-width of the parabolic filter
MIN_RISE = 0.07  # metres by which the feet must part or close around a peak
EDGE_RISE = 0.004  # the same on the side where the recording begins or ends
MIN_SEPARATION = 0.2
MIN_STEP_SECONDS = 0.27
# Feet that close by so much, so long after a peak, have passed each other, however soon they part again.
PASSING_FALL, PASSING_SECONDS = 0.12, 0.14


@inline
def frame_at(times: Doubles, time: float) -> int:
    """The first frame at or after `time`. Searching from the newest is quickest: windows are recent."""
    frame = len(times)
    while frame > 0 and times[frame - 1] >= time:
        frame -= 1
    return frame


@kernel
def smooth(times: Doubles, values: Doubles, first: int, out: Doubles) -> None:
    """Filter `values[first:]`, weighting by time so that gaps and frame rate do not matter."""
    low, count = max(first - 8, 0), len(times)
    for index in range(first, count):
        while times[index] - times[low] >= SMOOTHING_SECONDS:
            low += 1
        total = weights = 0.0
        for other in range(low, count):
            lag = (times[other] - times[index]) / SMOOTHING_SECONDS
            if lag >= 1.0:
                break
            total += (1.0 - lag * lag) * values[other]
            weights += 1.0 - lag * lag
        out[index] = total / weights


@kernel
def next_peak(times: Doubles, apart: Doubles, first: int, count: int, opening: bool, closing: bool) -> int:
    """The first peak in `apart[first:count]` that later frames cannot undo, or -1.

    `opening` says that no step came before `first`, and `closing` that no frame will follow.
    """
    trough = peak = first
    passed = False
    for index in range(first, count):
        needed = EDGE_RISE if opening and trough == first else MIN_RISE
        risen = apart[peak] - apart[trough] >= needed and apart[peak] >= MIN_SEPARATION
        fall, since = apart[peak] - apart[index], times[index] - times[peak]
        # Waiting out the shortest step keeps a glitch at the top from making two peaks.
        if risen and since >= MIN_STEP_SECONDS and (passed or fall >= MIN_RISE):
            return peak
        if fall < 0.0:
            peak, passed = index, False
        elif risen:
            passed |= fall >= PASSING_FALL and since >= PASSING_SECONDS
            if closing and index == count - 1 and fall >= EDGE_RISE:
                return peak
        elif apart[index] < apart[trough]:
            trough = peak = index
    return -1


@inline
def peak_time(times: Doubles, apart: Doubles, peak: int) -> float:
    """The vertex of the parabola through a peak and its neighbours: finer than the frame rate."""
    before, after = times[peak] - times[peak - 1], times[peak + 1] - times[peak]
    rise, fall = (apart[peak] - apart[peak - 1]) / before, (apart[peak] - apart[peak + 1]) / after
    shift = (rise * after - fall * before) / (2.0 * max(rise + fall, 1e-9))
    return float(times[peak] + min(max(shift, -0.05), 0.05))
