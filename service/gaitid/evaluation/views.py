"""How well each view carries over to each other, and through which features."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaitid.evaluation.data import Progress, at_most, enrollments
from gaitid.evaluation.folds import Fold
from gaitid.evaluation.ranking import rank_of
from gaitid_core.contexts import Context
from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.gallery import Gallery
from gaitid_core.results import Method

GRID_METHODS = (Method.BAYESIAN, Method.CROSS_CONTEXT)
_MIN_PROBES = 5
_MAX_PROBES = 600  # in each fold


@dataclass(frozen=True, slots=True)
class GridCell:
    method: Method
    probe_context: str
    gallery_context: str
    rank1: float
    probes: int


@dataclass(frozen=True, slots=True)
class Selection:
    probe_context: str
    gallery_context: str
    features: dict[str, float]  # the mean weight over the folds, heaviest first


def common_contexts(fold: Fold, context_count: int = len(Context)) -> list[Context]:
    """Those in which at least half the people have a cycle. Among only a few, anyone is easy to pick out."""
    clips = [*fold.training, *fold.held_out]
    seen = {(clip.person, context) for clip in clips for context in clip.walk.cycles.contexts.tolist()}
    counts = np.bincount([context for _, context in seen], minlength=len(Context))[:context_count]
    people = len({clip.person for clip in clips})
    return [Context(context) for context, count in enumerate(counts) if 2 * count >= people]


def context_grid(folds: Sequence[Fold], random: np.random.Generator, progress: Progress) -> list[GridCell]:
    """Rank-1 of one view's cycles when everyone is enrolled in only one view."""
    contexts = common_contexts(folds[0])
    hits: dict[tuple[Method, Context, Context], list[bool]] = defaultdict(list)
    for fold in progress(folds, "Comparing views"):
        cycles = at_most(
            [cycle for clip in fold.held_out for cycle in clip.separate_cycles()], _MAX_PROBES, random
        )
        probes = [(cycle, Context(cycle.walk.cycles.contexts[0])) for cycle in cycles]
        for enrolled_in in contexts:
            clips = [clip.within([enrolled_in]) for clip in fold.training]
            gallery = Gallery(fold.model, enrollments(clip for clip in clips if len(clip.walk.cycles)))
            for probe, seen_in in probes if len(gallery) > 1 else ():
                for method in GRID_METHODS if seen_in in contexts and probe.person in gallery else ():
                    rank = rank_of(probe.person, gallery.rank(probe.walk, method, 2))
                    hits[method, seen_in, enrolled_in].append(rank == 1)
    return [
        GridCell(method, seen_in.label, enrolled_in.label, float(np.mean(cell)), len(cell))
        for (method, seen_in, enrolled_in), cell in sorted(hits.items())
        if len(cell) >= _MIN_PROBES
    ]


def selections(folds: Sequence[Fold]) -> list[Selection]:
    weights = np.array([fold.model.paper.selections for fold in folds], np.float64).mean(axis=0)
    contexts = common_contexts(folds[0], len(weights))
    return [
        Selection(
            probe.label,
            gallery.label,
            {
                FEATURE_NAMES[feature]: round(float(weights[probe, gallery, feature]), 3)
                for feature in np.argsort(-weights[probe, gallery], kind="stable")
                if weights[probe, gallery, feature]
            },
        )
        for probe in contexts
        for gallery in contexts
    ]
