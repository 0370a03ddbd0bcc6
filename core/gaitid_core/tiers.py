"""A tier is a fixed set of enrolled people, with an index for each method that is built on first use."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.scoring import fuse
from gaitid_core.bayes.templates import Block, Probe, Templates
from gaitid_core.contexts import Context
from gaitid_core.model import Model
from gaitid_core.paper import PaperIndex, PaperSample
from gaitid_core.results import Candidate, Method
from gaitid_core.walks import Walk


class Member(NamedTuple):
    templates: Templates
    samples: list[PaperSample]
    contexts: dict[Context, float]  # seconds of walking


class Tier:
    def __init__(self, members: Mapping[str, Member], model: Model) -> None:
        self.members, self._model, self._ids = members, model, list(members)
        self._whole = self._block(lean=False)

    def _block(self, lean: bool) -> Block:
        return Block([member.templates for member in self.members.values()], self._model.spaces, lean)

    @cached_property
    def _lean(self) -> Block:
        return self._block(lean=True)

    @cached_property
    def _paper(self) -> PaperIndex:
        return PaperIndex(
            self._model.paper, [one for member in self.members.values() for one in member.samples]
        )

    def rank(self, probe: Probe, limit: int) -> list[Candidate]:
        block = self._lean if probe.lean else self._whole
        people = block.everyone
        scores = fuse(block.pairs(probe, people), len(people), self._model.calibration)
        return [Candidate(self._ids[people[place]], score) for place, score in _best(scores, limit)]

    def rank_as_paper(self, walk: Walk, method: Method, limit: int) -> list[Candidate]:
        cycles = walk.cycles
        if not len(cycles):
            return []
        scores = self._paper.score(cycles, walk.sensor_model, method)
        return [Candidate(self._paper.person_ids[place], score) for place, score in _best(scores, limit)]


def _best(scores: NDArray[np.float64], limit: int) -> list[tuple[int, float]]:
    places = (-scores).argsort(kind="stable")[:limit]
    return [
        (place, score)
        for place, score in zip(places.tolist(), scores[places].tolist(), strict=True)
        if score > -np.inf
    ]
