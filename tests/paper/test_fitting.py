from dataclasses import replace

import numpy as np
import pytest

from gaitid_core.contexts import Context
from gaitid_core.cycles import Cycles
from gaitid_core.errors import InvalidFormat
from gaitid_core.joints import SensorModel
from gaitid_core.paper import PaperModel, fit_as_published, fit_paper
from tests.support.paper import population

LEFT, FRONT, RIGHT = Context.LEFT_LATERAL, Context.FRONTAL, Context.RIGHT_LATERAL
INFORMATIVE = {0: [1, 2, 3, 4, 5, 6], 180: [4, 5, 6, 7, 8, 9]}


@pytest.fixture(scope="module")
def prior():
    return fit_paper(population(INFORMATIVE), None)


def selected(model, *pair):
    return set(np.flatnonzero(model.selections[pair]))


def test_each_pair_selects_the_features_that_carry_over(prior):
    assert selected(prior, LEFT, RIGHT) == selected(prior, RIGHT, LEFT) == {4, 5, 6}
    assert selected(prior, LEFT, LEFT) <= set(INFORMATIVE[0])
    assert selected(prior, RIGHT, RIGHT) <= set(INFORMATIVE[180])


def test_a_pair_that_nobody_taught_uses_the_global_selection(prior):
    assert prior.teachers[FRONT, LEFT] == 0
    assert (prior.selections[FRONT, LEFT] == prior.global_selection).all()
    assert prior.scales[FRONT, LEFT] != 1


def test_a_pair_taught_by_few_people_leans_on_the_global_selection():
    model = fit_paper(population(INFORMATIVE, people=15), None)
    assert (model.selections[LEFT, RIGHT] >= model.global_selection / 2).all()


def test_a_site_teaches_its_own_pairs_and_keeps_the_rest(prior):
    site = fit_paper(population({0: [20, 21, 22]}, people=50, seed=1), prior)
    assert selected(site, LEFT, LEFT) == {20, 21, 22} | selected(prior, LEFT, LEFT)
    assert selected(site, LEFT, RIGHT) == {4, 5, 6}
    assert site.scales[LEFT, RIGHT] == prior.scales[LEFT, RIGHT]


@pytest.mark.parametrize("people", [0, 1, 3])
def test_a_few_people_change_nothing(prior, people):
    site = fit_paper(population({0: [20, 21]}, people=people), prior)
    np.testing.assert_equal(site.to_arrays(), prior.to_arrays())


def test_cycles_of_one_walk_teach_nothing():
    assert not fit_paper(population({0: [1, 2]}, walks=1, per_walk=5), None).teachers.any()


def test_a_walk_on_another_sensor_model_teaches_nothing():
    first = population({0: [1, 2]}, walks=1)
    second = [replace(sample, walk_id="later", sensor_model=SensorModel.KINECT_V1) for sample in first]
    assert not fit_paper(first + second, None).teachers.any()


def test_samples_without_cycles_are_ignored(prior):
    samples = population(INFORMATIVE)
    empty = replace(samples[0], walk_id="short", cycles=Cycles.concatenate([]))
    np.testing.assert_equal(fit_paper([*samples, empty], None).to_arrays(), prior.to_arrays())


def test_as_published_has_five_contexts_and_no_scales():
    model = fit_as_published(population(INFORMATIVE))
    assert model.context_count == 5
    assert (model.scales == 1).all()


def test_arrays_round_trip_and_damage_is_named(prior):
    arrays = prior.to_arrays()
    np.testing.assert_equal(PaperModel.from_arrays(arrays).to_arrays(), arrays)
    with pytest.raises(InvalidFormat, match="units"):
        PaperModel.from_arrays({**arrays, "units": arrays["units"][:5]})
