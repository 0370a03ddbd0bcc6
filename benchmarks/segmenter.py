"""Frames to cycles and features on one core, beside the same in vectorised NumPy and SciPy."""

import time
from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import segmenter_peer
from benchmarks.recordings import have_recordings, unseen_entries
from benchmarks.report import Row, best_seconds
from gaitid_core.gait.marks import CYCLE, END_TIME, GLIMPSE, HEADING, KIND, START
from gaitid_core.measuring import segment
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import read_recording
from gaitid_sensors.simulator import Walker, walk

TARGET = 20
MIN_AGREEMENT = 0.75  # the peer finds peaks another way, and leaves out frames that we mend
_DATA_SETS = {"gist": "3 s passes of GIST", "kgbd": "long walks of KGBD"}


def run(toy: bool) -> list[Row]:
    if toy or not have_recordings():
        walks = [walk(Walker.from_seed(seed), 45 * seed, 6).skeletons for seed in range(4 if toy else 200)]
        return [_compare("simulated walks", walks)]
    return [
        _compare(name, [read_recording(entry.file).skeletons for entry in unseen_entries(data_set)])
        for data_set, name in _DATA_SETS.items()
    ]


def _compare(name: str, recordings: Sequence[Skeletons]) -> Row:
    agreed = min(_agreement(recordings, kind) for kind in (CYCLE, GLIMPSE))
    if agreed < MIN_AGREEMENT:
        raise RuntimeError(f"the peer is not doing the same work: it gives {agreed:.0%} of our windows")
    ours, peer = (_per_frame(work, recordings) for work in (segment, segmenter_peer.segment))
    work = f"Frames to cycles and features, {len(recordings)} {name}, CPU per frame"
    label = f"NumPy and SciPy (the same features for {agreed:.0%} of windows)"
    return Row(work, ours, "µs", label, peer, f"{TARGET}x", peer / ours >= TARGET)


def _per_frame(work: Callable[[Skeletons], object], recordings: Sequence[Skeletons]) -> float:
    with threadpool_limits(1):
        seconds = best_seconds(lambda: [work(each) for each in recordings], 5, time.process_time)
    return 1e6 * seconds / sum(map(len, recordings))


def _agreement(recordings: Sequence[Skeletons], kind: float) -> float:
    """The share of windows that both give, with the same times, heading and features."""
    agreeing, windows = 0, np.zeros(2)
    for recording in recordings:
        (found,) = segment(recording).values()
        found = found[found.marks[:, KIND] == kind]
        theirs = segmenter_peer.segment(recording)[kind == GLIMPSE]
        ours = np.hstack([found.marks[:, [START, END_TIME, HEADING]], found.features])[:, : theirs.shape[1]]
        ours[:, :2] -= segmenter_peer.Frames(recording).origin
        agreeing += np.isclose(ours[:, None], theirs, rtol=1e-3, atol=2e-3).all(axis=2).any(axis=1).sum()
        windows += len(ours), len(theirs)
    return float(agreeing / windows.max())
