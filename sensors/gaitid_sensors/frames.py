"""A sensor's frames, and recordings played back as frames."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gaitid_core.skeletons import Skeletons

# A track whose time goes back further than this has had its clock reset; less is a row out of order.
_RESET_SECONDS = 1.0
# Recordings leave out the frames in which nobody is seen, but those are what ends a pass.
_EMPTY_FRAME_SECONDS = 0.5
_MAX_EMPTY_FRAMES = 20


@dataclass(frozen=True, slots=True)
class Frame:
    """What a sensor saw at one instant. Every row of `skeletons` has the frame's time."""

    time: float  # seconds on the sensor's own clock
    skeletons: Skeletons  # a row per body; none when nobody is there
    lost_before: int = 0  # frames that the sensor made since the last one and that nobody fetched


def split_at_clock_resets(skeletons: Skeletons) -> list[Skeletons]:
    """Stretches of a recording, in each of which one clock runs forward."""
    cuts = [0]
    latest: dict[int, float] = {}
    tracks = skeletons.rows["track"].tolist()
    for row, (track, seconds) in enumerate(zip(tracks, skeletons.times.tolist(), strict=True)):
        if seconds < latest.get(track, seconds) - _RESET_SECONDS:
            cuts.append(row)
            latest.clear()
        latest[track] = seconds
    return [skeletons[start:stop] for start, stop in pairwise([*cuts, len(skeletons)])]


def split_at_pauses(skeletons: Skeletons, seconds: float) -> list[Skeletons]:
    """Parts of a stretch without clock resets, between which nobody is seen for longer than `seconds`."""
    ordered = skeletons[np.argsort(skeletons.times, kind="stable")]
    cuts = np.flatnonzero(np.diff(ordered.times) > seconds) + 1
    return [ordered[start:stop] for start, stop in pairwise([0, *cuts, len(ordered)])]


def frames_of(skeletons: Skeletons) -> Iterator[Frame]:
    """The frames of a stretch without clock resets, in order of time and without repeated rows."""
    ordered = skeletons.rows[np.lexsort((skeletons.rows["track"], skeletons.times))]
    fresh = np.ones(len(ordered), bool)
    fresh[1:] = (np.diff(ordered["time"]) != 0) | (np.diff(ordered["track"]) != 0)
    ordered = ordered[fresh]
    times, starts = np.unique(ordered["time"], return_index=True)
    tracks = ordered["track"].tolist()
    nobody = Skeletons(ordered[:0], (), skeletons.sensor_model)
    previous = float(times[0]) if len(times) else 0.0
    for seconds, (start, stop) in zip(times.tolist(), pairwise([*starts, len(ordered)]), strict=True):
        for step in range(1, min(int((seconds - previous) / _EMPTY_FRAME_SECONDS), _MAX_EMPTY_FRAMES)):
            yield Frame(previous + step * _EMPTY_FRAME_SECONDS, nobody)
        previous = seconds
        # Each frame names only its own bodies, however many tracks the recording has.
        rows = ordered[start:stop]
        rows["track"] = range(len(rows))
        track_ids = tuple(skeletons.track_ids[track] for track in tracks[start:stop])
        yield Frame(seconds, Skeletons(rows, track_ids, skeletons.sensor_model))


def paced(frames: Iterable[Frame], speed: float = 1.0) -> Iterator[Frame]:
    """Yield each frame when it is due at `speed` times real time; 0 is as fast as they are taken."""
    origin = None
    for frame in frames:
        if speed:
            origin = time.monotonic() - frame.time / speed if origin is None else origin
            time.sleep(max(0.0, origin + frame.time / speed - time.monotonic()))
        yield frame
