"""A paper's figures as someone types them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mic_core.errors import InputError, quoted
from mic_core.review.adjust import correlation_from_auc, correlation_from_means
from mic_core.tables.typed import small_number, typed_number, typed_share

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

_SHARES = ("proportion", "auc", "anchor_reliability")
_NOT_REPORTED = re.compile(r"[-–—−.?]*|n[./]? ?[ra]\.?|not (reported|available|given|stated)|unknown|missing", re.I)
_TOTAL = r"\s*(?:/|of|out of)\s*(?P<total>[1-9]\d*)"
_FRACTION = rf"(?P<count>\d+){_TOTAL}"
_COUNT = rf"(?:[nN]\s*=\s*)?(?P<count>\d+)(?:{_TOTAL})?"
_PERCENT = r"(?P<percent>\d+(?:[.,]\d+)?)\s*[%\uff05]"
_COUNT_WITH_PERCENT = (rf"{_COUNT}\s*[(\[]\s*{_PERCENT}\s*[)\]]", rf"{_PERCENT}\s*[(\[]\s*{_COUNT}\s*[)\]]")
UNCLEAR = " (count or %?)"
"""Marks a figure whose heading does not say whether it counts patients or is a percentage."""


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
    means: tuple[float, float] | None = None
    """The mean change of the changed group and of the others, if the correlation comes from them."""


def read_paper(cells: Mapping[str, str]) -> Paper:
    """From texts under the keys of `HEADINGS`. An InputError names the cell, or all that are missing.

    Only the cells that the adjustments need are read.
    """
    given = {name: text for name, text in cells.items() if not _NOT_REPORTED.fullmatch(text.strip())}
    sources = {"correlation": {"correlation"}, "means": {"mean_changed", "mean_others"}, "auc": {"auc"}}
    source = next((source for source, needs in sources.items() if needs <= set(given)), "")
    needed = {"mic", "sd_change", "proportion", "anchor_reliability", *sources.get(source, ())}
    numbers: dict[str, Any] = {name: _number(name, given.get(name, "")) for name in HEADINGS if name in needed}
    lacking = [HEADINGS[name] for name, value in numbers.items() if value is None and name != "anchor_reliability"]
    if lacking or not source:
        lacking += [] if source else ["a correlation, both group means or an AUC"]
        raise InputError(f"Still needed: {'; '.join(lacking)}.")
    correlation, spread = numbers.get("correlation", 0), (numbers["sd_change"], numbers["proportion"])
    means = None
    if source == "means":
        means = numbers["mean_changed"], numbers["mean_others"]
        correlation = correlation_from_means(*means, *spread)
    elif source == "auc":
        correlation = correlation_from_auc(numbers["auc"], numbers["proportion"])
    method = _method(given.get("method", ""))
    return Paper(numbers["mic"], method, *spread, correlation, source, numbers["anchor_reliability"], means)


def _number(name: str, text: str) -> float | None:
    heading = HEADINGS[name]
    if text.endswith(UNCLEAR):
        figure = text.removesuffix(UNCLEAR)
        raise InputError(
            f"{heading} is {quoted(figure)}, which could be a number of patients or a percentage. Say which under "
            "Headings, or write it like 68% or 68/240."
        )
    if name == "proportion":
        return _proportion(text.strip())
    if name not in _SHARES and text.endswith("%"):
        raise InputError(f"{heading} is {quoted(text)}, a percentage. Only figures in the score's points can be used.")
    return (typed_share if name in _SHARES else typed_number)(text, heading)


def _proportion(text: str) -> float | None:
    """From 0.45, 45% or 68/150, or from a count and its percentage as papers print them: 68 (45%) or 45% (68/150)."""
    heading = HEADINGS["proportion"]
    if fraction := re.fullmatch(_FRACTION, text):
        return int(fraction["count"]) / int(fraction["total"])
    both = next(filter(None, (re.fullmatch(pattern, text) for pattern in _COUNT_WITH_PERCENT)), None)
    if both is None:
        return typed_share(text, heading)
    percent = small_number(both["percent"], heading)
    if not both["total"]:
        return typed_share(f"{both['percent']}%", heading)
    counted = int(both["count"]) / int(both["total"])
    # A whole point allows for a percentage that was cut off instead of rounded.
    if abs(100 * counted - percent) >= 1:
        raise InputError(f"{heading} is {quoted(text)}, whose count and percentage disagree. Keep the right one.")
    return counted


def _method(text: str) -> str:
    for method, pattern in (("predictive", "pred|logistic"), ("roc", r"\broc|youden"), ("", r"^\W*$")):
        if re.search(pattern, text.casefold()) and "adjust" not in text.casefold().replace("unadjust", ""):
            return method
    raise InputError(f"The method is {quoted(text)}. Only a predictive or an ROC MIC, not yet adjusted, can be used.")
