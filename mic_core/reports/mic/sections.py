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
from mic_core.mic.headline import Doubt
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Block, Chart, Section, TableBlock, Text, sections
from mic_core.reports.mic import answer as mic_answer
from mic_core.reports.mic import by_answer, charts, tables
from mic_core.reports.mic import sentences as words
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.methods import gives_range, method_paragraphs
from mic_core.reports.mic.presentation import PRESENTATION, thresholds_of
from mic_core.reports.mic.subgroups import subgroup_blocks, subgroup_names, subgroup_sentences
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import uses_table
from mic_core.reports.numbers import unquoted
from mic_core.reports.patients import patients_table
from mic_core.reports.references import DEVJI, Citations, provenance
from mic_core.reports.scoring import scoring_record
from mic_core.reports.small_groups import NOT_DESCRIBED, has_small_group, reported_study, with_note, withheld_methods
from mic_core.reports.visits import visits_sentences

MOST_BOXES = 2
_FEWEST_BANDS = 8
_SAID_BY_THE_ANSWER = {
    Doubt.UNRELATED: FindingCode.WEAK_ANCHOR,
    Doubt.WEAK_ANCHOR: FindingCode.WEAK_ANCHOR,
    Doubt.WRONG_SIGN: FindingCode.WRONG_SIGN,
    Doubt.TOO_FEW: FindingCode.SMALL_GROUP,
}


def study_sections(result: MicResult) -> list[Section]:
    """The answer, and a tab for each part of what stands behind it."""
    return sections(
        ("Answer", answer_blocks(result)),
        ("By answer", lambda: _by_answer_tab(result)),
        ("Estimates", lambda: [*figure_blocks(result), estimates_block(result), *other_findings(result)]),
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
    """Every estimate with its note, the findings that need no action, and the statistics and curves behind them."""
    caption = "Every estimate, with what it is." + (f" {NOT_DESCRIBED}" if withheld_methods(result) else "")
    yield TableBlock(caption, tables.estimates_table(result))
    yield from (Text(note.in_full, "point", f"{note.title}.") for note in explain(result) if not note.serious)
    if thresholds_of(result):
        yield Chart("estimates", "The diamond is the primary estimate.", charts.interval_plot(result))
    yield from chain(statistics_blocks(result), model_blocks(result))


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
            )
    return pd.DataFrame(rows)


def answer_blocks(result: MicResult) -> Iterator[Block]:
    """The first sentence, its visits, the three uses, what the answer rests on, and the gravest findings as boxes."""
    yield Text(mic_answer.rule(result), "answer")
    yield by_answer.cumulative_block(result, is_labelled=True)
    yield Text(" ".join(visits_sentences([result.spec])))
    if result.uses["value"].notna().any():
        yield from (
            Text(note, "point", f"{use}: {threshold}.") for use, threshold, note in uses_table(result).to_numpy()
        )
    yield Text(f"{mic_answer.beside(result)} {mic_answer.entry_rule(result)}".strip())
    yield Text(words.narrowing(result))
    yield Text(f"{words.groups(result)} {words.flow(result)}", "note")
    yield from (Text(finding.in_full, "warning", f"{finding.title}.") for finding in _boxes_and_rest(result)[0])


def uses_values(result: MicResult) -> TableBlock:
    """For the workbook alone."""
    return TableBlock("", None, "Uses", result.uses.reset_index())


def other_findings(result: MicResult) -> Iterator[Block]:
    """The findings that have no box: the serious ones in full, and the others by name."""
    rest = _boxes_and_rest(result)[1]
    yield from (Text(finding.in_full, "point", f"{finding.title}.") for finding in rest if finding.serious)
    if notes := [finding.title for finding in rest if not finding.serious]:
        yield Text(f"{'; '.join(notes)}.", "note", "In the appendix:")


def _boxes_and_rest(result: MicResult) -> tuple[list[Explanation], list[Explanation]]:
    """A disagreement always has a box. What the answer itself says has none."""
    by_code = dict(zip((finding.code for finding in result.findings), explain(result), strict=True))
    doubt = result.cannot_tell or result.doubt
    said = doubt and _SAID_BY_THE_ANSWER.get(doubt)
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


def estimates_block(result: MicResult) -> TableBlock:
    terms = Terms.of(result)
    as_what = "" if terms.is_state else ", as follow-up minus baseline"
    caption = f"The {terms.mic} by each method, in {terms.measure}{as_what}."
    return TableBlock(caption, tables.estimates_table(result, in_full=False), "Estimates", results_frame(result))


def patients_block(result: MicResult) -> TableBlock:
    study = result.study
    analysed = study.analysed
    groups = {"Analysed": analysed, "Left out": study.among & ~analysed & ~study.selection.repeats}
    table = patients_table(study.selection, result.spec, result.spec.characteristics, groups)
    return TableBlock(with_note("The patients.", map(np.sum, groups.values())), table, "Patients")


def credibility_block(result: MicResult, cite: Citations | None = None) -> TableBlock:
    source = f" {cite(DEVJI)}" if cite else ""
    caption = (
        f"Facts for judging the estimate's credibility{source}, with {Terms.of(result).interval}s. Correlations are "
        "signed so that agreement is positive."
    )
    return TableBlock(caption, tables.credibility_table(result, descriptives.anchor_statistics(result)), "Credibility")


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
    if not result.spec.is_state:
        yield Text(words.NOT_MICS, "note")
    values = pd.DataFrame({"statistic": key, **asdict(estimate)} for key, estimate in anchor.items())
    caption = "The anchor against the score. Correlations are signed so that agreement is positive."
    yield TableBlock(caption, tables.anchor_table(result, anchor), "Anchor", values)
    counts = tables.flow_counts(result)
    shown = counts.assign(Count=counts["Count"].map("{:,}".format))
    yield TableBlock("Flow of patients.", shown, "Flow", counts.assign(Step=counts["Step"].map(unquoted)))


def model_blocks(result: MicResult, *, is_manuscript: bool = False) -> Iterator[Block]:
    """What the models and the regression rest on. A study that supports no threshold has only its ROC curve."""
    if not result.cannot_tell:
        yield from _reliability(result, is_manuscript)
    yield from _curves(result)


def _reliability(result: MicResult, is_manuscript: bool) -> Iterator[Block]:
    if quality := tables.anchor_quality(result):
        rows = [
            {"source": s, "quantity": key, **asdict(e)} for s, figures in quality.items() for key, e in figures.items()
        ]
        caption = "The anchor's quality, with intervals. " + ("" if result.spec.is_state else words.BIAS_SCALE)
        yield TableBlock(caption.strip(), tables.anchor_quality_table(quality), "Anchor quality", pd.DataFrame(rows))
    if by_reliability := curves.by_score_reliability(result):
        caption = "The model-based estimate and its interval, if the reliability of the score were known."
        yield Chart("by-score-reliability", caption, charts.score_reliability_plot(result, by_reliability))
    is_in_the_methods = "reliability_adjusted" in thresholds_of(result) or (
        result.plausible_range and gives_range(result)
    )
    if not result.summary.separated and (is_in_the_methods or not is_manuscript):
        caption = "The 2022 formula, down to the least reliability that it allows with normal scores."
        yield Chart("by-anchor-reliability", caption, charts.reliability_plot(result))
    if (needed := curves.needed_by_baseline(result)) is not None:
        caption = "From the model: the change at which half of the patients with each baseline count as changed."
        yield TableBlock(caption, tables.needed_table(result, needed), "By baseline", needed)
        yield Text(words.SEVERITY, "note")
    yield Text(words.detectable(result))
    if result.detectability and not result.doubt:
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
