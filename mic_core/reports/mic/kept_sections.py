"""The sections of several results, for one report and one workbook."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, product

import pandas as pd

from mic_core.mic.headline import LITERATURE
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import APPENDIX, Block, Chart, Report, Section, TableBlock, Text, sections
from mic_core.reports.mic import by_answer, manuscript
from mic_core.reports.mic import methods as mic_methods
from mic_core.reports.mic import sections as study
from mic_core.reports.mic import summary as mic_summary
from mic_core.reports.mic.forest import forest_plot, pages
from mic_core.reports.mic.limitations import finding_sentences
from mic_core.reports.mic.subgroups import subgroup_blocks
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import USES, recorded
from mic_core.reports.numbers import capital, count_of, own_words, unquoted
from mic_core.reports.references import Citations
from mic_core.reports.scoring import SOFTWARE
from mic_core.reports.style import literal
from mic_core.types import Progress

MOST_IN_FULL = 20
"""With more results, the appendix has the three main tables of each, and any subgroups."""


def kept_report(results: Sequence[MicResult]) -> Report:
    """The page shows the summary alone."""
    summary = sections(("Summary", summary_blocks(results)))
    return Report("Thresholds for interpreting the scores", "kept results", summary, partial(kept_sections, results))


def kept_sections(results: Sequence[MicResult], progress: Progress | None = None) -> list[Section]:
    """One manuscript for results from one file. The Methods say once what they share."""
    cite, names = Citations(), list(_names(results))
    methods, appendix = list(_methods(results, cite)), []
    for number, (result, name) in enumerate(zip(results, names, strict=True), 1):
        appendix += [
            Text(f"Result {number}: {name}", "heading"),
            *_result(number, result, len(results) <= MOST_IN_FULL),
        ]
        if progress:
            progress(number / len(results))
    return sections(
        ("Methods", methods),
        ("Results", _results(results, names)),
        ("References", cite.entries()),
        (APPENDIX, [*appendix, study.record_block(results)]),
    )


def _results(results: Sequence[MicResult], names: Sequence[str]) -> Iterator[Block]:
    yield Text(
        f"Table 1 gives the {count_of(len(results), 'result')}, and Table 2 the thresholds that follow for each use. "
        "The appendix describes the patients and the anchor of each."
        + ("" if len(results) <= MOST_IN_FULL else " The workbook has each one's further statistics.")
    )
    for number, (result, name) in enumerate(zip(results, names, strict=True), 1):
        parts = [
            manuscript.patients_paragraph(result),
            manuscript.estimate_paragraph(result),
            *finding_sentences(result),
        ]
        yield Text(" ".join(parts), lead=f"Result {number}: {name}.")
    summary, *forests = summary_blocks(results)
    uses = [[str(n), *(capital(recorded(result, use)) for use in USES)] for n, result in enumerate(results, 1)]
    values = pd.concat({n: result.uses for n, result in enumerate(results, 1)}, names=["result"]).reset_index()
    yield summary
    yield TableBlock(
        "Which number to use for which purpose.", pd.DataFrame(uses, columns=["Result", *USES.values()]), "Uses", values
    )
    yield from forests


def summary_blocks(results: Sequence[MicResult]) -> Iterator[Block]:
    """The table of all results, and their forest plot, with a panel for each scale."""
    shown = pd.DataFrame([mic_summary.summary_row(result) for result in results])
    if shown["Visit"].equals(shown["Instrument"]):
        shown = shown.drop(columns="Visit")
    shown["Instrument"] = [f"{n}. {name}" for n, name in enumerate(shown["Instrument"], 1)]
    values = pd.DataFrame(_unrounded(n, result) for n, result in enumerate(results, 1))
    if any(distinctions := mic_summary.distinctions(results)):
        shown.insert(2, "Set apart by", distinctions)
        values["set_apart_by"] = list(map(unquoted, distinctions))
    intervals = " or ".join(dict.fromkeys(f"{Terms.of(result).interval}s" for result in results))
    yield TableBlock(f"{count_of(len(results), 'result')}, with {intervals}.", shown, "Summary", values)
    panels: dict[object, dict[int, MicResult]] = {}
    for n, result in enumerate(results, 1):
        spec = result.spec
        scale = (spec.instrument or spec.baseline or spec.columns[0], spec.combine, spec.change_as, spec.is_state)
        panels.setdefault(scale, {})[n] = result
    named = [
        (literal(mic_summary.instrument(next(iter(p.values())))), _labelled(p, distinctions)) for p in panels.values()
    ]
    for place, page in enumerate(pages(named), 1):
        caption = "Each scale has its own panel. The diamond is each result's headline."
        yield Chart(f"forest-{place}", caption, forest_plot("All results", page), wide=True)


def _labelled(panel: dict[int, MicResult], distinctions: list[str]) -> list[tuple[str, MicResult]]:
    """A row says what sets it apart from its namesakes, and whether its study cannot tell."""
    several, rows = len(set(map(mic_summary.visit, panel.values()))) > 1, []
    for n, result in panel.items():
        unsure = " (cannot tell)" if result.cannot_tell else ""
        detail = unquoted(distinctions[n - 1]) or (mic_summary.visit(result) if several else "")
        second_line = f"<br>{literal(detail)}" if detail else ""
        rows.append((f"{n}. {mic_summary.kind(result)}{unsure}{second_line}", result))
    return rows


def _names(results: Sequence[MicResult]) -> Iterator[str]:
    for result, distinction in zip(results, mic_summary.distinctions(results), strict=True):
        name = f"{own_words(mic_summary.instrument(result))}, {mic_summary.kind(result)}"
        yield f"{name} ({distinction})" if distinction else name


def _unrounded(number: int, result: MicResult) -> dict[str, object]:
    row = {key: unquoted(text) for key, text in mic_summary.summary_row(result).items()}
    low, high = result.plausible_range or (None, None)
    return (
        {"result": number, **{key.lower(): row[key] for key in ("Instrument", "Visit", "Anchor", "Direction")}}
        | {"n": result.n, "correlation": result.correlation, "method": result.headline_method}
        | asdict(result.headline)
        | {"range_low": low, "range_high": high, "doubt": result.doubt and result.doubt.name.lower()}
        | {f"{LITERATURE}_{key}": value for key, value in asdict(result.estimates[LITERATURE]).items()}
        | {"serious_findings": row["Serious findings"]}
    )


def _methods(results: Sequence[MicResult], cite: Citations) -> Iterator[Block]:
    """What the results share is said once. A change and a state name the same estimators in their own words."""
    kinds = [[result for result in results if result.spec.is_state == state] for state in (False, True)]
    said: dict[str, None] = {}
    yield Text(
        f"We estimated anchor-based thresholds in {count_of(len(results), 'analysis', 'analyses')}. The methods come "
        "first, and then the patients, score and anchor of each."
    )
    for kind, write in product(
        kinds,
        (mic_methods.estimator_sentences, mic_methods.use_sentences, lambda r, _: mic_methods.interval_sentences(r)),
    ):
        new = dict.fromkeys(sentence for result in kind for sentence in write(result, cite) if sentence not in said)
        said |= new
        yield Text(" ".join(new))
    for n, result in enumerate(results, 1):
        design = chain(
            mic_methods.score_sentences(result),
            mic_methods.visit_sentences(result),
            mic_methods.anchor_sentences(result),
            [mic_methods.primary_sentence(result)],
            mic_methods.reliability_sentences(result, cite),
        )
        yield Text(" ".join(design), lead=f"Result {n}.")
    yield Text(SOFTWARE)


def _result(number: int, result: MicResult, in_full: bool) -> Iterator[Block]:
    """One result's tables. In the workbook they share sheets with those of the other results."""
    main = [study.patients_block(result), study.credibility_block(result), study.estimates_block(result)]
    subgroups = list(subgroup_blocks(result))
    for block in chain(main, [by_answer.answers_block(result)], study.statistics_blocks(result), subgroups):
        is_shown = in_full or block in main or block in subgroups
        if isinstance(block, TableBlock) and block.shown is not None:
            numbered = (block.shown.map(unquoted) if block.values is None else block.values).copy()
            numbered.insert(0, "result", number)
            yield replace(block, values=numbered, shown=block.shown if is_shown else None)
        elif not isinstance(block, Chart) and (is_shown or isinstance(block, TableBlock)):
            yield block
