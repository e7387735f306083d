"""What an analysis returns. Nothing here is rounded, and every MIC is on the user's scale."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_number
from mic_core.display import Displayed
from mic_core.intervals import Estimate, with_interval
from mic_core.mic import primary
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.answers import describe_answers
from mic_core.mic.details.regression import Regression
from mic_core.mic.details.reliability import Detectability, detectability
from mic_core.mic.details.triangulation import triangulation_frame
from mic_core.mic.details.uses import (
    accuracy_frame,
    difference_between_answers,
    threshold_from,
    thresholds_from,
    uses_frame,
)
from mic_core.mic.evidence import Evidence
from mic_core.mic.findings import Finding, FindingCode
from mic_core.mic.fitting.data import Input
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.methods import METHODS
from mic_core.mic.primary import Doubt
from mic_core.mic.study import Study
from mic_core.mic.totals import TotalsFit
from mic_core.mic.totals.entry import EntryModel
from mic_core.specs.study import StudySpec
from mic_core.types import Batch


@dataclass(frozen=True, eq=False, repr=False)
class Estimates(Displayed):
    """The MIC by several methods, as `adjust_published` returns it.

    Attributes
    ----------
    estimates : dict of Estimate
        By the key of each method whose inputs were given. `to_frame` gives them as a table.
    headline_method : str
        The key of the primary method. `headline` is its estimate.
    sensitivity_methods : tuple of str
        The keys of the methods that allow for error in the anchor, and have a value. If one of those is the primary
        method, the 2017 formula joins the others. `sensitivity` holds their estimates. Report them with the headline.
    plausible_range : tuple of float or None
        The sensitivity analysis if there is no such method: where the MIC lies over the anchor's possible
        reliabilities.
    anchor_reliability : float or None
        The one that the 2022 formula used.
    findings : tuple of Finding
        What a reader should know first. `explain` puts them into words.
    """

    summary: Summary
    direction: str
    estimates: dict[str, Estimate]
    headline_method: str
    sensitivity_methods: tuple[str, ...]
    plausible_range: tuple[float, float] | None
    anchor_reliability: float | None
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        codes = [finding.code.value for finding in self.findings]
        return f"{type(self).__name__}({self.headline_method}={self.headline!r}, findings={codes})"

    @property
    def headline(self) -> Estimate:
        """The primary estimate."""
        return self.estimates[self.headline_method]

    @property
    def sensitivity(self) -> dict[str, Estimate]:
        """The estimates of the sensitivity analysis, by method."""
        return {key: self.estimates[key] for key in self.sensitivity_methods}

    @property
    def proportion(self) -> float:
        """The share of patients in the changed group."""
        return self.summary.proportion

    @property
    def sd_change(self) -> float:
        """The SD of change, or of a state's score."""
        return self.summary.sd_change

    @property
    def correlation(self) -> float:
        """Point-biserial, of the two groups with change signed so that agreement is positive. The formulas use it."""
        return self.summary.correlation

    @property
    def span(self) -> tuple[float, float]:
        """From the lowest to the highest limit of the primary estimate and its sensitivity analysis."""
        return primary.span([self.headline, *self.sensitivity.values(), *map(Estimate, self.plausible_range or ())])

    @property
    def cannot_tell(self) -> Doubt | None:
        """Why the anchor is not adequate, if it is not."""
        return Doubt.WEAK_ANCHOR if self.finding(FindingCode.WEAK_ANCHOR) else None

    @property
    def doubt(self) -> Doubt | None:
        """Why there is no MIC, if there is none."""
        return self.cannot_tell or (Doubt.WRONG_SIGN if self.summary.sign * self.headline.estimate < 0 else None)

    @property
    def has_mic(self) -> bool:
        """Whether the primary estimate may be stated as the MIC: its anchor is adequate, and its sign is right."""
        return self.doubt is None or self.doubt.leaves_a_mic

    def finding(self, code: FindingCode | str) -> Finding | None:
        """The finding with this code, such as ``"weak_anchor"``, if it applies."""
        return next((finding for finding in self.findings if finding.code == code), None)

    def to_frame(self) -> pd.DataFrame:
        """A row for each method whose inputs were given: estimate, low and high. NaN where the data give none."""
        rows = {key: asdict(self.estimates[key]) for key in METHODS if key in self.estimates}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")


@dataclass(frozen=True)
class ModelBased:
    """What the model of the total scores finds. A state has no present-state bias."""

    mic: Estimate
    anchor_reliability: Estimate
    present_state_bias: Estimate
    problem: str | None
    """Why there is no estimate, if there is none."""
    admitted: float = 1.0
    """The estimated share of patients that an entry rule admits. It is 1 without one."""
    past_limit: int = 0
    """The patients whose baseline lies past that rule's limit. They are left out of this model alone."""


@dataclass(frozen=True)
class Difference:
    """`subgroup` minus `reference`, on the user's scale."""

    subgroup: Any
    reference: Any
    method: str
    """The primary method."""
    headline: Estimate
    """By that method."""
    sensitivity: dict[str, Estimate]
    """By each method of the sensitivity analysis that both subgroups have."""
    adjusted: Estimate
    predictive: Estimate
    at_lowest_reliability: Estimate | None
    """If there is no such method: the same by the 2022 formula, at `lowest_reliability`."""
    lowest_reliability: float
    in_doubt: bool = False
    """Whether either subgroup gives no MIC. Then `headline` is NaN."""


@dataclass(frozen=True, eq=False, repr=False)
class Subgroups:
    """The same analysis in each subgroup, as `compare_subgroups` returns it.

    Attributes
    ----------
    results : dict of MicResult
        By the value of the column `by`, in natural order.
    differences : tuple of Difference
        Each other subgroup minus the reference.
    failures : dict of str
        Why a subgroup has no result.
    without_subgroup : int
        Patients of the whole study with a gap or a left-out value in the column.
    regression : Regression or None
        The predictive model with the subgroups as a covariate: the reference, then those of `differences`.
    """

    by: str
    results: dict[Any, "MicResult"]
    failures: dict[Any, str]
    without_subgroup: int
    differences: tuple[Difference, ...]
    regression: Regression | None

    def __repr__(self) -> str:
        return f"Subgroups(by={self.by!r}, sizes={ {name: part.n for name, part in self.results.items()} })"


@dataclass(frozen=True, eq=False, repr=False)
class MicResult(Estimates):
    """The MIC of one study, or its threshold for a state. It has the attributes of `Estimates`, and these.

    Attributes
    ----------
    spec : StudySpec
        Every choice behind it, for `save_specs` and `run`.
    n : int
        The patients analysed. ``study.flow`` counts the other rows.
    draws : dict of ndarray
        Each method's estimate in every resample.
    triangulation : DataFrame
        Every estimate side by side.
    threshold : float
        The one for counting responders. `accuracy_at` judges it, or any other.
    uses : DataFrame
        The thresholds for counting responders, judging one patient and comparing two groups.
    by_answer : DataFrame
        The mean and the centiles of change, for each answer to the anchor.
    model_based : ModelBased or None
        The anchor's reliability and present-state bias, from the total scores.
    detectability : Detectability or None
        The smallest detectable change, if the score's reliability is known.
    latent : LatentResult or None
        The item-level analysis, if it ran.
    subgroups : Subgroups or None
        If the spec asks for them.
    """

    evidence: Evidence
    subgroups: Subgroups | None = None

    def __repr__(self) -> str:
        return super().__repr__().replace("(", f"(n={self.n}, ", 1)

    @property
    def study(self) -> Study:
        """The patients who were analysed."""
        return self.evidence.study

    @property
    def spec(self) -> StudySpec:
        """Every choice behind this result."""
        return self.study.spec

    @property
    def n(self) -> int:
        """The number of patients who were analysed."""
        return self.study.n

    @property
    def latent(self) -> LatentResult | None:
        """The item-level analysis, if it ran."""
        return self.evidence.latent

    @property
    def score_reliability(self) -> float | None:
        """The stated one, or Cronbach's alpha."""
        return self.evidence.score_reliability

    @property
    def auc(self) -> float:
        """The area under the ROC curve."""
        return float(self.evidence.point["auc"][0])

    @cached_property
    def draws(self) -> Batch:
        """Each method's estimate in every resample."""
        return {key: draws for key in self.estimates if (draws := self.evidence.draws(key)) is not None}

    @cached_property
    def model_based(self) -> ModelBased | None:
        """What the model of the total scores finds, if there are scores to fit it to."""
        if (model := self.evidence.model) is None:
            return None
        reliability, bias = (
            with_interval(getattr(model, key, np.nan), model.draws.get(key), self.spec.confidence_level)
            for key in ("anchor_reliability", "present_state_bias")
        )
        admitted = self.entry.admitted if self.entry else 1.0
        past_limit = self.evidence.entry_rule.past_limit if self.entry and self.evidence.entry_rule else 0
        return ModelBased(self.estimates["model_based"], reliability, bias, model.problem, admitted, past_limit)

    @property
    def entry(self) -> EntryModel | None:
        """The model of the entry rule, if the model-based MIC allows for one."""
        return self.evidence.model.entry if isinstance(self.evidence.model, TotalsFit) else None

    @property
    def anchor_correlation(self) -> Estimate:
        """Spearman's, of all the anchor's ordered answers with the change. It says whether the anchor is adequate."""
        return self.evidence.anchor_correlation

    @cached_property
    def detectability(self) -> Detectability | None:
        """The smallest detectable change, if the score's reliability is known."""
        visits, reliability = self.study.scores.visits, self.score_reliability
        if not reliability or visits is None or not {Input.CHANGE, Input.SCORES} <= self.evidence.inputs:
            return None
        sd = self.entry.unselected_sd if self.entry else visits[:, 0].std(ddof=1)
        mic = self.spec.sign * self.headline.estimate if self.has_mic else np.nan
        return detectability(sd, self.study.oriented, mic, reliability)

    @cached_property
    def triangulation(self) -> pd.DataFrame:
        """Every estimate that the inputs allow, side by side: its kind, estimate, low and high.

        The rows are the methods of `estimates`, the ``minimal_median``, the difference ``between_groups``, and the
        figures that use no anchor: ``sd_0.2``, ``sd_0.3``, ``sd_0.5``, ``sem`` and ``sdc``. Those last are sizes.
        """
        return triangulation_frame(self.evidence, self.estimates, self.detectability)

    @cached_property
    def uses(self) -> pd.DataFrame:
        """Which number serves which use, with its interval. A row is NaN if what it needs is missing.

        ``responders`` is the user's own threshold, or else the first change that the scale can record at or beyond the
        primary estimate. ``one_patient`` is the first at or beyond both that and the smallest detectable change.
        ``between_groups`` is the mean change of the answer next to "no change" minus that of "no change".
        """
        responders = between = Estimate(np.nan)
        if self.doubt is None:
            typed = self.spec.threshold
            responders = threshold_from(self.headline, self.study) if typed is None else Estimate(typed)
        difference = difference_between_answers(self.study)
        if not self.cannot_tell and self.spec.sign * difference.estimate > 0:
            between = difference
        smallest = self.detectability.smallest if self.detectability else np.nan
        return uses_frame(self.study, responders, smallest, between)

    @property
    def threshold(self) -> float:
        """The threshold for responders, as follow-up minus baseline. NaN if `doubt` says why there is none."""
        return float(self.uses.at["responders", "value"])

    @cached_property
    def sensitivity_thresholds(self) -> list[float]:
        """The thresholds that the sensitivity analysis would give, from the smallest. None has the wrong sign."""
        if not self.has_mic:
            return []
        values = self.plausible_range or [estimate.estimate for estimate in self.sensitivity.values()]
        return thresholds_from(values, self.study)

    def accuracy_at(self, threshold: float) -> pd.DataFrame:
        """How well a threshold tells the anchor's two groups apart.

        Parameters
        ----------
        threshold : float
            Follow-up minus baseline, so that a fall is negative. For a state it is a score.

        Returns
        -------
        DataFrame
            The rows ``sensitivity`` and ``specificity``, each with its estimate and Wilson's limits, low and high.
        """
        return accuracy_frame(self.study, check_number(threshold, "threshold"))

    @cached_property
    def by_answer(self) -> pd.DataFrame:
        """The change, or the score of a state, for each answer to the anchor, from the most changed.

        The columns are n, mean, the centiles p10, p25, p50, p75 and p90, sd, the mean's limits mean_low and mean_high,
        the proportion who `reach` the threshold for responders, and the answer's `group`.
        """
        return describe_answers(self.study, self.threshold)

    @property
    def cannot_tell(self) -> Doubt | None:
        """Why the anchor is not adequate, if it is not: one of its groups is too small, or it is weak."""
        if min(self.study.changed.sum(), (~self.study.changed).sum()) < SMALLEST_GROUP:
            return Doubt.TOO_FEW
        return super().cannot_tell

    @cached_property
    def doubt(self) -> Doubt | None:
        """Why there is no MIC, or no threshold for responders. None otherwise."""
        if self.spec.is_state:
            return self.cannot_tell
        if no_mic := super().doubt:
            return no_mic
        return primary.why_no_threshold(self.headline) if self.spec.threshold is None else None
