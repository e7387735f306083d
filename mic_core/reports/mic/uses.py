"""Which number serves which use, as a table for the page and as sentences for a manuscript."""

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.mic.details.answers import answers_to_compare, no_change_answer
from mic_core.mic.details.uses import steps_of, unchanged_patients
from mic_core.mic.result import MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, capital, in_full, percent
from mic_core.reports.small_groups import is_described

USES = {"responders": "Count responders", "one_patient": "Judge one patient", "between_groups": "Compare two means"}

_COARSE_STEP = 0.25
"""On a scale whose step is this many SDs of change or more, one step either way is a large matter."""


def printed_threshold(result: MicResult, use: str) -> list[float]:
    """A threshold and the ends of its interval, as the page prints them and as a trial receives them."""
    steps = steps_of(result.study)
    return [value if np.isnan(value) else steps.printed(value) for value in result.uses.loc[use].tolist()]


def _sizes(result: MicResult, use: str) -> tuple[float, float, float]:
    """The printed threshold and its lower and higher end, as sizes. Those of a state are scores."""
    sign = 1 if result.spec.is_state else result.spec.sign
    value, *ends = (sign * number + 0.0 for number in printed_threshold(result, use))
    return value, min(ends), max(ends)


def _spans_two_steps(result: MicResult, use: str) -> bool:
    """Whether the study leaves a choice between two neighbouring steps of a short scale."""
    _, low, high = _sizes(result, use)
    step = steps_of(result.study).size
    return step >= _COARSE_STEP * result.sd_change and 0.5 * step < high - low < 1.5 * step


def recorded(result: MicResult, use: str) -> str:
    """One use's threshold in words, or a dash."""
    terms, value = Terms.of(result), result.uses.at[use, "value"]
    if np.isnan(value):
        return NOTHING
    if use == "between_groups":
        return terms.difference(Estimate(*result.uses.loc[use]))
    _, low, high = _sizes(result, use)
    if _spans_two_steps(result, use):
        both = f"{in_full(low)} or {in_full(high)}"
        if terms.is_state:
            return f"a score of at {'least' if terms.sign > 0 else 'most'} {both}"
        return f"a {'rise' if terms.sign > 0 else 'fall'} of at least {both}{terms.after_number}"
    return threshold_in_words(terms, printed_threshold(result, use)[0])


def threshold_in_words(terms: Terms, threshold: float) -> str:
    """Such as "a rise of 7 points or more"."""
    if terms.is_state:
        return f"a score of {in_full(threshold)} or {'more' if terms.sign > 0 else 'less'}"
    size = terms.sign * threshold + 0.0
    unit = " point" if size == 1 and terms.measure == "points" else terms.after_number
    return f"a {'rise' if terms.sign > 0 else 'fall'} of {in_full(size)}{unit} or more"


def threshold_interval(result: MicResult, use: str) -> str:
    """In brackets after a space, or nothing if the interval holds one step alone or `recorded` gives both."""
    _, low, high = _sizes(result, use)
    if not low < high or _spans_two_steps(result, use):
        return ""
    terms = Terms.of(result)
    mark = "%" if terms.is_percent else ""
    return f" ({terms.interval} {in_full(low)}{mark} to {in_full(high)}{mark})"


def _reached_by_unchanged(result: MicResult, use: str) -> str:
    """Such as "46% of those who answered “No change”". With two steps it gives both proportions."""
    study, terms = result.study, Terms.of(result)
    code = None if terms.is_state else no_change_answer(study)
    rows = np.flatnonzero(unchanged_patients(study))
    if terms.is_state or not is_described(len(rows)):
        rows = study.rows[~study.changed]
    who = f"who counted as {terms.groups[1].lower()}"
    if code is not None and (study.anchor.answers.codes[rows] == code).all():
        who = terms.who_answered([study.answers.values[code]])
    value, *ends = result.uses.loc[use].tolist()
    thresholds = sorted(ends, key=None if terms.is_state else abs) if _spans_two_steps(result, use) else [value]
    shares = [study.selection.scores.reach(threshold, study.sign)[rows].mean() for threshold in thresholds]
    return f"{' and '.join(map(percent, shares))} of those {who}"


def _rests_on_median(result: MicResult) -> str:
    """A sentence, if the median change of an answer has taken the place of the MIC."""
    if not result.doubt or (pair := answers_to_compare(result.study)) is None:
        return ""
    who = Terms.of(result).who_answered([result.study.answers.values[pair.next]])
    return f"As there is no single MIC, it rests on the median change of those {who}."


def uses_table(result: MicResult) -> pd.DataFrame:
    """For the page. A state has only the first use."""
    notes = {"responders": _responders_note, "one_patient": _patient_note, "between_groups": _groups_note}
    rows = []
    for use in list(USES)[: 1 if result.spec.is_state else None]:
        interval = "" if use == "between_groups" else threshold_interval(result, use)
        threshold = recorded(result, use)
        shown = "No threshold" if threshold == NOTHING else capital(threshold) + interval
        rows.append((USES[use], shown, notes[use](result)))
    return pd.DataFrame(rows, columns=["To", "Use", "Note"])


def _responders_note(result: MicResult) -> str:
    if np.isnan(result.uses.at["responders", "value"]):
        return "The MIC is in doubt, and no answer next to “no change” can stand in for it."
    reached = _reached_by_unchanged(result, "responders")
    if _spans_two_steps(result, "responders"):
        text = f"The study cannot choose between these two steps, so count both. They are reached by {reached}."
    else:
        text = f"Use this to count patients in a group, not to judge one person: {reached} also reach it."
    return f"{text} {_rests_on_median(result)}".strip()


def _patient_note(result: MicResult) -> str:
    if np.isnan(result.uses.at["responders", "value"]):
        return "It needs a threshold for counting responders."
    if result.detectability is None:
        has_scores = result.spec.baseline and result.spec.change_as == "points"
        return "It needs the score's reliability." if has_scores else "It needs both scores, with change in points."
    return f"This is also larger than measurement error, and {_reached_by_unchanged(result, 'one_patient')} reach it."


def _groups_note(result: MicResult) -> str:
    if (pair := answers_to_compare(result.study)) is None:
        return "It needs an answer that means no change, and the order of three or more answers."
    terms = Terms.of(result)
    following, no_change = (terms.answer(result.study.answers.values[code]) for code in (pair.next, pair.no_change))
    if np.isnan(result.uses.at["between_groups", "value"]):
        return f"The answers {following} and {no_change} have too few patients, or do not clearly differ."
    return f"This is how far the mean change for {following} lies from that for {no_change}."


def uses_sentences(result: MicResult) -> list[str]:
    """For a manuscript: each threshold that the study gives."""
    known, sentences = result.uses["value"].notna(), []

    def threshold(use: str) -> str:
        return (
            f"{recorded(result, use)}{threshold_interval(result, use)}, reached by {_reached_by_unchanged(result, use)}"
        )

    if known["responders"]:
        sentences += [f"The threshold for counting responders is {threshold('responders')}.", _rests_on_median(result)]
    if known["one_patient"]:
        sentences.append(f"For judging one patient, the threshold is {threshold('one_patient')}.")
    if known["between_groups"]:
        difference = recorded(result, "between_groups")
        sentences.append(f"For comparing the means of two groups, an important difference is {difference}.")
    return list(filter(None, sentences))
