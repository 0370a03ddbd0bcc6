"""Recording a device to a file."""

import gzip
from collections.abc import Iterable
from pathlib import Path

from gaitid_core.errors import NoWalking
from gaitid_sensors.files import write_csv
from gaitid_sensors.frames import Frame


def record_frames(frames: Iterable[Frame], path: Path) -> tuple[int, int, int]:
    """Write a new skeleton CSV as frames come. Returns the counts of frames, rows and missed frames."""
    path.touch(mode=0o600, exist_ok=False)
    count = rows = lost = 0
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "wt", newline="", encoding="utf-8") as file:
            for frame in frames:
                count, lost = count + 1, lost + frame.lost_before
                if len(frame.skeletons):
                    write_csv(frame.skeletons, file, header=not rows)
                    file.flush()
                    rows += len(frame.skeletons)
    finally:
        if not rows:
            path.unlink()
    if not rows:
        raise NoWalking(f"nobody was seen in {count} frames, so {path} was not written")
    return count, rows, lost
