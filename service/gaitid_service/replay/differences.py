"""Where today's gallery and model would decide otherwise than was decided then."""

from collections.abc import Iterator

from gaitid_core.gallery import Gallery
from gaitid_core.results import Track
from gaitid_core.scene import identify
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.people.details import names_of
from gaitid_service.problems import Invalid
from gaitid_service.replay.frames import imported_reels
from gaitid_service.replay.schemas import Difference, Differences, Outcome, TimelinePass
from gaitid_service.replay.scopes import Scope
from gaitid_service.replay.timeline import timeline_of
from gaitid_service.sessions.rescoring import rescore

_MOST_IN_A_RANGE = 2000


def differences_in(site: SiteContext, scope: Scope) -> Differences:
    """Passes that have not ended, or whose frames are gone, are left out."""
    gallery = site.part(GalleryHolder).catch_up()
    with site.db.read() as session:
        passes = timeline_of(site, session, scope).passes
    if len(passes) > _MOST_IN_A_RANGE and not (scope.session_id or scope.import_id):
        raise Invalid(f"over {_MOST_IN_A_RANGE:,} passes cannot be rescored at once: choose less time")
    then = {(each.sensor_id, each.track_id, each.start): each for each in passes if each.recorded}
    now = {
        (sensor_id, track.track_id, track.start): track
        for sensor_id, track in _decided_today(site, scope, gallery)
        if track.start <= scope.until and track.end >= scope.since
    }
    for key in [key for key, each in then.items() if not each.final]:
        del then[key]
        now.pop(key, None)
    found = [
        Difference(
            sighting_id=then[key].sighting_id if key in then else None,
            sensor_id=key[0],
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


def _decided_today(site: SiteContext, scope: Scope, gallery: Gallery) -> Iterator[tuple[str, Track]]:
    """Each track with its sensor's id. Sessions are decided whole, as they were live."""
    with site.db.read() as session:
        reels = list(imported_reels(site, session, scope.import_id))
        sessions = scope.sessions(session)
    for sensor_id, reel in reels:
        for track in identify(reel, gallery, site.settings.method, site.settings.stranger_rate):
            yield sensor_id, track
    for recorded in sessions:
        for _, track in rescore(site, recorded.id):
            yield recorded.sensor_id, track


def _gist(said: TimelinePass | Track | None) -> tuple[str, str | None] | None:
    return (said.decision, said.person_id) if said else None


def _outcome(said: TimelinePass | Track | None) -> Outcome | None:
    return (
        Outcome(decision=said.decision, person_id=said.person_id, confidence=said.confidence)
        if said
        else None
    )
