"""Passes with a decision of the test's choosing, stored by the code that stores real ones."""

import io
import subprocess
import time
import zipfile

from sqlalchemy import func, select

from gaitid_core.results import Candidate, Decision, Track
from gaitid_service.sensors.tables import Sensor
from gaitid_service.sessions.recordings import seal_rows
from gaitid_service.sessions.tables import Chunk, RecordedSession
from gaitid_service.sessions.timing import sighting_id
from gaitid_service.sightings.recording import SightingUpdate, erased_among, record
from gaitid_service.storage.base import all_tables, new_id
from tests.support.enrolling import walk_of

DAY = 86400


class Door:
    """A sensor with one session for each pass."""

    def __init__(self, server, name=None):
        self.server, self.site, self.id, self.name = server, server.site, new_id(), name or new_id()
        with self.site.db.write() as session:
            session.add(Sensor(id=self.id, name=self.name))

    def sees(self, person=None, *, at=None, age=60, also=(), decision=None, delayed=False, **fields):
        """Store a pass of 3 s with its frames, or an update of the one that began `at`. Returns its id."""
        start = time.time() - age if at is None else at
        session_id = sighting_id(self.id, "session", start)
        key = sighting_id(session_id, "1", start)
        ranked = [each for each in (person, *also) if each]
        track = {
            **{"track_id": "1", "start": start, "end": start + 3, "final": True, "moved": True, "cycles": ()},
            "decision": Decision(decision or ("match" if person else "unknown")),
            "person_id": person,
            "confidence": 0.9 if ranked else None,
            "candidates": tuple(Candidate(each, 9.0 - rank) for rank, each in enumerate(ranked)),
            **{"threshold": 1.0, "model_version": 0, "gallery_revision": 0, **fields},
        }
        with self.site.db.write(shared=True) as session:
            if not session.get(RecordedSession, session_id):
                self._record_frames(session, session_id, start)
            update = SightingUpdate(key, session_id, self.id, True, delayed, Track(**track))
            record(self.site, session, [update], {self.id: self.name}, erased_among(session, [key]))
        return key

    def rule(self, kind, **fields):
        body = {"name": f"A rule for {kind}", "kind": kind, "sensor_ids": [self.id], **fields}
        return self.server.api.post("/alert-rules", json=body).raise_for_status().json()

    def hold(self, start, end, reason="An inquiry"):
        body = {"sensor_id": self.id, "start": start, "end": end, "reason": reason}
        return self.server.client("operator").post("/holds", json=body).raise_for_status().json()["id"]

    def alerts(self, **filters):
        """Oldest first."""
        return items(self.server.api, "/alerts", sensor=self.id, **filters)[::-1]

    def _record_frames(self, session, session_id, start):
        times = {"start": start, "end": start + 3}
        common = {"sensor_model": "kinect-v2", "simulated": True, "method": "bayesian", "stranger_rate": 0.01}
        session.add(RecordedSession(id=session_id, sensor_id=self.id, clock_offset=start, **times, **common))
        session.flush()
        data = seal_rows(self.site, walk_of(1).rows.tobytes())
        session.add(Chunk(session_id=session_id, track_id="1", size=len(data), data=data, **times))
        session.flush()


def items(api, path, **params):
    return api.get(path, params=params).raise_for_status().json()["items"]


def sighting(server, key):
    return server.api.get(f"/sightings/{key}").raise_for_status().json()


def review(server, key, verdict, **fields):
    reply = server.client("operator").post(f"/sightings/{key}/reviews", json={"verdict": verdict, **fields})
    return reply.raise_for_status().json()


def count_rows(server, table, *conditions):
    with server.site.db.read() as session:
        return session.scalar(select(func.count()).select_from(table).where(*conditions))


def tables_holding(site, text):
    """Every table, also those added later, in which some value holds this text."""
    with site.db.read() as session:
        tables = all_tables().tables.values()
        return {table.name for table in tables if text in repr(session.execute(select(table)).all())}


def unzipped(reply):
    with zipfile.ZipFile(io.BytesIO(reply.raise_for_status().content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def bytes_in(folder):
    """Read by another process, since closing a database's file here would drop this one's locks on it."""
    return subprocess.run(["cat", *folder.iterdir()], capture_output=True).stdout
