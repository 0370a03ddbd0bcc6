"""faiss in place of gaitid's scan, on the same codes, for probes in one context."""

import faiss
import numpy as np

from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.kernels.scoring import Placed, best, compare, fuse
from gaitid_core.bayes.kernels.searching import shortlisted
from gaitid_core.bayes.kernels.shapes import CONTEXT, FAMILY, LEVEL_OF_COUNT, RELATION, SPACES
from gaitid_core.bayes.templates import Probe
from gaitid_core.results import MAX_CANDIDATES

USUAL_LEVELS = LEVEL_OF_COUNT[5], LEVEL_OF_COUNT[15]  # of a probe and a template


class Faiss:
    """Templates in different spaces need different queries, so each space has an index."""

    def __init__(self, block: Block, calibration: np.ndarray, context: int, kind: str) -> None:
        self._block, self._calibration, coded = block, calibration, block.coded
        relations = RELATION[context, coded.facts[:, CONTEXT]]
        spaces = coded.facts[:, FAMILY] * SPACES + relations
        owners = np.repeat(block.everyone, np.diff(coded.starts))
        self._count, self._parts = shortlisted(MAX_CANDIDATES, len(block.everyone)), []
        for space in np.unique(spaces):
            rows, scale = np.flatnonzero(spaces == space), np.sqrt(coded.weights[space, *USUAL_LEVELS])
            index = index_of(kind, coded.codes[rows, relations[rows]] * scale)
            self._parts.append((space, scale, index, owners[rows]))

    def top(self, probe: Probe) -> list[int]:
        """The probe is placed, and the shortlist scored, by gaitid's own kernels."""
        placed = self._block.place(probe)
        found = [
            owners[index.search(placed.places[:, space] * scale, self._count)[1][0]]
            for space, scale, index, owners in self._parts
        ]
        return exact_top(self._block, placed, np.unique(np.concatenate(found)), self._calibration)


def index_of(kind: str, vectors: np.ndarray) -> faiss.Index:
    index = faiss.index_factory(vectors.shape[1], kind)
    index.train(vectors[:20_000])
    index.add(vectors)
    return index


def exact_top(block: Block, placed: Placed, people: np.ndarray, calibration: np.ndarray) -> list[int]:
    scores = fuse(compare(placed, block.coded, people), len(people), calibration)[0]
    return people[best(scores, MAX_CANDIDATES)].tolist()
