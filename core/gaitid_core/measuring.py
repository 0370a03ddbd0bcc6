"""Recordings to walks, for enrollment and evaluation. Live streams go through `scene`."""

import math

import numpy as np

from gaitid_core import paper
from gaitid_core.bayes import warming
from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.gait.marks import HOP, KIND
from gaitid_core.gait.precut import precut_cycle
from gaitid_core.gait.segmenter import advance, workspace
from gaitid_core.gait.state import STATE
from gaitid_core.joints import JOINT_COUNT
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import Walk

MIN_WALKING_SECONDS = 0.7
_LISTED_TRACKS = 8


def segment(skeletons: Skeletons) -> dict[str, Walk]:
    """Every window of walking of each track, whatever the passes that it falls into."""
    several = len(skeletons.track_ids) > 1
    tracks = skeletons.by_track() if several else dict.fromkeys(skeletons.track_ids, skeletons)
    marks, features = workspace(128)
    walks = {}
    for track_id, track in tracks.items():
        state, rows, parts, index = np.zeros(1, STATE), track.kernel_rows, [], 0
        while index <= len(rows):
            made, index, _ = advance(state, rows, 0, index, math.inf, False, marks, features)
            windows = np.flatnonzero(marks[:made, KIND] < HOP)
            parts.append(Walk(skeletons.sensor_model, marks[windows], features[windows]))
        walks[track_id] = Walk.join(parts)
    return walks


def measure(skeletons: Skeletons) -> Walk:
    """The walk of the one walker in a recording. Bodies that only stand there are ignored."""
    if not len(skeletons):
        raise NoWalking("the recording holds no body")
    walks = {key: walk for key, walk in segment(skeletons).items() if walk.seconds >= MIN_WALKING_SECONDS}
    if not walks:
        raise NoWalking(
            "the recording holds no usable walking: nobody in it takes a step with both legs in view"
        )
    if len(walks) > 1:
        listed = ", ".join(list(walks)[:_LISTED_TRACKS])
        raise SeveralWalkers(
            f"the recording holds {len(walks)} walkers; choose one by its track_id ({listed})", list(walks)
        )
    return next(iter(walks.values()))


def measure_cycle(skeletons: Skeletons) -> Walk:
    """The walk in a recording that is already cut to one cycle, from one peak of the feet's distance."""
    marks, features = precut_cycle(skeletons.kernel_rows)
    if not len(marks):
        raise NoWalking("the recording holds no usable gait cycle")
    return Walk(skeletons.sensor_model, marks, features)


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    segment(Skeletons.from_metres([0.0], np.ones((1, JOINT_COUNT, 3))))
    warming.warm_up()
    paper.warm_up()
