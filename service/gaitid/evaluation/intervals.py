"""Rates with 95% intervals. People are resampled, since one person's trials succeed and fail together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Rate:
    value: float
    low: float
    high: float
    trials: int

    def __str__(self) -> str:
        return f"{self.value:.1%} ({100 * self.low:.1f}-{100 * self.high:.1f})"


class Bootstrap:
    """Every figure of an evaluation uses the same resamples."""

    def __init__(self, people: Sequence[str], random: np.random.Generator) -> None:
        self._numbers = {person: number for number, person in enumerate(people)}
        resampled = random.multinomial(len(people), np.full(len(people), 1 / len(people)), RESAMPLES)
        self._draws = np.vstack([np.ones(len(people)), resampled])

    def weights(self, people: Sequence[str]) -> NDArray[np.float64]:
        """How often each trial's person is drawn: a row of ones for the data itself, then the resamples."""
        return self._draws[:, [self._numbers[person] for person in people]]

    def rate(self, people: Sequence[str], events: ArrayLike) -> Rate:
        """`events` has an entry for each trial, or a row of them for each row of `weights`."""
        numbers = np.array([self._numbers[person] for person in people])
        by_person = [np.bincount(numbers, row, len(self._numbers)) for row in np.atleast_2d(events)]
        totals = self._draws @ np.bincount(numbers, minlength=len(self._numbers))
        rates = (self._draws * by_person).sum(axis=1)[totals > 0] / totals[totals > 0]
        value, (low, high) = float(rates[0]), np.quantile(rates, [0.025, 0.975]).tolist()
        # Resampling cannot invent an event that never happened: the rule of three stands in.
        unseen = min(1.0, 3 / len(people))
        return Rate(value, min(low, value, 1 - unseen), max(high, value, unseen), len(people))
