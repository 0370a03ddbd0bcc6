"""What a benchmark reports, and how it times."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path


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
        return None if self.peer_value is None or not self.value else self.peer_value / self.value


def save(rows: list[Row], file: str) -> None:
    text = json.dumps([asdict(row) for row in rows], default=lambda scalar: scalar.item())  # NumPy's
    Path(file).write_text(text, encoding="utf-8")


def best_seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The quickest of several runs, after one that warms caches."""
    work()
    timings = []
    for _ in range(repeats):
        start = clock()
        work()
        timings.append(clock() - start)
    return min(timings)
