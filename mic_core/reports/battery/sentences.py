"""The sentences of a reliable change assessment."""

from collections.abc import Iterator, Sequence

import numpy as np

from mic_core.battery.assessment import Assessment
from mic_core.battery.base_rates import UNKNOWN_CORRELATION
from mic_core.battery.norms import Controls, Measure
from mic_core.battery.person import Person
from mic_core.battery.pipeline import BatteryResult, skipped_tests, unfinished_tests
from mic_core.errors import listed, quoted
from mic_core.reports.battery.models import MODEL_DEFINITIONS, MODEL_NAMES
from mic_core.reports.battery.rate_sentences import cutoff_sentence
from mic_core.reports.numbers import count_of, fixed, percent, percent_range
from mic_core.reports.references import NELSON, Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.specs.battery import BatterySpec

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


def person_sentence(assessment: Assessment, person: Person) -> str:
    """About the latest retest."""
    row = assessment.people.iloc[-1]
    taken, declined, improved = (int(row[name]) for name in ("taken", "declined", "improved"))
    start = (f"{person.visits[-1][0]}: " if person.is_followed else "") + f"{declined} of {taken} declined"
    if not declined and not improved:
        return f"{start} and none improved: no score moved by more than retesting alone explains."
    rate = percent_range(*row[["low", "high"] if declined else ["improved_low", "improved_high"]])
    if not improved:
        return f"{start}; {rate} of healthy people show at least that many."
    kind = "declines" if declined else "improvements"
    return f"{start} and {improved} improved; {rate} of healthy people show at least that many {kind}."


def person_details(assessment: Assessment, person: Person) -> str:
    row, parts = assessment.people.iloc[-1], []
    names = np.array([quoted(measure.name) for measure in assessment.battery])
    changed = row["declined"] or row["improved"]
    if changed and assessment.controls is not None:
        observed = row["observed" if row["declined"] else "improved_observed"]
        parts.append(f"Among the {len(assessment.controls.scores):,} controls, {percent(observed)} did.")
    for start, marked in (
        ("Reliably declined", assessment.with_verdict("declined")),
        ("Reliably improved", assessment.with_verdict("improved")),
        ("Not counted, for want of a score", np.isnan(assessment.oriented)),
    ):
        if marked[-1].any():
            parts.append(f"{start}: {listed(names[marked[-1]], most=50)}.")
    # A test that declined earlier and was not given this time must not look like a recovery.
    if (open_ended := assessment.with_verdict("declined").any(axis=0) & np.isnan(assessment.oriented[-1])).any():
        parts.append(f"Declined earlier, and not tested this time: {listed(names[open_ended], most=50)}.")
    earlier = zip(person.visits[1:-1], assessment.people[:-1].itertuples(), strict=True)
    if counts := [f"{visit.declined} of {visit.taken} at {title.lower()}" for (title, _), visit in earlier]:
        parts.append(f"Earlier declines: {listed(counts, most=50)}.")
    if changed and assessment.controls is None and row["taken"] > 1:
        low, high = UNKNOWN_CORRELATION
        parts.append(f"The rate allows the tests' changes to correlate by anything from {low:g} to {high:g}.")
    return " ".join(parts)


def group_sentence(assessment: Assessment) -> str:
    assessed, declined, improved = (assessment.people[["taken", "declined", "improved"]] > 0).sum()
    first, where = assessment.rates.loc[1], (" on at least one test" if len(assessment.battery) > 1 else "")
    return (
        f"{declined:,} of {count_of(assessed, 'person', 'people')} ({percent(declined / assessed)}) declined and "
        f"{improved:,} ({percent(improved / assessed)}) improved{where}; "
        f"{percent_range(first['low'], first['high'])} of healthy people decline, and as many improve."
    )


def group_details(assessment: Assessment) -> str:
    both = (assessment.people[["declined", "improved"]] > 0).all(axis=1).sum()
    mixed = f" {count_of(both, 'person', 'people')} declined on one test and improved on another." if both else ""
    return completeness(assessment, "test twice") + mixed


def completeness(assessment: Assessment, what: str) -> str:
    """How many rows have every `what`, such as "score", how many have some, and how many have none."""
    taken, size = assessment.people["taken"], len(assessment.battery)
    shorter = taken.between(1, size - 1).sum()
    return (
        f"Of {count_of(len(taken), 'row')}, {(taken == size).sum():,} have every {what}, {shorter:,} are judged on a "
        f"shorter battery, and {(taken == 0).sum():,} have no {what}."
        + (" The healthy rate is that of the whole battery." if shorter else "")
    )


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
    if result.rows_note:
        yield result.rows_note
    for role, count in result.repeats.items():
        if count:
            yield f"Rows of the {role.lower()} left out for repeating an id: {count:,}."
    if result.spec and (skipped := skipped_tests(result.spec)):
        yield f"Skipped for this group: {listed(map(quoted, skipped), most=50)}."
    if result.removed:
        yield f"Left out as implausible: {'; '.join(doubt.text for doubt in result.removed)}."


def controls_sentence(controls: Controls) -> str:
    twice, what = (" twice", "changes") if controls.scores.shape[1] == 2 else ("", "scores")
    return (
        f"Of {controls.received:,} controls, the norms use {len(controls.scores):,} who took every test{twice}."
        + (f" Left out for outlying scores: {controls.dropped:,}." if controls.dropped else "")
        + (f" Kept despite outlying scores: {controls.kept:,}." if controls.kept else "")
        + f" Expected rates assume normal {what} with the controls' own correlations."
    )


def methods_paragraph(assessment: Assessment, cite: Citations) -> str:
    low, high = UNKNOWN_CORRELATION
    controls = assessment.controls
    parts = [
        f"Change on {count_of(len(assessment.battery), 'test')} was judged by reliable change indices, (retest − "
        "predicted) / SE.",
        *(f"The {MODEL_NAMES[key]} model {MODEL_DEFINITIONS[key]}." for key in dict.fromkeys(assessment.models)),
        cutoff_sentence(assessment.z),
        controls_sentence(controls) if controls else "The norms were entered by the user.",
        f"The share of healthy people with at least as many declines or improvements {cite(NELSON)} was calculated "
        "from the multivariate normal distribution, over the tests that each person took twice.",
        "" if controls else f"The correlations between changes were unknown, so it covers {low:g} to {high:g}.",
        SOFTWARE,
    ]
    return " ".join(filter(None, parts))
