"""From typing a command to its being of use, with compiled kernels already on disk."""

import subprocess
import sys
import time

from benchmarks.report import Row, best_seconds
from benchmarks.sites import populated_server
from tests.support.server import ServerProcess

READY_SECONDS, HELP_SECONDS = 3, 0.3


def run(toy: bool) -> list[Row]:
    people, repeats = (3, 1) if toy else (1000, 3)
    with populated_server(people) as server:
        ready = min(seconds_to_ready(server) for _ in range(repeats))
    command = [sys.executable, "-m", "gaitid", "--help"]
    helped = best_seconds(lambda: subprocess.check_output(command), repeats)
    return [
        Row(work, seconds, "s", target=f"under {limit} s", met=seconds < limit)
        for work, seconds, limit in (
            (f"Start to ready, {people:,} people with two walks each", ready, READY_SECONDS),
            ("`gaitid --help`", helped, HELP_SECONDS),
        )
    ]


def seconds_to_ready(server: ServerProcess) -> float:
    server.stop()
    start = time.perf_counter()
    server.start()
    return time.perf_counter() - start
