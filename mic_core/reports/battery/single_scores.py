"""The sentences and the table for people who have no baseline. A low score is never called a decline."""

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.base_rates import one_sided_rate
from mic_core.battery.person import Person
from mic_core.battery.single_score import UNKNOWN_SCORE_CORRELATION
from mic_core.errors import listed, quoted
from mic_core.reports.battery.sentences import completeness, controls_sentence
from mic_core.reports.battery.tables import direction, score_text
from mic_core.reports.numbers import count_of, fixed, percent, percent_range
from mic_core.reports.references import CRAWFORD_HOWELL, NELSON, Citations
from mic_core.reports.scoring import SOFTWARE

NOT_CLEARANCE = (
    "Without a baseline, a low score does not show that anything has changed, and an ordinary one can hide a real "
    "loss. These tests neither diagnose nor clear anyone."
)
LOW_IS_WORSE = "“Low” always means worse, also where a higher number is worse."


def who_and_when(person: Person) -> str:
    facts = (("Name or id", person.name), ("Tested", person.retests[-1][1]))
    return " ".join(f"{title}: {quoted(text)}." for title, text in facts if text)


def person_sentence(assessment: Assessment) -> str:
    row = assessment.people.iloc[-1]
    taken, low = int(row["taken"]), int(row["low_scores"])
    start = f"{low} of {count_of(taken, 'score')} {'is' if 1 in (low, taken) else 'are'} low"
    return (
        f"{start}; {percent_range(row['low'], row['high'])} of healthy people have at least that many."
        if low
        else f"{start}."
    )


def person_details(assessment: Assessment) -> str:
    row, parts = assessment.people.iloc[-1], []
    names = np.array([quoted(measure.name) for measure in assessment.battery])
    if row["low_scores"] and assessment.controls is not None:
        parts.append(f"Among the {len(assessment.controls.scores):,} controls, {percent(row['observed'])} did.")
    for start, marked in (("Low", assessment.with_verdict("low")), ("Not taken", np.isnan(assessment.oriented))):
        if marked[-1].any():
            parts.append(f"{start}: {listed(names[marked[-1]], most=50)}.")
    if row["low_scores"] and assessment.controls is None and row["taken"] > 1:
        parts.append(_unknown_correlations())
    return " ".join(parts)


def _unknown_correlations() -> str:
    return "The rate allows the scores to correlate by anything from {:g} to {:g}.".format(*UNKNOWN_SCORE_CORRELATION)


def group_sentence(assessment: Assessment) -> str:
    assessed, low = (assessment.people[["taken", "low_scores"]] > 0).sum()
    first = assessment.rates.loc[1]
    return (
        f"{low:,} of {count_of(assessed, 'person', 'people')} ({percent(low / assessed)}) "
        f"{'has' if low == 1 else 'have'} "
        f"at least one low score; so do {percent_range(first['low'], first['high'])} of healthy people."
    )


def group_details(assessment: Assessment) -> str:
    return completeness(assessment, "score")


def cutoff_sentence(z: float) -> str:
    share = percent(one_sided_rate(z), 1)
    return f"With the cutoff z = {fixed(z, 3)}, each test alone calls {share} of healthy people low, and as many high."


def methods_paragraph(assessment: Assessment, cite: Citations) -> str:
    sized = [measure.norms.n is not None for measure in assessment.battery]
    small_norms = (
        f"{'The' if all(sized) else 'Where the size n of the norms was known, the'} SD was multiplied by √((n "
        "+ 1) / n), "
        "and the cutoff with the same tail probability came from Student's t on n − 1 degrees of freedom"
    )
    parts = [
        f"There was no baseline. Scores on {count_of(len(sized), 'test')} were compared with healthy norms, as (score "
        "− mean) / SD.",
        f"{small_norms} {cite(CRAWFORD_HOWELL)}." if any(sized) else "",
        cutoff_sentence(assessment.z),
        controls_sentence(assessment.controls) if assessment.controls else "The norms were entered by the user.",
        f"The share of healthy people with at least as many low scores {cite(NELSON)} was calculated from the "
        "multivariate normal distribution, over the tests that each person took.",
        "" if assessment.controls else _unknown_correlations(),
        SOFTWARE,
    ]
    return " ".join(filter(None, parts))


def person_table(assessment: Assessment) -> pd.DataFrame:
    rows = []
    for measure, test, score in zip(assessment.battery, assessment.tests, assessment.scores[-1, 0], strict=True):
        row, norms = test.iloc[-1], measure.norms
        rows.append(
            {
                "Test": quoted(measure.name),
                "Better": direction(measure),
                "Verdict": "not taken" if pd.isna(row["verdict"]) else row["verdict"],
                "Score": score_text(score),
                "Healthy mean (SD)": f"{norms.mean_1:.5g} ({norms.sd_1:.4g})".replace("-", "−"),
                "Index": fixed(row["index"], signed=True),
                "Cutoff": f"±{fixed(row['cutoff'])}",
                "Healthy people who do worse": percent(row["share_worse"], 1),
            }
        )
    return pd.DataFrame(rows)
