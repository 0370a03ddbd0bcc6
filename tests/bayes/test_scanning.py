"""The rough first pass over a large gallery, against scoring everyone exactly."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.search_gallery import Population
from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.kernels.scanning import AT_ONCE, scan
from gaitid_core.bayes.kernels.scoring import compare, fuse
from gaitid_core.bayes.kernels.shapes import CONTEXT, FAMILY, GLIMPSES, SENSOR, SIZE, SPACES, STRIDES
from gaitid_core.bayes.samples import PART
from gaitid_core.bayes.shortlist import tabulate
from gaitid_core.bayes.spaces import family_of
from gaitid_core.bayes.statistics import STRIDE
from gaitid_core.bayes.templates import NO_TEMPLATES, Probe
from gaitid_core.model import Model
from gaitid_core.tiers import MAX_EXHAUSTIVE, Member, Tier

USUAL_ERROR, WORST_ERROR = 0.2, 1.0  # in a log likelihood ratio; an overflow costs tens


def vary(rows, random):
    """The benchmark's walks are all full, of average size and on one sensor model."""
    facts = rows.facts
    facts[:, SENSOR], facts[:, SIZE] = random.random() < 0.7, random.normal(0, 40)
    facts[:, FAMILY] = family_of(facts[0, SENSOR], facts[:, CONTEXT], lean=False)
    brief = random.random(len(facts)) < 0.15
    facts[brief, STRIDES], facts[brief, GLIMPSES], rows.summaries[brief, PART[STRIDE]] = 0, 2, 0


@pytest.fixture(scope="module")
def site():
    population, random, model = Population(0), np.random.default_rng(0), Model.shipped()
    drawn, truths = population.gallery(1500)
    probes = population.probes(truths, 40)
    for rows in [member.templates for member in drawn.members.values()] + probes:
        vary(rows, random)
    for one, other in zip(probes[:10], probes[10:20], strict=True):  # passes with a turn
        probes.append(Probe(*map(np.concatenate, zip(one[:2], other[:2], strict=True)), False))
    assert len(drawn.members) > 2 * MAX_EXHAUSTIVE
    return Tier(drawn.members | {"unmeasured": Member(NO_TEMPLATES)}, model, model.centring), probes


def rough_and_exact(block, table, probe):
    placed, calibration = block.place(probe), Model.shipped().calibration
    exact = fuse(compare(placed, block.coded, block.everyone), len(block.everyone), calibration)[0]
    return scan(placed, block.coded, table, calibration), exact


def assert_close(rough, exact):
    assert_allclose(rough, exact, atol=WORST_ERROR)
    assert np.isclose(rough, exact, atol=USUAL_ERROR).mean() > 0.8


def assert_same_top_ten(tier, probe, exact):
    ranked, top = tier.rank(probe, 10), np.argsort(-exact)[:10]
    assert [one.person_id for one in ranked] == np.array(list(tier.members))[top].tolist()
    assert_allclose([one.score for one in ranked], exact[top])


def test_rough_scores_are_close_and_the_top_ten_are_exact(site):
    tier, probes = site
    for probe in probes:
        rough, exact = rough_and_exact(*tier.whole, probe)
        assert_close(rough, exact)
        assert_same_top_ten(tier, probe, exact)


def test_a_group_that_is_scanned_in_several_parts(site):
    tier, probes = site
    model, people = Model.shipped(), [member.templates for member in tier.members.values()][:-1]
    alike = [one._replace(facts=np.repeat(people[0].facts[:1], len(one.facts), axis=0)) for one in people]
    block = Block(alike, model.spaces, model.centring, lean=False)
    table = tabulate(block.coded)
    assert np.diff(table.starts).max() > 2 * AT_ONCE
    for probe in probes[:5]:
        assert_close(*rough_and_exact(block, table, probe))


def extremes(probe):
    """Every feature at its clipping limit, each with the sign that drives one axis as far as it can go."""
    model, facts = Model.shipped(), probe.facts[0]
    axes, space = model.spaces.axes, SPACES * family_of(facts[SENSOR], facts[CONTEXT], lean=False)
    limits = model.centring.limits[facts[SENSOR], facts[CONTEXT]]
    for gait, body in ((0, 0), (100, 30), (-1, 63), (-1, -1)):
        stride = axes.gait[space, gait, PART[STRIDE]]
        signs = np.sign(np.append(stride, axes.body[space, body, : len(limits) - len(stride)]))
        for summary in (signs * limits, -signs * limits):
            yield probe._replace(summaries=summary[None])


@pytest.mark.parametrize("windows", [1, 60])
def test_probes_at_the_far_end_of_an_axis_do_not_overflow(site, windows):
    tier, probes = site
    for usual in probes[:6]:
        facts = usual.facts.copy()
        facts[:, [STRIDES, GLIMPSES]] = windows
        for probe in extremes(usual._replace(facts=facts)):
            rough, exact = rough_and_exact(*tier.whole, probe)
            assert_close(rough, exact)
            assert_same_top_ten(tier, probe, exact)
