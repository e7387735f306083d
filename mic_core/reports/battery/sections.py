"""The sections of a reliable change assessment, for the page, the Word report and the workbook."""

from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms_file import battery_to_frame
from mic_core.battery.person import Person
from mic_core.battery.pipeline import BatteryResult
from mic_core.reports.battery import charts, single_scores, tables
from mic_core.reports.battery import sentences as words
from mic_core.reports.battery.models import MODEL_NAMES, MODEL_NOTES
from mic_core.reports.blocks import Block, Chart, Report, Section, TableBlock, Text, sections
from mic_core.reports.references import Citations, provenance

MOST_CELLS = 500_000

_SEED = "None to choose: the same input always gives the same result"


def battery_report(result: BatteryResult) -> Report:
    assessment, who = result.assessment, result.who
    parts = sections(
        ("Answer", _answer(result)),
        ("Everyone", () if isinstance(who, Person) else _everyone(assessment, who)),
        ("Base rates", _rates(assessment, with_people=not isinstance(who, Person))),
        ("Norms", _norms(assessment, result.spec.tests if result.spec else {})),
        ("Methods", _methods(result)),
    )
    title = "Scores against norms" if assessment.no_baseline else "Reliable change"
    return Report(title, title.lower(), parts)


def controls_sections(assessment: Assessment) -> list[Section]:
    """Of the controls assessed against their own norms, while there is nobody else to assess."""
    return sections(("Base rates", _rates(assessment, with_people=False)), ("Norms", _norms(assessment, {})))


def _words(assessment: Assessment) -> ModuleType:
    """Both modules have the sentences that every assessment needs, under the same names."""
    return single_scores if assessment.no_baseline else words


def _answer(result: BatteryResult) -> Iterator[Block]:
    assessment, who = result.assessment, result.who
    is_single = assessment.no_baseline
    if isinstance(who, Person):
        yield Text(_words(assessment).who_and_when(who))
        yield Text(
            single_scores.person_sentence(assessment) if is_single else words.person_sentence(assessment, who), "answer"
        )
        yield Text(single_scores.person_details(assessment) if is_single else words.person_details(assessment, who))
    else:
        yield Text(_words(assessment).group_sentence(assessment), "answer")
        yield Text(_words(assessment).group_details(assessment))
    synthetic = words.synthetic_warning(assessment.battery, result.synthetic_scores)
    yield Text(f"{synthetic} {words.unfinished_warning(result.spec) if result.spec else ''}".strip(), "warning")
    # It matters most when nothing declined.
    reassuring = isinstance(who, Person) and not assessment.people[assessment.counts[0]].iloc[-1]
    yield Text(_words(assessment).NOT_CLEARANCE, "warning" if reassuring else "body")
    yield from _person(assessment, who) if isinstance(who, Person) else _group(assessment)
    method = single_scores.cutoff_sentence(assessment.z) if is_single else words.models_sentence(assessment)
    yield Text(" ".join([method, *words.left_out_sentences(result)]), "note")


def _person(assessment: Assessment, person: Person) -> Iterator[Block]:
    visits = ["Test"] if assessment.no_baseline else [title for title, _ in person.visits[1:]]
    if person.is_followed:
        yield Text(words.LATER_RETESTS)
    if len(visits) > 1:
        chart, caption = charts.retests_plot(assessment, visits), "Worse is always down, however a test is scored."
        table, about = (
            tables.retests_table(assessment, person),
            f"Each score, with its index in brackets. {words.INDEX_SIGN}",
        )
    else:
        chart, caption = charts.index_plot(assessment), "Worse is always left, however a test is scored."
        if assessment.no_baseline:
            table, about = single_scores.person_table(assessment), f"Each test. {single_scores.LOW_IS_WORSE}"
        else:
            table, about = tables.person_table(assessment), f"Each test. {words.INDEX_SIGN}"
    yield Chart("each-test" if assessment.no_baseline else "reliable-change", caption, chart, wide=True)
    yield TableBlock(about, table, "Tests", tables.person_values(assessment, person))
    yield TableBlock("The counts at each visit.", None, "Counts", tables.counts_values(assessment, "visit", visits))


def _twice(assessment: Assessment) -> str:
    return "" if assessment.no_baseline else " twice"


def _group(assessment: Assessment) -> Iterator[Block]:
    if complete := assessment.rates.loc[0, "people"]:
        what = "Low and high scores" if assessment.no_baseline else "Reliable changes"
        caption = f"{what} among the {complete:,} who took every test{_twice(assessment)}."
        yield Chart("group-changes", caption, charts.group_plot(assessment), wide=True)
    values = tables.tests_values(assessment)
    yield TableBlock(
        f"Each test, among those who took it{_twice(assessment)}.", tables.tests_table(values), "Tests", values
    )


def _everyone(assessment: Assessment, ids: Sequence[Any]) -> Iterator[Block]:
    shown, values = tables.people_table(assessment, ids), tables.people_values(assessment, ids)
    if too_large := values.size > MOST_CELLS:
        values = values.loc[:, ~values.columns.str.endswith(tuple(f": {name}" for name in tables.PER_TEST))]
    yield TableBlock("Each person, with the most unusual results first.", shown, "People", values, searchable=True)
    yield Text(words.SHORTER_WORKBOOK if too_large else "", "note")


def _rates(assessment: Assessment, *, with_people: bool) -> Iterator[Block]:
    values = assessment.rates.dropna(axis=1).reset_index()
    what = "have low scores, or high ones" if assessment.no_baseline else "change reliably in one direction"
    yield TableBlock(
        f"How many people {what}, among those who take every test{_twice(assessment)}.",
        tables.rates_table(assessment, with_people=with_people),
        "Base rates",
        values if with_people else values.drop(columns=["people", f"people_{assessment.counts[1]}"]),
    )
    yield Text(_words(assessment).cutoff_sentence(assessment.z), "note")
    if assessment.controls is not None:
        yield Text(words.controls_sentence(assessment.controls), "note")
        yield TableBlock("Between the controls' indices.", None, "Correlations", tables.correlations_values(assessment))


def _norms(assessment: Assessment, typed: tables.Typed) -> Iterator[Block]:
    shown = tables.norms_table(assessment.battery, assessment.models, typed)
    caption = "The norms." if assessment.no_baseline else "The norms, and the model that each test got."
    yield TableBlock(caption, shown, "Norms", battery_to_frame(assessment.battery))
    for model in dict.fromkeys(() if assessment.no_baseline else assessment.models):
        yield Text(MODEL_NOTES[model], "note", f"{MODEL_NAMES[model]}.")


def _methods(result: BatteryResult) -> Iterator[Block]:
    cite = Citations()
    yield Text(_words(result.assessment).methods_paragraph(result.assessment, cite))
    if result.spec and result.files:
        columns = {role: getattr(result.spec, role.lower())["columns"] for role in result.files}
        yield TableBlock("The columns that each test was read from.", tables.columns_table(columns), "Columns")
    yield TableBlock("What this result was made from.", provenance(result.files, _SEED), "Record")
    yield from cite.blocks()
