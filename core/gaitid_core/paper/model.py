"""What the paper's methods learn: population statistics, and nothing about any one person."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gaitid_core.contexts import Context
from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.errors import InvalidFormat

SHIPPED_PATH = Path(__file__).with_name("shipped.npz")


@dataclass(frozen=True, slots=True, eq=False)
class PaperModel:
    """Arrays over pairs are indexed by the probe's context, then the gallery's."""

    units: NDArray[np.float32]  # what each feature is divided by
    global_selection: NDArray[np.bool_]
    selections: NDArray[np.float32]  # 1 or 0, or a fraction where blended selections disagree
    scales: NDArray[np.float32]  # the mean distance between different people, which makes pairs comparable
    teachers: NDArray[np.int64]  # how many people each pair's selection was learned from
    as_published: bool = False  # equation 8's plain sum of unscaled distances

    @classmethod
    def blank(cls, context_count: int = len(Context)) -> Self:
        """Every feature, unscaled."""
        width, pairs = len(FEATURE_NAMES), (context_count, context_count)
        return cls(
            np.ones(width, np.float32),
            np.ones(width, np.bool_),
            np.ones((*pairs, width), np.float32),
            np.ones(pairs, np.float32),
            np.zeros(pairs, np.int64),
        )

    @staticmethod
    @cache
    def shipped() -> "PaperModel":
        with np.load(SHIPPED_PATH) as arrays:
            return PaperModel.from_arrays(arrays)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        expected = cls.blank().to_arrays()
        for name, blank in expected.items():
            if name not in arrays or (arrays[name].shape, arrays[name].dtype) != (blank.shape, blank.dtype):
                raise InvalidFormat(f"the stored model's {name} are missing or from another version")
        found: dict[str, Any] = {name: arrays[name] for name in expected}
        return cls(**found)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        if self.as_published:
            raise ValueError("a model fitted as published is for evaluation only and cannot be stored")
        return {field.name: getattr(self, field.name) for field in fields(self)[:-1]}

    @property
    def context_count(self) -> int:
        return len(self.selections)
