"""Each score's conclusion: in words, in a table, and in a forest plot."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.intervals import Estimate
from mic_core.mic.anchor.adequacy import LEAST_CORRELATION
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.uses import share_of_unchanged, steps_of
from mic_core.mic.primary import Doubt
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic import uses
from mic_core.reports.mic.answer import AFTER_ALLOWING, both_estimates, why_no_mic
from mic_core.reports.mic.charts import Trace, interval_row, range_bar
from mic_core.reports.mic.forest import Panel, forest_plot, pages
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import USES, WHY_NO_THRESHOLD, sizes_in_words, threshold_in_words
from mic_core.reports.numbers import NOTHING, capital, fixed, in_full, unquoted
from mic_core.reports.several.naming import aspects_that_vary, name_of, names_of_some
from mic_core.several.combined import Combined, Conclusion
from mic_core.several.places import Place
from mic_core.several.results import Results

_REASONS = {
    Doubt.WEAK_ANCHOR: f"each correlation with the anchor is under {fixed(LEAST_CORRELATION)}",
    Doubt.WRONG_SIGN: "each primary estimate has the wrong sign",
    Doubt.TOO_FEW: f"one of the anchor's two groups has fewer than {SMALLEST_GROUP} patients",
    None: "too few patients had the minimal rating for their mean to be reported",
}
"""Why several results do not count."""


@dataclass(frozen=True)
class _RangeTerms(Terms):
    """For a combined value, which a sentence gives with its lowest and highest where one result has its interval."""

    across: str = ""

    @property
    def interval(self) -> str:
        return f"range across {self.across}"

    @property
    def second_interval(self) -> str:
        return "range "


def title_of(conclusion: Conclusion, results: Results) -> str:
    """Its score, with its direction and its label if those tell it from another."""
    return name_of(conclusion.place, set(aspects_that_vary(results.by_place)) - {"anchor", "visit"})


def _source(place: Place, results: Results) -> str:
    """A result's name within its score."""
    return name_of(place, {"anchor", "visit"}.intersection(aspects_that_vary(results.by_place)))


def printed_threshold(conclusion: Conclusion) -> float:
    """The threshold for responders, as the page prints it and a trial receives it."""
    if conclusion.chosen_thresholds or not conclusion.has_threshold:
        return conclusion.threshold
    return steps_of(conclusion.strongest.study).printed(conclusion.threshold)


def printed_sensitivity_thresholds(conclusion: Conclusion) -> list[float]:
    """Those that the sensitivity analysis would give, as they are printed, unless they equal the score's own."""
    printed = map(steps_of(conclusion.strongest.study).printed, conclusion.sensitivity_thresholds)
    return [threshold for threshold in printed if threshold != printed_threshold(conclusion)]


def first_sentence(conclusion: Conclusion, results: Results, verb: str = "is") -> str:
    """The primary estimate with its sensitivity analysis, or why there is none. An abstract's `verb` is "was"."""
    title, mic = title_of(conclusion, results), Terms.of(conclusion.strongest).mic
    if not conclusion.used:
        return f"No {mic} {'can' if verb == 'is' else 'could'} be estimated for {title}: {_why_none(conclusion)}."
    name = f"combined {mic}" if len(conclusion.used) > 1 else mic
    return f"For {title}, the {name} {verb} {_both_estimates(conclusion)}."


def _why_none(conclusion: Conclusion) -> str:
    reasons = [_reason(doubt, left_out) for doubt, left_out in _left_out(conclusion).items()]
    return reasons[0] if len(reasons) == 1 else "no result has both an adequate anchor and the right sign"


def _terms_of(conclusion: Conclusion) -> Terms:
    terms = Terms.of(conclusion.strongest)
    if len(conclusion.used) > 1:
        places = [place for place, result in conclusion.results.items() if result in conclusion.used]
        varying = [aspect for aspect in ("anchor", "visit") if len({getattr(place, aspect) for place in places}) > 1]
        terms = _RangeTerms(**vars(terms), across=listed(f"{aspect}s" for aspect in varying))
    return terms


def _both_estimates(conclusion: Conclusion) -> str:
    terms, primary = _terms_of(conclusion), _with_ends(conclusion.mic)
    sensitivity = {key: _with_ends(combined) for key, combined in conclusion.sensitivity.items()}
    if len(conclusion.methods) == 1:
        return both_estimates(terms, conclusion.methods[0], primary, sensitivity, conclusion.plausible_range)
    parts = [f"{terms.in_words(primary)} by {listed(PRESENTATION[key].by for key in conclusion.methods)} together"]
    parts += [f"{terms.briefly(other, primary)} by {PRESENTATION[key].by}" for key, other in sensitivity.items()]
    if conclusion.plausible_range:
        parts.append(f"anywhere from {terms.brief_range(*conclusion.plausible_range, primary)} {AFTER_ALLOWING}")
    return ", or ".join(parts)


def _with_ends(combined: Combined) -> Estimate:
    """A mean of several estimates has their lowest and highest. One estimate keeps its interval."""
    return Estimate(combined.mean.estimate, *combined.span) if len(combined.estimates) > 1 else combined.mean


def _left_out(conclusion: Conclusion) -> dict[Doubt | None, dict[Place, MicResult]]:
    """The results that do not count, by their reason."""
    by_doubt: dict[Doubt | None, dict[Place, MicResult]] = {}
    for place, result in conclusion.results.items():
        if result not in conclusion.used:
            by_doubt.setdefault(None if result.has_mic else result.doubt, {})[place] = result
    return by_doubt


def _reason(doubt: Doubt | None, left_out: dict[Place, MicResult]) -> str:
    return why_no_mic(*left_out.values()) if doubt and len(left_out) == 1 else _REASONS[doubt]


def further_sentences(conclusion: Conclusion, results: Results) -> Iterator[str]:
    """What follows a score's first sentence: the results that do not count, and the threshold for responders."""
    yield from _left_out_sentences(conclusion, results)
    if conclusion.used:
        yield _threshold_sentence(conclusion, title_of(conclusion, results))


def _left_out_sentences(conclusion: Conclusion, results: Results) -> Iterator[str]:
    title = title_of(conclusion, results)
    for doubt, left_out in _left_out(conclusion).items():
        if names := names_of_some(left_out, conclusion.results):
            yield f"For {title}, we left out {listed(names, most=len(names))}: {_reason(doubt, left_out)}."


def _threshold_sentence(conclusion: Conclusion, title: str) -> str:
    """It says where the threshold came from, and what the sensitivity analysis would give."""
    terms = Terms.of(conclusion.strongest)
    if len(conclusion.chosen_thresholds) > 1:
        chosen = sizes_in_words(terms, conclusion.chosen_thresholds)
        return f"No single threshold for responders was chosen for {title}: it was {chosen}, depending on the result."
    if conclusion.why_too_unsure and not conclusion.has_threshold:
        return (
            f"No threshold for responders follows for {title}, because {WHY_NO_THRESHOLD[conclusion.why_too_unsure]}."
        )
    source = "we chose" if conclusion.chosen_thresholds else "the primary estimate gives"
    sentence = (
        f"For counting responders in {title}, {source} {threshold_in_words(terms, printed_threshold(conclusion))}"
    )
    if others := _other_thresholds(conclusion):
        sentence += f"; the sensitivity analysis would give {others}"
    return f"{sentence}."


def _other_thresholds(conclusion: Conclusion) -> str:
    """What the sensitivity analysis would give, such as "7" or "up to 9". It is empty if that is no other."""
    if not (others := printed_sensitivity_thresholds(conclusion)):
        return ""
    terms, ends = Terms.of(conclusion.strongest), conclusion.plausible_range or ()
    starts_below_zero = not terms.is_state and any(terms.sign * end <= 0 for end in ends)
    return f"{'up to ' * starts_below_zero}{sizes_in_words(terms, others)}"


def estimate_sentences(results: Results) -> Iterator[str]:
    """For the Results of a manuscript: every score's primary estimate, and then what was left out."""
    parts = []
    for conclusion in (conclusion for conclusion in results.conclusions if conclusion.used):
        terms = _terms_of(conclusion)
        estimate = f"{'a score of ' if terms.is_state else ''}{terms.in_words(_with_ends(conclusion.mic))}"
        parts.append(f"{estimate} for {title_of(conclusion, results)}")
    if parts:
        is_combined = any(len(conclusion.used) > 1 for conclusion in results.conclusions)
        yield f"The {'combined ' * is_combined}primary estimate was {listed(parts, most=len(parts))}."
    for conclusion in results.conclusions:
        if not conclusion.used:
            title, mic = title_of(conclusion, results), Terms.of(conclusion.strongest).mic
            yield f"We report no {mic} for {title}, because {_why_none(conclusion)}."
        yield from _left_out_sentences(conclusion, results)


def threshold_sentences(results: Results) -> Iterator[str]:
    """For the same Results: the thresholds for responders in one sentence, and why a score with a MIC has none."""
    parts, without = [], []
    for conclusion in results.conclusions:
        title = title_of(conclusion, results)
        if conclusion.has_threshold:
            threshold = threshold_in_words(Terms.of(conclusion.strongest), printed_threshold(conclusion))
            others = _other_thresholds(conclusion)
            parts.append(f"{threshold} for {title}" + (f" ({others} by the sensitivity analysis)" if others else ""))
        elif conclusion.used:
            without.append(_threshold_sentence(conclusion, title))
    if parts:
        yield f"The threshold for responders was {listed(parts, most=len(parts))}."
    yield from without


def pattern_sentences(results: Results) -> Iterator[str]:
    """Whether one anchor gave a score's largest estimate at every visit, or one visit by every anchor."""
    titles_by_pattern: dict[str, list[str]] = {}
    for conclusion in results.conclusions:
        patterns = []
        if anchor := _always_largest(conclusion, "anchor", within="visit"):
            patterns.append(f"{quoted(anchor)} gave the largest primary estimate at every visit")
        if visit := _always_largest(conclusion, "visit", within="anchor"):
            patterns.append(f"the primary estimate was largest at {quoted(visit)}, whichever anchor was used")
        if patterns:
            titles_by_pattern.setdefault(", and ".join(patterns), []).append(title_of(conclusion, results))
    for pattern, titles in titles_by_pattern.items():
        yield f"For {listed(titles, most=len(titles))}, {pattern}."


def _always_largest(conclusion: Conclusion, aspect: str, within: str) -> str:
    """It is empty unless every result counts, and each of two or more comparisons has the same one in the lead."""
    if len(conclusion.used) < len(conclusion.results):
        return ""
    sizes = pd.DataFrame(
        (getattr(place, within), getattr(place, aspect), abs(result.headline.estimate))
        for place, result in conclusion.results.items()
    ).pivot_table(index=0, columns=1, values=2)
    if min(sizes.shape) < 2 or sizes.isna().any(axis=None):
        return ""
    leaders = sizes.columns[sizes.eq(sizes.max(axis=1), axis=0).all()]
    return str(leaders[0]) if len(leaders) == 1 else ""


def thresholds_in_brief(results: Results) -> str:
    """For an abstract: the thresholds for responders, by where they came from."""
    by_source: dict[str, list[str]] = {}
    for conclusion in results.conclusions:
        if conclusion.has_threshold:
            methods = listed(PRESENTATION[key].by for key in conclusion.methods)
            source = "we chose" if conclusion.chosen_thresholds else f"{methods} gave"
            threshold = threshold_in_words(Terms.of(conclusion.strongest), printed_threshold(conclusion))
            by_source.setdefault(source, []).append(f"{threshold} in {title_of(conclusion, results)}")
    clauses = [f"{source} {listed(each, most=len(each))}" for source, each in by_source.items()]
    return f"For counting responders, {'; '.join(clauses)}." if clauses else ""


def reached_by_unchanged(conclusion: Conclusion, results: Results) -> str:
    """A sentence on the result in which most unchanged patients reach the score's threshold, if half or more do."""
    if not conclusion.has_threshold:
        return ""
    shares = {
        place: share_of_unchanged(result.study, conclusion.threshold)
        for place, result in conclusion.results.items()
        if result in conclusion.used
    }
    place = max(shares, key=shares.__getitem__)
    if shares[place] < 0.5:
        return ""
    name = name_of(place, aspects_that_vary(results.by_place))
    reached = uses.reached_by_unchanged(conclusion.results[place], conclusion.threshold)
    return f"For {name}, the score's threshold was also reached by {reached}."


def conclusions_block(results: Results) -> TableBlock:
    """A row for each conclusion."""
    rows = [_row(conclusion, results) for conclusion in results.conclusions]
    intervals = " or ".join(dict.fromkeys(f"{Terms.of(result).interval}s" for result in results))
    caption = f"The conclusion for each score, with {intervals}."
    if any(len(conclusion.used) > 1 for conclusion in results.conclusions):
        caption += " The interval of a combined estimate describes the mean, and not how far the results agree."
    if any(conclusion.plausible_range or len(conclusion.sensitivity) > 1 for conclusion in results.conclusions):
        caption += " A sensitivity analysis without brackets is a range, and not a CI."
    if any(len(one.between_groups.estimates) not in (0, len(one.used)) for one in results.conclusions):
        caption += " The threshold between groups uses only the anchors that have a rating for no change."
    if not all(result.spec.is_state for result in results):
        caption += " A change is follow-up minus baseline."
    if any(Terms.of(result).is_percent for result in results):
        caption += " A change in percent is a percentage of baseline."
    table = pd.DataFrame(rows)
    has_content = (table != NOTHING).any()
    has_content["Results used"] = any(0 < len(one.used) < len(one.results) for one in results.conclusions)
    return TableBlock(caption, table.loc[:, has_content], "Conclusions", results.combined)


def _row(conclusion: Conclusion, results: Results) -> dict[str, str]:
    scale, between = Terms.of(conclusion.strongest).scale, conclusion.between_groups.mean
    return {
        "Score": title_of(conclusion, results),
        "Results used": f"{len(conclusion.used)} of {len(conclusion.results)}",
        "Primary estimate": scale.with_interval(conclusion.mic.mean) if conclusion.used else "none",
        "Lowest to highest": scale.span(*conclusion.mic.span) if len(conclusion.used) > 1 else NOTHING,
        "Sensitivity analysis": _sensitivity_cell(conclusion),
        USES["responders"]: in_full(printed_threshold(conclusion)) if conclusion.has_threshold else NOTHING,
        USES["between_groups"]: NOTHING if np.isnan(between.estimate) else scale.with_interval(between),
    }


def _sensitivity_cell(conclusion: Conclusion) -> str:
    scale, means = Terms.of(conclusion.strongest).scale, [one.mean for one in conclusion.sensitivity.values()]
    if len(means) == 1:
        return scale.with_interval(means[0])
    values = conclusion.plausible_range or [mean.estimate for mean in means]
    return scale.span(min(values), max(values)) if values else NOTHING


def forest_blocks(results: Results) -> Iterator[Chart]:
    """A row for each conclusion, and a panel for each score. A score without a MIC has none."""
    by_score: dict[tuple[str, bool], list[Conclusion]] = {}
    for conclusion in results.conclusions:
        if conclusion.used:
            by_score.setdefault((conclusion.place.score, conclusion.strongest.spec.is_state), []).append(conclusion)
    panels = []
    for (score, _), conclusions in by_score.items():
        labels = [
            style.literal(", ".join(filter(None, [capital(one.place.direction), one.place.label])))
            for one in conclusions
        ]
        traces = [trace for row, one in enumerate(conclusions) for trace in _traces(one, row, results)]
        panels.append(Panel(style.literal(score), Terms.of(conclusions[0].strongest), labels, traces))
    caption = "Diamonds are primary estimates, and lines are intervals."
    if any(len(conclusion.used) > 1 for conclusion in results.conclusions):
        caption += " Grey dots are the results that were combined."
    for number, page in enumerate(pages(panels), 1):
        yield Chart(f"forest-{number}", caption, forest_plot("Each score's MIC", page), wide=True)


def _traces(conclusion: Conclusion, row: int, results: Results) -> Iterator[Trace]:
    name = listed(PRESENTATION[key].name for key in conclusion.methods)
    yield from interval_row(row, conclusion.mic.mean, conclusion.methods[0], primary=True, name=name)
    for number, (key, combined) in enumerate(conclusion.sensitivity.items(), 1):
        height = row + 0.35 * number / len(conclusion.sensitivity)
        yield from interval_row(height, combined.mean, key, primary=False, name=PRESENTATION[key].name)
    if conclusion.plausible_range:
        yield range_bar(conclusion.plausible_range, row + 0.35, "Range over anchor reliabilities")
    for place, result in conclusion.results.items():
        if result in conclusion.used and len(conclusion.used) > 1:
            hover = f"%{{x:,.5~r}}<extra>{style.literal(unquoted(_source(place, results)))}</extra>"
            yield style.points(
                [result.headline.estimate], [row - 0.3], "One result", style.NEUTRAL, hovertemplate=hover
            )
