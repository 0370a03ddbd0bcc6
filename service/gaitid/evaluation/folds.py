"""Who is asked about, and what the model that answers may have seen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaitid.evaluation.data import Clip, enrollments
from gaitid_core.model import Model, fit_model
from gaitid_core.paper import fit_as_published

FOLDS = 3


@dataclass(frozen=True, slots=True)
class Fold:
    """`model` is fitted on `training`, and the probes come from `held_out`."""

    model: Model
    training: Sequence[Clip]
    held_out: Sequence[Clip]


def deal(clips: Sequence[Clip], random: np.random.Generator) -> list[tuple[list[Clip], list[Clip]]]:
    """Training and held-out clips. Each person's walks in each view are dealt evenly, and kept whole."""
    views = _views(clips)
    keys = list(views)
    order = sorted(
        (keys[index] for index in random.permutation(len(keys))), key=lambda key: (key[0], views[key])
    )
    folds = {key: place % FOLDS for place, key in enumerate(order)}
    return [
        (
            [clip for clip in clips if folds[clip.key] != fold],
            [clip for clip in clips if folds[clip.key] == fold],
        )
        for fold in range(FOLDS)
    ]


def fit_fold(training: Sequence[Clip], held_out: Sequence[Clip]) -> Fold:
    """Fitted just as the service fits a site's gallery."""
    return Fold(fit_model(enrollments(training), Model.shipped()), training, held_out)


def fit_on_everything(clips: Sequence[Clip]) -> Fold:
    """The paper's way: each cycle stands alone, and selection has seen them all."""
    cycles = [cycle for clip in clips for cycle in clip.separate_cycles()]
    samples = [replace(cycle, walk_id=str(number)) for number, cycle in enumerate(cycles)]
    paper = fit_as_published([sample.sample for sample in samples])
    return Fold(replace(fit_model(enrollments(clips), Model.shipped()), paper=paper), samples, samples)


def shuffle_labels(clips: Sequence[Clip], random: np.random.Generator) -> list[Clip]:
    """Give whole walks to other people at random, so that everyone still covers the same views."""
    alike = defaultdict(list)
    for key, view in _views(clips).items():
        alike[view].append(key)
    labels = {
        key: keys[other]
        for keys in alike.values()
        for key, other in zip(keys, random.permutation(len(keys)), strict=True)
    }
    return [replace(clip, person=labels[clip.key][0], walk_id=labels[clip.key][1]) for clip in clips]


def _views(clips: Sequence[Clip]) -> dict[tuple[str, str], tuple[str, int]]:
    """The sensor model and context in which each walk was mostly seen."""
    seconds: dict[tuple[str, str], dict[tuple[str, int], float]] = defaultdict(lambda: defaultdict(float))
    for clip in clips:
        for context, walked in clip.walk.contexts.items():
            seconds[clip.key][clip.walk.sensor_model, context] += walked
    return {
        clip.key: max(seconds[clip.key], key=seconds[clip.key].__getitem__, default=("", 0)) for clip in clips
    }
