"""The skeleton CSV: a row per body per frame."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaitid_core.joints import JOINT_COUNT, JOINT_NAMES, JointState, SensorModel
from gaitid_sensors.files.columns import JOINT_SLOTS, KNOWN_COLUMNS, Columns, model_by_joints
from gaitid_sensors.files.errors import UnreadableFile, quoted
from gaitid_sensors.files.numbers import NumberReader, blocks
from gaitid_sensors.files.recording import Recording, assemble, check_row_count, have_bodies, narrowed
from gaitid_sensors.files.tables import (
    SEPARATORS,
    Cells,
    Header,
    as_typed,
    column_key,
    find_header,
    whole_rows,
)
from gaitid_sensors.files.timeline import (
    check_one_body_each,
    checked_track_ids,
    in_order,
    read_times,
    seconds,
)

_STATE_WORDS = {column_key(state.name): state.value for state in JointState}
_MODEL = re.compile(r"(?:kinect)?v?([12])")


def find_skeleton_header(data: bytes) -> Header | None:
    header = find_header(data, KNOWN_COLUMNS, SEPARATORS + " ")
    found = [KNOWN_COLUMNS.get(column_key(name), "") for name in header.names] if header else []
    return header if any(name.partition("_")[0] in JOINT_SLOTS for name in found) else None


def read_csv(data: bytes, header: Header) -> Recording:
    check_row_count(max(data.count(b"\n"), data.count(b"\r")) - header.line)
    columns, warnings = Columns.of(header), list[str]()
    arrays, models = _read_arrays(whole_rows(header.rows(data), len(header.names), warnings), columns)
    lines, positions = arrays.pop("lines"), arrays.pop("positions")
    model = _stated_model(models) or model_by_joints(columns.joints)
    count = len(JOINT_NAMES[model])

    bodies = have_bodies(positions)
    track_ids = checked_track_ids(arrays.pop("track_ids", None), bodies, lines)
    times = seconds(arrays.pop("times", None), track_ids, bodies, lines, warnings)
    positions[np.isnan(times)] = np.nan
    if "states" in arrays:
        arrays["states"] = arrays["states"][:, :count]
    skeletons = assemble(times, positions[:, :count], model, warnings, track_ids=track_ids, **arrays)
    check_one_body_each(skeletons, lines[have_bodies(positions[:, :count])])
    return Recording(in_order(skeletons, warnings), tuple(warnings))


def _read_arrays(rows: Iterator[Cells], columns: Columns) -> tuple[dict[str, NDArray[Any]], dict[str, int]]:
    """The columns as arrays, and each value under `sensor_model` with a line that has it."""
    numbers, models = NumberReader(), dict[str, int]()
    parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
    slots = [JOINT_SLOTS[name] for name in columns.joints]
    for block in blocks(rows):
        parts["lines"].append(np.array([line for line, _ in block]))
        positions = np.full((len(block), JOINT_COUNT, 3), np.nan, np.float32)
        positions[:, slots] = narrowed(numbers.read(block, columns.coordinates)).reshape(len(block), -1, 3)
        parts["positions"].append(positions)
        if columns.time is not None:
            parts["times"].append(read_times(numbers, block, columns.time))
        if columns.track_id is not None:
            parts["track_ids"].append(np.array([as_typed(row[columns.track_id]) for _, row in block], object))
        if columns.sensor_model is not None:
            models |= {row[columns.sensor_model].strip(): line for line, row in reversed(block)}
        if columns.floor:
            parts["floor"].append(narrowed(numbers.read(block, columns.floor)))
        if columns.clipped_edges:
            parts["clipped_edges"].append(
                numbers.read_codes(block, columns.clipped_edges, 15, default=0)[:, 0]
            )
        if columns.states:
            states = np.full((len(block), JOINT_COUNT), JointState.TRACKED, np.uint8)
            stated = [JOINT_SLOTS[name.removesuffix("_state")] for name in columns.states]
            states[:, stated] = numbers.read_codes(block, columns.states, 2, default=2, words=_STATE_WORDS)
            parts["states"].append(states)
    if not parts:
        raise UnreadableFile("the file holds no body: there are no rows below the header")
    return {name: np.concatenate(parts.pop(name)) for name in list(parts)}, models


def _stated_model(values: Mapping[str, int]) -> SensorModel | None:
    models: dict[SensorModel, int] = {}
    for value, line in values.items():
        if match := _MODEL.fullmatch(column_key(value)):
            models[SensorModel(f"kinect-v{match[1]}")] = line
        elif value:
            raise UnreadableFile(
                f"line {line}: sensor_model is {quoted(value)}, not {' or '.join(SensorModel)}"
            )
    if len(models) > 1:
        first, second = sorted(models.values())
        raise UnreadableFile(
            f"lines {first} and {second} name different sensor models: give each its own file"
        )
    return next(iter(models), None)
