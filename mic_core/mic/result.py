"""What an analysis returns. Nothing here is rounded, and every MIC is on the user's scale."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from mic_core.mic.bootstrap import Estimate, Resampling
from mic_core.mic.counts import Counts
from mic_core.mic.estimators import METHODS, Batch, reliability_adjusted
from mic_core.mic.findings import Finding
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.model_based import ModelBased
from mic_core.mic.reliability import Detectability
from mic_core.mic.study import Study
from mic_core.mic.summary import Summary
from mic_core.types import Array


def headline_method(estimates: dict[str, Estimate]) -> str:
    """The best published method that has an estimate."""
    preferred = ("reliability_adjusted", "adjusted")
    return next((key for key in preferred if key in estimates and np.isfinite(estimates[key].estimate)), "roc")


@dataclass(frozen=True, eq=False)
class Estimates:
    summary: Summary
    estimates: dict[str, Estimate]
    anchor_reliability: float | None
    findings: tuple[Finding, ...]

    @property
    def headline_method(self) -> str:
        return headline_method(self.estimates)

    @property
    def headline(self) -> Estimate:
        return self.estimates[self.headline_method]

    @property
    def plausible_range(self) -> tuple[float, float] | None:
        """What the 2022 formula spans while the anchor's reliability is unknown."""
        return self.summary.plausible_range if self.headline_method == "adjusted" else None

    @property
    def proportion(self) -> float:
        return self.summary.proportion

    @property
    def sd_change(self) -> float:
        return self.summary.sd_change

    @property
    def correlation(self) -> float:
        return self.summary.correlation

    def to_frame(self) -> pd.DataFrame:
        """A row for each method whose inputs were given. It is NaN where the data do not define it."""
        rows = {key: asdict(self.estimates[key]) for key in METHODS if key in self.estimates}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")


@dataclass(frozen=True, eq=False)
class MicResult(Estimates):
    study: Study
    resampling: Resampling
    counts: Counts
    """Of the oriented change."""
    draws: Batch
    """Each method's estimate in every resample."""
    resampled: Batch
    """The oriented statistics of every resample."""
    slope: float
    """Of the log-odds on oriented change."""
    auc: float
    sensitivity: float
    specificity: float
    """Both at the ROC MIC."""
    roc_ties: tuple[float, ...]
    score_reliability: float | None
    reliability_is_alpha: bool
    detectability: Detectability | None
    model_based: ModelBased | None
    latent: LatentResult | None

    @property
    def n(self) -> int:
        return self.study.n

    def at_reliability(self, anchor_reliability: float) -> tuple[float, Array]:
        """The reliability-adjusted MIC and its resamples, were the anchor this reliable."""
        draws = (
            self.study.sign * reliability_adjusted(self.resampled, anchor_reliability)
            if self.resampled
            else np.empty(0)
        )
        return self.summary.reliability_adjusted(anchor_reliability), draws
