"""A model: population statistics for every method. It holds no one's template."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaitid_core.arrays import pack, under, unpack, within
from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.centring import Centring, centring, locate
from gaitid_core.bayes.fitting import fit_site
from gaitid_core.bayes.kernels.scoring import HOW, fuse
from gaitid_core.bayes.kernels.shapes import NEAR
from gaitid_core.bayes.samples import tabulate
from gaitid_core.bayes.spaces import Spaces
from gaitid_core.bayes.statistics import Statistics, layer_from_arrays, layer_to_arrays
from gaitid_core.bayes.templates import Templates, probe_of, templates_of
from gaitid_core.paper import PaperModel, PaperSample, fit_paper
from gaitid_core.walks import FEATURE_VERSION, Enrollment, Walk

PRIOR_PATH = Path(__file__).with_name("prior.npz")
PRIOR_VERSION = f"prior 1, features {FEATURE_VERSION}"
MAX_FITTED_PEOPLE, MAX_FITTED_WALKS, MAX_FITTED_WINDOWS = 250, 8, 80
UNLIKE = -3.0  # log likelihood ratio below which two walks are taken to be of different people


@dataclass(frozen=True, eq=False)
class Model:
    statistics: Statistics
    calibration: NDArray[np.float64]
    paper: PaperModel
    outliers: frozenset[str] = field(default=frozenset())  # enrollments left out of the fit

    @staticmethod
    @cache
    def shipped() -> "Model":
        arrays = unpack(PRIOR_PATH.read_bytes(), PRIOR_VERSION, "prior")
        return Model(
            Statistics(layer_from_arrays(within("layer", arrays))),
            arrays["calibration"],
            PaperModel.shipped(),
        )

    def prior_bytes(self) -> bytes:
        """What `shipped` reads."""
        arrays = under("layer", layer_to_arrays(self.statistics.prior)) | {"calibration": self.calibration}
        return pack(arrays, PRIOR_VERSION, compressed=True)

    @staticmethod
    def from_bytes(data: bytes) -> "Model":
        arrays, prior = unpack(data, _model_version(), "model"), Model.shipped()
        statistics = Statistics(prior.statistics.prior, layer_from_arrays(within("site", arrays)))
        return Model(statistics, prior.calibration, PaperModel.from_arrays(within("paper", arrays)))

    def to_bytes(self) -> bytes:
        """Only what the site adds to the shipped prior."""
        site = under("site", layer_to_arrays(self.statistics.site))
        return pack(site | under("paper", self.paper.to_arrays()), _model_version())

    @cached_property
    def spaces(self) -> Spaces:
        return Spaces(self.statistics)

    @cached_property
    def centring(self) -> Centring:
        return centring(self.statistics, self.statistics.site)

    def centred_on(self, enrollments: Sequence[Enrollment]) -> Centring:
        return centring(self.statistics, locate(tabulate(enrollments)))

    def likeness(self, walk: Walk, templates: Templates, middle: Centring) -> float | None:
        """The log likelihood ratio that the walker is the templates' person, if their views are alike."""
        probe = probe_of(walk, middle)
        block = Block([templates], self.spaces, middle, probe.lean)
        pairs = block.pairs(probe, block.everyone)
        return float(fuse(pairs, 1, self.calibration)[0][0]) if (pairs[:, HOW] <= NEAR).any() else None

    def likeness_to_walks(self, walk: Walk, others: Sequence[Walk], middle: Centring) -> float:
        """The same for the walker of other walks. Unlike views are no evidence either way."""
        return self.likeness(walk, templates_of(others, middle), middle) or 0.0


@cache
def _model_version() -> str:
    # A site's statistics are relative to the prior that they were fitted with.
    return f"model 1, prior {hashlib.sha256(PRIOR_PATH.read_bytes()).hexdigest()[:12]}"


def by_person(enrollments: Sequence[Enrollment]) -> dict[str, list[Enrollment]]:
    """In order of ids, so that nothing depends on the order in which they were loaded."""
    people = defaultdict(list)
    for enrollment in sorted(enrollments, key=lambda one: (one.person_id, one.id)):
        people[enrollment.person_id].append(enrollment)
    return dict(people)


def paper_samples(enrollments: Sequence[Enrollment]) -> list[PaperSample]:
    return [PaperSample(one.person_id, one.id, one.walk.sensor_model, one.walk.cycles) for one in enrollments]


def fit_model(enrollments: Sequence[Enrollment], prior: Model | None = None) -> Model:
    """Blend a site's enrollments into the prior, leaving out those unlike their person's other walks."""
    prior = prior or Model.shipped()
    people = fitting_sample(enrollments)
    middle = prior.centred_on([one for walks in people.values() for one in walks])
    outliers = frozenset(key for walks in people.values() for key in _outliers(walks, prior, middle))
    kept = [one for walks in people.values() for one in walks if one.id not in outliers]
    # Rounded as they will be stored, so that the model scores the same before and after a restart.
    site = layer_from_arrays(layer_to_arrays(fit_site(prior.statistics.prior, kept)))
    statistics = Statistics(prior.statistics.prior, site)
    return Model(statistics, prior.calibration, fit_paper(paper_samples(kept), prior.paper), outliers)


def fitting_sample(enrollments: Sequence[Enrollment]) -> dict[str, list[Enrollment]]:
    """Enough for the statistics, so that a fit costs the same however large the gallery."""

    def thinned(one: Enrollment) -> Enrollment:
        if len(one.walk) <= MAX_FITTED_WINDOWS:
            return one
        rows = np.linspace(0, len(one.walk) - 1, MAX_FITTED_WINDOWS).astype(int)
        return replace(one, walk=one.walk[rows])

    people = by_person(enrollments)
    chosen = sorted(people, key=lambda person: zlib.crc32(person.encode()))[:MAX_FITTED_PEOPLE]
    return {person: [thinned(one) for one in people[person][:MAX_FITTED_WALKS]] for person in sorted(chosen)}


def _outliers(walks: list[Enrollment], prior: Model, middle: Centring) -> list[str]:
    """Drop the walk least like the rest until they agree. Of two that disagree, neither can be trusted."""
    walks = list(walks)
    dropped: list[str] = []
    while len(walks) > 1:
        scores = [
            prior.likeness_to_walks(one.walk, [other.walk for other in walks if other is not one], middle)
            for one in walks
        ]
        if min(scores) > UNLIKE:
            break
        if len(walks) == 2:
            return [*dropped, *(one.id for one in walks)]
        dropped.append(walks.pop(int(np.argmin(scores))).id)
    return dropped
