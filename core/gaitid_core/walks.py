"""All that is measured from one walker."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gaitid_core.contexts import Context, nearest_context
from gaitid_core.cycles import CYCLE as CYCLE_ROW
from gaitid_core.cycles import Cycles
from gaitid_core.errors import InvalidFormat
from gaitid_core.gait.layout import GAIT_FEATURES, WIDTH
from gaitid_core.gait.marks import COLUMNS, CYCLE, END_TIME, GLIMPSE, HEADING, KIND, START
from gaitid_core.joints import SensorModel

# Raise it with any change to what is measured: stored walks are then measured again from their skeletons.
FEATURE_VERSION = 1
_HEADER = struct.Struct("<IBI")  # version, sensor model, windows


@dataclass(frozen=True, slots=True, eq=False)
class Walk:
    """Windows of walking as parallel arrays, in the layout of `gait.marks`."""

    sensor_model: SensorModel
    marks: NDArray[np.float64]
    features: NDArray[np.float32]

    @classmethod
    def join(cls, parts: Sequence["Walk"]) -> "Walk":
        if len({part.sensor_model for part in parts}) != 1:
            raise ValueError("only walks from one sensor model can be joined")
        if len(parts) == 1:
            return parts[0]
        marks, features = zip(*((part.marks, part.features) for part in parts), strict=True)
        return cls(parts[0].sensor_model, np.concatenate(marks), np.concatenate(features))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            version, sensor_model, count = _HEADER.unpack_from(data)
            if version != FEATURE_VERSION:
                raise InvalidFormat(f"the walk has features of version {version}, not {FEATURE_VERSION}")
            marks = np.frombuffer(data, "<f8", count * COLUMNS, _HEADER.size)
            features = np.frombuffer(data, "<f4", offset=_HEADER.size + marks.nbytes).reshape(count, WIDTH)
            return cls(
                tuple(SensorModel)[sensor_model], marks.reshape(count, COLUMNS).copy(), features.copy()
            )
        except (struct.error, ValueError, IndexError) as error:
            raise InvalidFormat(f"the stored walk cannot be read: {error}") from error

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(FEATURE_VERSION, tuple(SensorModel).index(self.sensor_model), len(self))
        return header + self.marks.tobytes() + self.features.tobytes()

    def __len__(self) -> int:
        return len(self.marks)

    def __getitem__(self, index: slice | NDArray[Any]) -> Self:
        return type(self)(self.sensor_model, self.marks[index], self.features[index])

    @property
    def cycles(self) -> Cycles:
        whole = self[self.marks[:, KIND] == CYCLE]
        rows = np.empty(len(whole), CYCLE_ROW)
        rows["start"], rows["end"], rows["heading"] = whole.marks[:, [START, END_TIME, HEADING]].T
        rows["features"] = whole.features[:, GAIT_FEATURES:]
        return Cycles(rows)

    @property
    def contexts(self) -> dict[Context, float]:
        """Seconds of walking in each context. Glimpses tile the walk, whereas cycles overlap."""
        marks = self.marks[self.marks[:, KIND] == GLIMPSE]
        seconds = np.bincount(nearest_context(marks[:, HEADING]), marks[:, END_TIME] - marks[:, START])
        return {Context(context): walked for context, walked in enumerate(seconds.tolist()) if walked}

    @property
    def seconds(self) -> float:
        return sum(self.contexts.values())

    def by_context(self) -> dict[Context, Self]:
        contexts = nearest_context(self.marks[:, HEADING])
        return {Context(context): self[contexts == context] for context in np.unique(contexts)}

    def between(self, start: float, end: float) -> Self:
        """The cycles that lie within two times, and the glimpses that mostly do."""
        starts, ends = self.marks[:, START], self.marks[:, END_TIME]
        slack = np.where(self.marks[:, KIND] == GLIMPSE, (ends - starts) / 2, 0.0)
        return self[(starts + slack >= start) & (ends - slack <= end)]

    def cycle(self, index: int) -> Self:
        """Only the walking within one cycle."""
        mark = self.marks[self.marks[:, KIND] == CYCLE][index]
        return self.between(mark[START], mark[END_TIME])


def add_contexts(parts: Iterable[Mapping[Context, float]]) -> dict[Context, float]:
    total: dict[Context, float] = {}
    for part in parts:
        for context, seconds in part.items():
            total[context] = total.get(context, 0.0) + seconds
    return total


@dataclass(frozen=True, slots=True)
class Enrollment:
    id: str
    person_id: str
    walk: Walk
