"""The report's figures. They use no pyplot, so they need no display and leave a notebook's state alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gaitid.evaluation.ranking import Cover
from gaitid.evaluation.running import Evaluation
from gaitid.evaluation.views import GRID_METHODS
from gaitid_core.contexts import Context
from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.results import Method

# Colours that colour-blind readers can tell apart, and dashes for curves that coincide.
_STYLES: dict[Method, dict[str, Any]] = {
    method: {"color": color, "linestyle": dashes, "label": method}
    for method, color, dashes in zip(
        Method,
        ("#0072b2", "#777777", "#e69f00", "#009e73", "#cc79a7", "#d55e00"),
        ("-", "-", "-", "--", ":", "-"),
        strict=True,
    )
}
_CMC_RANKS, _TURNING_PEOPLE = 20, 4


def _figure(height: float) -> Figure:
    return Figure(figsize=(10, height), layout="constrained")


def _in_order(labels: set[str]) -> list[str]:
    return sorted(labels, key=Context.from_label)


def cmc(evaluation: Evaluation) -> Figure:
    figure = _figure(3.6)
    covers = [cover for cover in Cover if evaluation.result(Method.BAYESIAN, cover)]
    panels = figure.subplots(1, len(covers), sharey=True, squeeze=False)[0]
    for axes, cover in zip(panels, covers, strict=True):
        for result in (result for result in evaluation.results if result.cover == cover):
            curve = result.cmc[:_CMC_RANKS]
            axes.plot(range(1, len(curve) + 1), curve, **_STYLES[result.method])
        axes.set(title=f"{cover.capitalize()} cover", xlabel="Rank", ylim=(0, 1.02))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Found by this rank")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    return figure


def error_tradeoff(evaluation: Evaluation) -> Figure:
    figure = _figure(4)
    axes = figure.subplots()
    for result in evaluation.open_set:
        axes.step(result.fpir, result.fnir, where="post", **_STYLES[result.method])
        if decisions := result.decisions:
            point = decisions.fpir.value, decisions.fnir.value
            axes.plot(*point, "ko", label="the service's threshold", clip_on=False, zorder=3)
    axes.set_xscale("symlog", linthresh=0.001, linscale=0.3)
    axes.set(
        xlim=(0, 1),
        ylim=(0, 1.02),
        xlabel="FPIR: strangers given a name",
        ylabel="FNIR: enrolled people missed",
    )
    axes.set_title(f"{evaluation.open_set[0].gallery_size} people enrolled")
    axes.set_xticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def context_grid(evaluation: Evaluation) -> Figure:
    labels = _in_order(
        {label for cell in evaluation.grid for label in (cell.probe_context, cell.gallery_context)}
    )
    figure = _figure(2 + 0.4 * len(labels))
    for axes, method in zip(figure.subplots(1, len(GRID_METHODS), sharey=True), GRID_METHODS, strict=True):
        rates = np.full((len(labels), len(labels)), np.nan)
        for cell in (cell for cell in evaluation.grid if cell.method == method):
            row, column = labels.index(cell.probe_context), labels.index(cell.gallery_context)
            rates[row, column] = cell.rank1
            colour = "white" if cell.rank1 > 0.6 else "black"
            axes.text(column, row, f"{cell.rank1:.0%}", ha="center", va="center", color=colour)
        axes.pcolormesh(
            *[np.arange(len(labels))] * 2, rates, cmap="Blues", vmin=0, vmax=1, edgecolors="white"
        )
        axes.set_xticks(range(len(labels)), [label.replace("-", "\n") for label in labels], fontsize=9)
        axes.set_yticks(range(len(labels)), labels, fontsize=9)
        axes.set(title=method, xlabel="Gallery context", ylim=(len(labels) - 0.5, -0.5))
    figure.axes[0].set_ylabel("Probe context")
    return figure


def selections(evaluation: Evaluation) -> Figure:
    pairs = evaluation.selections
    weights = np.array([[pair.features.get(name, 0.0) for name in FEATURE_NAMES] for pair in pairs])
    figure = _figure(2.2 + 0.16 * len(pairs))
    axes = figure.subplots()
    axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    axes.set_xticks(range(len(FEATURE_NAMES)), FEATURE_NAMES, rotation=90, fontsize=7)
    axes.set_yticks(
        range(len(pairs)), [f"{pair.probe_context} → {pair.gallery_context}" for pair in pairs], fontsize=7
    )
    return figure


def turning_ranks(evaluation: Evaluation) -> Figure:
    """The paper's Figure 5, for the people with the most cycles. The report's text names them."""
    people, cases = turning_people(evaluation), evaluation.turning
    figure = _figure(0.9 + 1.4 * len(people))
    for number, (panels, person) in enumerate(
        zip(
            figure.subplots(len(people), len(cases), sharex=True, sharey="row", squeeze=False),
            people,
            strict=True,
        )
    ):
        for axes, case in zip(panels, cases, strict=True):
            if ranks := case.ranks.get(person):
                mean, deviation = np.mean(ranks), np.std(ranks)
                axes.barh(range(1, len(ranks) + 1), ranks, color=_STYLES[case.method]["color"])
                axes.axvline(mean, color="black", linewidth=1)
                axes.axvspan(
                    max(mean - deviation, 0), mean + deviation, color="black", alpha=0.12, linewidth=0
                )
            axes.set_title("" if number else f"{case.method}\n{case.cover}", fontsize=9)
            axes.locator_params(integer=True, nbins=4, min_n_ticks=1)
        panels[0].set_ylabel(f"Person {number + 1}: cycle")
    figure.supxlabel("Rank of the right person", fontsize=10)
    return figure


def turning_people(evaluation: Evaluation) -> Sequence[str]:
    ranks = evaluation.turning[0].ranks if evaluation.turning else {}
    return sorted(ranks, key=lambda person: -len(ranks[person]))[:_TURNING_PEOPLE]
