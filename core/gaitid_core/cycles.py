"""Gait cycles with the paper's features, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gaitid_core.contexts import nearest_context

BODY_MEASURES = ("height", "arm", "upper body", "lower body", "upper/lower ratio", "chest width", "hip width")
_SIDES = ("left", "right")
_PLACED = (
    "head",
    "spine",
    *(f"{side} {joint}" for joint in ("hip", "knee", "ankle", "hand", "shoulder") for side in _SIDES),
)
SIGNALS = (
    *(f"{side} {joint} angle" for joint in ("hip", "knee") for side in _SIDES),
    *(f"distance between {pair}" for pair in ("feet", "knees", "hands", "elbows")),
    *(f"{joint} {axis}" for joint in _PLACED for axis in ("forward", "up")),
)
FEATURE_NAMES = (
    *BODY_MEASURES,
    *(f"mean {signal}" for signal in SIGNALS),
    *(f"spread of {signal}" for signal in SIGNALS),
    "stride length",
    "stride time",
    "speed",
)
CYCLE = np.dtype(
    [("start", "<f8"), ("end", "<f8"), ("heading", "<f8"), ("features", "<f4", (len(FEATURE_NAMES),))]
)


@dataclass(frozen=True, slots=True, eq=False)
class Cycles:
    """Features are finite, in metres, degrees and seconds, in the order of `FEATURE_NAMES`."""

    rows: NDArray[np.void]

    @classmethod
    def concatenate(cls, parts: Sequence["Cycles"]) -> Self:
        return cls(np.frombuffer(b"".join(part.rows.tobytes() for part in parts), CYCLE))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: slice | NDArray[Any]) -> Self:
        return type(self)(self.rows[index])

    @property
    def headings(self) -> NDArray[np.float64]:
        return np.asarray(self.rows["heading"], dtype=np.float64)

    @property
    def contexts(self) -> NDArray[np.int64]:
        return nearest_context(self.headings)

    @property
    def features(self) -> NDArray[np.float32]:
        return np.ascontiguousarray(self.rows["features"], dtype=np.float32)
