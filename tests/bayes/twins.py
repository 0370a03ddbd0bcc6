"""A slow, obvious NumPy version of each kernel, in double precision."""

import numpy as np

from gaitid_core.bayes.kernels import scoring as s
from gaitid_core.bayes.kernels import shapes as k
from gaitid_core.bayes.kernels.placing import MAX_TICKS
from gaitid_core.bayes.kernels.summarising import MAIN_BONES
from gaitid_core.bayes.samples import mirror
from gaitid_core.contexts import angle_between
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES
from gaitid_core.gait.marks import GLIMPSE, HEADING, KIND

COUNTED = {k.GAIT: k.STRIDES, k.BODY: k.GLIMPSES, k.CHANGED: k.GLIMPSES}


def level(count):
    return np.abs(np.log(max(count, 1) / k.LEVELS)).argmin()


def axes_of(expert):
    return slice(k.AXES[expert], k.AXES[expert + 1])


def summarise(walk, sensor, centring, overlap, share):
    inside = angle_between(k.HEADINGS[:, None], walk.marks[:, HEADING]) <= 22.5 + overlap
    is_glimpse = walk.marks[:, KIND] == GLIMPSE
    counts = (inside & is_glimpse).sum(axis=1)
    summaries, facts = [], []
    for context in np.flatnonzero(counts > share * counts.sum()):
        values = walk.features[:, :GAIT_FEATURES].astype(float)
        values = mirror(values) if abs(k.HEADINGS[context]) > 90 else values
        strides = values[inside[context] & ~is_glimpse]
        glimpses = values[inside[context] & is_glimpse, :BODY_FEATURES]
        centres = np.split(centring.centres[sensor, context], [GAIT_FEATURES])
        limits = np.split(centring.limits[sensor, context], [GAIT_FEATURES])
        means = [
            (rows - centre).clip(-limit, limit).sum(axis=0) / max(len(rows), 1)
            for rows, centre, limit in zip((strides, glimpses), centres, limits, strict=True)
        ]
        size = np.log(glimpses[:, MAIN_BONES].mean() / centres[1][MAIN_BONES].mean())
        summaries.append(np.concatenate(means))
        facts.append([context, len(strides), len(glimpses), round(1000 * size), sensor, 0])
    return np.array(summaries), np.array(facts)


def project(summary, axes, space):
    stride, glimpse = np.split(np.rint(summary * axes.ticks).clip(-MAX_TICKS, MAX_TICKS), [GAIT_FEATURES])
    gait, body = axes.gait[space, :, :GAIT_FEATURES], axes.body[space, :, :BODY_FEATURES]
    return axes.steps[space] * np.append(gait.astype(float) @ stride, body.astype(float) @ glimpse)


def encode(summary, facts, spaces):
    """One template in its three spaces, before rounding."""
    codes = []
    for space in facts[k.FAMILY] * k.SPACES + np.arange(k.SPACES):
        gains = [spaces.gains[space, level(facts[count]), axes_of(one)] for one, count in COUNTED.items()]
        codes.append(project(summary, spaces.axes, space) * np.concatenate(gains))
    return np.clip(codes, -127, 127)


def surprise(miss, weights, expert):
    own = axes_of(expert)
    return (s.TAIL + len(miss[own])) / 2 * np.log1p(weights[own] @ miss[own] ** 2 / s.TAIL)


def pair(summary, seen, code, facts, spaces, centring):
    """One context of a probe against one template."""
    here, there = (seen[k.SENSOR], seen[k.CONTEXT]), (facts[k.SENSOR], facts[k.CONTEXT])
    how = k.RELATION[here[1], there[1]] if here[0] == there[0] else k.OTHER_SENSOR
    relation = min(how, k.FAR)
    space, has_gait = facts[k.FAMILY] * k.SPACES + relation, bool(seen[k.STRIDES] and facts[k.STRIDES])
    place = project(summary, spaces.axes, space)
    as_stranger = [place]
    if centring.doubts[here][k.ABSORBED] > s.NEGLIGIBLE:
        as_stranger.append(project(summary + centring.shifts[here], spaces.axes, space))
    row = np.zeros(s.TEMPLATE + 1)
    for expert in COUNTED if has_gait else (k.BODY, k.CHANGED):
        own, other = level(seen[COUNTED[expert]]), level(facts[COUNTED[expert]])
        null = min(surprise(point, spaces.weights[space, own, -1], expert) for point in as_stranger)
        match = surprise(place - code[relation], spaces.weights[space, own, other], expert)
        row[expert] = spaces.offsets[space, own, other, expert] + null - match
        if expert == k.GAIT:
            row[[s.MISS, s.ODD]] = np.array([match, null]) / s.USUAL_SURPRISE - 1
    enough = facts[k.GLIMPSES] / s.ENOUGH_GLIMPSES
    heed = seen[k.GLIMPSES] * max(1 - centring.doubts[here][k.FEW], s.MIN_HEED)
    row[s.WEIGHT] = heed * s.TRUST[how] / (1 + enough**-2) * (1 if has_gait else s.TRUST_WITHOUT_GAIT)
    row[s.MISFIT] = s.MISFIT_PER_THOUSANDTH * max(
        abs(seen[k.SIZE] - facts[k.SIZE]) - s.SIZE_TOLERANCE[how], 0
    )
    row[s.FIRST_DOUBT : s.TERMS] = centring.doubts[there]
    row[[s.WEAK, s.ONE, s.HOW, s.HAS_GAIT]] = 1 / (1 + enough), 1, how, has_gait
    return row


def compare(probe, coded, people, spaces, centring):
    pairs = []
    for summary, seen in zip(probe.summaries, probe.facts, strict=True):
        for place, person in enumerate(people):
            for template in range(coded.starts[person], coded.starts[person + 1]):
                code, facts = coded.codes[template], coded.facts[template]
                pairs.append(pair(summary, seen, code, facts, spaces, centring))
                pairs[-1][[s.PERSON, s.TEMPLATE]] = place, template
    return np.array(pairs)


def fuse(pairs, calibration):
    """The score and the bar of the one person whose pairs these are."""
    terms = calibration[:, pairs[:, s.HOW].astype(int), pairs[:, s.HAS_GAIT].astype(int)]
    usual, changed, bar = np.average((terms * pairs[:, : s.TERMS]).sum(axis=2), 1, pairs[:, s.WEIGHT])
    return np.logaddexp(usual, changed) - np.average(pairs[:, s.MISFIT], weights=pairs[:, s.WEIGHT]), bar


def best(scores, count):
    return [place for place in np.argsort(-scores, kind="stable")[:count] if scores[place] > -np.inf]
