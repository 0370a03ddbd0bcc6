"""A match in measures that an operator can picture."""

import math

import pytest

from gaitid_core import explaining
from gaitid_core.contexts import Context
from gaitid_core.explaining import explain
from gaitid_core.joints import Joint
from gaitid_core.measuring import measure
from gaitid_sensors.simulator import Walker
from gaitid_sensors.simulator.anatomy import ANATOMY
from tests.bayes.cast import ACROSS, STAFF, TOWARD, V1, V2, recorded, site_of, walked, without_extremities
from tests.gait.scenes import with_metres


@pytest.fixture
def every_measure(monkeypatch):
    monkeypatch.setattr(explaining, "LISTED", 99)

    def measures(gallery, person, walk):
        explanation = explain(gallery, str(person), walk)
        return {one.measure: one for one in explanation.agree + explanation.differ}

    return measures


def test_the_strongest_measures_come_first_on_either_side():
    told = explain(site_of(), "0", walked(1))
    agree, differ = ([one.support for one in side] for side in (told.agree, told.differ))
    assert agree == sorted(agree, reverse=True)
    assert differ == sorted(differ)
    assert differ[-1] <= 0 < agree[-1]
    assert max(len(agree), len(differ)) == explaining.LISTED


def test_the_measures_speak_for_the_right_person(every_measure):
    def support(person, walker):
        return sum(one.support for one in every_measure(site_of(), person, walked(walker)).values())

    assert sum(support(person, person) > 0 for person in STAFF) >= 9
    assert sum(support(person, 100 + person) < 0 for person in STAFF) >= 8


@pytest.mark.parametrize("person", range(4))
def test_the_figures_are_the_walkers_own(every_measure, person):
    walker, told = Walker.from_seed(person), every_measure(site_of(), person, walked(person))
    for name, unit, truth in (
        ("thigh", "cm", 100 * ANATOMY[V2].thigh * walker["size"] * walker["thigh"]),
        ("forearm", "cm", 100 * ANATOMY[V2].forearm * walker["size"] * walker["forearm"]),
        ("stride time", "s", 2 * walker["step_time"]),
    ):
        assert told[name].unit == unit
        assert (told[name].observed, told[name].enrolled) == pytest.approx((truth, truth), rel=0.1)
    assert told["leg swing"].unit == "degrees"
    assert 25 < told["leg swing"].observed < 60


def test_the_one_thing_that_changed_differs_most():
    metres = recorded(0).metres()
    for elbow, wrist in ((Joint.ElbowLeft, Joint.WristLeft), (Joint.ElbowRight, Joint.WristRight)):
        metres[:, wrist] += 0.25 * (metres[:, wrist] - metres[:, elbow])
    most = explain(site_of(), "0", measure(with_metres(recorded(0), metres))).differ[0]
    assert most.measure == "forearm"
    assert most.observed / most.enrolled == pytest.approx(1.25, abs=0.05)


@pytest.mark.parametrize(("heading", "context"), [(TOWARD, Context.FRONTAL), (ACROSS, Context.LEFT_LATERAL)])
def test_it_draws_mostly_on_the_context_that_was_walked(heading, context):
    contexts = explain(site_of(STAFF, (TOWARD, ACROSS)), "0", walked(0, heading=heading)).contexts
    assert contexts.keys() == {Context.FRONTAL, Context.LEFT_LATERAL}
    assert contexts[context] > 0.7
    assert sum(contexts.values()) == pytest.approx(1)


def test_a_template_from_the_other_sensor_model_is_shown_as_this_one_would_measure_it(every_measure):
    gallery = site_of(STAFF, (ACROSS, ACROSS), sensor_model=V2)
    thigh = every_measure(gallery, 0, walked(0, heading=ACROSS, sensor_model=V1))["thigh"]
    assert abs(thigh.observed - thigh.enrolled) < 100 * (ANATOMY[V1].thigh - ANATOMY[V2].thigh) / 2


def test_only_what_was_measured_is_shown(every_measure):
    brief = every_measure(site_of(), 0, walked(0, seconds=0.9))
    assert "thigh" in brief
    assert not {"stride time", "step length", "arm swing"} & brief.keys()
    lean = every_measure(site_of(), 0, measure(without_extremities(recorded(0))))
    assert all(one.observed > 0 and math.isfinite(one.support) for one in lean.values())


def test_nothing_is_explained_without_a_person_or_a_walk():
    assert explain(site_of(), "nobody", walked(0)) is None
    assert explain(site_of(), "0", walked(0)[:0]) is None
