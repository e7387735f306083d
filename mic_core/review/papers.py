"""A paper's figures as someone types them, and a table of papers under the headings that people give it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.review.adjust import correlation_from_auc, correlation_from_means
from mic_core.tables.export import unguard_text
from mic_core.tables.headings import match_headings, name_key, unused_headings
from mic_core.tables.typed import typed_number, typed_share

MOST_PAPERS = 200

HEADINGS = {
    "paper": "Paper",
    "mic": "MIC",
    "method": "Method",
    "sd_change": "SD of change",
    "proportion": "Proportion changed",
    "correlation": "Correlation",
    "mean_changed": "Mean of changed",
    "mean_others": "Mean of others",
    "auc": "AUC",
    "anchor_reliability": "Anchor reliability",
}

# Matched against a whole heading, in lower case and with only its letters and digits.
_MIC, _CHANGED = "(mic|mcid|mid)", "(changed|improved|deteriorated|worse(ned)?)"
_SPELLINGS = {
    "paper": "paper|study|authors?(year)?|firstauthor|reference|source|name|label",
    "mic": f"(published)?{_MIC}",
    "predictive": f"predictive{_MIC}?|{_MIC}pred(ictive)?",
    "roc": f"roc(based)?{_MIC}|{_MIC}roc",
    "method": f"{_MIC}?(method|type|kind)",
    "sd_change": "sd|sd(of)?change(score)?|changesd",
    "proportion": f"proportion|(proportion|prop|p|share|percent(age)?|pct)?{_CHANGED}",
    "correlation": "r|rpb|(anchor)?correlation(withanchor)?",
    "mean_changed": f"mean(change)?(of|in)?{_CHANGED}",
    "mean_others": f"mean(change)?(of|in)?(others|stable|(un|not){_CHANGED})",
    "auc": "auc|rocauc|auroc",
    "anchor_reliability": "anchorreliability",
}
_SHARES = ("proportion", "auc", "anchor_reliability")


@dataclass(frozen=True)
class Paper:
    """What the adjustments need, with the signs that the paper prints."""

    mic: float
    method: str
    """Either "predictive" or "roc", or empty if it is not stated."""
    sd_change: float
    proportion: float
    correlation: float
    correlation_from: str
    """The first of "correlation", "means" and "auc" that the paper gives."""
    anchor_reliability: float | None


def read_paper(cells: Mapping[str, str]) -> Paper:
    """From texts under the keys of `HEADINGS`. An InputError names the cell, or all that are missing."""
    numbers: dict[str, Any] = {
        name: (typed_share if name in _SHARES else typed_number)(cells.get(name, ""), heading)
        for name, heading in HEADINGS.items()
        if name not in ("paper", "method")
    }
    given = {name for name, value in numbers.items() if value is not None}
    sources = {"correlation": {"correlation"}, "means": {"mean_changed", "mean_others"}, "auc": {"auc"}}
    source = next((source for source, needs in sources.items() if needs <= given), "")
    lacking = [HEADINGS[name] for name in ("mic", "sd_change", "proportion") if name not in given]
    if lacking or not source:
        lacking += [] if source else ["a correlation, both group means or an AUC"]
        raise InputError(f"Still needed: {'; '.join(lacking)}.")
    correlation, spread = numbers["correlation"], (numbers["sd_change"], numbers["proportion"])
    if source == "means":
        correlation = correlation_from_means(numbers["mean_changed"], numbers["mean_others"], *spread)
    elif source == "auc":
        correlation = correlation_from_auc(numbers["auc"], numbers["proportion"])
    method = _method(cells.get("method", ""))
    return Paper(numbers["mic"], method, *spread, correlation, source, numbers["anchor_reliability"])


def _method(text: str) -> str:
    for method, pattern in (("predictive", "pred|logistic"), ("roc", r"\broc|youden"), ("", r"^\W*$")):
        if re.search(pattern, text.casefold()) and "adjust" not in text.casefold().replace("unadjust", ""):
            return method
    raise InputError(f"The method is {quoted(text)}. Only a predictive or an ROC MIC, not yet adjusted, can be used.")


def as_texts(frame: pd.DataFrame) -> pd.DataFrame:
    """Every cell as someone would type it."""
    return frame.astype(object).map(lambda cell: "" if pd.isna(cell) else plain(cell).strip())


def paper_table(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Texts under the keys of `HEADINGS`, and the headings that were not recognised."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The papers must be a pandas DataFrame, such as read_table returns.")
    check_size(len(frame))
    headings, columns = list(frame.columns), {}
    # Of several columns that could name the paper, such as the author and the source, the first does.
    names = [place for place, heading in enumerate(headings) if re.fullmatch(_SPELLINGS["paper"], name_key(heading))]
    places = match_headings(["" if place in names[1:] else text for place, text in enumerate(headings)], _SPELLINGS)
    for name, place in places.items():
        heading = headings[place]
        columns[name] = as_texts(frame.iloc[:, [place]]).iloc[:, 0].map(unguard_text).reset_index(drop=True)
        # Under a heading such as "Improved", 68 could be a count of patients.
        is_share = re.search("%|percent|pct|prop|share|auc|auroc|reliability", str(heading).casefold())
        if name in _SHARES and (is_share or heading in frame.attrs.get("percent_columns", ())):
            columns[name] = columns[name].map(_with_percent_sign)
    if not {"mic", "predictive", "roc"} & set(columns):
        raise InputError(
            f"No column is named MIC. Use these headings: {listed(HEADINGS.values(), most=len(HEADINGS))}."
        )
    table = pd.DataFrame(columns).reindex(columns=list(_SPELLINGS), fill_value="")
    for method, word in (("roc", "ROC"), ("predictive", "predictive")):
        table["mic"] = table["mic"].mask(table[method] != "", table[method])
        table["method"] = table["method"].mask(table[method] != "", word)
    return table[list(HEADINGS)], unused_headings(headings, places)


def _with_percent_sign(text: str) -> str:
    """A cell that shows 68% is read as 68 from a text file, and as 0.68 from a workbook."""
    return f"{text}%" if re.fullmatch(r"[1-9]\d([.,]\d+)?", text) else text


def check_size(rows: int) -> None:
    if rows > MOST_PAPERS:
        raise InputError(f"A review holds at most {MOST_PAPERS} papers, and this table has {rows:,} rows.")
