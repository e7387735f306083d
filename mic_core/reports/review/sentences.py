"""The sentences and tables of a review of published MICs."""

from typing import Any

import pandas as pd

from mic_core.errors import listed, plain, quoted
from mic_core.intervals import Estimate
from mic_core.mic.result import Estimates
from mic_core.reports.mic import answer as mic_answer
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, Scale, count_of, fixed, percent
from mic_core.reports.references import TERLUIN_2017, TERLUIN_2022, Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.review.pipeline import Review
from mic_core.specs.study import DEFAULT_METHOD

METHODS = {"predictive": "Predictive", "roc": "ROC", "": "Not stated"}
ROC_CAUTION = (
    "An ROC MIC has the same bias as a predictive one, but is far less precise, and adjusting it does not mend that."
)

_ASSUMPTION = "The adjusted method (2017) assumes that the anchor's ratings hold no error."
_DERIVED = {
    "means": "from the two group means, the SD and the proportion",
    "auc": "from the AUC, assuming normal groups of equal spread",
}


def terms_of(review: Review) -> Terms:
    return Terms(Scale.of(review.papers["sd_change"].median()), review.sign, review.direction)


def paper_answer(result: Estimates) -> tuple[str, str]:
    """For one paper: the answer, and what it rests on."""
    if not result.has_mic:
        return mic_answer.rule(result), ""
    sentences = [_ASSUMPTION, mic_answer.what_allows_for_error(result)]
    if result.plausible_range:
        low, high = result.plausible_range
        sentences.append("The range is not a confidence interval.")
        if low < 0 < high:
            sentences.append("Where it passes 0, that formula has broken down and gives no MIC.")
    return mic_answer.rule(result), " ".join(sentences)


def row_name(number: int, name: str) -> str:
    return f"row {number}" + (f", {quoted(name)}" if name else "")


def problems(review: Review) -> list[tuple[str, str]]:
    """For each row that is not used: a title and the cause."""
    return [(f"Not used: {row_name(number, name)}.", why) for number, (name, why) in review.problems.items()]


def answer(review: Review) -> str:
    """The median by the 2017 formula, with that of the sensitivity analysis. Or why there is none."""
    results = list(review.estimates.values())
    if len(results) == 1:
        return mic_answer.rule(results[0])
    terms, medians = terms_of(review), review.summary.loc["median"]
    no_mic = f"These {len(results):,} papers give no MIC for {review.direction}"
    if not any(result.has_mic for result in results):
        return f"{no_mic}: each has a weak anchor, or an adjusted MIC with the wrong sign."
    if review.sign * medians["adjusted"] < 0:
        return f"{no_mic}: their median by the adjusted method has the wrong sign."
    primary = Estimate(medians["adjusted"])
    if medians["low"] == medians["high"]:
        sensitivity = {"reliability_adjusted": Estimate(medians["low"])}
        both = mic_answer.both_estimates(terms, DEFAULT_METHOD, primary, sensitivity, None)
    else:
        both = mic_answer.both_estimates(terms, DEFAULT_METHOD, primary, {}, (medians["low"], medians["high"]))
    return f"The median MIC of {len(results):,} papers is {both}."


def basis(review: Review) -> str:
    """How far the papers differ, what they published, and what the sensitivity analysis rests on."""
    results = list(review.estimates.values())
    if len(results) == 1:
        return paper_answer(results[0])[1]
    if not any(result.has_mic for result in results):
        return ""
    terms, published, adjusted = terms_of(review), review.summary["published"], review.summary["adjusted"]
    published_range = terms.brief_range(published["min"], published["max"], Estimate(published["median"]))
    sentences = [
        f"The adjusted MICs run from {terms.move(adjusted['min'], adjusted['max'])}.",
        f"As published, the median is {terms.move(published['median'])} (range {published_range}).",
        _ASSUMPTION,
    ]
    if unknown := int(review.papers["anchor_reliability"].isna().sum()):
        sentences.append(
            f"The 2022 formula allows for error, but the anchor's reliability is unknown in "
            f"{count_of(unknown, 'paper')}, so it is applied over all plausible values."
        )
    else:
        sentences.append("The 2022 formula allows for error, at each anchor's stated reliability.")
    if without_mic := [number for number, result in review.estimates.items() if not result.has_mic]:
        sentences.append(f"These figures include {_rows(without_mic)}, which alone would give no MIC.")
    return " ".join(sentences)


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
                "Allowing for error in the anchor": known or scale.span(row.low, row.high),
            }
        )
    return pd.DataFrame(rows)


def methods(review: Review, cite: Citations) -> str:
    adjustment = (
        f"We adjusted the MIC for {review.direction} of {count_of(len(review.papers), 'paper')} for the proportion of "
        f"patients who changed {cite(TERLUIN_2017)}, from the SD of change and its point-biserial correlation with the "
        f"anchor. That was the primary method. A {'higher' if review.higher_is_better else 'lower'} score is better, "
        "and change is follow-up minus baseline."
    )
    anchor = (
        f"As a sensitivity analysis, we allowed for error in the anchor with the 2022 formula {cite(TERLUIN_2022)}, at "
        "the anchor's stated reliability. Without one, we give a range that holds the 2017 estimate and that formula "
        "at reliabilities from 1 down to 0.3, or to the least that the correlation allows. It is not a confidence "
        "interval. Medians, ranges and least-squares lines give every paper the same weight, and are no meta-analysis."
    )
    return " ".join([adjustment, *derivations(review), anchor, SOFTWARE])
