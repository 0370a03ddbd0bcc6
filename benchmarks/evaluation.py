"""How long a whole evaluation takes: every method and cover, shuffled baselines and open-set figures."""

import time
from collections.abc import Callable

from benchmarks.recordings import have_recordings, unseen_entries
from benchmarks.report import Row
from gaitid.evaluation import DataSet, evaluate, simulate
from gaitid.evaluation.sources import load_entries
from gaitid_core.measuring import warm_up


def unseen_people(name: str) -> DataSet:
    return load_entries(name, unseen_entries(name))


def run(toy: bool) -> list[Row]:
    warm_up()
    rows = [_timed(lambda: simulate(3 if toy else 20, seed=1), limit=30)]
    if not toy and have_recordings():
        rows.append(_timed(lambda: unseen_people("kgbd"), limit=120))
    return rows


def _timed(load: Callable[[], DataSet], limit: int) -> Row:
    start = time.perf_counter()
    evaluation = evaluate(load())
    seconds = time.perf_counter() - start
    work = f"Evaluate {evaluation.data}: {evaluation.people} people, {evaluation.recordings} recordings"
    return Row(work, seconds, "s", target=f"under {limit} s", met=seconds < limit)
