"""From recordings to a prior, and from that to the files that ship."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaitid.evaluation.data import CannotEvaluate, Progress, enrollments, silently
from gaitid.training.bars import fit_bars
from gaitid.training.calibrating import fit_scores
from gaitid.training.corpus import Take, statistics_of
from gaitid.training.rehearsal import rehearse
from gaitid_core.model import PRIOR_PATH, Model, paper_samples
from gaitid_core.paper import SHIPPED_PATH, fit_paper

MIN_PEOPLE = 20


def build_prior(takes: Sequence[Take], progress: Progress = silently) -> Model:
    if (people := len({take.person for take in takes})) < MIN_PEOPLE:
        raise CannotEvaluate(f"a prior needs usable walks of {MIN_PEOPLE} people, and there are {people}")
    trials = rehearse(takes, progress)
    scores = fit_scores(trials[::2])  # neighbouring trials are much alike
    calibration = np.concatenate([scores, fit_bars(trials, scores)[None]])
    usual = enrollments(take.clip for take in takes if take.usual_gait)
    return Model(statistics_of(takes), calibration, fit_paper(paper_samples(usual), None))


def write_prior(model: Model, package: Path) -> list[Path]:
    """Writes into a folder laid out as the `gaitid_core` package."""
    prior, paper = (package / path.relative_to(PRIOR_PATH.parent) for path in (PRIOR_PATH, SHIPPED_PATH))
    paper.parent.mkdir(parents=True, exist_ok=True)
    prior.write_bytes(model.prior_bytes())
    np.savez_compressed(paper, allow_pickle=False, **model.paper.to_arrays())
    return [prior, paper]
