"""Fills a site with months of made-up history, written straight into its tables."""

import random
import time
from collections import defaultdict
from typing import Any

from sqlalchemy import insert

from gaitid_sensors.simulator import Walker, walk
from gaitid_service.access.principals import SYSTEM
from gaitid_service.alerts.rules import save_rule
from gaitid_service.alerts.schemas import Kind, RuleRequest
from gaitid_service.alerts.tables import Alert, AlertedPass
from gaitid_service.audit.tables import AuditEntry
from gaitid_service.context import SiteContext
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.records import columns_of
from gaitid_service.people.schemas import NewPerson
from gaitid_service.people.tables import Person
from gaitid_service.privacy.tables import SweptSession
from gaitid_service.sensors.tables import Sensor
from gaitid_service.sessions.recordings import seal_rows
from gaitid_service.sessions.tables import Chunk, RecordedSession
from gaitid_service.sightings.tables import Review, Sighting, SightingCandidate, SightingDecision
from gaitid_service.storage import counters
from gaitid_service.storage.base import all_tables

DAYS, SENSORS, PASS_SECONDS = 80, 10, 3.0
_AT_ONCE = 20_000


class History:
    """One pass in eight is unnamed, one in fifty reviewed and one in twenty alerted. One door names all.

    The newest tenth have ten candidates and the rest one. Only the passes of `regulars` have frames.
    """

    def __init__(self, site: SiteContext, people: int, sightings: int, regulars: tuple[int, ...]) -> None:
        self._site, self._count, self._random = site, sightings, random.Random(0)
        self._rows: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self._sessions: set[str] = set()
        self._frames = walk(Walker.from_seed(1), seconds=PASS_SECONDS).skeletons.rows
        self.end = time.time() - 60
        self.people = [self._id() for _ in range(people)]
        self.sensors = [self._id() for _ in range(SENSORS)]
        self.regulars = {self.people[place]: passes for place, passes in enumerate(regulars)}

    def write(self) -> None:
        self._rule = save_rule(self._site, SYSTEM, RuleRequest(name="Strangers", kind=Kind.UNKNOWN)).id
        self._rows[Sensor] = [{"id": key, "name": f"Door {n}"} for n, key in enumerate(self.sensors)]
        for number, key in enumerate(self.people):
            person = NewPerson(name=f"Person {number}", lawful_basis="consent", tags=[f"team {number % 40}"])
            self._rows[Person].append({"id": key, **columns_of(self._site, person)})
        # A regular is also a runner-up in ten times as many passes as they make.
        newest = range(self._count - self._count // 10, self._count)
        walkers, runners_up = {}, defaultdict(list)
        unclaimed = iter(self._random.sample(newest, sum(self.regulars.values())))
        for key, passes in self.regulars.items():
            walkers |= {next(unclaimed): key for _ in range(passes)}
            for number in self._random.sample(newest, 10 * passes):
                runners_up[number].append(key)
        others = self.people[len(self.regulars) :]
        for number in range(self._count):
            ranked = self._random.sample(others, 10 if number in newest else 1)
            first = walkers.get(number, ranked[0])
            self._add_pass(number, list(dict.fromkeys([first, *runners_up.get(number, ()), *ranked]))[:10])
            if number % _AT_ONCE == _AT_ONCE - 1:
                self._flush()
        self._flush()
        with self._site.db.write() as session:
            mark_changed(self._site, session, *self.people)

    def _id(self) -> str:
        return f"{self._random.getrandbits(128):032x}"

    def _add_pass(self, number: int, ranked: list[str]) -> None:
        start = self.end - DAYS * 86400 * (1 - number / self._count)
        key, sensor_id = f"{int(start):08x}{self._id()[:24]}", self._random.choice(self.sensors)
        session_id, hour = f"{int(start // 3600):08x}{sensor_id[:24]}", start // 3600 * 3600
        recorded, chance = ranked[0] in self.regulars, self._random.random()
        named = recorded or chance > 1 / 8 or sensor_id == self.sensors[-1]
        decision = "match" if named else "unknown" if chance < 0.05 else "insufficient"
        person_id = ranked[0] if decision == "match" else None
        review = "confirmed" if chance > 0.98 else None
        where = {"session_id": session_id, "sensor_id": sensor_id}
        when = {"track_id": str(number), "start": start, "end": start + PASS_SECONDS}
        said = {"final": True, "decision": decision, "person_id": person_id, "confidence": 0.9}
        said |= {"model_version": 0, "gallery_revision": 0}
        if session_id not in self._sessions:
            self._sessions.add(session_id)
            self._add(SweptSession, session_id=session_id)
            fixed = {
                "sensor_model": "kinect-v2",
                "simulated": True,
                "method": "bayesian",
                "stranger_rate": 0.01,
            }
            self._add(
                RecordedSession,
                id=session_id,
                sensor_id=sensor_id,
                start=hour,
                end=hour + 3603,
                clock_offset=0,
                **fixed,
            )
        cycles = [
            {"start": start + n, "end": start + n + 1, "heading": 90, "context": "frontal"} for n in (0, 1)
        ]
        state = {"moved": True, "delayed": False, "recorded": recorded, "review": review, "cycles": cycles}
        self._add(Sighting, id=key, identity_id=person_id, **where, **when, **said, **state)
        self._add(SightingDecision, sighting_id=key, time=start + PASS_SECONDS, **said)
        for rank, candidate in enumerate(ranked):
            self._add(SightingCandidate, sighting_id=key, rank=rank, person_id=candidate, score=9.0 - rank)
        if review:
            self._add(Review, id=key, sighting_id=key, by="operator", verdict=review, person_id=person_id)
        if decision == "unknown":
            answer = {"acknowledged_at": start + 30, "acknowledged_by": "operator"}
            self._add(
                Alert,
                id=key,
                kind="unknown",
                rule_id=self._rule,
                time=start,
                sighting_id=key,
                **where,
                **answer,
            )
            self._add(AlertedPass, sighting_id=key, alert_id=key)
        if number % 10 == 0:
            self._add(
                AuditEntry, time=start, actor_kind="system", action="sighting.search", details={}, hash=""
            )
        if recorded:
            rows = self._frames.copy()
            rows["time"] += start
            data = seal_rows(self._site, rows.tobytes())
            self._add(Chunk, session_id=session_id, size=len(data), data=data, **when)

    def _add(self, table: Any, **row: Any) -> None:
        self._rows[table].append(row)

    def _flush(self) -> None:
        order = all_tables().sorted_tables
        with self._site.db.write() as session:
            if self._site.db.is_sqlite:
                session.connection().exec_driver_sql("PRAGMA cache_size = -200000")
            last = counters.advance(session, "audit", len(self._rows[AuditEntry]))
            for back, entry in enumerate(reversed(self._rows[AuditEntry])):
                entry["number"] = last - back
            for table in sorted(self._rows, key=lambda table: order.index(table.__table__)):
                if self._rows[table]:
                    session.connection().execute(insert(table), self._rows[table])
        self._rows.clear()
