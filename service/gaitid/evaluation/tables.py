"""An evaluation's figures as rows of text, shared by the terminal and the report."""

from dataclasses import dataclass

from gaitid.evaluation.open_set import FPIR_LEVELS, PASS_SECONDS
from gaitid.evaluation.ranking import Cover
from gaitid.evaluation.running import Evaluation
from gaitid_core.results import Method


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    caption: str = ""


def headline(evaluation: Evaluation) -> str:
    protocol = "as published" if evaluation.as_published else "held-out walks"
    size = f"{evaluation.people} people, {evaluation.recordings} recordings"
    return f"{evaluation.data}: {size}, {protocol}, seed {evaluation.seed}"


def rank1_table(evaluation: Evaluation, intervals: bool = False) -> Table:
    def cell(method: Method, cover: Cover) -> str:
        if not (result := evaluation.result(method, cover)):
            return "not applicable"
        low, high = result.rank1_interval
        interval = f" ({100 * low:.0f}-{100 * high:.0f})" if intervals else ""
        shuffled = "" if result.shuffled_rank1 is None else f" [{result.shuffled_rank1:.1%}]"
        return f"{result.rank1:.1%}{interval}{shuffled}"

    sizes = ". ".join(
        f"{cover.capitalize()}: {result.probes:,} probes against {result.gallery_cycles:,} cycles"
        for cover in Cover
        if (result := evaluation.result(Method.CROSS_CONTEXT, cover))
    )
    return Table(
        "Rank-1 of single cycles [with shuffled labels]",
        ["Method", *(f"{cover.capitalize()} cover" for cover in Cover)],
        [[method, *(cell(method, cover) for cover in Cover)] for method in Method],
        f"Chance is {1 / evaluation.people:.1%}. {sizes}.",
    )


def decisions_table(evaluation: Evaluation) -> Table:
    result = next((result for result in evaluation.open_set if result.decisions), None)
    title, header = "What the service would do", ["", "Rate (95% interval)", "Passes"]
    if not result or not result.decisions:
        return Table(title, header, [])
    rates = {
        "Strangers given a name (FPIR)": result.decisions.fpir,
        "Enrolled, not given their name (FNIR)": result.decisions.fnir,
        "Enrolled, given another's name": result.decisions.named_wrong,
        "Failure to acquire": result.failure_to_acquire,
    }
    return Table(
        title,
        header,
        [[name, str(rate), f"{rate.trials:,}"] for name, rate in rates.items()],
        f"Method {result.method}, stranger rate {100 * result.decisions.stranger_rate:g}%, "
        f"{result.gallery_size} people enrolled. Long recordings are cut into passes of {PASS_SECONDS} s.",
    )


def open_set_table(evaluation: Evaluation) -> Table:
    return Table(
        "Open set: FNIR at a given FPIR (95% interval)",
        ["Method", *(f"At FPIR {level:.0%}" for level in FPIR_LEVELS), "Failure to acquire"],
        [
            [result.method, *(str(point.fnir) for point in result.fnir_at), str(result.failure_to_acquire)]
            for result in evaluation.open_set
        ],
        "".join(f"Gallery of {result.gallery_size} people. " for result in evaluation.open_set[:1])
        + "Thresholds are chosen with hindsight. FNIR leaves out failures to acquire.",
    )


def turning_table(evaluation: Evaluation) -> Table:
    return Table(
        "Turning cycles against straight walks",
        ["Method", "Cover", "Cycles", "Mean rank", "Deviation"],
        [
            [
                result.method,
                result.cover,
                str(sum(map(len, result.ranks.values()))),
                f"{result.mean_rank:.2f}",
                f"{result.rank_deviation:.2f}",
            ]
            for result in evaluation.turning
        ],
        "Lower is better. The paper's 'no context' is no-selection.",
    )


def confusions_table(evaluation: Evaluation) -> Table:
    return Table(
        "People most often confused",
        ["Person", "Ranked below", "Cycles"],
        [[one.person, one.taken_for, f"{one.times} of {one.probes}"] for one in evaluation.confusions],
        "The bayesian method's wrong first candidates on full cover, whether or not it would name them.",
    )
