"""A count of responders as sections, and the separate file that lists the patients."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from mic_core.errors import quoted
from mic_core.reports.blocks import ANSWER, Block, Chart, Section, TableBlock, Text, sections
from mic_core.reports.references import Citations, provenance
from mic_core.reports.scoring import scoring_record
from mic_core.reports.small_groups import is_described, with_note
from mic_core.reports.trial import charts, means, tables
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.cautions import caution_blocks
from mic_core.reports.trial.methods import methods
from mic_core.reports.trial.visits import thresholds_blocks
from mic_core.reports.visits import visits_sentences
from mic_core.tables.columns import as_list
from mic_core.tables.export import to_csv
from mic_core.tables.row_labels import is_id_name
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name

_MOST_SCATTERS = 4


SIGNIFICANCE = "Clinical significance"


def trial_sections(result: TrialResult, others: Sequence[TrialResult] = ()) -> list[Section]:
    """What the page shows of one visit, with its results at any other thresholds. No table holds a patient's row."""
    return sections(
        (ANSWER, answer_blocks(result, others)),
        ("Responders and dropouts", lambda: _responders_tab(result, others)),
        ("Mean scores", lambda: mean_blocks(result)),
        (SIGNIFICANCE, significance_blocks(result)),
        ("Methods", lambda: methods_blocks([result], others)),
    )


def _responders_tab(result: TrialResult, others: Sequence[TrialResult]) -> Iterator[Block]:
    yield from count_blocks(result, others)
    yield from (replace(chart, wide=True) for chart in difference_blocks(result))
    yield dropouts_block(result)


def patient_list(results: Sequence[TrialResult]) -> bytes:
    """A CSV with each patient's scores and verdicts. It has a row for each patient at each visit and threshold."""
    names = [{"visit": visit_name(result.spec), "threshold": result.spec.threshold} for result in results]
    varying = [key for key in names[0] if len({name[key] for name in names}) > 1]
    parts = (
        tables.patient_values(result, _id_columns(result)).assign(**{key: name[key] for key in varying})
        for result, name in zip(results, names, strict=True)
    )
    return to_csv(pd.concat(parts))


def _id_columns(result: TrialResult) -> list[str]:
    """The chosen column, or those named like an id, or else the first if it tells the patients apart."""
    spec, frame = result.spec, result.patients.table.frame
    if spec.id_column is not None:
        return [spec.id_column]
    if spec.patient_id or spec.reshaping:
        return list(spec.patient_id) or as_list(spec.reshaping["id"])
    free = [name for name in frame.columns.drop_duplicates(keep=False) if name not in (*spec.columns, spec.arm)]
    ids = [name for name in free if is_id_name(name)]
    return ids or [name for name in free[:1] if name == frame.columns[0] and frame[name].is_unique]


def answer_blocks(result: TrialResult, others: Sequence[TrialResult] = ()) -> Iterator[Block]:
    spec = result.spec
    yield Text(words.answer(result), "answer")
    yield cumulative_block(result, is_labelled=True)
    yield Text(" ".join(visits_sentences([spec])))
    yield from (Text(line, "point") for line in words.comparisons(result))
    yield Text(f"{words.basis(result)} {words.across_interval(result)}".strip())
    lines = means.sentences(result)
    yield from (Text(line, "point" if len(lines) > 1 else "body") for line in lines)
    yield from (Text(lead) for lead in words.significance(result)[:1])
    yield from thresholds_blocks([result], others)
    better = f"{'Higher' if spec.higher_is_better else 'Lower'} scores are better."
    notes = [better, words.rule_in_full(spec), words.steps_note(result), words.left_out(result)]
    yield Text(" ".join(filter(None, notes)), "note")
    yield from caution_blocks([result, *others])


def cumulative_block(result: TrialResult, *, is_labelled: bool = False) -> Chart:
    spec = result.spec
    side = "above" if spec.sign > 0 else "below"
    better = f"{'Higher' if spec.higher_is_better else 'Lower'} values are better."
    caption = f"The proportion of patients at or {side} each value. {better} The dashed line is the threshold."
    caption = with_note(caption, result.arms["n"])
    return Chart(
        "cumulative-distribution", caption, charts.cumulative_plot(result, is_labelled=is_labelled), leads=is_labelled
    )


def share_charts(result: TrialResult) -> list[Chart]:
    differences = list(difference_blocks(result))
    return [replace(cumulative_block(result), wide=not differences), *differences]


def difference_blocks(result: TrialResult) -> Iterator[Chart]:
    if result.curve["difference"].notna().any():
        caption = f"Differences in proportions are from {words.arm_name(result, result.patients.arms[0])}."
        caption += f" A band is the {words.interval_name(result.spec)} at each single threshold."
        yield Chart("difference-by-threshold", with_note(caption, result.arms["n"]), charts.difference_plot(result))


def count_blocks(result: TrialResult, others: Sequence[TrialResult] = ()) -> Iterator[Block]:
    """The same tables for each threshold of one visit. On a sheet, the thresholds stand one under another."""
    for one in (result, *others):
        yield from responder_blocks(one)
        yield from change_blocks(one)
    yield curve_block(result)


def responder_blocks(result: TrialResult) -> Iterator[TableBlock]:
    caption = f"Patients with {words.rule(result.spec)}, with {words.interval_name(result.spec)}s."
    if len(result.differences):
        caption += f" Comparisons are with {words.arm_name(result, result.patients.arms[0])}."
    values = _with_threshold(result, tables.tally_values(result, "arms"))
    yield TableBlock(caption, tables.responders_table(result), "Arms", values)
    if len(result.differences):
        yield TableBlock("", None, "Differences", _with_threshold(result, tables.tally_values(result, "differences")))


def change_blocks(result: TrialResult) -> Iterator[TableBlock]:
    if (changes := result.changes) is not None:
        caption = f"Change in both directions, against a threshold of {words.amount(result.spec)}."
        values = _with_threshold(result, tables.by_name(result, changes))
        yield TableBlock(caption, tables.changes_table(result, changes), "Changes", values)


def curve_block(result: TrialResult) -> TableBlock:
    return TableBlock("", None, "Every threshold", tables.by_name(result, result.curve))


def _with_threshold(result: TrialResult, values: pd.DataFrame) -> pd.DataFrame:
    return values.assign(threshold=result.spec.threshold)


def dropouts_block(result: TrialResult) -> TableBlock:
    values = tables.by_name(result, result.dropouts)
    return TableBlock("Patients with and without a result.", tables.dropouts_table(result), "Dropouts", values)


def mean_blocks(result: TrialResult) -> Iterator[Block]:
    interval = words.interval_name(result.spec)
    caption = "Mean (SD) scores"
    if result.means["n"].sum() < result.dropouts["patients"].sum():
        caption += " of the complete cases"
    caption += f", and their difference with its {interval}." if len(result.arms) > 1 else "."
    caption = with_note(caption, result.means["n"])
    yield TableBlock(caption, means.table(result), "Means", tables.by_name(result, result.means))
    if means.compared(result):
        yield TableBlock("", None, "Mean differences", tables.by_name(result, result.mean_differences))
        reference = words.arm_name(result, result.patients.arms[0])
        caption = f"A dot is an arm's difference from {reference}, and the bar through it is the {interval}."
        yield Chart("difference-in-means", caption, means.difference_plot(result), wide=True)


def significance_blocks(result: TrialResult, *, for_page: bool = True) -> Iterator[Block]:
    """The categories of clinical significance. A manuscript says who recovered, and by what rule, elsewhere."""
    if (classes := result.classes) is None:
        return
    if for_page:
        lead, limits = words.significance(result)
        yield Text(f"{limits} {words.RECOVERY}", lead=lead)
    counts = tables.by_name(result, classes.counts)
    caption = "Clinical significance, among the patients with both scores."
    caption += " Those who improved or deteriorated did so reliably, without crossing the cutoff."
    yield TableBlock(caption, tables.categories_table(result, classes.counts), "Categories", counts)
    yield TableBlock("", None, "Cutoff", tables.cutoff_values(classes))
    sizes = classes.counts.sum(axis=1).to_numpy()
    places: list[int | None] = [place for place, size in enumerate(sizes) if is_described(size)]
    for place in places if len(places) <= _MOST_SCATTERS else [None]:
        many = (sizes.sum() if place is None else sizes[place]) > charts.MOST_POINTS
        caption = f"Baseline against follow-up{f', for a random {charts.MOST_POINTS:,}' if many else ''}."
        name = f"clinical-significance-{1 + (place or 0)}"
        yield Chart(
            name,
            with_note(caption, sizes) if place is None else caption,
            charts.significance_plot(result, classes, place),
        )


def methods_blocks(results: Sequence[TrialResult], others: Sequence[TrialResult]) -> Iterator[Block]:
    cite = Citations()
    yield from map(Text, methods(results, others, cite))
    yield from cite.blocks()
    yield record_block(results)


def record_block(results: Sequence[TrialResult]) -> TableBlock:
    columns = dict.fromkeys(row for result in results for row in scoring_record(result.spec))
    if (arm := results[0].spec.arm) is not None:
        columns["Arm", quoted(arm)] = None
    record = provenance({"File": results[0].patients.table}, "None needed", columns)
    return TableBlock("What this result was made from.", record, "Record")
