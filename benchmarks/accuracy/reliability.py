"""How often the first candidate is the walker, against the confidence that was given."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import logit

from benchmarks.accuracy.outcomes import Outcome

EDGES = [0.01, 0.1, 0.3, 0.7, 0.9, 0.99]
MIN_TRIALS = 20
_LIMIT = 0.002  # of the axes, from nought and from one


def reliability(outcomes: Sequence[Outcome]) -> NDArray[np.float64]:
    """A row for each band of confidence: its mean, the share that was right, and its share of the walkers.

    Strangers weigh as much in all as the enrolled do, which is what the confidence assumes.
    """
    scored = [one for one in outcomes if one.first and one.confidence is not None]
    said, right, stranger = np.array([(o.confidence, o.first == o.person, o.stranger) for o in scored]).T
    weights = 0.5 / np.where(stranger, stranger.sum(), len(scored) - stranger.sum())
    bands = np.digitize(said, EDGES) == np.arange(len(EDGES) + 1)[:, None]
    shares = bands[bands.sum(axis=1) >= MIN_TRIALS] * weights
    totals = shares.sum(axis=1)
    return np.column_stack([shares @ said / totals, shares @ right / totals, totals])


def plot(groups: Mapping[str, Sequence[Outcome]], file: Path) -> None:
    figure = Figure(figsize=(7.5, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.axline((0, 0), slope=1, color="grey", linewidth=1)
    colours = ("#000000", "#0072b2", "#e69f00", "#009e73", "#cc79a7")
    for (label, outcomes), colour, marker in zip(groups.items(), colours, "osD^v", strict=False):
        points = logit(reliability(outcomes)[:, :2].clip(_LIMIT, 1 - _LIMIT))
        axes.plot(*points.T, color=colour, marker=marker, label=label)
    ticks = np.array([0.01, 0.1, 0.5, 0.9, 0.99])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(logit(ticks), [f"{tick:.0%}" for tick in ticks])
    axes.set(xlabel="Confidence", ylabel="The first candidate was the walker", aspect="equal")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(file, dpi=110, bbox_inches="tight")
