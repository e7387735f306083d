"""A study's report as a manuscript: Abstract, Methods, Results, Limitations, references and an appendix."""

from collections.abc import Iterator
from itertools import chain

from mic_core.errors import contained, listed
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import APPENDIX, Block, Report, Section, Text, sections
from mic_core.reports.mic import answer, by_answer
from mic_core.reports.mic import sections as page
from mic_core.reports.mic.disagreement import check_without_model
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.limitations import TECHNICAL, design_limitations, finding_sentences
from mic_core.reports.mic.methods import aim, method_paragraphs
from mic_core.reports.mic.sentences import anchor_name, patients_left_out, patients_received, rows_left_out
from mic_core.reports.mic.subgroups import subgroup_blocks, subgroup_sentences
from mic_core.reports.mic.summary import abstract_sentences
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import uses_sentences
from mic_core.reports.numbers import Scale, count_of, fixed, percent
from mic_core.reports.references import Citations
from mic_core.reports.small_groups import reported_study


def study_report(result: MicResult) -> Report:
    result = reported_study(result)
    spec = result.spec
    title = "Threshold for an acceptable state" if spec.is_state else "Minimal important change"
    if spec.instrument:
        title += f": {contained(spec.instrument)}"
    goal = "threshold" if spec.is_state else "mic" if spec.direction == "improvement" else "mic deterioration"
    return Report(title, f"{spec.instrument} {goal}", page.study_sections(result), lambda _=None: manuscript(result))


def manuscript(result: MicResult) -> list[Section]:
    cite = Citations()
    methods = list(map(Text, method_paragraphs(result, cite)))
    limitations = " ".join([*finding_sentences(result), *design_limitations(result)])
    appendix = list(_appendix(result, cite))
    return sections(
        ("Abstract", [Text(_abstract(result))]),
        ("Methods", methods),
        ("Results", _results(result)),
        ("Limitations", [Text(limitations)]),
        ("References", cite.entries()),
        (APPENDIX, appendix),
    )


def _abstract(result: MicResult) -> str:
    start = f"We estimated {aim(result)} in {count_of(result.n, 'patient')}, with {anchor_name(result)} as the anchor."
    return " ".join([start, *abstract_sentences(result)])


def _results(result: MicResult) -> Iterator[Block]:
    terms, ratings = Terms.of(result), list(by_answer.ratings_blocks(result))
    yield Text(f"{patients_paragraph(result)} Table 1 describes the patients.")
    yield page.patients_block(result)

    where = f"Table 2 and Figure 1 give the {terms.change} in each category of the anchor."
    if ratings:
        where += " Table 3 gives the ratings at both visits, and Table 4 the change for each rating at baseline."
    yield Text(f"{correlation_sentence(result)} {where}")
    yield by_answer.answers_block(result)
    yield by_answer.cumulative_block(result)
    yield from ratings

    if result.cannot_tell:
        yield Text(f"{answer.rule(result)} We therefore propose no threshold. The appendix lists the estimates.")
    else:
        yield Text(f"{estimate_paragraph(result)} Table {3 + len(ratings)} gives the estimate of each method.")
        yield page.estimates_block(result)
        yield Text(check_without_model(result))
        yield Text(" ".join(uses_sentences(result)))
        yield page.uses_values(result)
    if result.subgroups:
        yield Text(f"{' '.join(subgroup_sentences(result, result.subgroups))} The appendix describes each subgroup.")


def _appendix(result: MicResult, cite: Citations) -> Iterator[Block]:
    if result.cannot_tell:
        yield page.estimates_block(result)
    notes = (note for found, note in zip(result.findings, explain(result), strict=True) if found.code in TECHNICAL)
    yield Text(" ".join(note.text for note in notes))
    yield page.credibility_block(result, cite)
    yield from chain(by_answer.density_blocks(result), page.figure_blocks(result), page.cuts_blocks(result))
    yield from chain(subgroup_blocks(result), page.statistics_blocks(result))
    yield from page.model_blocks(result, is_manuscript=True)
    yield page.record_block([result])


def patients_paragraph(result: MicResult) -> str:
    flow, terms, changed = result.study.flow, Terms.of(result), int(result.study.changed.sum())

    def counted(reasons: list[tuple[str, int]]) -> str:
        return listed((f"{count:,} {reason}" for reason, count in reasons), most=30)

    sentences = []
    if rows := rows_left_out(result):
        sentences.append(f"Of {count_of(flow.received, 'record')}, we left out {counted(rows)}.")
    if patients := patients_left_out(result):
        received = count_of(patients_received(result), "patient")
        sentences.append(f"Of {received}, we left out {counted(patients)}, and analysed {result.n:,}.")
    else:
        sentences.append(f"We analysed all {count_of(result.n, 'patient')}.")
    sentences.append(f"Of those, {changed:,} ({percent(result.proportion)}) counted as {terms.groups[0].lower()}.")
    return " ".join(sentences)


def correlation_sentence(result: MicResult) -> str:
    terms, correlation = Terms.of(result), result.anchor_correlation
    return (
        f"The correlation of the anchor's two groups with the {terms.change} was {fixed(correlation.estimate)} "
        f"({terms.interval} {Scale().span(correlation.low, correlation.high)})."
    )


def estimate_paragraph(result: MicResult) -> str:
    parts = [answer.rule(result), answer.beside(result, is_manuscript=True), answer.entry_rule(result)]
    return " ".join(filter(None, parts))
