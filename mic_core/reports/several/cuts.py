"""Which ratings counted in each conclusion. A MIC means little without them."""

from collections.abc import Iterator
from typing import Any

from mic_core.errors import listed, quoted
from mic_core.reports.mic.sentences import answers_of_groups
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import capital
from mic_core.reports.several.conclusions import title_of
from mic_core.several.combined import Conclusion
from mic_core.several.results import Results


def own_cuts(results: Results) -> dict[Conclusion, str]:
    """A sentence on each conclusion's cuts. It is empty if `shared_cuts` has them."""
    shared = _shared(results)
    return {
        conclusion: "" if conclusion in shared else f"For {title_of(conclusion, results)}, {_cuts(conclusion)}."
        for conclusion in results.conclusions
    }


def shared_cuts(results: Results) -> Iterator[str]:
    """A sentence for each direction in which all the scores have the same cuts."""
    start = "in the main analysis, " if any(one.place.label for one in results.conclusions) else ""
    for cuts in dict.fromkeys(map(_cuts, _shared(results))):
        yield capital(f"{start}{cuts}.")


def _shared(results: Results) -> list[Conclusion]:
    """Those whose direction has the same cuts for several scores. A labelled conclusion always names its own."""
    main = [one for one in results.conclusions if not one.place.label]
    cuts: dict[str, list[str]] = {}
    for one in main:
        cuts.setdefault(one.place.direction, []).append(_cuts(one))
    directions = [direction for direction, each in cuts.items() if len(each) > 1 and len(set(each)) == 1]
    return [one for one in main if one.place.direction in directions]


def _cuts(conclusion: Conclusion) -> str:
    """Such as "we counted as improved a rating of “Better” on “Global change”"."""
    answers: dict[str, dict[Any, None]] = {}
    terms: dict[str, Terms] = {}
    for place, result in conclusion.results.items():
        counted, _ = answers_of_groups(result)
        answers.setdefault(place.anchor, {}).update(dict.fromkeys(counted))
        terms[place.anchor] = Terms.of(result)
    each = [
        f"a {'change' if words.is_rated_twice else 'rating'} of {words.answers(answers[anchor])} on {quoted(anchor)}"
        for anchor, words in terms.items()
    ]
    return f"we counted as {Terms.of(conclusion.strongest).groups[0].lower()} {listed(each, most=len(each))}"
