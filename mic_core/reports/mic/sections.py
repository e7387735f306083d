"""The sections of one study's page, and the blocks that its manuscript shares. None holds a patient's row."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain

import numpy as np
import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.mic.details import curves, descriptives
from mic_core.mic.details.cuts import every_cut
from mic_core.mic.details.regression import fit_regression
from mic_core.mic.findings import FindingCode
from mic_core.mic.primary import Doubt
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Block, Chart, Section, TableBlock, Text, sections
from mic_core.reports.mic import answer as mic_answer
from mic_core.reports.mic import by_answer, charts, tables
from mic_core.reports.mic import sentences as words
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.methods import method_paragraphs
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.subgroups import subgroup_blocks, subgroup_names, subgroup_sentences
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.triangulation import triangulation_block, triangulation_chart
from mic_core.reports.mic.uses import use_points
from mic_core.reports.numbers import unquoted
from mic_core.reports.patients import patients_table
from mic_core.reports.references import DEVJI, Citations, provenance
from mic_core.reports.scoring import scoring_record
from mic_core.reports.small_groups import has_small_group, reported_study, with_note
from mic_core.reports.visits import visits_sentences

MOST_BOXES = 2
_FEWEST_BANDS = 8
_SAID_BY_THE_ANSWER = {
    Doubt.WEAK_ANCHOR: FindingCode.WEAK_ANCHOR,
    Doubt.WRONG_SIGN: FindingCode.WRONG_SIGN,
    Doubt.TOO_FEW: FindingCode.SMALL_GROUP,
}


def study_sections(result: MicResult) -> list[Section]:
    """The answer, and a tab for each part of what stands behind it."""
    return sections(
        ("Answer", answer_blocks(result)),
        ("All estimates", lambda: [triangulation_block(result), triangulation_chart(result), *other_findings(result)]),
        ("By answer", lambda: _by_answer_tab(result)),
        ("Patients and anchor", lambda: [patients_block(result), credibility_block(result), *cuts_blocks(result)]),
        ("Subgroups", (lambda: _subgroups_tab(result)) if result.subgroups else ()),
        ("Methods", lambda: _methods_tab(result)),
        ("Appendix", lambda: _appendix_tab(result)),
    )


def _by_answer_tab(result: MicResult) -> Iterator[Block]:
    yield by_answer.answers_block(result)
    yield from by_answer.ratings_blocks(result)
    yield from (replace(chart, wide=True) for chart in by_answer.density_blocks(result))


def _subgroups_tab(result: MicResult) -> Iterator[Block]:
    assert result.subgroups is not None
    yield from map(Text, subgroup_sentences(result, result.subgroups))
    yield from (Text(text, "note") for text in result.subgroups.failures.values())
    yield from subgroup_blocks(result)


def _methods_tab(result: MicResult) -> Iterator[Block]:
    cite = Citations()
    yield from map(Text, method_paragraphs(result, cite))
    yield from cite.blocks()
    yield record_block([result])


def _appendix_tab(result: MicResult) -> Iterator[Block]:
    """The findings that need no action, and the statistics and curves behind the estimates."""
    yield from (Text(note.in_full, "point", f"{note.title}.") for note in explain(result) if not note.serious)
    yield from chain(figure_blocks(result), statistics_blocks(result), model_blocks(result))


def further_tables(result: MicResult) -> Iterator[Block]:
    """What the workbook holds besides the manuscript's own tables."""
    yield TableBlock("", None, "Estimates", results_frame(result))
    yield uses_values(result)
    if result.subgroups:
        yield from (block for block in subgroup_blocks(result) if getattr(block, "sheet", "") != "Subgroups")
    yield from chain(cuts_blocks(result), statistics_blocks(result), model_blocks(result))


def results_frame(result: MicResult) -> pd.DataFrame:
    """Every estimate of the whole study and of each subgroup, unrounded."""
    result = reported_study(result)
    parts = [("All patients", result)]
    if subgroups := result.subgroups:
        names = subgroup_names(result, subgroups)
        parts += [(names[value], part) for value, part in subgroups.results.items()]
    rows = []
    for name, part in parts:
        for key, estimate in part.estimates.items():
            span = (key == part.headline_method and part.plausible_range) or (np.nan, np.nan)
            rows.append(
                {"patients": name, "method": key, "name": PRESENTATION[key].name, **asdict(estimate)}
                | {"headline": key == part.headline_method, "range_low": span[0], "range_high": span[1], "n": part.n}
                | {"proportion": part.proportion, "sd": part.sd_change, "correlation": part.correlation}
                | {
                    "sensitivity_analysis": key in part.sensitivity_methods,
                    "spearman": part.anchor_correlation.estimate,
                }
            )
    return pd.DataFrame(rows)


def answer_blocks(result: MicResult) -> Iterator[Block]:
    """The first sentence, its visits, the three uses, what the answer rests on, and the gravest findings as boxes."""
    yield Text(mic_answer.rule(result), "answer")
    yield by_answer.cumulative_block(result, is_labelled=True)
    yield Text(" ".join(visits_sentences([result.spec])))
    if result.has_mic:
        yield from use_points(result)
    yield Text(mic_answer.what_allows_for_error(result) or mic_answer.cause_of_wrong_sign(result))
    yield Text(f"{words.groups(result)} {words.flow(result)}", "note")
    yield from (Text(finding.in_full, "warning", f"{finding.title}.") for finding in _boxes_and_rest(result)[0])


def uses_values(result: MicResult) -> TableBlock:
    """For the workbook alone: each threshold, and how well the one for responders sorts the patients."""
    uses = result.uses.reset_index()
    if not np.isnan(result.threshold):
        accuracy = result.accuracy_at(result.threshold).rename(columns={"estimate": "value"})
        uses = pd.concat([uses, accuracy.reset_index(names="use")])
    return TableBlock("", None, "Uses", uses)


def other_findings(result: MicResult) -> Iterator[Block]:
    """The findings that have no box: the serious ones in full, and the others by name."""
    rest = _boxes_and_rest(result)[1]
    yield from (Text(finding.in_full, "point", f"{finding.title}.") for finding in rest if finding.serious)
    if notes := [finding.title for finding in rest if not finding.serious]:
        yield Text(f"{'; '.join(notes)}.", "note", "In the appendix:")


def _boxes_and_rest(result: MicResult) -> tuple[list[Explanation], list[Explanation]]:
    """A disagreement always has a box. What the answer itself says has none."""
    by_code = dict(zip((finding.code for finding in result.findings), explain(result), strict=True))
    said = result.doubt and _SAID_BY_THE_ANSWER.get(result.doubt)
    serious = [code for code, finding in by_code.items() if finding.serious and code != said]
    boxed = sorted(serious, key=lambda code: code != FindingCode.DISAGREEMENT)[:MOST_BOXES]
    boxes = [finding for code, finding in by_code.items() if code in boxed]
    return boxes, [finding for code, finding in by_code.items() if code not in boxed]


def figure_blocks(result: MicResult) -> Iterator[Block]:
    """Both groups' densities with the estimates, and the patients' own answers if there are enough for a curve."""
    if has_small_group(result.study):
        return
    shares = curves.observed_shares(result.study, typical=True)
    enough = len(shares.bands) >= _FEWEST_BANDS
    yield Chart(
        "densities", "Smoothed. The thick line is the primary estimate.", charts.density_plot(result), wide=not enough
    )
    if enough:
        yield Chart("share-changed", words.shares(result, shares), charts.shares_plot(result, shares))


def patients_block(result: MicResult) -> TableBlock:
    study = result.study
    analysed = study.analysed
    groups = {"Analysed": analysed, "Left out": study.among & ~analysed & ~study.selection.repeats}
    table = patients_table(study.selection, result.spec, result.spec.characteristics, groups)
    return TableBlock(with_note("The patients.", map(np.sum, groups.values())), table, "Patients")


def credibility_block(result: MicResult, cite: Citations | None = None, *, is_whole: bool = True) -> TableBlock:
    """Unless it `is_whole`, it has only what the text of a manuscript lacks."""
    statistics, source = descriptives.anchor_statistics(result), f" {cite(DEVJI)}" if cite else ""
    caption = f"{'Facts' if is_whole else 'Further facts'} for judging the study's credibility{source}"
    caption += f", with {Terms.of(result).interval}s."
    if is_whole or "spearman_baseline" in statistics:
        caption += f" {words.SIGN_OF_CORRELATIONS}"
    if not np.isnan(statistics["auc"].low):
        caption += " The interval of the area is a bootstrap interval."
    return TableBlock(caption, tables.credibility_table(result, statistics, is_whole=is_whole), "Credibility")


def cuts_blocks(result: MicResult) -> Iterator[Block]:
    """The result at every cut between the answers."""
    terms = Terms.of(result)
    if cuts := [replace(cut, result=cut.result and reported_study(cut.result)) for cut in every_cut(result)]:
        parts = ((cut, cut.result) for cut in cuts if cut.result)
        values = [
            results_frame(part)
            .query("patients == 'All patients'")
            .assign(least_answer=unquoted(terms.answer(cut.changed[0])))
            for cut, part in parts
        ]
        caption = f"The {terms.mic} at every cut of the anchor, with {terms.interval}s."
        yield TableBlock(
            caption, tables.cuts_table(result, cuts), "Cuts" if values else "", pd.concat(values) if values else None
        )


def statistics_blocks(result: MicResult) -> Iterator[Block]:
    """The tables that reviewers ask for."""
    scores, anchor = descriptives.score_statistics(result), descriptives.anchor_statistics(result)
    values = pd.DataFrame([("n", result.n), *scores.items()], columns=["statistic", "value"])
    yield TableBlock(
        f"The scores of the {result.n:,} patients. Missing scores are counted among all patients.",
        tables.score_table(result, scores),
        "Scores",
        values,
    )
    if result.study.scores.visits is not None:
        yield Text(words.ENDS_OF_THE_SCALE, "note")
    values = pd.DataFrame({"statistic": key, **asdict(estimate)} for key, estimate in anchor.items())
    caption = "The anchor against the score. Correlations are signed so that agreement is positive."
    yield TableBlock(caption, tables.anchor_table(result, anchor), "Anchor", values)
    counts = tables.flow_counts(result)
    shown = counts.assign(Count=counts["Count"].map("{:,}".format))
    yield TableBlock("Flow of patients.", shown, "Flow", counts.assign(Step=counts["Step"].map(unquoted)))


def model_blocks(result: MicResult) -> Iterator[Block]:
    """What the models and the regression rest on. A study with an inadequate anchor has only its ROC curve."""
    if not result.cannot_tell:
        yield from _reliability(result)
    yield from _curves(result)


def _reliability(result: MicResult) -> Iterator[Block]:
    if quality := tables.anchor_quality(result):
        rows = [
            {"source": s, "quantity": key, **asdict(e)} for s, figures in quality.items() for key, e in figures.items()
        ]
        caption = "The anchor's quality, with intervals. " + ("" if result.spec.is_state else words.BIAS_SCALE)
        yield TableBlock(caption.strip(), tables.anchor_quality_table(quality), "Anchor quality", pd.DataFrame(rows))
    if by_reliability := curves.by_score_reliability(result):
        caption = "The model-based estimate and its interval, if the reliability of the score were known."
        yield Chart("by-score-reliability", caption, charts.score_reliability_plot(result, by_reliability))
    if not result.summary.separated:
        caption = "The 2022 formula, down to the least reliability that it allows with normal scores."
        yield Chart("by-anchor-reliability", caption, charts.reliability_plot(result))
    yield Text(words.detectable(result))
    if result.detectability and result.has_mic:
        caption = "A change is important if it reaches the MIC, and reliable if it exceeds the detectable change."
        values = pd.DataFrame([asdict(result.detectability)])
        yield TableBlock(caption, tables.detectability_table(result.detectability), "Detectable change", values)
    if latent := result.latent:
        yield Text("The item-level models", "heading")
        yield Text(words.item_fit(latent))
        values = latent.loadings.rename_axis("item").reset_index()
        yield TableBlock("Standardised loadings.", tables.loadings_table(latent), "Loadings", values)


def _curves(result: MicResult) -> Iterator[Block]:
    terms = Terms.of(result)
    if has_small_group(result.study):
        return
    yield Chart("roc-curve", f"The dot is the ROC {terms.mic}.", charts.roc_plot(result))
    if not result.summary.separated and not result.cannot_tell:
        caption = f"The predictive {terms.mic} lies where the curve reaches the proportion in the whole sample."
        yield Chart("logistic-curve", caption, charts.logistic_plot(result))
        regression = fit_regression([result.evidence])
        values = regression.coefficients.loc[0].rename_axis("term").reset_index()
        caption = f"Logistic regression of the anchor on the {terms.change}, with {terms.interval}s."
        yield TableBlock(caption, tables.regression_table(regression, []), "Regression", values)


def record_block(results: Sequence[MicResult]) -> TableBlock:
    """What the report was made from. Results that were read from different sheets name each."""
    numbers_by_reading: dict[object, list[int]] = {}
    for number, result in enumerate(results, 1):
        numbers_by_reading.setdefault(result.spec.reading, []).append(number)
    files = {}
    for numbers in numbers_by_reading.values():
        which = "" if len(numbers) == len(results) else f" of result {listed(map(str, numbers), most=len(numbers))}"
        files[f"File{which}"] = results[numbers[0] - 1].study.selection.table
    by_role: dict[str, dict[str, None]] = {}
    for spec in (result.spec for result in results):
        for role, names in [*scoring_record(spec), ("Anchor", listed(map(quoted, spec.anchor_columns[::-1])))]:
            by_role.setdefault(role, {})[names] = None
    columns = [(role, "; ".join(names)) for role, names in by_role.items()]
    seeds = listed(dict.fromkeys(str(result.spec.seed) for result in results))
    return TableBlock("What these results were made from.", provenance(files, seeds, columns), "Record")
