"""Guards the figures of docs/accuracy.md. Wrong names have the product's limits; the rest have floors."""

import pytest

from benchmarks.accuracy.outcomes import FIGURES, Outcome, rates
from benchmarks.accuracy.protocols import Protocol

# Percent: the least rank-1 and named right, then the most named wrong and strangers named.
LIMITS = {
    "gist-cross-sensor": (99, 85, 0, 1),
    "gist-limp": (92, 25, 1, None),
    "kgbd-cross-view": (89, 38, 1, None),
    "kgbd-first-day": (97, 85, 0, 1),
    "kgbd-loitering": (98, 95, 0, 1),
    "kgbd-same-view": (97, 88, 0.5, None),
    "kgbd-strangers": (98, 86, 0.5, 1),
    "nucla-any-heading": (77, 15, 0, None),
}


@pytest.mark.parametrize("name", LIMITS)
def test_accuracy_holds(real_data, name):
    found = rates(Protocol(real_data, name).run())
    rank1, right, wrong, strangers = (100 * found[key].value if key in found else None for key in FIGURES)
    least_rank1, least_right, most_wrong, most_strangers = LIMITS[name]
    assert rank1 >= least_rank1
    assert right >= least_right
    assert wrong <= most_wrong
    assert strangers is most_strangers is None or strangers <= most_strangers


def test_a_wrong_name_counts_however_briefly_it_showed():
    def outcome(person, stranger, last, ever):
        return Outcome(person, stranger, "a", 0.5, frozenset(last), frozenset(ever))

    found = rates([outcome("a", False, "a", "ab"), outcome("b", False, "", "b"), outcome("c", True, "", "a")])
    assert [found[key].value for key in FIGURES] == [0.5, 0.5, 0.5, 1.0]
