"""One opening of the Kinect. Its objects are made, used and dropped on one thread.

comtypes releases an interface when its wrapper dies, so nothing here calls `Release`.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from gaitid_core.joints import JOINT_COUNT, JointState
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.frames import Frame
from gaitid_sensors.kinect.binding import load_definitions

FRAMES_PER_SECOND = 30
POLL_SECONDS = 0.004
_BODY_SLOTS = 6
_TICKS_PER_SECOND = 10_000_000
_E_PENDING = 0x8000000A
_JOINT = np.dtype([("type", "<i4"), ("position", "<f4", (3,)), ("state", "<i4")])


class DeviceError(Exception):
    """A call into the Kinect runtime failed. Opening the device again may mend it."""


class Device:
    def __init__(self) -> None:
        self._sdk = load_definitions()
        self._sensor: Any = None
        self._reader: Any = None

    def __enter__(self) -> "Device":
        try:
            with self._calling("opening the Kinect"):
                sensor = ctypes.POINTER(self._sdk.IKinectSensor)()
                self._sdk.DefaultKinectSensor._GetDefaultKinectSensorProto(ctypes.byref(sensor))
                sensor.Open()
                self._sensor = sensor
                self._reader = sensor.BodyFrameSource.OpenReader()
        except DeviceError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        sensor, self._sensor, self._reader = self._sensor, None, None
        if sensor:
            with suppress(DeviceError), self._calling("closing the Kinect"):
                sensor.Close()

    @property
    def is_available(self) -> bool:
        with self._calling("asking for the Kinect's state"):
            return bool(self._sensor.IsAvailable)

    def new_frame(self) -> Frame | None:
        """The runtime offers only its latest frame, and no further one while that is held."""
        with self._calling("reading a frame"):
            try:
                frame = self._reader.AcquireLatestFrame()
            except self._sdk.COMError as error:
                if error.hresult & 0xFFFFFFFF == _E_PENDING:
                    return None
                raise
            return self._copy(frame) if frame else None

    def _copy(self, frame: Any) -> Frame:
        # Indexing a slot makes a wrapper that owns its reference: so a new array, and each slot once.
        slots = (ctypes.POINTER(self._sdk.IBody) * _BODY_SLOTS)()
        frame.GetAndRefreshBodyData(_BODY_SLOTS, slots)
        bodies = {str(body.TrackingId): body for body in slots[:] if body and body.IsTracked}
        joints = np.zeros((len(bodies), JOINT_COUNT), _JOINT)
        for row, body in zip(joints, bodies.values(), strict=True):
            body.GetJoints(JOINT_COUNT, (self._sdk._Joint * JOINT_COUNT).from_buffer(row))
        seconds, plane = frame.RelativeTime / _TICKS_PER_SECOND, frame.FloorClipPlane
        floor = (plane.x, plane.y, plane.z, plane.w)
        skeletons = Skeletons.from_metres(
            np.full(len(bodies), seconds),
            joints["position"],
            track_ids=list(bodies),
            states=joints["state"].clip(JointState.NOT_TRACKED, JointState.TRACKED),
            floor=floor if abs(np.linalg.norm(floor[:3]) - 1) < 0.05 else None,
            clipped_edges=[body.ClippedEdges & 0xF for body in bodies.values()],
        )
        return Frame(seconds, skeletons)

    @contextmanager
    def _calling(self, doing: str) -> Iterator[None]:
        try:
            yield
        except (self._sdk.COMError, OSError, ValueError) as error:  # ValueError: a null interface
            code = getattr(error, "hresult", None) or getattr(error, "winerror", None)
            raise DeviceError(
                f"{doing} failed: " + (f"0x{code & 0xFFFFFFFF:08X}" if code else str(error))
            ) from None
