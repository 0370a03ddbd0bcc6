"""Learn the scaling, the selections and the distance scales from labelled cycles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import scipy  # loads `spatial` on first use, which a start need not wait for
from numpy.typing import NDArray

from gaitid_core.contexts import PAPER_CONTEXTS
from gaitid_core.paper.model import PaperModel
from gaitid_core.paper.selection import select_features, teaching_probes
from gaitid_core.paper.table import CycleTable, PaperSample

MIN_TEACHERS = 10  # a selection learned from fewer people suits only them
_MANY_TEACHERS = 40  # with fewer, a pair's first selection is blended with the global one
_MAX_PEOPLE = 120
_REFIT_CYCLES = 1200
_PRIOR_CYCLES = 6000
_MAX_GLOBAL_CYCLES = 2000
_SCALE_CYCLES = 300


def fit_paper(samples: Sequence[PaperSample], prior: PaperModel | None) -> PaperModel:
    """What the samples teach is blended with `prior`, and the rest stays as it is there.

    A refit reads a bounded number of cycles. With no prior, which is how priors are made, it reads more.
    """
    start = prior or PaperModel.blank()
    table = _subsample(samples, start.context_count, _REFIT_CYCLES if prior else _PRIOR_CYCLES)
    if not len(table):
        return start
    model = start if start.teachers.any() else replace(start, units=_noise(table))
    return _measure_scales(_select(model, table, MIN_TEACHERS), table, start)


def fit_as_published(samples: Sequence[PaperSample]) -> PaperModel:
    """Five contexts, plain min-max scaling, no prior and no distance scales."""
    blank = PaperModel.blank(len(PAPER_CONTEXTS))
    table = _subsample(samples, blank.context_count, _PRIOR_CYCLES)
    units = _nonzero(np.ptp(table.features, axis=0))
    return _select(replace(blank, units=units, as_published=True), table, min_teachers=2)


def _subsample(samples: Sequence[PaperSample], context_count: int, limit: int) -> CycleTable:
    """Up to `limit` cycles in an order such that any leading part is spread over contexts and walks."""
    walks = dict.fromkeys((sample.person_id, sample.walk_id) for sample in samples if len(sample.cycles))
    people = dict(Counter(person for person, _ in walks).most_common(_MAX_PEOPLE))
    table = CycleTable.from_samples([each for each in samples if each.person_id in people], context_count)
    table = table[np.random.default_rng(0).permutation(len(table))]
    table = table[_take_turns(table.walks * context_count + table.contexts)]
    return table[_take_turns(table.contexts)[:limit]]


def _take_turns(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """An order in which every group has one entry before any has a second."""
    order = np.argsort(groups, kind="stable")
    counts = np.empty_like(groups)
    counts[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return np.argsort(counts, kind="stable")


def _noise(table: CycleTable) -> NDArray[np.float32]:
    """How far each feature strays within one person and view. A range would be set by tracking glitches."""
    _, groups, sizes = np.unique(
        [table.people, table.contexts, table.sensors], axis=1, return_inverse=True, return_counts=True
    )
    sums = np.zeros((len(sizes), table.features.shape[1]))
    np.add.at(sums, groups, table.features)
    return _nonzero(np.abs(table.features - (sums / sizes[:, None])[groups]).mean(axis=0))


def _nonzero(units: NDArray[np.floating[Any]]) -> NDArray[np.float32]:
    return np.where(units > 0, units, 1).astype(np.float32)


def _select(model: PaperModel, table: CycleTable, min_teachers: int) -> PaperModel:
    def learn(probes: CycleTable, gallery: CycleTable) -> tuple[NDArray[np.bool_] | None, int]:
        probes = teaching_probes(probes, gallery)
        people = len(np.unique(probes.people))
        return select_features(probes, gallery, model.units) if people >= min_teachers else None, people

    selections, teachers = model.selections.copy(), model.teachers.copy()
    everywhere, _ = learn(table[:_MAX_GLOBAL_CYCLES], table[:_MAX_GLOBAL_CYCLES])
    if everywhere is None:
        return model
    selections[teachers == 0] = everywhere
    for pair in product(np.unique(table.contexts), repeat=2):
        selection, people = learn(table[table.contexts == pair[0]], table[table.contexts == pair[1]])
        if selection is not None:
            # Two selections from different people err differently, and together beat either.
            alone = model.as_published or (people >= _MANY_TEACHERS and not teachers[pair])
            selections[pair] = selection if alone else (selection + selections[pair]) / 2
            teachers[pair] += people
    return replace(model, global_selection=everywhere, selections=selections, teachers=teachers)


def _measure_scales(model: PaperModel, table: CycleTable, prior: PaperModel) -> PaperModel:
    """Needs only different people, so it works for pairs in which nobody has walked both ways."""
    scales = model.scales.copy()
    views = [table[table.contexts == context][:_SCALE_CYCLES] for context in range(model.context_count)]
    enough = [len(np.unique(view.people)) >= MIN_TEACHERS for view in views]
    stale = (model.selections != prior.selections).any(axis=2) | (model.units != prior.units).any()
    pooled = table[:_SCALE_CYCLES]
    for probe, gallery in product(range(model.context_count), repeat=2):
        weights = model.selections[probe, gallery] / model.units
        distances = np.empty(0)
        if enough[probe] and enough[gallery]:
            distances = _impostor_distances(views[probe], views[gallery], weights)
        if not distances.size and stale[probe, gallery]:
            distances = _impostor_distances(pooled, pooled, weights)
        if distances.any():
            scales[probe, gallery] = distances.mean()
    return replace(model, scales=scales)


def _impostor_distances(
    probes: CycleTable, gallery: CycleTable, weights: NDArray[np.float32]
) -> NDArray[np.float64]:
    used = weights > 0
    one, other = ((table.features * weights)[:, used] for table in (probes, gallery))
    distances = scipy.spatial.distance.cdist(one, other, "cityblock")
    return np.asarray(distances[probes.comparable(gallery) & (probes.people[:, None] != gallery.people)])
