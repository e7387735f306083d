"""Answers in words: those that carry their points, as "3 - Often" does, and those that the user gives points."""

import re
from collections.abc import Sequence

import numpy as np

from mic_core.errors import Remedy, listed, quoted
from mic_core.patients.questions import WordsError
from mic_core.types import Array

MOST_WORDS = 30

_NUMBER = r"([-+−]?\d+(?:[.,]\d{1,2})?)"
_WORD = r"[^\W\d].*"
# "3-May" and "3. Mai" are what a spreadsheet makes of 3/5, so these marks count only in a column that is full of them.
_SURE = re.compile(rf"{_NUMBER}(?: [-–—] | ?[=:] ?){_WORD}|[(\[]{_NUMBER}[)\]] ?{_WORD}|{_WORD} [(\[]{_NUMBER}[)\]]")
_LIKELY = re.compile(rf"{_NUMBER}(?:[-–—_]|[.),] ?){_WORD}")
_LOWEST = re.compile(r"(?i)never|none|no|not at all|no \w+|strongly disagree")


def stated_points(texts: Sequence[str], *, likely: bool) -> Array:
    """The number that each text starts or ends with, or NaN."""
    matches = (_SURE.fullmatch(text) or (likely and _LIKELY.fullmatch(text)) for text in texts)
    return np.array([_number(next(filter(None, match.groups()))) if match else np.nan for match in matches])


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def words_error(
    where: str, words: list[str], given: Array, known: dict[str, float], columns: dict[str, list[str]]
) -> WordsError:
    """`given` counts how often each person gave each word, and `columns` lists the words that still lack points."""
    words = [words[i] for i in _order(words, given)]
    open_words = [word for word in words if word not in known]
    remedies = []
    leading = [re.match(_NUMBER + " ", word) for word in open_words]
    numbers = {word: _number(match[1]) for word, match in zip(open_words, leading, strict=True) if match}
    if len(set(numbers.values())) == len(open_words):
        remedies.append(Remedy("Use the number in each answer", "It counts as the points.", {"points": numbers}))
    if known:
        remedies.append(
            Remedy("Treat as missing", "The answers without points count as missing.", {"missing": columns})
        )
    message = (
        f"{where}, which is text and has no points. Answers in words that need them: "
        f"{listed(map(quoted, open_words), most=8)}. Give the points of each once, for all items, or choose another "
        "column."
    )
    return WordsError(message, words, known, remedies)


def _order(words: list[str], given: Array) -> Array:
    """Neighbouring answers are given by the same people, so the first axis of correspondence analysis orders them."""
    together = given.T @ given
    scale = np.sqrt(together.sum(axis=0))
    place = np.linalg.eigh(together / np.outer(scale, scale))[1][:, max(len(words) - 2, 0)] / scale
    lowest = [i for i, word in enumerate(words) if _LOWEST.fullmatch(word)]
    flip = place[lowest[0] if lowest else 0] > np.median(place)
    return np.argsort(-place if flip else place, kind="stable")
