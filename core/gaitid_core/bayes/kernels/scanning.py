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
from gaitid_core.bayes.kernels.lanes import weighted_square
from gaitid_core.bayes.kernels.placing import Bytes, Floats, Shorts
from gaitid_core.bayes.kernels.scoring import Coded, Doubles, Integers, Placed
from gaitid_core.bayes.kernels.shapes import AXES, BODY, CHANGED, CODE, EXPERTS, FAR, GAIT, SIZE
from gaitid_core.jit import kernel, leaf

AT_ONCE = 512
MAX_UNIT, MAX_PLACE = 500.0, 16_000.0  # keep differences within 16 bits, and their squares' sum within 32
_gait_square, _body_square, _changed_square = (weighted_square(*ends) for ends in pairwise(AXES.tolist()))
_LN_2, _MANTISSA = np.float32(math.log(2.0)), np.float32(2.0**-23)


class Table(NamedTuple):
    starts: Integers  # of each group
    firsts: Integers  # each group's first template
    codes: Bytes  # (relation, row, axis)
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
def _aim(place: Floats, weights: Floats, expert: int, scales: Shorts, target: Shorts) -> float:
    """Write a weighted distance's terms as whole numbers, and return what makes it the tail's argument."""
    first, last, largest = np.uint64(AXES[expert]), np.uint64(AXES[expert + 1]), np.int32(0)
    bits = weights.view(np.int32)  # positive floats sort as their bits do, and whole numbers vectorise
    for axis in range(first, last):
        largest = max(largest, bits[axis])
    unit = np.float32(min(127.0 / math.sqrt(np.int32(largest).view(np.float32)), MAX_UNIT))
    for axis in range(first, last):
        scale = np.rint(unit * np.sqrt(weights[axis]))
        scales[axis] = np.int32(scale)
        target[axis] = np.int32(
            min(max(np.rint(scale * place[axis]), np.float32(-MAX_PLACE)), np.float32(MAX_PLACE))
        )
    return float(1.0 / (s.TAIL * unit * unit))


@kernel
def scan(probe: Placed, coded: Coded, table: Table, calibration: Doubles) -> Floats:
    """Each person's rough score."""
    everyone = len(coded.starts) - 1
    usual_sums, changed_sums = np.zeros(everyone, np.float32), np.zeros(everyone, np.float32)
    weight_sums = np.zeros(everyone, np.float32)
    scales, target = np.empty(CODE, np.int16), np.empty(CODE, np.int16)
    pair, units = np.empty(s.TEMPLATE + 1), np.empty(EXPERTS, np.float32)
    work = np.empty((EXPERTS, AT_ONCE), np.float32)
    bits, one = work.view(np.int32), np.float32(1.0)
    rough = np.empty((3, AT_ONCE), np.float32)
    for row in range(len(probe.facts)):
        size = np.float32(probe.facts[row, SIZE])
        for group in range(len(table.firsts)):
            first = table.firsts[group]
            space = s.score_pair(probe, row, coded, first, pair)
            how, has_gait = int(pair[s.HOW]), int(pair[s.HAS_GAIT])
            for expert in range(EXPERTS):
                own, other = s.levels(probe.facts, row, coded.facts, first, expert)
                units[expert] = _aim(
                    probe.places[row, space], coded.weights[space, own, other], expert, scales, target
                )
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
                for slot in range(end - start):
                    gait = np.float32(_gait_square(some, slot, scales, target) if has_gait else 0)
                    work[GAIT, slot] = one + units[GAIT] * gait
                    work[BODY, slot] = one + units[BODY] * np.float32(
                        _body_square(some, slot, scales, target)
                    )
                    work[CHANGED, slot] = one + units[CHANGED] * np.float32(
                        _changed_square(some, slot, scales, target)
                    )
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
