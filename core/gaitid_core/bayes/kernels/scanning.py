"""The first pass over a large gallery: scores to within a tenth or so, in whole numbers and without logs.

Templates that are scored alike lie together in a group. The first of each is scored exactly, and the
others by how they differ from it.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels import scoring as s
from gaitid_core.bayes.kernels.lanes import dot_product
from gaitid_core.bayes.kernels.placing import Bytes, Floats, Shorts
from gaitid_core.bayes.kernels.scoring import Coded, Doubles, Integers, Placed
from gaitid_core.bayes.kernels.shapes import (
    AXES,
    BODY,
    CHANGED,
    CODE,
    EXPERTS,
    FAMILY,
    FAR,
    GAIT,
    LEVELS,
    SIZE,
    SPACES,
)
from gaitid_core.jit import kernel, leaf

AT_ONCE = 128
MAX_FACTOR = 32_000.0  # within 16 bits, and a dot product with codes within 32
_gait_product, _body_product, _changed_product = (dot_product(*ends) for ends in pairwise(AXES.tolist()))
_LN_2, _MANTISSA = np.float32(math.log(2.0)), np.float32(2.0**-23)


class Table(NamedTuple):
    starts: Integers  # of each group
    firsts: Integers  # each group's first template
    codes: Bytes  # (relation, row, axis)
    norms: Floats  # (relation, the probe's level, expert, row)
    glimpses: Floats
    sizes: Floats
    people: NDArray[np.uint32]


@leaf
def _rough_log(bits: np.int32) -> np.float32:
    """Of a float's bits, plus a constant, to within 0.004."""
    mantissa = np.float32(np.int32(bits & 0x7FFFFF)) * _MANTISSA
    return np.float32(
        _LN_2
        * (np.float32(np.int32(bits >> 23)) + mantissa * (np.float32(1.3466) - np.float32(0.3466) * mantissa))
    )


@leaf
def _aim(place: Floats, weights: Floats, expert: int, factors: Shorts) -> tuple[np.float32, np.float32]:
    """Write the factors for a dot product. The tail's argument is then `base + unit * product + norm`."""
    first, last = np.uint64(AXES[expert]), np.uint64(AXES[expert + 1])
    own, largest = np.float32(0.0), np.int32(0)
    for axis in range(first, last):
        pull = weights[axis] * place[axis]
        own += pull * place[axis]
        # Positive floats sort as their bits do, and whole numbers vectorise.
        largest = max(largest, np.float32(abs(pull)).view(np.int32))
    scale = np.float32(MAX_FACTOR / (np.int32(largest).view(np.float32) + 1e-20))
    for axis in range(first, last):
        factors[axis] = np.int32(np.rint(scale * weights[axis] * place[axis]))
    return np.float32(1.0 + own / s.TAIL), np.float32(-2.0 / (s.TAIL * scale))


@kernel
def norms_of(coded: Coded, order: Integers) -> Floats:
    """What the templates alone add to the tail's argument, which leaves a scan only a dot product."""
    norms = np.empty((SPACES, len(LEVELS), EXPERTS, len(order)), np.float32)
    for row, template in enumerate(order):
        for relation in range(SPACES):
            space = coded.facts[template, FAMILY] * SPACES + relation
            for expert in range(EXPERTS):
                other = s.levels(coded.facts, template, coded.facts, template, expert)[1]
                for own in range(len(LEVELS)):
                    total = np.float32(0.0)
                    for axis in range(np.uint64(AXES[expert]), np.uint64(AXES[expert + 1])):
                        code = np.float32(coded.codes[template, relation, axis])
                        total += coded.weights[space, own, other, axis] * code * code
                    norms[relation, own, expert, row] = total / s.TAIL
    return norms


@kernel
def scan(probe: Placed, coded: Coded, table: Table, calibration: Doubles) -> Floats:
    """Each person's rough score."""
    everyone = len(coded.starts) - 1
    usual_sums, changed_sums = np.zeros(everyone, np.float32), np.zeros(everyone, np.float32)
    weight_sums = np.zeros(everyone, np.float32)
    pair, factors, owns = np.empty(s.TEMPLATE + 1), np.empty(CODE, np.int16), np.empty(EXPERTS, np.int64)
    bases, units = np.empty(EXPERTS, np.float32), np.empty(EXPERTS, np.float32)
    work = np.empty((EXPERTS, AT_ONCE), np.float32)
    bits = work.view(np.int32)
    rough = np.empty((3, AT_ONCE), np.float32)
    for row in range(len(probe.facts)):
        size = np.float32(probe.facts[row, SIZE])
        for group in range(len(table.firsts)):
            first = table.firsts[group]
            space = s.score_pair(probe, row, coded, first, pair)
            how, has_gait = int(pair[s.HOW]), int(pair[s.HAS_GAIT])
            for expert in range(EXPERTS):
                owns[expert], other = s.levels(probe.facts, row, coded.facts, first, expert)
                weights = coded.weights[space, owns[expert], other]
                bases[expert], units[expert] = _aim(probe.places[row, space], weights, expert, factors)
            terms, codes = calibration[s.USUAL_GAIT, how, has_gait], table.codes[min(how, FAR)]
            by_gait = np.float32(
                (terms[GAIT] - terms[s.MISS] / s.USUAL_SURPRISE) * s.EXPONENTS[GAIT] * has_gait
            )
            by_body, by_weakness = np.float32(terms[BODY] * s.EXPONENTS[BODY]), np.float32(terms[s.WEAK])
            by_change = np.float32(calibration[s.CHANGED_GAIT, how, has_gait, CHANGED] * s.EXPONENTS[CHANGED])
            usual = changed = trust = np.float32(0.0)
            for start in range(table.starts[group], table.starts[group + 1], AT_ONCE):
                end = min(start + AT_ONCE, table.starts[group + 1])
                some, glimpses, sizes = codes[start:end], table.glimpses[start:end], table.sizes[start:end]
                norms = table.norms[min(how, FAR)]
                gait, body = norms[owns[GAIT], GAIT, start:end], norms[owns[BODY], BODY, start:end]
                change = norms[owns[CHANGED], CHANGED, start:end]
                for slot in range(end - start):
                    product = np.float32(_gait_product(some, slot, factors) if has_gait else 0)
                    work[GAIT, slot] = bases[GAIT] + units[GAIT] * product + gait[slot]
                    product = np.float32(_body_product(some, slot, factors))
                    work[BODY, slot] = bases[BODY] + units[BODY] * product + body[slot]
                    product = np.float32(_changed_product(some, slot, factors))
                    work[CHANGED, slot] = bases[CHANGED] + units[CHANGED] * product + change[slot]
                for slot in range(end - start):
                    misfit = s.misfit(size, sizes[slot], how)
                    missed = by_gait * _rough_log(bits[GAIT, slot]) + by_body * _rough_log(bits[BODY, slot])
                    rough[0, slot] = by_weakness * s.weakness(glimpses[slot]) - missed - misfit
                    rough[1, slot] = -by_change * _rough_log(bits[CHANGED, slot]) - misfit
                    rough[2, slot] = s.fullness(glimpses[slot])
                if start == table.starts[group]:
                    usual = np.float32(s.calibrated(pair, calibration, s.USUAL_GAIT) - rough[0, 0])
                    changed = np.float32(s.calibrated(pair, calibration, s.CHANGED_GAIT) - rough[1, 0])
                    trust = np.float32(pair[s.WEIGHT] / rough[2, 0])
                people = table.people[start:end]
                for slot in range(end - start):
                    person, weight = people[slot], trust * rough[2, slot]
                    usual_sums[person] += weight * (usual + rough[0, slot])
                    changed_sums[person] += weight * (changed + rough[1, slot])
                    weight_sums[person] += weight
    for person in range(everyone):
        usual, changed = usual_sums[person] / weight_sums[person], changed_sums[person] / weight_sums[person]
        near = max(np.float32(0.83) - np.float32(0.23) * abs(usual - changed), np.float32(0.0))
        usual_sums[person] = max(usual, changed) + near * near if weight_sums[person] else np.float32(-np.inf)
    return usual_sums
