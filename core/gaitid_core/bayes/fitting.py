"""Covariances from enrolled walks: one layer of `Statistics`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.centring import Centring, centring, locate
from gaitid_core.bayes.kernels.shapes import CONTEXTS, FAR, NEAR, RELATION, SYMMETRIC_VIEWS, VIEW
from gaitid_core.bayes.samples import Samples, group_means, mirror, tabulate
from gaitid_core.bayes.statistics import GLIMPSE, Estimate, Key, Layer, Statistics
from gaitid_core.walks import Enrollment

Floats = NDArray[np.float32]
WINDOWS_PER_PERSON = 40  # that count as one person's evidence of noise
VISIT_SHARE = 0.6  # of the noise that is taken from whole walks: a walk's windows err together


def fit_site(prior: Layer, enrollments: Sequence[Enrollment]) -> Layer:
    tables = list(tabulate(enrollments))
    layer = locate(tables)
    return layer | _covariances(tables, centring(Statistics(prior, layer), layer))


def fit_prior(enrollments: Sequence[Enrollment], changed: Sequence[Enrollment]) -> Layer:
    """`changed` are walks of the same people with another gait, such as a limp."""
    numbers: dict[str, int] = {}
    tables = list(tabulate(enrollments, numbers))
    layer = locate(tables)
    middle = centring(Statistics(layer), {})
    layer |= _covariances(tables, middle)
    usual = {table.sensor: table for table in tables if table.window == GLIMPSE}
    for table in tabulate(changed, numbers):
        if table.window == GLIMPSE and table.sensor in usual:
            layer |= _change(usual[table.sensor], table, middle)
    # So few people say little, and statistics of one or two would be their templates.
    return {
        key: estimate
        for key, estimate in layer.items()
        if estimate.people >= 2.5 or (key.quantity == "spread" and estimate.people >= 1.5)
    }


def _covariances(tables: list[Samples], middle: Centring) -> dict[Key, Estimate]:
    layer = {}
    for table in tables:
        values = middle.deviations(table)
        keys, means, sizes, group = group_means(values, table.person * CONTEXTS + table.context)
        residuals = values - means[group]
        for view in np.unique(VIEW[table.context]):
            rows, own = VIEW[table.context] == view, (VIEW[keys % CONTEXTS] == view) & (sizes >= 3)
            found = {
                "within": _within(table[rows], residuals[rows], sizes[VIEW[keys % CONTEXTS] == view]),
                "between": _between(keys[own], means[own]),
            }
            for quantity, estimate in found.items():
                if estimate.people > 0:
                    matrix = estimate.value
                    if view in SYMMETRIC_VIEWS:  # a mirrored person is as likely, which doubles the data
                        matrix = (matrix + mirror(mirror(matrix).T)) / 2
                    layer[Key(quantity, table.window, table.sensor, int(view))] = estimate._replace(
                        value=matrix
                    )
        for quantity, relation in (("near", NEAR), ("far", FAR)):
            if (estimate := _across(keys[sizes >= 5], means[sizes >= 5], relation)).people > 0:
                layer[Key(quantity, table.window, table.sensor)] = estimate
    return layer


def _scatter(rows: Floats, freedom: float) -> Floats:
    return rows.T @ rows / np.float32(max(freedom, 1))


def _within(table: Samples, residuals: Floats, sizes: NDArray[np.int64]) -> Estimate:
    noise = _scatter(residuals, (sizes - 1).sum())
    _, walks, lengths, _ = group_means(residuals, table.walk * CONTEXTS + table.context)
    visits = _scatter(
        walks * np.sqrt(lengths.clip(max=3), dtype=np.float32)[:, None], len(walks) - len(sizes)
    )
    share = VISIT_SHARE * (len(walks) - len(sizes)) / (len(walks) - len(sizes) + 20)
    evidence = (sizes - 1).clip(max=WINDOWS_PER_PERSON).sum() / WINDOWS_PER_PERSON
    return Estimate(noise + share * (visits - noise), float(min(evidence, table.people)))


def _between(keys: NDArray[np.int64], means: Floats) -> Estimate:
    if not len(keys):
        return Estimate(means, 0.0)
    _, centres, sizes, group = group_means(means, keys % CONTEXTS)
    return Estimate(_scatter(means - centres[group], (sizes - 1).sum()), float(sizes.max() - 1))


def _across(keys: NDArray[np.int64], means: Floats, relation: int) -> Estimate:
    """Half the covariance of the difference between one person's means in related contexts."""
    person, context = np.divmod(keys, CONTEXTS)
    related = (person[:, None] == person) & (RELATION[context[:, None], context] == relation)
    first, second = np.nonzero(np.triu(related))
    return Estimate(
        _scatter(means[first] - means[second], 2 * len(first)), float(len(np.unique(person[first])))
    )


def _change(usual: Samples, changed: Samples, middle: Centring) -> dict[Key, Estimate]:
    keys, means, _, _ = group_means(middle.deviations(usual), usual.person * CONTEXTS + usual.context)
    changed = changed[np.isin(changed.person * CONTEXTS + changed.context, keys)]
    if not len(changed):
        return {}
    shifts = (
        middle.deviations(changed) - means[np.searchsorted(keys, changed.person * CONTEXTS + changed.context)]
    )
    walks = group_means(shifts, changed.walk)[1]
    either_leg = np.concatenate([walks, mirror(walks)])
    return {
        Key("changed", GLIMPSE, usual.sensor): Estimate(_scatter(either_leg, len(either_leg)), changed.people)
    }
