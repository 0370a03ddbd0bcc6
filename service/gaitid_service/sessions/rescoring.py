"""Deciding a recorded session again."""

from gaitid_core.results import Method, Track
from gaitid_core.scene import identify
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.sessions.recordings import load_as_sent
from gaitid_service.sessions.tables import RecordedSession
from gaitid_service.sessions.timing import in_unix_time, sighting_id
from gaitid_service.storage.base import find


def rescore(site: SiteContext, session_id: str, method: Method | None = None) -> list[tuple[str, Track]]:
    """Each pass as today's gallery and settings decide it, in Unix time, with the id of its sighting."""
    with site.db.read() as session:
        recorded = find(session, RecordedSession, session_id, "session")
        skeletons = load_as_sent(site, session, recorded)
    if not len(skeletons):
        return []
    gallery = site.part(GalleryHolder).catch_up()
    tracks = identify(skeletons, gallery, method or site.settings.method, site.settings.stranger_rate)
    placed = (in_unix_time(track, recorded.clock_offset) for track in tracks)
    return [(sighting_id(session_id, track.track_id, track.start), track) for track in placed]
