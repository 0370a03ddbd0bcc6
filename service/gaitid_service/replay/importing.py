"""Keeps an uploaded recording or bundle for replay."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from sqlalchemy import select

from gaitid_core.results import Track
from gaitid_core.scene import identify
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import read_recording
from gaitid_sensors.frames import split_at_clock_resets
from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.privacy.tables import Erasure
from gaitid_service.problems import Conflict, Invalid
from gaitid_service.replay.bundles import read_bundle
from gaitid_service.replay.schemas import MAX_PASSES, ImportResult, Timeline
from gaitid_service.replay.tables import ImportedFrames, ImportedPerson, ReplayImport
from gaitid_service.sightings.tables import MergedPerson
from gaitid_service.storage.base import find, new_id
from gaitid_service.storage.skeletons import pack_skeletons

_SENSOR_ID = "imported"
_ROWS_PER_PART = 1000
_GAP_SECONDS = 2.0  # long enough to end a pass
_ERASED_IDS = select(Erasure.person_id).union(
    select(MergedPerson.former_id).join(Erasure, Erasure.person_id == MergedPerson.person_id)
)


def import_upload(site: SiteContext, actor: Actor, data: bytes, name: str) -> ImportResult:
    """A bundle keeps the decisions made then. A plain recording is decided with today's gallery."""
    limit, warnings = site.settings.max_recording_bytes, []
    if data.startswith(b"PK\x03\x04"):
        timeline, reels = read_bundle(data, limit)
    else:
        recording = read_recording(data, name, limit)
        skeletons, warnings = _on_one_clock(recording.skeletons), list(recording.warnings)
        timeline, reels = _decide(site, skeletons), [(_SENSOR_ID, skeletons)]
    row = ReplayImport(id=new_id(), since=timeline.since, until=timeline.until, passes=len(timeline.passes))
    row.timeline = site.codec.seal(timeline.model_dump_json(exclude={"names"}).encode())
    parts, people = list(_parts(site, row.id, reels)), timeline.people()
    with site.db.write() as session:
        if people.intersection(session.scalars(_ERASED_IDS)):
            raise Conflict("this shows a person who has since been erased, so it cannot be stored")
        session.add(row)
        session.flush()
        session.add_all([*parts, *(ImportedPerson(import_id=row.id, person_id=each) for each in people)])
        audit(site, session, actor, "replay.import", row.id, passes=row.passes)
    return ImportResult(**vars(row), warnings=warnings)


def delete_import(site: SiteContext, actor: Actor, import_id: str) -> None:
    with site.db.write() as session:
        session.delete(find(session, ReplayImport, import_id, "import"))
        audit(site, session, actor, "replay.delete", import_id)


def _on_one_clock(skeletons: Skeletons) -> Skeletons:
    """Stretches whose clock starts again are played one after another."""
    stretches = split_at_clock_resets(skeletons)
    for before, stretch in pairwise(stretches):
        stretch.rows["time"] += before.times.max() + _GAP_SECONDS - stretch.times.min()
    joined = Skeletons.concatenate(stretches)
    return joined[joined.times.argsort(kind="stable")]


def _decide(site: SiteContext, skeletons: Skeletons) -> Timeline:
    gallery = site.part(GalleryHolder).catch_up()
    histories: dict[tuple[float, str], list[Track]] = defaultdict(list)
    for track in identify(
        skeletons, gallery, site.settings.method, site.settings.stranger_rate, history=True
    ):
        histories[track.start, track.track_id].append(track)
    if len(histories) > MAX_PASSES:
        raise Invalid(f"the recording has more than {MAX_PASSES:,} passes: split it")
    return Timeline.model_validate(
        {
            "since": skeletons.times[0],
            "until": skeletons.times[-1],
            "sensors": [{"id": _SENSOR_ID, "name": "Imported recording", "outages": []}],
            "passes": [_pass(histories[key]) for key in sorted(histories)],
            "alerts": [],
        }
    )


def _pass(history: list[Track]) -> dict[str, object]:
    said = ("decision", "person_id", "confidence", "model_version")
    last = history[-1]
    return {
        **{name: getattr(last, name) for name in (*said, "track_id", "start", "end", "cycles")},
        "sighting_id": None,
        "sensor_id": _SENSOR_ID,
        "recorded": True,
        "review": None,
        "identity_id": last.person_id,
        "decisions": [{"time": each.end, **{name: getattr(each, name) for name in said}} for each in history],
    }


def _parts(site: SiteContext, import_id: str, reels: list[tuple[str, Skeletons]]) -> Iterator[ImportedFrames]:
    for reel, (sensor_id, skeletons) in enumerate(reels):
        for first in range(0, len(skeletons), _ROWS_PER_PART):
            part = skeletons[first : first + _ROWS_PER_PART]
            # Regrouped, a part lists only its own tracks and compresses better.
            own = Skeletons.concatenate(list(part.by_track().values()))
            yield ImportedFrames(
                import_id=import_id,
                reel=reel,
                part=first,
                sensor_id=sensor_id,
                start=float(part.times.min()),
                end=float(part.times.max()),
                skeletons=site.codec.seal(pack_skeletons(own)),
            )
