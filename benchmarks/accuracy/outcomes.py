"""What became of each walker who passed a gallery, and the rates of that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaitid.evaluation.intervals import Bootstrap, Rate

FIGURES = ("Rank-1", "Named right", "Named wrong", "Strangers named")


@dataclass(frozen=True, slots=True)
class Outcome:
    person: str
    stranger: bool
    first: str | None  # the best candidate
    confidence: float | None
    last_names: frozenset[str]  # when the walker had gone
    all_names: frozenset[str]  # at any moment, as a live screen would have shown them


def rates(outcomes: Sequence[Outcome]) -> dict[str, Rate]:
    """A right name must stand at the end, whereas a wrong one counts however briefly it showed."""
    enrolled, strangers = ([one for one in outcomes if one.stranger == kind] for kind in (False, True))
    events = (
        (enrolled, [one.first == one.person for one in enrolled]),
        (enrolled, [one.last_names == {one.person} for one in enrolled]),
        (enrolled, [bool(one.all_names - {one.person}) for one in enrolled]),
        (strangers, [bool(one.all_names) for one in strangers]),
    )
    found = {}
    for figure, (among, happened) in zip(FIGURES, events, strict=True):
        if people := [one.person for one in among]:
            found[figure] = Bootstrap(sorted(set(people)), np.random.default_rng(0)).rate(people, happened)
    return found


def cells(outcomes: Sequence[Outcome]) -> list[str]:
    found = rates(outcomes)
    return [str(found[figure]).replace("%", "") if figure in found else "-" for figure in FIGURES]
