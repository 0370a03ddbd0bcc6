"""Identification with strangers, in the terms of ISO/IEC 19795-1.

FPIR is the share of strangers' passes that are given a name. FNIR is the share of enrolled people's passes
that are not given their own. Passes that cannot be measured are failures to acquire, counted apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaitid.evaluation.data import Clip, DataSet, Progress, at_most, enrollments
from gaitid.evaluation.folds import FOLDS, deal, fit_fold
from gaitid.evaluation.intervals import Bootstrap, Rate
from gaitid_core.gait.marks import START
from gaitid_core.gallery import Gallery
from gaitid_core.results import Method

PASS_SECONDS = 2.5  # about what a fixed sensor sees of a passer-by
FPIR_LEVELS = (0.01, 0.1)
_MIN_PASS_WALKING = 1.5
_MAX_PASSES = 700  # of each kind in each fold
_CURVE_POINTS = 200


@dataclass(frozen=True, slots=True)
class OperatingPoint:
    fpir: float
    fnir: Rate


@dataclass(frozen=True, slots=True)
class Decisions:
    """At the threshold that the service chose beforehand."""

    stranger_rate: float
    fpir: Rate
    fnir: Rate
    named_wrong: Rate


@dataclass(frozen=True, slots=True)
class OpenSetResult:
    method: Method
    gallery_size: int  # people; the median over the folds
    failure_to_acquire: Rate
    fnir_at: list[OperatingPoint]  # at thresholds chosen with hindsight
    decisions: Decisions | None  # the paper's methods have no threshold
    fpir: list[float]
    fnir: list[float]


@dataclass(frozen=True, slots=True)
class _Search:
    person: str
    mated: bool
    right: bool
    margin: float


def measure_open_set(
    data: DataSet, stranger_rate: float, bootstrap: Bootstrap, random: np.random.Generator, progress: Progress
) -> list[OpenSetResult]:
    """In each fold a third of the people are strangers, whom neither the gallery nor the fit has seen."""
    people = data.people
    groups = dict(zip(people, random.permutation(len(people)) % FOLDS, strict=True))
    searches: dict[Method, list[_Search]] = {method: [] for method in Method}
    sizes = []
    for number, (training, held_out) in enumerate(
        progress(deal(data.recordings, random), "Meeting strangers")
    ):
        known = [clip for clip in training if groups[clip.person] != number]
        gallery = Gallery(fit_fold(known, ()).model, enrollments(known))
        sizes.append(len(gallery))
        mates = [clip for clip in held_out if clip.person in gallery]
        strangers = [clip for clip in data.recordings if groups[clip.person] == number]
        for clips in (mates, strangers) if len(gallery) else ():
            for probe in at_most(_passes(clips), _MAX_PASSES, random):
                for method in (method for method in Method if _acquired(probe, method)):
                    verdict = gallery.judge(probe.walk, method, stranger_rate)
                    right = bool(verdict.candidates) and verdict.candidates[0].person_id == probe.person
                    searches[method].append(_Search(probe.person, clips is mates, right, verdict.margin))
    attempts = _passes(data.recordings)
    walkers = [attempt.person for attempt in attempts] + [file.person for file in data.unusable]
    results = []
    for method, found in searches.items():
        mated, unmated = ([search for search in found if search.mated == kind] for kind in (True, False))
        if mated and unmated:
            failures = [not _acquired(attempt, method) for attempt in attempts] + [True] * len(data.unusable)
            results.append(
                OpenSetResult(
                    method,
                    int(np.median(sizes)),
                    bootstrap.rate(walkers, failures),
                    [_fnir_at(level, mated, unmated, bootstrap) for level in FPIR_LEVELS],
                    _decisions(stranger_rate, mated, unmated, bootstrap)
                    if method == Method.BAYESIAN
                    else None,
                    *_curve(mated, unmated),
                )
            )
    return results


def _passes(clips: Sequence[Clip]) -> list[Clip]:
    """A long recording is cut up, since it would give far more evidence than anyone passing by."""
    passes = []
    for clip in clips:
        start = clip.walk.marks[:, START].min()
        if clip.walk.seconds < 2 * PASS_SECONDS:
            passes.append(clip)
            continue
        slots = np.unique((clip.walk.marks[:, START] - start) // PASS_SECONDS) * PASS_SECONDS + start
        parts = (clip.walk.between(begin, begin + PASS_SECONDS) for begin in slots)
        passes += [replace(clip, walk=part) for part in parts if part.seconds >= _MIN_PASS_WALKING]
    return passes


def _acquired(probe: Clip, method: Method) -> bool:
    return method == Method.BAYESIAN or len(probe.walk.cycles) > 0


def _people(searches: Sequence[_Search]) -> list[str]:
    return [search.person for search in searches]


def _own_margins(mated: Sequence[_Search]) -> list[float]:
    """No threshold rescues a pass whose first candidate is someone else."""
    return [search.margin if search.right else -np.inf for search in mated]


def _fnir_at(
    fpir: float, mated: list[_Search], unmated: list[_Search], bootstrap: Bootstrap
) -> OperatingPoint:
    """The threshold is found anew in each resample, since it is as uncertain as the rate."""
    unmated = sorted(unmated, key=lambda search: -search.margin)
    named = bootstrap.weights(_people(unmated)).cumsum(axis=1)
    too_many = (named > fpir * named[:, -1:]).argmax(axis=1)
    thresholds = np.array([search.margin for search in unmated])[too_many]
    return OperatingPoint(
        fpir, bootstrap.rate(_people(mated), np.array(_own_margins(mated)) <= thresholds[:, None])
    )


def _decisions(
    stranger_rate: float, mated: list[_Search], unmated: list[_Search], bootstrap: Bootstrap
) -> Decisions:
    return Decisions(
        stranger_rate,
        fpir=bootstrap.rate(_people(unmated), [search.margin >= 0 for search in unmated]),
        fnir=bootstrap.rate(_people(mated), [margin < 0 for margin in _own_margins(mated)]),
        named_wrong=bootstrap.rate(
            _people(mated), [search.margin >= 0 and not search.right for search in mated]
        ),
    )


def _curve(mated: list[_Search], unmated: list[_Search]) -> tuple[list[float], list[float]]:
    """FPIR and FNIR as the threshold falls, with the most points where few strangers are named."""
    margins = np.append(np.sort([search.margin for search in unmated])[::-1], -np.inf)
    thresholds = margins[
        np.unique(np.geomspace(1, len(margins), _CURVE_POINTS).round().astype(int)) - 1, None
    ]
    return (margins[:-1] > thresholds).mean(axis=1).tolist(), (
        np.array(_own_margins(mated)) <= thresholds
    ).mean(axis=1).tolist()
