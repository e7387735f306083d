"""Which number serves which use, as points for the page and as sentences for a manuscript."""

from collections.abc import Iterator

import numpy as np

from mic_core.errors import listed
from mic_core.intervals import Estimate
from mic_core.mic.details.answers import answers_to_compare, no_change_answer
from mic_core.mic.details.uses import steps_of, unchanged_patients
from mic_core.mic.primary import Doubt
from mic_core.mic.result import MicResult
from mic_core.reports import glossary
from mic_core.reports.blocks import Text
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, capital, in_full, percent
from mic_core.reports.small_groups import is_described

USES = {
    "responders": glossary.THRESHOLD_FOR_RESPONDERS.name,
    "one_patient": glossary.THRESHOLD_FOR_ONE_PATIENT.name,
    "between_groups": glossary.THRESHOLD_BETWEEN_GROUPS.name,
}

ROUNDED = (
    ", rounded to the next stricter value that the scale can record. An estimate that passed such a value by a "
    "twentieth of a step or less took that value"
)

WHY_NO_THRESHOLD = {
    Doubt.NO_INTERVAL: "the primary estimate has no confidence interval",
    Doubt.HOLDS_ZERO: "the confidence interval of the primary estimate includes 0",
}


def printed_threshold(result: MicResult, use: str) -> list[float]:
    """A threshold and the ends of its interval, as the page prints them and as a trial receives them."""
    values, steps = result.uses.loc[use].tolist(), steps_of(result.study)
    if use == "responders" and result.spec.threshold is not None:
        return values
    return [value if np.isnan(value) else steps.printed(value) for value in values]


def printed_sensitivity_thresholds(result: MicResult) -> list[float]:
    """Those that the sensitivity analysis would give, as they are printed, unless they equal the study's own."""
    printed = map(steps_of(result.study).printed, result.sensitivity_thresholds)
    return [threshold for threshold in printed if threshold != printed_threshold(result, "responders")[0]]


def recorded(result: MicResult, use: str) -> str:
    """One use's threshold in words, or a dash."""
    terms = Terms.of(result)
    if np.isnan(result.uses.at[use, "value"]):
        return NOTHING
    if use == "between_groups":
        return terms.difference(Estimate(*result.uses.loc[use]))
    return threshold_in_words(terms, printed_threshold(result, use)[0])


def threshold_in_words(terms: Terms, threshold: float) -> str:
    """Such as "a rise of 7 points or more"."""
    if terms.is_state:
        return f"a score of {in_full(threshold)} or {'more' if terms.sign > 0 else 'less'}"
    size = terms.sign * threshold + 0.0
    unit = " point" if size == 1 and terms.measure == "points" else terms.after_number
    return f"a {'rise' if terms.sign > 0 else 'fall'} of {in_full(size)}{unit} or more"


def rounding(result: MicResult) -> str:
    """Follows "the primary estimate": how it became the threshold. A score without steps takes it as it is printed."""
    if not steps_of(result.study).share:
        return ""
    return ROUNDED


def other_thresholds(result: MicResult) -> str:
    """What the sensitivity analysis would give, such as "2 or 3" or "5 to 11". It is empty if that is no other."""
    if not printed_sensitivity_thresholds(result):
        return ""
    terms, ends = Terms.of(result), result.plausible_range
    thresholds = list(map(steps_of(result.study).printed, result.sensitivity_thresholds))
    if ends is None:
        return sizes_in_words(terms, thresholds)
    sizes = " to ".join(sizes_in_words(terms, [threshold]) for threshold in thresholds)
    return f"up to {sizes}" if not terms.is_state and min(ends) < 0 < max(ends) else sizes


def sizes_in_words(terms: Terms, thresholds: list[float]) -> str:
    """Such as "2 or 3", in the direction that the sentence has already given."""
    sign, mark = 1 if terms.is_state else terms.sign, "%" if terms.is_percent else ""
    return listed((f"{in_full(sign * threshold)}{mark}" for threshold in thresholds), last="or")


def reached_by_unchanged(result: MicResult, threshold: float) -> str:
    """Such as "46% of those whose rating was “No change”"."""
    study, terms = result.study, Terms.of(result)
    code = None if terms.is_state else no_change_answer(study)
    rows = np.flatnonzero(unchanged_patients(study))
    if not is_described(len(rows)):
        rows = study.rows[~study.changed]
    who = f"who counted as {terms.counted_as[1]}"
    if code is not None and (study.anchor.answers.codes[rows] == code).all():
        who = terms.who_answered([study.answers.values[code]])
    return f"{percent(study.selection.scores.reach(threshold, study.sign)[rows].mean())} of those {who}"


def use_points(result: MicResult) -> Iterator[Text]:
    """For the page, if the study gives a MIC. A state has only the first use."""
    notes = {"responders": _responders_note, "one_patient": _patient_note, "between_groups": _groups_note}
    for use in list(USES)[: 1 if result.spec.is_state else None]:
        threshold = recorded(result, use)
        shown = "None" if threshold == NOTHING else capital(threshold)
        yield Text(notes[use](result), "point", f"{USES[use]}: {shown}.")


def _responders_note(result: MicResult) -> str:
    if result.doubt is not None:
        return f"{capital(WHY_NO_THRESHOLD[result.doubt])}. You can set a threshold yourself."
    is_own = result.spec.threshold is not None
    sentences = [
        "You chose this." if is_own else "This is the primary estimate, rounded.",
        f"It is also reached by {reached_by_unchanged(result, result.threshold)}.",
    ]
    if others := other_thresholds(result):
        sentences.append(f"The sensitivity analysis would give {others}.")
    return " ".join(sentences)


def _patient_note(result: MicResult) -> str:
    if np.isnan(result.threshold):
        return "It needs a threshold for responders."
    if result.detectability is None:
        has_scores = result.spec.baseline and result.spec.change_as == "points"
        return "It needs the score's reliability." if has_scores else "It needs both scores, with change in points."
    return "Such a change also stands out from measurement error."


def _groups_note(result: MicResult) -> str:
    if (pair := answers_to_compare(result.study)) is None:
        return "It needs an answer that means no change, and the order of three or more answers."
    terms = Terms.of(result)
    following, no_change = (terms.answer(result.study.answers.values[code]) for code in (pair.next, pair.no_change))
    if np.isnan(result.uses.at["between_groups", "value"]):
        return f"The answers {following} and {no_change} have too few patients, or their means are the wrong way round."
    return f"It is for comparing two means: the mean change for {following} lies this far from that for {no_change}."


def threshold_sentences(result: MicResult) -> Iterator[str]:
    """For the Results of a manuscript: the threshold for responders, and how well it sorts the patients."""
    terms = Terms.of(result)
    if result.doubt is not None:
        yield f"We derived no threshold for responders, because {WHY_NO_THRESHOLD[result.doubt]}."
        return
    accuracy = _accuracy(result, result.threshold, f"{terms.interval} ")
    yield f"The threshold for responders, {recorded(result, 'responders')}, had {accuracy}."
    cutoff, reach = result.estimates["roc"].estimate, result.study.scores.reach
    if (reach(cutoff, terms.sign) == reach(result.threshold, terms.sign)).all():
        yield "The ROC cutoff classified the patients in the same way."
    else:
        yield f"The ROC cutoff had {_accuracy(result, cutoff)}."
    if (for_one := result.uses.at["one_patient", "value"]) == result.threshold:
        yield (
            "The threshold is no smaller than the smallest detectable change, so in one patient it also stands out "
            "from measurement error."
        )
    elif not np.isnan(for_one):
        yield f"To stand out from measurement error as well, one patient needs {recorded(result, 'one_patient')}."
    if others := other_thresholds(result):
        yield _other_thresholds_sentence(result, others)


def _other_thresholds_sentence(result: MicResult, others: str) -> str:
    """It avoids the name of the sensitivity analysis where it can, since it follows a threshold's sensitivity."""
    methods = result.sensitivity_methods
    source = "the sensitivity analysis" if methods else "the plausible range"
    if len(methods) == 1:
        source = PRESENTATION[methods[0]].by
    largest = max(map(abs, result.sensitivity_thresholds))
    is_below = result.detectability and largest < result.detectability.smallest
    below = ", which is below the smallest detectable change" if is_below else ""
    terms = Terms.of(result)
    if not terms.is_state:
        unit = " point" if others == "1" and terms.measure == "points" else terms.after_number
        others = f"a {'rise' if terms.sign > 0 else 'fall'} of {others.removesuffix('%')}{unit}"
    return f"{capital(source)} would put the threshold at {others}{below}."


def _accuracy(result: MicResult, threshold: float, interval: str = "") -> str:
    """`interval` names the first of the two."""
    sensitivity, specificity = (
        (percent(row.estimate, 1), f"{percent(row.low, 1)} to {percent(row.high, 1)}")
        for row in result.accuracy_at(threshold).itertuples()
    )
    return (
        f"a sensitivity of {sensitivity[0]} ({interval}{sensitivity[1]}) and a specificity of {specificity[0]} "
        f"({specificity[1]})"
    )
