"""Reads enrolled walks from the database."""

from collections import defaultdict

import structlog
from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from gaitid_core import walks
from gaitid_core.errors import InvalidFormat
from gaitid_core.walks import Walk
from gaitid_service.context import SiteContext
from gaitid_service.people.tables import Enrollment, Person, Template
from gaitid_service.storage.codec import DamagedBlob

Enrolled = dict[str, list[walks.Enrollment]]  # by person
log = structlog.get_logger()


def is_active(now: float) -> ColumnElement[bool]:
    return ~Person.left & or_(Person.expires_at.is_(None), Person.expires_at > now)


def load_enrolled(site: SiteContext, session: Session, *conditions: ColumnElement[bool]) -> Enrolled:
    """The walks of the people who meet the conditions, in an order that all replicas share."""
    columns = (Person.id, Enrollment.created_at, Enrollment.id, Template.context, Template.walk)
    query = select(*columns).select_from(Person).join(Enrollment).join(Template).where(*conditions)
    parts: dict[tuple[str, float, str], list[tuple[int, Walk]]] = defaultdict(list)
    for person_id, created_at, enrollment_id, context, blob in session.connection().execute(query):
        try:
            walk = Walk.from_bytes(site.codec.open(blob))
        except (DamagedBlob, InvalidFormat) as error:  # one bad row must not freeze the whole gallery
            log.error("a template was left out of the gallery", enrollment_id=enrollment_id, cause=str(error))
        else:
            parts[person_id, created_at, enrollment_id].append((context, walk))
    enrolled: Enrolled = {}
    for (person_id, _, enrollment_id), templates in sorted(parts.items()):
        walk = Walk.join([walk for _, walk in sorted(templates)])
        enrolled.setdefault(person_id, []).append(walks.Enrollment(enrollment_id, person_id, walk))
    return enrolled


def all_walks(enrolled: Enrolled) -> list[walks.Enrollment]:
    return [enrollment for person_id in sorted(enrolled) for enrollment in enrolled[person_id]]
