"""What each probe may and may not see."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gaitid.evaluation import CannotEvaluate, Clip, Cover, DataSet, evaluate, simulate
from gaitid.evaluation.closed_set import by_cell, run_fold
from gaitid.evaluation.folds import deal, fit_fold, fit_on_everything, shuffle_labels
from gaitid.evaluation.ranking import rank_cycles
from gaitid.evaluation.running import _caveats
from gaitid_core.joints import SensorModel
from gaitid_core.measuring import measure
from gaitid_core.model import Model
from gaitid_core.results import Method
from gaitid_sensors.simulator import Walker, walk


@pytest.fixture(scope="module")
def like_ks20():
    return simulate()


@pytest.fixture
def random():
    return np.random.default_rng(0)


def rank1(trials):
    return {cell: np.mean([one.rank == 1 for one in group]) for cell, group in by_cell(trials).items()}


def test_folds_keep_walks_whole_and_views_even(simulated, random):
    seen_twice = [*simulated.recordings, *simulated.recordings]
    folds = deal(seen_twice, random)
    assert sum(len(held_out) for _, held_out in folds) == len(seen_twice)
    for training, held_out in folds:
        assert not {clip.key for clip in training} & {clip.key for clip in held_out}
        assert set(Counter((clip.person, clip.walk.cycles.contexts[0]) for clip in held_out).values()) == {2}


def test_a_probe_never_meets_its_own_walk_from_another_sensor(random):
    """The walk that is labelled a's own is really b's, so only a leak could find a."""
    seen = {
        (person, take): measure(walk(Walker.from_seed(walker), seconds=4, seed=int(take)).skeletons)
        for person, take, walker in [("a", "1", 2), ("a", "2", 1), ("b", "3", 2), ("b", "4", 2)]
    }
    gallery = [Clip(*key, walked) for key, walked in seen.items()]
    trials = rank_cycles(Model.shipped(), [*gallery, gallery[0]], gallery[0].separate_cycles(), random)
    assert {trial.method for trial in trials} == set(Method)
    assert {(trial.first, trial.rank) for trial in trials} == {("b", 2)}


def test_probes_do_not_overlap():
    clip = Clip("a", "1", measure(walk(Walker.from_seed(1), seconds=6).skeletons))
    rows = np.concatenate([cycle.walk.cycles.rows for cycle in clip.separate_cycles()])
    assert len(rows) == (len(clip.walk.cycles) + 1) // 2
    assert (rows["start"][1:] >= rows["end"][:-1]).all()


def test_shuffled_labels_fall_to_chance_on_full_cover(like_ks20, random):
    folds = [fit_fold(*split) for split in deal(shuffle_labels(like_ks20.recordings, random), random)]
    rates = rank1([trial for fold in folds for trial in run_fold(fold, 100, random)])
    for method in Method:
        assert rates[method, Cover.FULL] < 0.11, method  # chance is 0.05


def test_as_published_has_the_papers_galleries_and_its_sum_gives_the_person_away(like_ks20, random):
    trials = run_fold(fit_on_everything(shuffle_labels(like_ks20.recordings, random)), 40, random)
    assert {tuple(trial.question.gallery_cycles.values()) for trial in trials} == {(299, 297, 288)}
    assert rank1(trials)[Method.CROSS_CONTEXT, Cover.SINGLE] > 0.9


def test_covers(simulated, random):
    for trial in rank_cycles(Model.shipped(), simulated.recordings, simulated.recordings[:5], random):
        context, kept = trial.question.context, trial.question.kept
        assert set(kept[Cover.FULL]) - set(kept[Cover.SPARSE]) == {context}
        assert len(kept[Cover.SINGLE]) == 1
        assert context not in kept[Cover.SINGLE]


def test_every_method_beats_its_shuffled_baseline_on_full_cover(evaluation):
    for method in Method:
        result = evaluation.result(method, "full")
        assert result.rank1 > 0.6 > result.shuffled_rank1
        assert result.cmc == sorted(result.cmc)
        assert (result.cmc[0], result.cmc[-1]) == (pytest.approx(result.rank1), 1)


def test_one_and_two_context_need_full_cover(evaluation):
    assert {(one.method, one.cover) for one in evaluation.not_applicable} == {
        (method, cover) for method in ("one-context", "two-context") for cover in ("sparse", "single")
    }


def test_circles_are_ranked_against_straight_walks(evaluation):
    assert len(evaluation.turning) == 7
    for result in evaluation.turning:
        assert list(result.ranks) == ["simulated-01", "simulated-02"]
        assert result.mean_rank == pytest.approx(np.concatenate(list(result.ranks.values())).mean())


def test_too_little_data_is_refused(simulated):
    first = simulated.recordings[0]
    with pytest.raises(CannotEvaluate, match="at least 2 people"):
        evaluate(DataSet("", [first]))
    with pytest.raises(CannotEvaluate, match="second walk"):
        evaluate(DataSet("", [first, replace(first, person="another")]))


def test_people_seen_by_different_sensor_models_are_said_to_flatter_the_figures(simulated, evaluation):
    clips = [
        replace(clip, walk=replace(clip.walk, sensor_model=SensorModel.KINECT_V1))
        if clip.person in sorted(simulated.people)[:2]
        else clip
        for clip in simulated.recordings
    ]
    assert "kinect-v1 saw 2 and kinect-v2 saw 3" in " ".join(_caveats(replace(simulated, recordings=clips)))
    assert "kinect-v2 saw" not in " ".join(evaluation.notes)
