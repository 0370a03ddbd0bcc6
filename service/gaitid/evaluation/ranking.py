"""Ranks single cycles under the three covers of the paper's section 4.2.

A cover changes only the probe's own person: everyone else keeps all their cycles.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gaitid.evaluation.data import Clip, enrollments
from gaitid_core.gallery import Gallery
from gaitid_core.model import Model
from gaitid_core.paper import PaperIndex
from gaitid_core.paper.matching import Nearest
from gaitid_core.paper.table import CycleTable
from gaitid_core.results import Candidate, Method

MAX_RANK = 100
PAPER_METHODS = tuple(method for method in Method if method != Method.BAYESIAN)


class Cover(StrEnum):
    FULL = "full"  # every context
    SPARSE = "sparse"  # every context but the probe's
    SINGLE = "single"  # one random context other than the probe's


def applies(method: Method, cover: Cover) -> bool:
    return cover == Cover.FULL or method not in (Method.ONE_CONTEXT, Method.TWO_CONTEXT)


@dataclass(frozen=True, slots=True)
class Question:
    """One cycle, and the contexts that its person keeps under each cover that leaves them any."""

    probe: Clip
    context: int
    kept: dict[Cover, tuple[int, ...]]
    gallery_cycles: dict[Cover, int]


@dataclass(frozen=True, slots=True)
class Trial:
    question: Question
    method: Method
    cover: Cover
    rank: int  # from 1; a tie counts against the method
    first: str | None


def rank_cycles(
    model: Model, gallery: Sequence[Clip], probes: Sequence[Clip], random: np.random.Generator
) -> list[Trial]:
    """Each probe is one cycle. Its own walk is taken out of the gallery, whichever sensor saw it."""
    samples = [clip.sample for clip in gallery]
    index = PaperIndex(model.paper, samples)
    # Tabled together, so that a probe's person and walk get the numbers that they have in the gallery.
    table = CycleTable.from_samples(
        [*samples, *(probe.sample for probe in probes)], model.paper.context_count
    )
    asked = table[len(index.table) :]
    questions = list(_questions(index, asked, probes, random))
    return [*_paper_trials(index, asked, questions), *_bayesian_trials(model, gallery, questions)]


def _questions(
    index: PaperIndex, asked: CycleTable, probes: Sequence[Clip], random: np.random.Generator
) -> Iterator[Question]:
    table, context_count = index.table, index.model.context_count
    singles: dict[tuple[int, int, int], int] = {}
    for row, probe in enumerate(probes):
        comparable, context = asked[row : row + 1].comparable(table)[0], int(asked.contexts[row])
        own = table.contexts[comparable & (table.people == asked.people[row])]
        kept: dict[Cover, tuple[int, ...]] = {Cover.FULL: tuple(range(context_count))} if len(own) else {}
        if len(elsewhere := own[own != context]):
            kept[Cover.SPARSE] = tuple(other for other in range(context_count) if other != context)
            # Drawn by cycle, so that a context met only in the middle of a turn is seldom the one.
            drawn = int(random.choice(elsewhere))
            kept[Cover.SINGLE] = (singles.setdefault((asked.walks[row], asked.sensors[row], context), drawn),)
        others = int(comparable.sum()) - len(own)
        sizes = {cover: others + int((own[:, None] == contexts).sum()) for cover, contexts in kept.items()}
        yield Question(probe, context, kept, sizes)


def _paper_trials(index: PaperIndex, asked: CycleTable, questions: Sequence[Question]) -> Iterator[Trial]:
    done = 0
    for batch in index.batches(asked):
        part, done = questions[done : done + len(batch)], done + len(batch)
        for method in PAPER_METHODS:
            nearest = index.nearest(batch, method)
            for cover in (cover for cover in Cover if applies(method, cover)):
                rows = np.flatnonzero([cover in question.kept for question in part])
                counts = nearest.counts[rows]
                for place, row in enumerate(rows.tolist()):
                    removed = [c not in part[row].kept[cover] for c in range(index.model.context_count)]
                    counts[place, batch.people[row], removed] = 0
                scores = index.fuse(Nearest(nearest.distances[rows], counts), batch[rows], method)
                for row, scored in zip(rows.tolist(), scores, strict=True):
                    first = index.person_ids[scored.argmax()] if np.isfinite(scored.max()) else None
                    yield Trial(
                        part[row], method, cover, int((scored >= scored[batch.people[row]]).sum()), first
                    )


def _bayesian_trials(model: Model, clips: Sequence[Clip], questions: Sequence[Question]) -> Iterator[Trial]:
    everyone = Gallery(model, enrollments(clips))
    walks = defaultdict(list)
    for clip in clips:
        walks[clip.person].append(clip)
    sharing_a_gallery = defaultdict(list)
    for question in questions:
        for cover, contexts in question.kept.items():
            sharing_a_gallery[*question.probe.key, contexts].append((question, cover))
    for (person, walk_id, contexts), group in sharing_a_gallery.items():
        own = (
            clip.within(contexts, model.paper.context_count)
            for clip in walks[person]
            if clip.walk_id != walk_id
        )
        gallery = everyone.with_person(person, enrollments(own), revision=0)
        for question, cover in group:
            candidates = gallery.rank(question.probe.walk, Method.BAYESIAN, MAX_RANK)
            first = candidates[0].person_id if candidates else None
            yield Trial(question, Method.BAYESIAN, cover, rank_of(person, candidates) or len(everyone), first)


def rank_of(person: str, candidates: Sequence[Candidate]) -> int | None:
    own = next((one.score for one in candidates if one.person_id == person), None)
    return None if own is None else sum(one.score >= own for one in candidates)
