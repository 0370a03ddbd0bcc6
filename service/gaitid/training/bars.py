"""Fits the bar for a name: it names most people while it holds each rehearsed site to the stranger rate."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import scipy.optimize
import scipy.special

from gaitid.training.calibrating import SHAPE, Doubles
from gaitid.training.rehearsal import Trial
from gaitid_core.bayes.kernels import scoring as s
from gaitid_core.bayes.kernels.shapes import ADRIFT, FOLLOWED, RELATIONS, UNTAUGHT
from gaitid_core.deciding import EARLY_MARGIN, RUNNER_UP_MARGIN, crowding
from gaitid_core.results import DEFAULT_STRANGER_RATE

AIM = 0.9 * DEFAULT_STRANGER_RATE
SOFTNESS = 0.2  # a stranger this near the bar counts in part, which also evens out the luck of a small site
HASTE = 0.25  # the weight of a name at the first look, against one at the last
PULL = 0.05  # of the terms toward nothing
# The fit suits the rehearsed sites better than it will suit the next, the more so the fewer people it saw.
# So in a room unlike the prior's, the bar is higher than they needed by this over the number of people.
RESERVE = 100.0
# The terms that may raise the bar. None may lower it.
_RAISING = [s.WEAK, *(s.FIRST_DOUBT + doubt for doubt in (FOLLOWED, UNTAUGHT, ADRIFT))]


def fit_bars(trials: Sequence[Trial], scores: Doubles) -> Doubles:
    """The calibration's last row. A stranger counts as named if any look would name them."""
    strangers = [trial for trial in trials if trial.truth < 0]
    reserve = np.zeros(SHAPE[1:])
    reserve[..., s.FIRST_DOUBT + FOLLOWED] = RESERVE / len({trial.person for trial in trials})
    # An unfamiliar site must hold without the reserve.
    calibrations = {known: np.concatenate([scores, known * reserve[None]]) for known in (False, True)}
    rows = [_leaders(trial, calibrations[trial.familiar]) for trial in strangers]
    starts, met, groups = np.cumsum([0, *map(len, rows)])[:-1], np.concatenate(rows), _groups(strangers)
    enrolled = [trial for trial in trials if trial.truth >= 0 and trial.familiar]
    visits = Counter(trial.person for trial in enrolled)
    people = Counter(site for site, _ in {(trial.site, trial.person) for trial in enrolled})
    each = np.array([1 / visits[trial.person] / people[trial.site] ** 0.5 for trial in enrolled])
    looks = np.array([_leaders(trial, calibrations[True])[[0, -1]] for trial in enrolled])

    def missed(terms: Doubles) -> float:
        """The share of the enrolled who go unnamed, each site counting by the root of its people."""
        unnamed = scipy.special.expit(looks[..., 1:] @ terms - looks[..., 0]) @ [HASTE, 1 - HASTE]
        return float(100 * np.average(unnamed, weights=each) + PULL * terms[1:] @ terms[1:])

    def room(terms: Doubles) -> Doubles:
        over = np.maximum.reduceat(met[:, 0] - met[:, 1:] @ terms, starts)
        return np.asarray(np.log(AIM / (groups @ scipy.special.expit(over / SOFTNESS) + 1e-9)))

    start = np.append(4.0, np.zeros(met.shape[1] - 2))
    terms = scipy.optimize.minimize(
        missed, start, bounds=[(0, None)] * len(start), constraints={"type": "ineq", "fun": room}
    ).x
    bars = np.zeros(SHAPE[1:])
    bars[..., s.ONE] = terms[0] + np.append(0, terms[2 : RELATIONS + 1]).cumsum()[:, None] + [terms[1], 0]
    bars[..., _RAISING] = terms[RELATIONS + 1 :]
    return bars + reserve


def _groups(strangers: Sequence[Trial]) -> Doubles:
    """Rows that average over each site, cover, size of gallery and kind of visit, seen and unseen apart."""
    labels = np.array([(one.site, one.cover, str(min(one.enrolled, 4)), one.kind) for one in strangers])
    familiar = np.array([one.familiar for one in strangers])
    members = [
        (column == label) & (familiar == seen)
        for column in labels.T
        for label in np.unique(column)
        for seen in (True, False)
    ]
    return np.array([group / group.sum() for group in members if group.sum() >= 1 / AIM])


def _leaders(trial: Trial, calibration: Doubles) -> Doubles:
    """For each look, how far the bar could rise and still give a name, and the kind of evidence."""
    rows = []
    for look, (_, pairs) in enumerate(trial.looks, 1):
        scores, bars = s.fuse(pairs.astype(np.float64), trial.enrolled, calibration)
        leader, *runner_up = s.best(scores, 2)
        clear = not runner_up or scores[leader] - scores[runner_up[0]] >= RUNNER_UP_MARGIN
        own = pairs[pairs[:, s.PERSON] == leader]
        beyond = own[:, [s.HOW]] >= np.arange(1, RELATIONS)
        kinds = np.column_stack([own[:, s.ONE], 1 - own[:, s.HAS_GAIT], beyond, own[:, _RAISING]])
        early = EARLY_MARGIN * (look < len(trial.looks))
        height = scores[leader] - bars[leader] - crowding(trial.enrolled) - early
        counts = clear and trial.truth in (leader, -1)
        rows.append([height if counts else -100.0, *own[:, s.WEIGHT] @ kinds / own[:, s.WEIGHT].sum()])
    return np.array(rows)
