"""What the English wording of an answer says: that it is no answer, that nothing changed, or where it ranks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mic_core.tables.columns import category_keys

_NO_ANSWER = re.compile(
    r"missing|unknown|refus|prefer not|not (applicable|answered|sure|known|asked|done)|no answer|unsure"
    r"|(n['’]?t|not) (know|say)|^[-?*]+$"
)
_FILLER = re.compile(r"\b(i|am|is|it|my|feel|felt|have|has|got|now|than before|health|pain|symptoms?|ill)\b")
_NO_CHANGE = re.compile(
    r"(about |much |stayed |remained )?(the )?same|no (change|difference)|unchanged|not changed|stable|neutral"
    r"|neither \w+ nor \w+"
)
_GOOD = r"better|improved|improvement|recovered|satisfied"
_BAD = r"worse|worsened|worsening|deteriorated|deterioration|dissatisfied|unsatisfied"
# From the least change to the most. The empty entry is the bare word, as in "Better".
_DEGREES = (
    "almost the same hardly any|hardly any|hardly|a tiny bit",
    "a little|a little bit|a bit|little|slightly|slight|minimally|minimal",
    "somewhat|some",
    "moderately|moderate|fairly",
    "",
    "a good deal|quite a bit",
    "much|a lot|a great deal|greatly|considerably|markedly|marked|very",
    "very much|a very great deal|vastly|extremely",
    "completely|fully|totally|than ever",
)
# Each from the worst to the best.
_LADDERS = (
    ("very severe|extreme", "severe", "moderately severe", "moderate", "mild", "very mild|minimal", "none|no|normal"),
    ("very poor|very bad", "poor|bad", "fair", "good", "very good", "excellent"),
    ("no", "yes"),
)


def says_no_answer(wording: str) -> bool:
    """Whether it is a wording such as "Don't know" or "Missing"."""
    return _NO_ANSWER.search(wording.casefold()) is not None


def say_no_change(wordings: Sequence[str]) -> list[bool]:
    """For each answer to one question, whether it is a wording such as "About the same"."""
    return [any(map(_NO_CHANGE.fullmatch, forms)) for forms in zip(*_bare_forms(wordings), strict=True)]


def ranks_by_meaning(wordings: Sequence[str]) -> list[int | None]:
    """A rank for each answer to one question, higher for the better ones. None for an answer that is not understood.

    The ranks are those of the one scale that has a place for the most answers.
    """
    readings = []
    for bare in _bare_forms(wordings):
        readings.append([_rank_of_change(words) for words in bare])
        readings += [[_rung(words, ladder) for words in bare] for ladder in _LADDERS]
    return min(readings, key=lambda ranks: ranks.count(None))


def _bare_forms(wordings: Sequence[str]) -> Iterator[list[str]]:
    """The answers as a whole, and then with more and more of the words that they share taken away.

    An opening must be in every answer, since a "not" that only most of them have would turn their meaning round.
    """
    answers = [re.sub(r"[\W\d_]+", " ", wording.casefold()).split() for wording in wordings]
    while True:
        yield from _without_shared_endings(answers)
        if not all(answers) or len({words[0] for words in answers}) != 1:
            return
        answers = [words[1:] for words in answers]


def _without_shared_endings(answers: list[list[str]]) -> Iterator[list[str]]:
    """An ending need only be in most answers, since "No change" or a stray answer often goes without it."""
    yield [_bare(words) for words in answers]
    for length in range(1, max(map(len, answers), default=0)):
        endings = Counter(tuple(words[-length:]) for words in answers)
        ((ending, count),) = endings.most_common(1)
        if count < 2 or 2 * count <= len(answers):
            return
        yield [_bare(words[:-length] if tuple(words[-length:]) == ending else words) for words in answers]


def _bare(words: Sequence[str]) -> str:
    """Without words such as "I feel", and without the "than" or "as" that led to a shared ending."""
    text = re.sub(r" (than|as)$", "", " ".join(words))
    return " ".join(_FILLER.sub(" ", text).split())


def _rung(words: str, ladder: Sequence[str]) -> int | None:
    return next((place for place, rung in enumerate(ladder) if re.fullmatch(rung, words)), None)


def _rank_of_change(words: str) -> int | None:
    if _NO_CHANGE.fullmatch(words):
        return 0
    for sign, pattern in ((1, _GOOD), (-1, _BAD)):
        rest, count = re.subn(rf"\b({pattern})\b|\bat all$", " ", words)
        degree = _rung(" ".join(rest.split()) or ("completely" if words == "recovered" else ""), _DEGREES)
        if count and degree is not None:
            return sign * (1 + degree)
    return None


def labels_by_key(*sources: Mapping[Any, Any]) -> dict[Any, str]:
    """Later labels replace earlier ones, however their codes are spelled."""
    pairs = (pair for labels in sources for pair in zip(category_keys(labels), labels.values(), strict=True))
    return {key: str(label) for key, label in pairs if str(label).strip()}
