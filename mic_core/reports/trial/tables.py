"""The tables of a count of responders, rounded for a reader and unrounded for the workbook."""

from typing import Any

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.reports.numbers import NOTHING, Scale, capital, percent, unquoted
from mic_core.reports.trial import sentences as words
from mic_core.trial.jacobson import Classification
from mic_core.trial.result import TrialResult
from mic_core.trial.shares import Tally

_DROPOUTS = {
    "patients": "Patients",
    "no_follow_up": "No follow-up score",
    "no_baseline": "No baseline score",
    "undefined": "Baseline of 0 or less",
    "analysed": "With a result",
}
_CHANGES = {
    "improved": "Better by that much or more",
    "stable": "Changed by less",
    "worsened": "Worse by that much or more",
}


def _analyses(result: TrialResult) -> dict[str, Tally]:
    return {"Complete cases": result.complete, words.imputation(result.spec): result.missing_as_no_response}


def _names(result: TrialResult) -> list[str]:
    return [capital(words.arm_name(result, arm)) for arm in result.patients.arms]


def _with_span(estimate: str, span: str) -> str:
    return NOTHING if estimate == NOTHING else f"{estimate} ({span})"


def _ratio(row: Any) -> str:
    return Scale().with_interval(Estimate(row.ratio, row.ratio_low, row.ratio_high))


def responders_table(result: TrialResult) -> pd.DataFrame:
    """The two analyses side by side."""
    names = _names(result)
    labels = [f"{words.who(result.spec)}: {name}" for name in names]
    for name in names[1:]:
        labels += [
            f"Difference, percentage points: {name}",
            f"Number needed to treat: {name}",
            f"Risk ratio: {name}",
        ]
    table = {"Measure": labels}
    for title, tally in _analyses(result).items():
        table[title] = [
            f"{row.responders:,} of {row.n:,}, {percent(row.share, 1)} ({words.share_span(row)})" if row.n else NOTHING
            for row in tally.arms.itertuples()
        ]
        for row in tally.differences.itertuples():
            gap = _with_span(words.points(row.difference), words.points_span(row))
            table[title] += [gap, words.number_needed(row, result.spec), _ratio(row)]
    return pd.DataFrame(table)


def by_name(result: TrialResult, frame: pd.DataFrame) -> pd.DataFrame:
    """An unrounded table whose index of arms has become its first column."""
    names = dict(zip(result.patients.arms, result.patients.names, strict=True))
    return frame.rename(index=names).reset_index()


def tally_values(result: TrialResult, part: str) -> pd.DataFrame:
    """`part` is "arms" or "differences"."""
    frames = {title: by_name(result, getattr(tally, part)) for title, tally in _analyses(result).items()}
    values = pd.concat(frames, names=["analysis", None]).reset_index("analysis")
    if part == "differences":
        values.insert(2, "reference", result.patients.names[0])
    return values


def _counts_table(result: TrialResult, counts: pd.DataFrame, totals: Any, heading: str) -> pd.DataFrame:
    """A column per arm, or a row per arm when they are too many for a page."""
    cells = [
        [f"{count:,} ({percent(count / total, 1)})" if total else NOTHING for count in row]
        for row, total in zip(counts.to_numpy(), totals, strict=True)
    ]
    table = pd.DataFrame(cells, _names(result), counts.columns)
    table.insert(0, "Patients", [f"{total:,}" for total in totals])
    return (table.T.rename_axis(heading) if len(table) <= 4 else table.rename_axis("Arm")).reset_index()


def dropouts_table(result: TrialResult) -> pd.DataFrame:
    counts = result.dropouts
    shown = [name for name in counts.columns[1:] if name in ("no_follow_up", "analysed") or counts[name].any()]
    names = _DROPOUTS | ({} if result.spec.baseline else {"no_follow_up": "No result"})
    return _counts_table(result, counts[shown].rename(columns=names), counts["patients"], "Count")


def categories_table(result: TrialResult, counts: pd.DataFrame) -> pd.DataFrame:
    """From counts with a row per arm and a column per category."""
    return _counts_table(result, counts.rename(columns=str.capitalize), counts.sum(axis=1), "Category")


def changes_table(result: TrialResult, counts: pd.DataFrame) -> pd.DataFrame:
    """Its rows avoid the word "improved", which is a category of clinical significance."""
    return _counts_table(result, counts.rename(columns=_CHANGES), counts.sum(axis=1), "Count")


def cutoff_values(classes: Classification) -> pd.DataFrame:
    names = ("cutoff", "criterion", "reliable_change", "baseline_mean", "baseline_sd")
    return pd.DataFrame([{name: getattr(classes, name) for name in names}])


def patient_values(result: TrialResult, ids: list[str]) -> pd.DataFrame:
    """A row for each row of the table, with the columns `ids` to find it by."""
    people, frame = result.people, result.patients.table.frame
    people["arm"] = np.array([*map(unquoted, result.patients.names), None])[result.patients.arm]
    people["responder"] = people["responder"].map({True: "yes", False: "no"})
    names = {"index": "reliable_change_index", "responder": "deteriorated"}
    people = people.rename(columns=names if result.spec.direction != "improvement" else {"index": names["index"]})
    # Whole numbers are read as decimals where their column has a gap.
    parts = [frame[ids].convert_dtypes(), people.drop(columns=[] if result.spec.arm else "arm")]
    return pd.concat(parts, axis=1).reset_index(drop=frame.index.name is None)
