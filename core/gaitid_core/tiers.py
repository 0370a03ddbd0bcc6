"""A tier is a fixed set of enrolled people, with an index for each method that is built on first use."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.centring import Centring
from gaitid_core.bayes.kernels.scanning import Table
from gaitid_core.bayes.kernels.scoring import best
from gaitid_core.bayes.kernels.searching import search
from gaitid_core.bayes.shortlist import NO_TABLE, tabulate
from gaitid_core.bayes.templates import Probe, Templates
from gaitid_core.contexts import Context
from gaitid_core.model import Model, paper_samples
from gaitid_core.paper import PaperIndex
from gaitid_core.results import Candidate, Method
from gaitid_core.walks import Enrollment, Walk, add_contexts

MAX_EXHAUSTIVE = 150  # people: for more, a scan is quicker than scoring all


class Member(NamedTuple):
    templates: Templates
    enrollments: Sequence[Enrollment] = ()

    @property
    def contexts(self) -> dict[Context, float]:
        """Seconds of walking."""
        return add_contexts(one.walk.contexts for one in self.enrollments)


class Tier:
    def __init__(self, members: Mapping[str, Member], model: Model, centring: Centring) -> None:
        self.members, self._model, self._centring, self._ids = members, model, centring, list(members)
        self.whole = self._block(lean=False)

    def _block(self, lean: bool) -> tuple[Block, Table]:
        people = [member.templates for member in self.members.values()]
        block = Block(people, self._model.spaces, self._centring, lean)
        return block, tabulate(block.coded) if len(people) > MAX_EXHAUSTIVE else NO_TABLE

    @cached_property
    def _lean(self) -> tuple[Block, Table]:
        return self._block(lean=True)

    @cached_property
    def _paper(self) -> PaperIndex:
        enrollments = [one for member in self.members.values() for one in member.enrollments]
        return PaperIndex(self._model.paper, paper_samples(enrollments))

    def warm_like(self, other: "Tier") -> None:
        """Build the indexes that `other` has needed."""
        for index in vars(other).keys() & {"_lean", "_paper"}:
            getattr(self, index)

    def rank(self, probe: Probe, limit: int) -> list[Candidate]:
        block, table = self._lean if probe.lean else self.whole
        found = search(probe.summaries, probe.facts, block.coded, table, self._model.calibration, limit)
        return [Candidate(self._ids[int(person)], score, bar) for person, score, bar in found.tolist()]

    def rank_as_paper(self, walk: Walk, method: Method, limit: int) -> list[Candidate]:
        cycles = walk.cycles
        if not len(cycles):
            return []
        scores = self._paper.score(cycles, walk.sensor_model, method)
        return [
            Candidate(self._paper.person_ids[top], float(scores[top])) for top in best(scores, limit).tolist()
        ]
