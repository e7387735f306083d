"""A study's several results as an overview for the page, and as one manuscript."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mic_core.errors import listed
from mic_core.mic.findings import FindingCode
from mic_core.reports.blocks import ANSWER, APPENDIX, Block, Report, Section, Text, sections
from mic_core.reports.mic import by_answer
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.limitations import MANY_MISSING, TECHNICAL, as_limitation, share_without_data
from mic_core.reports.mic.presentation import thresholds_of
from mic_core.reports.mic.sections import record_block
from mic_core.reports.mic.sentences import patients_received
from mic_core.reports.mic.subgroups import subgroup_sentences
from mic_core.reports.numbers import capital, count_of, percent
from mic_core.reports.references import Citations
from mic_core.reports.several import conclusions, tables
from mic_core.reports.several.methods import aim, methods_blocks, visits_in_brief
from mic_core.reports.several.naming import aspects_that_vary, name_of, names_of_some
from mic_core.reports.small_groups import reported_study
from mic_core.several.places import Place
from mic_core.several.results import Results
from mic_core.types import Progress

_ABOUT_AN_ESTIMATE = (FindingCode.WRONG_SIGN, FindingCode.DISAGREEMENT, FindingCode.BELOW_DETECTABLE)
"""Where the report gives no estimate, only the workbook has these."""
_MOST_NAMED = 4
MOST_CURVES = 12
"""With more conclusions than this, the manuscript leaves out their cumulative curves."""


def several_report(results: Results) -> Report:
    results = Results(map(reported_study, results))
    shown = sections(
        (ANSWER, _answer(results)),
        ("Forest plot", lambda: conclusions.forest_blocks(results)),
        ("Every result", lambda: [tables.results_block(results), tables.correlations_block(results)]),
        ("Findings", lambda: list(_findings(results, with_advice=True)) or [Text("There are none.")]),
        ("Methods", lambda: _methods_tab(results)),
    )
    return Report("Thresholds for interpreting the scores", "all results", shown, partial(_manuscript, results))


def _answer(results: Results) -> Iterator[Block]:
    yield Text(conclusions.overview(results), "answer")
    yield Text(visits_in_brief(results))
    yield conclusions.conclusions_block(results)


def _methods_tab(results: Results) -> Iterator[Block]:
    cite = Citations()
    yield from methods_blocks(results, cite)
    yield from cite.blocks()


def _manuscript(results: Results, progress: Progress | None = None) -> list[Section]:
    cite = Citations()
    methods = list(methods_blocks(results, cite))
    appendix: list[Block] = list(_subgroups(results))
    for number, result in enumerate(results, 1):
        appendix += tables.workbook_blocks(number, result)
        if progress:
            progress(number / len(results))
    return sections(
        ("Abstract", [Text(_abstract(results))]),
        ("Methods", methods),
        ("Results", _results(results)),
        ("Limitations", [*_findings(results), Text(" ".join(_design_limitations(results)))]),
        ("References", cite.entries()),
        (APPENDIX, [*appendix, record_block(results)]),
    )


def _sizes(results: Results) -> str:
    least, most = min(result.n for result in results), max(result.n for result in results)
    return count_of(most, "patient") if least == most else f"{least:,} to {most:,} patients"


def _abstract(results: Results) -> str:
    return f"{aim(results, with_names=False)} The analyses had {_sizes(results)}. {conclusions.overview(results)}"


def _results(results: Results) -> Iterator[Block]:
    patients = list(tables.patients_blocks(results))
    forests = list(conclusions.forest_blocks(results))
    received = " or ".join(f"{count:,}" for count in sorted({patients_received(result) for result in results}))
    describes = "Table 1 describes their scores" + (", and Table 2 their characteristics." if patients[1:] else ".")
    selected = "were selected and " if any(result.spec.where for result in results) else ""
    yield Text(
        f"The study had {received} patients. Each analysis used those who {selected}had both its score and an answer "
        f"to its anchor, which left {_sizes(results)}. {describes}"
    )
    yield from patients
    table = len(patients) + 1
    yield Text(f"Table {table} gives the correlations, and Table {table + 1} every result.")
    yield tables.correlations_block(results)
    yield tables.results_block(results)
    for conclusion in results.conclusions:
        lead = f"{conclusions.title_of(conclusion, results)}:"
        yield Text(" ".join(conclusions.conclusion_sentences(conclusion, results)), lead=lead)
    curves = list(_curves(results))
    shows = f", and Figure 1 {'begins their plot' if forests[1:] else 'plots them'}" if forests else ""
    more = " The other figures give each score's distribution, by its strongest anchor." if curves else ""
    yield Text(f"Table {table + 2} gathers these conclusions{shows}.{more}")
    yield conclusions.conclusions_block(results)
    yield from forests
    yield from curves


def _curves(results: Results) -> Iterator[Block]:
    if len(results.conclusions) > MOST_CURVES:
        return
    aspects = aspects_that_vary(results.by_place)
    for number, conclusion in enumerate(results.conclusions, 1):
        (place,) = (place for place, result in conclusion.results.items() if result is conclusion.strongest)
        block = by_answer.cumulative_block(conclusion.strongest)
        caption = f"{name_of(place, aspects)}. {block.caption}"
        if len(conclusion.adequate) > 1 and conclusion.has_threshold:
            caption += " The threshold is that of this one result."
        yield replace(block, name=f"{block.name}-{number}", caption=caption)


def _findings(results: Results, *, with_advice: bool = False) -> Iterator[Text]:
    """Each kind of finding once, with the results that it applies to and the figures of the first."""
    by_code: dict[FindingCode, dict[Place, Explanation]] = {}
    for place, result in results.by_place.items():
        for finding, explanation in zip(result.findings, explain(result), strict=True):
            is_about_no_estimate = result.cannot_tell and finding.code in _ABOUT_AN_ESTIMATE
            if finding.code not in TECHNICAL and not is_about_no_estimate:
                by_code.setdefault(finding.code, {})[place] = explanation
    every = list(results.by_place)
    for code, found in by_code.items():
        first, explanation = next(iter(found.items()))
        # What follows a disagreement is the check with no model, which is evidence and no advice.
        in_full = with_advice or code is FindingCode.DISAGREEMENT
        text = explanation.in_full if in_full else as_limitation(code, explanation)
        applies = f"This applies to {_which(list(found), every)}."
        if len({explanation.text for explanation in found.values()}) > 1:
            applies += f" What follows is for {name_of(first, aspects_that_vary(every))}."
        yield Text(f"{applies} {text}", lead=f"{explanation.title}.")


def _which(some: list[Place], every: list[Place]) -> str:
    names = names_of_some(some, every)
    if len(names) <= _MOST_NAMED:
        return listed(names) or "every result"
    scores = listed(dict.fromkeys(name_of(place, ["score"]) for place in some), most=12)
    return f"{len(some)} of the {len(every)} results, for {scores}"


def _design_limitations(results: Results) -> Iterator[str]:
    every = list(results.by_place)
    counted = {place: result for place, result in results.by_place.items() if not result.cannot_tell}
    modelled = {place: result for place, result in counted.items() if result.headline_method == "model_based"}
    if any("model_based" in thresholds_of(result) for result in results):
        yield "The model-based estimates come from a method that has not been peer reviewed."
    if unknown := dict.fromkeys(
        name_of(place, ["score"]) for place, one in modelled.items() if not one.score_reliability
    ):
        yield f"They rest on an assumed reliability of {listed(unknown, most=12)}, which widens their intervals."
    if (lacking := max(map(share_without_data, results))) >= MANY_MISSING:
        yield f"Up to {percent(lacking)} of patients lacked a score or an answer, and they may differ from the rest."
    yield f"All {len(every)} results come from one sample, and the thresholds may differ in other patients."


def _subgroups(results: Results) -> Iterator[Text]:
    aspects = aspects_that_vary(results.by_place)
    for place, result in results.by_place.items():
        if result.subgroups and not result.cannot_tell:
            lead = f"Subgroups of {name_of(place, aspects)}:"
            yield Text(" ".join(subgroup_sentences(result, result.subgroups)), lead=capital(lead))
