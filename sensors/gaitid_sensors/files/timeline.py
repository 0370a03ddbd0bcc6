"""When, and whose, each row of a skeleton CSV is."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from gaitid_core.joints import Joint
from gaitid_core.skeletons import DEFAULT_TRACK_ID, MAX_SECONDS, Skeletons
from gaitid_sensors.files.errors import UnreadableFile, quoted
from gaitid_sensors.files.numbers import NumberReader
from gaitid_sensors.files.recording import KINECT_FPS, MAX_TRACK_ID_CHARACTERS, NO_TIMES
from gaitid_sensors.files.tables import Cells
from gaitid_sensors.files.units import units_per_second

_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d")
_APART_MILLIMETRES = 300
_FAR_BACK_SECONDS = 0.4  # smaller slips are mended as rows are followed


def read_times(numbers: NumberReader, block: Sequence[Cells], position: int) -> NDArray[np.float64]:
    if any(":" in cells[position] for _, cells in block):
        return np.array([_clock_seconds(cells[position].strip(), line) for line, cells in block])
    return numbers.read(block, {"time": position})[:, 0]


def checked_track_ids(
    cells: NDArray[np.object_] | None, bodies: NDArray[np.bool_], lines: NDArray[np.int64]
) -> NDArray[np.object_]:
    distinct = {} if cells is None else dict.fromkeys(cells[bodies])
    if cells is None or not any(distinct):
        return np.full(len(lines), DEFAULT_TRACK_ID, object)
    for track_id in distinct:
        if not track_id:
            problem = "has no track_id, though other lines have"
        elif len(track_id) > MAX_TRACK_ID_CHARACTERS or not track_id.isprintable():
            problem = f"has a track_id that is not up to {MAX_TRACK_ID_CHARACTERS} printable characters"
        elif _ROUNDED_ID.fullmatch(track_id):
            problem = (
                f"has the track_id {quoted(track_id)}, rounded by a spreadsheet so that people may be mixed "
                "up: use the original file, or remove the column if it shows one person"
            )
        else:
            continue
        raise UnreadableFile(f"line {lines[bodies][cells[bodies].tolist().index(track_id)]} {problem}")
    return cells


def seconds(
    times: NDArray[np.float64] | None,
    track_ids: NDArray[np.object_],
    bodies: NDArray[np.bool_],
    lines: NDArray[np.int64],
    warnings: list[str],
) -> NDArray[np.float64]:
    """Each row's time in seconds, or NaN where its cell is empty."""
    if times is None or np.isnan(times).all():
        warnings.append(NO_TIMES)
        return _frame_numbers(track_ids, bodies) / KINECT_FPS
    if len(untimed := lines[bodies & np.isnan(times)]):
        warnings.append(f"Rows with no time were left out: {len(untimed)}, from line {untimed[0]} on.")
    timed = bodies & ~np.isnan(times)
    slots: dict[str, int] = {}
    tracks = np.array([slots.setdefault(track_id, len(slots)) for track_id in track_ids[timed]])
    order = np.lexsort((times[timed], tracks))
    steps = np.diff(np.clip(times[timed][order], -1e30, 1e30))[np.diff(tracks[order]) == 0]
    scaled = times / units_per_second(steps, warnings)
    if len(far := lines[timed & (np.abs(scaled) >= MAX_SECONDS)]):
        raise UnreadableFile(f"line {far[0]} has a time beyond {MAX_SECONDS:g} seconds")
    return scaled


def check_one_body_each(skeletons: Skeletons, lines: NDArray[np.int64]) -> None:
    """Refuses a track that is often in two places at once: it would mix two people's measurements."""
    order = np.lexsort((skeletons.times, skeletons.rows["track"]))
    pelvis = skeletons.rows["joints"][order, Joint.SpineBase].astype(np.float64)
    seen = pelvis.any(axis=1)
    clash = (
        (np.diff(skeletons.times[order]) == 0)
        & (np.diff(skeletons.rows["track"][order]) == 0)
        & (np.abs(np.diff(lines[order])) < 6)  # within one frame; a clock that was reset repeats times later
        & (np.linalg.norm(np.diff(pelvis, axis=0), axis=1) > _APART_MILLIMETRES)
        & seen[1:]
        & seen[:-1]
    )
    if clash.sum() > KINECT_FPS / 3:
        first, second = lines[order][clash.argmax() :][:2]
        raise UnreadableFile(
            f"lines {first} and {second} show two bodies at the same time: give each its own track_id"
        )


def in_order(skeletons: Skeletons, warnings: list[str]) -> Skeletons:
    """Sorts rows that are newest first or in no order. A clock that only starts again must keep its place."""
    by_track = np.argsort(skeletons.rows["track"], kind="stable")
    steps = np.diff(skeletons.times[by_track])[np.diff(skeletons.rows["track"][by_track]) == 0]
    steps = steps[steps != 0]
    if (steps < 0).sum() <= 0.75 * len(steps) and (steps < -_FAR_BACK_SECONDS).sum() <= 0.1 * len(steps):
        return skeletons
    warnings.append("Rows were put in order of time.")
    return skeletons[np.argsort(skeletons.times, kind="stable")]


def _clock_seconds(text: str, line: int) -> float:
    try:
        moment = datetime.fromisoformat(f"1970-01-01T{text}" if _TIME_OF_DAY.match(text) else text)
    except ValueError:
        if not text:
            return np.nan
        raise UnreadableFile(
            f"line {line} has {quoted(text)} for time: give seconds, or the form 2024-01-31 09:30:00.033"
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _frame_numbers(track_ids: NDArray[np.object_], bodies: NDArray[np.bool_]) -> NDArray[np.int64]:
    """A frame ends when one of its tracks comes again."""
    frame, present, numbers = 0, set[str](), []
    named = set(track_ids[bodies])
    for track_id in track_ids:
        if track_id in present:
            frame, present = frame + 1, set()
        if track_id in named:
            present.add(track_id)
        numbers.append(frame)
    return np.array(numbers)
