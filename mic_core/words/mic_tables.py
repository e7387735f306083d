"""The tables of an MIC analysis: rounded for reading, and unrounded for download."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import listed, plain, quoted
from mic_core.mic.bootstrap import Estimate
from mic_core.mic.descriptives import by_answer, describe
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.regression import Regression
from mic_core.mic.result import Estimates, MicResult
from mic_core.mic.subgroups import Subgroups
from mic_core.tables.table import Table
from mic_core.words import mic as words
from mic_core.words.names import METHOD_NAMES, METHOD_NOTES
from mic_core.words.numbers import NOTHING, Scale, fixed, percent


@dataclass(frozen=True, eq=False)
class Analysis:
    """All that the page shows and the report prints."""

    table: Table
    result: MicResult
    subgroups: Subgroups | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    """The options that the file was read with."""
    reshaping: dict[str, Any] = field(default_factory=dict)

    @property
    def labels(self) -> words.Labels:
        return self.table.value_labels.get(self.result.study.anchoring.anchor, {})

    @property
    def subgroup_labels(self) -> words.Labels:
        """A bare code is followed by its column's name."""
        if self.subgroups is None:
            return {}
        by, names = self.subgroups.by, [*self.subgroups.results, *self.subgroups.failures]
        return {name: f"({by})" for name in names if len(plain(name)) < 3} | self.table.value_labels.get(by, {})

    @property
    def parts(self) -> list[tuple[str, MicResult]]:
        """The whole study, then each subgroup."""
        found = self.subgroups.results.items() if self.subgroups else ()
        named = [(quoted(words.answer_name(name, self.subgroup_labels)), part) for name, part in found]
        return [("All patients", self.result), *named]


def estimates_table(result: Estimates) -> pd.DataFrame:
    scale, frame = Scale.of(result.sd_change), result.to_frame()
    table = {
        "Method": [METHOD_NAMES[key] for key in frame.index],
        "MIC": ["none" if np.isnan(value) else scale(value) for value in frame["estimate"]],
    }
    if isinstance(result, MicResult) and result.draws:
        table[words.interval_name(result)] = [scale.span(row.low, row.high) for row in frame.itertuples()]
    return pd.DataFrame(table | {"What it is": [METHOD_NOTES[key] for key in frame.index]})


_STATISTICS = {
    "n": "Patients",
    "mean_baseline": "Mean baseline score",
    "sd_baseline": "SD of baseline score",
    "mean_change": "Mean change",
    "sd_change": "SD of change",
    "correlation": "Correlation of anchor with change",
    "proportion": "Proportion changed",
    "log_odds": "Log-odds of having changed",
    "auc": "Area under the ROC curve (AUC)",
    "sensitivity": "Sensitivity at the ROC MIC",
    "specificity": "Specificity at the ROC MIC",
}


def statistics_table(analysis: Analysis) -> pd.DataFrame:
    """Laid out as Table 5 of Terluin 2017."""
    scale = Scale.of(analysis.result.sd_change)

    def shown(key: str, value: float) -> str:
        return f"{value:,}" if key == "n" else scale(value) if key.startswith(("mean", "sd")) else fixed(value)

    columns = {name: {_STATISTICS[k]: shown(k, v) for k, v in describe(part).items()} for name, part in analysis.parts}
    return pd.DataFrame(columns).rename_axis("Statistic").reset_index()


def subgroup_table(analysis: Analysis) -> pd.DataFrame:
    scale = Scale.of(analysis.result.sd_change)
    columns = {
        name: {"Patients": f"{part.n:,}", "Proportion changed": fixed(part.proportion)}
        | {METHOD_NAMES[key]: scale.with_interval(part.estimates[key]) for key in part.to_frame().index}
        for name, part in analysis.parts[1:]
    }
    return pd.DataFrame(columns).fillna(NOTHING).rename_axis("").reset_index()


def answers_table(analysis: Analysis) -> pd.DataFrame:
    study, scale = analysis.result.study, Scale.of(analysis.result.sd_change)
    names = words.group_names(study.anchoring.direction)
    rows = [
        (
            quoted(words.answer_name(row.answer, analysis.labels)),
            names[not row.changed],
            f"{row.n:,}",
            scale(row.mean),
            scale(row.sd),
        )
        for row in by_answer(study).itertuples()
    ]
    return pd.DataFrame(rows, columns=["Answer", "Group", "Patients", "Mean change", "SD of change"])


def flow_table(analysis: Analysis) -> pd.DataFrame:
    study = analysis.result.study
    rows = [(f"Not used: {reason}", count) for reason, count in words.flow_rows(study, analysis.labels)]
    return pd.DataFrame([("Received", study.flow.received), *rows, ("Used", study.n)], columns=["Rows", "Count"])


def regression_table(regression: Regression, names: list[str]) -> pd.DataFrame:
    """`names` are those of the subgroups after the first."""
    scales = {term: Scale.of(regression.coefficients.loc[(0, term), "se"] * 10) for term in ("intercept", "slope")}
    rows = []
    for (group, term), row in regression.coefficients.iterrows():
        name = "Intercept" if term == "intercept" else "Slope per point of change"
        name += f", difference for {names[group - 1]}" if group else ""
        rows.append(
            (name, scales[term](row["estimate"]), scales[term](row["se"]), scales[term].span(row["low"], row["high"]))
        )
    return pd.DataFrame(rows, columns=["Term", "Coefficient", "SE", "Interval"])


def covariate_model(analysis: Analysis) -> tuple[str, pd.DataFrame] | None:
    subgroups = analysis.subgroups
    if subgroups is None or subgroups.regression is None:
        return None
    reference, *names = (
        quoted(words.answer_name(name, analysis.subgroup_labels))
        for name in (subgroups.differences[0].reference, *(found.subgroup for found in subgroups.differences))
    )
    scale, p = Scale.of(analysis.result.sd_change), subgroups.regression.p_value
    gaps = listed(
        f"{scale.with_interval(d.predictive)} for {n}" for d, n in zip(subgroups.differences, names, strict=True)
    )
    sentence = (
        f"The predictive model with {quoted(subgroups.by)} as a covariate, against {reference}: "
        f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'} for all subgroup terms together. The unadjusted predictive "
        f"MIC differs by {gaps}. The test and that difference also reflect unequal proportions changed, so judge by "
        "the adjusted MICs."
    )
    return sentence, regression_table(subgroups.regression, names)


def detectability_table(result: MicResult) -> pd.DataFrame:
    found = result.detectability
    shares = [] if found is None else [found.both, found.important_only, found.reliable_only, found.neither]
    names = [
        "Important and reliable",
        "Important, but within measurement error",
        "Reliable, but not important",
        "Neither",
    ]
    return pd.DataFrame(zip(names, map(percent, shares), strict=False), columns=["Change", "Share of patients"])


def anchor_quality(result: MicResult) -> dict[str, dict[str, Estimate]]:
    """The anchor's reliability and present-state bias, by each model that gives them."""
    found = {}
    if result.latent:
        frame = result.latent.to_frame()
        found["Item-level models"] = {
            key: Estimate(*frame.loc[key]) for key in ("anchor_reliability", "present_state_bias")
        }
    if (model := result.model_based) and not model.problem:
        found[METHOD_NAMES["model_based"]] = {
            "anchor_reliability": model.anchor_reliability,
            "present_state_bias": model.present_state_bias,
        }
    return found


def anchor_quality_table(result: MicResult) -> pd.DataFrame:
    shown: Callable[[Estimate], str] = Scale().with_interval
    rows = [(source, *map(shown, values.values())) for source, values in anchor_quality(result).items()]
    return pd.DataFrame(rows, columns=["Source", "Anchor reliability", "Present-state bias"])


def loadings_table(latent: LatentResult) -> pd.DataFrame:
    scoring = latent.study.scoring
    rows = [
        (
            quoted(first) + (", reversed" if {first, second} & set(scoring.reverse) else ""),
            quoted(second),
            *map(fixed, values),
        )
        for first, second, values in zip(scoring.baseline, scoring.follow_up, latent.loadings.to_numpy(), strict=True)
    ]
    return pd.DataFrame(rows, columns=["Baseline item", "Follow-up item", "Baseline loading", "Follow-up loading"])


def item_fit(latent: LatentResult) -> str:
    worst = max(latent.srmr, latent.srmr_invariant)
    merged = "; ".join(
        f"{quoted(name)}: {', '.join(' with '.join(map(plain, group)) for group in groups)}"
        for name, groups in latent.merged.items()
    )
    return (
        f"The models use the {latent.n:,} patients who answered every item. SRMR is {fixed(latent.srmr, 3)} without "
        f"constraints and {fixed(latent.srmr_invariant, 3)} with them. "
        + (
            "Under 0.08 is usually taken as good fit. "
            if worst < 0.08
            else "Over 0.08, the fit is poor: trust them less. "
        )
        + f"The latent MIC is {fixed(latent.latent_mic)} baseline SDs of the trait. "
        + (f"Rare answers were merged at both visits. {merged}." if merged else "No categories had to be merged.")
    )


def results_frame(analysis: Analysis) -> pd.DataFrame:
    """Every estimate of every subgroup, unrounded."""
    rows = []
    for name, part in analysis.parts:
        for key in part.to_frame().index:
            span = part.plausible_range if key == part.headline_method else None
            rows.append(
                {"patients": name.strip("“”"), "method": key, "name": METHOD_NAMES[key], **asdict(part.estimates[key])}
                | {"headline": key == part.headline_method}
                | dict(zip(("range_low", "range_high"), span or (np.nan, np.nan), strict=True))
                | describe(part)
            )
    return pd.DataFrame(rows)
