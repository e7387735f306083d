"""Who reaches a threshold, and how the arms compare at every other threshold."""

import numpy as np
import pandas as pd

from mic_core.specs.trial import TrialSpec
from mic_core.trial.patients import TrialPatients
from mic_core.trial.shares import difference, favoured
from mic_core.types import Array

_CURVE_POINTS = 400


class Ranking:
    """Each arm's changes in order, so that the responders at any threshold can be counted at once."""

    def __init__(self, patients: TrialPatients, spec: TrialSpec) -> None:
        self._patients, self._spec = patients, spec
        self._oriented = spec.sign * patients.scores.value
        self.scored = ~np.isnan(self._oriented) & (patients.arm >= 0)
        self._sorted = [
            np.sort(self._oriented[self.scored & (patients.arm == arm)]) for arm in range(len(patients.arms))
        ]
        self._values = spec.sign * np.unique(self._oriented[self.scored])

    def reached(self) -> Array:
        """The rows at the spec's threshold or beyond."""
        return self.scored & self._patients.scores.reach(self._spec.threshold, self._spec.sign)

    def compare(self, thresholds: Array) -> pd.DataFrame:
        """A row for each arm and threshold: the share who respond, and its difference from the reference's."""
        bars = [self._patients.scores.bar(threshold, self._spec.sign) for threshold in thresholds.tolist()]
        sizes = [np.array(len(values)) for values in self._sorted]
        counts = [len(values) - np.searchsorted(values, bars) for values in self._sorted]
        parts = []
        for place, (count, n) in enumerate(zip(counts, sizes, strict=True)):
            gap = difference(count, n, counts[0], sizes[0], self._spec.confidence_level) if place else {}
            parts.append(pd.DataFrame({"threshold": thresholds, "share": count / (n or np.nan), **gap}))
        frame = pd.concat(parts, keys=self._patients.index).droplevel(1)
        return frame.reindex(columns=["threshold", "share", "difference", "low", "high"])

    def curve(self) -> pd.DataFrame:
        """`compare` at the threshold and at every observed value, or at evenly spaced ranks if there are many."""
        places = np.linspace(0, len(self._values) - 1, min(len(self._values), _CURVE_POINTS)).round().astype(int)
        return self.compare(np.unique([*self._values[places], self._spec.threshold, *self._spec.threshold_interval]))

    def across_interval(self) -> pd.DataFrame:
        """A row per other arm, if the threshold has an interval: the least and most that the difference is within it.

        `steady` says whether the difference's own interval lies on the same side of 0, or holds 0, throughout.
        """
        columns, rows = ["least", "most", "steady"], {}
        if ends := self._spec.threshold_interval:
            inside = self._values[(self._values > ends[0]) & (self._values < ends[1])]
            for arm, part in self.compare(np.append(inside, ends)).dropna().groupby(level=0, sort=False):
                rows[arm] = (part["difference"].min(), part["difference"].max(), favoured(part).nunique() == 1)
        return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="arm", dtype=object), columns)
