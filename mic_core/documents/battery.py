"""The sections of a reliable change assessment, for the page, the Word report and the workbook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms_file import battery_to_frame
from mic_core.charts import reliable_change as charts
from mic_core.documents.blocks import Block, Chart, Grid, Section, Text, sections
from mic_core.tables.table import Table
from mic_core.words import battery as words
from mic_core.words import battery_tables as tables
from mic_core.words.battery import Person
from mic_core.words.battery_models import MODEL_NAMES, MODEL_NOTES
from mic_core.words.battery_rates import cutoff_sentence
from mic_core.words.citations import Citations
from mic_core.words.provenance import provenance

EVERYONE = "Everyone"
MOST_PRINTED = 300
MOST_CELLS = 500_000

_SEED = "None to choose: the same input always gives the same result"


@dataclass(frozen=True)
class Origin:
    """What a reader should know about where the norms and the scores came from."""

    files: Mapping[str, Table] = field(default_factory=dict, repr=False)
    columns: Mapping[str, Mapping[str, tuple[str, str]]] = field(default_factory=dict)
    """Each file's baseline and retest column, by test."""
    typed: tables.Typed = field(default_factory=dict)
    synthetic_scores: Sequence[str] = ()
    """Names those that come from an example."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()

    def __add__(self, other: "Origin") -> "Origin":
        both = [(getattr(self, found.name), getattr(other, found.name)) for found in fields(self)]
        joined: list[Any] = [{**mine, **more} if isinstance(mine, Mapping) else [*mine, *more] for mine, more in both]
        return Origin(*joined)


def battery_sections(assessment: Assessment, who: Person | Sequence[Any], origin: Origin) -> list[Section]:
    """`who` is the one person whose retests were assessed, or each row's id."""
    return sections(
        ("Answer", _answer(assessment, who, origin)),
        (EVERYONE, () if isinstance(who, Person) else _everyone(assessment, who)),
        ("Base rates", _rates(assessment, with_people=not isinstance(who, Person))),
        ("Norms", _norms(assessment, origin)),
        ("Methods", _methods(assessment, origin)),
    )


def controls_sections(assessment: Assessment) -> list[Section]:
    """Of the controls assessed against their own norms, while there is nobody else to assess."""
    return sections(("Base rates", _rates(assessment, with_people=False)), ("Norms", _norms(assessment, Origin())))


def for_print(found: Sequence[Section]) -> list[Section]:
    """The same sections, with the list of a large group cut to what a report can hold."""

    def cut(block: Block) -> Block:
        if not isinstance(block, Grid) or block.shown is None or len(block.shown) <= MOST_PRINTED:
            return block
        caption = f"{block.caption} These are the first {MOST_PRINTED} of {len(block.shown):,}; the workbook has all."
        return replace(block, caption=caption, shown=block.shown.head(MOST_PRINTED))

    return [replace(section, blocks=tuple(map(cut, section.blocks))) for section in found]


def for_workbook(found: Sequence[Section]) -> list[Section]:
    """The same sections. A large group keeps everyone, without the columns for each test."""

    def cut(block: Block) -> Sequence[Block]:
        if not isinstance(block, Grid) or block.values is None or block.values.size <= MOST_CELLS:
            return [block]
        kept = ~block.values.columns.str.endswith(tuple(f": {name}" for name in tables.PER_TEST))
        return [replace(block, values=block.values.loc[:, kept]), Text(words.SHORTER_WORKBOOK, "note")]

    return [replace(section, blocks=tuple(b for block in section.blocks for b in cut(block))) for section in found]


def _answer(assessment: Assessment, who: Person | Sequence[Any], origin: Origin) -> Iterator[Block]:
    if isinstance(who, Person):
        yield Text(words.who_and_when(who))
        yield Text(words.person_sentence(assessment, who), "answer")
        yield Text(words.person_details(assessment, who))
    else:
        yield Text(words.group_sentence(assessment), "answer")
        yield Text(words.group_details(assessment))
    warnings = [words.synthetic_warning(assessment.battery, origin.synthetic_scores), *origin.warnings]
    yield Text(" ".join(filter(None, warnings)), "warning")
    # It matters most when nothing declined.
    yield Text(
        words.NOT_CLEARANCE,
        "body" if assessment.people["declined"].iloc[-1] or not isinstance(who, Person) else "warning",
    )
    yield from _person(assessment, who) if isinstance(who, Person) else _group(assessment)
    yield Text(
        " ".join(
            filter(None, [words.models_sentence(assessment), words.confirmed_sentence(assessment), *origin.notes])
        ),
        "note",
    )


def _person(assessment: Assessment, person: Person) -> Iterator[Block]:
    visits = [title for title, _ in person.visits[1:]]
    if person.is_followed:
        yield Text(words.LATER_RETESTS)
    if len(visits) > 1:
        chart, caption = charts.retests_plot(assessment, visits), "Worse is always down, however a test is scored."
        table, about = tables.retests_table(assessment, person), "Each score, with its index in brackets."
    else:
        chart, caption = charts.index_plot(assessment), "Worse is always left, however a test is scored."
        table, about = tables.person_table(assessment), "Each test."
    yield Chart("reliable-change", caption, chart, wide=True)
    yield Grid(f"{about} {words.INDEX_SIGN}", table, "Tests", tables.person_values(assessment, person))
    yield Grid("The counts at each retest.", None, "Counts", tables.counts_values(assessment, "visit", visits))


def _group(assessment: Assessment) -> Iterator[Block]:
    if complete := assessment.rates.loc[0, "people"]:
        caption = f"Reliable changes among the {complete:,} who took every test twice."
        yield Chart("group-changes", caption, charts.group_plot(assessment), wide=True)
    values = tables.tests_values(assessment)
    yield Grid("Each test, among those who took it twice.", tables.tests_table(values), "Tests", values)


def _everyone(assessment: Assessment, ids: Sequence[Any]) -> Iterator[Block]:
    shown, values = tables.people_table(assessment, ids), tables.people_values(assessment, ids)
    yield Grid("Each person, with the most unusual declines first.", shown, "People", values)


def _rates(assessment: Assessment, *, with_people: bool) -> Iterator[Block]:
    values = assessment.rates.dropna(axis=1).reset_index()
    yield Grid(
        "How many people change reliably in one direction, among those who take every test twice.",
        tables.rates_table(assessment, with_people=with_people),
        "Base rates",
        values if with_people else values.drop(columns=["people", "people_improved"]),
    )
    yield Text(cutoff_sentence(assessment.z), "note")
    if assessment.controls is not None:
        yield Text(words.controls_sentence(assessment.controls), "note")
        yield Grid("Between the controls' indices.", None, "Correlations", tables.correlations_values(assessment))


def _norms(assessment: Assessment, origin: Origin) -> Iterator[Block]:
    shown = tables.norms_table(assessment.battery, assessment.models, origin.typed)
    yield Grid("The norms, and the model that each test got.", shown, "Norms", battery_to_frame(assessment.battery))
    for model in dict.fromkeys(assessment.models):
        yield Text(MODEL_NOTES[model], "note", f"{MODEL_NAMES[model]}.")


def _methods(assessment: Assessment, origin: Origin) -> Iterator[Block]:
    cite = Citations()
    yield Text(words.methods_paragraph(assessment, cite))
    yield from (Text(source, "note", "Reference.") for source in cite.references)
    if origin.columns:
        yield Grid("The columns that each test was read from.", tables.columns_table(origin.columns), "Columns")
    yield Grid("What this result was made from.", provenance(origin.files, _SEED), "Record")
