"""Experiment 1: Table 1 with its CMC curves, and who is taken for whom."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaitid.evaluation.data import at_most
from gaitid.evaluation.folds import Fold
from gaitid.evaluation.intervals import Bootstrap
from gaitid.evaluation.ranking import MAX_RANK, Cover, Trial, rank_cycles
from gaitid_core.results import Method

_CONFUSIONS = 10


@dataclass(frozen=True, slots=True)
class Result:
    method: Method
    cover: Cover
    rank1: float
    rank1_interval: tuple[float, float]
    cmc: list[float]  # the share of probes whose person is among the first 1, 2, ... candidates
    shuffled_rank1: float | None  # with walks given to people at random: what the protocol alone gives away
    probes: int
    gallery_cycles: int  # the median over the probes


@dataclass(frozen=True, slots=True)
class Confusion:
    person: str
    taken_for: str
    times: int
    probes: int


def run_fold(fold: Fold, limit: int, random: np.random.Generator) -> list[Trial]:
    """The gallery is everything but the probe's own walk, and the model has seen only the fold's training."""
    gallery = list(dict.fromkeys([*fold.training, *fold.held_out]))
    probes = at_most([cycle for clip in fold.held_out for cycle in clip.separate_cycles()], limit, random)
    return rank_cycles(fold.model, gallery, probes, random)


def tabulate(
    trials: Sequence[Trial], shuffled: Sequence[Trial], people: int, bootstrap: Bootstrap
) -> list[Result]:
    """A row for each method and cover that had probes."""
    real, by_chance = by_cell(trials), by_cell(shuffled)
    results = []
    for cell in ((method, cover) for cover in Cover for method in Method if (method, cover) in real):
        ranks = np.array([trial.rank for trial in real[cell]])
        rank1 = bootstrap.rate([trial.question.probe.person for trial in real[cell]], ranks == 1)
        results.append(
            Result(
                *cell,
                rank1=rank1.value,
                rank1_interval=(rank1.low, rank1.high),
                cmc=[float(np.mean(ranks <= rank)) for rank in range(1, min(people, MAX_RANK) + 1)],
                shuffled_rank1=float(np.mean([t.rank == 1 for t in by_chance[cell]]))
                if cell in by_chance
                else None,
                probes=len(ranks),
                gallery_cycles=int(
                    np.median([trial.question.gallery_cycles[cell[1]] for trial in real[cell]])
                ),
            )
        )
    return results


def by_cell(trials: Sequence[Trial]) -> dict[tuple[Method, Cover], list[Trial]]:
    cells = defaultdict(list)
    for trial in trials:
        cells[trial.method, trial.cover].append(trial)
    return dict(cells)


def confusions(trials: Sequence[Trial]) -> list[Confusion]:
    """The default method's commonest mistakes on full cover."""
    answers = [
        (t.question.probe.person, t.first) for t in by_cell(trials).get((Method.BAYESIAN, Cover.FULL), [])
    ]
    probes = Counter(person for person, _ in answers)
    mistakes = Counter((person, first) for person, first in answers if first and first != person)
    return [Confusion(*pair, times, probes[pair[0]]) for pair, times in mistakes.most_common(_CONFUSIONS)]
