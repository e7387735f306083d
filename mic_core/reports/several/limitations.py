"""The findings of several results, each kind as one sentence about the scores that it applies to."""

from collections.abc import Collection, Iterator

import numpy as np

from mic_core.errors import listed, plain
from mic_core.mic.findings import FITTED_PROPORTIONS, Finding
from mic_core.mic.findings import FindingCode as Code
from mic_core.reports.blocks import Text
from mic_core.reports.mic.disagreement import size_of_gap
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.limitations import (
    MANY_MISSING,
    NOT_CHECKED,
    TECHNICAL,
    as_limitation,
    has_only_change,
    share_without_data,
)
from mic_core.reports.mic.presentation import PRESENTATION, in_sentence, thresholds_of
from mic_core.reports.mic.summary import OUTSIDE_THE_FIT, is_outside_the_fit, own_adaptation, stated_methods
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import fixed, percent, percent_range
from mic_core.reports.several.conclusions import title_of
from mic_core.reports.several.naming import name_of, names_of_some
from mic_core.several.places import Place
from mic_core.several.results import Results

_IN_THE_CONCLUSIONS = {Code.WEAK_ANCHOR, Code.REACHED_BY_UNCHANGED}
"""The conclusions name each weak anchor, and judge the score's threshold where a finding judges one result's."""
_ABOUT_AN_ESTIMATE = {
    *(Code.WRONG_SIGN, Code.DISAGREEMENT, Code.BELOW_DETECTABLE, Code.RELIABILITY_TOO_LOW, Code.SMALL_GROUP),
    *(Code.EXTREME_PROPORTION, Code.PRESENT_STATE_BIAS, Code.FLOOR, Code.CEILING, Code.SKEWED_CHANGE),
}
"""For a result that gives no MIC, only the workbook has these."""
_MOST_NAMED = 3


def paragraphs(results: Results) -> list[str]:
    """The Limitations of a manuscript."""
    findings = [sentence for sentence, _ in _findings(results, but_not={Code.BELOW_DETECTABLE, Code.DISAGREEMENT})]
    of_the_data = [*_dependence_on_method(results), *findings, *_below_detectable(results)]
    return [" ".join(of_the_data), " ".join(_of_the_design(results))]


def disagreements(results: Results) -> Iterator[str]:
    """For the Results: where the sensitivity analysis departs from the primary estimate."""
    if places := [place for place, result in results.by_place.items() if not np.isnan(size_of_gap(result))]:
        yield f"{_for_which(places, results)}, the sensitivity analysis lay outside the primary estimate's interval."


def _dependence_on_method(results: Results) -> Iterator[str]:
    parts = []
    for conclusion in results.conclusions:
        if gaps := [gap for gap in map(size_of_gap, conclusion.results.values()) if not np.isnan(gap)]:
            largest = Terms.of(conclusion.strongest).amount(max(gaps))
            parts.append(f"{'up to ' * (len(gaps) > 1)}{largest} for {title_of(conclusion, results)}")
    if parts:
        yield f"The choice of method moved a result's estimate by {listed(parts, most=len(parts))}."


def cautions(results: Results) -> Iterator[str]:
    """What a reader of the abstract alone must know about its estimates."""
    counted = [result for conclusion in results.conclusions for result in conclusion.used]
    used = {place: result for place, result in results.by_place.items() if result in counted}
    if places := [place for place, result in used.items() if result.finding(Code.DISAGREEMENT)]:
        yield f"{_for_which(places, results)}, the sensitivity analysis gave a value outside the primary estimate's CI."
    if places := [place for place, result in used.items() if is_outside_the_fit(result)]:
        shares = [used[place].proportion for place in places]
        proportion = f"the proportion whose rating counted, {percent_range(min(shares), max(shares))},"
        if min(shares) < 0.5 < max(shares):
            proportion = "the proportion whose rating counted"
        yield f"{_for_which(places, results)}, {proportion} was {OUTSIDE_THE_FIT}."
    yield from own_adaptation(
        {key for one in results.conclusions for lead in one.methods for key in stated_methods(lead, one.sensitivity)}
    )


def _below_detectable(results: Results) -> Iterator[str]:
    """A manuscript judges each score's threshold, by the smallest detectable change that its table gives."""
    titles = []
    for conclusion in results.conclusions:
        detectability = max(conclusion.results.values(), key=lambda result: result.n).detectability
        if detectability and abs(conclusion.threshold) < detectability.smallest:
            titles.append(title_of(conclusion, results))
    if titles:
        yield (
            f"For {listed(titles, most=len(titles))}, the threshold for responders was smaller than the smallest "
            "detectable change, so a change of that size does not stand out from measurement error in one patient."
        )


def findings_for_the_page(results: Results) -> Iterator[Text]:
    """The same findings, each with its title and any advice."""
    for sentence, explanation in _findings(results):
        yield Text(f"{sentence} {explanation.advice}".strip(), "point", f"{explanation.title}.")


def _findings(results: Results, but_not: Collection[Code] = ()) -> Iterator[tuple[str, Explanation]]:
    """From the most urgent. A finding that names columns or answers has a sentence for each of its wordings."""
    skipped = {*TECHNICAL, *_IN_THE_CONCLUSIONS, *but_not}
    found: dict[tuple[Code, str], dict[Place, Finding]] = {}
    explanations: dict[tuple[Code, str], Explanation] = {}
    for place, result in results.by_place.items():
        for finding, explanation in zip(result.findings, explain(result), strict=True):
            code = finding.code
            if code in skipped or (code in _ABOUT_AN_ESTIMATE and not result.has_mic):
                continue
            key = code, "" if code in _ABOUT_AN_ESTIMATE else as_limitation(code, explanation)
            found.setdefault(key, {})[place] = finding
            # The advice on a disagreement has the figures of one result.
            advice = "" if code is Code.DISAGREEMENT else explanation.advice
            explanations[key] = Explanation(explanation.title, explanation.text, explanation.serious, advice)
    for code, text in sorted(found, key=lambda key: list(Code).index(key[0])):
        findings = found[code, text]
        clause = text[0].lower() + text[1:] if text else _clause(code, list(findings.values()))
        yield f"{_for_which(list(findings), results)}, {clause}", explanations[code, text]


def _for_which(some: list[Place], results: Results) -> str:
    """Such as "For “Pain” and “Function”". Results that no short name picks out are counted."""
    names = names_of_some(some, results.by_place)
    if not names:
        return "In every result"
    if len(names) <= _MOST_NAMED:
        return f"{'In' if names[0].startswith('the results') else 'For'} {listed(names)}"
    scores = {place.score: name_of(place, ["score"]) for place in some}
    total = sum(place.score in scores for place in results.by_place)
    count = f"In {len(some)} of the {total} analyses of" if len(some) < total else "For"
    return f"{count} {listed(scores.values(), most=len(scores))}"


def _clause(code: Code, findings: list[Finding]) -> str:
    """The rest of the sentence, with the range of the findings' figures."""

    def ends(name: str) -> tuple[float, float]:
        values = [finding.values[name] for finding in findings]
        return min(values), max(values)

    match code:
        case Code.DISAGREEMENT:
            return (
                "the sensitivity analysis lay outside the interval of the primary estimate, so the estimate depends on "
                "the choice of method."
            )
        case Code.WRONG_SIGN:
            keys = dict.fromkeys(key for finding in findings for key in finding.values["methods"])
            return f"{listed((f'the {in_sentence(key)}' for key in keys), last='or')} had the wrong sign."
        case Code.RELIABILITY_TOO_LOW:
            return (
                "the anchor's stated reliability was lower than the data allow, so the 2022 formula corrects too far."
            )
        case Code.SMALL_GROUP:
            sizes = " to ".join(dict.fromkeys(map(plain, ends("size"))))
            return f"the smaller of the anchor's two groups had {sizes} patients, so the estimates are imprecise."
        case Code.EXTREME_PROPORTION:
            fitted = percent_range(*FITTED_PROPORTIONS)
            return f"the proportion in each group lay outside the {fitted} that the 2017 formula was fitted on."
        case Code.PRESENT_STATE_BIAS:
            return (
                "the ratings followed the follow-up score more closely than the change, and such present-state bias "
                "distorts the published adjustments."
            )
        case Code.FLOOR | Code.CEILING:
            return (
                f"{percent_range(*ends('share'))} of patients had the {'lowest' if code is Code.FLOOR else 'highest'} "
                f"score at one visit, and such a {code} effect biases the ROC, predictive and adjusted estimates."
            )
        case Code.SKEWED_CHANGE:
            skews = " to ".join(dict.fromkeys(fixed(end, 1) for end in ends("skew")))
            return f"change had a skewness of {skews}, which can bias a method that takes it to be normal."
    assert code is Code.BELOW_DETECTABLE
    return (
        "the primary estimate was smaller than the smallest detectable change, so a change of that size does not stand "
        "out from measurement error in one patient."
    )


def _of_the_design(results: Results) -> Iterator[str]:
    """What limits the study, whatever its data show."""
    methods = dict.fromkeys(key for result in results if result.has_mic for key in thresholds_of(result))
    for key in methods:
        if not PRESENTATION[key].is_peer_reviewed:
            yield f"Estimates by {PRESENTATION[key].by} rest on an adaptation that has not been peer reviewed."
    if any(map(has_only_change, results)):
        yield f"Where we had only a change score, {NOT_CHECKED}."
    if (lacking := max(map(share_without_data, results))) >= MANY_MISSING:
        yield f"Up to {percent(lacking)} of patients lacked a score or a rating, and they may differ from the rest."
    yield "The results all come from one sample, and they may differ in other patients."
