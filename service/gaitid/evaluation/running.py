"""Runs every experiment on one data set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gaitid.evaluation.closed_set import Confusion, Result, confusions, run_fold, tabulate
from gaitid.evaluation.data import CannotEvaluate, Clip, DataSet, Progress, Unusable, silently
from gaitid.evaluation.folds import FOLDS, Fold, deal, fit_fold, fit_on_everything, shuffle_labels
from gaitid.evaluation.intervals import Bootstrap
from gaitid.evaluation.open_set import OpenSetResult, measure_open_set
from gaitid.evaluation.ranking import Cover, Trial, applies
from gaitid.evaluation.turning import TurningResult, rank_turning_cycles
from gaitid.evaluation.views import GridCell, Selection, context_grid, selections
from gaitid_core.results import DEFAULT_STRANGER_RATE, Method

MAX_PROBES, MAX_SHUFFLED_PROBES = 3000, 600
_FEW_PEOPLE = 10
_HELD_OUT = (
    f"Models are fitted inside {FOLDS} folds of whole walks, starting from the shipped prior as a site's do. "
    "A probe's own walk, from any sensor, is in neither its gallery nor its fit."
)
_AS_PUBLISHED = (
    "As published, which flatters the results in three ways. Features are selected on all samples, the "
    "probes included. Only the probe itself leaves the gallery, so other cycles of its walk may be its "
    "neighbours. Equation 8's plain sum rewards a person for each missing context, and on sparse and single "
    "cover that is the right person. The open-set figures and the grid of views still use held-out folds."
)
_SHUFFLED = (
    "Sparse and single cover can give the person away, as the only one who lacks contexts. The shuffled "
    "figure is what a method scores when walks are given to people at random: only the excess is recognition."
)


@dataclass(frozen=True, slots=True)
class NotApplicable:
    method: Method
    cover: Cover
    reason: str


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Rates run from 0 to 1."""

    data: str
    people: int
    recordings: int
    as_published: bool
    seed: int
    results: list[Result]
    not_applicable: list[NotApplicable]
    open_set: list[OpenSetResult]
    turning: list[TurningResult]
    grid: list[GridCell]
    selections: list[Selection]
    confusions: list[Confusion]
    unusable: list[Unusable]
    notes: list[str]

    def result(self, method: Method | str, cover: Cover | str) -> Result | None:
        """None where the pair is not applicable."""
        cell = Method(method), Cover(cover)
        return next((result for result in self.results if (result.method, result.cover) == cell), None)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def evaluate(
    data: DataSet,
    *,
    as_published: bool = False,
    seed: int = 0,
    stranger_rate: float = DEFAULT_STRANGER_RATE,
    progress: Progress = silently,
) -> Evaluation:
    """The same data and seed give the same figures."""
    _check(data)
    random = np.random.default_rng(seed)
    bootstrap = Bootstrap(sorted({*data.people, *(file.person for file in data.unusable)}), random)
    held_out = [fit_fold(*split) for split in progress(deal(data.recordings, random), "Fitting the folds")]
    folds = [fit_on_everything(data.recordings)] if as_published else held_out
    trials = _trials(folds, MAX_PROBES, random, progress, "Ranking cycles")
    if not trials:
        raise CannotEvaluate(
            "nobody has whole gait cycles in two walks seen by the same sensor model: record longer walks"
        )
    results = tabulate(
        trials, _shuffled(data.recordings, as_published, random, progress), len(data.people), bootstrap
    )
    return Evaluation(
        data=data.name,
        people=len(data.people),
        recordings=len(data.recordings),
        as_published=as_published,
        seed=seed,
        results=results,
        not_applicable=_not_applicable(results),
        open_set=measure_open_set(data, stranger_rate, bootstrap, random, progress),
        turning=rank_turning_cycles(data, as_published, random),
        grid=context_grid(held_out, random, progress),
        selections=selections(folds),
        confusions=confusions(trials),
        unusable=list(data.unusable),
        notes=[*data.notes, *_caveats(data), _AS_PUBLISHED if as_published else _HELD_OUT, _SHUFFLED],
    )


def _walk_counts(data: DataSet) -> Counter[str]:
    return Counter(person for person, _ in {clip.key for clip in data.recordings})


def _check(data: DataSet) -> None:
    walks = _walk_counts(data)
    failed = ""
    if data.unusable:
        first = data.unusable[0]
        failed = f" ({len(data.unusable)} files were unusable, such as {first.file}: {first.cause})"
    if len(walks) < 2:
        raise CannotEvaluate(
            f"an evaluation needs walks of at least 2 people, and there are {len(walks)}{failed}"
        )
    if max(walks.values()) < 2:
        raise CannotEvaluate(f"nobody has a second walk, and a walk is never compared with itself{failed}")


def _caveats(data: DataSet) -> list[str]:
    walks, notes = _walk_counts(data), []
    if data.unusable:
        notes.append(f"{len(data.unusable)} of the files were unusable and count as failures to acquire.")
    if once := sum(count == 1 for count in walks.values()):
        notes.append(f"{once} of the people have only one walk: they are in the gallery but never a probe.")
    seen = Counter(model for model, _ in {(clip.walk.sensor_model, clip.person) for clip in data.recordings})
    if min(seen.values()) < len(walks):
        counts = " and ".join(f"{model} saw {count}" for model, count in sorted(seen.items()))
        notes.append(
            f"Of {len(walks)} people, {counts}. The sensor model alone tells those groups apart, "
            "so chance is higher than stated and the figures flatter: evaluate each model's files apart."
        )
    if len(walks) < _FEW_PEOPLE:
        notes.append(
            f"With {len(walks)} people the intervals are rough, and a larger gallery will be harder."
        )
    return notes


def _trials(
    folds: Sequence[Fold], limit: int, random: np.random.Generator, progress: Progress, label: str
) -> list[Trial]:
    return [trial for fold in progress(folds, label) for trial in run_fold(fold, limit // len(folds), random)]


def _shuffled(
    clips: Sequence[Clip], as_published: bool, random: np.random.Generator, progress: Progress
) -> list[Trial]:
    """The whole of Experiment 1 again, fitting included."""
    clips = shuffle_labels(clips, random)
    if as_published:
        folds = [fit_on_everything(clips)]
    else:
        folds = [fit_fold(*split) for split in progress(deal(clips, random), "Fitting shuffled labels")]
    return _trials(folds, MAX_SHUFFLED_PROBES, random, progress, "Ranking shuffled labels")


def _not_applicable(results: Sequence[Result]) -> list[NotApplicable]:
    measured = {(result.method, result.cover) for result in results}
    return [
        NotApplicable(
            method,
            cover,
            "nobody has another walk in another context"
            if applies(method, cover)
            else "the method needs the person enrolled in the probe's context",
        )
        for cover in Cover
        for method in Method
        if (method, cover) not in measured
    ]
