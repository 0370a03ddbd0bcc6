"""Scores people whom the prior has not seen, so that the calibration learns what scores are worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid.evaluation.data import Progress, enrollments, silently
from gaitid.training.corpus import Take, statistics_of
from gaitid.training.staging import Stage, stages
from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.centring import centring
from gaitid_core.bayes.fitting import fit_site
from gaitid_core.bayes.spaces import Spaces
from gaitid_core.bayes.statistics import Statistics
from gaitid_core.bayes.templates import probe_of, templates_of
from gaitid_core.deciding import MIN_SECONDS
from gaitid_core.gait.marks import END_TIME, GLIMPSE, KIND, START, WHEN
from gaitid_core.model import by_person
from gaitid_core.walks import Walk

FOLDS = 3
MAX_LOOKS = 8  # at one visit


class Look(NamedTuple):
    seconds: float  # of walking so far
    pairs: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Trial:
    """One walker passing one gallery."""

    site: str
    familiar: bool  # whether the prior saw other people at this site
    cover: str
    person: str
    kind: str
    enrolled: int
    truth: int  # the walker's place in the gallery, or -1 for a stranger
    looks: list[Look]


def rehearse(takes: Sequence[Take], progress: Progress = silently, seed: int = 0) -> list[Trial]:
    """Holds out each third of the people in turn, then each site."""
    random = np.random.default_rng(seed)
    sites = sorted({take.site for take in takes})
    rounds = [(True, people) for people in _folds(takes, sites, random)]
    rounds += [
        (False, {take.person for take in takes if take.site == site}) for site in sites if len(sites) > 1
    ]
    trials: list[Trial] = []
    for familiar, held_out in progress(rounds, "Rehearsing"):
        prior = statistics_of(take for take in takes if take.person not in held_out)
        for site in sites:
            own = [take for take in takes if take.site == site and take.person in held_out]
            for stage in stages(own, random) if own else ():
                trials += _play(stage, prior, site, familiar)
    return trials


def _folds(takes: Sequence[Take], sites: list[str], random: np.random.Generator) -> list[set[str]]:
    folds: list[set[str]] = [set() for _ in range(FOLDS)]
    for site in sites:
        people = random.permutation(sorted({take.person for take in takes if take.site == site})).tolist()
        size = -(-len(people) // FOLDS)
        for place in range(FOLDS * size):
            folds[place // size].add(people[place % len(people)])
    return folds


def _play(stage: Stage, prior: Statistics, site: str, familiar: bool) -> Iterator[Trial]:
    people = by_person(enrollments(stage.enrolled))
    if not people:
        return
    statistics = Statistics(
        prior.prior, fit_site(prior.prior, [one for own in people.values() for one in own])
    )
    middle = centring(statistics, statistics.site)
    templates = [templates_of([one.walk for one in own], middle) for own in people.values()]
    spaces, places = Spaces(statistics), {person: place for place, person in enumerate(people)}
    blocks = {False: Block(templates, spaces, middle, lean=False)}
    for person, kind, walk in stage.visits:
        looks = []
        for seconds, so_far in looks_at(walk):
            probe = probe_of(so_far, middle)
            if probe.lean not in blocks:
                blocks[probe.lean] = Block(templates, spaces, middle, probe.lean)
            block = blocks[probe.lean]
            looks.append(Look(seconds, block.pairs(probe, block.everyone).astype(np.float32)))
        if looks:
            yield Trial(site, familiar, stage.cover, person, kind, len(people), places.get(person, -1), looks)


def looks_at(walk: Walk) -> list[tuple[float, Walk]]:
    """The walk as it stood at the hops at which it could have been named."""
    ends = np.flatnonzero(np.diff(walk.marks[:, WHEN], append=np.inf)) + 1
    chosen = np.unique(np.rint(np.geomspace(1, len(ends), 2 * MAX_LOOKS)).astype(int) - 1)
    seconds = np.cumsum((walk.marks[:, END_TIME] - walk.marks[:, START]) * (walk.marks[:, KIND] == GLIMPSE))
    return [(seconds[end - 1], walk[:end]) for end in ends[chosen] if seconds[end - 1] >= MIN_SECONDS]
