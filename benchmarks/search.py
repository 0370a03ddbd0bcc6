"""The default method's top 10 for one probe, on one thread, beside faiss on the same shortlist vectors."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, best_seconds
from benchmarks.search_gallery import Population
from benchmarks.search_peer import Faiss, exact_top, index_of
from gaitid_core.bayes.kernels.shapes import CONTEXT, SAME
from gaitid_core.results import MAX_CANDIDATES

LARGE, TARGET = 100_000, 3
OURS, FLAT, NARROW, BARE = "gaitid", "Flat", "SQ8", "bare"


def run(toy: bool) -> list[Row]:
    faiss.omp_set_num_threads(1)
    probes = {100: 4, 1000: 4} if toy else {100: 200, 1000: 200, LARGE: 60, 1_000_000: 20}
    with threadpool_limits(1):
        return [row for size, count in probes.items() for row in _compare(size, count)]


def _compare(size: int, count: int) -> list[Row]:
    population = Population(seed=size)
    tier, enrolled = population.gallery(size)
    block, calibration = tier.whole[0], population.model.calibration
    probes, micros, found = population.probes(enrolled, count), Counter(), Counter()

    def time(name: str, search: Callable, questions: list) -> None:
        micros[name] += 1e6 * best_seconds(lambda: list(map(search, questions))) / count

    vectors = block.coded.codes[:, SAME].astype(np.float32)
    queries = list(np.random.default_rng(size).choice(vectors, count)[:, None])
    time(BARE, partial(index_of(FLAT, vectors).search, k=MAX_CANDIDATES), queries)
    del vectors
    # One context at a time, so that faiss's copies fit in memory.
    for context in {int(probe.facts[0, CONTEXT]) for probe in probes}:
        turn = [probe for probe in probes if probe.facts[0, CONTEXT] == context]
        truths = [set(exact_top(block, block.place(probe), block.everyone, calibration)) for probe in turn]
        searches = {kind: Faiss(block, calibration, context, kind).top for kind in (FLAT, NARROW)}
        searches[OURS] = lambda probe: [int(one.person_id) for one in tier.rank(probe, MAX_CANDIDATES)]
        for name, search in searches.items():
            time(name, search, turn)
            found[name] += sum(len(truth & set(search(one))) for truth, one in zip(truths, turn, strict=True))
    return _rows(size, micros, {name: 100 * hits / (count * MAX_CANDIDATES) for name, hits in found.items()})


def _rows(size: int, micros: Counter, recall: dict[str, float]) -> list[Row]:
    work, ours = f"Top 10 among {size:,} templates", micros[OURS]
    needed, target = (TARGET, f"{TARGET}x") if size >= LARGE else (1, "no slower")
    flat = {FLAT: f"faiss flat, re-ranked, finding {recall[FLAT]:.0f}%", BARE: "one call of faiss flat alone"}
    return [
        *(
            Row(work, ours, "µs", flat[name], micros[name], target, micros[name] >= needed * ours)
            for name in flat
        ),
        Row(work, ours, "µs", f"faiss 8-bit, re-ranked, finding {recall[NARROW]:.0f}%", micros[NARROW]),
        Row(
            "Of exhaustive scoring's top 10, found", recall[OURS], "%", target="all", met=recall[OURS] == 100
        ),
    ]
