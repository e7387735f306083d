"""Charts of a review of published MICs."""

from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from mic_core.reports import style
from mic_core.reports.mic.charts import mic_axis
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.review.sentences import terms_of
from mic_core.reports.style import NEUTRAL, axis, figure, line, points
from mic_core.review.pipeline import Review
from mic_core.specs.study import DEFAULT_METHOD

MOST_ROWS = 30
"""Of one forest plot, so that it fits a page."""

_COLOURS = {"published": PRESENTATION["predictive"].colour, "adjusted": PRESENTATION[DEFAULT_METHOD].colour}
_NAMES = {"published": "Published", "adjusted": PRESENTATION[DEFAULT_METHOD].name}


def _segments(first: Any, second: Any) -> Any:
    """Pairs with a gap after each, so that one trace draws them all."""
    return np.column_stack([first, second, np.full(len(first), np.nan)]).ravel()


def _marks(name: str, x: Any, y: Any, *, named: bool = True, size: float = 11) -> dict[str, Any]:
    symbol = "circle" if name == "published" else "diamond"
    return points(x, y, _NAMES[name] if named else "", _COLOURS[name], symbol=symbol, size=size)


def forest_plot(review: Review, start: int = 0) -> Figure:
    """The papers from `start` on, above the median and range of them all."""
    papers, summary = review.papers.iloc[start : start + MOST_ROWS], review.summary
    rows, anchor = np.arange(len(papers)), PRESENTATION["reliability_adjusted"]
    labels = [
        style.literal(f"{row.Index}. {row.paper}" if row.paper else f"Row {row.Index}") for row in papers.itertuples()
    ]
    known, level = papers["anchor_reliability"].notna().to_numpy(), _segments(rows, rows)
    traces = [line(_segments(papers["published"], papers["adjusted"]), level, "", NEUTRAL, width=1, hoverinfo="skip")]
    if not known.all():
        ends, heights = _segments(papers["low"][~known], papers["high"][~known]), _segments(rows[~known], rows[~known])
        colour = style.translucent(anchor.colour, 0.3)
        traces.append(line(ends, heights, "Range over anchor reliabilities", colour, width=10))
    traces += [_marks(name, papers[name], rows) for name in _NAMES]
    if known.any():
        traces.append(points(papers["low"][known], rows[known], anchor.name, anchor.colour, symbol="triangle-down"))
    for name in _NAMES if len(review.papers) > 1 else ():
        (median, *span), row = summary[name], len(labels)
        traces += [
            line(span, [row] * 2, "", _COLOURS[name], width=3),
            _marks(name, [median], [row], named=False, size=16),
        ]
        traces.append(line([median] * 2, [-0.6, row], "", _COLOURS[name], width=1, dash="dot", hoverinfo="skip"))
        labels.append(f"Median, {name}")
    height = max(280, 115 + 19 * len(labels))
    return figure("Published and adjusted", traces, mic_axis(terms_of(review)), style.rows_axis(labels), height=height)


def log_odds_plot(review: Review) -> Figure:
    papers, terms = review.papers, terms_of(review)
    x = papers["log_odds"]
    ends = np.array([min(x.min(), 0) - 0.2, max(x.max(), 0) + 0.2])
    drops = _segments(x, x), _segments(papers["published"], papers["adjusted"])
    traces = [line(*drops, "", NEUTRAL, width=1, hoverinfo="skip")]
    for name, (slope, intercept) in review.trends.items():
        traces.append(line(ends, intercept + slope * ends, "", _COLOURS[name], dash="dash", width=1.5))
    traces += [_marks(name, x, papers[name]) for name in _NAMES]
    x_axis = axis(f"Log-odds of {review.direction}", range=list(ends), zeroline=True)
    return figure("The MIC against the proportion who changed", traces, x_axis, mic_axis(terms))
