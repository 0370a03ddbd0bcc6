"""Identifies the walkers in an uploaded recording."""

import numpy as np

from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.explaining import explain
from gaitid_core.gait.segmenter import MIN_PASS_SECONDS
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
from gaitid_service.uploads import with_warnings


def identify_recording(
    site: SiteContext, actor: Actor, recording: Recording, method: Method
) -> Identification:
    gallery = site.part(GalleryHolder).catch_up()
    tracks = identify(recording.skeletons, gallery, method, site.settings.stranger_rate)
    if not tracks:
        raise Invalid(with_warnings(_why_no_pass(recording.skeletons), recording))
    matched = sorted({track.person_id for track in tracks if track.person_id})
    audit_read(site, actor, "identify", method=method, tracks=len(tracks), matched=matched)
    bodies = {track_id: _Body(rows) for track_id, rows in recording.skeletons.by_track().items()}
    replies = [ExplainedTrack.of(track) for track in tracks]
    for track, reply in zip(tracks, replies, strict=True):
        if track.person_id:
            reply.explanation = _explanation(gallery, track.person_id, bodies[track.track_id].during(track))
    return Identification(tracks=replies, warnings=list(recording.warnings))


def _why_no_pass(skeletons: Skeletons) -> str:
    longest = max(np.ptp(body.times) for body in skeletons.by_track().values())
    if longest < MIN_PASS_SECONDS:
        cause = f"its longest track lasts {longest:.2f} s"
    else:
        cause = "joints are missing or not tracked, or the bodies are not of a human size"
    return f"the file holds no body that is seen whole for {MIN_PASS_SECONDS:g} s: {cause}"


class _Body:
    """One track id's rows, which may hold thousands of passes."""

    def __init__(self, skeletons: Skeletons) -> None:
        self._skeletons = skeletons
        self._by_time = np.argsort(skeletons.times, kind="stable")
        self._times = skeletons.times[self._by_time]

    def during(self, track: Track) -> Skeletons:
        first, last = self._times.searchsorted(track.start), self._times.searchsorted(track.end, "right")
        return self._skeletons[np.sort(self._by_time[first:last])]


def _explanation(gallery: Gallery, person_id: str, skeletons: Skeletons) -> ExplanationReply | None:
    try:
        explanation = explain(gallery, person_id, measure(skeletons))
    except (NoWalking, SeveralWalkers):
        return None
    return ExplanationReply.of(explanation) if explanation else None
