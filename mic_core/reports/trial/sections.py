"""A count of responders as sections, and the separate file that lists the patients."""

from collections.abc import Iterator

from mic_core.reports.blocks import Block, Chart, Report, Section, TableBlock, Text, sections
from mic_core.reports.references import Citations, provenance
from mic_core.reports.trial import charts, tables
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.cautions import caution
from mic_core.reports.trial.methods import methods
from mic_core.tables.export import to_csv
from mic_core.tables.row_labels import is_id_name
from mic_core.trial.result import TrialResult

_MOST_SCATTERS = 4


def trial_report(result: TrialResult) -> Report:
    return Report("Responder analysis", f"{result.spec.instrument} responders", trial_sections(result))


def trial_sections(result: TrialResult) -> list[Section]:
    """What the page, the report and the workbook show. No table holds a patient's row."""
    return sections(
        ("Answer", _answer(result)),
        ("Responders and dropouts", _counts(result)),
        ("Clinical significance", _significance(result)),
        ("Methods", _methods(result)),
    )


def patient_list(result: TrialResult) -> bytes:
    """A CSV with each patient's scores and verdicts, and the id or else the first column to find them by."""
    spec, frame = result.spec, result.patients.table.frame
    free = [name for name in frame.columns.drop_duplicates(keep=False) if name not in (*spec.columns, spec.arm)]
    ids = [name for name in free if name == spec.reshaping.get("id") or is_id_name(name)]
    unique = [name for name in free[:1] if name == frame.columns[0] and frame[name].is_unique]
    return to_csv(tables.patient_values(result, ids or unique))


def _answer(result: TrialResult) -> Iterator[Block]:
    spec = result.spec
    yield Text(words.answer(result), "answer")
    yield from (Text(line, "point") for line in words.comparisons(result))
    yield Text(f"{words.basis(result)} {words.across_interval(result)}".strip())
    better = f"{'Higher' if spec.higher_is_better else 'Lower'} scores are better."
    yield Text(f"{better} {words.rule_in_full(spec)} {words.left_out(result)}".strip(), "note")
    for title, text in (caution(finding, result) for finding in result.findings):
        yield Text(text, "warning", f"{title}.")
    caption = "A dot marks the share who reach the threshold."
    compared = result.differences["difference"].notna().any()
    yield Chart("cumulative-distribution", caption, charts.cumulative_plot(result), wide=not compared)
    if compared:
        reference = words.arm_name(result, result.patients.arms[0])
        caption = f"Each share minus that in {reference}."
        yield Chart("difference-by-threshold", caption, charts.difference_plot(result))


def _counts(result: TrialResult) -> Iterator[Block]:
    caption = f"Patients with {words.rule(result.spec)}, with {words.interval_name(result.spec)}s."
    yield TableBlock(caption, tables.responders_table(result), "Arms", tables.tally_values(result, "arms"))
    if len(result.differences):
        yield TableBlock("", None, "Differences", tables.tally_values(result, "differences"))
    dropouts = tables.by_name(result, result.dropouts)
    yield TableBlock("Patients with and without a result.", tables.dropouts_table(result), "Dropouts", dropouts)
    yield TableBlock("", None, "Every threshold", tables.by_name(result, result.curve))


def _significance(result: TrialResult) -> Iterator[Block]:
    if (classes := result.classes) is None:
        return
    lead, detail = words.significance(result)
    yield Text(detail, lead=lead)
    counts = tables.by_name(result, classes.counts)
    caption = "Jacobson and Truax's categories, among the patients with both scores."
    yield TableBlock(caption, tables.categories_table(result, classes), "Categories", counts)
    yield TableBlock("", None, "Cutoff", tables.cutoff_values(classes))
    sizes = classes.counts.sum(axis=1).to_numpy()
    places: list[int | None] = [place for place, size in enumerate(sizes) if size]
    for place in places if len(places) <= _MOST_SCATTERS else [None]:
        many = (sizes.sum() if place is None else sizes[place]) > charts.MOST_POINTS
        caption = f"Baseline against follow-up{f', for a random {charts.MOST_POINTS:,}' if many else ''}."
        name = f"clinical-significance-{1 + (place or 0)}"
        yield Chart(name, caption, charts.significance_plot(result, classes, place))


def _methods(result: TrialResult) -> Iterator[Block]:
    cite = Citations()
    yield from map(Text, methods(result, cite))
    yield from cite.blocks()
    yield TableBlock(
        "What this result was made from.", provenance({"File": result.patients.table}, "None needed"), "Record"
    )
