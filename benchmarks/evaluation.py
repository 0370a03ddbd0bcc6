"""How long a whole evaluation takes: every method and cover, shuffled baselines and open-set figures."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.report import Row
from gaitid.evaluation import DataSet, evaluate, simulate
from gaitid.evaluation.sources import load_entries
from gaitid_core.measuring import warm_up
from gaitid_sensors.files import read_manifest

DATA_VARIABLE = "GAITID_TEST_DATA"


def unseen_people(name: str) -> DataSet:
    """One public data set's `test` people, whom the shipped prior has not seen."""
    entries = read_manifest(Path(os.environ[DATA_VARIABLE], "manifest.csv"))
    return load_entries(
        name, [one for one in entries if one.file.parent.name == name and one.split == "test"]
    )


def run(toy: bool) -> list[Row]:
    warm_up()
    rows = [_timed(lambda: simulate(3 if toy else 20, seed=1), limit=30)]
    if not toy and os.environ.get(DATA_VARIABLE):
        rows.append(_timed(lambda: unseen_people("kgbd"), limit=120))
    return rows


def _timed(load: Callable[[], DataSet], limit: int) -> Row:
    start = time.perf_counter()
    evaluation = evaluate(load())
    seconds = time.perf_counter() - start
    work = f"Evaluate {evaluation.data}: {evaluation.people} people, {evaluation.recordings} recordings"
    return Row(work, seconds, "s", target=f"under {limit} s", met=seconds < limit)
