"""What a benchmark reports, and how it times."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    value: float
    unit: str
    peer: str | None = None
    peer_value: float | None = None  # the same unit, from the same run; lower is better
    target: str = ""
    met: bool | None = None

    @property
    def ratio(self) -> float | None:
        """How many times faster than the peer."""
        return None if self.peer_value is None else self.peer_value / self.value


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of several runs, after one that warms caches."""
    work()
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)
