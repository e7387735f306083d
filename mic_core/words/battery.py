"""The sentences and tables of base rates and reliable change. The page and the report both use these."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.base_rates import UNKNOWN_CORRELATION, base_rate_range, one_sided_rate
from mic_core.battery.norms import NORM_COLUMNS, Measure, battery_to_frame
from mic_core.battery.sobol import TOLERANCE
from mic_core.errors import listed, plain, quoted
from mic_core.types import Array
from mic_core.version import __version__
from mic_core.words.battery_models import MODEL_NAMES, REFERENCES
from mic_core.words.citations import Citations
from mic_core.words.numbers import NOTHING, Scale, count_of, fixed, percent, percent_range

NOT_CLEARANCE = (
    "These tests neither diagnose nor clear anyone. They can miss a real injury, so a result with no reliable decline "
    "is not medical clearance."
)

INDEX_SIGN = (
    "The index is (retest − predicted) / SE, so where lower is better a positive index is worse. "
    "The chart always puts worse on the left."
)

NORM_HEADINGS = dict(
    zip(
        NORM_COLUMNS,
        ("Baseline mean", "Baseline SD", "Reliability", "Retest mean", "Retest SD", "Group size"),
        strict=True,
    )
)


def at_least(count: int) -> str:
    return f"at least {'one' if count == 1 else count} decline{'' if count == 1 else 's'}"


def base_rate_sentence(rate: float, n_indices: int, required: int) -> str:
    text = f"{percent(rate)} of healthy people show {at_least(required)} on {count_of(n_indices, 'index', 'indices')}."
    return text[0].upper() + text[1:]


def cutoff_sentence(z: float) -> str:
    rate = one_sided_rate(z)
    return (
        f"The cutoff z = {fixed(z, 3)} is the edge of a two-sided interval of {percent(1 - 2 * rate)}, so each index "
        f"alone flags {percent(rate, 1)} of healthy people as declined."
    )


def precision_sentence(rates: Array, required: int, z: float, *, exact: bool) -> str:
    """For a common correlation, this also says what to expect when the correlation is not known."""
    if not exact:
        return f"The battery's rate is {percent(rates[required], 2)}, to within {100 * TOLERANCE:g} percentage points."
    low, high = (ends[required] for ends in base_rate_range(len(rates) - 1, z))
    return (
        f"The battery's exact rate is {percent(rates[required], 2)}. If the correlation is unknown, allow for "
        f"{UNKNOWN_CORRELATION[0]:g} to {UNKNOWN_CORRELATION[1]:g}, which gives {percent_range(low, high)}."
    )


def rules_table(rules: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (at_least(required).capitalize(), "not needed", NOTHING, NOTHING, NOTHING)
        if np.isnan(z)
        else (
            at_least(required).capitalize(),
            fixed(z, 3),
            percent(1 - 2 * rate, 1),
            percent(rate, 1),
            percent(sensitivity),
        )
        for required, z, rate, sensitivity in rules.itertuples()
    ]
    return pd.DataFrame(rows, columns=["Rule", "Cutoff z", "Interval", "Flagged per index", "Sensitivity"])


def person_sentence(assessment: Assessment) -> str:
    row = assessment.people.iloc[0]
    taken, declined = int(row["taken"]), int(row["declined"])
    if declined == 0:
        return f"0 of {taken} declined: no score fell by more than retesting alone explains."
    return (
        f"{declined} of {taken} declined; {percent_range(row['low'], row['high'])} of healthy people show at least "
        "that many."
    )


def person_details(assessment: Assessment) -> str:
    row, parts = assessment.people.iloc[0], []
    verdicts = {
        quoted(m.name): test["verdict"].iloc[0] for m, test in zip(assessment.battery, assessment.tests, strict=True)
    }
    for verdict in ("declined", "improved"):
        if names := [name for name, found in verdicts.items() if found == verdict]:
            parts.append(f"Reliably {verdict}: {listed(names, most=50)}.")
    if missed := [name for name, found in verdicts.items() if pd.isna(found)]:
        parts.append(f"Not counted, for want of a score: {listed(missed, most=50)}.")
    if row["declined"] and assessment.controls is not None:
        parts.insert(0, f"Among the {len(assessment.controls.scores):,} controls, {percent(row['observed'])} did.")
    elif row["declined"] and row["taken"] > 1:
        low, high = UNKNOWN_CORRELATION
        parts.append(f"It is a range because the tests' changes may correlate by anything from {low:g} to {high:g}.")
    return " ".join(parts)


def group_sentence(assessment: Assessment) -> str:
    people, first = assessment.people, assessment.rates.loc[1]
    assessed = int((people["taken"] > 0).sum())
    flagged = int((people["declined"] > 0).sum())
    return (
        f"{flagged:,} of {count_of(assessed, 'person', 'people')} ({percent(flagged / assessed)}) declined on at "
        f"least one test; {percent_range(first['low'], first['high'])} of healthy people do on the whole battery."
    )


def group_details(assessment: Assessment) -> str:
    taken = assessment.people["taken"]
    return (
        f"Of {count_of(len(taken), 'row')}, {(taken == len(assessment.battery)).sum():,} have every test twice, "
        f"{taken.between(1, len(assessment.battery) - 1).sum():,} are judged on a shorter battery, and "
        f"{(taken == 0).sum():,} have no test twice."
    )


def controls_sentence(assessment: Assessment) -> str:
    if assessment.controls is None:
        return ""
    return (
        f"Of {assessment.controls.received:,} controls, the norms use the {len(assessment.controls.scores):,} "
        "who took every test twice. Expected rates assume normal changes with the controls' own correlations."
    )


def person_table(assessment: Assessment) -> pd.DataFrame:
    rows = []
    for place, (measure, model) in enumerate(zip(assessment.battery, assessment.models, strict=True)):
        found, scale = assessment.tests[place].iloc[0], Scale.of(measure.norms.sd_1)
        scores = [NOTHING if np.isnan(score) else f"{score:.6g}" for score in assessment.scores[0, :, place]]
        verdict = "not taken" if pd.isna(found["verdict"]) else found["verdict"]
        numbers = [
            scale(found["predicted"]),
            scale(found["se"]),
            fixed(found["index"], signed=True),
            f"±{fixed(found['cutoff'])}",
        ]
        rows.append((quoted(measure.name), *scores, *numbers, verdict, MODEL_NAMES[model]))
    return pd.DataFrame(
        rows, columns=["Test", "Baseline", "Retest", "Predicted", "SE", "Index", "Cutoff", "Verdict", "Model"]
    )


def rates_table(assessment: Assessment, *, with_people: bool) -> pd.DataFrame:
    """Expected beside observed, down to the first count that nobody reaches and fewer than 1 in 1,000 would."""
    rates, rows = assessment.rates, []
    observed = {"controls": "Observed in the controls"} if assessment.controls else {}
    observed |= {"people": "In this group, with every test"} if with_people and rates.loc[0, "people"] else {}
    for count, row in rates.iloc[1:].iterrows():
        seen = [
            f"{row[key]:,.0f} of {rates.loc[0, key]:,.0f} ({percent(row[key] / rates.loc[0, key], 1)})"
            for key in observed
        ]
        rows.append((at_least(count).capitalize(), percent_range(row["low"], row["high"], 1), *seen))
        if row["high"] < 0.001 and not any(row[key] for key in observed):
            break
    return pd.DataFrame(rows, columns=["Declines", "Expected in healthy people", *observed.values()])


def norms_table(battery: Sequence[Measure]) -> pd.DataFrame:
    frame = battery_to_frame(battery)
    for name in NORM_COLUMNS:
        decimals = [{"n": 0, "reliability": 2}.get(name, Scale.of(m.norms.sd_1).decimals) for m in battery]
        frame[name] = [fixed(value, places) for value, places in zip(frame[name], decimals, strict=True)]
    return frame.assign(test=frame["test"].map(quoted)).rename(
        columns={"test": "Test", "better": "Better", **NORM_HEADINGS}
    )


def people_frame(assessment: Assessment, ids: Sequence[Any]) -> pd.DataFrame:
    """A row of results per person, unrounded."""
    rates = {"low": "healthy_rate_low", "high": "healthy_rate_high", "observed": "rate_in_controls"}
    columns = {"person": list(ids), **assessment.people.rename(columns=rates)}
    if assessment.controls is None:
        del columns["rate_in_controls"]
    for measure, test in zip(assessment.battery, assessment.tests, strict=True):
        columns |= {f"{measure.name}: {key}": test[key] for key in ("verdict", "index", "predicted", "se")}
    return pd.DataFrame(columns)


def people_table(assessment: Assessment, ids: Sequence[Any], most: int) -> pd.DataFrame:
    """The people with the most unusual results first."""
    people, rows = assessment.people, []
    for person, row in people.sort_values("high", kind="stable").head(most).iterrows():
        pairs = zip(assessment.battery, assessment.tests, strict=True)
        names = ", ".join(quoted(m.name) for m, test in pairs if test["verdict"].iloc[person] == "declined")
        rate = percent_range(row["low"], row["high"]) if row["declined"] else NOTHING
        rows.append(
            (quoted(plain(ids[person])), f"{row['declined']:.0f} of {row['taken']:.0f}", rate, names or NOTHING)
        )
    return pd.DataFrame(rows, columns=["Person", "Declined", "Healthy people with as many", "Tests that declined"])


def methods_paragraph(assessment: Assessment, cite: Citations) -> str:
    models = listed(f"{MODEL_NAMES[model]} {cite(REFERENCES[model])}" for model in dict.fromkeys(assessment.models))
    low, high = UNKNOWN_CORRELATION
    parts = [
        f"Change on {count_of(len(assessment.battery), 'test')} was judged by reliable change indices, (retest − "
        f"predicted) / SE, as defined by {models}.",
        cutoff_sentence(assessment.z),
        "For Crawford's model, that tail probability set a cutoff in Student's t."
        if "crawford" in assessment.models
        else "",
        controls_sentence(assessment) or "The norms were entered by the user.",
        f"The share of healthy people with at least as many declines {cite(REFERENCES['base_rate'])} was calculated "
        "from the multivariate normal distribution, over the tests that each person took twice.",
        ""
        if assessment.controls
        else f"The correlations between changes were unknown, so it is a range over {low:g} to {high:g}.",
        f"We used MIC Dashboard {__version__}.",
    ]
    return " ".join(filter(None, parts))
