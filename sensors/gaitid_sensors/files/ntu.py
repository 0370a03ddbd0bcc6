"""NTU RGB+D's `.skeleton` files: counts of frames, bodies and joints, each followed by what it counts."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gaitid_core.joints import JOINT_COUNT, SensorModel
from gaitid_sensors.files.errors import UnreadableFile, quoted
from gaitid_sensors.files.numbers import NumberReader, blocks
from gaitid_sensors.files.recording import KINECT_FPS, Format, Recording, assemble, check_row_count, narrowed
from gaitid_sensors.files.sources import lines
from gaitid_sensors.files.tables import Cells

_BODY_VALUES, _JOINT_VALUES = 10, 12
_MAX_DIGITS = 20  # of a 64-bit tracking id


def is_ntu(data: bytes) -> bool:
    first = [cells for _, cells in islice(_rows(data), 2)]
    return bool(first) and all(len(cells) == 1 and cells[0].isdecimal() for cells in first)


def read_ntu(data: bytes) -> Recording:
    bodies: list[tuple[int, Cells]] = []
    numbers, positions, states = NumberReader(), [], []
    for block in blocks(_joint_rows(_rows(data), bodies)):
        positions.append(narrowed(numbers.read(block, {"x": 0, "y": 1, "z": 2})))
        states.append(numbers.read_codes(block, {"the tracking state": _JOINT_VALUES - 1}, 2, default=0))
    if not bodies:
        raise UnreadableFile("the file holds no body: every frame is empty")
    frames, rows = zip(*bodies, strict=True)
    warnings: list[str] = []
    skeletons = assemble(
        np.array(frames) / KINECT_FPS,
        np.concatenate(positions).reshape(-1, JOINT_COUNT, 3),
        SensorModel.KINECT_V2,
        warnings,
        track_ids=np.array([cells[0] for _, cells in rows], object),
        states=np.concatenate(states).reshape(-1, JOINT_COUNT),
        clipped_edges=numbers.read_codes(rows, {"the clipped edges": 1}, 15, default=0)[:, 0],
    )
    return Recording(skeletons, tuple(warnings), Format.NTU)


def _rows(data: bytes) -> Iterator[Cells]:
    return ((number, cells) for number, line in enumerate(lines(data), start=1) if (cells := line.split()))


def _joint_rows(rows: Iterator[Cells], bodies: list[tuple[int, Cells]]) -> Iterator[Cells]:
    """Also adds each body's frame number and first two values to `bodies`."""

    def take(what: str, width: int, *, whole: bool = True) -> Cells:
        line, cells = next(rows, (0, []))
        if not cells:
            raise UnreadableFile(f"the NTU skeleton file is cut short: it ends where {what} should be")
        if len(cells) != width or (whole and not (cells[0].isdecimal() and len(cells[0]) <= _MAX_DIGITS)):
            raise UnreadableFile(f"line {line} should be {what} but is {quoted(' '.join(cells))}")
        return line, cells[: 2 if whole else width]

    frame_count = int(take("the number of frames", 1)[1][0])
    for frame in range(frame_count):
        for _ in range(int(take("a frame's number of bodies", 1)[1][0])):
            bodies.append((frame, take(f"a tracking id and {_BODY_VALUES - 1} more values", _BODY_VALUES)))
            check_row_count(len(bodies))
            line, (count,) = take("a body's number of joints", 1)
            if int(count) != JOINT_COUNT:
                raise UnreadableFile(f"line {line} gives {count} joints where a Kinect v2 has {JOINT_COUNT}")
            for _ in range(JOINT_COUNT):
                yield take("a joint's 12 values", _JOINT_VALUES, whole=False)
    if extra := next(rows, None):
        raise UnreadableFile(f"line {extra[0]} comes after the last of the file's {frame_count} frames")
