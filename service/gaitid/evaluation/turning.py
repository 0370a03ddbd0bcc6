"""Experiment 2: cycles during which the walker turns, against a gallery of straight walks."""

from dataclasses import dataclass

import numpy as np

from gaitid.evaluation.closed_set import by_cell
from gaitid.evaluation.data import Clip, DataSet, at_most
from gaitid.evaluation.folds import fit_fold, fit_on_everything
from gaitid.evaluation.ranking import Cover, rank_cycles
from gaitid_core.contexts import angle_between
from gaitid_core.gait.marks import GLIMPSE, HEADING, KIND
from gaitid_core.results import Method

MIN_TURN_DEGREES = 20  # between the first and last half seconds of a cycle
_MAX_PROBES = 200
# The paper's "no context" and its three covers, then the default method on the same three.
CASES = (
    (Method.NO_SELECTION, Cover.FULL),
    *((method, cover) for method in (Method.CROSS_CONTEXT, Method.BAYESIAN) for cover in Cover),
)


@dataclass(frozen=True, slots=True)
class TurningResult:
    method: Method
    cover: Cover
    mean_rank: float
    rank_deviation: float
    ranks: dict[str, list[int]]  # each cycle's, by person


def rank_turning_cycles(
    data: DataSet, as_published: bool, random: np.random.Generator
) -> list[TurningResult]:
    """As in the paper, a cycle counts only if it heads a way that the straight walks cover."""
    cycles = [
        cycle for clip in data.circles or data.recordings for cycle in clip.separate_cycles() if _turns(cycle)
    ]
    turned = {cycle.key for cycle in cycles}
    straight = [clip for clip in data.recordings if clip.key not in turned and len(clip.walk.cycles)]
    covered = {context for clip in straight for context in clip.walk.cycles.contexts}
    probes = at_most(
        [cycle for cycle in cycles if cycle.walk.cycles.contexts[0] in covered], _MAX_PROBES, random
    )
    if not probes or len({clip.person for clip in straight}) < 2:
        return []
    fold = fit_on_everything(straight) if as_published else fit_fold(straight, ())
    cells = by_cell(rank_cycles(fold.model, straight, probes, random))
    results = []
    for case in (case for case in CASES if case in cells):
        ranks: dict[str, list[int]] = {}
        for trial in cells[case]:
            ranks.setdefault(trial.question.probe.person, []).append(trial.rank)
        every = [trial.rank for trial in cells[case]]
        results.append(TurningResult(*case, float(np.mean(every)), float(np.std(every)), ranks))
    return results


def _turns(cycle: Clip) -> bool:
    headings = cycle.walk.marks[cycle.walk.marks[:, KIND] == GLIMPSE, HEADING]
    return len(headings) > 1 and bool(angle_between(headings[0], headings[-1]) >= MIN_TURN_DEGREES)
