"""Exact scores: each context of a probe against each template of some people."""

import math

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.placing import Axes, Bytes, Floats, level, project
from gaitid_core.bayes.kernels.shapes import (
    ABSORBED,
    AXES,
    BODY,
    CODE,
    CONTEXT,
    DOUBTS,
    EXPERTS,
    FAMILY,
    FAR,
    FEW,
    GAIT,
    GLIMPSES,
    OTHER_SENSOR,
    RELATION,
    SENSOR,
    SIZE,
    SPACES,
    STRIDES,
    SUMMARY,
)
from gaitid_core.jit import inline, kernel

Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]

# Columns of a pair. The calibration weighs the first TERMS: the experts' log likelihood ratios, by how much
# the strides MISS, how ODD they are for anyone, how WEAK the template is, ONE, and the centring's doubts.
MISS, ODD, WEAK, ONE, FIRST_DOUBT = range(EXPERTS, EXPERTS + 5)
TERMS = FIRST_DOUBT + DOUBTS
MISFIT, WEIGHT, PERSON, HOW, HAS_GAIT, TEMPLATE = range(TERMS, TERMS + 6)
# Rows of a calibration: the score under either hypothesis, and the bar that it must clear for a name.
USUAL_GAIT, CHANGED_GAIT, BAR = range(3)

TAIL = 15.0  # degrees of freedom: heavy tails keep an odd probe from looking like an odd template
TRUST = np.array([1.0, 0.3, 0.1, 0.02])  # a pair's weight by relation
ENOUGH_GLIMPSES = 5.0
NEGLIGIBLE = 0.03
MIN_HEED = 0.05  # the weight of walking in a context in which nobody has been seen before
# Clipping hides how far out a child or a giant is, so sizes are also compared unclipped.
SIZE_TOLERANCE = np.array([50, 60, 80, 100])  # thousandths, by relation
MISFIT_PER_THOUSANDTH = 0.1
_USUAL_NULL = float((TAIL + AXES[BODY]) / 2 * math.log(1 + AXES[BODY] / TAIL))
_ANYONE = np.zeros(CODE, np.int8)


@inline
def _relation(context: int, sensor: int, facts: Integers, template: int) -> int:
    return int(
        RELATION[context, facts[template, CONTEXT]] if facts[template, SENSOR] == sensor else OTHER_SENSOR
    )


@inline
def _trust(how: int, glimpses: int, has_gait: bool) -> float:
    return float(TRUST[how] * glimpses**2 / (glimpses**2 + ENOUGH_GLIMPSES**2) * (1.0 if has_gait else 0.3))


@kernel
def weigh_templates(context: int, sensor: int, facts: Integers) -> tuple[Integers, Doubles]:
    """How each template relates to a probe with strides, and how far it is trusted."""
    hows, trusts = np.empty(len(facts), np.int64), np.empty(len(facts))
    for template in range(len(facts)):
        hows[template] = _relation(context, sensor, facts, template)
        trusts[template] = _trust(hows[template], facts[template, GLIMPSES], facts[template, STRIDES] > 0)
    return hows, trusts


@inline
def _surprise(places: Floats, code: Bytes, weights: Floats, expert: int) -> float:
    """Minus the log of a Student-t density, less its constant."""
    total, start, end = np.float32(0.0), AXES[expert], AXES[expert + 1]
    for axis in range(np.uint64(start), np.uint64(end)):
        miss = places[axis] - np.float32(code[axis])
        total += weights[axis] * miss * miss
    return float((TAIL + end - start) / 2.0 * math.log(np.float32(1.0) + total * np.float32(1.0 / TAIL)))


@kernel
def _lower_nulls(place: Floats, weights: Floats, strides: int, glimpses: int, nulls: Doubles) -> None:
    for expert in range(EXPERTS):
        anyone = weights[level(strides if expert == GAIT else glimpses), -1]
        nulls[expert] = min(nulls[expert], _surprise(place, _ANYONE, anyone, expert))


@kernel
def compare(
    summaries: Floats,
    seen: Integers,
    sensor: int,
    people: Integers,
    starts: Integers,
    facts: Integers,
    codes: Bytes,
    shifts: Floats,
    doubts: Doubles,
    axes: Axes,
    weights: Floats,
    offsets: Doubles,
) -> Doubles:
    """One row for each context of the probe, whose facts are `seen`, and each template of `people`."""
    templates = 0
    for person in people:
        templates += starts[person + 1] - starts[person]
    pairs, pair = np.zeros((templates * len(seen), TEMPLATE + 1)), 0
    places, unshifted = np.empty((len(weights), CODE), np.float32), np.empty(SUMMARY, np.float32)
    for row in range(len(seen)):
        context, strides, glimpses = seen[row, CONTEXT], seen[row, STRIDES], seen[row, GLIMPSES]
        heed = glimpses * max(1.0 - doubts[sensor, context, FEW], MIN_HEED)
        for feature in range(SUMMARY):
            unshifted[feature] = summaries[row, feature] + shifts[sensor, context, feature]
        nulls = np.full((len(weights), EXPERTS), np.inf)
        for place in range(len(people)):
            for template in range(starts[people[place]], starts[people[place] + 1]):
                how = _relation(context, sensor, facts, template)
                space = facts[template, FAMILY] * SPACES + min(how, FAR)
                if nulls[space, GAIT] == np.inf:
                    # A few odd people may have drawn the centre away, so a stranger may be like the prior's.
                    if doubts[sensor, context, ABSORBED] > NEGLIGIBLE:
                        project(unshifted, axes, space, places[space])
                        _lower_nulls(places[space], weights[space], strides, glimpses, nulls[space])
                    project(summaries[row], axes, space, places[space])
                    _lower_nulls(places[space], weights[space], strides, glimpses, nulls[space])
                has_gait = strides > 0 and facts[template, STRIDES] > 0
                for expert in range(GAIT if has_gait else BODY, EXPERTS):
                    count = STRIDES if expert == GAIT else GLIMPSES
                    own, other = level(seen[row, count]), level(facts[template, count])
                    code = codes[template, min(how, FAR)]
                    match = _surprise(places[space], code, weights[space, own, other], expert)
                    pairs[pair, expert] = offsets[space, own, other, expert] + nulls[space, expert] - match
                    if expert == GAIT:
                        pairs[pair, MISS] = match / _USUAL_NULL - 1.0
                        pairs[pair, ODD] = nulls[space, GAIT] / _USUAL_NULL - 1.0
                pairs[pair, WEAK] = ENOUGH_GLIMPSES / (ENOUGH_GLIMPSES + facts[template, GLIMPSES])
                enrolled_by, enrolled_in = facts[template, SENSOR], facts[template, CONTEXT]
                for doubt in range(DOUBTS):
                    pairs[pair, FIRST_DOUBT + doubt] = doubts[enrolled_by, enrolled_in, doubt]
                excess = abs(seen[row, SIZE] - facts[template, SIZE]) - SIZE_TOLERANCE[how]
                pairs[pair, ONE], pairs[pair, MISFIT] = 1.0, MISFIT_PER_THOUSANDTH * max(excess, 0)
                pairs[pair, WEIGHT] = heed * _trust(how, facts[template, GLIMPSES], has_gait)
                pairs[pair, PERSON], pairs[pair, HOW] = place, how
                pairs[pair, HAS_GAIT], pairs[pair, TEMPLATE] = has_gait, template
                pair += 1
    return pairs


@kernel
def fuse(pairs: Doubles, people: int, calibration: Doubles) -> tuple[Doubles, Doubles]:
    """Each person's log likelihood ratio, under usual or changed gait, and their bar, over their pairs."""
    sums, weights = np.zeros((people, BAR + 1)), np.zeros(people)
    for pair in range(len(pairs)):
        person, how, has_gait = int(pairs[pair, PERSON]), int(pairs[pair, HOW]), int(pairs[pair, HAS_GAIT])
        for row in range(BAR + 1):
            total = 0.0 if row == BAR else -pairs[pair, MISFIT]
            for term in range(TERMS):
                total += calibration[row, how, has_gait, term] * pairs[pair, term]
            sums[person, row] += pairs[pair, WEIGHT] * total
        weights[person] += pairs[pair, WEIGHT]
    scores, bars = np.empty(people), np.empty(people)
    for person in range(people):
        usual, changed = (
            sums[person, USUAL_GAIT] / weights[person],
            sums[person, CHANGED_GAIT] / weights[person],
        )
        either = max(usual, changed) + math.log(1.0 + math.exp(-abs(usual - changed)))
        scores[person], bars[person] = (
            either if weights[person] else -np.inf,
            sums[person, BAR] / weights[person],
        )
    return scores, bars


@kernel
def best(scores: Doubles, count: int) -> Integers:
    """The places of the highest scores, best first. Minus infinity is no score."""
    places, size = np.empty(min(count, len(scores)) + 1, np.int64), 0
    for place in range(len(scores)):
        slot = size
        while slot and scores[places[slot - 1]] < scores[place]:
            places[slot] = places[slot - 1]
            slot -= 1
        places[slot] = place
        size = min(size + (scores[place] > -np.inf), len(places) - 1)
    return places[:size]
