"""Lists, exports and erasure over HTTP, on a site with 10,000 people and a million sightings."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.lists_site import DAYS, History
from benchmarks.report import Row
from gaitid_service.paging import cursor_after
from tests.support.server import fresh_database, offline_site, server_process

TARGET_MILLISECONDS = 200
Request = tuple[str, dict[str, Any]]


def run(toy: bool) -> list[Row]:
    people, sightings, passes = (30, 2000, 2) if toy else (10_000, 1_000_000, 200)
    with TemporaryDirectory() as folder, fresh_database() as url:
        with offline_site(Path(folder), database_url=url) as site:
            history = History(site, people, sightings, regulars=(passes, 10 * passes))
            history.write()
        with server_process(Path(folder), database_url=url, log_level="warning") as server:
            return [*lists(server.api, history), *exports_and_erasures(server.api, history)]


def lists(api: httpx.Client, history: History) -> Iterator[Row]:
    for name, requests in _list_requests(history).items():
        slowest = 1000 * max(_seconds(api, *request) for request in requests)
        work = f"List {name}" + (f", slowest of {len(requests)} filters" if len(requests) > 1 else "")
        yield Row(
            work, slowest, "ms", target=f"under {TARGET_MILLISECONDS} ms", met=slowest < TARGET_MILLISECONDS
        )


def exports_and_erasures(api: httpx.Client, history: History) -> Iterator[Row]:
    def timed(work: str, method: str, path: str, **options: Any) -> Row:
        start = time.perf_counter()
        api.request(method, path, **options).raise_for_status()
        return Row(work, time.perf_counter() - start, "s")

    for days in (DAYS // 10, DAYS):
        since = {"since": history.end - days * 86400}
        yield timed(f"Export {days} days of sightings as CSV", "GET", "/sightings/export", params=since)
    for hours in (1.5, 15):
        scope = {"since": history.end - hours * 3600, "until": history.end}
        yield timed(f"Replay timeline of {hours} hours, all sensors", "GET", "/replay/timeline", params=scope)
        yield timed(f"Export {hours} hours as a replay bundle", "GET", "/replay/export", params=scope)
    for kind in ("unknown", "presence"):
        yield timed(f"Preview a week of the rule {kind}", "POST", "/alert-rules/preview", json={"kind": kind})
    for person_id, passes in history.regulars.items():
        yield timed(f"Export a person with {passes:,} recorded passes", "GET", f"/people/{person_id}/export")
    for person_id, passes in history.regulars.items():
        yield timed(f"Erase a person with {passes:,} recorded passes", "DELETE", f"/people/{person_id}")


def _seconds(api: httpx.Client, path: str, params: dict[str, Any]) -> float:
    """One request, with no rehearsal to warm its caches: an operator asks only once."""
    start = time.perf_counter()
    api.get(path, params=params).raise_for_status()
    return time.perf_counter() - start


def _list_requests(history: History) -> dict[str, list[Request]]:
    """With filters that match nothing, since those have to look furthest."""
    sensor, person, middle = history.sensors[0], history.people[1], history.end - DAYS * 43200
    filters: dict[str, list[dict[str, Any]]] = {
        "sightings": [
            {},
            {"cursor": cursor_after([middle, ""])},
            {"since": middle - 86400, "until": middle},
            {"person_id": person},
            {"person_id": history.people[-1], "decision": "match", "until": middle},
            {"person_id": person, "sensor": sensor, "decision": "unknown"},
            {"sensor": sensor},
            {"sensor": sensor, "decision": "unknown"},
            {"sensor": history.sensors[-1], "decision": "unknown", "review": "none"},
            {"decision": "insufficient", "review": "none"},
            {"review": "rejected", "sensor": sensor},
            {"review": "confirmed", "decision": "unknown"},
        ],
        "people": [{}, {"q": "son 99"}, {"tag": "team 7"}, {"needs": "missing"}, {"needs": "declining"}],
        "alerts": [
            {},
            {"acknowledged": False},
            {"acknowledged": True},
            {"acknowledged": False, "kind": "unknown"},
            {"sensor": sensor, "kind": "tagged"},
        ],
        "sessions": [{}, {"sensor_id": sensor}, {"since": middle - 86400, "until": middle}],
        "audit": [{}, {"action": "person"}, {"subject_id": person}, {"until": middle}],
    }
    plain = (
        "people/queue",
        "people/summary",
        "sensors",
        "alert-rules",
        "holds",
        "erasures",
        "replay/imports",
    )
    filters |= {name: [{}] for name in (*plain, "users", "tokens")}
    requests = {name: [(f"/{name}", params) for params in each] for name, each in filters.items()}
    requests["enrollments"] = [(f"/people/{person}/enrollments", {})]
    requests["outages"] = [(f"/sensors/{sensor}/outages", {})]
    return requests
