"""Each score's conclusion: in words, in a table, and in a forest plot."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mic_core.errors import listed
from mic_core.mic.anchor.adequacy import LEAST_CORRELATION as WEAK_CORRELATION
from mic_core.mic.details.uses import steps_of
from mic_core.mic.primary import Doubt
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart, TableBlock
from mic_core.reports.mic.answer import why_no_mic as why_in_doubt
from mic_core.reports.mic.charts import Trace, interval_row
from mic_core.reports.mic.forest import Panel, forest_plot, pages
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.summary import IN_BRIEF
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import threshold_in_words
from mic_core.reports.numbers import NOTHING, capital, count_of, in_full, unquoted
from mic_core.reports.several.naming import aspects_that_vary, name_of, names_of_some
from mic_core.several.combined import Conclusion
from mic_core.several.places import Place
from mic_core.several.results import Results
from mic_core.specs.study import DEFAULT_METHOD

_REASONS = {
    Doubt.WEAK_ANCHOR: f"each correlation with the anchor is under {WEAK_CORRELATION}",
    Doubt.WRONG_SIGN: "the data show no agreement with the anchor",
    Doubt.TOO_FEW: "each has too few patients in a group",
}
"""Why several results do not count."""


def title_of(conclusion: Conclusion, results: Results) -> str:
    """Its score, with its direction and its label if those tell it from another."""
    return name_of(conclusion.place, set(aspects_that_vary(results.by_place)) - {"anchor", "visit"})


def _source(place: Place, results: Results) -> str:
    """A result's name within its score."""
    return name_of(place, {"anchor", "visit"}.intersection(aspects_that_vary(results.by_place)))


def printed_responders(conclusion: Conclusion) -> list[float]:
    """The threshold for responders and the ends of its range, as the page prints them and a trial receives them."""
    steps = steps_of(conclusion.strongest.study)
    values = (conclusion.responders, *conclusion.responders_span)
    return [value if np.isnan(value) else steps.printed(value) for value in values]


def brief(conclusion: Conclusion, results: Results) -> str:
    """A clause for an abstract, which follows "the threshold was"."""
    return f"{Terms.of(conclusion.strongest).in_words(conclusion.mic)} for {title_of(conclusion, results)}"


def conclusion_sentences(conclusion: Conclusion, results: Results) -> Iterator[str]:
    """The combined estimate, what was left out of it, and the thresholds that follow."""
    terms, used = Terms.of(conclusion.strongest), conclusion.used
    if len(used) > 1:
        sizes = conclusion.span if terms.is_state else sorted(map(abs, conclusion.span))
        yield f"The combined {terms.mic} is {terms.in_words(conclusion.mic)}."
        yield f"The {len(used)} estimates behind it run from {terms.amount(*sizes)}."
    elif used:
        (place,) = (place for place, result in conclusion.results.items() if result is used[0])
        yield f"By {_source(place, results)}, the {terms.mic} is {terms.in_words(conclusion.mic)}."
    else:
        yield f"The study gives no single {terms.mic}."
    if any(result.headline_method != DEFAULT_METHOD for result in used) or not (
        used or np.isnan(conclusion.adjusted.estimate)
    ):
        yield f"The {terms.method(DEFAULT_METHOD)} is {terms.in_words(conclusion.adjusted)}."
    for doubt, results_in_doubt in _left_out(conclusion).items():
        names = names_of_some(results_in_doubt, conclusion.results)
        which = f"We left out {listed(names, most=len(names))}" if names else "No result counts"
        if len(results_in_doubt) == 1:
            (result,) = results_in_doubt.values()
            yield f"{which}: {why_in_doubt(result, doubt)}."
        else:
            reason = _REASONS.get(doubt, f"each {terms.mic} is in doubt ({IN_BRIEF[doubt]})")
            yield f"{which}, because {reason}."
    threshold, between = printed_responders(conclusion)[0], conclusion.between_groups
    if not np.isnan(threshold):
        yield f"For counting responders, the threshold is {threshold_in_words(terms, threshold)}."
    if not np.isnan(between.estimate):
        yield f"For comparing two groups' means, an important difference is {terms.difference(between)}."


def _left_out(conclusion: Conclusion) -> dict[Doubt, dict[Place, MicResult]]:
    """The results that do not count, by their reason."""
    by_doubt: dict[Doubt, dict[Place, MicResult]] = {}
    for place, result in conclusion.results.items():
        if doubt := result.cannot_tell or result.doubt:
            by_doubt.setdefault(doubt, {})[place] = result
    return by_doubt


def conclusions_block(results: Results) -> TableBlock:
    rows = [_row(conclusion, results) for conclusion in results.conclusions]
    intervals = " or ".join(dict.fromkeys(f"{Terms.of(result).interval}s" for result in results))
    caption = f"The conclusion for each score, with {intervals}. A change is follow-up minus baseline."
    if any(Terms.of(result).is_percent for result in results):
        caption += " A change in percent is a percentage of baseline."
    table = pd.DataFrame(rows)
    has_content = (table != NOTHING).any()
    return TableBlock(caption, table.loc[:, has_content], "Conclusions", results.combined)


def _row(conclusion: Conclusion, results: Results) -> dict[str, str]:
    terms, (threshold, *_) = Terms.of(conclusion.strongest), printed_responders(conclusion)
    scale, between = terms.scale, conclusion.between_groups.estimate
    left_out = []
    for doubt, places in _left_out(conclusion).items():
        names = [name.removeprefix("the anchor ") for name in names_of_some(places, conclusion.results)]
        left_out.append(f"{listed(names, most=len(names)) or 'All'}: {IN_BRIEF[doubt]}")
    has_adjusted = not np.isnan(conclusion.adjusted.estimate)
    return {
        "Score": title_of(conclusion, results),
        "MIC": scale.with_interval(conclusion.mic) if conclusion.used else "none",
        "Range of results": scale.span(*conclusion.span) if len(conclusion.used) > 1 else NOTHING,
        PRESENTATION[DEFAULT_METHOD].name: scale.with_interval(conclusion.adjusted) if has_adjusted else NOTHING,
        "Threshold for responders": NOTHING if np.isnan(threshold) else in_full(threshold),
        "Difference between groups": NOTHING if np.isnan(between) else scale(abs(between)),
        "Results left out": "; ".join(left_out) or NOTHING,
    }


def overview(results: Results) -> str:
    """The first sentence on the page."""
    conclusions = results.conclusions
    found = [brief(conclusion, results) for conclusion in conclusions if conclusion.used]
    lacking = [title_of(conclusion, results) for conclusion in conclusions if not conclusion.used]
    is_change = not any(result.spec.is_state for result in results)
    sentences = []
    if len(found) > 4:
        sentences.append(f"The study gives {count_of(len(found), 'threshold')}, which stand in the table.")
    elif found:
        sentences.append(f"The {'MIC' if is_change else 'threshold'} is {listed(found)}.")
    if lacking:
        sentences.append(
            f"The study gives no single {'MIC' if is_change else 'threshold'} for {listed(lacking, most=6, last='or')}."
        )
    return " ".join(sentences)


def forest_blocks(results: Results) -> Iterator[Chart]:
    """A row for each conclusion, and a panel for each score. A score without an adequate anchor has none."""
    by_score: dict[tuple[str, bool], list[Conclusion]] = {}
    for conclusion in results.conclusions:
        if conclusion.adequate:
            by_score.setdefault((conclusion.place.score, conclusion.strongest.spec.is_state), []).append(conclusion)
    panels = []
    for (score, _), conclusions in by_score.items():
        labels = [
            style.literal(", ".join(filter(None, [capital(one.place.direction), one.place.label])))
            for one in conclusions
        ]
        traces = [trace for row, one in enumerate(conclusions) for trace in _traces(one, row, results)]
        panels.append(Panel(style.literal(score), Terms.of(conclusions[0].strongest), labels, traces))
    caption = "The diamond is the combined estimate, with its interval. Any grey dots are the estimates behind it."
    for number, page in enumerate(pages(panels), 1):
        yield Chart(f"forest-{number}", caption, forest_plot("Each score's conclusion", page), wide=True)


def _traces(conclusion: Conclusion, row: int, results: Results) -> Iterator[Trace]:
    method = conclusion.strongest.headline_method
    if conclusion.used:
        yield from interval_row(row, conclusion.mic, method, primary=True, name=f"{PRESENTATION[method].name}")
    if method != DEFAULT_METHOD or not conclusion.used:
        yield from interval_row(
            row + 0.3, conclusion.adjusted, DEFAULT_METHOD, primary=False, name=PRESENTATION[DEFAULT_METHOD].name
        )
    for place, result in conclusion.results.items():
        if result in conclusion.used and len(conclusion.used) > 1:
            hover = f"%{{x:,.5~r}}<extra>{style.literal(unquoted(_source(place, results)))}</extra>"
            yield style.points(
                [result.headline.estimate], [row - 0.3], "One result", style.NEUTRAL, hovertemplate=hover
            )
