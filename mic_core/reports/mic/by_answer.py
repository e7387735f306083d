"""The evidence by answer to the anchor: its tables and charts. Referees look at these first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.errors import quoted
from mic_core.intervals import Estimate
from mic_core.mic.details import curves
from mic_core.mic.details.answers import CENTILES, answers_given, values_of_answer
from mic_core.mic.details.ratings import describe_ratings
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic.charts import PROPORTION_AXIS, change_axis
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import printed_threshold
from mic_core.reports.numbers import in_full, percent, unquoted
from mic_core.reports.small_groups import is_described, with_note, without_small_rows

_FEWEST_FOR_A_DENSITY = 10


def answers_block(result: MicResult) -> TableBlock:
    """A row per answer."""
    terms, answers = Terms.of(result), without_small_rows(result.by_answer, keep=["group"])
    groups = {"changed": terms.groups[0], "unchanged": terms.groups[1], "left out": "Left out"}
    threshold, rows = printed_threshold(result, "responders")[0], []
    for answer, row in answers.iterrows():
        figures = {
            f"Mean ({terms.interval})": terms.scale.with_interval(Estimate(*row[["mean", "mean_low", "mean_high"]]))
        }
        figures |= {_centile_name(centile): terms.scale(row[f"p{centile}"]) for centile in CENTILES}
        if not np.isnan(threshold):
            figures[f"Reach {in_full(threshold)}"] = percent(row["reach"])
        rows.append(
            {_heading(terms): terms.answer(answer), "Group": groups[row["group"]], "n": f"{row['n']:,}"} | figures
        )
    caption = f"The {terms.change} for each {_heading(terms).lower()}, in {terms.measure}: mean and centiles"
    caption += "." if np.isnan(threshold) else ", and the proportion who reach the threshold for responders."
    values = answers.reset_index().assign(label=[unquoted(terms.answer(answer)) for answer in answers.index])
    return TableBlock(with_note(caption, answers["n"]), pd.DataFrame(rows), "Anchor answers", values)


def _heading(terms: Terms) -> str:
    return "Change in rating" if terms.is_rated_twice else "Answer"


def _centile_name(centile: int) -> str:
    return "Median" if centile == 50 else f"{centile}th"


def ratings_blocks(result: MicResult) -> Iterator[TableBlock]:
    """For an anchor that was rated twice: baseline against follow-up ratings, and the change by baseline rating."""
    if (ratings := describe_ratings(result.study)) is None:
        return
    terms = Terms.of(result)
    counts = ratings.counts.map("{:,}".format).rename(index=quoted, columns=quoted)
    caption = "Patients by their rating at baseline (rows) and at follow-up (columns)."
    yield TableBlock(
        caption, counts.rename_axis("Baseline rating").reset_index(), "Ratings", ratings.counts.reset_index()
    )

    changes = without_small_rows(ratings.changes, keep=["baseline rating", "answer"])
    cells: dict[str, dict[str, str]] = {terms.answer(answer): {} for answer in result.by_answer.index}
    for rating, answer, n, median, _ in changes.itertuples(index=False):
        cells[terms.answer(answer)][quoted(rating)] = f"{terms.scale(median)} (n = {n:,})"
    order = list(map(quoted, changes["baseline rating"].unique()))
    shown = pd.DataFrame(cells).T.reindex(columns=order).dropna(how="all").fillna("")
    caption = (
        f"The median change, in {terms.measure}, by the change in rating (rows) and the baseline rating (columns)."
    )
    caption = with_note(caption, changes["n"])
    yield TableBlock(caption, shown.rename_axis(_heading(terms)).reset_index(), "By baseline rating", changes)


def _each_answer(result: MicResult) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
    """The values of each answer that is described, with the name and the look of its line."""
    terms, study = Terms.of(result), result.study
    for place, code in enumerate(answers_given(study)):
        if is_described(len(values := values_of_answer(study, code))):
            lap, colour = divmod(place, len(style.SEQUENCE))
            name = style.literal(unquoted(terms.answer(study.answers.values[code])))
            name = f"{_heading(terms)} {name}" if name.lstrip("-−").isdigit() else name
            dash = ("solid", "dash", "dot", "dashdot")[lap % 4]
            yield values, {"name": name, "colour": style.SEQUENCE[colour], "dash": dash}


def _threshold_line(result: MicResult, top: float) -> list[dict[str, Any]]:
    if np.isnan(threshold := printed_threshold(result, "responders")[0]):
        return []
    name = f"Threshold for responders, {in_full(threshold)}"
    return [style.line([threshold] * 2, [0, top], name, style.NEUTRAL, dash="dash", width=1.8)]


def cumulative_plot(result: MicResult, *, is_labelled: bool = False) -> Figure:
    """The height of each answer's curve at the threshold is the proportion who reach it.

    The page's first chart `is_labelled`: it has each name on its line, in the place of a legend.
    """
    terms = Terms.of(result)
    sign = result.spec.sign
    by_answer = []
    for values, look in _each_answer(result):
        steps, shares = curves.cumulative(-sign * values)
        by_answer.append(style.line(-sign * steps, shares, **look, shape="hv"))
    threshold = _threshold_line(result, 1)
    traces = by_answer + threshold
    beyond = "better" if terms.direction == "improvement" else "worse"
    y = style.axis(f"Patients with this {terms.change} or {beyond}", **PROPORTION_AXIS)
    layout: dict[str, Any] = {"height": 400}
    if is_labelled:
        labels = [style.line_label(line, -1, yanchor="bottom") for line in threshold]
        layout = style.labelled(labels + style.cumulative_labels(by_answer, sign))
        y["range"] = style.ROOM_FOR_LABELS
    return style.figure(f"Cumulative distribution of {terms.change}", traces, change_axis(terms), y, **layout)


def cumulative_block(result: MicResult, *, is_labelled: bool = False) -> Chart:
    caption = f"There is one curve for each {_heading(Terms.of(result)).lower()} on the anchor."
    caption = with_note(caption, result.by_answer["n"])
    return Chart("cumulative", caption, cumulative_plot(result, is_labelled=is_labelled), leads=is_labelled)


def density_blocks(result: MicResult) -> Iterator[Chart]:
    """Nothing, unless two answers have enough patients for a density."""
    terms = Terms.of(result)
    answers = [(values, look) for values, look in _each_answer(result) if len(values) >= _FEWEST_FOR_A_DENSITY]
    if len(answers) < 2 or not np.ptp(np.concatenate([values for values, _ in answers])):
        return
    grid, heights = curves.densities([values for values, _ in answers])
    top = 1.05 * float(np.max(heights))
    traces = [style.line(grid, height, **look) for height, (_, look) in zip(heights, answers, strict=True)]
    y = style.axis("Density", range=[0, top])
    figure = style.figure(
        f"Density of {terms.change}", traces + _threshold_line(result, top), change_axis(terms), y, height=400
    )
    caption = f"A smoothed curve for each {_heading(terms).lower()} with {_FEWEST_FOR_A_DENSITY} patients or more."
    yield Chart("densities-by-answer", caption, figure)
