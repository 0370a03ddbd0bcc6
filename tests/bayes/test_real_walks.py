"""The limits for "another body" and "unlike their other walks", which simulated people cannot vouch for."""

from collections import defaultdict

import pytest

from gaitid_core.advice import advise
from gaitid_core.gait.marks import END_TIME, START
from gaitid_core.measuring import measure
from gaitid_core.scene import identify
from gaitid_core.walks import Enrollment
from gaitid_sensors.files import read_manifest, read_recording
from tests.bayes.cast import refitted, spliced

PEOPLE = 20


@pytest.fixture(scope="module")
def site(real_data):
    """A gallery of first walks, and each person's second recording."""
    files = defaultdict(list)
    for entry in read_manifest(real_data / "manifest.csv"):
        if (entry.dataset, entry.split) == ("kgbd", "train"):
            files[entry.person].append(entry.file)
    walks, later = [], {}
    for person in sorted(files)[:PEOPLE]:
        first, later[person] = (read_recording(file, file.name).skeletons for file in files[person][:2])
        walks.append(Enrollment(person, person, measure(first)))
    return refitted(walks), later


def with_neighbours(later):
    people = list(later)
    return zip(people, people[1:] + people[:1], strict=True)


def steady(skeletons):
    """The three seconds from the second cycle on."""
    start = measure(skeletons).cycle(1).marks[:, START].min()
    return skeletons[(skeletons.times >= start) & (skeletons.times < start + 3)]


def test_a_change_of_body_is_cut_and_one_persons_walk_mostly_is_not(site):
    gallery, later = site
    followed = cut = named = 0
    for person, other in with_neighbours(later):
        own = steady(later[person])
        tracks = identify(spliced(own, steady(later[other])), gallery)
        named += tracks[0].person_id == person
        followed += any(track.person_id == person and track.end > own.times[-1] + 1 for track in tracks)
        # A turn or a gap may end a pass too, but only a cut throws walking away.
        walk, tracks = measure(later[person]), identify(later[person], gallery)
        cut += any(not any(one.start <= end <= one.end for one in tracks) for end in walk.marks[:, END_TIME])
    assert named >= 8
    assert followed <= 3
    assert cut <= PEOPLE / 2


def test_a_mislabelled_walk_draws_the_warning_and_an_own_walk_does_not(site):
    gallery, later = site
    false = caught = 0
    for person, other in with_neighbours(later):
        false += advise(gallery, person, measure(later[person])).unlike_own_walks
        caught += advise(gallery, person, measure(later[other])).unlike_own_walks
    assert false <= 2
    assert caught >= 15
