"""The tables of an analysis, rounded for reading."""

from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import plain, quoted
from mic_core.intervals import Estimate
from mic_core.mic.details.cuts import Cut
from mic_core.mic.details.regression import Regression
from mic_core.mic.details.reliability import Detectability
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.result import Estimates, MicResult
from mic_core.mic.totals.model import LARGEST_WEIGHT
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.sentences import group_answers, patients_left_out, patients_received, rows_left_out
from mic_core.reports.mic.summary import short_answer, short_sensitivity
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, Scale, fixed, percent
from mic_core.specs.study import StudySpec
from mic_core.tables.cells import is_number

_COLUMNS = {"baseline": "Baseline", "follow_up": "Follow-up", "score": "Score", "change": "Change"}
_ROWS = {"mean": "Mean", "sd": "SD", "missing": "Missing scores", "floor": "At the floor", "ceiling": "At the ceiling"}
_CELLS = {f"{key}_{visit}": (row, column) for key, row in _ROWS.items() for visit, column in _COLUMNS.items()} | {
    "effect_size": ("Effect size: mean change / baseline SD", "Change"),
    "srm": ("Standardised response mean: mean change / its SD", "Change"),
}


_TOTALS = "The total scores"
_MODEL_LIMITS = {"anchor_reliability": (1.0,), "present_state_bias": (1 - LARGEST_WEIGHT, 1.0)}


def estimates_table(result: Estimates) -> pd.DataFrame:
    """For a published MIC: each method's estimate, with a note on what it is."""
    terms = Terms.of(result)
    rows = [
        (PRESENTATION[key].name, terms.scale(estimate.estimate), PRESENTATION[key].note)
        for key, estimate in result.estimates.items()
    ]
    return pd.DataFrame(rows, columns=["Method", "Estimate", "What it is"])


def score_table(result: MicResult, statistics: dict[str, float]) -> pd.DataFrame:
    terms = Terms.of(result)
    points = Scale.of(statistics.get("sd_baseline") or 1) if terms.is_percent else terms.scale

    def shown(key: str, value: float) -> str:
        if key.startswith(("floor", "ceiling")):
            return percent(value, 1)
        if key.endswith("change"):
            return terms.scale(value) + ("%" if terms.is_percent else "")
        if key.startswith("missing"):
            return f"{value:,}"
        return fixed(value) if key in ("effect_size", "srm") else points(value)

    columns: dict[str, dict[str, str]] = {}
    for key, value in statistics.items():
        row, column = _CELLS[key]
        columns.setdefault(column, {})[row] = shown(key, value)
    return pd.DataFrame(columns).fillna("").rename_axis("Statistic").reset_index()


def anchor_table(result: MicResult, statistics: dict[str, Estimate]) -> pd.DataFrame:
    terms = Terms.of(result)
    names = _correlation_names(terms) | {
        "auc": "Area under the ROC curve (AUC)",
        "proportion": f"Proportion {terms.groups[0].lower()}",
        "log_odds": "Its log-odds",
        "correlation": f"Point-biserial correlation of the two groups with the {terms.change}, for the formulas",
    }
    rows = [(names[key], fixed(e.estimate), Scale().span(e.low, e.high)) for key, e in statistics.items()]
    return pd.DataFrame(rows, columns=["Statistic", "Value", terms.interval])


def _correlation_names(terms: Terms) -> dict[str, str]:
    scores = {"spearman": terms.change, "spearman_baseline": "baseline score", "spearman_follow_up": "follow-up score"}
    return {key: f"Rank correlation of the anchor with the {score}" for key, score in scores.items()}


def credibility_table(result: MicResult, statistics: dict[str, Estimate], *, is_whole: bool) -> pd.DataFrame:
    """The facts that a reviewer needs to judge the estimate by the criteria of Devji 2020.

    Unless it `is_whole`, it lacks those that the text of a manuscript gives.
    """
    terms = Terms.of(result)
    rows = _facts_of_the_design(result) if is_whole else {}
    for key, name in (_correlation_names(terms) | {"auc": "Area under the ROC curve"}).items():
        if key in statistics and (is_whole or key != "spearman"):
            rows[name] = Scale().with_interval(statistics[key])
    if (width := (result.headline.high - result.headline.low) / 2) > 0 and result.has_mic and is_whole:
        share = percent(width / abs(result.headline.estimate or np.nan))
        relative = "" if terms.is_state else f", or {share} of the estimate"
        rows[f"Half the width of the primary estimate's {terms.interval}"] = f"± {terms.amount(width)}{relative}"
    return pd.DataFrame(rows.items(), columns=["Criterion", "In this study"])


def _facts_of_the_design(result: MicResult) -> dict[str, str]:
    spec, terms, unstated = result.spec, Terms.of(result), "Not stated"
    changed, unchanged = group_answers(result)
    rows = {
        "The anchor's question": quoted(spec.anchor_wording, None) if spec.anchor_wording else unstated,
        "Who answered it": quoted(spec.anchor_respondent) if spec.anchor_respondent else unstated,
        "Time between the visits": _time_between(spec) or unstated,
        f"Counted as {terms.groups[0].lower()}": f"{changed} (n = {result.study.changed.sum():,})",
        "Compared with": f"{unchanged} (n = {(~result.study.changed).sum():,})",
    }
    if spec.is_state:
        del rows["Time between the visits"]
    return rows


def _time_between(spec: StudySpec) -> str:
    """The user's own words, or else the visits if both have a name."""
    if spec.time_between:
        return quoted(spec.time_between)
    names = [spec.visit_names.get(plain(visit)) for visit in spec.visits]
    return f"From {' to '.join(map(quoted, names))}" if len(names) == 2 and all(names) else ""


def cuts_table(result: MicResult, cuts: list[Cut]) -> pd.DataFrame:
    terms, rows = Terms.of(result), []
    for cut in cuts:
        name = _from_to(terms, cut.changed) + (" (as analysed)" if cut.is_chosen else "")
        if (part := cut.result) is None:
            rows.append((name, NOTHING, "none", NOTHING))
        else:
            estimates = short_answer(part, terms.scale), short_sensitivity(part, terms.scale)
            rows.append((name, percent(part.proportion), *estimates))
    columns = [f"Counts as {terms.groups[0].lower()}", "Proportion", "Primary estimate", "Sensitivity analysis"]
    return pd.DataFrame(rows, columns=columns)


def _from_to(terms: Terms, answers: list[Any]) -> str:
    ends = [answers[0], answers[-1]]
    return " to ".join(dict.fromkeys(map(terms.answer, sorted(ends) if all(map(is_number, ends)) else ends)))


def flow_counts(result: MicResult) -> pd.DataFrame:
    """From the rows of the file to the patients who were analysed."""
    flow, rows = result.study.flow, []
    if dropped := rows_left_out(result):
        rows += [("Rows in the file", flow.received), *((f"Rows {reason}", count) for reason, count in dropped)]
    rows.append(("Patients", patients_received(result)))
    rows += [(f"Patients {reason}", count) for reason, count in patients_left_out(result)]
    return pd.DataFrame([*rows, ("Patients analysed", result.n)], columns=["Step", "Count"])


def regression_table(regression: Regression, names: list[str]) -> pd.DataFrame:
    """`names` are those of the subgroups after the reference."""
    scales = {term: Scale.of(regression.coefficients.loc[(0, term), "se"] * 10) for term in ("intercept", "slope")}
    rows = []
    for (group, term), row in regression.coefficients.iterrows():
        name, scale = term.capitalize() + (f", difference for {names[group - 1]}" if group else ""), scales[term]
        rows.append((name, scale(row["estimate"]), scale(row["se"]), scale.span(row["low"], row["high"])))
    return pd.DataFrame(rows, columns=["Term", "Coefficient", "SE", "CI"])


def detectability_table(detectable: Detectability) -> pd.DataFrame:
    rows = [
        ("Important and reliable", percent(detectable.both)),
        ("Important, but within measurement error", percent(detectable.important_only)),
        ("Reliable, but not important", percent(detectable.reliable_only)),
        ("Neither", percent(detectable.neither)),
    ]
    return pd.DataFrame(rows, columns=["Change", "Proportion of patients"])


def anchor_quality(result: MicResult) -> dict[str, dict[str, Estimate]]:
    """The anchor's reliability and present-state bias, by each model that gives them."""
    keys, quality = ("anchor_reliability", "present_state_bias")[: 1 if result.spec.is_state else 2], {}
    if result.latent:
        frame = result.latent.to_frame()
        quality["The items"] = {key: Estimate(*frame.loc[key]) for key in keys}
    if (model := result.model_based) and not model.problem:
        quality[_TOTALS] = {key: getattr(model, key) for key in keys}
    return quality


def anchor_quality_table(quality: dict[str, dict[str, Estimate]]) -> pd.DataFrame:
    """A figure that the model of the totals had to hold at a limit is no estimate."""

    def shown(source: str, key: str, estimate: Estimate) -> str:
        if source == _TOTALS and np.isclose(estimate.estimate, _MODEL_LIMITS[key]).any():
            return f"Not estimated: at the model's limit of {fixed(estimate.estimate)}"
        return Scale().with_interval(estimate)

    rows = [(source, *(shown(source, *entry) for entry in values.items())) for source, values in quality.items()]
    return pd.DataFrame(rows, columns=["Estimated from", "Anchor reliability", "Present-state bias"][: len(rows[0])])


def loadings_table(latent: LatentResult) -> pd.DataFrame:
    spec, rows = latent.spec, []
    for first, second, values in zip(spec.baseline, spec.follow_up, latent.loadings.to_numpy(), strict=True):
        reversed_ = ", reversed" if {first, second} & set(spec.reverse) else ""
        rows.append((quoted(first) + reversed_, quoted(second), *map(fixed, values)))
    return pd.DataFrame(rows, columns=["Baseline item", "Follow-up item", "Baseline loading", "Follow-up loading"])
