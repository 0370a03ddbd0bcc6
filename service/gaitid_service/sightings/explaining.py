"""Why a pass looks like somebody, measured again from its frames."""

from sqlalchemy import select

from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.explaining import explain
from gaitid_core.measuring import measure
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.schemas import ExplanationReply
from gaitid_service.problems import Conflict
from gaitid_service.sightings.schemas import SightingExplanation
from gaitid_service.sightings.tables import SightingCandidate
from gaitid_service.sightings.teaching import recorded_pass


def explain_sighting(site: SiteContext, sighting_id: str, person_id: str | None) -> SightingExplanation:
    sighting, skeletons = recorded_pass(site, sighting_id)
    candidates = select(SightingCandidate.person_id).where(SightingCandidate.sighting_id == sighting_id)
    with site.db.read() as session:
        best = session.scalar(candidates.order_by(SightingCandidate.rank).limit(1))
    person_id = person_id or sighting.identity_id or best
    gallery = site.part(GalleryHolder).catch_up()
    if person_id is None or person_id not in gallery:
        raise Conflict("there is no enrolled person to compare this pass with")
    try:
        explanation = explain(gallery, person_id, measure(skeletons))
    except (NoWalking, SeveralWalkers) as error:
        raise Conflict(str(error)) from None
    if explanation is None:
        raise Conflict("this pass and the person's enrolled walks have nothing that can be compared")
    return SightingExplanation(**dict(ExplanationReply.of(explanation)), person_id=person_id)
