"""The five methods. They share one distance and differ in the features and the contexts that they use."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.contexts import CONTEXT_HEADINGS, angle_between
from gaitid_core.cycles import Cycles
from gaitid_core.joints import SensorModel
from gaitid_core.paper.kernels import nearest_by_context
from gaitid_core.paper.model import PaperModel
from gaitid_core.paper.table import CycleTable, PaperSample
from gaitid_core.results import Method

_CONTEXT_UNAWARE = (Method.NO_SELECTION, Method.GLOBAL_SELECTION)
_FLOOR = 1e-6  # keeps the logarithm finite for a cycle that was itself enrolled
_SAME_VIEW_WEIGHT = 4  # how many cycles from other views one from the probe's own is worth
_COMPARISONS_AT_ONCE = 1 << 22  # bounds memory for a long pass against a large gallery


class Nearest(NamedTuple):
    """Both of shape (probes, people, contexts). A count of zero takes a person out of a context."""

    distances: NDArray[np.float32]
    counts: NDArray[np.int32]


class PaperIndex:
    """An immutable gallery of cycles. Cycles from different sensor models are never compared."""

    def __init__(self, model: PaperModel, samples: Sequence[PaperSample]) -> None:
        self.model = model
        self.person_ids = tuple(dict.fromkeys(sample.person_id for sample in samples))
        self.table = CycleTable.from_samples(samples, model.context_count)

    def score(self, cycles: Cycles, sensor_model: SensorModel, method: Method) -> NDArray[np.float64]:
        """A score for each of `person_ids`, averaged over the cycles; -inf for whoever cannot be scored."""
        probes = CycleTable.from_samples(
            [PaperSample("", "", sensor_model, cycles)], self.model.context_count
        )
        probes = replace(probes, walks=np.full(len(probes), -1))
        total, count = np.zeros((2, len(self.person_ids)))
        for part in self.batches(probes):
            scores = self.fuse(self.nearest(part, method), part, method)
            scored = np.isfinite(scores)
            total += scores.sum(axis=0, where=scored)
            count += scored.sum(axis=0)
        return np.divide(total, count, out=np.full_like(total, -np.inf), where=count > 0)

    def batches(self, probes: CycleTable) -> list[CycleTable]:
        """`probes` in parts small enough for `nearest`."""
        size = 1 + _COMPARISONS_AT_ONCE // (
            1 + len(self.table) + len(self.person_ids) * self.model.context_count
        )
        return [probes[start : start + size] for start in range(0, len(probes), size)]

    def nearest(self, probes: CycleTable, method: Method) -> Nearest:
        """A probe is never compared with its own walk.

        Distances that will be fused become log ratios to their pair's scale.
        """
        model, table = self.model, self.table
        pairs = _pairs(model, method)
        selections = model.selections[pairs]
        if method in _CONTEXT_UNAWARE:
            selection = model.global_selection | (method == Method.NO_SELECTION)
            selections = np.broadcast_to(selection.astype(np.float32), selections.shape)
        distances, counts = nearest_by_context(
            probes.features,
            probes.contexts,
            probes.comparable(table),
            table.features,
            table.contexts,
            table.people,
            np.ascontiguousarray(selections / model.units, dtype=np.float32),
            len(self.person_ids),
        )
        if method not in _CONTEXT_UNAWARE and not model.as_published:
            distances = np.log(distances / model.scales[pairs][probes.contexts, None] + _FLOOR)
        return Nearest(distances, counts)

    def fuse(self, nearest: Nearest, probes: CycleTable, method: Method) -> NDArray[np.float64]:
        """Equation 8, negated so that higher is better. Shape (probes, people)."""
        distances, counts = nearest
        present = counts > 0
        if method in _CONTEXT_UNAWARE:
            return np.asarray(-distances.min(axis=2, where=present, initial=np.inf), dtype=np.float64)
        if method != Method.CROSS_CONTEXT:
            shares = _closest_contexts(probes, self.model.context_count, method)[:, None] * present
        elif self.model.as_published:
            shares = present.astype(np.float64)
        else:
            # Weighting by cycles keeps one stray cycle, caught in a turn, from outvoting whole walks.
            same_view = np.eye(self.model.context_count)[probes.contexts, None]
            shares = counts * (1 + (_SAME_VIEW_WEIGHT - 1) * same_view)
        total, share = (np.where(present, distances, 0) * shares).sum(axis=2), shares.sum(axis=2)
        # A plain sum rewards a person for every context that they are missing from.
        plain = self.model.as_published and method == Method.CROSS_CONTEXT
        scores = np.full(total.shape, -np.inf)
        np.divide(-total, 1 if plain else share, out=scores, where=share > 0)
        return scores


def _pairs(model: PaperModel, method: Method) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Whose selection serves each pair: its own, or that of the gallery context's own classifier."""
    contexts = np.arange(model.context_count)
    probe, gallery = np.meshgrid(contexts, contexts, indexing="ij")
    return (probe if method == Method.CROSS_CONTEXT else gallery), gallery


def _closest_contexts(probes: CycleTable, context_count: int, method: Method) -> NDArray[np.float64]:
    """How much each gallery context counts for each probe."""
    if method == Method.ONE_CONTEXT:
        return np.eye(context_count)[probes.contexts]
    if method != Method.TWO_CONTEXT:
        raise ValueError(f"{method} is not one of the paper's methods")
    gaps = angle_between(probes.headings[:, None], CONTEXT_HEADINGS[:context_count])
    closest = np.argsort(gaps, axis=1, kind="stable")[:, :2]
    two = np.take_along_axis(gaps, closest, axis=1)
    shares = np.zeros_like(gaps)
    np.put_along_axis(shares, closest, two[:, ::-1] / two.sum(axis=1, keepdims=True), axis=1)
    return shares
