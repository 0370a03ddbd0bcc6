"""Exact scores: each context of a probe against each template of some people."""

import math
from typing import NamedTuple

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
from gaitid_core.jit import kernel, leaf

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
TRUST_WITHOUT_GAIT = 0.3
ENOUGH_GLIMPSES = np.float32(5.0)
NEGLIGIBLE = 0.03
MIN_HEED = 0.05  # the weight of walking in a context in which nobody has been seen before
# Clipping hides how far out a child or a giant is, so sizes are also compared unclipped.
SIZE_TOLERANCE = np.array([50, 60, 80, 100], np.float32)  # thousandths, by relation
MISFIT_PER_THOUSANDTH = np.float32(0.1)
EXPONENTS = (TAIL + np.diff(AXES)) / 2
USUAL_SURPRISE = float(EXPONENTS[GAIT] * math.log(1 + AXES[BODY] / TAIL))
_ANYONE = np.zeros(CODE, np.int8)


class Coded(NamedTuple):
    """Templates, with all that scores them."""

    starts: Integers  # of each person's
    facts: Integers
    codes: Bytes  # (template, relation, axis)
    kinds: Integers  # the facts of one template for each sensor model, context and family
    shifts: Floats
    doubts: Doubles
    axes: Axes
    weights: Floats
    offsets: Doubles


class Placed(NamedTuple):
    """A probe in the spaces that the templates need, with a row for each of its contexts."""

    facts: Integers
    places: Floats  # (row, space, axis)
    nulls: Doubles  # (row, space, expert): how surprising it would be of anyone at all


@leaf
def _relation(seen: Integers, row: int, facts: Integers, template: int) -> tuple[int, int]:
    """How a template relates to a probe's row, and the space in which they are compared."""
    same_sensor = facts[template, SENSOR] == seen[row, SENSOR]
    how = RELATION[seen[row, CONTEXT], facts[template, CONTEXT]] if same_sensor else OTHER_SENSOR
    return how, facts[template, FAMILY] * SPACES + min(how, FAR)


@leaf
def levels(seen: Integers, row: int, facts: Integers, template: int, expert: int) -> tuple[int, int]:
    count = STRIDES if expert == GAIT else GLIMPSES
    return level(seen[row, count]), level(facts[template, count])


@leaf
def weakness(glimpses: np.float32) -> np.float32:
    return ENOUGH_GLIMPSES / (ENOUGH_GLIMPSES + glimpses)


@leaf
def fullness(glimpses: np.float32) -> np.float32:
    return glimpses * glimpses / (glimpses * glimpses + ENOUGH_GLIMPSES * ENOUGH_GLIMPSES)


@leaf
def misfit(size: np.float32, other: np.float32, how: int) -> np.float32:
    excess = max(abs(size - other) - SIZE_TOLERANCE[how], np.float32(0.0))
    return np.float32(MISFIT_PER_THOUSANDTH * excess)


@leaf
def _surprise(places: Floats, code: Bytes, weights: Floats, expert: int) -> float:
    """Minus the log of a Student-t density, less its constant."""
    total = np.float32(0.0)
    for axis in range(np.uint64(AXES[expert]), np.uint64(AXES[expert + 1])):
        miss = places[axis] - np.float32(code[axis])
        total += weights[axis] * miss * miss
    return float(EXPONENTS[expert] * math.log(np.float32(1.0) + total * np.float32(1.0 / TAIL)))


@kernel
def situate(summaries: Floats, seen: Integers, coded: Coded) -> Placed:
    kinds, shifts, doubts, weights = coded.kinds, coded.shifts, coded.doubts, coded.weights
    places = np.empty((len(seen), len(weights), CODE), np.float32)
    nulls, point = np.full((len(seen), len(weights), EXPERTS), np.inf), np.empty(SUMMARY, np.float32)
    for row in range(len(seen)):
        sensor, context = seen[row, SENSOR], seen[row, CONTEXT]
        # A few odd people may have drawn the centre away, so a stranger may also be like the prior's people.
        centres = 2 if doubts[sensor, context, ABSORBED] > NEGLIGIBLE else 1
        for kind in range(len(kinds)):
            space = _relation(seen, row, kinds, kind)[1]
            for centre in range(centres - 1 if nulls[row, space, GAIT] == np.inf else -1, -1, -1):
                for feature in range(SUMMARY):
                    point[feature] = (
                        summaries[row, feature] + np.float32(centre) * shifts[sensor, context, feature]
                    )
                project(point, coded.axes, space, seen[row, STRIDES] > 0, places[row, space])
                for expert in range(EXPERTS):
                    anyone = weights[space, levels(seen, row, kinds, kind, expert)[0], -1]
                    surprise = _surprise(places[row, space], _ANYONE, anyone, expert)
                    nulls[row, space, expert] = min(nulls[row, space, expert], surprise)
    return Placed(seen, places, nulls)


@leaf
def score_pair(probe: Placed, row: int, coded: Coded, template: int, pair: Doubles) -> int:
    """Fill in a pair, all but its person, and return its space."""
    seen, facts = probe.facts, coded.facts
    how, space = _relation(seen, row, facts, template)
    has_gait = seen[row, STRIDES] > 0 and facts[template, STRIDES] > 0
    pair[GAIT] = pair[MISS] = pair[ODD] = 0.0
    for expert in range(GAIT if has_gait else BODY, EXPERTS):
        own, other = levels(seen, row, facts, template, expert)
        code, weights = coded.codes[template, min(how, FAR)], coded.weights[space, own, other]
        null, match = (
            probe.nulls[row, space, expert],
            _surprise(probe.places[row, space], code, weights, expert),
        )
        pair[expert] = coded.offsets[space, own, other, expert] + null - match
        if expert == GAIT:
            pair[MISS], pair[ODD] = match / USUAL_SURPRISE - 1.0, null / USUAL_SURPRISE - 1.0
    for doubt in range(DOUBTS):
        pair[FIRST_DOUBT + doubt] = coded.doubts[facts[template, SENSOR], facts[template, CONTEXT], doubt]
    glimpses = np.float32(facts[template, GLIMPSES])
    heed = seen[row, GLIMPSES] * max(1.0 - coded.doubts[seen[row, SENSOR], seen[row, CONTEXT], FEW], MIN_HEED)
    pair[WEIGHT] = heed * TRUST[how] * fullness(glimpses) * (1.0 if has_gait else TRUST_WITHOUT_GAIT)
    pair[MISFIT] = misfit(np.float32(seen[row, SIZE]), np.float32(facts[template, SIZE]), how)
    pair[WEAK], pair[ONE], pair[HOW], pair[HAS_GAIT], pair[TEMPLATE] = (
        weakness(glimpses),
        1.0,
        how,
        has_gait,
        template,
    )
    return space


@kernel
def compare(probe: Placed, coded: Coded, people: Integers) -> Doubles:
    """A pair for each context of the probe and each template of `people`."""
    templates, starts = 0, coded.starts
    for person in people:
        templates += starts[person + 1] - starts[person]
    pairs, pair = np.empty((templates * len(probe.facts), TEMPLATE + 1)), 0
    for row in range(len(probe.facts)):
        for place in range(len(people)):
            for template in range(starts[people[place]], starts[people[place] + 1]):
                score_pair(probe, row, coded, template, pairs[pair])
                pairs[pair, PERSON] = place
                pair += 1
    return pairs


@leaf
def calibrated(pair: Doubles, calibration: Doubles, row: int) -> float:
    how, has_gait, total = int(pair[HOW]), int(pair[HAS_GAIT]), 0.0 if row == BAR else -pair[MISFIT]
    for term in range(TERMS):
        total += calibration[row, how, has_gait, term] * pair[term]
    return float(total)


@kernel
def fuse(pairs: Doubles, people: int, calibration: Doubles) -> tuple[Doubles, Doubles]:
    """Each person's log likelihood ratio, under usual or changed gait, and their bar, over their pairs."""
    sums, weights = np.zeros((people, BAR + 1)), np.zeros(people)
    for pair in range(len(pairs)):
        person = int(pairs[pair, PERSON])
        for row in range(BAR + 1):
            sums[person, row] += pairs[pair, WEIGHT] * calibrated(pairs[pair], calibration, row)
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
def best(scores: Doubles | Floats, count: int) -> Integers:
    """The places of the highest scores, best first. Minus infinity is no score."""
    places, size = np.empty(min(count, len(scores)) + 1, np.int64), 0
    for place in range(len(scores)):
        if size == len(places) - 1 and size and scores[place] <= scores[places[size - 1]]:
            continue
        slot = size
        while slot and scores[places[slot - 1]] < scores[place]:
            places[slot] = places[slot - 1]
            slot -= 1
        places[slot] = place
        size = min(size + (scores[place] > -np.inf), len(places) - 1)
    return places[:size]
