"""What an operator is told about a walk that is being enrolled."""

from dataclasses import replace

import pytest

from gaitid_core.advice import advise, next_context
from gaitid_core.contexts import Context
from gaitid_core.walks import Walk
from tests.bayes.cast import ACROSS, AWAY, STAFF, STRANGERS, enrollments, site_of, walked

FRONT, BACK, LEFT, RIGHT = Context.FRONTAL, Context.RECEDING, Context.LEFT_LATERAL, Context.RIGHT_LATERAL


@pytest.mark.parametrize(
    ("seconds", "wanted"),
    [
        ({}, FRONT),
        ({Context.LEFT_DIAGONAL: 30}, FRONT),
        ({FRONT: 5}, BACK),
        ({FRONT: 2}, BACK),  # a missing direction comes before a thin one
        ({FRONT: 5, BACK: 2, LEFT: 5, RIGHT: 2}, BACK),
        ({FRONT: 5, BACK: 5, LEFT: 5, RIGHT: 5}, None),
    ],
)
def test_the_next_direction(seconds, wanted):
    assert next_context(seconds) == wanted


def test_a_walk_in_a_new_direction_adds_to_the_cover_without_a_warning():
    advice = advise(site_of(), "0", walked(0, heading=AWAY, seconds=5))
    assert advice.contexts == pytest.approx({FRONT: 8, BACK: 5}, abs=0.6)
    assert 6 <= advice.cycles <= 9
    assert (advice.next_context, advice.warnings) == (LEFT, ())


def test_a_walk_without_a_cycle_is_pointed_out():
    advice = advise(site_of(), "new", walked(100, seconds=0.9))
    assert advice.cycles == 0
    assert "no whole gait cycle" in advice.warnings[0]


def test_honest_enrollments_seldom_draw_a_warning():
    warned = [one for one in (*STAFF, *STRANGERS) if advise(site_of(), str(one), walked(one)).warnings]
    assert len(warned) <= 1


def test_someone_enrolled_again_under_a_new_name():
    advice = advise(site_of(), "new", walked(0))
    assert (advice.resembles, advice.unlike_own_walks) == ("0", False)
    (warning,) = advice.warnings
    assert "already enrolled" in warning


def test_a_third_name_for_one_walker_is_pointed_out_too():
    twin = [replace(one, person_id="twin") for one in enrollments([0])]
    gallery = site_of().with_person("twin", twin, revision=1)
    assert advise(gallery, "new", walked(0)).resembles in ("0", "twin")


def test_a_strangers_walk_under_an_enrolled_name():
    told = [advise(site_of(), str(person), walked(100 + person)) for person in STAFF]
    caught = [advice for advice in told if advice.unlike_own_walks]
    assert len(caught) >= 5
    assert all("unlike this person" in advice.warnings[-1] for advice in caught)


def test_a_colleagues_walk_draws_both_warnings():
    advice = advise(site_of(), "8", walked(3))
    assert (advice.resembles, advice.unlike_own_walks, len(advice.warnings)) == ("3", True, 2)


def test_views_too_far_apart_to_judge_draw_no_warning():
    assert not advise(site_of(), "0", walked(100, heading=ACROSS)).unlike_own_walks


def test_two_peoples_passes_under_one_track_id_are_pointed_out():
    def warned(first, second):
        walk = Walk.join([walked(first, 1, seconds=4), walked(second, 2, seconds=4)])
        return any("two people" in warning for warning in advise(site_of(), "new", walk).warnings)

    assert sum(warned(one, one + 1) for one in STRANGERS) >= 0.7 * len(STRANGERS)
    assert not any(warned(one, one) for one in STRANGERS)
