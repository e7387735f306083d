"""The tables of a study's several results. The conclusions have a file of their own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.intervals import Estimate
from mic_core.mic.details.answers import no_change_answer
from mic_core.mic.details.uses import share_of_unchanged, unchanged_patients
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
from mic_core.reports.several.conclusions import printed_threshold, title_of
from mic_core.reports.several.naming import aspects_that_vary, name_of
from mic_core.reports.small_groups import is_described
from mic_core.several.combined import Conclusion
from mic_core.several.places import Place
from mic_core.several.results import Results

_UNCHANGED = "Unchanged who reach it"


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
    caption = "The scores."
    if len(largest) < len(results):
        caption += " Where several analyses share a row, it describes the one with the most patients."
    yield TableBlock(caption, pd.DataFrame(rows).fillna(NOTHING), "Scores in brief")
    place, result = max(largest.values(), key=lambda pair: (bool(pair[1].spec.characteristics), pair[1].n))
    if result.spec.characteristics:
        block = one.patients_block(result)
        whose = f"The patients of the largest analysis, {name_of(place, aspects_that_vary(results.by_place))}."
        yield replace(block, caption=block.caption.replace("The patients.", whose, 1), sheet="")


def results_block(results: Results) -> TableBlock:
    """A row for each result."""
    names_method = len({result.headline_method for result in results}) > 1
    groups = list(dict.fromkeys(Terms.of(result).groups[0] for result in results))
    counted = groups[0] if len(groups) == 1 else "Counted"
    rows = {}
    for place, result in results.by_place.items():
        primary = short_answer(result)
        if names_method and result.has_mic:
            primary += f", {PRESENTATION[result.headline_method].name}"
        rows[place] = {
            "n": f"{result.n:,}",
            counted: percent(result.proportion),
            "Rank correlation": Scale().with_interval(result.anchor_correlation),
            "Primary estimate": primary,
            "Sensitivity analysis": short_sensitivity(result),
        }
    intervals = " or ".join(dict.fromkeys(f"{Terms.of(result).interval}s" for result in results))
    measured = listed(dict.fromkeys(Terms.of(result).change for result in results), last="or")
    caption = f"Every result, with {intervals}."
    caption += f" A correlation is positive if better ratings go with a more favourable {measured}."
    if len(groups) > 1:
        caption += f" “Counted” is the proportion whose rating counted as {listed(groups, last='or').lower()}."
    if any(result.has_mic and (result.plausible_range or len(result.sensitivity) > 1) for result in results):
        caption += " A sensitivity analysis without an interval of its own is a range."
    values = results.to_frame()
    values.insert(0, "result", range(1, len(results) + 1))
    return TableBlock(caption, _under_their_scores(rows, results), "Results", values)


def _under_their_scores(rows: dict[Place, dict[str, str]], results: Results) -> pd.DataFrame:
    """Each score heads its results. The first column names both, so that each part of a split table does."""
    aspects = [aspect for aspect in aspects_that_vary(results.by_place) if aspect in ("anchor", "visit")]
    lines = []
    for conclusion in results.conclusions:
        if places := [place for place in conclusion.results if place in rows]:
            lines.append({"Score and anchor": title_of(conclusion, results)})
            lines += [{"Score and anchor": f"by {', '.join(_names(at, aspects).values())}"} | rows[at] for at in places]
    return pd.DataFrame(lines).fillna("")


def accuracy_blocks(results: Results) -> Iterator[TableBlock]:
    """How well each score's threshold sorts the patients of each result behind it."""
    rows, values = {}, []
    for conclusion in results.conclusions:
        for place, result in conclusion.results.items():
            if conclusion.has_threshold and result in conclusion.used:
                rows[place] = _accuracy_row(conclusion, result)
                accuracy = result.accuracy_at(conclusion.threshold).reset_index(names="measure")
                values.append(accuracy.assign(**place._asdict(), threshold=conclusion.threshold))
    if rows:
        caption = (
            "How well each score's threshold for responders tells the anchor's two groups apart, with Wilson's "
            "intervals."
        )
        table = _under_their_scores(rows, results)
        if table[_UNCHANGED].isin(["", NOTHING]).all():
            table = table.drop(columns=_UNCHANGED)
        else:
            caption += " The last column needs an anchor with a rating for no change."
        yield TableBlock(caption, table, "Accuracy", pd.concat(values))


def _accuracy_row(conclusion: Conclusion, result: MicResult) -> dict[str, str]:
    row = {"Threshold": in_full(printed_threshold(conclusion))}
    for name, *figures in (100 * result.accuracy_at(conclusion.threshold)).itertuples():
        row[f"{capital(name)}, %"] = Scale(1).with_interval(Estimate(*figures))
    share = share_of_unchanged(result.study, conclusion.threshold)
    has_unchanged = not result.spec.is_state and no_change_answer(result.study) is not None
    is_shown = has_unchanged and is_described(unchanged_patients(result.study).sum())
    row[_UNCHANGED] = percent(share) if is_shown else NOTHING
    return row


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
