"""What every reader gives, and the last steps that they share."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import DEFAULT_TRACK_ID, MAX_METRES, Skeletons
from gaitid_sensors.files.errors import FileTooLarge, UnreadableFile
from gaitid_sensors.files.units import check_axes, units_per_metre

KINECT_FPS = 30
NO_TIMES = f"The file has no times, so {KINECT_FPS} frames a second were assumed."
MAX_ROWS = 1_000_000
MAX_TRACK_ID_CHARACTERS = 64
_CHUNK_ROWS = 8192


class Format(StrEnum):
    CSV = "skeleton CSV"
    KGBD = "KGBD text"
    NTU = "NTU skeleton"
    KS20 = "KS20 MAT"  # already cut to one gait cycle


@dataclass(frozen=True, slots=True)
class Recording:
    skeletons: Skeletons
    warnings: tuple[str, ...] = ()
    format: Format = Format.CSV


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise FileTooLarge(f"the file holds more than the limit of {MAX_ROWS:,} skeletons: split it")


def have_bodies(positions: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Recorders also write rows of zeros or NaN, for frames and body slots with nobody in them."""
    return np.asarray(np.any(np.abs(positions) @ np.ones(3, np.float32) > 0, axis=1))


def assemble(
    times: NDArray[np.float64],
    positions: NDArray[np.float32],
    sensor_model: SensorModel,
    warnings: list[str],
    *,
    track_ids: NDArray[np.object_] | None = None,
    **details: NDArray[Any],
) -> Skeletons:
    """Skeletons from positions in any unit. `details` are further arrays for `Skeletons.from_metres`."""
    kept = np.flatnonzero(have_bodies(positions))
    if not len(kept):
        raise UnreadableFile("the file holds no body: no joint has a position")
    sample = positions[kept[:: 1 + len(kept) // _CHUNK_ROWS]].astype(np.float64)
    sample[~sample.any(axis=2)] = np.nan
    scale = units_per_metre(sample, warnings)
    if "floor" not in details or not np.nan_to_num(details["floor"]).any():
        check_axes(sample / scale)
    elif np.nanmax(details["floor"][:, 3], initial=0) > MAX_METRES:
        details["floor"][:, 3] /= scale
    parts = [
        Skeletons.from_metres(
            times[rows],
            positions[rows].astype(np.float64) / scale,
            sensor_model,
            track_ids=DEFAULT_TRACK_ID if track_ids is None else track_ids[rows].tolist(),
            **{name: values[rows] for name, values in details.items()},
        )
        for rows in np.array_split(kept, 1 + len(kept) // _CHUNK_ROWS)
    ]
    skeletons = Skeletons.concatenate(parts)
    if not skeletons.rows["joints"].any():
        raise UnreadableFile(f"the file holds no body: no joint is within {MAX_METRES:g} m of the sensor")
    return skeletons


def narrowed(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """Half the memory, and still far finer than a millimetre."""
    return np.where(np.abs(values) < 1e30, values, np.nan).astype(np.float32)
