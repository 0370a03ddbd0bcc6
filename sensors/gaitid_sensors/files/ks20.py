"""KS20's MATLAB files, each one gait cycle: a cell array `gc` of frames that have `body.joints`."""

from typing import Any

import numpy as np

from gaitid_core.joints import JOINT_COUNT, SensorModel
from gaitid_sensors.files.columns import AXES
from gaitid_sensors.files.errors import FileTooLarge, UnreadableFile
from gaitid_sensors.files.matlab import load_variable
from gaitid_sensors.files.recording import KINECT_FPS, Format, Recording, assemble, narrowed

MAX_FRAMES = 10_000


def read_ks20(data: bytes, max_bytes: int) -> Recording:
    frames = _each(load_variable(data, "gc", max_bytes))
    if len(frames) > MAX_FRAMES:
        raise FileTooLarge(f"`gc` has more than the limit of {MAX_FRAMES:,} frames")
    positions = np.zeros((len(frames), JOINT_COUNT, 3))
    for index, frame in enumerate(frames):
        try:
            joints = _joints(frame)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UnreadableFile(
                f"frame {index + 1} of `gc` is not one body whose `joints` each have a `type` from 0 to "
                f"{JOINT_COUNT - 1} and a `position` with x, y and z ({type(error).__name__}: {error})"
            ) from error
        for slot, position in joints.items():
            positions[index, slot] = position
    warnings: list[str] = []
    times = np.arange(len(frames)) / KINECT_FPS
    skeletons = assemble(times, narrowed(positions), SensorModel.KINECT_V2, warnings)
    return Recording(skeletons, tuple(warnings), Format.KS20)


def _joints(frame: Any) -> dict[int, tuple[float, float, float]]:
    found: dict[int, tuple[float, float, float]] = {}
    for body in _each(frame["body"]) if _each(frame) else []:
        for joint in _each(body["joints"]):
            slot, position = _number(joint["type"]), joint["position"]
            if slot not in range(JOINT_COUNT) or slot in found:
                raise ValueError(f"type {slot:g} is unknown or comes twice")
            x, y, z = map(
                _number, [position[axis] for axis in AXES] if isinstance(position, dict) else position
            )
            found[int(slot)] = x, y, z
    return found


def _each(value: Any) -> list[Any]:
    """MATLAB does not tell a list of one from its only item."""
    return list(value) if isinstance(value, list) or np.ndim(value) else [value]


def _number(value: Any) -> float:
    return float(str(value).replace(",", "."))
