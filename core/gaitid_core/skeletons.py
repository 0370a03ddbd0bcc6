"""The one type in which skeletons travel: a row per body per frame, exactly as stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaitid_core.errors import InvalidSkeletons
from gaitid_core.joints import JOINT_COUNT, JOINT_NAMES, JointState, SensorModel

# No padding, so a row's bytes are its value on the wire and on disk.
ROW = np.dtype(
    [
        ("time", "<f8"),  # seconds
        ("track", "<u8"),  # index into `track_ids`
        ("floor", "<f4", (4,)),  # unit normal and the sensor's height in metres; zeros where unknown
        ("joints", "<i2", (JOINT_COUNT, 3)),  # millimetres in camera space; zeros where missing
        ("states", "u1", (JOINT_COUNT,)),
        ("clipped_edges", "u1"),
    ]
)
MAX_METRES = 30.0
MAX_SECONDS = 1e11
DEFAULT_TRACK_ID = "1"


@dataclass(frozen=True, slots=True, eq=False)
class Skeletons:
    """Bodies seen by one sensor, in the order in which they arrived.

    Rows may be dirty (repeated, out of order, incomplete): cleaning is the pipeline's job.
    """

    rows: NDArray[np.void]
    track_ids: tuple[str, ...]
    sensor_model: SensorModel

    def __post_init__(self) -> None:
        if self.rows.dtype != ROW or self.rows.ndim != 1:
            raise InvalidSkeletons("rows must be a one-dimensional array of the ROW type")
        if len(set(self.track_ids)) != len(self.track_ids):
            raise InvalidSkeletons("track ids must be distinct")
        if len(self.rows) and self.rows["track"].max() >= len(self.track_ids):
            raise InvalidSkeletons("a row refers to a track that has no id")
        if len(self.rows) and not np.abs(self.times).max() < MAX_SECONDS:
            raise InvalidSkeletons(f"every time must be a number of seconds below {MAX_SECONDS:g}")

    @classmethod
    def unchecked(cls, rows: NDArray[np.void], track_ids: tuple[str, ...], sensor_model: SensorModel) -> Self:
        """For rows that are known to be sound. On a few, the checks would cost more than scoring them."""
        skeletons = object.__new__(cls)
        for name, value in (("rows", rows), ("track_ids", track_ids), ("sensor_model", sensor_model)):
            object.__setattr__(skeletons, name, value)
        return skeletons

    @classmethod
    def from_metres(
        cls,
        times: ArrayLike,
        positions: ArrayLike,
        sensor_model: SensorModel = SensorModel.KINECT_V2,
        *,
        track_ids: str | Sequence[str] = DEFAULT_TRACK_ID,
        states: ArrayLike | None = None,
        floor: ArrayLike | None = None,
        clipped_edges: ArrayLike = 0,
    ) -> Self:
        """Build from `positions` of shape (rows, 20 or 25, 3), with one track id or one for each row.

        A joint that is NaN, all zeros or out of any sensor's range is missing. Without `states`,
        every other joint counts as tracked.
        """
        metres, seconds = np.asarray(positions, dtype=np.float64), np.asarray(times, dtype=np.float64)
        joint_counts = {JOINT_COUNT, len(JOINT_NAMES[sensor_model])}
        if metres.ndim != 3 or metres.shape[1] not in joint_counts or metres.shape[2] != 3:
            raise InvalidSkeletons(f"positions of shape {metres.shape} are not {sensor_model} skeletons")
        if seconds.shape != metres.shape[:1]:
            raise InvalidSkeletons(f"{seconds.size} times were given for {len(metres)} skeletons")
        present = np.asarray((np.abs(metres) < MAX_METRES).all(axis=2) & metres.any(axis=2))
        rows = np.zeros(len(metres), ROW)
        rows["time"] = seconds
        rows["joints"][:, : metres.shape[1]] = np.rint(np.where(present[..., None], metres, 0.0) * 1000)
        given = _codes("joint states", JointState.TRACKED if states is None else states, JointState.TRACKED)
        ids = [track_ids] if isinstance(track_ids, str) else track_ids
        slots = {track_id: slot for slot, track_id in enumerate(dict.fromkeys(ids))}
        edges = _codes("clipped edges", clipped_edges, 15)
        try:
            rows["states"][:, : metres.shape[1]] = given * present
            rows["clipped_edges"] = edges
            rows["track"] = [slots[track_id] for track_id in ids]
            if floor is not None:
                plane = np.asarray(floor, dtype=np.float64)
                rows["floor"] = np.where((np.abs(plane) < MAX_METRES).all(axis=-1, keepdims=True), plane, 0)
        except ValueError as error:
            raise InvalidSkeletons(f"an array does not have one entry for each row: {error}") from error
        return cls(rows, tuple(slots), sensor_model)

    @classmethod
    def concatenate(cls, parts: Sequence["Skeletons"]) -> Self:
        if len({part.sensor_model for part in parts}) != 1:
            raise InvalidSkeletons("only skeletons from one sensor model can be joined")
        slots: dict[str, int] = {}
        tracks = []
        for part in parts:
            renumbered = [slots.setdefault(track_id, len(slots)) for track_id in part.track_ids]
            tracks.append(np.array(renumbered, np.uint64)[part.rows["track"]])
        rows = np.frombuffer(bytearray().join(part.rows.tobytes() for part in parts), ROW)
        rows["track"] = np.concatenate(tracks)
        return cls(rows, tuple(slots), parts[0].sensor_model)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: slice | NDArray[Any]) -> Self:
        return type(self)(self.rows[index], self.track_ids, self.sensor_model)

    @property
    def times(self) -> NDArray[np.float64]:
        return np.asarray(self.rows["time"], dtype=np.float64)

    @property
    def kernel_rows(self) -> NDArray[np.void]:
        """The rows in the one memory layout that the kernels are compiled for."""
        rows = np.ascontiguousarray(self.rows).view()
        rows.flags.writeable = False
        return rows

    def metres(self) -> NDArray[np.float64]:
        """Positions of shape (rows, 25, 3), with NaN for missing joints."""
        joints = np.asarray(self.rows["joints"], dtype=np.float64)
        return np.where(joints.any(axis=2, keepdims=True), joints / 1000, np.nan)

    def by_track(self) -> dict[str, Self]:
        """Each track that has rows, with its rows in their order."""
        order = np.argsort(self.rows["track"], kind="stable")
        rows = rows_in_order(self.rows, order)
        slots, starts = np.unique(rows["track"], return_index=True)
        rows["track"] = 0
        return {
            self.track_ids[slot]: self.unchecked(part, (self.track_ids[slot],), self.sensor_model)
            for slot, part in zip(slots, np.split(rows, starts[1:]), strict=False)
        }


def rows_in_order(rows: NDArray[np.void], order: NDArray[np.intp]) -> NDArray[np.void]:
    """`rows[order]`, which NumPy would copy field by field."""
    return rows.view(f"V{ROW.itemsize}")[order].view(ROW)


def _codes(what: str, values: ArrayLike, highest: int) -> NDArray[np.uint8]:
    codes = np.asarray(values)
    if not np.isin(codes, np.arange(highest + 1)).all():
        raise InvalidSkeletons(f"{what} must be whole numbers from 0 to {highest}")
    return codes.astype(np.uint8)
