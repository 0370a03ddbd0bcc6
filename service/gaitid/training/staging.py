"""Made-up sites for a rehearsal: who is enrolled from which walks, and who then walks past."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from gaitid.evaluation.data import Clip, at_most
from gaitid.training.corpus import Take, main_sector
from gaitid_core.bayes.kernels.shapes import sector_of
from gaitid_core.gait.marks import HEADING
from gaitid_core.walks import Walk

SMALL_GALLERIES = (1, 3)
PEOPLE_PER_DRAW = 8  # a larger site is drawn from more often, since one look-alike sways a small gallery
ENROLLED_SECONDS = (5.0, 10.0, 20.0)
PASSES_EACH, LONG_WALKS_EACH = 12, 2


class Cover(StrEnum):
    ALL = "all views"
    ONE_VIEW = "one view"
    OTHER_SENSORS = "other sensors"


class Visit(NamedTuple):
    person: str
    kind: str  # "pass", "long" or "changed"
    walk: Walk


@dataclass(frozen=True)
class Stage:
    cover: Cover
    size: int  # people chosen, some of whom may lack a walk to enroll
    enrolled: list[Clip]
    visits: list[Visit]


def stages(takes: Sequence[Take], random: np.random.Generator, sizes: Sequence[int] = ()) -> Iterator[Stage]:
    """One for each cover and size of gallery. `takes` come from one site."""
    people = defaultdict(list)
    for take in takes:
        people[take.person].append(take)
    count = len(people)
    small = [size for size in SMALL_GALLERIES if size < count] * (1 + count // PEOPLE_PER_DRAW)
    sizes = sizes or [*small, *[-(-count // 2)] * (1 + (count > 2 * PEOPLE_PER_DRAW)), count]
    for cover in Cover:
        if cover == Cover.OTHER_SENSORS and len({take.sensor for take in takes}) < 2:
            continue
        for size in sizes:
            yield _stage(people, at_most(list(people), size, random), cover, random)


def _stage(
    people: dict[str, list[Take]], chosen: list[str], cover: Cover, random: np.random.Generator
) -> Stage:
    takes = [take for own in people.values() for take in own]
    sensors = sorted({take.sensor for take in takes})
    enrolling = sensors[random.integers(2) :: 2] if cover == Cover.OTHER_SENSORS else sensors
    seconds, views = random.choice(ENROLLED_SECONDS), _main_views(takes)
    enrolled, visits = [], []
    for person, own in people.items():
        clips = []
        if person in chosen:
            clips = [take.clip for take in own if take.usual_gait and take.sensor in enrolling]
            view = views[chosen.index(person) % len(views)]
            clips = _enough(
                [_seen_in(view, clip) for clip in clips] if cover == Cover.ONE_VIEW else clips,
                seconds,
                random,
            )
        used = {clip.walk_id for clip in clips}
        later = [
            take
            for take in own
            if take.walk_id not in used and (enrolling is sensors or take.sensor not in enrolling)
        ]
        passes = [walk for take in later if take.usual_gait for walk in take.passes]
        long = [take.walk for take in later if take.usual_gait and take.is_long]
        changed = [walk for take in later if not take.usual_gait for walk in take.passes]
        for kind, walks, most in (
            ("pass", passes, PASSES_EACH),
            ("long", long, LONG_WALKS_EACH),
            ("changed", changed, PASSES_EACH // 2),
        ):
            # Fewer people walk more often, so that a small data set is not drowned by chance.
            visits += [
                Visit(person, kind, walk) for walk in at_most(walks, most * max(1, 16 // len(people)), random)
            ]
        enrolled += clips
    return Stage(cover, len(chosen), enrolled, visits)


def _main_views(takes: Sequence[Take]) -> list[int]:
    counts = Counter(main_sector(walk) for take in takes for walk in take.passes)
    return [sector for sector, count in sorted(counts.items()) if count >= 0.15 * counts.total()] or list(
        counts
    )


def _seen_in(view: int, clip: Clip) -> Clip:
    return replace(clip, walk=clip.walk[sector_of(clip.walk.marks[:, HEADING]) == view])


def _enough(clips: list[Clip], seconds: float, random: np.random.Generator) -> list[Clip]:
    """Whole walks until there are `seconds` of them, but at most half of the walks."""
    walk_ids = sorted({clip.walk_id for clip in clips if clip.walk.seconds})
    taken: list[Clip] = []
    for walk_id in random.permutation(walk_ids)[: -(-len(walk_ids) // 2)]:
        if sum(clip.walk.seconds for clip in taken) < seconds:
            taken += [clip for clip in clips if clip.walk_id == walk_id]
    return taken
