"""Exact scores: each context of a probe against each template of some people."""

import math

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import (
    AXES,
    BODY,
    CHANGED,
    CODE,
    CONTEXTS,
    EXPERTS,
    FAR,
    GAIT,
    LEVEL_OF_COUNT,
    OTHER_SENSOR,
    RELATION,
    SPACES,
)
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES
from gaitid_core.jit import inline, kernel

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]

# Columns of a template's facts. Its three spaces are numbered from FAMILY * SPACES.
CONTEXT, SENSOR, FAMILY, STRIDES, GLIMPSES = range(5)
# Columns of a pair: the experts' log likelihood ratios come first.
WEIGHT, PERSON, HOW, HAS_GAIT, TEMPLATE = range(EXPERTS, EXPERTS + 5)
# Columns of a calibration, after the experts' slopes.
OFFSET, CHANGED_OFFSET = EXPERTS, EXPERTS + 1

TAIL = 30.0  # degrees of freedom: heavy tails keep an odd probe from looking like an odd template
TRUST = np.array([1.0, 0.3, 0.1, 0.02])  # a pair's weight by relation
ENOUGH_GLIMPSES = 4.0


@inline
def level(count: int) -> int:
    return int(LEVEL_OF_COUNT[min(count, len(LEVEL_OF_COUNT) - 1)])


@kernel
def project(summary: Floats, gait_axes: Floats, body_axes: Floats, out: Floats) -> None:
    """A summary's place on one space's axes, in steps of a code."""
    glimpse = summary[GAIT_FEATURES:]
    for axis in range(0, AXES[BODY], 4):  # four at once, to load each feature less often
        a = b = c = d = np.float32(0.0)
        for feature in range(GAIT_FEATURES):
            a += gait_axes[axis, feature] * summary[feature]
            b += gait_axes[axis + 1, feature] * summary[feature]
            c += gait_axes[axis + 2, feature] * summary[feature]
            d += gait_axes[axis + 3, feature] * summary[feature]
        out[axis], out[axis + 1], out[axis + 2], out[axis + 3] = a, b, c, d
    for axis in range(CODE - AXES[BODY]):
        a = np.float32(0.0)
        for feature in range(BODY_FEATURES):
            a += body_axes[axis, feature] * glimpse[feature]
        out[AXES[BODY] + axis] = a


@inline
def _surprise(probe: Floats, code: NDArray[np.int8], weights: Floats, start: int, size: int) -> float:
    """Minus the log of a Student-t density, less its constant."""
    total = np.float32(0.0)
    for axis in range(np.uint64(start), np.uint64(start + size)):
        miss = probe[axis] - np.float32(code[axis])
        total += weights[axis] * miss * miss
    return (TAIL + size) / 2.0 * math.log(1.0 + total / TAIL)


@kernel
def compare(
    summaries: Floats,
    counts: Integers,
    sensor: int,
    people: Integers,
    starts: Integers,
    facts: Integers,
    codes: NDArray[np.int8],
    gait_axes: Floats,
    body_axes: Floats,
    weights: Floats,
    offsets: Doubles,
) -> Doubles:
    """One row for each context of the probe and each template of `people`."""
    templates = 0
    for person in people:
        templates += starts[person + 1] - starts[person]
    seen = 0
    for context in range(CONTEXTS):
        seen += counts[context, 1] > 0
    pairs = np.zeros((templates * seen, TEMPLATE + 1))
    probes, nulls = np.empty((len(weights), CODE), np.float32), np.empty((len(weights), EXPERTS))
    anyone, pair = np.zeros(CODE, np.int8), 0
    for context in range(CONTEXTS):
        strides, glimpses = counts[context, 0], counts[context, 1]
        projected = np.zeros(len(weights), np.bool_)
        for place in range(len(people) if glimpses else 0):
            for template in range(starts[people[place]], starts[people[place] + 1]):
                how = (
                    RELATION[context, facts[template, CONTEXT]]
                    if facts[template, SENSOR] == sensor
                    else OTHER_SENSOR
                )
                space = facts[template, FAMILY] * SPACES + min(how, FAR)
                if not projected[space]:
                    project(summaries[context], gait_axes[space], body_axes[space], probes[space])
                has_gait = strides > 0 and facts[template, STRIDES] > 0
                for expert in range(EXPERTS):
                    start, size = AXES[expert], AXES[expert + 1] - AXES[expert]
                    own = level(strides if expert == GAIT else glimpses)
                    other = level(facts[template, STRIDES if expert == GAIT else GLIMPSES])
                    if not projected[space]:
                        nulls[space, expert] = _surprise(
                            probes[space], anyone, weights[space, own, -1], start, size
                        )
                    if has_gait or expert != GAIT:
                        code = codes[template, min(how, FAR)]
                        match = _surprise(probes[space], code, weights[space, own, other], start, size)
                        pairs[pair, expert] = (
                            offsets[space, own, other, expert] + nulls[space, expert] - match
                        )
                projected[space] = True
                enrolled = facts[template, GLIMPSES] / (facts[template, GLIMPSES] + ENOUGH_GLIMPSES)
                pairs[pair, WEIGHT] = TRUST[how] * glimpses * enrolled * (1.0 if has_gait else 0.3)
                pairs[pair, PERSON], pairs[pair, HOW] = place, how
                pairs[pair, HAS_GAIT], pairs[pair, TEMPLATE] = has_gait, template
                pair += 1
    return pairs


@kernel
def fuse(pairs: Doubles, people: int, calibration: Doubles) -> Doubles:
    """Each person's log likelihood ratio: the weighted mean of their pairs, under usual or changed gait."""
    sums = np.zeros((people, 3))
    for pair in pairs:
        terms, person = calibration[int(pair[HOW]), int(pair[HAS_GAIT])], int(pair[PERSON])
        sums[person, 0] += pair[WEIGHT] * (
            terms[GAIT] * pair[GAIT] + terms[BODY] * pair[BODY] + terms[OFFSET]
        )
        sums[person, 1] += pair[WEIGHT] * (terms[CHANGED] * pair[CHANGED] + terms[CHANGED_OFFSET])
        sums[person, 2] += pair[WEIGHT]
    scores = np.empty(people)
    for person in range(people):
        usual, changed = sums[person, 0] / sums[person, 2], sums[person, 1] / sums[person, 2]
        likelier = max(usual, changed)
        scores[person] = (
            likelier + math.log1p(math.exp(-abs(usual - changed))) if sums[person, 2] else -np.inf
        )
    return scores


@kernel
def encode(
    summaries: Floats, facts: Integers, gait_axes: Floats, body_axes: Floats, gains: Floats
) -> NDArray[np.int8]:
    """Each template in each of its spaces: where its person is expected to be seen, in eight bits."""
    codes = np.empty((len(facts), SPACES, CODE), np.int8)
    place = np.empty(CODE, np.float32)
    for template in range(len(facts)):
        strides, glimpses = level(facts[template, STRIDES]), level(facts[template, GLIMPSES])
        for relation in range(SPACES):
            space = facts[template, FAMILY] * SPACES + relation
            project(summaries[template], gait_axes[space], body_axes[space], place)
            for axis in range(CODE):
                expected = place[axis] * gains[space, strides if axis < AXES[BODY] else glimpses, axis]
                codes[template, relation, axis] = np.rint(min(max(expected, -127.0), 127.0))
    return codes
