"""Fitting a site's model, and storing it."""

from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

from gaitid_core.errors import InvalidFormat
from gaitid_core.gallery import Gallery
from gaitid_core.model import Model, fit_model
from gaitid_core.results import Method
from gaitid_core.walks import Enrollment
from tests.bayes.cast import STAFF, STRANGERS, TOWARD, enrollments, walked


@pytest.fixture(scope="module")
def walks():
    return enrollments(STAFF, [TOWARD] * 3)


@pytest.fixture(scope="module")
def fitted(walks):
    return fit_model(walks)


def test_a_refit_learns_from_the_site_to_tell_strangers(walks, fitted):
    def unknown(gallery):
        return sum(gallery.judge(walked(person)).decision == "unknown" for person in STRANGERS)

    gallery = Gallery(fitted, walks)
    assert not fitted.outliers
    assert unknown(gallery) > unknown(Gallery(Model.shipped(), walks))
    assert [gallery.judge(walked(person)).person_id for person in STAFF] == list(map(str, STAFF))
    assert sum(gallery.judge(walked(person)).person_id is not None for person in STRANGERS) <= 1


def test_a_stored_model_ranks_as_before(walks, fitted):
    before, after = Gallery(fitted, walks), Gallery(Model.from_bytes(fitted.to_bytes()), walks)
    for method in Method:
        old, new = (
            {one.person_id: one[1:] for one in each.rank(walked(0), method)} for each in (before, after)
        )
        assert len(old) == len(STAFF)
        assert_allclose([new[person] for person in old], list(old.values()), atol=0.02)


def test_a_damaged_model_or_one_fitted_on_another_prior_is_refused(fitted, monkeypatch):
    stored = fitted.to_bytes()
    with pytest.raises(InvalidFormat):
        Model.from_bytes(stored[: len(stored) // 2])
    monkeypatch.setattr("gaitid_core.model._model_version", lambda: "model 1, prior of another release")
    with pytest.raises(InvalidFormat):
        Model.from_bytes(stored)


def test_a_mislabelled_enrollment_is_left_out_of_the_fit(walks, fitted):
    mislabelled = replace(enrollments([103])[0], person_id="3")
    model = fit_model([*walks, mislabelled])
    assert model.outliers == {mislabelled.id}
    assert Gallery(model, walks).rank(walked(1)) == Gallery(fitted, walks).rank(walked(1))


def test_of_two_walks_that_disagree_neither_is_fitted(walks):
    pair = [Enrollment(f"either.{person}", "either", walked(person)) for person in (3, 103)]
    assert fit_model([*walks, *pair]).outliers == {one.id for one in pair}


def test_a_wildly_wrong_walk_that_nothing_contradicts_does_not_wreck_the_fit(walks):
    bad = enrollments([100])[0]
    bad = replace(bad, walk=replace(bad.walk, features=5 * bad.walk.features))
    gallery = Gallery(fit_model([*walks, bad]), [*walks, bad])
    assert sum(gallery.judge(walked(person)).person_id == str(person) for person in STAFF) >= 9
    assert sum(gallery.judge(walked(person)).person_id is not None for person in STRANGERS) <= 1
