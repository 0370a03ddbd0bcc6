"""Fits the weights that turn the experts' scores into log likelihood ratios that can be believed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import scipy.optimize
import scipy.sparse
import scipy.special
from numpy.typing import NDArray

from gaitid.training.rehearsal import Trial
from gaitid_core.bayes.kernels import scoring as s
from gaitid_core.bayes.kernels.shapes import CHANGED, EXPERTS, GAIT, LEFT, RELATIONS, UNTAUGHT
from gaitid_core.deciding import SPOILED

Doubles = NDArray[np.float64]
SHAPE = (2, RELATIONS, 2, s.TERMS)  # hypothesis, relation, whether both have strides, term
STRANGER_ODDS = 4.0  # for the fit alone: it then cares most about the scores at which names are given
PULL = 2e-3  # of each relation's terms toward their mean, since far views and other sensors are rare
_SPREADS = np.array([5.0] * EXPERTS + [0.3] * (s.TERMS - EXPERTS))  # about how much each term varies
_SPREADS[[s.MISS, s.ODD]] = 0.1

_FREE = np.ones(SHAPE, bool)
_FREE[s.USUAL_GAIT, :, :, [CHANGED, s.ODD]] = False
_FREE[s.CHANGED_GAIT] = np.isin(np.arange(s.TERMS), [CHANGED, s.ODD, s.ONE, s.FIRST_DOUBT + LEFT])
_FREE[..., s.FIRST_DOUBT + UNTAUGHT :] = False  # these would only tell the data sets apart
_FREE[:, :, 0, [GAIT, s.MISS, s.ODD]] = False


def fit_scores(trials: Sequence[Trial]) -> Doubles:
    """Maximises the probability of the right answer, "a stranger" included, at a first and a last look."""
    looks = [(trial, trial.looks[place].pairs) for trial in trials for place in (0, -1)]
    sizes, truths = np.array([(trial.enrolled, trial.truth) for trial, _ in looks]).T
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(looks)), sizes)
    design, misfits = _design([pairs for _, pairs in looks], starts, len(owner))
    weights = _weights([trial for trial, _ in looks])
    right = np.zeros(len(owner))
    right[(starts + truths)[truths >= 0]] = 1.0
    chance, spreads = -np.log(sizes * STRANGER_ODDS)[owner], np.broadcast_to(_SPREADS, SHAPE)

    def terms_of(free: Doubles) -> Doubles:
        terms = np.zeros(SHAPE)
        terms[_FREE] = free / spreads[_FREE]
        return terms

    def loss(free: Doubles) -> tuple[float, Doubles]:
        terms = terms_of(free)
        usual, changed = (design @ terms.reshape(2, -1).T).T - misfits + chance
        odds = np.logaddexp(np.logaddexp(usual, changed), np.log(SPOILED) + chance)
        peak = np.maximum.reduceat(odds, starts).clip(0)
        total = peak + np.log(np.exp(-peak) + np.add.reduceat(np.exp(odds - peak[owner]), starts))
        excess = weights[owner] * (np.exp(odds - total[owner]) - right)
        gradient = design.T @ (excess * np.exp([usual - odds, changed - odds])).T
        apart = (terms - terms.mean(axis=1, keepdims=True)) * spreads
        value = weights @ total - (weights[owner] * right) @ odds + PULL * (apart**2).sum()
        return value, (gradient.T.reshape(SHAPE) / spreads + 2 * PULL * apart)[_FREE]

    start = np.zeros(SHAPE)
    start[..., :EXPERTS], start[s.CHANGED_GAIT, ..., s.ONE] = 0.2, -2.0
    bounds = [(0.1 if term < EXPERTS else None, None) for term in np.nonzero(_FREE)[-1]]
    fitted = scipy.optimize.minimize(
        loss, (start * spreads)[_FREE], jac=True, bounds=bounds, options={"maxiter": 200}
    )
    return terms_of(fitted.x)


def _design(
    looks: Sequence[NDArray[np.float32]], starts: NDArray[np.int64], size: int
) -> tuple[scipy.sparse.csr_array, Doubles]:
    """A row for each person at each look: the weighted terms of their pairs, and their misfit."""
    pairs = np.concatenate(looks)
    rows = np.repeat(starts, [len(look) for look in looks]) + pairs[:, s.PERSON].astype(int)
    shares = pairs[:, s.WEIGHT] / np.bincount(rows, pairs[:, s.WEIGHT])[rows]
    columns = (2 * pairs[:, [s.HOW]] + pairs[:, [s.HAS_GAIT]]).astype(int) * s.TERMS + np.arange(s.TERMS)
    values = (pairs[:, : s.TERMS] * shares[:, None]).ravel()
    places = np.repeat(rows, s.TERMS), columns.ravel()
    design = scipy.sparse.csr_array((values, places), (size, int(np.prod(SHAPE[1:]))))
    return design, np.asarray(np.bincount(rows, shares * pairs[:, s.MISFIT], size), np.float64)


def _weights(trials: Sequence[Trial]) -> Doubles:
    """Each site counts by the root of its trials, and strangers outweigh the enrolled in every setting."""
    keys = [
        (trial.site, trial.familiar, min(trial.enrolled, 4), trial.kind == "changed", trial.truth < 0)
        for trial in trials
    ]
    counts, per_site = Counter(keys), Counter(trial.site for trial in trials)
    weights = np.array(
        [per_site[key[0]] ** 0.5 / counts[key] * (STRANGER_ODDS if key[-1] else 1) for key in keys]
    )
    return np.asarray(weights / weights.sum())
