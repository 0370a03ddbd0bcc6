"""What sightings say about people: when they were last seen, and who is scoring worse."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import case, func, select

from gaitid_service.context import SiteContext
from gaitid_service.people.tables import Enrollment, Person
from gaitid_service.sightings.tables import Sighting, SightingCandidate

_LATELY_SECONDS, _BEFORE_SECONDS = 14 * 86400, 60 * 86400
_ENOUGH_PASSES = 5
_ENOUGH_MISSES = 3


def last_seen(site: SiteContext, person_ids: Sequence[str]) -> dict[str, float | None]:
    latest = select(func.max(Sighting.start)).where(Sighting.identity_id == Person.id).scalar_subquery()
    with site.db.read() as session:
        rows = session.execute(select(Person.id, latest).where(Person.id.in_(person_ids)))
        return dict(rows.all())


@dataclass(frozen=True)
class Passes:
    """One person's passes in one period."""

    count: int = 0
    missed: int = 0  # those that an operator had to assign to them
    scored: int = 0
    mean: float = 0.0
    mean_square: float = 0.0

    @property
    def variance(self) -> float:
        return max(self.mean_square - self.mean**2, 0.0)


def is_declining(before: Passes, lately: Passes) -> bool:
    """They are often missed, or their scores fell by more than both their usual spread and chance."""
    if lately.missed >= max(_ENOUGH_MISSES, lately.count / 3):
        return True
    if min(before.scored, lately.scored) < _ENOUGH_PASSES:
        return False
    error = math.sqrt(before.variance / before.scored + lately.variance / lately.scored)
    return before.mean - lately.mean > max(math.sqrt(before.variance), 3 * error)


class Trends:
    """Reading weeks of sightings is too slow for a request, so a job keeps the answer."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self.declining: dict[str, float] = {}  # when each person was found so; a later enrollment clears it

    def refresh(self) -> None:
        now = time.time()
        enrolled = (
            select(Enrollment.person_id, func.max(Enrollment.created_at).label("at"))
            .group_by(Enrollment.person_id)
            .subquery()
        )
        own_candidate = (
            (SightingCandidate.sighting_id == Sighting.id)
            & (SightingCandidate.person_id == Sighting.identity_id)
            & Sighting.confidence.is_not(None)  # the paper's methods score on other scales
        )
        recent = (Sighting.start > now - _LATELY_SECONDS).label("recent")
        missed = case((Sighting.person_id == Sighting.identity_id, 0), else_=1)
        score = SightingCandidate.score
        query = (
            select(enrolled.c.person_id, recent, func.count(), func.sum(missed), func.count(score))
            .add_columns(func.coalesce(func.avg(score), 0), func.coalesce(func.avg(score * score), 0))
            .join_from(enrolled, Sighting, Sighting.identity_id == enrolled.c.person_id)
            .outerjoin(SightingCandidate, own_candidate)
            .where(Sighting.final, Sighting.start > now - _BEFORE_SECONDS)
            .where(~recent | (Sighting.start > enrolled.c.at))
            .group_by(enrolled.c.person_id, "recent")
        )
        with self._site.db.read() as session:
            periods = {(row[0], row[1]): Passes(*row[2:]) for row in session.execute(query)}
        self.declining = {
            person_id: now
            for (person_id, lately), passes in periods.items()
            if lately and is_declining(periods.get((person_id, False), Passes()), passes)
        }
