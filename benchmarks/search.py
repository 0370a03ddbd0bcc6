"""The default method's top 10 for one probe, on one thread, beside faiss on the same shortlist vectors."""

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, best_seconds
from benchmarks.search_gallery import Population
from gaitid_core.bayes.kernels.scanning import END, START, kept, query
from gaitid_core.bayes.kernels.scoring import best, fuse
from gaitid_core.bayes.kernels.shapes import AXES, CONTEXT
from gaitid_core.bayes.shortlist import Shortlist
from gaitid_core.bayes.templates import Probe
from gaitid_core.results import MAX_CANDIDATES
from gaitid_core.tiers import Tier

LARGE, TARGET = 100_000, 3


class Faiss:
    """Takes the place of gaitid's scan: the probe is projected, and the shortlist scored, as gaitid does."""

    def __init__(self, tier: Tier, calibration: np.ndarray, probes: list[Probe], kind: str) -> None:
        self.block, self.calibration = tier.whole[0], calibration
        self.shortlist: Shortlist = tier.whole[1]
        self.indexes = {}
        for probe in probes:
            context = int(probe.facts[0, CONTEXT])
            if context not in self.indexes:
                table = self.shortlist.table(probe.sensor, context)
                self.indexes[context] = [_index(kind, table, start, end) for start, end, *_ in table.groups]

    def queries(self, probe: Probe) -> list[tuple[faiss.Index, np.ndarray, int, int]]:
        context = int(probe.facts[0, CONTEXT])
        table, found = self.shortlist.table(probe.sensor, context), []
        for group, index in enumerate(self.indexes[context]):
            axes = self.block.spaces.axes
            numbers, units, slopes = query(probe.summaries[0], True, table, group, axes, self.calibration)
            slopes[-1] = 0  # one search, for the usual gait alone, where gaitid makes two
            vector = np.append(numbers * np.repeat(units * slopes, np.diff(AXES)), -slopes)[None]
            start, end = table.groups[group, [START, END]].tolist()
            found.append((index, vector, kept(MAX_CANDIDATES, end - start), start))
        return found

    def top(self, probe: Probe) -> list[int]:
        table = self.shortlist.table(probe.sensor, int(probe.facts[0, CONTEXT]))
        rows = [
            start + index.search(vector, count)[1][0] for index, vector, count, start in self.queries(probe)
        ]
        return self.exactly(probe, np.unique(table.people[np.concatenate(rows)]))

    def exactly(self, probe: Probe, people: np.ndarray) -> list[int]:
        scores = fuse(self.block.pairs(probe, people), len(people), self.calibration)[0]
        return people[best(scores, MAX_CANDIDATES)].tolist()


def _index(kind: str, table, start: int, end: int) -> faiss.Index:
    vectors = np.hstack([table.codes[start:end], table.norms[start:end]], dtype=np.float32)
    index = faiss.index_factory(vectors.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
    index.train(vectors[:20_000])
    index.add(vectors)
    return index


def run(toy: bool) -> list[Row]:
    faiss.omp_set_num_threads(1)
    with threadpool_limits(1):
        sizes = (100, 1000) if toy else (100, 1000, LARGE, 1_000_000)
        return [row for size in sizes for row in _compare(size, 4 if toy else 200 if size < LARGE else 40)]


def _compare(size: int, count: int) -> list[Row]:
    population = Population(seed=size)
    tier, enrolled = population.gallery(size)
    probes, calibration = population.probes(enrolled, count), population.model.calibration
    # One context at a time, so that faiss's copies fit in memory.
    turns = [[one for one in probes if one.facts[0, CONTEXT] == context] for context in range(8)]
    seconds = dict.fromkeys(("gaitid", "Flat", "SQ8", "bare"), 0.0)
    found = dict.fromkeys(("gaitid", "Flat", "SQ8"), 0)
    for turn in filter(None, turns):
        flat, narrow = (Faiss(tier, calibration, turn, kind) for kind in ("Flat", "SQ8"))
        truths = [set(flat.exactly(probe, flat.block.everyone)) for probe in turn]
        searches = {
            "gaitid": lambda probe: [int(one.person_id) for one in tier.rank(probe, MAX_CANDIDATES)],
            "Flat": flat.top,
            "SQ8": narrow.top,
        }
        for name, search in searches.items():
            seconds[name] += best_seconds(lambda: [search(probe) for probe in turn])  # noqa: B023
            found[name] += sum(len(truth & set(search(one))) for truth, one in zip(truths, turn, strict=True))
        table = flat.shortlist.table(turn[0].sensor, int(turn[0].facts[0, CONTEXT]))
        whole, vectors = _index("Flat", table, 0, len(table.codes)), [flat.queries(one)[0][1] for one in turn]
        seconds["bare"] += best_seconds(lambda: [whole.search(one, MAX_CANDIDATES) for one in vectors])  # noqa: B023
    return _rows(size, {name: 1e6 * value / count for name, value in seconds.items()}, found, count)


def _rows(size: int, micros: dict[str, float], found: dict[str, int], count: int) -> list[Row]:
    work, ours = f"Top 10 among {size:,} templates", micros["gaitid"]
    needed, target = (TARGET, f"{TARGET}x") if size >= LARGE else (1, "no slower")
    recall = {name: 100 * hits / (count * MAX_CANDIDATES) for name, hits in found.items()}
    peers = {
        "Flat": f"faiss flat, same job ({recall['Flat']:.1f}% found)",
        "bare": "faiss flat, one search call alone",
        "SQ8": f"faiss 8-bit, same job ({recall['SQ8']:.1f}% found)",
    }
    return [
        *(
            Row(work, ours, "µs", peers[name], micros[name], target, micros[name] / ours >= needed)
            for name in ("Flat", "bare")
        ),
        Row(work, ours, "µs", peers["SQ8"], micros["SQ8"]),
        Row(
            f"{work}: exhaustive scoring's found",
            recall["gaitid"],
            "%",
            target="100%",
            met=recall["gaitid"] == 100,
        ),
    ]
