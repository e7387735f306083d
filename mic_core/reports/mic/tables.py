"""The tables of an analysis, rounded for reading."""

from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import plain, quoted
from mic_core.intervals import Estimate
from mic_core.mic.details.cuts import Cut
from mic_core.mic.details.regression import Regression
from mic_core.mic.details.reliability import Detectability
from mic_core.mic.headline import LITERATURE
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.presentation import PRESENTATION, repeats_description, thresholds_of
from mic_core.reports.mic.sentences import group_answers, patients_left_out, patients_received, rows_left_out
from mic_core.reports.mic.summary import short_answer
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, Scale, capital, fixed, percent
from mic_core.reports.small_groups import withheld_methods
from mic_core.specs.study import StudySpec
from mic_core.tables.cells import is_number

_REPEATS = "The same patients, since one answer counts. A MIC only if it means a little change."
_VISITS = {"baseline": " at baseline", "follow_up": " at follow-up", "score": ""}
_COLUMNS = {"baseline": "Baseline", "follow_up": "Follow-up", "score": "Score", "change": "Change"}
_ROWS = {"mean": "Mean", "sd": "SD", "missing": "Missing scores", "floor": "At the floor", "ceiling": "At the ceiling"}
_CELLS = {f"{key}_{visit}": (row, column) for key, row in _ROWS.items() for visit, column in _COLUMNS.items()} | {
    "half_sd": ("Half an SD", "Baseline"),
    "sem": ("Standard error of measurement (SEM)", "Baseline"),
    "sdc": ("Smallest detectable change", "Change"),
    "effect_size": ("Effect size: mean change / baseline SD", "Change"),
    "srm": ("Standardised response mean: mean change / its SD", "Change"),
}


def estimates_table(result: Estimates, *, in_full: bool = True) -> pd.DataFrame:
    """Unless `in_full`, it leaves out the two mean changes, and the notes on what each method is."""
    terms, frame = Terms.of(result), result.to_frame()
    if not in_full:
        frame = frame.loc[[key for key in frame.index if key in thresholds_of(result) or key == LITERATURE]]
    withheld = withheld_methods(result) if isinstance(result, MicResult) else []
    cells = frame["estimate"].map(terms.scale).mask(frame["estimate"].isna(), "none")
    table = {
        "Method": [PRESENTATION[key].name for key in frame.index],
        "Estimate": [NOTHING if key in withheld else cell for key, cell in cells.items()],
    }
    if frame["low"].notna().any():
        table[terms.interval] = [terms.scale.span(row.low, row.high) for row in frame.itertuples()]
    notes = [_REPEATS if repeats_description(result, key) else PRESENTATION[key].note for key in frame.index]
    return pd.DataFrame(table | {"What it is": notes} if in_full else table)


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
    at = f"at the primary estimate, {terms.scale(result.headline.estimate)}"
    names = {
        "proportion": f"Proportion {terms.groups[0].lower()}",
        "log_odds": "Its log-odds",
        "correlation": f"Two groups with the {terms.change} (point-biserial)",
        "auc": "Area under the ROC curve (AUC)",
        "sensitivity": f"Sensitivity {at}",
        "specificity": f"Specificity {at}",
        "spearman_change": "All answers with the change (Spearman)",
        **{f"spearman_{visit}": f"All answers with the score{when} (Spearman)" for visit, when in _VISITS.items()},
    }
    rows = [(names[key], fixed(e.estimate), Scale().span(e.low, e.high)) for key, e in statistics.items()]
    return pd.DataFrame(rows, columns=["Statistic", "Value", terms.interval])


def credibility_table(result: MicResult, statistics: dict[str, Estimate]) -> pd.DataFrame:
    """The facts that a reviewer needs to judge the estimate by the criteria of Devji 2020."""
    spec, terms, unstated = result.spec, Terms.of(result), "Not stated"
    changed, unchanged = group_answers(result)
    rows = {
        "The anchor's question": quoted(spec.anchor_wording, None) if spec.anchor_wording else unstated,
        "Who answered it": quoted(spec.anchor_respondent) if spec.anchor_respondent else unstated,
        "Time between the visits": _time_between(spec) or unstated,
        f"Counted as {terms.groups[0].lower()}": f"{changed} (n = {result.study.changed.sum():,})",
        "Compared with": f"{unchanged} (n = {(~result.study.changed).sum():,})",
        f"Correlation of the two groups with the {terms.change}": Scale().with_interval(statistics["correlation"]),
    }
    for key, name in (
        ("change", "change"),
        ("baseline", "the baseline score"),
        ("follow_up", "the follow-up score"),
        ("score", "the score"),
    ):
        if estimate := statistics.get(f"spearman_{key}"):
            rows[f"Rank correlation of the anchor with {name}"] = Scale().with_interval(estimate)
    width = (result.headline.high - result.headline.low) / 2
    precision = f"± {terms.amount(width)}" + (
        "" if spec.is_state else f", or {percent(width / abs(result.headline.estimate or np.nan))} of the estimate"
    )
    rows[f"Half the width of the {terms.interval}"] = precision if width > 0 and not result.doubt else NOTHING
    if spec.is_state:
        del rows["Time between the visits"]
    return pd.DataFrame(rows.items(), columns=["Criterion", "In this study"])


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
            rows.append((name, NOTHING, NOTHING, "none", NOTHING, NOTHING))
            continue
        method, adjusted = PRESENTATION[part.headline_method].name, terms.scale(part.estimates[LITERATURE].estimate)
        if part.cannot_tell:
            method = adjusted = NOTHING
        rows.append(
            (name, percent(part.proportion), fixed(part.correlation), short_answer(part, terms.scale), method, adjusted)
        )
    columns = [f"Counts as {terms.groups[0].lower()}", "Proportion", "Correlation", capital(terms.mic), "Method"]
    return pd.DataFrame(rows, columns=[*columns, PRESENTATION[LITERATURE].name])


def _from_to(terms: Terms, answers: list[Any]) -> str:
    ends = [answers[0], answers[-1]]
    return " to ".join(dict.fromkeys(map(terms.answer, sorted(ends) if all(map(is_number, ends)) else ends)))


def needed_table(result: MicResult, needed: pd.DataFrame) -> pd.DataFrame:
    scale = Terms.of(result).scale
    rows = [(f"{row.centile}th", scale(row.baseline), scale(row.needed_change)) for row in needed.itertuples()]
    return pd.DataFrame(rows, columns=["Centile", "Baseline score", "Change needed"])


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
        quality["The total scores"] = {key: getattr(model, key) for key in keys}
    return quality


def anchor_quality_table(quality: dict[str, dict[str, Estimate]]) -> pd.DataFrame:
    rows = [(source, *map(Scale().with_interval, values.values())) for source, values in quality.items()]
    return pd.DataFrame(rows, columns=["Estimated from", "Anchor reliability", "Present-state bias"][: len(rows[0])])


def loadings_table(latent: LatentResult) -> pd.DataFrame:
    spec, rows = latent.spec, []
    for first, second, values in zip(spec.baseline, spec.follow_up, latent.loadings.to_numpy(), strict=True):
        reversed_ = ", reversed" if {first, second} & set(spec.reverse) else ""
        rows.append((quoted(first) + reversed_, quoted(second), *map(fixed, values)))
    return pd.DataFrame(rows, columns=["Baseline item", "Follow-up item", "Baseline loading", "Follow-up loading"])
