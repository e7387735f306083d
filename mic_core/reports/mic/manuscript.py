"""A study's report as a manuscript: Abstract, Methods, Results, Limitations, references and a short appendix.

The main text has at most four tables and two figures. The workbook and the page hold the rest.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from mic_core.errors import contained, listed
from mic_core.mic.anchor.adequacy import LEAST_CORRELATION
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.descriptives import anchor_statistics
from mic_core.mic.findings import FindingCode
from mic_core.mic.primary import Doubt
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import APPENDIX, Block, Report, Section, TableBlock, Text, sections
from mic_core.reports.mic import answer, by_answer
from mic_core.reports.mic import sections as page
from mic_core.reports.mic.disagreement import check_without_model, why_different
from mic_core.reports.mic.limitations import design_limitations, finding_sentences, notes_on_estimates
from mic_core.reports.mic.methods import aim, method_paragraphs
from mic_core.reports.mic.sentences import anchor_name, patients_left_out, patients_received, rows_left_out
from mic_core.reports.mic.subgroups import subgroup_sentences, subgroups_block
from mic_core.reports.mic.summary import abstract_sentences
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.triangulation import triangulation_block, triangulation_chart
from mic_core.reports.mic.uses import threshold_sentences
from mic_core.reports.numbers import Scale, count_of, fixed, percent
from mic_core.reports.references import Citations
from mic_core.reports.small_groups import reported_study


def study_report(result: MicResult) -> Report:
    """The page of one result, with its manuscript and its workbook."""
    result = reported_study(result)
    spec = result.spec
    title = "Threshold for an acceptable state" if spec.is_state else "Minimal important change"
    if spec.instrument:
        title += f": {contained(spec.instrument)}"
    goal = "threshold" if spec.is_state else "mic" if spec.direction == "improvement" else "mic deterioration"
    return Report(
        title,
        f"{spec.instrument} {goal}",
        page.study_sections(result),
        document=lambda _=None: manuscript(result),
        further_tables=lambda: page.further_tables(result),
    )


def manuscript(result: MicResult) -> list[Section]:
    """The sections of the Word report."""
    cite = Citations()
    methods = list(map(Text, method_paragraphs(result, cite)))
    limitations = " ".join([*finding_sentences(result), *design_limitations(result)])
    appendix, pointer = _appendix(result, cite)
    return sections(
        ("Abstract", [Text(_abstract(result))]),
        ("Methods", methods),
        ("Results", [*_results(result), Text(pointer)]),
        ("Limitations", [Text(limitations)]),
        ("References", cite.entries()),
        (APPENDIX, appendix),
    )


def _appendix(result: MicResult, cite: Citations) -> tuple[list[Block], str]:
    """Its tables, and the sentences that cite them. A single figure gets a sentence in the place of a table."""
    statistics, tables = anchor_statistics(result), (f"A{number}" for number in count(1))
    blocks: list[Block]
    if "spearman_baseline" in statistics:
        blocks = [page.credibility_block(result, cite, is_whole=False)]
        sentences = [f"Table {next(tables)} gives the anchor's other correlations and the area under the ROC curve."]
    else:
        whole, area = page.credibility_block(result), statistics["auc"]
        blocks = [TableBlock(whole.caption, None, whole.sheet, whole.shown)]
        interval = f" (bootstrap {Terms.of(result).interval} {Scale().span(area.low, area.high)})"
        sentences = [
            f"The area under the ROC curve was {fixed(area.estimate)}{'' if np.isnan(area.low) else interval}."
        ]
    if ratings := list(by_answer.ratings_blocks(result)):
        sentences.append(f"Tables {next(tables)} and {next(tables)} set out the ratings at both visits.")
    sentences.append(f"Table {next(tables)} records what the results were made from.")
    return [*blocks, *ratings, page.record_block([result])], " ".join(sentences)


def _abstract(result: MicResult) -> str:
    anchor = f"{'' if result.spec.anchor_baseline is None else 'the change in '}{anchor_name(result)}"
    verb = "estimated" if result.has_mic else "set out to estimate"
    start = f"We {verb} {aim(result)} in {count_of(result.n, 'patient')}, with {anchor} as the anchor."
    return " ".join([start, *abstract_sentences(result)])


def _results(result: MicResult) -> Iterator[Block]:
    terms, patients = Terms.of(result), page.patients_block(result)
    tables = (f"Table {number}" for number in count(1))
    # A table of the counts alone would repeat the sentence.
    if patients.shown is not None and len(patients.shown) > 1:
        yield Text(patients_paragraph(result, next(tables)))
        yield patients
    else:
        yield Text(patients_paragraph(result))

    yield Text(f"{correlation_sentence(result)} {next(tables)} and Figure 1 give the {terms.change} for each rating.")
    yield by_answer.answers_block(result, with_groups=False)
    yield by_answer.cumulative_block(result)

    if not result.has_mic:
        where = f"{next(tables)} lists what each method computes."
        yield Text(" ".join(filter(None, [*_no_mic_sentences(result), where])))
        yield triangulation_block(result)
    else:
        where = f"{next(tables)} and Figure 2 set all the estimates side by side."
        yield Text(" ".join(filter(None, [*_estimate_sentences(result), where])))
        estimates = triangulation_block(result)
        yield replace(estimates, caption=f"{estimates.caption} {notes_on_estimates(result)}".strip())
        yield triangulation_chart(result)
        yield Text(check_without_model(result))
        yield Text(" ".join(threshold_sentences(result)))
    if result.subgroups:
        table = subgroups_block(result, result.subgroups)
        pointers = [f"{next(tables)} gives each subgroup."] if table else []
        yield Text(" ".join([*subgroup_sentences(result, result.subgroups), *pointers]))
        yield from filter(None, [table])


def patients_paragraph(result: MicResult, table: str = "") -> str:
    """Who was analysed. `table` is the name of the one that describes them."""
    flow, terms, changed = result.study.flow, Terms.of(result), int(result.study.changed.sum())
    see = f" ({table})" if table else ""

    def counted(reasons: list[tuple[str, int]]) -> str:
        return listed((f"{number:,} {reason}" for reason, number in reasons), most=30)

    sentences = []
    if rows := rows_left_out(result):
        sentences.append(f"Of {count_of(flow.received, 'record')}, we left out {counted(rows)}.")
    if patients := patients_left_out(result):
        received = count_of(patients_received(result), "patient")
        sentences.append(f"Of {received}, we left out {counted(patients)}, and analysed {result.n:,}{see}.")
    else:
        sentences.append(f"We analysed all {count_of(result.n, 'patient')}{see}.")
    sentences.append(f"Of those, {changed:,} ({percent(result.proportion)}) counted as {terms.counted_as[0]}.")
    return " ".join(sentences)


def correlation_sentence(result: MicResult) -> str:
    """The one correlation that the text quotes."""
    terms, correlation = Terms.of(result), result.anchor_correlation
    interval = Scale().span(correlation.low, correlation.high)
    interval = "" if np.isnan(correlation.low) else f" ({terms.interval} {interval})"
    return f"The anchor's rank correlation with the {terms.change} was {fixed(correlation.estimate)}{interval}."


def _no_mic_sentences(result: MicResult) -> Iterator[str]:
    terms = Terms.of(result)
    if result.doubt is Doubt.WEAK_ANCHOR:
        yield f"The anchor fell short of the required correlation of {fixed(LEAST_CORRELATION)}."
    elif result.doubt is Doubt.TOO_FEW:
        yield f"The smaller of the anchor's two groups fell short of the required {SMALLEST_GROUP} patients."
    else:
        yield f"The {terms.method(result.headline_method)} had the wrong sign: {terms.in_words(result.headline)}."
        yield answer.cause_of_wrong_sign(result)
    yield f"We therefore report no {terms.mic} and no threshold for responders."


def _at_both_reliabilities(result: MicResult) -> str:
    """The two estimates of the 2022 formula behind the plausible range."""
    terms, summary = Terms.of(result), result.summary
    lowest = summary.lowest_plausible_reliability
    in_words = terms.between if terms.is_state else terms.move
    text = f"the 2022 formula gave {in_words(summary.reliability_adjusted(1))} at an anchor reliability of 1"
    if fixed(lowest) != fixed(1):
        text += f", and {in_words(summary.reliability_adjusted(lowest))} at {fixed(lowest)}"
    return f"In the sensitivity analysis, {text}."


def _estimate_sentences(result: MicResult) -> Iterator[str]:
    """The primary estimate, and whether the sensitivity analysis bears it out. The table has the other figures."""
    terms, primary = Terms.of(result), result.headline
    if np.isfinite(primary.estimate):
        yield f"The {terms.method(result.headline_method)} was {terms.in_words(primary)}."
    if disagreement := result.finding(FindingCode.DISAGREEMENT):
        method = disagreement.values["method"]
        other = f"{'a score of ' if terms.is_state else ''}{terms.in_words(result.estimates[method])}"
        yield f"In the sensitivity analysis, the {terms.method(method)} lay outside that interval, at {other}."
        yield why_different(result, method)
        for key in (key for key in result.sensitivity_methods if key != method):
            is_within = primary.low <= result.estimates[key].estimate <= primary.high
            yield f"The {terms.method(key)} lay {'within the interval' if is_within else 'outside the interval too'}."
    elif result.sensitivity_methods and np.isfinite(primary.low):
        names = listed(f"the {terms.method(key)}" for key in result.sensitivity_methods)
        yield f"In the sensitivity analysis, {names} lay within that interval."
    elif result.plausible_range:
        yield _at_both_reliabilities(result)
    if latent := result.latent:
        yield (
            f"The factor model of the items had a standardised root mean square residual of {fixed(latent.srmr, 3)}, "
            f"and of {fixed(latent.srmr_invariant, 3)} with its loadings and thresholds equal over time."
        )
