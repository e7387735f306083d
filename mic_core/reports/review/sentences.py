"""The sentences and tables of a review of published MICs."""

from typing import Any

import pandas as pd

from mic_core.errors import listed, plain, quoted
from mic_core.mic.primary import Doubt
from mic_core.mic.result import Estimates
from mic_core.reports.mic import answer as mic_answer
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, Scale, count_of, fixed, percent
from mic_core.reports.references import TERLUIN_2017, TERLUIN_2022, Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.review.pipeline import Review

METHODS = {"predictive": "Predictive", "roc": "ROC", "": "Not stated"}
ROC_CAUTION = (
    "An ROC MIC has the same bias as a predictive one, but is far less precise, and adjusting it does not mend that."
)

_DERIVED = {
    "means": "from the two group means, the SD and the proportion",
    "auc": "from the AUC, assuming normal groups of equal spread",
}


def terms_of(review: Review) -> Terms:
    return Terms(Scale.of(review.papers["sd_change"].median()), review.sign, review.direction)


def _between(terms: Terms, low: float, high: float) -> str:
    return f"{'anything from ' if low < 0 < high else ''}{terms.move(low, high)}"


def paper_answer(result: Estimates) -> tuple[str, str]:
    """For one paper: the answer, and what it rests on. While the anchor's reliability is unknown a range leads."""
    if result.plausible_range is None or result.doubt is Doubt.WRONG_SIGN:
        return mic_answer.rule(result), mic_answer.what_allows_for_error(result)
    terms, (low, high) = Terms.of(result), result.plausible_range
    lowest = fixed(result.summary.lowest_plausible_reliability)
    unusable = "This paper gives no usable threshold unless its anchor is good. " if low <= 0 <= high else ""
    past_zero = " Where it passes 0, the correction has broken down and gives no threshold." if unusable else ""
    return (
        f"{unusable}Adjusted, the MIC is {_between(terms, low, high)}, depending on the anchor's reliability. The "
        f"2017 formula gives {terms.move(result.headline.estimate)}.",
        "That formula assumes that patients rate their change without error. The range allows for anchor reliabilities "
        f"from {lowest} to 1, and is not a confidence interval.{past_zero}",
    )


def row_name(number: int, name: str) -> str:
    return f"row {number}" + (f", {quoted(name)}" if name else "")


def problems(review: Review) -> list[tuple[str, str]]:
    """For each row that is not used: a title and the cause."""
    return [(f"Not used: {row_name(number, name)}.", why) for number, (name, why) in review.problems.items()]


def answer(review: Review) -> str:
    """As for one paper, a range leads while any anchor's reliability is unknown."""
    terms, count = terms_of(review), len(review.papers)
    low, high = review.summary.loc["median", ["low", "high"]]
    what = f"the median MIC of {count:,} papers" if count > 1 else "this paper's MIC"
    anchors = "anchors'" if count > 1 else "anchor's"
    if review.papers["anchor_reliability"].notna().all():
        return f"Adjusted, {what} is {terms.move(low)}, at the {anchors} stated reliability."
    return f"Adjusted, {what} is {_between(terms, low, high)}, depending on the {anchors} reliability."


def basis(review: Review) -> str:
    """The figures that the literature reports, and why they do not lead."""
    terms, summary, count = terms_of(review), review.summary, len(review.papers)

    def middle(name: str) -> str:
        median, low, high = summary[name]
        spread = terms.move(low, high) if low < 0 < high else terms.scale.span(*sorted((abs(low), abs(high))))
        return terms.move(median) + (f" (range {spread})" if count > 1 else "")

    unknown = int(review.papers["anchor_reliability"].isna().sum())
    where = f" in {count_of(unknown, 'paper')}" if count > 1 else ""
    doubt = f"The anchor's reliability is unknown{where}." if unknown else "The 2022 formula allows for that error."
    return (
        f"As published, it is {middle('published')}. The 2017 formula gives {middle('adjusted')}, but assumes that "
        f"patients rate their change without error. {doubt}"
    )


def derived_correlation(source: str, correlation: float) -> str:
    """For one paper."""
    return f"The correlation, {fixed(correlation)}, was derived {_DERIVED[source]}." if source in _DERIVED else ""


def _rows(numbers: Any, of: int = 0) -> str:
    if 2 < len(numbers) == of:
        return "every row"
    return f"{'rows' if len(numbers) > 1 else 'row'} {listed(map(str, numbers), most=20)}"


def derivations(review: Review) -> list[str]:
    """All that was worked out, and not read from a paper."""
    papers, said = review.papers, []
    for source, how in _DERIVED.items():
        if len(rows := papers.index[papers["correlation_from"] == source]):
            said.append(f"In {_rows(rows, len(papers))}, the correlation was derived {how}.")
    if len(rows := papers.index[papers["sign_added"]]):
        way = "rise" if review.sign > 0 else "fall"
        said.append(f"In {_rows(rows, len(papers))}, the MIC was taken as the size of a {way}.")
    if len(rows := papers.index[papers["method"] == "roc"]):
        said.append(f"In {_rows(rows, len(papers))}, an ROC MIC stands in for the predictive one. {ROC_CAUTION}")
    return said


def findings(review: Review) -> list[str]:
    """Each finding once, with the rows that it applies to."""
    rows: dict[str, list[int]] = {}
    for number, result in review.estimates.items():
        for finding in explain(result):
            rows.setdefault(finding.title, []).append(number)
    figures = review.papers[["published", "sd_change", "proportion", "correlation"]]
    if len(twice := figures.index[figures.duplicated(keep=False)]):
        rows["The same figures more than once"] = list(twice)
    return [f"{title}: {_rows(numbers)}." for title, numbers in rows.items()]


def explanations(review: Review) -> list[tuple[str, str]]:
    """Each paper's findings in full."""
    explained = ((number, each) for number, result in review.estimates.items() for each in explain(result))
    return [(f"{each.title}: row {number}.", each.text) for number, each in explained]


def trend(review: Review) -> str:
    """The caption of the plot against the log-odds."""
    group, scale = terms_of(review).groups[0].lower(), terms_of(review).scale
    text = f"At 0, half {group}."
    if not review.trends:
        return text
    published, adjusted = (scale(review.trends[name][0]) for name in ("published", "adjusted"))
    return f"{text} The slope is {published} as published and {adjusted} once adjusted."


def papers_table(review: Review) -> pd.DataFrame:
    scale, rows = terms_of(review).scale, []
    for row in review.papers.itertuples():
        source = {"means": " (from means)", "auc": " (from AUC)"}.get(row.correlation_from, "")
        known = f"{scale(row.low)} (at {plain(row.anchor_reliability)})" if row.anchor_reliability > 0 else ""
        rows.append(
            {
                "Row": str(row.Index),
                "Paper": quoted(row.paper) if row.paper else NOTHING,
                "Method": METHODS[row.method],
                terms_of(review).groups[0]: percent(row.proportion),
                "SD": scale(row.sd_change),
                "Correlation": fixed(row.correlation) + source,
                "Published": scale(row.published),
                "Adjusted (2017)": scale(row.adjusted),
                "Allowing for the anchor": known or scale.span(row.low, row.high),
            }
        )
    return pd.DataFrame(rows)


def methods(review: Review, cite: Citations) -> str:
    adjustment = (
        f"We adjusted the MIC for {review.direction} of {count_of(len(review.papers), 'paper')} for the proportion of "
        f"patients who changed {cite(TERLUIN_2017)}, from the SD of change and its point-biserial correlation with the "
        f"anchor. A {'higher' if review.higher_is_better else 'lower'} score is better, and change is follow-up minus "
        "baseline."
    )
    anchor = (
        f"To allow for error in the anchor we used the 2022 formula {cite(TERLUIN_2022)} at its stated reliability. "
        "Without one, the range holds the 2017 estimate and that formula at reliabilities from 1 down to 0.3, or to "
        "the least that the correlation allows. It is not a confidence interval. Medians, ranges and least-squares "
        "lines give every paper the same weight, and are no meta-analysis."
    )
    return " ".join([adjustment, *derivations(review), anchor, SOFTWARE])
