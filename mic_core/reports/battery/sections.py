"""The sections of a reliable change assessment, for the page, the Word report and the workbook."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms_file import battery_to_frame
from mic_core.battery.person import Person
from mic_core.battery.pipeline import BatteryResult
from mic_core.reports.battery import charts, sentences, single_scores, tables
from mic_core.reports.battery.models import MODEL_NAMES, MODEL_NOTES
from mic_core.reports.blocks import Block, Chart, Report, Section, TableBlock, Text, sections
from mic_core.reports.references import Citations, provenance
from mic_core.specs.comparisons import WITH_BASELINE, WITH_NORMS, Comparison

MOST_CELLS = 500_000

_SEED = "None to choose: the same input always gives the same result"


class _Wording(Protocol):
    """What each kind of assessment says in whole sentences of its own."""

    NOT_CLEARANCE: str
    INDEX_SIGN: str

    def who_and_when(self, person: Person) -> str: ...
    def judged_visits(self, person: Person) -> list[tuple[str, str]]: ...
    def person_sentence(self, assessment: Assessment, person: Person) -> str: ...
    def person_details(self, assessment: Assessment, person: Person) -> str: ...
    def person_table(self, assessment: Assessment) -> pd.DataFrame: ...
    def group_sentence(self, assessment: Assessment) -> str: ...
    def group_details(self, assessment: Assessment) -> str: ...
    def models_sentence(self, assessment: Assessment) -> str: ...
    def cutoff_sentence(self, z: float) -> str: ...
    def methods_paragraph(self, assessment: Assessment, cite: Citations) -> str: ...


_WORDING: dict[Comparison, _Wording] = {WITH_BASELINE: sentences, WITH_NORMS: single_scores}


def battery_report(result: BatteryResult) -> Report:
    """The whole report, for one person or a group."""
    assessment, who = result.assessment, result.who
    parts = sections(
        ("Answer", _answer(result)),
        ("Everyone", () if isinstance(who, Person) else _everyone(assessment, who)),
        ("Base rates", _rates(assessment, with_people=not isinstance(who, Person))),
        ("Norms", _norms(assessment, result.spec.tests if result.spec else {})),
        ("Methods", _methods(result)),
    )
    title = assessment.comparison.title
    return Report(title, title.lower(), parts)


def controls_sections(assessment: Assessment) -> list[Section]:
    """Of the controls assessed against their own norms, while there is nobody else to assess."""
    return sections(("Base rates", _rates(assessment, with_people=False)), ("Norms", _norms(assessment, {})))


def _answer(result: BatteryResult) -> Iterator[Block]:
    assessment, who = result.assessment, result.who
    words = _WORDING[assessment.comparison]
    if isinstance(who, Person):
        yield Text(words.who_and_when(who))
        yield Text(words.person_sentence(assessment, who), "answer")
        yield Text(words.person_details(assessment, who))
    else:
        yield Text(words.group_sentence(assessment), "answer")
        yield Text(words.group_details(assessment))
    synthetic = sentences.synthetic_warning(assessment.battery, result.synthetic_scores)
    unfinished = sentences.unfinished_warning(result.spec) if result.spec else ""
    yield Text(f"{synthetic} {unfinished}".strip(), "warning")
    # It matters most when nothing is worse.
    latest = assessment.people.iloc[-1]
    reassuring = isinstance(who, Person) and not latest[assessment.comparison.counts.worse]
    yield Text(words.NOT_CLEARANCE, "warning" if reassuring else "body")
    yield from _person(assessment, who) if isinstance(who, Person) else _group(assessment)
    yield Text(" ".join([words.models_sentence(assessment), *sentences.left_out_sentences(result)]), "note")


def _person(assessment: Assessment, person: Person) -> Iterator[Block]:
    words = _WORDING[assessment.comparison]
    visits = words.judged_visits(person)
    titles = [title for title, _ in visits]
    if person.is_followed:
        yield Text(sentences.LATER_RETESTS)
    if len(visits) > 1:
        chart = charts.retests_plot(assessment, titles)
        caption = "Worse is always down, however a test is scored."
        table = tables.retests_table(assessment, person)
        about = "Each score, with its index in brackets."
    else:
        chart = charts.index_plot(assessment)
        caption = "Worse is always left, however a test is scored."
        table = words.person_table(assessment)
        about = "Each test."
    yield Chart(assessment.comparison.chart_name, caption, chart, wide=True, leads=True)
    yield TableBlock(f"{about} {words.INDEX_SIGN}", table, "Tests", tables.person_values(assessment, visits))
    yield TableBlock("The counts at each visit.", None, "Counts", tables.counts_values(assessment, "visit", titles))


def _group(assessment: Assessment) -> Iterator[Block]:
    comparison = assessment.comparison
    if complete := assessment.rates.loc[0, "people"]:
        caption = f"{comparison.unusual_results} among the {complete:,} who took every test{comparison.how_often}."
        yield Chart("group-changes", caption, charts.group_plot(assessment), wide=True, leads=True)
    values = tables.tests_values(assessment)
    caption = f"Each test, among those who took it{comparison.how_often}."
    yield TableBlock(caption, tables.tests_table(values, comparison), "Tests", values)


def _everyone(assessment: Assessment, ids: Sequence[Any]) -> Iterator[Block]:
    shown = tables.people_table(assessment, ids)
    values = tables.people_values(assessment, ids)
    if too_large := values.size > MOST_CELLS:
        values = values.loc[:, ~values.columns.str.endswith(tuple(f": {name}" for name in tables.PER_TEST))]
    yield TableBlock("Each person, with the most unusual results first.", shown, "People", values, searchable=True)
    yield Text(sentences.SHORTER_WORKBOOK if too_large else "", "note")


def _rates(assessment: Assessment, *, with_people: bool) -> Iterator[Block]:
    comparison = assessment.comparison
    values = assessment.rates.dropna(axis=1).reset_index()
    if not with_people:
        values = values.drop(columns=["people", f"people_{comparison.counts.better}"])
    caption = f"How many people {comparison.showing_them}, among those who take every test{comparison.how_often}."
    yield TableBlock(caption, tables.rates_table(assessment, with_people=with_people), "Base rates", values)
    yield Text(_WORDING[comparison].cutoff_sentence(assessment.z), "note")
    if assessment.controls is not None:
        controls = sentences.controls_sentence(assessment.controls, comparison)
        yield Text(f"{controls} {sentences.expected_rates_sentence(comparison)}", "note")
        yield TableBlock("Between the controls' indices.", None, "Correlations", tables.correlations_values(assessment))


def _norms(assessment: Assessment, typed: tables.Typed) -> Iterator[Block]:
    shown = tables.norms_table(assessment, typed)
    yield TableBlock(assessment.comparison.norms_caption, shown, "Norms", battery_to_frame(assessment.battery))
    for model in dict.fromkeys(assessment.models):
        if model in MODEL_NOTES:
            yield Text(MODEL_NOTES[model], "note", f"{MODEL_NAMES[model]}.")


def _methods(result: BatteryResult) -> Iterator[Block]:
    cite = Citations()
    comparison = result.assessment.comparison
    yield Text(_WORDING[comparison].methods_paragraph(result.assessment, cite))
    if result.spec and result.files:
        columns = {role: getattr(result.spec, role.lower())["columns"] for role in result.files}
        shown = tables.columns_table(columns, comparison)
        yield TableBlock("The columns that each test was read from.", shown, "Columns")
    yield TableBlock("What this result was made from.", provenance(result.files, _SEED), "Record")
    yield from cite.blocks()
