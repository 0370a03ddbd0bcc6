"""Each data set as a new site: under a prior and a calibration that were fitted without it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy.outcomes import Outcome
from gaitid.evaluation.data import enrollments
from gaitid.training.corpus import Take
from gaitid.training.rehearsal import looks_at
from gaitid.training.staging import Cover, Visit, stages
from gaitid_core.deciding import weigh
from gaitid_core.gallery import Gallery
from gaitid_core.model import Model, fit_model
from gaitid_core.results import DEFAULT_STRANGER_RATE

DRAWS = {1: 12, 3: 8, 8: 4, 30: 2, 100: 2}  # by the size of the gallery


@dataclass(frozen=True, slots=True)
class Meeting:
    enrolled: int
    cover: Cover
    kind: str
    outcome: Outcome


def meetings(takes: Sequence[Take], prior: Model) -> Iterator[Meeting]:
    """`takes` come from one site."""
    people = len({take.person for take in takes})
    sizes = [size for size, draws in DRAWS.items() if size < people for _ in range(draws)]
    for stage in stages(takes, np.random.default_rng(0), sizes):
        enrolled = enrollments(stage.enrolled)
        gallery = Gallery(fit_model(enrolled, prior), enrolled)
        for visit in stage.visits if enrolled else ():
            yield Meeting(stage.size, stage.cover, visit.kind, _outcome(visit, gallery))


def _outcome(visit: Visit, gallery: Gallery) -> Outcome:
    last = gallery.judge(visit.walk)
    names = {last.person_id} | {
        weigh(gallery.rank(so_far), len(gallery), seconds, DEFAULT_STRANGER_RATE, final=False).person_id
        for seconds, so_far in looks_at(visit.walk)[:-1]
    }
    return Outcome(
        visit.person,
        visit.person not in gallery,
        last.candidates[0].person_id if last.candidates else None,
        last.confidence,
        frozenset(filter(None, [last.person_id])),
        frozenset(filter(None, names)),
    )
