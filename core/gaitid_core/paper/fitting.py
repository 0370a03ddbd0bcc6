"""Learn the scaling, the selections and the distance scales from labelled cycles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from gaitid_core.contexts import PAPER_CONTEXTS
from gaitid_core.paper.model import PaperModel
from gaitid_core.paper.selection import select_features, teaching_probes
from gaitid_core.paper.table import CycleTable, PaperSample

MIN_TEACHERS = 10  # a selection learned from fewer people suits only them
_MAX_PEOPLE = 120
_REFIT_CYCLES = 1200
_PRIOR_CYCLES = 6000
_MAX_GLOBAL_CYCLES = 2000
_SCALE_CYCLES = 300
_TRIMMED_PERCENT = 1.0  # one tracking glitch must not set a feature's range


def fit_paper(samples: Sequence[PaperSample], prior: PaperModel | None) -> PaperModel:
    """Whatever the samples cannot teach stays as in `prior`.

    A refit reads a bounded number of cycles. With no prior, which is how priors are made, it reads more.
    """
    model = prior or PaperModel.blank()
    table = _subsample(samples, model.context_count, _REFIT_CYCLES if prior else _PRIOR_CYCLES)
    if not len(table):
        return model
    if not model.teachers.any():
        model = replace(model, ranges=_ranges(table, _TRIMMED_PERCENT))
    return _measure_scales(_select(model, table, MIN_TEACHERS), table, model)


def fit_as_published(samples: Sequence[PaperSample]) -> PaperModel:
    """Five contexts, plain min-max scaling, no prior and no distance scales."""
    blank = PaperModel.blank(len(PAPER_CONTEXTS))
    table = _subsample(samples, blank.context_count, _PRIOR_CYCLES)
    return _select(replace(blank, ranges=_ranges(table, 0.0), as_published=True), table, min_teachers=2)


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


def _ranges(table: CycleTable, trimmed: float) -> NDArray[np.float32]:
    """Taken within each sensor model, since the gap between the models says nothing about people."""
    sensors, counts = np.unique(table.sensors, return_counts=True)
    ends = [
        np.percentile(table.features[table.sensors == each], [trimmed, 100 - trimmed], 0) for each in sensors
    ]
    ranges = np.average([high - low for low, high in ends], axis=0, weights=counts)
    return np.where(ranges > 0, ranges, 1).astype(np.float32)


def _select(model: PaperModel, table: CycleTable, min_teachers: int) -> PaperModel:
    def learn(probes: CycleTable, gallery: CycleTable) -> tuple[NDArray[np.bool_] | None, int]:
        probes = teaching_probes(probes, gallery)
        people = len(np.unique(probes.people))
        return select_features(probes, gallery, model.ranges) if people >= min_teachers else None, people

    selections, teachers = model.selections.copy(), model.teachers.copy()
    everywhere, _ = learn(table[:_MAX_GLOBAL_CYCLES], table[:_MAX_GLOBAL_CYCLES])
    if everywhere is None:
        return model
    selections[teachers == 0] = everywhere
    for pair in product(np.unique(table.contexts), repeat=2):
        selection, people = learn(table[table.contexts == pair[0]], table[table.contexts == pair[1]])
        if selection is not None:
            selections[pair], teachers[pair] = selection, people
    return replace(model, global_selection=everywhere, selections=selections, teachers=teachers)


def _measure_scales(model: PaperModel, table: CycleTable, prior: PaperModel) -> PaperModel:
    """Needs only different people, so it works for pairs in which nobody has walked both ways."""
    centres, spreads = model.centres.copy(), model.spreads.copy()
    views = [table[table.contexts == context][:_SCALE_CYCLES] for context in range(model.context_count)]
    enough = [len(np.unique(view.people)) >= MIN_TEACHERS for view in views]
    stale = (model.selections != prior.selections).any(axis=2) | (prior.centres == 0)
    pooled = table[:_SCALE_CYCLES]
    for probe, gallery in product(range(model.context_count), repeat=2):
        weights = model.selections[probe, gallery] / model.ranges
        distances = np.empty(0)
        if enough[probe] and enough[gallery]:
            distances = _impostor_distances(views[probe], views[gallery], weights)
        if not distances.size and stale[probe, gallery]:
            distances = _impostor_distances(pooled, pooled, weights)
        if distances.size and (spread := distances.std()) > 0:
            centres[probe, gallery], spreads[probe, gallery] = distances.mean(), spread
    return replace(model, centres=centres, spreads=spreads)


def _impostor_distances(
    probes: CycleTable, gallery: CycleTable, weights: NDArray[np.float32]
) -> NDArray[np.float64]:
    used = weights > 0
    distances = cdist(*((table.features * weights)[:, used] for table in (probes, gallery)), "cityblock")
    return np.asarray(distances[probes.comparable(gallery) & (probes.people[:, None] != gallery.people)])
