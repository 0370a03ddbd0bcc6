"""What this replica's ingest has done since it started. Only the worker's thread writes here."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

from gaitid_service.ingest.stream import Writes

LATENCY_BOUNDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


@dataclass
class Counters:
    frames: int = 0  # stored
    lost_frames: int = 0  # missed by an agent, or dropped from its spool
    repeated_frames: int = 0
    refused_streams: int = 0
    failed_commits: int = 0
    cycles: int = 0  # of finished passes
    decisions: Counter[str] = field(default_factory=Counter)  # finished passes
    # From a frame's arrival to the commit of the event that it caused. The last bucket has no bound.
    latency_buckets: list[int] = field(default_factory=lambda: [0] * (len(LATENCY_BOUNDS) + 1))
    latency_seconds: float = 0.0

    def count(self, writes: Writes, latency: float) -> None:
        self.frames += writes.reading.frames
        self.lost_frames += writes.reading.lost
        self.repeated_frames += writes.reading.repeated
        for part in writes.sessions:
            for update in part.updates:
                self.latency_buckets[bisect_left(LATENCY_BOUNDS, latency)] += 1
                self.latency_seconds += latency
                if update.track.final:
                    self.cycles += len(update.track.cycles)
                    self.decisions[update.track.decision.value] += 1
