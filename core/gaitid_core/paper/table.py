"""Labelled cycles as parallel arrays, the form in which selection and matching read them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gaitid_core.contexts import nearest_context
from gaitid_core.cycles import Cycles
from gaitid_core.joints import SensorModel

_SENSOR_CODES = {model: code for code, model in enumerate(SensorModel)}


@dataclass(frozen=True, slots=True)
class PaperSample:
    """The cycles of one recording. A person's samples with the same `walk_id` show the same walk."""

    person_id: str
    walk_id: str
    sensor_model: SensorModel
    cycles: Cycles


@dataclass(frozen=True, slots=True, eq=False)
class CycleTable:
    """People and walks are numbered from 0 in order of first appearance."""

    features: NDArray[np.float32]
    headings: NDArray[np.float64]
    contexts: NDArray[np.int64]
    people: NDArray[np.int64]
    walks: NDArray[np.int64]
    sensors: NDArray[np.int64]

    @classmethod
    def from_samples(cls, samples: Sequence[PaperSample], context_count: int) -> Self:
        people: dict[str, int] = {}
        walks: dict[tuple[str, str], int] = {}
        labels = [
            (
                people.setdefault(sample.person_id, len(people)),
                walks.setdefault((sample.person_id, sample.walk_id), len(walks)),
                _SENSOR_CODES[sample.sensor_model],
            )
            for sample in samples
        ]
        counts = np.array([len(sample.cycles) for sample in samples], np.int64)
        columns = np.array(labels, np.int64).reshape(-1, 3).T
        cycles = Cycles.concatenate([sample.cycles for sample in samples])
        return cls(
            cycles.features.copy(),
            cycles.headings,
            nearest_context(cycles.headings, context_count),
            *(np.repeat(column, counts) for column in columns),
        )

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, index: slice | NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))

    def comparable(self, other: "CycleTable") -> NDArray[np.bool_]:
        """Which of our cycles may be matched to which of `other`'s: another walk, the same sensor model."""
        return np.asarray((self.walks[:, None] != other.walks) & (self.sensors[:, None] == other.sensors))
