"""The binary message in which frames travel to the service. docs/wire.md describes it."""

import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaitid_core.errors import GaitidError
from gaitid_core.joints import JOINT_COUNT, JointState, SensorModel
from gaitid_core.skeletons import MAX_METRES, MAX_SECONDS, ROW, Skeletons
from gaitid_sensors.frames import Frame

VERSION = 1
MAX_MESSAGE_BYTES = 256 * 1024
MAX_FRAMES = 1000
MAX_BODIES = 16
MAX_TRACK_ID_BYTES = 64
MAX_SEQUENCE = 2**53  # what JSON acknowledgements carry exactly

_HEADER = struct.Struct("<HHIQQdd")  # version, frames, rows, lost, sequence, first time, last time
_CHECKED = struct.Struct(f"<d8x4f{JOINT_COUNT * 6}x{JOINT_COUNT}sB")  # a row without its track and joints
_STATES = bytes(JointState)


class MalformedMessage(GaitidError, ValueError):
    """A message breaks the wire format."""


class Batch(NamedTuple):
    """Consecutive frames of one epoch. Rows stay bytes, since NumPy costs more than it saves on so few."""

    sequence: int
    frames: int
    lost: int
    start: float
    end: float
    times: list[float]  # one for each row
    track_ids: list[str]  # likewise
    rows: bytes

    def part(self, first_row: int, stop_row: int) -> "Batch":
        return self._replace(
            times=self.times[first_row:stop_row],
            track_ids=self.track_ids[first_row:stop_row],
            rows=self.rows[first_row * ROW.itemsize : stop_row * ROW.itemsize],
        )


def encode(sequence: int, frames: Sequence[Frame]) -> bytes:
    """Raises MalformedMessage for frames that the service would refuse."""
    track_ids, rows = [], []
    for frame in frames:
        bodies = frame.skeletons.rows.copy()
        ids = [frame.skeletons.track_ids[slot] for slot in bodies["track"].tolist()]
        bodies["time"], bodies["track"] = frame.time, 0
        for row in sorted(range(len(ids)), key=ids.__getitem__):
            track_ids.append(ids[row])
            rows.append(bodies[row].tobytes())
    lost = sum(frame.lost_before for frame in frames)
    header = _HEADER.pack(VERSION, len(frames), len(rows), lost, sequence, frames[0].time, frames[-1].time)
    message = b"".join([header, *rows, "\n".join(track_ids).encode()])
    decode(message)
    return message


def last_time(message: bytes) -> float:
    """Of a message that has not been checked. Infinite if it is too short to say."""
    return _HEADER.unpack_from(message)[-1] if len(message) >= _HEADER.size else math.inf


def decode(message: bytes) -> Batch:
    if not _HEADER.size <= len(message) <= MAX_MESSAGE_BYTES:
        raise MalformedMessage(
            f"a frame message has {_HEADER.size} to {MAX_MESSAGE_BYTES} bytes, not {len(message)}"
        )
    version, frames, row_count, lost, sequence, start, end = _HEADER.unpack_from(message)
    if version != VERSION:
        raise MalformedMessage(f"the frame message is in wire format {version}, and only {VERSION} is known")
    if not 1 <= frames <= MAX_FRAMES:
        raise MalformedMessage(f"a message holds 1 to {MAX_FRAMES} frames, not {frames}")
    if sequence >= MAX_SEQUENCE or lost >= 2**32:
        raise MalformedMessage("the sequence number or the count of lost frames is out of range")
    if not -MAX_SECONDS < start <= end < MAX_SECONDS:
        raise MalformedMessage(f"frame times must be seconds that run forward, not {start} to {end}")
    ids_at = _HEADER.size + row_count * ROW.itemsize
    if len(message) < ids_at:
        raise MalformedMessage(f"the message is too short for its {row_count} rows")
    try:
        track_ids = message[ids_at:].decode().split("\n") if len(message) > ids_at else []
    except UnicodeDecodeError as error:
        raise MalformedMessage("the track ids are not UTF-8") from error
    if len(track_ids) != row_count:
        raise MalformedMessage(f"the message has {row_count} rows but {len(track_ids)} lines of track ids")
    rows = message[_HEADER.size : ids_at]
    times = _checked_times(rows, track_ids, start, end)
    return Batch(sequence, frames, lost, start, end, times, track_ids, rows)


def _checked_times(rows: bytes, track_ids: list[str], start: float, end: float) -> list[float]:
    times = []
    previous_time, previous_id, bodies = start, "", 0
    for track_id, (time, x, y, z, w, states, edges) in zip(
        track_ids, _CHECKED.iter_unpack(rows), strict=True
    ):
        if not (0 < len(track_id.encode()) <= MAX_TRACK_ID_BYTES and track_id.isprintable()):
            raise MalformedMessage(f"a track id must be 1 to {MAX_TRACK_ID_BYTES} bytes of printable text")
        if previous_time < time <= end:
            bodies = 1
        elif time == previous_time and track_id > previous_id:
            bodies += 1
        else:
            raise MalformedMessage("rows must lie within the message's times, in order of time and track id")
        if bodies > MAX_BODIES:
            raise MalformedMessage(f"a frame holds at most {MAX_BODIES} bodies")
        if states.strip(_STATES) or edges > 15:
            raise MalformedMessage("joint states go from 0 to 2, and clipped edges from 0 to 15")
        if not abs(x) + abs(y) + abs(z) + abs(w) < 4 * MAX_METRES:
            raise MalformedMessage("the floor plane must be four numbers of a plausible size")
        previous_time, previous_id = time, track_id
        times.append(time)
    return times


def skeletons_of(batches: Sequence[Batch], sensor_model: SensorModel) -> Skeletons:
    rows = np.frombuffer(bytearray().join([batch.rows for batch in batches]), ROW)
    slots: dict[str, int] = {}
    rows["track"] = [slots.setdefault(name, len(slots)) for batch in batches for name in batch.track_ids]
    return Skeletons.unchecked(rows, tuple(slots), sensor_model)
