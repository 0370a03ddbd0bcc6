"""Where today's gallery and model would decide otherwise than was decided then."""

from gaitid_core.results import Track
from gaitid_core.scene import identify
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.people.details import names_of
from gaitid_service.replay.frames import imported_reels
from gaitid_service.replay.schemas import Difference, Differences, Outcome, TimelinePass
from gaitid_service.replay.scopes import Scope
from gaitid_service.replay.timeline import timeline_of
from gaitid_service.sessions.rescoring import rescore


def differences_in(site: SiteContext, scope: Scope) -> Differences:
    """For a session or an import."""
    gallery = site.part(GalleryHolder).catch_up()
    with site.db.read() as session:
        passes = timeline_of(site, session, scope).passes
        reels = list(imported_reels(site, session, scope.import_id))
    if scope.session_id:
        tracks = [(scope.sensor_ids[0], track) for _, track in rescore(site, scope.session_id)]
    else:
        settings = site.settings.method, site.settings.stranger_rate
        tracks = [
            (sensor_id, track) for sensor_id, reel in reels for track in identify(reel, gallery, *settings)
        ]
    then = {(each.sensor_id, each.track_id, each.start): each for each in passes if each.recorded}
    now = {(sensor_id, track.track_id, track.start): track for sensor_id, track in tracks}
    found = [
        Difference(
            sighting_id=then[key].sighting_id if key in then else None,
            track_id=key[1],
            start=key[2],
            then=_outcome(then.get(key)),
            now=_outcome(now.get(key)),
        )
        for key in sorted(then.keys() | now.keys(), key=lambda key: key[2])
        if _gist(then.get(key)) != _gist(now.get(key))
    ]
    mentioned = (said.person_id for each in found for said in (each.then, each.now) if said)
    with site.db.read() as session:
        names = names_of(site, session, mentioned)
    return Differences(model_version=gallery.model_version, passes=len(then), differences=found, names=names)


def _gist(said: TimelinePass | Track | None) -> tuple[str, str | None] | None:
    return (said.decision, said.person_id) if said else None


def _outcome(said: TimelinePass | Track | None) -> Outcome | None:
    return (
        Outcome(decision=said.decision, person_id=said.person_id, confidence=said.confidence)
        if said
        else None
    )
