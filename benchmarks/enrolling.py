"""Adding one more person and their walk over REST, to a large site and to a small one."""

import time
from statistics import median

import psutil

from benchmarks.report import Row
from benchmarks.sites import populated_server
from benchmarks.startup import seconds_to_ready
from tests.support.enrolling import add_person, upload, walk_of
from tests.support.server import ServerProcess

WITHIN = 2


def run(toy: bool) -> list[Row]:
    many, few, newcomers = (8, 3, 2) if toy else (10_000, 100, 30)
    with populated_server(many, (90,)) as large, populated_server(few, (90,)) as small:
        # In turns, so that a change in the machine's speed falls on both alike.
        turns = [[_enroll(server, many + number) for server in (large, small)] for number in range(newcomers)]
        ours, peer = (1000 * median(timings) for timings in zip(*turns, strict=True))
        among, fewer = f"{many:,} people", f"{few:,} people"
        work = f"Enroll one more among {among}, median of {newcomers}"
        return [
            Row(work, ours, "ms", fewer, peer, f"within {WITHIN}x", ours <= WITHIN * peer),
            Row(f"The refit that follows, {among}", _refit(large), "s", fewer, _refit(small)),
            Row(f"Server memory after it, {among}", _megabytes(large), "MB", fewer, _megabytes(small)),
            Row(f"Start to ready, {among}", seconds_to_ready(large), "s"),
        ]


def _enroll(server: ServerProcess, walker: int) -> float:
    files = upload(walk_of(walker))
    start = time.perf_counter()
    person_id = add_person(server.api, f"Walker {walker}")
    server.api.post(f"/people/{person_id}/enrollments", files=files).raise_for_status()
    return time.perf_counter() - start


def _refit(server: ServerProcess) -> float:
    return server.api.post("/model/fit").raise_for_status().elapsed.total_seconds()


def _megabytes(server: ServerProcess) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6
