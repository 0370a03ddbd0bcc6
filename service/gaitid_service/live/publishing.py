"""Puts a sensor's newest frame on the bus, if anybody is watching it."""

import math
import time
from bisect import bisect_left

import orjson

from gaitid_core.results import Decision
from gaitid_core.skeletons import ROW
from gaitid_service.context import SiteContext
from gaitid_service.ingest.passes import DELAYED_SECONDS, OpenPass
from gaitid_service.ingest.stream import Stream
from gaitid_service.live.encoding import frame_json


def subject_of(sensor_id: str) -> str:
    return f"live.{sensor_id}"


def publish_frame(site: SiteContext, stream: Stream) -> None:
    batch, stream.newest = stream.newest, None
    subject = subject_of(stream.sensor_id)
    if not site.bus.has_audience(subject):
        return
    stream.due = -math.inf  # so every frame is handled as it comes
    if batch is None:
        return
    seen = batch.end + stream.clock_offset
    if time.time() - seen > DELAYED_SECONDS:
        return  # a backlog must not pass for what is happening now
    first = bisect_left(batch.times, batch.end)
    frame = frame_json(batch.rows[first * ROW.itemsize :], batch.track_ids[first:])
    for body in frame["bodies"]:
        body.update(_label(stream.recorder.passes.open.get(body["track_id"]) if stream.recorder else None))
    frame.update(time=seen, sensor_id=stream.sensor_id, sensor_model=stream.sensor_model)
    site.bus.publish(subject, orjson.dumps(frame))


def _label(followed: OpenPass | None) -> dict[str, object]:
    track = followed.latest if followed else None
    return {
        "sighting_id": followed and followed.sighting_id,
        "decision": track.decision if track else Decision.INSUFFICIENT,
        "person_id": track and track.person_id,
        "confidence": track and track.confidence,
        "moved": bool(track and track.moved),
    }
