"""The Kinect Gait Biometry Dataset's text files: a line `Name;x;y;z` for each joint, from `Head` on."""

import re
from itertools import islice

import numpy as np

from gaitid_core.joints import JOINT_COUNT, JOINT_NAMES
from gaitid_sensors.files.columns import JOINT_SLOTS, check_joints, model_by_joints
from gaitid_sensors.files.errors import UnreadableFile, quoted
from gaitid_sensors.files.numbers import NumberReader, blocks
from gaitid_sensors.files.recording import (
    KINECT_FPS,
    NO_TIMES,
    Format,
    Recording,
    assemble,
    check_row_count,
    narrowed,
)
from gaitid_sensors.files.sources import lines
from gaitid_sensors.files.tables import Header, column_key, whole_rows

_JOINT_LINE = re.compile(r'\s*"?([A-Za-z][A-Za-z _-]{0,30})"?([;,\t|])')
_NAMES = list(JOINT_SLOTS)
_INDICES = {column_key(name): index for index, name in enumerate(_NAMES)}
_INDICES["hipcentro"] = _INDICES["hipcenter"]
_SLOTS = np.array(list(JOINT_SLOTS.values()))


def find_joint_lines(data: bytes) -> Header | None:
    """The header that the file would have, just above its first joint."""
    for skipped, line in enumerate(islice(lines(data), 20)):
        if (match := _JOINT_LINE.match(line)) and column_key(match[1]) in _INDICES:
            return Header(skipped, ["joint", "x", "y", "z"], match[2])
    return None


def read_kgbd(data: bytes, header: Header) -> Recording:
    numbers, warnings, values, labels = NumberReader(), [NO_TIMES], [], []
    for block in blocks(whole_rows(header.rows(data), len(header.names), warnings)):
        labels.append(
            np.array([(line, _INDICES.get(column_key(cells[0]), -1)) for line, cells in block], np.int32)
        )
        if (unknown := labels[-1][:, 1] < 0).any():
            line, cells = block[unknown.argmax()]
            raise UnreadableFile(f"line {line}: {quoted(cells[0])} is not a Kinect joint")
        values.append(narrowed(numbers.read(block, {"x": 1, "y": 2, "z": 3})))
    if not values:
        raise UnreadableFile("the file holds no body: no line has a joint's name, x, y and z")
    line_numbers, joints = np.concatenate(labels).T
    names = [_NAMES[index] for index in np.unique(joints)]
    check_joints(names, "the file")
    model = model_by_joints(names)

    heads = joints == _INDICES["head"]
    if not heads[0]:
        raise UnreadableFile(
            f"line {line_numbers[0]} is the first joint, and each frame must start with Head"
        )
    frames = np.cumsum(heads) - 1
    check_row_count(frames[-1] + 1)
    cells_taken = frames * JOINT_COUNT + _SLOTS[joints]
    repeated = np.ones(len(joints), bool)
    repeated[np.unique(cells_taken, return_index=True)[1]] = False
    if repeated.any():
        raise UnreadableFile(
            f"line {line_numbers[repeated.argmax()]} repeats {_NAMES[joints[repeated.argmax()]]} "
            "within a frame: each frame must start with Head"
        )
    positions = np.full((frames[-1] + 1, len(JOINT_NAMES[model]), 3), np.nan, np.float32)
    positions[frames, _SLOTS[joints]] = np.concatenate(values)
    skeletons = assemble(np.arange(len(positions)) / KINECT_FPS, positions, model, warnings)
    return Recording(skeletons, tuple(warnings), Format.KGBD)
