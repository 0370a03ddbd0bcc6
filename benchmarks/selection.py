"""Forward selection for all context pairs, beside scikit-learn's, on simulated cycles shaped like KS20."""

import time
from itertools import product

import numpy as np
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.report import Row, best_seconds
from gaitid.evaluation import simulate
from gaitid_core.contexts import PAPER_CONTEXTS
from gaitid_core.paper.selection import select_features, teaching_probes
from gaitid_core.paper.table import CycleTable

TARGET = 50


def run(toy: bool) -> list[Row]:
    people, contexts, steps = (4, 1, 1) if toy else (20, len(PAPER_CONTEXTS), 10)
    samples = [clip.sample for clip in simulate(people, seed=1).recordings]
    table = CycleTable.from_samples(samples, len(PAPER_CONTEXTS))
    units = np.ptp(table.features, axis=0)
    pairs = list(product([table[table.contexts == context] for context in range(contexts)], repeat=2))

    def ours() -> None:
        for probes, gallery in pairs:
            select_features(teaching_probes(probes, gallery), gallery, units, steps)

    seconds = best_seconds(ours)
    start = time.perf_counter()
    for probes, gallery in pairs:
        _scikit_learn(probes, gallery, units, steps)
    peer = time.perf_counter() - start
    work = f"Forward selection of {steps} features for {len(pairs)} context pairs"
    name = "scikit-learn's SequentialFeatureSelector, 1-NN"
    return [Row(work, seconds, "s", name, peer, f"{TARGET}x", peer / seconds >= TARGET)]


def _scikit_learn(probes: CycleTable, gallery: CycleTable, units: np.ndarray, steps: int) -> None:
    if probes is gallery:
        # Three folds, where we leave out one walk at a time: that would cost the peer twenty times more.
        features, people, folds = gallery.features, gallery.people, StratifiedKFold(3)
    else:
        features = np.vstack([gallery.features, probes.features])
        people = np.concatenate([gallery.people, probes.people])
        folds = [tuple(np.split(np.arange(len(people)), [len(gallery)]))]
    classifier = KNeighborsClassifier(1, metric="manhattan")
    SequentialFeatureSelector(classifier, n_features_to_select=steps, cv=folds).fit(features / units, people)
