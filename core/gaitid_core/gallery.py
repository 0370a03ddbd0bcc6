"""An immutable snapshot of who is enrolled, ready for scoring."""

import copy
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from gaitid_core.bayes.kernels.shapes import SPACES
from gaitid_core.bayes.templates import probe_of, templates_of
from gaitid_core.deciding import Verdict, nearest, weigh
from gaitid_core.model import Model, by_person
from gaitid_core.results import DEFAULT_STRANGER_RATE, MAX_CANDIDATES, Candidate, Method
from gaitid_core.tiers import Member, Tier
from gaitid_core.walks import Enrollment, Walk

# Up to this size the gallery centres itself at each change, so that it is safe before any refit.
SELF_CENTRED_PEOPLE = 12
MAX_RECENT_PEOPLE = 128


def families_in_use(model: Model) -> list[int]:
    """Those whose spaces have been built, which takes a tenth of a second for each."""
    return np.flatnonzero(model.spaces.gains[::SPACES, 0, 0]).tolist()


def prepared(model: Model, families: Iterable[int]) -> Model:
    """The model, with its centring and these families' spaces built."""
    _ = model.centring
    for family in families:
        model.spaces.prepare(family)
    return model


class Gallery:
    """Changes go into a small tier of recent people; the large tier is shared between snapshots."""

    def __init__(
        self,
        model: Model,
        enrollments: Iterable[Enrollment] = (),
        *,
        revision: int = 0,
        model_version: int = 0,
        pace: Callable[[Iterable[str]], Iterable[str]] = iter,
    ) -> None:
        """`pace` wraps the long loop over people, so that a caller can rest in it."""
        self.model, self.revision, self.model_version = model, revision, model_version
        people = by_person(list(enrollments))
        self._enrollments = people if len(people) <= SELF_CENTRED_PEOPLE else None
        if self._enrollments:
            self.centring = model.centred_on([one for walks in people.values() for one in walks])
        else:
            self.centring = model.centring
        self._settle({person: self._member(people[person]) for person in pace(people)})

    def _member(self, enrollments: Sequence[Enrollment]) -> Member:
        return Member(templates_of([one.walk for one in enrollments], self.centring), enrollments)

    def _tier(self, members: dict[str, Member]) -> Tier:
        return Tier(members, self.model, self.centring)

    def _settle(self, members: dict[str, Member]) -> None:
        self._settled, self._recent = self._tier(members), self._tier({})
        self._outdated: frozenset[str] = frozenset()  # in the settled tier, but changed or removed since

    def __len__(self) -> int:
        return len(self._settled.members) - len(self._outdated) + len(self._recent.members)

    def __contains__(self, person_id: object) -> bool:
        return isinstance(person_id, str) and self.member(person_id) is not None

    def member(self, person_id: str) -> Member | None:
        settled = None if person_id in self._outdated else self._settled.members.get(person_id)
        return self._recent.members.get(person_id, settled)

    def with_person(self, person_id: str, enrollments: Sequence[Enrollment], *, revision: int) -> "Gallery":
        """Add or replace one person; no enrollments removes them."""
        if self._enrollments is not None:
            others = [
                one for person, walks in self._enrollments.items() if person != person_id for one in walks
            ]
            return Gallery(
                self.model, [*others, *enrollments], revision=revision, model_version=self.model_version
            )
        changed = copy.copy(self)
        changed.revision = revision
        changed._outdated = self._outdated | ({person_id} & self._settled.members.keys())
        recent = {person: member for person, member in self._recent.members.items() if person != person_id}
        if enrollments:
            recent[person_id] = self._member(by_person(enrollments)[person_id])
        if len(recent) + len(changed._outdated) <= MAX_RECENT_PEOPLE:
            changed._recent = self._tier(recent)
        else:
            kept = {
                person: one
                for person, one in self._settled.members.items()
                if person not in changed._outdated
            }
            changed._settle(dict(sorted((kept | recent).items())))  # equal scores rank in order of ids
            changed.warm_like(self)
        return changed

    def warm_like(self, other: "Gallery") -> None:
        """Build now the large indexes that `other` has needed, so that no live pass waits for them."""
        self._settled.warm_like(other._settled)

    def rank(
        self, walk: Walk, method: Method = Method.BAYESIAN, limit: int = MAX_CANDIDATES
    ) -> list[Candidate]:
        """The people who could be scored, best first."""
        probe = probe_of(walk, self.centring) if method == Method.BAYESIAN else None

        def best(tier: Tier, count: int) -> list[Candidate]:
            if not tier.members:
                return []
            return tier.rank(probe, count) if probe else tier.rank_as_paper(walk, method, count)

        if probe and not (self._outdated or self._recent.members):
            return best(self._settled, limit)
        ranked = [
            one
            for one in best(self._settled, limit + len(self._outdated))
            if one.person_id not in self._outdated
        ]
        return sorted(ranked + best(self._recent, limit), key=lambda one: (-one.score, one.person_id))[:limit]

    def judge(
        self,
        walk: Walk,
        method: Method = Method.BAYESIAN,
        stranger_rate: float = DEFAULT_STRANGER_RATE,
        limit: int = MAX_CANDIDATES,
    ) -> Verdict:
        """One look at a whole walk. A live pass is looked at again and again: see `Scene`."""
        candidates = self.rank(walk, method, max(limit, MAX_CANDIDATES))
        if method != Method.BAYESIAN:
            return nearest(candidates)
        return weigh(candidates, len(self), walk.seconds, stranger_rate)
