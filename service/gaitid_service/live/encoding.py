"""Skeletons as the JSON that viewers draw."""

import struct
from collections.abc import Sequence
from typing import Any

from gaitid_core.joints import JOINT_COUNT

# NumPy costs several times as much on so few rows.
_FLOOR = struct.Struct("<16x4f")
_BODY = struct.Struct(f"<32x{3 * JOINT_COUNT}h{JOINT_COUNT}Bx")


def frame_json(rows: bytes, track_ids: Sequence[str]) -> dict[str, Any]:
    """The rows of one frame. Joints are x, y, z in millimetres."""
    floor = _FLOOR.unpack_from(rows) if rows else ()
    return {
        "floor": [round(value, 4) for value in floor] if any(floor) else None,
        "bodies": [
            {"track_id": track_id, "joints": body[:-JOINT_COUNT], "states": body[-JOINT_COUNT:]}
            for track_id, body in zip(track_ids, _BODY.iter_unpack(rows), strict=True)
        ],
    }
