"""The tables of a study's several results. The conclusions have a file of their own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import pandas as pd

from mic_core.errors import quoted
from mic_core.mic.details.uses import share_of_unchanged
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import TableBlock
from mic_core.reports.mic import by_answer
from mic_core.reports.mic import sections as one
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.subgroups import subgroup_blocks
from mic_core.reports.mic.summary import short_answer, short_sensitivity
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.triangulation import triangulation_block
from mic_core.reports.numbers import NOTHING, Scale, capital, in_full, percent, unquoted
from mic_core.reports.patients import patients_table
from mic_core.reports.several.conclusions import printed_threshold
from mic_core.reports.several.naming import aspects_that_vary, name_of
from mic_core.several.places import Place
from mic_core.several.results import Results


def _names(place: Place, aspects: list[str]) -> dict[str, str]:
    """The first cells of a row."""
    cells = {aspect: getattr(place, aspect) for aspect in aspects}
    return {
        capital(aspect): text if aspect == "direction" or not text else quoted(text) for aspect, text in cells.items()
    }


def patients_blocks(results: Results) -> Iterator[TableBlock]:
    """Each score in the largest of its analyses, and the patients' characteristics if the user chose any."""
    aspects = [aspect for aspect in aspects_that_vary(results.by_place) if aspect not in ("anchor", "direction")]
    largest: dict[str, tuple[Place, MicResult]] = {}
    for place, result in results.by_place.items():
        name = name_of(place, aspects) + str(result.spec.is_state)
        if name not in largest or result.n > largest[name][1].n:
            largest[name] = place, result
    rows = []
    for place, result in largest.values():
        table = patients_table(result.study.selection, result.spec, (), {"Analysed": result.study.analysed})
        rows.append(_names(place, aspects) | dict(table.to_numpy().tolist()))
    caption = "Each score, in the patients of the largest of its analyses."
    yield TableBlock(caption, pd.DataFrame(rows).fillna(NOTHING), "Scores in brief")
    place, result = max(largest.values(), key=lambda pair: (bool(pair[1].spec.characteristics), pair[1].n))
    if result.spec.characteristics:
        block = one.patients_block(result)
        whose = f"The patients of the largest analysis, {name_of(place, aspects_that_vary(results.by_place))}."
        yield replace(block, caption=block.caption.replace("The patients.", whose, 1), sheet="")


def results_block(results: Results) -> TableBlock:
    """A row for each result. The first cell names it, so that each part of a split table does."""
    aspects = aspects_that_vary(results.by_place)
    names_method = len({result.headline_method for result in results}) > 1
    rows = []
    for place, result in _by_conclusion(results):
        row = {"Result": _name(place, aspects), "n": f"{result.n:,}", "Changed": percent(result.proportion)}
        row["Rank correlation"] = Scale().with_interval(result.anchor_correlation)
        row["Primary estimate"] = short_answer(result)
        if names_method:
            row["Primary estimate"] += f", {PRESENTATION[result.headline_method].name}" * result.has_mic
        row["Sensitivity analysis"] = short_sensitivity(result)
        rows.append(row)
    intervals = " or ".join(dict.fromkeys(f"{Terms.of(result).interval}s" for result in results))
    caption = f"Every result, with {intervals}. Correlations are signed so that agreement is positive. "
    caption += "“Changed” is the proportion whose rating counted as a change in the direction analysed"
    caption += ", or as acceptable." if any(result.spec.is_state for result in results) else "."
    values = results.to_frame()
    values.insert(0, "result", range(1, len(results) + 1))
    return TableBlock(caption, pd.DataFrame(rows), "Results", values)


def _by_conclusion(results: Results) -> list[tuple[Place, MicResult]]:
    return [pair for conclusion in results.conclusions for pair in conclusion.results.items()]


def _name(place: Place, aspects: list[str]) -> str:
    return ", ".join(filter(None, _names(place, aspects).values()))


def accuracy_blocks(results: Results) -> Iterator[TableBlock]:
    """How well each score's threshold sorts the patients of each result behind it."""
    aspects, rows, values = aspects_that_vary(results.by_place), [], []
    for conclusion in results.conclusions:
        for place, result in conclusion.results.items():
            if not conclusion.has_threshold or result not in conclusion.used:
                continue
            accuracy = result.accuracy_at(conclusion.threshold)
            row = {"Result": _name(place, aspects), "Threshold": in_full(printed_threshold(conclusion))}
            for name, estimate, low, high in accuracy.itertuples():
                row[capital(name)] = f"{percent(estimate, 1)} ({percent(low, 1)} to {percent(high, 1)})"
            row["Unchanged who reach it"] = percent(share_of_unchanged(result.study, conclusion.threshold))
            rows.append(row)
            values.append(
                accuracy.reset_index(names="measure").assign(**place._asdict(), threshold=conclusion.threshold)
            )
    if rows:
        caption = (
            "How well each score's threshold for responders tells the anchor's two groups apart, with Wilson's "
            "intervals. Where no rating means no change, the comparison group stands for the unchanged."
        )
        yield TableBlock(caption, pd.DataFrame(rows), "Accuracy", pd.concat(values))


def workbook_blocks(number: int, result: MicResult) -> Iterator[TableBlock]:
    """One result's details, for the workbook alone. They share their sheets with those of the other results."""
    findings = pd.DataFrame(
        [(note.title, unquoted(note.text)) for note in explain(result)], columns=["finding", "text"]
    )
    estimates = one.results_frame(result)
    blocks = chain(
        [TableBlock("", estimates, "Estimates", estimates), triangulation_block(result)],
        [by_answer.answers_block(result), TableBlock("", findings, "Findings")],
        [one.patients_block(result), one.credibility_block(result)],
        one.statistics_blocks(result),
        subgroup_blocks(result),
    )
    for block in blocks:
        if isinstance(block, TableBlock) and block.sheet and block.shown is not None and not block.shown.empty:
            values = (block.shown.map(unquoted) if block.values is None else block.values).copy()
            values.insert(0, "result", number)
            yield replace(block, values=values, shown=None)
