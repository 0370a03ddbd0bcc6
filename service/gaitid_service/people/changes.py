"""The numbered log of changes to people, by which copies held in memory catch up."""

from collections.abc import Callable

from sqlalchemy import Select, delete, insert, select
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.people.tables import PersonChange
from gaitid_service.storage import counters
from gaitid_service.storage.base import in_batches
from gaitid_service.storage.database import after_commit

PEOPLE_CHANGED = "people.changed"
_REVISIONS = "people"


def followers(_: SiteContext) -> list[Callable[[], object]]:
    """A part of the site: what this replica brings up to date before a change is reported as done."""
    return []


def mark_changed(site: SiteContext, session: Session, *person_ids: str) -> None:
    """Call this in every transaction that adds, changes or removes people or their enrollments."""
    revision = counters.advance(session, _REVISIONS)
    for batch in in_batches(set(person_ids)):
        session.execute(delete(PersonChange).where(PersonChange.person_id.in_(batch)))
        session.execute(insert(PersonChange), [{"person_id": each, "revision": revision} for each in batch])
    after_commit(session, lambda: site.bus.publish(PEOPLE_CHANGED))
    for follow in site.part(followers):
        after_commit(session, follow)


def latest_revision(session: Session) -> int:
    return counters.current(session, _REVISIONS)


def changed_since(revision: int) -> Select[str]:
    return select(PersonChange.person_id).where(PersonChange.revision > revision)
