"""One Methods section for several results. Each sentence stands once, under the results that it is true of."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from mic_core.errors import listed, quoted
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Text
from mic_core.reports.mic import methods as one
from mic_core.reports.mic.uses import rounding
from mic_core.reports.numbers import capital, count_of
from mic_core.reports.references import TRIGG, Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.reports.several.conclusions import title_of
from mic_core.reports.several.naming import aspects_that_vary, names_of_some
from mic_core.reports.several.side_by_side import gives_interval_of_a_mean
from mic_core.reports.visits import visits_sentences
from mic_core.several.places import STATE, Place
from mic_core.several.results import Results
from mic_core.specs.study import StudySpec
from mic_core.trial.visits import visit_name

Writer = Callable[[MicResult], Iterable[str]]


def aim(results: Results, *, with_names: bool) -> str:
    """What was estimated, for which scores and by which anchors."""
    places = list(results.by_place)

    def named(aspect: str, noun: str) -> str:
        names = dict.fromkeys(getattr(place, aspect) for place in places)
        if not with_names:
            return count_of(len(names), noun)
        return f"the {noun}{'s' * (len(names) > 1)} {listed(map(quoted, names), most=12)}"

    directions = list(dict.fromkeys(place.direction for place in places))
    goals = []
    if changes := [direction for direction in directions if direction != STATE]:
        goals.append(f"the minimal important change (MIC) for {listed(changes)}")
    if STATE in directions:
        goals.append("the threshold for an acceptable state")
    visits = f", at {named('visit', 'follow-up visit')}" if "visit" in aspects_that_vary(places) else ""
    verb = "estimated" if all(conclusion.used for conclusion in results.conclusions) else "set out to estimate"
    return f"We {verb} {listed(goals)} in {named('score', 'score')}, by {named('anchor', 'anchor')}{visits}."


def _visits_by_score(results: Results) -> dict[str, list[str]]:
    specs: dict[str, list[StudySpec]] = {}
    for place, result in results.by_place.items():
        specs.setdefault(place.score, []).append(result.spec)
    return {score: visits_sentences(of_score) for score, of_score in specs.items()}


def visits_in_brief(results: Results) -> str:
    """For the answer. The scores are named only if their visits differ, as the columns of a wide file do."""
    scores_by_text: dict[str, list[str]] = {}
    for score, sentences in _visits_by_score(results).items():
        scores_by_text.setdefault(" ".join(sentences), []).append(quoted(score))
    if len(scores_by_text) == 1:
        return next(iter(scores_by_text))
    return " ".join(
        f"For {listed(scores, most=len(scores))}, {text[0].lower()}{text[1:]}"
        for text, scores in scores_by_text.items()
    )


def _aim_has_the_visits(results: Results) -> bool:
    """Whether all scores share the follow-up visits that `aim` names, and no baseline has a name to add."""
    places, specs = results.by_place, [result.spec for result in results]
    scores, visits = {place.score for place in places}, {place.visit for place in places}
    is_grid = len({(place.score, place.visit) for place in places}) == len(scores) * len(visits)
    by_column = all(len(spec.visits) == 2 and visit_name(spec, spec.visits[0]) in spec.columns for spec in specs)
    return is_grid and by_column and len(scores) > 1 and len(visits) > 1


def methods_blocks(results: Results, cite: Citations) -> Iterator[Text]:
    analyses = count_of(len(results), "analysis", "analyses")
    yield Text(f"{aim(results, with_names=True)} That made {analyses}, each of which gave one result.")
    visits = {} if _aim_has_the_visits(results) else _visits_by_score(results)
    score_of = {result: place.score for place, result in results.by_place.items()}
    has_headings = len({place.anchor for place in results.by_place}) > 1

    @cache
    def estimators(*alike: MicResult) -> tuple[list[str], list[str]]:
        return one.estimator_paragraphs(alike, cite)

    @cache
    def in_a_main_paragraph() -> set[str]:
        """One result's further method can be another's primary one."""
        return {sentence for result in results for sentence in estimators(*_alike(result, results))[0]}

    def further_estimators(result: MicResult) -> Iterator[str]:
        alike = _alike(result, results)
        yield from (sentence for sentence in estimators(*alike)[1] if sentence not in in_a_main_paragraph())
        if result.spec.is_state and not alike[0].spec.is_state:
            yield "The same cutoffs and models served for a state, with the score in the place of the change."

    writers: list[Writer] = [
        lambda result: [*one.score_sentences(result), *visits.get(score_of[result], []), *one.time_sentences(result)],
        lambda result: one.anchor_sentences(result, is_named=has_headings),
        lambda result: [one.correlation_rule(result, cite)],
        lambda result: estimators(*_alike(result, results))[0],
        further_estimators,
        lambda result: [*one.reliability_sentences(result, cite), *one.subgroup_method_sentences(result)],
    ]
    for write in writers:
        yield from _each_once(results, write)
    yield Text(" ".join([*_combining(results, cite), *_threshold_sources(results)]))
    yield Text(" ".join([*_interval_sentences(results), SOFTWARE]))


def _alike(result: MicResult, results: Results) -> list[MicResult]:
    """The results that share one account of their estimators. A state borrows that of the changes, if it can."""
    same = [
        other
        for other in results
        if other.spec.lead == result.spec.lead and bool(other.plausible_range) == bool(result.plausible_range)
    ]
    changes = [other for other in same if not other.spec.is_state]
    with_same_figures = [other for other in changes if bool(other.detectability) == bool(result.detectability)]
    return with_same_figures or changes or same


def _interval_sentences(results: Results) -> Iterable[str]:
    """The last sentence of each result lists its other intervals, and the longest of those stands for all."""
    with_means = gives_interval_of_a_mean(results)
    of_each = [list(one.interval_sentences(result, with_means=with_means)) for result in results]
    others = max((sentences[-1] for sentences in of_each), key=len)
    return [*dict.fromkeys(sentence for sentences in of_each for sentence in sentences[:-1]), others]


def _threshold_sources(results: Results) -> Iterator[str]:
    """Where each score's threshold for responders came from."""
    with_one = [conclusion for conclusion in results.conclusions if conclusion.has_threshold]
    chosen = [title_of(conclusion, results) for conclusion in with_one if conclusion.chosen_thresholds]
    if chosen:
        yield f"For {listed(chosen, most=len(chosen))}, the threshold for responders was our own choice."
    if len(chosen) < len(with_one):
        start = "Otherwise it" if chosen else "A score's threshold for responders"
        rounded = max(rounding(conclusion.strongest) for conclusion in with_one if not conclusion.chosen_thresholds)
        yield f"{start} was the primary estimate{rounded}."


def _each_once(results: Results, write: Writer) -> Iterator[Text]:
    """What holds for all results comes first. Then there is a paragraph for each set that shares a sentence."""
    true_of: dict[str, list[Place]] = {}
    for place, result in results.by_place.items():
        for sentence in write(result):
            true_of.setdefault(sentence, []).append(place)
    paragraphs: dict[str, list[str]] = {"": []}
    for sentence, places in true_of.items():
        names = names_of_some(places, results.by_place)
        paragraphs.setdefault(listed(names, most=len(names)), []).append(sentence)
    for name, sentences in paragraphs.items():
        text = " ".join(sentences)
        if not name and len({place.score for place in results.by_place}) > 1:
            text = text.replace("We took the score's", "We took each score's")
        yield Text(text, lead=f"{capital(name)}:" if name else "")


def _combining(results: Results, cite: Citations) -> Iterator[str]:
    combined = [conclusion for conclusion in results.conclusions if len(conclusion.used) > 1]
    if not combined:
        return
    yield (
        "We combined a score's primary estimates by their mean, weighted with each anchor's rank correlation "
        f"{cite(TRIGG)}. We left out a result if its anchor failed the requirements above, or if its estimate had the "
        "wrong sign, such as a worsening where the anchor meant improvement."
    )
    yield (
        "The estimates come from the same patients, so we averaged the limits of their intervals with the same "
        "weights. That treats their errors as perfectly correlated, and is conservative."
    )
    yield "Each other method was combined in the same way, over those of these results for which it gave an estimate."
    if any(conclusion.between_groups.estimates for conclusion in combined):
        yield "The threshold between groups was combined over every adequate anchor that gave one."
    if any(conclusion.plausible_range for conclusion in combined):
        yield (
            "Where a score's results shared no method in their sensitivity analyses, we combined the ends of "
            "their ranges over the anchor's possible reliabilities."
        )
