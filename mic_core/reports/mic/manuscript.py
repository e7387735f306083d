"""A study's report as a manuscript: Methods, Results in prose, four tables and two figures, and an appendix."""

from collections.abc import Iterator, Sequence
from itertools import chain

from mic_core.errors import listed
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import APPENDIX, Block, Report, Section, TableBlock, Text, sections
from mic_core.reports.mic import answer
from mic_core.reports.mic import sections as page
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.sentences import flow_rows
from mic_core.reports.mic.subgroups import subgroup_blocks, subgroup_sentences
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import recorded
from mic_core.reports.numbers import Scale, count_of, fixed, percent
from mic_core.reports.references import Citations, provenance


def study_report(result: MicResult) -> Report:
    spec = result.spec
    title = "Threshold for an acceptable state" if spec.is_state else "Minimal important change"
    goal = "threshold" if spec.is_state else "mic" if spec.direction == "improvement" else "mic deterioration"
    title, name = f"{title}: {spec.instrument}".removesuffix(": "), f"{spec.instrument} {goal}"
    return Report(title, name, page.study_sections(result), lambda _=None: manuscript(result))


def manuscript(result: MicResult) -> list[Section]:
    cite = Citations()
    methods = list(page.methods_blocks(result, cite))
    appendix = chain(page.anchor_blocks(result), subgroup_blocks(result), page.appendix_blocks(result))
    return sections(
        ("Methods", methods),
        ("Results", _results(result)),
        ("References", cite.entries()),
        (APPENDIX, [*appendix, record_block([result])]),
    )


def _results(result: MicResult) -> Iterator[Block]:
    terms, figures = Terms.of(result), list(page.figure_blocks(result))
    yield Text(f"{patients_paragraph(result)} Table 1 describes them.")
    yield page.patients_block(result)
    yield Text(f"{anchor_paragraph(result)} Table 2 gathers the facts about the anchor.")
    yield page.credibility_block(result)
    shown = "Figure 1 shows" if len(figures) == 1 else "Figures 1 and 2 show"
    yield Text(f"{estimate_paragraph(result)} Table 3 gives every method, and {shown} the estimates against the data.")
    yield page.estimates_block(result)
    yield from figures
    if result.uses["value"].notna().any():
        yield Text(f"{uses_paragraph(result)} Table 4 gives the details.")
        yield page.uses_block(result)
    if result.subgroups:
        yield Text(
            f"{' '.join(subgroup_sentences(result, result.subgroups))} The appendix has each subgroup's {terms.mic}."
        )
    yield Text(limitations_paragraph(result), lead="Limitations.")


def patients_paragraph(result: MicResult) -> str:
    flow, changed, terms = result.study.flow, int(result.study.changed.sum()), Terms.of(result)
    reasons = listed((f"{count:,} {reason.removesuffix(', left out')}" for reason, count in flow_rows(result)), most=30)
    start = (
        f"Of {count_of(flow.received, 'row')}, we left out {reasons}, and analysed" if reasons else "We analysed all"
    )
    return (
        f"{start} {count_of(result.n, 'patient')}, of whom {changed:,} ({percent(result.proportion)}) counted as "
        f"{terms.groups[0].lower()}."
    )


def anchor_paragraph(result: MicResult) -> str:
    study, terms, correlation = result.study, Terms.of(result), result.anchor_correlation
    means = (terms.amount(study.scores.value[rows].mean()) for rows in (study.changed, ~study.changed))
    return (
        f"The mean {terms.change} was {next(means)} in those who counted as {terms.groups[0].lower()}, and "
        f"{next(means)} in the others. The anchor correlated {fixed(correlation.estimate)} with the {terms.change} "
        f"({terms.interval} "
        f"{Scale().span(correlation.low, correlation.high)})."
    )


def estimate_paragraph(result: MicResult) -> str:
    return " ".join(
        filter(None, [answer.rule(result), answer.beside(result), answer.entry_rule(result), answer.better_cut(result)])
    )


def uses_paragraph(result: MicResult) -> str:
    starts = {
        "responders": "For counting patients in a group, the threshold is",
        "one_patient": "For judging one patient, it is",
        "between_groups": "For comparing the means of two groups, an important difference is",
    }
    known = result.uses.index[result.uses["value"].notna()]
    return " ".join(f"{starts[use]} {recorded(result, use)}." for use in known)


def limitations_paragraph(result: MicResult) -> str:
    return " ".join(str(finding) for finding in explain(result) if finding.serious)


def record_block(results: Sequence[MicResult]) -> TableBlock:
    """What the report was made from. Results that were read from different sheets name each."""
    numbers_by_reading: dict[object, list[int]] = {}
    for number, result in enumerate(results, 1):
        numbers_by_reading.setdefault((result.spec.reading, result.spec.reshaping), []).append(number)
    files = {}
    for numbers in numbers_by_reading.values():
        which = "" if len(numbers) == len(results) else f" of result {listed(map(str, numbers), most=len(numbers))}"
        files[f"File{which}"] = results[numbers[0] - 1].study.selection.table
    record = provenance(files, listed(dict.fromkeys(str(result.spec.seed) for result in results)))
    return TableBlock("What these results were made from.", record, "Record")
