"""What a sensor's frames tell about its health."""

import math
import time
from typing import NamedTuple

import numpy as np

from gaitid_core.skeletons import ROW
from gaitid_sensors.wire import Batch

_RATE_SECONDS = 0.9


class Reading(NamedTuple):
    """Counts are since the last reading. None leaves the stored value as it is."""

    sensor_model: str
    simulated: bool
    occupied: bool
    frames: int
    lost: int
    frame_at: float | None
    fps: float | None
    tilt: float | None
    height: float | None
    repeated: int


class Meter:
    def __init__(self, sensor_model: str, simulated: bool) -> None:
        self.repeated = 0
        self._sensor_model, self._simulated = sensor_model, simulated
        self._frames = self._lost = self._timed_frames = 0
        self._timed_from, self._timed_to = math.inf, 0.0
        self._rows = b""

    def count(self, batch: Batch, skipped: int) -> None:
        self._frames += batch.frames
        self._lost += batch.lost + skipped
        self._rows = batch.rows or self._rows
        if skipped or batch.start < self._timed_from:
            self._timed_from, self._timed_frames = batch.start, -1
        self._timed_frames += batch.frames
        self._timed_to = batch.end

    def read(self, occupied: bool) -> Reading:
        fps = tilt = height = None
        if (seconds := self._timed_to - self._timed_from) >= _RATE_SECONDS:
            fps = self._timed_frames / seconds
            self._timed_from, self._timed_frames = self._timed_to, 0
            if self._rows:
                x, y, z, w = np.frombuffer(self._rows, ROW)["floor"][-1].tolist()
                if abs(math.hypot(x, y, z) - 1) < 0.1:
                    tilt, height = math.degrees(math.atan2(-z, math.hypot(x, y))), w
        reading = Reading(
            self._sensor_model,
            self._simulated,
            occupied,
            self._frames,
            self._lost,
            time.time() if self._frames else None,
            fps,
            tilt,
            height,
            self.repeated,
        )
        self._frames = self._lost = self.repeated = 0
        return reading
