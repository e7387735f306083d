"""The evidence by rating on the anchor: its tables and charts. Referees look at these first."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.errors import listed, quoted
from mic_core.intervals import Estimate
from mic_core.mic.details import curves
from mic_core.mic.details.answers import CENTILES
from mic_core.mic.details.ratings import describe_ratings
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic.charts import PROPORTION_AXIS, change_axis
from mic_core.reports.mic.pooling import FEWEST_FOR_A_CURVE, Pool, pooled_ratings
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import USES, printed_threshold, threshold_in_words
from mic_core.reports.numbers import Scale, in_full, percent, unquoted
from mic_core.reports.small_groups import with_note, without_small_rows


def answers_block(result: MicResult, *, with_groups: bool = True) -> TableBlock:
    """A row per rating. A manuscript has given each rating's group in its Methods."""
    terms, answers = Terms.of(result), without_small_rows(result.by_answer, keep=["group"])
    groups = {"changed": terms.groups[0], "unchanged": terms.groups[1], "left out": "Left out"}
    threshold, rows = printed_threshold(result, "responders")[0], []
    centiles = _without_idle_zeros(terms.scale, answers[[f"p{centile}" for centile in CENTILES]].to_numpy(float))
    for answer, row in answers.iterrows():
        figures = {
            f"Mean ({terms.interval})": terms.scale.with_interval(Estimate(*row[["mean", "mean_low", "mean_high"]]))
        }
        figures |= {_centile_name(centile): centiles(row[f"p{centile}"]) for centile in CENTILES}
        if not np.isnan(threshold):
            figures["Reached the threshold"] = percent(row["reach"])
        rows.append(
            {_heading(terms): terms.answer(answer), "Group": groups[row["group"]], "n": f"{row['n']:,}"} | figures
        )
    caption = f"The {terms.change} for each {_heading(terms).lower()}, in {terms.measure}: mean and centiles"
    if not np.isnan(threshold):
        caption += f", and the proportion who reached the threshold, {threshold_in_words(terms, threshold)}"
    values = answers.reset_index().assign(label=[unquoted(terms.answer(answer)) for answer in answers.index])
    shown = pd.DataFrame(rows).drop(columns=[] if with_groups else ["Group"])
    return TableBlock(with_note(f"{caption}.", answers["n"]), shown, "Anchor answers", values)


def _without_idle_zeros(scale: Scale, values: np.ndarray) -> Scale:
    """The fewest decimals that show all that the scale would."""
    shown = values.round(scale.decimals)
    enough = (count for count in range(scale.decimals) if np.array_equal(shown.round(count), shown, equal_nan=True))
    return Scale(next(enough, scale.decimals))


def _heading(terms: Terms) -> str:
    return "Change in rating" if terms.is_rated_twice else "Rating"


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


def _each_curve(result: MicResult) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
    """The values of each rating or pool of ratings, with the name and the look of its line."""
    for place, pool in enumerate(pooled_ratings(result.study)):
        lap, colour = divmod(place, len(style.SEQUENCE))
        dash = ("solid", "dash", "dot", "dashdot")[lap % 4]
        yield pool.values, {"name": _curve_name(result, pool), "colour": style.SEQUENCE[colour], "dash": dash}


def _ratings_in(result: MicResult, pool: Pool) -> list[str]:
    """Numbers run from the lowest, and words from the least changed."""
    terms = Terms.of(result)
    names = [terms.answer(result.study.answers.values[code]) for code in reversed(pool.codes)]
    if all(map(_is_number, names)):
        names.sort(key=lambda name: int(unquoted(name).replace("−", "-")))
    return names


def _is_number(name: str) -> bool:
    return re.fullmatch(r"[-−]?[0-9]+", unquoted(name)) is not None


def _curve_name(result: MicResult, pool: Pool) -> str:
    first, *others = _ratings_in(result, pool)
    name = unquoted(first)
    if others:
        name += f" {'or' if len(others) == 1 else 'to'} {unquoted(others[-1])}"
    if _is_number(first):
        name = f"{_heading(Terms.of(result))} {name}"
    return style.literal(name)


def _what_was_pooled(result: MicResult) -> str:
    """A sentence to follow a caption's first, or nothing."""
    pools = [_ratings_in(result, pool) for pool in pooled_ratings(result.study) if len(pool.codes) > 1]
    if not pools:
        return ""
    first, *others = (listed(names, most=len(names)) for names in pools)
    ratings = "changes in rating" if Terms.of(result).is_rated_twice else "ratings"
    return f" The {ratings} {first} are pooled" + "".join(f", as are {names}" for names in others) + "."


def _threshold_line(result: MicResult, top: float) -> list[dict[str, Any]]:
    if np.isnan(threshold := printed_threshold(result, "responders")[0]):
        return []
    name = f"{USES['responders']}, {in_full(threshold)}"
    return [style.line([threshold] * 2, [0, top], name, style.NEUTRAL, dash="dash", width=1.8)]


def cumulative_plot(result: MicResult) -> Figure:
    """The height of each rating's curve at the threshold is the proportion who reach it. That line comes last."""
    terms = Terms.of(result)
    sign = result.spec.sign
    by_answer = []
    for values, look in _each_curve(result):
        steps, shares = curves.cumulative(-sign * values)
        by_answer.append(style.line(-sign * steps, shares, **look, shape="hv"))
    traces = by_answer + _threshold_line(result, 1)
    beyond = "better" if terms.direction == "improvement" else "worse"
    y = style.axis(f"Patients with this {terms.change} or {beyond}", **PROPORTION_AXIS)
    return style.figure(f"Cumulative distribution of {terms.change}", traces, change_axis(terms), y, height=400)


def cumulative_block(result: MicResult, *, is_labelled: bool = False) -> Chart:
    """The page's first chart `is_labelled`: it leads, and is low enough for a laptop's screen."""
    caption = f"Each curve shows the patients with one {_heading(Terms.of(result)).lower()}.{_what_was_pooled(result)}"
    figure = cumulative_plot(result)
    if is_labelled:
        figure.layout.height = 340
    return Chart("cumulative", with_note(caption, result.by_answer["n"]), figure, leads=is_labelled)


def density_blocks(result: MicResult) -> Iterator[Chart]:
    """Nothing, unless two ratings have enough patients for a density."""
    terms = Terms.of(result)
    answers = [(values, look) for values, look in _each_curve(result) if len(values) >= FEWEST_FOR_A_CURVE]
    if len(answers) < 2 or not np.ptp(np.concatenate([values for values, _ in answers])):
        return
    grid, heights = curves.densities([values for values, _ in answers])
    top = 1.05 * float(np.max(heights))
    traces = [style.line(grid, height, **look) for height, (_, look) in zip(heights, answers, strict=True)]
    y = style.axis("Density", range=[0, top])
    figure = style.figure(
        f"Density of {terms.change}", traces + _threshold_line(result, top), change_axis(terms), y, height=400
    )
    caption = f"A smoothed curve for each {_heading(terms).lower()} with {FEWEST_FOR_A_CURVE} patients or more."
    yield Chart("densities-by-answer", caption + _what_was_pooled(result), figure)
