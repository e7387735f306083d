"""For an anchor that was rated at both visits: the ratings themselves, beside their change."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.mic.anchor.answers import rating_scale
from mic_core.mic.details.answers import answers_given
from mic_core.mic.study import Study


@dataclass(frozen=True, eq=False)
class Ratings:
    """Of the patients who were analysed. A rating goes by its label, if it has one."""

    counts: pd.DataFrame
    """A row for each rating at baseline, and a column for each at follow-up."""
    changes: pd.DataFrame
    """A row for each rating at baseline and answer that occur together: `n`, and the `median` and `mean` change."""


def describe_ratings(study: Study) -> Ratings | None:
    """None if the anchor was rated once."""
    spec = study.spec
    if spec.anchor_baseline is None:
        return None
    scale = rating_scale(study.selection.table, [spec.anchor_baseline, spec.anchor], spec.order, spec.missing)
    first, second = scale.answers.codes.reshape(2, -1)[:, study.rows]
    used = np.union1d(first, second).tolist()
    order = scale.in_order(used) or used
    names = [scale.wordings[code] for code in order]
    counts = pd.crosstab(first, second).reindex(index=order, columns=order, fill_value=0)
    counts = counts.set_axis(pd.Index(names, name="baseline rating")).set_axis(names, axis=1)

    rows = []
    for rating in order:
        for answer in answers_given(study):
            values = study.scores.value[(first == rating) & (study.answers.codes == answer)]
            if len(values):
                labels = scale.wordings[rating], study.answers.values[answer]
                rows.append((*labels, len(values), np.median(values), values.mean()))
    return Ratings(counts, pd.DataFrame(rows, columns=["baseline rating", "answer", "n", "median", "mean"]))
