"""Histograms of the columns that the user has chosen."""

from collections.abc import Iterator, Mapping

import numpy as np
from plotly.graph_objects import Figure

from mic_core.errors import significant
from mic_core.reports import style
from mic_core.types import Array

_MOST_BARS = 60


def score_histograms(visits: Mapping[tuple[str, ...], Array]) -> Iterator[Figure]:
    """One for each visit, with the same bars. A key holds the visit's name, and then those of its columns."""
    numbers = {key: values[np.isfinite(values)] for key, values in visits.items()}
    distinct = np.unique(np.concatenate(list(numbers.values())))
    if not len(distinct):
        return
    step = np.diff(distinct).min() if len(distinct) > 1 else 1
    width = step * np.ceil((np.ptp(distinct) / step + 1) / _MOST_BARS)
    edges = distinct[0] - step / 2 + width * np.arange(np.ptp(distinct) // width + 2)
    for (visit, *columns), values in numbers.items():
        counts = np.histogram(values, edges)[0]
        bars = style.bars(edges[:-1] + width / 2, counts, "", style.CHANGED, width=0.9 * width)
        span = f": {significant(values.min())} to {significant(values.max())}" if len(values) else ": no numbers"
        name = style.literal(columns[0]) if len(columns) == 1 else f"Answers to {len(columns)} items"
        x = style.axis(name, range=[edges[0] - width, edges[-1] + width])
        yield style.figure(
            visit + span, [bars], x, style.axis("Patients" if len(columns) == 1 else "Answers"), height=230
        )
