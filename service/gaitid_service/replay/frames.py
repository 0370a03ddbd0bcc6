"""Recorded frames, a window at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import orjson
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from gaitid_core.skeletons import Skeletons
from gaitid_service.context import SiteContext
from gaitid_service.problems import Invalid
from gaitid_service.replay.scopes import Scope
from gaitid_service.replay.tables import ImportedFrames
from gaitid_service.sessions.recordings import load_session
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.skeletons import unpack_skeletons

_LONGEST_WINDOW = 30.0
_MOST_ROWS = 100_000


def window_json(site: SiteContext, session: Session, scope: Scope, start: float, end: float) -> bytes:
    """A `schemas.Window`, encoded straight from the arrays."""
    if not 0 <= end - start <= _LONGEST_WINDOW:
        raise Invalid(f"`end` must be from 0 to {_LONGEST_WINDOW:g} seconds after `start`")
    window = replace(scope, since=max(start, scope.since), until=min(end, scope.until))
    tracks, rows = [], 0
    for sensor_id, sighting_id, body in (_imported if scope.import_id else _recorded)(site, session, window):
        if (rows := rows + len(body)) > _MOST_ROWS:
            raise Invalid(
                f"this window has more than {_MOST_ROWS:,} skeletons: choose less time or fewer sensors"
            )
        if len(body):
            tracks.append({"sensor_id": sensor_id, "sighting_id": sighting_id, **_track(body)})
    return orjson.dumps({"start": start, "end": end, "tracks": tracks}, option=orjson.OPT_SERIALIZE_NUMPY)


def imported_reels(
    site: SiteContext, session: Session, import_id: str | None, *conditions: ColumnElement[bool]
) -> Iterator[tuple[str, Skeletons]]:
    """An import's frames by session, each with its sensor's id."""
    query = select(ImportedFrames).where(ImportedFrames.import_id == import_id, *conditions)
    reels = defaultdict(list)
    for part in session.scalars(query.order_by(ImportedFrames.reel, ImportedFrames.part)):
        reels[part.sensor_id, part.reel].append(part.skeletons)
    for (sensor_id, _), parts in reels.items():
        reel = Skeletons.concatenate([unpack_skeletons(site.codec.open(part)) for part in parts])
        yield sensor_id, reel[reel.times.argsort(kind="stable")]


def _imported(
    site: SiteContext, session: Session, window: Scope
) -> Iterator[tuple[str, str | None, Skeletons]]:
    near = ImportedFrames.end >= window.since, ImportedFrames.start <= window.until
    for sensor_id, reel in imported_reels(site, session, window.import_id, *near):
        for body in reel[(reel.times >= window.since) & (reel.times <= window.until)].by_track().values():
            yield sensor_id, None, body


def _recorded(
    site: SiteContext, session: Session, window: Scope
) -> Iterator[tuple[str, str | None, Skeletons]]:
    for recorded in window.sessions(session):
        passes = select(Sighting.id, Sighting.track_id, Sighting.start, Sighting.end, Sighting.final).where(
            Sighting.session_id == recorded.id, Sighting.start <= window.until
        )
        bodies = load_session(site, session, recorded.id, window.since, window.until).by_track()
        for each in session.execute(passes.where((Sighting.end >= window.since) | ~Sighting.final)):
            if body := bodies.get(each.track_id):
                inside = (body.times >= each.start) & ((body.times <= each.end) | (not each.final))
                yield recorded.sensor_id, each.id, body[inside]
                bodies[each.track_id] = body[~inside]
        yield from ((recorded.sensor_id, None, body) for body in bodies.values())


def _track(body: Skeletons) -> dict[str, Any]:
    floor = body.rows["floor"][len(body) // 2]
    return {
        "track_id": body.track_ids[0],
        "sensor_model": body.sensor_model,
        "floor": floor.tolist() if floor.any() else None,
        "times": body.times.tolist(),
        "joints": np.array(body.rows["joints"], order="C").reshape(len(body), -1),
    }
