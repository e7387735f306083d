"""A trial's report, of one visit or several: its page, and a manuscript with Methods, Results and an appendix."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from mic_core.errors import quoted
from mic_core.reports.blocks import ANSWER, APPENDIX, Block, Chart, Report, Section, TableBlock, Text, sections
from mic_core.reports.numbers import capital, count_of
from mic_core.reports.patients import patients_table
from mic_core.reports.references import Citations
from mic_core.reports.small_groups import reported_trial, with_note
from mic_core.reports.trial import means, prose, visits
from mic_core.reports.trial import sections as page
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.cautions import design_limitations
from mic_core.reports.trial.methods import methods
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name


def trial_report(*every: TrialResult) -> Report:
    """Several results are one trial's visits, in their order, at each threshold. The first threshold leads."""
    every = tuple(map(reported_trial, every))
    results = [result for result in every if result.spec.threshold == every[0].spec.threshold]
    others = [result for result in every if result not in results]
    if len(results) == 1:
        shown = page.trial_sections(results[0], others)
    else:
        each = ((f"At {quoted(visit_name(result.spec))}", partial(_visit_tab, result)) for result in results)
        methods_tab = ("Methods", partial(page.methods_blocks, results, others))
        shown = sections((ANSWER, visits.answer_blocks(results, others)), *each, methods_tab)
    name = f"{results[0].spec.instrument} responders"
    return Report("Responder analysis", name, shown, lambda _=None: _manuscript(results, others))


def _visit_tab(result: TrialResult) -> Iterator[Block]:
    yield Text(words.answer(result), lead=f"At {quoted(visit_name(result.spec))}.")
    yield from (Text(line, "point") for line in (*words.comparisons(result), *means.sentences(result)))
    yield Text(f"{words.basis(result)} {words.across_interval(result)}".strip())
    yield from _details(result)


def _details(result: TrialResult, *, for_page: bool = True) -> Iterator[Block]:
    yield from page.count_blocks(result)
    yield page.dropouts_block(result)
    yield from page.mean_blocks(result)
    yield from page.share_charts(result)
    yield from page.significance_blocks(result, for_page=for_page)


def _manuscript(results: visits.Visits, others: visits.Visits) -> list[Section]:
    cite, first = Citations(), results[0]
    method_paragraphs = list(map(Text, methods(results, others, cite)))
    appendix: list[Block] = []
    if len(results) == 1:
        distribution, *other_charts = page.share_charts(first)
        main = list(_one_visit(first, distribution))
        appendix += [page.dropouts_block(first), *other_charts, *page.significance_blocks(first, for_page=False)]
    else:
        main = list(_several_visits(results))
        for result in results:
            visit = visit_name(result.spec)
            appendix += [Text(quoted(visit), "heading"), *_named_after(visit, _details(result, for_page=False))]
    main = [*_patients(first, is_alone=len(results) == 1), *main]
    if others:
        number = 1 + sum(isinstance(block, TableBlock) and block.shown is not None for block in main)
        main += [Text(f"Table {number} gives every threshold."), *visits.thresholds_blocks(results, others)]
    return sections(
        ("Abstract", [Text(prose.abstract(results))]),
        ("Methods", method_paragraphs),
        ("Results", main),
        ("Limitations", [Text(_limitations(results))]),
        ("References", cite.entries()),
        (APPENDIX, [*appendix, page.record_block(results)]),
    )


def _limitations(results: visits.Visits) -> str:
    found = [
        explanation.text if len(results) == 1 else f"At {where}, {explanation.text[0].lower()}{explanation.text[1:]}"
        for explanation, where in visits.cautions(results).items()
    ]
    return " ".join([*found, *design_limitations(results)])


def _patients(result: TrialResult, *, is_alone: bool) -> Iterator[Block]:
    spec, patients, total = result.spec, result.patients, int(result.dropouts["patients"].sum())
    with_result = f", of whom {result.n:,} had a result" if is_alone and result.n < total else ""
    counted = f"Table 1 describes the {count_of(total, 'patient')}{with_result}."
    yield Text(f"{words.left_out(result)} {counted}".strip())
    arms = {capital(words.arm_name(result, arm)): patients.arm == place for place, arm in enumerate(patients.arms)}
    table = patients_table(patients, spec, spec.characteristics, arms)
    later = table["Characteristic"].str.startswith(("Follow-up score", "Score,"))
    caption = with_note("The patients at baseline.", (rows.sum() for rows in arms.values()))
    yield TableBlock(caption, table[~later], "Patients")


def _one_visit(result: TrialResult, distribution: Chart) -> Iterator[Block]:
    has_changes = result.changes is not None
    counts = "Tables 2 and 3 give" if has_changes else "Table 2 gives"
    yield _paragraph(*prose.responders(result), f"{counts} the counts, and Figure 1 shows the whole distribution.")
    yield from page.count_blocks(result)
    yield distribution
    figure = ", and Figure 2 compares them" if means.compared(result) else ""
    yield _paragraph(prose.mean_scores(result), f"Table {4 if has_changes else 3} gives the means{figure}.")
    yield from page.mean_blocks(result)
    yield from (Text(f"{lead} The appendix gives the other categories.") for lead in words.significance(result)[:1])


def _several_visits(results: visits.Visits) -> Iterator[Block]:
    findings = prose.responders_by_visit(results)
    yield _paragraph("Table 2 and Figure 1 show every visit, and the appendix gives the details of each.", *findings)
    yield from visits.overview_blocks(results)
    last = results[-1]
    further = (prose.mean_scores(last), *words.significance(last)[:1])
    yield _paragraph(*(prose.at_visit(last, sentence) for sentence in further if sentence))


def _paragraph(*sentences: str) -> Text:
    return Text(" ".join(filter(None, sentences)))


def _named_after(visit: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Put the visit's name on its captions, sheets and figures."""
    for block in blocks:
        if isinstance(block, TableBlock):
            yield replace(block, caption=_with_visit(block.caption, visit), sheet=f"{visit} {block.sheet.lower()}")
        elif isinstance(block, Chart):
            yield replace(block, caption=_with_visit(block.caption, visit), name=f"{visit} {block.name}")
        else:
            yield block


def _with_visit(caption: str, visit: str) -> str:
    return caption and f"{quoted(visit)}: {caption}"
