"""The sentences and the table for people who have no baseline. A worse score is never called a decline."""

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.base_rates import one_sided_rate
from mic_core.battery.person import Person
from mic_core.errors import listed, quoted, significant
from mic_core.reports.battery.sentences import completeness, norms_and_rate_methods
from mic_core.reports.battery.tables import DIRECTION, direction, score_text
from mic_core.reports.numbers import count_of, fixed, percent, percent_range
from mic_core.reports.references import CRAWFORD_HOWELL, Citations
from mic_core.reports.scoring import SOFTWARE

NOT_CLEARANCE = (
    "Without a baseline, a score that is worse than the norms does not show that anything has changed, and an ordinary "
    "one can hide a real loss. These tests neither diagnose nor clear anyone."
)
INDEX_SIGN = "The index is positive above the healthy mean, so where lower is better a positive index is worse."


def judged_visits(person: Person) -> list[tuple[str, str]]:
    """The title and date of the one visit."""
    _, date = person.retests[-1]
    return [("Test", date)]


def who_and_when(person: Person) -> str:
    """The name and the date, as far as they were typed."""
    _, date = person.retests[-1]
    facts = (("Name or id", person.name), ("Tested", date))
    return " ".join(f"{title}: {quoted(text)}." for title, text in facts if text)


def person_sentence(assessment: Assessment, person: Person) -> str:
    """The answer for one person."""
    row = assessment.people.iloc[-1]
    taken = int(row["taken"])
    worse = int(row["worse_scores"])
    verb = "is" if 1 in (worse, taken) else "are"
    start = f"{worse} of {count_of(taken, 'score')} {verb} worse than the norms"
    if not worse:
        return f"{start} by more than the cutoff."
    return f"{start}; {percent_range(row['low'], row['high'])} of healthy people have at least that many."


def person_details(assessment: Assessment, person: Person) -> str:
    """Which tests stand out, and what the healthy rate rests on."""
    row = assessment.people.iloc[-1]
    names = np.array([quoted(measure.name) for measure in assessment.battery])
    parts = []
    if row["worse_scores"] and assessment.controls is not None:
        parts.append(f"Among the {len(assessment.controls.scores):,} controls, {percent(row['observed'])} did.")
    for start, marked in (
        (assessment.comparison.labels.worse, assessment.with_verdict("worse")),
        (assessment.comparison.labels.better, assessment.with_verdict("better")),
        ("Not taken", np.isnan(assessment.oriented)),
    ):
        if marked[-1].any():
            parts.append(f"{start}: {listed(names[marked[-1]], most=50)}.")
    if row["worse_scores"] and assessment.controls is None and row["taken"] > 1:
        low, high = assessment.comparison.unknown_correlation
        parts.append(f"The rate allows the scores to correlate by anything from {low:g} to {high:g}.")
    return " ".join(parts)


def group_sentence(assessment: Assessment) -> str:
    """The answer for a group."""
    assessed, worse = (assessment.people[["taken", "worse_scores"]] > 0).sum()
    at_least_one = assessment.rates.loc[1]
    where = " on at least one test" if len(assessment.battery) > 1 else ""
    return (
        f"{worse:,} of {count_of(assessed, 'person', 'people')} ({percent(worse / assessed)}) scored worse than the "
        f"norms{where}; so do {percent_range(at_least_one['low'], at_least_one['high'])} of healthy people."
    )


def group_details(assessment: Assessment) -> str:
    """How many of the group have every score."""
    return completeness(assessment)


def cutoff_sentence(z: float) -> str:
    """What "worse" and "better" than the norms mean."""
    return (
        f"A score counts as worse or better than the norms if it lies beyond the cutoff z = {fixed(z, 3)}. On each "
        f"test, {percent(one_sided_rate(z), 1)} of healthy people score worse, and as many score better."
    )


def models_sentence(assessment: Assessment) -> str:
    """There is no model to name, only the cutoff."""
    return f"Cutoff: z = {fixed(assessment.z, 3)}. A score within it is ordinary, on either side of the healthy mean."


def methods_paragraph(assessment: Assessment, cite: Citations) -> str:
    """For a manuscript."""
    sized = [measure.norms.n is not None for measure in assessment.battery]
    start = "For norms from n people, the" if all(sized) else "Where the size n of the norms was known, the"
    small_norms = (
        f"{start} SD was multiplied by √((n + 1) / n), and the cutoff with the same tail probability came from "
        "Student's t on n − 1 degrees of freedom"
    )
    parts = [
        f"There was no baseline. Scores on a battery of {count_of(len(sized), 'test')} were compared with healthy "
        "norms, as (score − mean) / SD.",
        cutoff_sentence(assessment.z),
        f"{small_norms} {cite(CRAWFORD_HOWELL)}." if any(sized) else "",
        norms_and_rate_methods(assessment, cite),
        SOFTWARE,
    ]
    return " ".join(filter(None, parts))


def person_table(assessment: Assessment) -> pd.DataFrame:
    """A row for each test of one person."""
    rows = []
    for measure, test, score in zip(assessment.battery, assessment.tests, assessment.scores[-1, 0], strict=True):
        row = test.iloc[-1]
        norms = measure.norms
        rows.append(
            {
                "Test": quoted(measure.name),
                DIRECTION: direction(measure),
                "Verdict": "not taken" if pd.isna(row["verdict"]) else row["verdict"],
                "Score": score_text(score),
                "Healthy mean (SD)": f"{significant(norms.mean_1 or 0, 5)} ({significant(norms.sd_1)})",
                "Index": fixed(row["index"], signed=True),
                "Cutoff": f"±{fixed(row['cutoff'])}",
                "Healthy people who do worse": percent(row["share_worse"], 1),
            }
        )
    return pd.DataFrame(rows)
