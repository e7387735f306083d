"""One Methods section for several results. Each sentence stands once, under the results that it is true of."""

from collections.abc import Callable, Iterable, Iterator

from mic_core.errors import listed, quoted
from mic_core.mic.details.answers import no_change_answer
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Text
from mic_core.reports.mic import methods as one
from mic_core.reports.numbers import capital, count_of
from mic_core.reports.references import TRIGG, Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.reports.several.naming import aspects_that_vary, names_of_some
from mic_core.reports.visits import visits_sentences
from mic_core.several.places import STATE, Place
from mic_core.several.results import Results
from mic_core.specs.study import DEFAULT_METHOD, StudySpec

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
    return f"We estimated {listed(goals)} in {named('score', 'score')}, by {named('anchor', 'anchor')}{visits}."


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


def methods_blocks(results: Results, cite: Citations) -> Iterator[Text]:
    analyses = count_of(len(results), "analysis", "analyses")
    yield Text(f"{aim(results, with_names=True)} That made {analyses}.")
    visits = _visits_by_score(results)
    score_of = {result: place.score for place, result in results.by_place.items()}
    writers: list[Writer] = [
        lambda result: [*one.score_sentences(result), *visits[score_of[result]], *one.time_sentences(result)],
        lambda result: one.anchor_sentences(result, is_named=True),
        lambda result: [
            one.correlation_rule(result),
            *one.estimator_sentences(result, cite, only={result.headline_method, "predictive", DEFAULT_METHOD}),
            one.primary_sentence(result),
        ],
        lambda result: [*one.reliability_sentences(result, cite), *one.subgroup_method_sentences(result)],
    ]
    for write in writers:
        yield from _each_once(results, write)
    intervals = dict.fromkeys(sentence for result in results for sentence in one.interval_sentences(result))
    yield Text(" ".join([*_use_sentences(results, cite), *intervals]))
    yield Text(f"{_combining(results, cite)} {SOFTWARE}".strip())


def _use_sentences(results: Results, cite: Citations) -> Iterator[str]:
    """The rule for each use that any result gives, with the exceptions that any result needed."""
    changes = [result for result in results if not result.spec.is_state]
    counted = [result for result in changes if result.uses["value"].notna()["responders"]]
    if counted:
        yield one.about_thresholds(cite)
        yield one.responders_sentence("the MIC", one.THOSE_UNCHANGED)
    if any(no_change_answer(result.study) is None for result in counted):
        yield "Where no answer meant no change, the comparison group took their place."
    if any(result.doubt for result in counted):
        yield "Where the MIC was in doubt, the median change of the category next to no change took its place."
    if any(result.uses["value"].notna()["between_groups"] for result in changes):
        yield one.BETWEEN_GROUPS
    if any(result.spec.is_state and result.uses["value"].notna()["responders"] for result in results):
        yield "For a state, the threshold for responders was the first score that the scale can record at or past it."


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
        yield Text(" ".join(sentences), lead=f"{capital(name)}:" if name else "")


def _combining(results: Results, cite: Citations) -> str:
    if all(len(conclusion.adequate) < 2 for conclusion in results.conclusions):
        return ""
    return (
        "We combined a score's estimates, where the anchor was adequate and the estimate was not in doubt, by their "
        f"mean weighted with each anchor's correlation {cite(TRIGG)}. They come from the same patients, so we weighted "
        "the limits of their intervals in the same way, which errs on the wide side. The 2017 estimates, and the "
        "thresholds for responders and between groups, were combined likewise. That for responders was then taken "
        "up to the next step of the scale."
    )
