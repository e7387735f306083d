"""A study's several results as an overview for the page, and as one manuscript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from mic_core.errors import listed
from mic_core.reports.blocks import ANSWER, APPENDIX, Block, Chart, Report, Section, Text, sections
from mic_core.reports.mic.sections import record_block
from mic_core.reports.mic.sentences import patients_received
from mic_core.reports.mic.subgroups import subgroup_sentences
from mic_core.reports.numbers import capital, count_of
from mic_core.reports.references import Citations
from mic_core.reports.several import conclusions, cuts, limitations, tables
from mic_core.reports.several.methods import aim, methods_blocks, visits_in_brief
from mic_core.reports.several.naming import aspects_that_vary, name_of
from mic_core.reports.several.side_by_side import side_by_side_block, side_by_side_charts
from mic_core.reports.small_groups import reported_study
from mic_core.several.results import Results

MOST_FIGURES, MOST_APPENDIX_FIGURES = 2, 2
"""Of the estimates, in a manuscript. Its table has every score, and the page plots them all."""


def several_report(results: Results) -> Report:
    """The page of a study's several results, with their manuscript and their workbook."""
    results = Results(map(reported_study, results), lacking=results.lacking)
    forests = list(conclusions.forest_blocks(results))
    shown = sections(
        (ANSWER, _answer(results, forests)),
        ("Conclusions", lambda: [conclusions.conclusions_block(results), *forests[1:]]),
        ("All estimates", lambda: [side_by_side_block(results), *side_by_side_charts(results)]),
        ("Every result", lambda: [tables.results_block(results), *tables.accuracy_blocks(results)]),
        ("Findings", lambda: list(limitations.findings_for_the_page(results)) or [Text("There are none.")]),
        ("Methods", lambda: _methods_tab(results)),
    )
    return Report(
        "Thresholds for interpreting the scores",
        "all results",
        shown,
        document=lambda _=None: _manuscript(results),
        further_tables=partial(_further_tables, results),
    )


def _answer(results: Results, forests: Sequence[Chart]) -> Iterator[Block]:
    own_cuts = cuts.own_cuts(results)
    for conclusion in results.conclusions:
        yield Text(conclusions.first_sentence(conclusion, results), "answer")
        reached = conclusions.reached_by_unchanged(conclusion, results)
        further = conclusions.further_sentences(conclusion, results)
        yield Text(" ".join([own_cuts[conclusion], *further, reached]).strip())
    if forests:
        yield replace(forests[0], leads=True)
    yield Text(" ".join(cuts.shared_cuts(results)))
    yield Text(_lacking_sentence(results))
    yield Text(visits_in_brief(results), "note")


def _lacking_sentence(results: Results) -> str:
    if not (names := results.lacking):
        return ""
    return f"This report lacks the result{'s' * (len(names) > 1)} for {listed(names, most=len(names))}."


def _methods_tab(results: Results) -> Iterator[Block]:
    cite = Citations()
    yield from methods_blocks(results, cite)
    yield from cite.blocks()


def _further_tables(results: Results) -> Iterator[Block]:
    for number, result in enumerate(results, 1):
        yield from tables.workbook_blocks(number, result)


def _manuscript(results: Results) -> list[Section]:
    """The main text has four tables and at most two figures."""
    cite = Citations()
    methods = list(methods_blocks(results, cite))
    scores, *characteristics = tables.patients_blocks(results)
    accuracy = list(tables.accuracy_blocks(results))
    estimates = list(islice(side_by_side_charts(results), MOST_FIGURES + MOST_APPENDIX_FIGURES))
    accuracy_table = f"Table A{len(characteristics) + 1}" if accuracy else ""
    record_table = f"Table A{len(characteristics) + len(accuracy) + 1}"
    every_result = "Table 2 gives each anchor's correlation with the score's change, and the estimates that it led to."
    if any(result.spec.is_state for result in results):
        every_result = "Table 2 gives each result's correlation and estimates."
    side_by_side = side_by_side_block(results, for_page=False)
    where = "" if side_by_side.shown is None else _where_the_estimates_are(len(estimates))
    findings = [
        Text(_patients_paragraph(results, has_characteristics=bool(characteristics))),
        Text(_lacking_sentence(results)),
        scores,
        Text(" ".join([every_result, *conclusions.pattern_sentences(results), *limitations.disagreements(results)])),
        tables.results_block(results),
        *_conclusions(results, accuracy_table),
        Text(f"{where} {record_table} records what the results were made from.".strip()),
        side_by_side,
        *estimates[:MOST_FIGURES],
    ]
    appendix: list[Block] = [*characteristics, *accuracy, *estimates[MOST_FIGURES:], *_subgroups(results)]
    return sections(
        ("Abstract", [Text(_abstract(results))]),
        ("Methods", methods),
        ("Results", findings),
        ("Limitations", map(Text, limitations.paragraphs(results))),
        ("References", cite.entries()),
        (APPENDIX, [*appendix, record_block(results)]),
    )


def _sizes(results: Results) -> str:
    least, most = min(result.n for result in results), max(result.n for result in results)
    return count_of(most, "patient") if least == most else f"{least:,} to {most:,} patients"


def _abstract(results: Results) -> str:
    sentences = [aim(results, with_names=False), f"The analyses had {_sizes(results)}.", *cuts.shared_cuts(results)]
    own_cuts = cuts.own_cuts(results)
    for conclusion in results.conclusions:
        sentences += [conclusions.first_sentence(conclusion, results, "was"), own_cuts[conclusion]]
    sentences += limitations.cautions(results)
    sentences.append(conclusions.thresholds_in_brief(results))
    sentences += [conclusions.reached_by_unchanged(conclusion, results) for conclusion in results.conclusions]
    return " ".join(filter(None, sentences))


def _patients_paragraph(results: Results, *, has_characteristics: bool) -> str:
    received = " or ".join(f"{count:,}" for count in sorted({patients_received(result) for result in results}))
    selected = "were selected and " if any(result.spec.where for result in results) else ""
    more = ", and Table A1 the patients of the largest analysis" if has_characteristics else ""
    return (
        f"The study had {received} patients. Each analysis used those who {selected}had its score and a rating in one "
        f"of its anchor's two groups, which left {_sizes(results)}. Table 1 describes the scores{more}."
    )


def _conclusions(results: Results, accuracy_table: str) -> Iterator[Block]:
    """The estimates, the thresholds, and then their table."""
    yield Text(" ".join([*conclusions.estimate_sentences(results), "Table 3 gives the conclusion for each score."]))
    sentences = list(conclusions.threshold_sentences(results))
    if accuracy_table:
        sentences.append(f"{accuracy_table} gives the sensitivity and specificity of each threshold.")
    yield Text(" ".join(sentences))
    yield conclusions.conclusions_block(results)


def _where_the_estimates_are(figures: int) -> str:
    names = ["Table 4", *(f"Figure {number + 1}" for number in range(min(figures, MOST_FIGURES)))]
    more = " The appendix plots further scores." if figures > MOST_FIGURES else ""
    return f"{listed(names)} {'set' if figures else 'sets'} all the estimates side by side.{more}"


def _subgroups(results: Results) -> Iterator[Text]:
    aspects = aspects_that_vary(results.by_place)
    for place, result in results.by_place.items():
        if result.subgroups and not result.cannot_tell:
            lead = f"Subgroups of {name_of(place, aspects)}:"
            yield Text(" ".join(subgroup_sentences(result, result.subgroups)), lead=capital(lead))
