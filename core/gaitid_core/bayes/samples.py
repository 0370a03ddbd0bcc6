"""Enrolled windows as one table per kind of window and sensor model, for fitting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import IS_MIRRORED, sector_of
from gaitid_core.bayes.kernels.summarising import ABSENT_BONE
from gaitid_core.bayes.statistics import GLIMPSE, SENSORS, STRIDE
from gaitid_core.gait import marks
from gaitid_core.gait.layout import (
    BODY_FEATURES,
    EXTREMITY_BONES,
    GAIT_FEATURES,
    IS_EXTREMITY,
    MIRROR_INDEX,
    MIRROR_SIGN,
)
from gaitid_core.walks import Enrollment, Walk

Integers = NDArray[np.int64]
SIZE = {STRIDE: GAIT_FEATURES, GLIMPSE: BODY_FEATURES}
PART = {STRIDE: slice(GAIT_FEATURES), GLIMPSE: slice(GAIT_FEATURES, None)}  # of a summary


@dataclass(frozen=True, eq=False)
class Samples:
    window: str
    sensor: int
    values: NDArray[np.float32]  # mirrored where the context is; NaN for absent hands and feet
    context: Integers
    person: Integers
    walk: Integers

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        columns = self.values[rows], self.context[rows], self.person[rows], self.walk[rows]
        return type(self)(self.window, self.sensor, *columns)

    @property
    def people(self) -> int:
        return len(np.unique(self.person))


def tabulate(enrollments: Sequence[Enrollment], numbers: dict[str, int] | None = None) -> Iterator[Samples]:
    """`numbers` is filled with each person's number, so that two tables can share them."""
    numbers = {} if numbers is None else numbers
    for sensor, sensor_model in enumerate(SENSORS):
        chosen = [enrollment for enrollment in enrollments if enrollment.walk.sensor_model == sensor_model]
        if not chosen:
            continue
        joined = Walk.join([enrollment.walk for enrollment in chosen])
        walk = np.repeat(np.arange(len(chosen)), [len(enrollment.walk) for enrollment in chosen])
        person = np.array([numbers.setdefault(one.person_id, len(numbers)) for one in chosen])[walk]
        context = sector_of(joined.marks[:, marks.HEADING])
        for window, size in SIZE.items():
            rows = (joined.marks[:, marks.KIND] == marks.GLIMPSE) == (window == GLIMPSE)
            values = joined.features[rows, :size]
            lean = values[:, EXTREMITY_BONES].min(axis=1) < ABSENT_BONE
            values[np.ix_(lean, IS_EXTREMITY[:size])] = np.nan
            values = np.where(IS_MIRRORED[context[rows], None], mirror(values), values)
            if len(values):
                yield Samples(window, sensor, values, context[rows], person[rows], walk[rows])


def mirror(values: NDArray[Any]) -> NDArray[Any]:
    """The mirror image, along the last axis."""
    size = values.shape[-1]
    return np.asarray(values[..., MIRROR_INDEX[:size]] * MIRROR_SIGN[:size])


def group_means(values: NDArray[Any], keys: Integers) -> tuple[Integers, NDArray[Any], Integers, Integers]:
    """The distinct keys, each one's mean and number of rows, and each row's group."""
    distinct, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    sums = np.add.reduceat(values[np.argsort(group, kind="stable")], np.cumsum(sizes) - sizes)
    return distinct, sums / sizes[:, None].astype(np.float32), sizes, group
