"""A trial's report, of one visit or several: its page, and a manuscript with Methods, Results and an appendix."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mic_core.errors import listed, quoted
from mic_core.reports.blocks import (
    ANSWER,
    APPENDIX,
    Block,
    Chart,
    Report,
    Section,
    TableBlock,
    Text,
    numbered,
    sections,
)
from mic_core.reports.numbers import capital, count_of
from mic_core.reports.patients import patients_table
from mic_core.reports.references import Citations
from mic_core.reports.small_groups import reported_trial, with_note
from mic_core.reports.trial import means, prose, visits
from mic_core.reports.trial import sections as page
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.cautions import limitations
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
        each = ((f"At {quoted(visit_name(one.spec))}", partial(_visit_tab, one, others)) for one in results)
        methods_tab = ("Methods", partial(page.methods_blocks, results, others))
        shown = sections((ANSWER, visits.answer_blocks(results, others)), *each, methods_tab)
    name = f"{results[0].spec.instrument} responders"
    return Report("Responder analysis", name, shown, lambda _=None: _manuscript(results, others))


def _visit_tab(result: TrialResult, others: visits.Visits) -> Iterator[Block]:
    yield Text(words.answer(result), lead=f"At {quoted(visit_name(result.spec))}.")
    yield from (Text(line, "point") for line in (*words.comparisons(result), *means.sentences(result)))
    yield Text(f"{words.basis(result)} {words.across_interval(result)}".strip())
    yield from page.count_blocks(result, visits.at_same_visit(result, others))
    yield page.dropouts_block(result)
    yield from page.mean_blocks(result)
    yield from page.share_charts(result)
    yield from page.significance_blocks(result)


def _manuscript(results: visits.Visits, others: visits.Visits) -> list[Section]:
    cite = Citations()
    method_paragraphs = methods(results, others, cite)
    main, appendix = _one_visit(results[0], others) if len(results) == 1 else _several_visits(results, others)
    record = page.record_block(results)
    appendix.append(record)
    main.append(Text(f"{_cited([record], appendix)} records what the results were made from."))
    return sections(
        ("Abstract", [Text(prose.abstract(results))]),
        ("Methods", map(Text, method_paragraphs)),
        ("Results", main),
        ("Limitations", [Text(limitations([*results, *others]))]),
        ("References", cite.entries()),
        (APPENDIX, appendix),
    )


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


def _one_visit(result: TrialResult, others: visits.Visits) -> tuple[list[Block], list[Block]]:
    """The Results, and the appendix."""
    distribution, *differences = page.share_charts(result)
    dropouts, changes = page.dropouts_block(result), list(page.change_blocks(result))
    further = [block for other in others for block in (*page.responder_blocks(other), *page.change_blocks(other))]
    categories = list(page.significance_blocks(result, for_page=False))
    appendix = [dropouts, *changes, *differences, *further, *categories, page.curve_block(result)]

    details = {"the missing results": [dropouts], "change in both directions": changes}
    details_cited = [f"{what} ({_cited(blocks, appendix)})" for what, blocks in details.items() if blocks]
    if differences:
        details_cited.append(f"the difference at every threshold ({_cited(differences, appendix)})")
    pointers = (
        f"Table 2 gives the counts, and Figure 1 the whole distribution. The appendix shows {listed(details_cited)}."
    )
    main = [
        *_patients(result, is_alone=True),
        _paragraph(*prose.responders(result), pointers),
        *page.responder_blocks(result),
        distribution,
    ]
    if others:
        in_full = f"the appendix has the further ones in full ({_cited(further, appendix)})"
        main.append(Text(f"Table 3 compares the thresholds, and {in_full}."))
        main += visits.thresholds_blocks([result], others)
    main.append(_paragraph(prose.mean_scores(result), f"Table {4 if others else 3} gives the means."))
    main += _mean_tables(result)
    if categories:
        main.append(_paragraph(*words.significance(result), f"All categories are in {_cited(categories, appendix)}."))
    return main, appendix


def _several_visits(results: visits.Visits, others: visits.Visits) -> tuple[list[Block], list[Block]]:
    """The Results, and the appendix, which has the details of each visit."""
    appendix: list[Block] = []
    places = []
    for result in results:
        visit = visit_name(result.spec)
        details = list(_named_after(visit, _details(result, visits.at_same_visit(result, others))))
        appendix += [Text(quoted(visit), "heading"), *details]
        places.append(f"{quoted(visit)} ({_cited(details, appendix)})")
    findings = prose.responders_by_visit(results)
    main = [
        *_patients(results[0], is_alone=False),
        _paragraph("Table 2 and Figure 1 show every visit.", *findings),
        *visits.overview_blocks(results),
    ]
    if others:
        main += [Text("Table 3 compares the thresholds."), *visits.thresholds_blocks(results, others)]
    last = results[-1]
    further = (prose.mean_scores(last), " ".join(words.significance(last)))
    main.append(_paragraph(*(prose.at_visit(last, sentence) for sentence in further if sentence)))
    main.append(Text(f"The appendix gives the details of {listed(places, most=len(places))}."))
    return main, appendix


def _details(result: TrialResult, others: visits.Visits) -> Iterator[Block]:
    yield from page.count_blocks(result, others)
    yield page.dropouts_block(result)
    yield from _mean_tables(result)
    yield from page.share_charts(result)
    yield Text(" ".join(words.significance(result)))
    yield from page.significance_blocks(result, for_page=False)


def _mean_tables(result: TrialResult) -> list[Block]:
    """The page's chart would only draw the table's last column again."""
    return [block for block in page.mean_blocks(result) if isinstance(block, TableBlock)]


def _cited(blocks: Sequence[Block], appendix: Sequence[Block]) -> str:
    """Such as "Tables A2 to A4 and Figure A1", for blocks that stand together in the appendix."""
    _, named = next(numbered([Section(APPENDIX, appendix)]))
    numbers: dict[str, list[str]] = {"Table": [], "Figure": []}
    for name, block in named:
        if name and block in blocks:
            kind, number = name.split()
            numbers[kind].append(number)
    parts = []
    for kind, found in numbers.items():
        if len(found) == 1:
            parts.append(f"{kind} {found[0]}")
        elif found:
            parts.append(f"{kind}s {found[0]} {'and' if len(found) == 2 else 'to'} {found[-1]}")
    return " and ".join(parts)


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
