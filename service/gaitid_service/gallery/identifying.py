"""Identifies the walkers in an uploaded recording."""

from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.explaining import explain
from gaitid_core.gallery import Gallery
from gaitid_core.measuring import measure
from gaitid_core.results import Method, Track
from gaitid_core.scene import identify
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import Recording
from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit_read
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.schemas import ExplainedTrack, ExplanationReply, Identification
from gaitid_service.problems import Invalid


def identify_recording(
    site: SiteContext, actor: Actor, recording: Recording, method: Method
) -> Identification:
    gallery = site.part(GalleryHolder).catch_up()
    tracks = identify(recording.skeletons, gallery, method, site.settings.stranger_rate)
    if not tracks:
        raise Invalid("the file holds no body: none of its rows has enough joints")
    matched = sorted({track.person_id for track in tracks if track.person_id})
    audit_read(site, actor, "identify", method=method, tracks=len(tracks), matched=matched)
    bodies = recording.skeletons.by_track()
    replies = [ExplainedTrack.of(track) for track in tracks]
    for track, reply in zip(tracks, replies, strict=True):
        reply.explanation = _explanation(gallery, track, bodies[track.track_id])
    return Identification(tracks=replies, warnings=list(recording.warnings))


def _explanation(gallery: Gallery, track: Track, body: Skeletons) -> ExplanationReply | None:
    if track.person_id is None:
        return None
    times = body.times
    try:
        walk = measure(body[(times >= track.start) & (times <= track.end)])
    except (NoWalking, SeveralWalkers):
        return None
    explanation = explain(gallery, track.person_id, walk)
    return ExplanationReply.of(explanation) if explanation else None
