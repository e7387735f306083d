"""The sentences of a reliable change assessment, and its table for one retest."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms import Controls, Measure
from mic_core.battery.person import Person
from mic_core.battery.pipeline import BatteryResult, skipped_tests, unfinished_tests
from mic_core.errors import listed, quoted
from mic_core.reports.battery.models import MODEL_DEFINITIONS, MODEL_NAMES, symbols_sentence
from mic_core.reports.battery.rate_sentences import cutoff_sentence
from mic_core.reports.battery.tables import DIRECTION, direction, score_text
from mic_core.reports.numbers import Scale, count_of, fixed, percent, percent_range
from mic_core.reports.references import NELSON, Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.specs.battery import BatterySpec
from mic_core.specs.comparisons import Comparison

NOT_CLEARANCE = (
    "These tests neither diagnose nor clear anyone. They can miss a real injury, so a result with no reliable decline "
    "is not medical clearance."
)
INDEX_SIGN = "The index is (retest − predicted) / SE, so where lower is better a positive index is worse."
SHORTER_WORKBOOK = (
    "For a group this large, the workbook has each person's counts and the tests that changed. The CSV of results "
    "also has each test's index, predicted score and SE."
)
LATER_RETESTS = (
    "Each retest is judged against the baseline. The base rate is per occasion: over several retests, more healthy "
    "people decline at one or another. Norms for a first retest understate the practice effect of later ones, so a "
    "later retest can look recovered when it is not."
)


def who_and_when(person: Person) -> str:
    facts = [("Name or id", person.name), *person.visits]
    return " ".join(f"{title}: {quoted(text)}." for title, text in facts if text)


def judged_visits(person: Person) -> list[tuple[str, str]]:
    """The title and date of each retest."""
    _, *retests = person.visits
    return retests


def person_sentence(assessment: Assessment, person: Person) -> str:
    """About the latest retest."""
    row = assessment.people.iloc[-1]
    taken, declined, improved = (int(row[name]) for name in ("taken", "declined", "improved"))
    visit = f"{person.visits[-1][0]}: " if person.is_followed else ""
    start = f"{visit}{declined} of {count_of(taken, 'score')} declined"
    if not declined and not improved:
        return f"{start} and none improved: no score moved by more than retesting alone explains."
    rate = percent_range(*row[["low", "high"] if declined else ["improved_low", "improved_high"]])
    if not improved:
        return f"{start}; {rate} of healthy people show at least that many."
    kind = "declines" if declined else "improvements"
    return f"{start} and {improved} improved; {rate} of healthy people show at least that many {kind}."


def person_details(assessment: Assessment, person: Person) -> str:
    """Which tests changed at the latest retest, what came before it, and what the healthy rate rests on."""
    row = assessment.people.iloc[-1]
    names = np.array([quoted(measure.name) for measure in assessment.battery])
    changed = row["declined"] or row["improved"]
    parts = []
    if changed and assessment.controls is not None:
        observed = row["observed" if row["declined"] else "improved_observed"]
        parts.append(f"Among the {len(assessment.controls.scores):,} controls, {percent(observed)} did.")
    declined = assessment.with_verdict("declined")
    ever_declined = declined.any(axis=0)
    missed = np.isnan(assessment.oriented[-1])
    for start, marked in (
        ("Reliably declined", declined[-1]),
        ("Reliably improved", assessment.with_verdict("improved")[-1]),
        ("Not counted, for want of a score", missed & ~ever_declined),
        # A test that declined earlier and was not given this time must not look like a recovery.
        ("Declined earlier, and not tested this time", missed & ever_declined),
    ):
        if marked.any():
            parts.append(f"{start}: {listed(names[marked], most=50)}.")
    *earlier_visits, _ = judged_visits(person)
    *earlier_rows, _ = assessment.people.itertuples()
    earlier = zip(earlier_visits, earlier_rows, strict=True)
    if counts := [f"{visit.declined} of {visit.taken} at {title.lower()}" for (title, _), visit in earlier]:
        parts.append(f"Earlier declines: {listed(counts, most=50)}.")
    if changed and assessment.controls is None and row["taken"] > 1:
        low, high = assessment.comparison.unknown_correlation
        parts.append(
            "The rate is a range because the correlation between the tests' changes is unknown: we allow for "
            f"{low:g} to {high:g}."
        )
    return " ".join(parts)


def group_sentence(assessment: Assessment) -> str:
    assessed, declined, improved = (assessment.people[["taken", "declined", "improved"]] > 0).sum()
    first = assessment.rates.loc[1]
    where = " on at least one test" if len(assessment.battery) > 1 else ""
    return (
        f"{declined:,} of {count_of(assessed, 'person', 'people')} ({percent(declined / assessed)}) declined and "
        f"{improved:,} ({percent(improved / assessed)}) improved{where}; "
        f"{percent_range(first['low'], first['high'])} of healthy people decline, and as many improve."
    )


def group_details(assessment: Assessment) -> str:
    both = (assessment.people[["declined", "improved"]] > 0).all(axis=1).sum()
    mixed = f" {count_of(both, 'person', 'people')} declined on one test and improved on another." if both else ""
    return completeness(assessment) + mixed


def completeness(assessment: Assessment) -> str:
    """How many people have every test, how many have some, and how many have none."""
    what = assessment.comparison.complete_test
    taken = assessment.people["taken"]
    size = len(assessment.battery)
    complete = int((taken == size).sum())
    shorter = int(taken.between(1, size - 1).sum())
    empty = int((taken == 0).sum())
    parts = [f"{complete:,} {'has' if complete == 1 else 'have'} every {what}"]
    if shorter:
        parts.append(f"{shorter:,} {'is' if shorter == 1 else 'are'} judged on a shorter battery")
    if empty:
        parts.append(f"{empty:,} {'has' if empty == 1 else 'have'} no {what}")
    rate = " The healthy rate above is that of the whole battery." if shorter else ""
    return f"Of {count_of(len(taken), 'person', 'people')} in all, {listed(parts)}.{rate}"


def synthetic_warning(battery: Sequence[Measure], scores: str = "") -> str:
    """`scores` names the scores that come from an example."""
    marked = [quoted(measure.name) for measure in battery if measure.synthetic]
    parts = ["the norms" if len(marked) == len(battery) else f"norms of {listed(marked)}"] if marked else []
    if synthetic := listed([*parts, scores] if scores else parts, most=8):
        return f"From a synthetic example: {synthetic}. Do not use this result for a real person."
    return ""


def models_sentence(assessment: Assessment) -> str:
    """Name the model, and its tests if they differ. A test with incomplete norms gets a simpler one."""
    tests: dict[str, list[str]] = {}
    for measure, model in zip(assessment.battery, assessment.models, strict=True):
        tests.setdefault(MODEL_NAMES[model], []).append(quoted(measure.name))
    used = "; ".join(f"{model} for {listed(names)}" if len(tests) > 1 else model for model, names in tests.items())
    return f"Model: {used}. Cutoff: z = {fixed(assessment.z, 3)}."


def unfinished_warning(spec: BatterySpec) -> str:
    tests = [f"{quoted(name)} lacks {listed(map(quoted, gaps))}" for name, gaps in unfinished_tests(spec).items()]
    return f"Not assessed: {'; '.join(tests)}." if tests else ""


def left_out_sentences(result: BatteryResult) -> Iterator[str]:
    """The scores that were questioned, and the rows and tests that were not used."""
    for topic, verdict in (("norms", "right"), ("scores", "real")):
        if confirmed := "; ".join(doubt.text for doubt in result.assessment.doubts if doubt.about == topic):
            yield f"These {topic} were questioned, and confirmed as {verdict}: {confirmed}."
    for role, note in result.rows_notes.items():
        yield f"File of the {role.lower()}: {note}"
    for role, count in result.repeats.items():
        if count:
            yield f"Rows of the {role.lower()} left out for repeating an id: {count:,}."
    if result.spec and (skipped := skipped_tests(result.spec)):
        yield f"Skipped for this group: {listed(map(quoted, skipped), most=50)}."
    if result.removed:
        yield f"Left out as implausible: {'; '.join(doubt.text for doubt in result.removed)}."


def controls_sentence(controls: Controls, comparison: Comparison) -> str:
    """Whom the norms come from, and who was left out."""
    used = len(controls.scores)
    parts = [f"Of {controls.received:,} controls, the norms use {used:,} who took every test{comparison.how_often}."]
    if controls.dropped:
        parts.append(f"Left out for outlying scores: {controls.dropped:,}.")
    if controls.kept:
        parts.append(f"Kept despite outlying scores: {controls.kept:,}.")
    return " ".join(parts)


def expected_rates_sentence(comparison: Comparison) -> str:
    """What the expected rates assume, if there are controls."""
    return f"Expected rates assume normal {comparison.measured} with the controls' own correlations."


def norms_and_rate_methods(assessment: Assessment, cite: Citations) -> str:
    """The part of the Methods that both kinds of assessment share."""
    comparison = assessment.comparison
    controls = assessment.controls
    parts = [
        controls_sentence(controls, comparison) if controls else "The norms were entered by the user.",
        f"The proportion of healthy people with at least as many {comparison.results.worse} or "
        f"{comparison.results.better} {cite(NELSON)} was calculated from the multivariate normal distribution, "
        f"over the tests that each person took{comparison.how_often}.",
    ]
    correlations = f"The correlations between the tests' {comparison.measured}"
    if len(assessment.battery) > 1 and controls:
        parts.append(f"{correlations} were those of the controls.")
    elif len(assessment.battery) > 1:
        low, high = comparison.unknown_correlation
        parts.append(
            f"{correlations} were unknown, so the proportion is a range over correlations from {low:g} to {high:g}."
        )
    return " ".join(parts)


def methods_paragraph(assessment: Assessment, cite: Citations) -> str:
    """For a manuscript."""
    used = dict.fromkeys(assessment.models)
    definitions = " ".join(f"The {MODEL_NAMES[key]} model {MODEL_DEFINITIONS[key]}." for key in used)
    parts = [
        f"Change on a battery of {count_of(len(assessment.battery), 'test')} was judged by reliable change indices, "
        "(retest − predicted) / SE.",
        definitions,
        symbols_sentence(used),
        cutoff_sentence(assessment.z),
        norms_and_rate_methods(assessment, cite),
        SOFTWARE,
    ]
    return " ".join(filter(None, parts))


def person_table(assessment: Assessment) -> pd.DataFrame:
    """A row for each test of a person with one retest."""
    rows = []
    for place, measure in enumerate(assessment.battery):
        row = assessment.tests[place].iloc[0]
        scale = Scale.of(measure.norms.sd_1)
        baseline, retest = assessment.scores[0, :, place]
        rows.append(
            {
                "Test": quoted(measure.name),
                DIRECTION: direction(measure),
                "Verdict": "not taken" if pd.isna(row["verdict"]) else row["verdict"],
                "Baseline": score_text(baseline),
                "Retest": score_text(retest),
                "Predicted": scale(row["predicted"]),
                "SE": scale(row["se"]),
                "Index": fixed(row["index"], signed=True),
                "Cutoff": f"±{fixed(row['cutoff'])}",
            }
        )
    return pd.DataFrame(rows)
