"""Several follow-up visits of a trial in one answer, one table and one chart, and several thresholds in one table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.errors import quoted
from mic_core.reports import style
from mic_core.reports.blocks import Block, Chart, TableBlock, Text
from mic_core.reports.numbers import NOTHING, capital, percent
from mic_core.reports.trial import means, tables
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.cautions import caution_blocks
from mic_core.reports.trial.charts import arm_colour, arm_line
from mic_core.reports.trial.prose import at_visit
from mic_core.reports.visits import visits_sentences
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name, visit_of

Visits = Sequence[TrialResult]


def answer_blocks(results: Visits, others: Visits) -> Iterator[Block]:
    yield Text(at_visit(results[-1], words.answer(results[-1])), "answer")
    alone = f"Each of the {len(results)} visits is analysed alone, in the patients who have a result at it."
    yield Text(" ".join([*visits_sentences([result.spec for result in results]), alone]))
    yield from overview_blocks(results)
    yield from thresholds_blocks(results, others)
    yield from caution_blocks([*results, *others])


def at_same_visit(result: TrialResult, others: Visits) -> list[TrialResult]:
    """Those of the results at further thresholds that belong to this one's visit."""
    return [other for other in others if visit_of(other.spec) == visit_of(result.spec)]


def overview_blocks(results: Visits) -> Iterator[Block]:
    spec, interval = results[0].spec, words.interval_name(results[0].spec)
    caption = f"Patients with {words.rule(spec)} at each visit.{_about_differences(results[0])}"
    yield TableBlock(caption, _table(results), "Visits", _values(results))
    yield Chart(
        "responders-by-visit", f"Each arm's proportion at each visit, with its {interval}.", _plot(results), True
    )


def thresholds_blocks(results: Visits, others: Visits) -> Iterator[TableBlock]:
    """`results` are those at the main threshold. There is no table unless there are `others`."""
    if not others:
        return
    visits = [visit_name(result.spec) for result in results]
    every = sorted([*results, *others], key=lambda result: (visits.index(visit_name(result.spec)), _size(result)))
    rows: list[dict[str, str]] = []
    for result in every:
        first_cells = {"Visit": quoted(visit_name(result.spec))} if len(visits) > 1 else {}
        rows += _rows(result, first_cells | {"Threshold": capital(words.bare_rule(result.spec))})
    caption = f"The patients who reached each threshold.{_about_differences(results[0])}"
    yield TableBlock(caption, pd.DataFrame(rows).fillna(""), "Thresholds", _values(every))


def _about_differences(result: TrialResult) -> str:
    if not len(result.differences):
        return ""
    reference = words.arm_name(result, result.patients.arms[0])
    return f" Differences are from {reference}, with {words.interval_name(result.spec)}s."


def _size(result: TrialResult) -> float:
    return result.spec.sign * result.spec.threshold


def _table(results: Visits) -> pd.DataFrame:
    rows: list[dict[str, str]] = []
    for result in results:
        rows += _rows(result, {"Visit": quoted(visit_name(result.spec))}, in_full=True)
    return pd.DataFrame(rows).fillna("")


def _rows(result: TrialResult, first_cells: dict[str, str], *, in_full: bool = False) -> Iterator[dict[str, str]]:
    """A row for each arm, of which the first begins with these cells. In full it also has what no threshold changes."""
    gaps = {row.Index: row for row in words.compared_arms(result.complete)}
    for place, arm in enumerate(result.arms.itertuples()):
        row = dict.fromkeys(first_cells, "") if place else dict(first_cells)
        row["Arm"] = capital(words.arm_name(result, arm.Index))
        if in_full:
            row["No result"] = f"{result.dropouts['patients'].iloc[place] - arm.n:,}"
        row[words.who(result.spec)] = f"{arm.responders:,} of {arm.n:,} ({percent(arm.share, 1)})" if arm.n else NOTHING
        if (gap := gaps.get(arm.Index)) is not None:
            row["Difference, percentage points"] = f"{words.points(gap.difference)} ({words.points_span(gap)})"
            if in_full:
                row[f"{capital(means.difference_name(result))} in means"] = means.difference_cell(result, arm.Index)
        yield row


def _values(results: Visits) -> pd.DataFrame:
    parts = {}
    for result in results:
        shares, mean = result.differences.add_prefix("share_"), result.mean_differences.add_prefix("mean_")
        by_arm = tables.by_name(result, result.arms.join([result.dropouts, shares, mean]))
        parts[visit_name(result.spec), result.spec.threshold] = by_arm
    return pd.concat(parts, names=["visit", "threshold", None]).reset_index(["visit", "threshold"])


def _plot(results: Visits) -> Figure:
    """Every visit has the same arms, which are drawn a little apart."""
    first, traces, arms = results[0], [], results[0].patients.arms
    for place, arm in enumerate(arms):
        x = np.arange(len(results)) + 0.3 * (place - (len(arms) - 1) / 2) / len(arms)
        share, low, high = np.transpose([one.arms.reindex([arm])[["share", "low", "high"]].iloc[0] for one in results])
        traces += [arm_line(first, place, x, share, "linear"), style.points(x, share, "", arm_colour(place))]
        traces += [
            style.line([at] * 2, ends, "", arm_colour(place), width=1.4) for at, *ends in zip(x, low, high, strict=True)
        ]
    names = [style.literal(visit_name(result.spec)) for result in results]
    x_axis = style.axis("Visit", tickvals=list(range(len(names))), ticktext=names, range=[-0.5, len(names) - 0.5])
    y_axis = style.axis(words.who(first.spec), tickformat=".0%", range=[-0.02, 1.02])
    return style.figure(f"{words.who(first.spec)} by visit", traces, x_axis, y_axis)
