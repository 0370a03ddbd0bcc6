"""Sightings as replies, with today's names put to their ids."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.alerts.tables import AlertedPass
from gaitid_service.context import SiteContext
from gaitid_service.people.details import names_of
from gaitid_service.people.tables import Enrollment
from gaitid_service.privacy.notes import open_text
from gaitid_service.privacy.tables import HELD
from gaitid_service.sensors.names import sensor_names
from gaitid_service.sightings.schemas import ReviewReply, SightingDetail, SightingReply
from gaitid_service.sightings.tables import Review, Sighting, SightingCandidate
from gaitid_service.storage.base import find, in_batches


def describe_sightings(
    site: SiteContext, session: Session, sightings: Sequence[Sighting]
) -> list[SightingReply]:
    listed = (
        session.connection()
        .execute(
            select(SightingCandidate.sighting_id, SightingCandidate.person_id, SightingCandidate.score)
            .where(SightingCandidate.sighting_id.in_([sighting.id for sighting in sightings]))
            .order_by(SightingCandidate.sighting_id, SightingCandidate.rank)
        )
        .all()
    )
    mentioned = [each for sighting in sightings for each in (sighting.person_id, sighting.identity_id)]
    names = names_of(site, session, mentioned + [person_id for _, person_id, _ in listed])
    candidates: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for sighting_id, person_id, score in listed:
        candidates[sighting_id].append({"person_id": person_id, "score": score, "name": names.get(person_id)})
    sensors = sensor_names(session)
    return [
        SightingReply.model_validate(
            {
                **vars(sighting),
                "sensor": sensors[sighting.sensor_id],
                "candidates": candidates[sighting.id],
                "person_name": names.get(sighting.person_id or ""),
                "identity_name": names.get(sighting.identity_id or ""),
            }
        )
        for sighting in sightings
    ]


def describe_in_full(site: SiteContext, session: Session, sighting_id: str) -> SightingDetail:
    (reply,) = describe_sightings(site, session, [find(session, Sighting, sighting_id, "sighting")])
    return SightingDetail(
        **dict(reply),
        reviews=reviews_of(site, session, [sighting_id]),
        alert_id=session.scalar(select(AlertedPass.alert_id).where(AlertedPass.sighting_id == sighting_id)),
        held=session.scalar(select(Sighting.id).where(Sighting.id == sighting_id, HELD)) is not None,
        enrollment_id=session.scalar(select(Enrollment.id).where(Enrollment.sighting_id == sighting_id)),
    )


def reviews_of(site: SiteContext, session: Session, sighting_ids: Sequence[str]) -> list[ReviewReply]:
    """Each sighting's oldest first."""
    reviews = [
        review
        for batch in in_batches(sighting_ids)
        for review in session.scalars(
            select(Review).where(Review.sighting_id.in_(batch)).order_by(Review.time)
        )
    ]
    names = names_of(site, session, (review.person_id for review in reviews))
    return [
        ReviewReply(
            **vars(review) | {"note": open_text(site, review.note)},
            person_name=names.get(review.person_id or ""),
        )
        for review in reviews
    ]
