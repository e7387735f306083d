"""What an analysis returns. Nothing here is rounded, and every MIC is on the user's scale."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mic_core.display import Displayed
from mic_core.intervals import Estimate, correlation_interval, with_interval
from mic_core.mic import headline as rule
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.answers import describe_answers
from mic_core.mic.details.regression import Regression
from mic_core.mic.details.reliability import Detectability, detectability
from mic_core.mic.details.uses import no_uses, uses_frame
from mic_core.mic.evidence import Evidence
from mic_core.mic.findings import Finding, FindingCode
from mic_core.mic.fitting.data import Input
from mic_core.mic.headline import Doubt
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.methods import METHODS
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
        The key of the one that leads. `headline` is that estimate.
    plausible_range : tuple of float or None
        While the 2017 formula leads and the anchor's reliability is unknown: where the MIC could lie. Report it.
    anchor_reliability : float or None
        The one that the 2022 formula used.
    findings : tuple of Finding
        What a reader should know first. `explain` puts them into words.
    """

    summary: Summary
    direction: str
    estimates: dict[str, Estimate]
    headline_method: str
    plausible_range: tuple[float, float] | None
    anchor_reliability: float | None
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        codes = [finding.code.value for finding in self.findings]
        return f"{type(self).__name__}({self.headline_method}={self.headline!r}, findings={codes})"

    @property
    def headline(self) -> Estimate:
        """The estimate that leads."""
        return self.estimates[self.headline_method]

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
        """Point-biserial, of the anchor with change signed so that the changed group lies higher."""
        return self.summary.correlation

    @property
    def span(self) -> tuple[float, float] | None:
        """The range that the first sentence gives when it is in doubt. It holds the headline."""
        return self.plausible_range or (None if np.isnan(self.headline.low) else rule.span([self.headline]))

    @property
    def doubt(self) -> Doubt | None:
        """The gravest reason not to give the headline as one number, if there is any."""
        applies = self._doubts()
        return next((doubt for doubt in Doubt if applies.get(doubt)), None)

    def _doubts(self) -> dict[Doubt, bool]:
        return {
            Doubt.WRONG_SIGN: self.summary.sign * self.headline.estimate < 0,
            Doubt.HOLDS_ZERO: self.span is not None and self.span[0] <= 0 <= self.span[1],
            Doubt.WEAK_ANCHOR: self.finding(FindingCode.WEAK_ANCHOR) is not None,
            Doubt.UNKNOWN_ANCHOR: self.plausible_range is not None,
        }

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
    """The best method that has an estimate in both."""
    headline: Estimate
    """By that method."""
    adjusted: Estimate
    """By the 2022 formula if the anchor's reliability is known, and otherwise by the 2017 one."""
    predictive: Estimate
    at_lowest_reliability: Estimate | None
    """If `method` assumes a perfect anchor: the same by the 2022 formula, at `lowest_reliability`."""
    lowest_reliability: float
    in_doubt: bool = False
    """Whether either subgroup cannot tell its MIC. Then `headline` is NaN."""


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
    def default_method(self) -> str:
        """The method that leads unless the user chooses another."""
        return rule.headline_of(self.evidence, None)

    @property
    def compared_method(self) -> str:
        """The method that the 2017 estimate is set against: the leading one, or the default if the 2017 one leads."""
        return self.default_method if self.headline_method == rule.LITERATURE else self.headline_method

    @property
    def anchor_correlation(self) -> Estimate:
        """`correlation`, with Fisher's interval."""
        return correlation_interval(self.correlation, self.n, self.spec.confidence_level)

    @cached_property
    def detectability(self) -> Detectability | None:
        """The smallest detectable change, if the score's reliability is known."""
        visits, reliability = self.study.scores.visits, self.score_reliability
        if not reliability or visits is None or not {Input.CHANGE, Input.SCORES} <= self.evidence.inputs:
            return None
        sd = self.entry.unselected_sd if self.entry else visits[:, 0].std(ddof=1)
        mic = np.nan if self.doubt else self.spec.sign * self.headline.estimate
        return detectability(sd, self.study.oriented, mic, reliability)

    @cached_property
    def uses(self) -> pd.DataFrame:
        """Which number serves which use, with its interval. A row is NaN if what it needs is missing.

        ``responders`` is the first change that the scale can record, at or beyond the MIC, that fewer than half of
        those who report no change reach. If the MIC is in doubt, the median change of the answer next to "no change"
        takes its place. ``one_patient`` is the first at or beyond both that and the smallest detectable change.
        ``between_groups`` is the mean change of the answer next to "no change" minus that of "no change".
        """
        if self.cannot_tell:
            return no_uses()
        smallest = self.detectability.smallest if self.detectability else np.nan
        return uses_frame(self.study, None if self.doubt else self.headline, smallest)

    @cached_property
    def by_answer(self) -> pd.DataFrame:
        """The change, or the score of a state, for each answer to the anchor, from the most changed.

        The columns are n, mean, the centiles p10, p25, p50, p75 and p90, sd, the mean's limits mean_low and mean_high,
        the proportion who `reach` the threshold for responders, and the answer's `group`.
        """
        return describe_answers(self.study, self.uses.at["responders", "value"])

    @property
    def cannot_tell(self) -> Doubt | None:
        """Why the study supports no threshold for any use: its anchor is unrelated or weak, or a group is too small."""
        if self._doubts()[Doubt.UNRELATED]:
            return Doubt.UNRELATED
        if min(self.study.changed.sum(), (~self.study.changed).sum()) < SMALLEST_GROUP:
            return Doubt.TOO_FEW
        return Doubt.WEAK_ANCHOR if self.finding(FindingCode.WEAK_ANCHOR) else None

    @property
    def span(self) -> tuple[float, float] | None:
        """As in `Estimates`. A method that the user chose stands on its own interval, if there are both scores."""
        if self.spec.lead == self.headline_method and self.spec.change is None:
            return None if np.isnan(self.headline.low) else rule.span([self.headline])
        return super().span

    def _doubts(self) -> dict[Doubt, bool]:
        doubts, spec, value = super()._doubts(), self.spec, self.study.scores.value
        estimate = self.headline.estimate
        if spec.is_state:
            doubts |= {Doubt.WRONG_SIGN: False, Doubt.HOLDS_ZERO: False}
            off_scale = not value.min() <= estimate <= value.max()
        else:
            off_scale = spec.sign * estimate > self.study.oriented.max()
        return doubts | {
            Doubt.UNRELATED: self.anchor_correlation.low <= 0 and not (self.summary.separated and self.correlation > 0),
            Doubt.OFF_SCALE: off_scale,
            Doubt.SEPARATED: self.summary.separated,
            Doubt.TOO_FEW: not METHODS[self.headline_method].interval_holds(self.evidence),
            Doubt.ONLY_CHANGE: spec.change is not None,
            Doubt.UNKNOWN_ANCHOR: doubts[Doubt.UNKNOWN_ANCHOR] and spec.lead != self.headline_method,
        }
