"""What the English wording of an answer says: that it is no answer, that nothing changed, or where it ranks."""

import re
from collections.abc import Mapping, Sequence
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


def says_no_change(wording: str) -> bool:
    """Whether it is a wording such as "About the same"."""
    return _NO_CHANGE.fullmatch(_bare(wording)) is not None


def ranks_by_meaning(wordings: Sequence[str]) -> list[int] | None:
    """A rank for each answer, higher for the better ones. None unless every answer is understood, and no two tie."""
    bare = [_bare(wording) for wording in wordings]
    readings = [[_rank_of_change(words) for words in bare]]
    readings += [[_rung(words, ladder) for words in bare] for ladder in _LADDERS]
    for reading in readings:
        ranks = [rank for rank in reading if rank is not None]
        if len(set(ranks)) == len(bare):
            return ranks
    return None


def _bare(wording: str) -> str:
    """In lower case, without numbers, punctuation and words such as "I feel"."""
    return " ".join(_FILLER.sub(" ", re.sub(r"[\W\d_]+", " ", wording.casefold())).split())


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
