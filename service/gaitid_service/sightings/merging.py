"""Carries a duplicate record's history over to the person that it is merged into."""

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session, aliased

from gaitid_service.alerts.rules import replace_in_rules
from gaitid_service.alerts.tables import Alert
from gaitid_service.sightings.tables import (
    MergedPerson,
    Review,
    Sighting,
    SightingCandidate,
    SightingDecision,
)

_MENTIONS = (
    Sighting.person_id,
    Sighting.identity_id,
    SightingCandidate.person_id,
    SightingDecision.person_id,
    Review.person_id,
    Alert.person_id,
    MergedPerson.person_id,
)


def carry_history(session: Session, duplicate_id: str, person_id: str) -> None:
    both, better = (duplicate_id, person_id), aliased(SightingCandidate)
    listed_higher = exists().where(
        better.sighting_id == SightingCandidate.sighting_id,
        better.rank < SightingCandidate.rank,
        (better.person_id + "").in_(both),  # spelt so that the sighting's own few rows are searched
    )
    connection = session.connection()
    connection.execute(delete(SightingCandidate).where(SightingCandidate.person_id.in_(both), listed_higher))
    for column in _MENTIONS:
        connection.execute(
            update(column.class_).where(column == duplicate_id).values({column.key: person_id})
        )
    replace_in_rules(session, duplicate_id, person_id)
    session.add(MergedPerson(former_id=duplicate_id, person_id=person_id))


def ids_of(session: Session, person_id: str) -> list[str]:
    """With those of the duplicates that were merged into them."""
    former = select(MergedPerson.former_id).where(MergedPerson.person_id == person_id)
    return [person_id, *session.scalars(former)]
