"""Every method's estimate for every score, side by side, as a table and as a figure.

A score's results are combined, so neither grows with the number of anchors and visits.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pandas as pd

from mic_core.errors import listed
from mic_core.intervals import Estimate
from mic_core.mic.fitting.method import Kind
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic.charts import Trace, change_axis
from mic_core.reports.mic.forest import Panel, forest_plot, pages
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.triangulation import NAMES, RANGE, triangulation_rows, what_the_range_covers
from mic_core.reports.mic.uses import USES
from mic_core.reports.numbers import NOTHING, unquoted
from mic_core.reports.several.conclusions import title_of
from mic_core.several.combined import Combined, Conclusion
from mic_core.several.results import Results

_NAMES = NAMES | {
    "minimal_change": "Minimal rating: mean",
    "minimal_median": "Minimal rating: median",
    "between_groups": USES["between_groups"],
    "range": RANGE,
}
_ROW_HEIGHT = 17


@dataclass(frozen=True)
class _Cell:
    """One method's figure for one score. A score without a MIC has its estimates, and no mean of them."""

    kind: Kind
    combined: Combined


def _cells(conclusion: Conclusion) -> dict[str, _Cell]:
    """By method. The distribution-based sizes use no anchor, and are those of the score's largest analysis."""
    largest = max(conclusion.results.values(), key=lambda result: result.n)
    cells = {
        row.key: _Cell(row.kind, Combined(row.estimate, (row.estimate.estimate,)))
        for row in triangulation_rows(largest)
        if row.kind is Kind.DISTRIBUTION
    }
    by_method: dict[tuple[str, Kind], dict[MicResult, Estimate]] = {}
    for result in conclusion.used or conclusion.results.values():
        for row in triangulation_rows(result):
            if row.kind is not Kind.DISTRIBUTION:
                by_method.setdefault((row.key, row.kind), {})[result] = row.estimate
    for (key, kind), estimates in by_method.items():
        uncombined = Combined(Estimate(float("nan")), tuple(one.estimate for one in estimates.values()))
        cells[key] = _Cell(kind, Combined.of(estimates) if conclusion.used else uncombined)
    if conclusion.plausible_range:
        cells["range"] = _Cell(Kind.ANCHOR_ERROR, Combined(Estimate(float("nan")), conclusion.plausible_range))
    if conclusion.between_groups.estimates:
        cells["between_groups"] = _Cell(Kind.BETWEEN_GROUPS, conclusion.between_groups)
    return cells


def _methods(columns: list[dict[str, _Cell]]) -> list[str]:
    """Those that any score has, by their kind."""
    kinds = {key: cell.kind for cells in columns for key, cell in cells.items()}
    return sorted(kinds, key=lambda key: (list(Kind).index(kinds[key]), list(_NAMES).index(key)))


def side_by_side_block(results: Results, *, for_page: bool = True) -> TableBlock:
    """A row for each method, and a column for each conclusion.

    A manuscript prints no anchor-based figure for a score without a MIC. The page and the workbook have them.
    """
    every = {conclusion: _cells(conclusion) for conclusion in results.conclusions}
    columns = {
        conclusion: {
            key: cell for key, cell in cells.items() if for_page or conclusion.used or cell.kind is Kind.DISTRIBUTION
        }
        for conclusion, cells in every.items()
    }
    methods = _methods(list(columns.values()))
    primary = {key for conclusion in columns for key in conclusion.methods}
    if for_page and not all(conclusion.used for conclusion in columns):
        # The mark would also head the figures of a score that has no primary estimate.
        primary = set()
    shown = {"Method": [f"{_NAMES[key]}, primary" if {key} == primary else _NAMES[key] for key in methods]}
    values = []
    for conclusion, cells in columns.items():
        terms, title = Terms.of(conclusion.strongest), title_of(conclusion, results)
        heading = title if conclusion.used else f"{title} (no {terms.mic})"
        shown[heading] = [_text(cells[key].combined, terms) if key in cells else NOTHING for key in methods]
        for key in _methods([every[conclusion]]):
            combined = every[conclusion][key].combined
            ends = dict(zip(("least", "most"), combined.span, strict=True))
            values.append({"score": unquoted(title), "method": key, **asdict(combined.mean), **ends})
    table = pd.DataFrame(shown) if methods else None
    return TableBlock(_caption(columns), table, "Side by side", pd.DataFrame(values))


def gives_interval_of_a_mean(results: Results) -> bool:
    """Whether the table has the minimal rating's mean with its interval, which it does for a single result."""
    cells = (cell for conclusion in results.conclusions for cell in _cells(conclusion).values())
    return any(cell.kind is Kind.MINIMAL_ANSWER and _has_interval(cell) for cell in cells)


def _has_interval(cell: _Cell) -> bool:
    return len(cell.combined.estimates) == 1 and not pd.isna(cell.combined.mean.low)


def _text(combined: Combined, terms: Terms) -> str:
    scale, (least, most) = terms.scale, combined.span
    ends = f"[{scale(least) if least == most else scale.span(least, most)}]"
    if pd.isna(combined.mean.estimate):
        return ends
    if len(combined.estimates) == 1:
        return scale.with_interval(combined.mean)
    return scale(combined.mean.estimate) if least == most else f"{scale(combined.mean.estimate)} {ends}"


def _caption(columns: dict[Conclusion, dict[str, _Cell]]) -> str:
    cells = [cell for of_score in columns.values() for cell in of_score.values()]
    sentences = ["Every estimate, by method and score."]
    if any(len(conclusion.used) > 1 for conclusion in columns):
        sentences.append("Each is a weighted mean over results, with the lowest and highest in square brackets.")
    if any(map(_has_interval, cells)):
        sentences.append("An estimate from one result has its confidence interval in round brackets.")
    if ranged := [conclusion.strongest for conclusion in columns if conclusion.plausible_range]:
        sentences.append(what_the_range_covers(ranged))
    without_mic = [cell for conclusion in columns if not conclusion.used for cell in columns[conclusion].values()]
    if any(cell.kind is not Kind.DISTRIBUTION for cell in without_mic):
        sentences.append("For a score without a MIC, the brackets hold the lowest and highest value of each method.")
    if any(cell.kind is Kind.MINIMAL_ANSWER for cell in cells):
        sentences.append("Only an anchor with more than two ratings has a minimal rating.")
    if any(cell.kind is Kind.DISTRIBUTION for cell in cells):
        sentences.append("The distribution-based values come from the score's largest analysis, and have no sign.")
    return " ".join(sentences)


def side_by_side_charts(results: Results) -> Iterator[Chart]:
    """A panel for each conclusion that has a MIC, in as many figures as they need."""
    plotted = [conclusion for conclusion in results.conclusions if conclusion.used]
    caption = "The diamond is the primary estimate."
    if any(len(conclusion.used) > 1 for conclusion in plotted):
        caption += " A bar runs from the lowest to the highest of the estimates that were combined, and is not a CI."
    if any(conclusion.plausible_range for conclusion in plotted):
        caption += " A bar without a point is the plausible range."
    if any(conclusion.has_threshold for conclusion in plotted):
        caption += " The dashed line is the threshold for responders."
    if any(cell.kind is Kind.DISTRIBUTION for conclusion in plotted for cell in _cells(conclusion).values()):
        caption += " Open circles are distribution-based values, drawn in the direction of the change."
    if omitted := [title_of(conclusion, results) for conclusion in results.conclusions if not conclusion.used]:
        caption += f" There is no MIC, and so no panel, for {listed(omitted, most=len(omitted), last='or')}."
    for number, page in enumerate(pages([_panel(conclusion, results) for conclusion in plotted]), 1):
        figure = forest_plot("The estimates side by side", page)
        yield Chart(f"estimates-{number}", caption if number == 1 else "Further scores.", figure, wide=True)


def _panel(conclusion: Conclusion, results: Results) -> Panel:
    methods, name = _methods([_cells(conclusion)]), style.literal(unquoted(title_of(conclusion, results)))
    # The first row is the panel's title.
    labels = [f"<b>{name}:</b>", *(_NAMES[key] for key in methods)]
    traces, axis = list(_traces(conclusion, methods)), partial(change_axis, showgrid=True)
    return Panel(name, Terms.of(conclusion.strongest), labels, traces, _ROW_HEIGHT, axis)


def _traces(conclusion: Conclusion, methods: list[str]) -> Iterator[Trace]:
    if conclusion.has_threshold:
        ends = [0.5, len(methods) + 0.5]
        yield style.line([conclusion.threshold] * 2, ends, "", style.NEUTRAL, dash="dash", width=1.5)
    for key, cell in _cells(conclusion).items():
        row, value = 1 + methods.index(key), cell.combined.mean.estimate
        colour = PRESENTATION[key].colour if key in PRESENTATION else style.NEUTRAL
        look: dict[str, Any] = {"hovertemplate": f"%{{x:,.5~r}}<extra>{_NAMES[key]}</extra>"}
        if len(cell.combined.estimates) > 1:
            yield style.line(cell.combined.span, [row, row], "", colour, width=3, **look)
        if cell.kind is Kind.DISTRIBUTION:
            value *= conclusion.strongest.spec.sign
            look["symbol"] = "circle-open"
        elif key in conclusion.methods:
            look |= {"symbol": "diamond", "size": 14}
        yield style.points([value], [row], "", colour, **look)
