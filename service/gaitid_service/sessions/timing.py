"""From a sensor's clock to Unix time and to ids that come out the same on every replica."""

import hashlib
from dataclasses import replace

from gaitid_core.results import Cycle, Track


def derived_id(time: float, *parts: str) -> str:
    """Led by the second, so that new rows go to the end of their indexes."""
    digest = hashlib.blake2b("\n".join((repr(time), *parts)).encode(), digest_size=12)
    return f"{int(time) % 2**32:08x}{digest.hexdigest()}"


def sighting_id(session_id: str, track_id: str, start: float) -> str:
    """`start` is in Unix time."""
    return derived_id(start, session_id, track_id)


def in_unix_time(track: Track, clock_offset: float) -> Track:
    cycles = tuple(
        Cycle(cycle.start + clock_offset, cycle.end + clock_offset, cycle.heading, cycle.context)
        for cycle in track.cycles
    )
    return replace(track, start=track.start + clock_offset, end=track.end + clock_offset, cycles=cycles)
