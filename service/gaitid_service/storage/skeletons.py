"""Skeletons as bytes that compress well."""

import numpy as np
import orjson

from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import ROW, Skeletons


def pack_skeletons(skeletons: Skeletons) -> bytes:
    """A line of JSON, then the rows column by column, with joints as changes since the row before."""
    rows = skeletons.rows.copy()
    rows["joints"][1:] -= skeletons.rows["joints"][:-1]  # wraps around, and is undone exactly
    columns = rows.view(np.uint8).reshape(-1, ROW.itemsize).T
    return orjson.dumps([skeletons.sensor_model, skeletons.track_ids]) + b"\n" + columns.tobytes()


def unpack_skeletons(data: bytes) -> Skeletons:
    header, _, columns = data.partition(b"\n")
    sensor_model, track_ids = orjson.loads(header)
    rows = np.frombuffer(columns, np.uint8).reshape(ROW.itemsize, -1).T.copy().view(ROW).reshape(-1)
    rows["joints"] = np.cumsum(rows["joints"], axis=0, dtype=np.int16)
    return Skeletons(rows, tuple(track_ids), SensorModel(sensor_model))
