"""Puts a sensor's newest frame on the bus, if anybody is watching it."""

import time
from bisect import bisect_left
from typing import Any

import orjson

from gaitid_core.results import Decision
from gaitid_sensors.wire import skeletons_of
from gaitid_service.context import SiteContext
from gaitid_service.ingest.passes import DELAYED_SECONDS, OpenPass
from gaitid_service.ingest.stream import Stream
from gaitid_service.live.encoding import frames_json


def subject_of(sensor_id: str) -> str:
    return f"live.{sensor_id}"


def publish_frame(site: SiteContext, stream: Stream) -> None:
    batch, stream.newest = stream.newest, None
    subject = subject_of(stream.sensor_id)
    if batch is None or not site.bus.has_audience(subject):
        return
    seen = batch.end + stream.clock_offset
    if time.time() - seen > DELAYED_SECONDS:
        return  # a backlog must not pass for what is happening now
    frame: dict[str, Any] = {"floor": None, "bodies": []}
    if (first := bisect_left(batch.times, batch.end)) < len(batch.times) and stream.recorder:
        (frame,) = frames_json(skeletons_of([batch.part(first, len(batch.times))], stream.sensor_model))
        for body in frame["bodies"]:
            body.update(_label(stream.recorder.passes.open.get(body["track_id"])))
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
