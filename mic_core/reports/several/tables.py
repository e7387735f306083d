"""The tables of a study's several results. The conclusions have a file of their own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from mic_core.errors import quoted
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import TableBlock
from mic_core.reports.mic import by_answer
from mic_core.reports.mic import sections as one
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.subgroups import subgroup_blocks
from mic_core.reports.mic.summary import short_answer
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import printed_threshold
from mic_core.reports.numbers import NOTHING, Scale, capital, in_full, percent, unquoted
from mic_core.reports.patients import patients_table
from mic_core.reports.several.naming import aspects_that_vary, name_of
from mic_core.several.places import Place
from mic_core.several.results import Results
from mic_core.specs.study import DEFAULT_METHOD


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


def correlations_block(results: Results) -> TableBlock:
    """A column for each anchor."""
    aspects = [aspect for aspect in aspects_that_vary(results.by_place) if aspect != "anchor"]
    rows: dict[str, dict[str, str]] = {}
    for place, result in results.by_place.items():
        row = rows.setdefault(name_of(place, aspects), _names(place, aspects))
        row[quoted(place.anchor)] = Scale().with_interval(result.anchor_correlation)
    what = " or ".join(dict.fromkeys(Terms.of(result).change for result in results))
    caption = f"The correlation of each anchor's two groups with the {what}, with its interval. Agreement is positive."
    return TableBlock(caption, pd.DataFrame(rows.values()).fillna(NOTHING), "Correlations")


def results_block(results: Results) -> TableBlock:
    aspects = aspects_that_vary(results.by_place)
    names_method = len({result.headline_method for result in results}) > 1
    rows = []
    for place, result in results.by_place.items():
        scale, threshold = Terms.of(result).scale, printed_threshold(result, "responders")[0]
        row = _names(place, aspects) | {"n": f"{result.n:,}", "Changed": percent(result.proportion)}
        row["MIC"] = short_answer(result)
        if names_method:
            row["Method"] = PRESENTATION[result.headline_method].name
        adjusted = NOTHING if result.cannot_tell else scale.with_interval(result.estimates[DEFAULT_METHOD])
        row[PRESENTATION[DEFAULT_METHOD].name] = adjusted
        row["Threshold for responders"] = NOTHING if np.isnan(threshold) else in_full(threshold)
        between = result.uses.at["between_groups", "value"]
        row["Difference between groups"] = NOTHING if np.isnan(between) else scale(abs(between))
        rows.append(row)
    caption = "Every result, with its interval. “Changed” is the proportion whose answer counted as changed"
    caption += ", or as acceptable." if any(result.spec.is_state for result in results) else "."
    values = results.to_frame()
    values.insert(0, "result", range(1, len(results) + 1))
    return TableBlock(caption, pd.DataFrame(rows), "Results", values)


def workbook_blocks(number: int, result: MicResult) -> Iterator[TableBlock]:
    """One result's details, for the workbook alone. They share their sheets with those of the other results."""
    findings = pd.DataFrame(
        [(note.title, unquoted(note.text)) for note in explain(result)], columns=["finding", "text"]
    )
    blocks = chain(
        [one.estimates_block(result), by_answer.answers_block(result), TableBlock("", findings, "Findings")],
        [one.patients_block(result), one.credibility_block(result)],
        one.statistics_blocks(result),
        subgroup_blocks(result),
    )
    for block in blocks:
        if isinstance(block, TableBlock) and block.sheet and block.shown is not None and not block.shown.empty:
            values = (block.shown.map(unquoted) if block.values is None else block.values).copy()
            values.insert(0, "result", number)
            yield replace(block, values=values, shown=None)
