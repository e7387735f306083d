"""The table of which number serves which use."""

import numpy as np
import pandas as pd

from mic_core.mic.details.uses import answers_to_compare, steps_of
from mic_core.mic.result import MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import NOTHING, capital, in_full, percent

USES = {"responders": "Count responders", "one_patient": "Judge one patient", "between_groups": "Compare two means"}


def printed_threshold(result: MicResult, use: str) -> list[float]:
    """A threshold and the ends of its interval, as the page prints them and as a trial receives them."""
    steps = steps_of(result.study)
    return [value if np.isnan(value) else steps.printed(value) for value in result.uses.loc[use].tolist()]


def recorded(result: MicResult, use: str) -> str:
    """One use's threshold in words, or a dash."""
    terms, value = Terms.of(result), result.uses.at[use, "value"]
    if np.isnan(value):
        return NOTHING
    if use != "between_groups":
        value = printed_threshold(result, use)[0]
    if terms.is_state:
        return f"a score of {in_full(value)} or {'more' if terms.sign > 0 else 'less'}"
    if use == "between_groups":
        ends = np.sort(np.abs(result.uses.loc[use, ["low", "high"]].to_numpy(float)))
        return f"{terms.amount(abs(value))} ({terms.between(*ends)})"
    unit = "%" if terms.is_percent else " point" if abs(value) == 1 and terms.unit == "points" else f" {terms.unit}"
    return f"a {'rise' if terms.sign > 0 else 'fall'} of {in_full(abs(value))}{unit} or more"


def uses_table(result: MicResult) -> pd.DataFrame:
    """A state has only the first use."""
    notes = {"responders": _responders_note, "one_patient": _patient_note, "between_groups": _groups_note}
    uses = list(USES)[: 1 if result.spec.is_state else None]
    rows = [(USES[use], capital(recorded(result, use)), notes[use](result)) for use in uses]
    return pd.DataFrame(rows, columns=["To", "Use", "Note"])


def _reached_by(result: MicResult, use: str) -> str:
    study, terms = result.study, Terms.of(result)
    reached = study.scores.reach(result.uses.at[use, "value"], study.sign)
    return f"{percent(reached[~study.changed].mean())} of those {terms.groups[1].lower()} reach it"


def _responders_note(result: MicResult) -> str:
    """On a coarse scale a MIC of 2.01 makes 3 the threshold, so the note gives the steps that its interval allows."""
    if result.doubt:
        return "The threshold is in doubt."
    ends = np.array(printed_threshold(result, "responders")[1:])
    low, high = np.sort(ends if result.spec.is_state else result.study.sign * ends) + 0.0
    interval = f" Interval: {in_full(low)} to {in_full(high)}." if low < high else ""
    return f"For groups only: {_reached_by(result, 'responders')}.{interval}"


def _patient_note(result: MicResult) -> str:
    if result.doubt:
        return "The threshold is in doubt."
    if result.detectability is None:
        return (
            "Needs both scores in points." if result.spec.change_as == "percent" else "Needs the score's reliability."
        )
    return f"Also beyond measurement error; {_reached_by(result, 'one_patient')}."


def _groups_note(result: MicResult) -> str:
    if (pair := answers_to_compare(result.study)) is None:
        return "Needs an answer that means no change, and the order of three or more answers."
    following, no_change = (
        Terms.of(result).answer(result.study.answers.values[code]) for code in (pair.next, pair.no_change)
    )
    if np.isnan(result.uses.at["between_groups", "value"]):
        return f"The answers {following} and {no_change} have too few patients, or do not clearly differ."
    return f"The mean change for {following}, minus that for {no_change}."
