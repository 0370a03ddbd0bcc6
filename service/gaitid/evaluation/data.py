"""Labelled walking, as every experiment reads it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Protocol, TypeVar

import numpy as np

from gaitid_core.contexts import Context, nearest_context
from gaitid_core.errors import GaitidError
from gaitid_core.gait.marks import HEADING
from gaitid_core.joints import SensorModel
from gaitid_core.paper import PaperSample
from gaitid_core.walks import Enrollment, Walk

Item = TypeVar("Item")


class CannotEvaluate(GaitidError):
    """The data cannot answer the question."""


class Progress(Protocol):
    def __call__(self, items: Sequence[Item], description: str) -> Iterable[Item]:
        """Yield the items, showing how far the work on them has come."""


def silently(items: Sequence[Item], description: str) -> Iterable[Item]:
    return items


@dataclass(frozen=True, slots=True)
class Clip:
    """A recording or a part of one. A person's clips with the same `walk_id` show the same walk."""

    person: str
    walk_id: str
    walk: Walk

    @property
    def key(self) -> tuple[str, str]:
        return self.person, self.walk_id

    @property
    def sample(self) -> PaperSample:
        return PaperSample(self.person, self.walk_id, self.walk.sensor_model, self.walk.cycles)

    def separate_cycles(self) -> list["Clip"]:
        """Cycles that do not overlap, as the paper's do not. The segmenter gives one at every step."""
        clips, taken = [], (-np.inf, -np.inf)
        for index, (start, end) in enumerate(self.walk.cycles.rows[["start", "end"]].tolist()):
            if start >= taken[1] or end <= taken[0]:
                clips.append(replace(self, walk=self.walk.cycle(index)))
                taken = start, end
        return clips

    def within(self, contexts: Sequence[int], context_count: int = len(Context)) -> "Clip":
        seen_in = nearest_context(self.walk.marks[:, HEADING], context_count)
        return replace(self, walk=self.walk[(seen_in[:, None] == contexts).any(axis=1)])


@dataclass(frozen=True, slots=True)
class Unusable:
    file: str
    person: str
    cause: str


@dataclass(frozen=True, slots=True)
class DataSet:
    name: str
    recordings: Sequence[Clip]
    unusable: Sequence[Unusable] = ()
    notes: Sequence[str] = ()
    circles: Sequence[Clip] = ()  # for Experiment 2 only

    @property
    def people(self) -> list[str]:
        return sorted({clip.person for clip in self.recordings})


def enrollments(clips: Iterable[Clip]) -> list[Enrollment]:
    """One for each walk, so that several sensors' views of it are not taken for separate visits."""
    parts: dict[tuple[str, str, SensorModel], list[Walk]] = defaultdict(list)
    for clip in clips:
        if len(clip.walk):
            parts[*clip.key, clip.walk.sensor_model].append(clip.walk)
    # A fit reads a person's first few ids, which must be as arbitrary as a site's are.
    return [
        Enrollment(blake2b(repr(key).encode(), digest_size=8).hexdigest(), key[0], Walk.join(walks))
        for key, walks in parts.items()
    ]


def at_most(items: Sequence[Item], count: int, random: np.random.Generator) -> list[Item]:
    """A random choice that keeps the order."""
    return [items[index] for index in np.sort(random.permutation(len(items))[:count])]
