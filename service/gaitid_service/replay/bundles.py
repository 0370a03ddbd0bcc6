"""A replay as one zip file, for somebody to keep, check and play elsewhere."""

import hashlib
import io
import math
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError
from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import read_recording
from gaitid_service.alerts.desk import describe_alerts
from gaitid_service.alerts.schemas import AlertReply
from gaitid_service.context import SiteContext
from gaitid_service.downloads import CHECKSUMS, Member, archive, skeleton_csv, spreadsheet
from gaitid_service.problems import Invalid, TooLarge
from gaitid_service.replay.frames import imported_reels
from gaitid_service.replay.schemas import Timeline
from gaitid_service.replay.scopes import Scope
from gaitid_service.replay.timeline import alerts_in, timeline_of
from gaitid_service.schemas import Id, describe_fault
from gaitid_service.sessions.recordings import load_session
from gaitid_service.sessions.tables import Chunk, RecordedSession
from gaitid_service.sightings.describing import reviews_of
from gaitid_service.sightings.schemas import ReviewReply

_INDEX = "bundle.json"
_SECONDS_AT_ONCE = 120
_DECISIONS = (
    "sighting_id",
    "sensor",
    "track_id",
    "time",
    "decision",
    "person_id",
    "name",
    "confidence",
    "model_version",
)


class Index(BaseModel):
    format: Literal[1]
    made_by: str
    made_at: float
    skeletons: dict[str, Id]  # each file's sensor
    timeline: Timeline


def write_bundle(site: SiteContext, scope: Scope) -> Iterator[bytes]:
    """Refuses now if it must. Frames are read as the result is."""
    with site.db.read() as session:
        timeline = timeline_of(site, session, scope)
        alerts = describe_alerts(site, session, alerts_in(session, scope))
        sighting_ids = [
            each.sighting_id for each in timeline.passes if each.sighting_id and not scope.import_id
        ]
        reviews = reviews_of(site, session, sighting_ids)
        reels = [
            (each.sensor_id, skeleton_csv(_stretches(site, each, scope)))
            for each in _with_frames(session, scope)
        ]
        reels += [(key, skeleton_csv([reel])) for key, reel in imported_reels(site, session, scope.import_id)]
    files = {f"skeletons/{number:04}-{reel[0]}.csv": reel for number, reel in enumerate(reels, 1)}
    index = Index(
        format=1,
        made_by=f"gaitid {version('gaitid')}",
        made_at=time.time(),
        skeletons={name: sensor_id for name, (sensor_id, _) in files.items()},
        timeline=timeline,
    )
    members: list[Member] = [
        (_INDEX, [index.model_dump_json().encode()]),
        ("decisions.csv", spreadsheet(_DECISIONS, _decision_rows(timeline))),
        ("alerts.csv", _table(AlertReply, alerts)),
        ("reviews.csv", _table(ReviewReply, reviews)),
        *((name, content) for name, (_, content) in files.items()),
    ]
    return archive(members)


def read_bundle(data: bytes, max_bytes: int) -> tuple[Timeline, list[tuple[str, Skeletons]]]:
    """The timeline, and each session's frames with its sensor's id."""
    files = _verified_files(data, max_bytes)
    try:
        index = Index.model_validate_json(files[_INDEX])
        contents = [(name, sensor_id, files[name]) for name, sensor_id in index.skeletons.items()]
    except KeyError as error:
        raise Invalid(f"this zip file is not a replay bundle: it lacks {error.args[0]}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise Invalid(f"{_INDEX} cannot be read: {describe_fault(fault, fault['loc'])}") from None
    return index.timeline, [
        (sensor_id, read_recording(content, name, len(content)).skeletons)
        for name, sensor_id, content in contents
        if b"\n" in content.strip()  # frames may have expired during the export
    ]


def _verified_files(data: bytes, max_bytes: int) -> dict[str, bytes]:
    try:
        with ZipFile(io.BytesIO(data)) as zipped:
            entries = zipped.infolist()
            if sum(entry.file_size for entry in entries) > max_bytes:
                raise TooLarge(f"unpacked, the bundle is larger than the limit of {max_bytes:,} bytes")
            if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
                raise Invalid("the zip file must be compressed with Deflate")
            # Asking for the stated size keeps an entry that lies about it from unpacking any further.
            files = {entry.filename: zipped.open(entry).read(entry.file_size) for entry in entries}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise Invalid(f"the zip file is damaged or locked: {error}") from None
    # Unpacking a bundle and zipping its folder again puts that folder before every name.
    sums = min((name for name in files if name.rpartition("/")[2] == CHECKSUMS), key=len, default=None)
    if sums is None:
        raise Invalid(f"this zip file is not a replay bundle: it lacks {CHECKSUMS}")
    verified = {}
    for line in filter(None, files[sums].decode(errors="replace").splitlines()):
        digest, _, name = line.partition("  ")
        content = files.pop(sums.removesuffix(CHECKSUMS) + name, None)
        if content is None or hashlib.sha256(content).hexdigest() != digest:
            raise Invalid(f"{name} is missing or was changed after the export: its checksum does not match")
        verified[name] = content
    return verified


def _with_frames(session: Session, scope: Scope) -> list[RecordedSession]:
    framed = exists().where(
        Chunk.session_id == RecordedSession.id, Chunk.end >= scope.since, Chunk.start <= scope.until
    )
    return scope.sessions(session, framed)


def _stretches(site: SiteContext, recorded: RecordedSession, scope: Scope) -> Iterator[Skeletons]:
    since = scope.since
    while True:
        ahead = select(func.min(Chunk.start)).where(Chunk.session_id == recorded.id, Chunk.end >= since)
        with site.db.read() as session:
            first = session.scalar(ahead)
            if first is None or (since := max(since, first)) > scope.until:
                return
            end = min(since + _SECONDS_AT_ONCE, scope.until)
            stretch = load_session(site, session, recorded.id, since, end)
        yield stretch
        since = math.nextafter(end, math.inf)


def _decision_rows(timeline: Timeline) -> Iterator[Sequence[object]]:
    sensors = {sensor.id: sensor.name for sensor in timeline.sensors}
    for each in timeline.passes:
        for said in each.decisions:
            yield (
                *(each.sighting_id, sensors.get(each.sensor_id), each.track_id, said.time, said.decision),
                *(
                    said.person_id,
                    timeline.names.get(said.person_id or ""),
                    said.confidence,
                    said.model_version,
                ),
            )


def _table(kind: type[BaseModel], records: Iterable[BaseModel]) -> Iterator[bytes]:
    return spreadsheet(list(kind.model_fields), (list(record.model_dump().values()) for record in records))
