"""Every estimate of one result side by side, as a table and as a figure."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.mic.details.answers import answers_given, answers_to_compare
from mic_core.mic.details.triangulation import SD_FRACTIONS
from mic_core.mic.fitting.method import Kind
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic.charts import Trace, change_axis, range_bar
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, unquoted
from mic_core.reports.small_groups import NOT_DESCRIBED, withheld_methods

KINDS = {
    Kind.MINIMAL_ANSWER: "Minimal rating",
    Kind.CUTOFF: "Cutoff",
    Kind.ANCHOR_ERROR: "Allowing for anchor error",
    Kind.BETWEEN_GROUPS: "Between groups",
    Kind.DISTRIBUTION: "Distribution-based",
}
NAMES = {
    **{key: shown.name for key, shown in PRESENTATION.items()},
    "minimal_change": "Mean change",
    "minimal_median": "Median change",
    "between_groups": "Difference in mean change",
    **{f"sd_{fraction}": f"{fraction} SD at baseline" for fraction in SD_FRACTIONS},
    "sem": "Standard error of measurement",
    "sdc": "Smallest detectable change",
}
RANGE = "Plausible range"
_ROW_HEIGHT, _FRAME = 26, 130


@dataclass(frozen=True)
class Row:
    """One estimate. A distribution-based one is a size."""

    key: str
    kind: Kind
    estimate: Estimate

    @property
    def name(self) -> str:
        """Short enough for an axis."""
        return NAMES[self.key]


def triangulation_rows(result: MicResult) -> list[Row]:
    """Those with a value. With only two ratings, nobody is known to have changed a little."""
    rows = [Row(key, Kind(kind), Estimate(*figures)) for key, kind, *figures in result.triangulation.itertuples()]
    has_degrees = len(answers_given(result.study)) > 2 or result.headline_method == "minimal_change"
    if not has_degrees or "minimal_change" in withheld_methods(result):
        rows = [row for row in rows if row.kind is not Kind.MINIMAL_ANSWER]
    return [row for row in rows if np.isfinite(row.estimate.estimate)]


def triangulation_block(result: MicResult) -> TableBlock:
    """The table. A range stands in for the methods that allow for error, if none does."""
    terms, rows = Terms.of(result), triangulation_rows(result)
    cells = [
        (row.kind, _full_name(result, row), terms.scale(row.estimate.estimate), _interval(terms, row)) for row in rows
    ]
    if result.plausible_range:
        cells.append((Kind.ANCHOR_ERROR, RANGE, terms.scale.span(*result.plausible_range), NOTHING))
    cells.sort(key=lambda cell: list(Kind).index(cell[0]))
    shown = pd.DataFrame(cells, columns=["Approach", "Method", "Estimate", terms.interval])
    shown["Approach"] = shown["Approach"].map(KINDS).mask(shown["Approach"].duplicated(), "")
    if (shown[terms.interval] == NOTHING).all():
        shown = shown.drop(columns=terms.interval)
    caption = f"Every estimate, in {terms.measure}{'' if terms.is_state else ', as follow-up minus baseline'}."
    if any(row.kind is Kind.DISTRIBUTION for row in rows):
        caption += " The distribution-based values use no anchor, and have no sign."
    if result.plausible_range:
        caption += f" {what_the_range_covers([result])}"
    if not result.has_mic:
        caption += f" None of them is a {terms.mic}."
    if withheld_methods(result):
        caption += f" {NOT_DESCRIBED}"
    return TableBlock(
        caption, shown, "All estimates", result.triangulation.loc[[row.key for row in rows]].reset_index()
    )


def what_the_range_covers(results: Iterable[MicResult]) -> str:
    """A sentence for a caption."""
    sampling = " and sampling error" if any(result.spec.n_resamples for result in results) else ""
    return f"The plausible range allows for an anchor's unknown reliability{sampling}, and is not a CI."


def _interval(terms: Terms, row: Row) -> str:
    return terms.scale.span(row.estimate.low, row.estimate.high)


def _full_name(result: MicResult, row: Row) -> str:
    """With the ratings that it comes from, and a mark on the primary estimate."""
    terms, name = Terms.of(result), row.name
    if row.kind is Kind.MINIMAL_ANSWER:
        name += f" for {terms.answer(result.evidence.neighbours.minimal)}"
    if row.kind is Kind.BETWEEN_GROUPS and (pair := answers_to_compare(result.study)):
        following, no_change = (terms.answer(result.study.answers.values[code]) for code in (pair.next, pair.no_change))
        name = f"Mean for {following} minus mean for {no_change}"
    return f"{name}, primary" if result.has_mic and row.key == result.headline_method else name


def triangulation_traces(result: MicResult) -> tuple[list[str], list[Trace]]:
    """The label of each row of the figure, and what is drawn. A size is drawn in the direction of the change."""
    labels: list[str] = []
    traces = []
    span, rows = result.plausible_range, triangulation_rows(result)
    last_cutoff = max((place for place, row in enumerate(rows) if row.kind is Kind.CUTOFF), default=-1)
    for place, row in enumerate(rows):
        height, is_primary = len(labels), row.key == result.headline_method
        estimate = row.estimate.signed(result.spec.sign) if row.kind is Kind.DISTRIBUTION else row.estimate
        colour = PRESENTATION[row.key].colour if row.key in PRESENTATION else style.NEUTRAL
        hover = f"%{{x:,.5~r}}<extra>{row.name}</extra>"
        symbol = "diamond" if is_primary else "circle-open" if row.kind is Kind.DISTRIBUTION else "circle"
        size = 14 if is_primary else 9
        traces.append(style.line([estimate.low, estimate.high], [height] * 2, "", colour, width=3, hovertemplate=hover))
        traces.append(
            style.points([estimate.estimate], [height], "", colour, size=size, symbol=symbol, hovertemplate=hover)
        )
        labels.append(_axis_label(result, row))
        if span and place == last_cutoff:
            traces.append(range_bar(span, len(labels)))
            labels.append(RANGE)
    return labels, traces


def _axis_label(result: MicResult, row: Row) -> str:
    if row.kind is Kind.MINIMAL_ANSWER:
        minimal = Terms.of(result).answer(result.evidence.neighbours.minimal)
        return f"{row.name.split()[0]} for “{style.literal(unquoted(minimal))}”"
    return "Between groups" if row.kind is Kind.BETWEEN_GROUPS else row.name


def triangulation_chart(result: MicResult) -> Chart:
    """The figure, with a line at the threshold for responders."""
    terms, (labels, traces) = Terms.of(result), triangulation_traces(result)
    has_bars = any(np.isfinite(row.estimate.low) for row in triangulation_rows(result))
    caption = "The diamond is the primary estimate."
    if has_bars:
        caption += f" A thin bar is a {terms.interval}, which can be narrower than its symbol."
    if result.plausible_range:
        caption += " The wide band is the plausible range."
    if not np.isnan(result.threshold):
        ends = [-0.6, len(labels) - 0.4]
        traces.insert(0, style.line([result.threshold] * 2, ends, "", style.NEUTRAL, dash="dash", width=1.5))
        caption += " The dashed line is the threshold for responders."
    if any(row.kind is Kind.DISTRIBUTION for row in triangulation_rows(result)):
        caption += f" Open circles are distribution-based values{', drawn as falls' if terms.sign < 0 else ''}."
    height = _FRAME + _ROW_HEIGHT * len(labels)
    figure = style.figure(
        "The estimates side by side", traces, change_axis(terms, showgrid=True), style.rows_axis(labels), height=height
    )
    return Chart("estimates", caption, figure, wide=True)
