"""Skeletons as the JSON that viewers draw."""

from typing import Any

from gaitid_core.joints import JOINT_COUNT
from gaitid_core.skeletons import Skeletons


def frames_json(skeletons: Skeletons) -> list[dict[str, Any]]:
    """One frame for each run of rows with the same time. Joints are x, y, z in millimetres."""
    rows = skeletons.rows
    frames: list[dict[str, Any]] = []
    for time, track, floor, joints, states in zip(
        rows["time"].tolist(),
        rows["track"].tolist(),
        rows["floor"].tolist(),
        rows["joints"].reshape(len(rows), 3 * JOINT_COUNT).tolist(),
        rows["states"].tolist(),
        strict=True,
    ):
        if not frames or frames[-1]["time"] != time:
            plane = [round(value, 4) for value in floor] if any(floor) else None
            frames.append({"time": time, "floor": plane, "bodies": []})
        frames[-1]["bodies"].append(
            {"track_id": skeletons.track_ids[track], "joints": joints, "states": states}
        )
    return frames
