"""The Word report and the workbook of a study. Neither holds a patient's row."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from mic_core.charts import mic as charts
from mic_core.documents.word import Report
from mic_core.errors import plain, quoted
from mic_core.mic.descriptives import by_answer, describe
from mic_core.mic.regression import fit_regression
from mic_core.tables.export import to_workbook
from mic_core.words import mic as words
from mic_core.words import mic_tables as tables
from mic_core.words.citations import Citations
from mic_core.words.findings import Explanation, explain
from mic_core.words.mic_methods import methods_paragraph
from mic_core.words.mic_tables import Analysis
from mic_core.words.names import MODEL_BASED_CAUTION
from mic_core.words.numbers import count_of
from mic_core.words.provenance import provenance


def subgroup_sentences(analysis: Analysis) -> list[str]:
    if (subgroups := analysis.subgroups) is None:
        return []
    labels = analysis.subgroup_labels
    sentences = [words.difference(found, analysis.result, labels) for found in subgroups.differences]
    sentences += [
        f"No result for {quoted(words.answer_name(name, labels))}. {why}" for name, why in subgroups.failures.items()
    ]
    if subgroups.without_subgroup:
        sentences.append(
            f"In no subgroup, for a gap or a left-out value in {quoted(subgroups.by)}: "
            f"{count_of(subgroups.without_subgroup, 'patient')}."
        )
    return sentences


def subgroup_findings(analysis: Analysis) -> list[Explanation]:
    """Those that the whole study does not share."""
    shared = {found.title for found in explain(analysis.result)}
    return [
        replace(found, title=f"{name}: {found.title}")
        for name, part in analysis.parts[1:]
        for found in explain(part)
        if found.title not in shared
    ]


def study_document(analysis: Analysis) -> bytes:
    result, study, cite = analysis.result, analysis.result.study, Citations()
    report = Report("Minimal important change")
    report.paragraph(bold=words.rule(result, study.anchoring.direction))
    report.paragraphs([words.basis(result), words.groups(study, analysis.labels)])

    report.heading("Findings")
    for finding in (findings := explain(result)):
        report.paragraph(finding.text, bold=f"{finding.title}.")
    report.paragraph(
        "" if findings else "None of the checks on the anchor, the groups and the scores raised a concern."
    )

    report.heading("Methods")
    report.paragraph(methods_paragraph(analysis, cite))
    report.table(tables.flow_table(analysis).map(lambda v: f"{v:,}" if isinstance(v, int) else v), "Flow of rows.")

    report.heading("Results")
    report.table(tables.estimates_table(result), "The MIC by each method, in points of the original scale.")
    report.figure(charts.interval_plot(result), "The MIC by each method. The diamond is the primary estimate.")
    report.table(tables.statistics_table(analysis), "Statistics of the sample.")
    report.table(tables.answers_table(analysis), "Change by answer to the anchor.")
    report.figure(charts.density_plot(result), "Smoothed distribution of change in each group, with the MICs.")
    report.figure(charts.cumulative_plot(study, analysis.labels), "Cumulative distribution of change by answer.")
    report.figure(charts.roc_plot(result), "ROC curve, with the ROC MIC.")
    if np.isfinite(result.slope):
        report.figure(charts.logistic_plot(result), "Logistic curve, with the observed shares in bands of change.")
        report.figure(
            charts.reliability_plot(result), "The reliability-adjusted MIC at each reliability of the anchor."
        )

    if result.detectability:
        report.heading("Measurement error")
        report.paragraph(words.detectable(result))
        report.table(
            tables.detectability_table(result), "Patients whose change reaches the MIC and the detectable change."
        )
    if tables.anchor_quality(result):
        report.table(tables.anchor_quality_table(result), "Quality of the anchor, with intervals.")
    if result.model_based and not result.model_based.problem:
        report.figure(
            charts.score_reliability_plot(result), f"The MIC at each score reliability. {MODEL_BASED_CAUTION}"
        )
    if result.latent:
        report.heading("Item-level models")
        report.paragraph(tables.item_fit(result.latent))
        report.table(tables.loadings_table(result.latent), "Standardised loadings.")
    if analysis.subgroups:
        _add_subgroups(report, analysis)

    report.heading("References")
    report.paragraphs(cite.references)
    report.heading("Record")
    report.table(provenance({"File": analysis.table}, result.resampling.seed), "What this report was made from.")
    return report.to_bytes()


def _add_subgroups(report: Report, analysis: Analysis) -> None:
    report.heading("Subgroups")
    report.paragraphs(subgroup_sentences(analysis))
    if analysis.parts[1:]:
        report.table(tables.subgroup_table(analysis), "The MIC in each subgroup, with intervals.")
    for finding in subgroup_findings(analysis):
        report.paragraph(finding.text, bold=f"{finding.title}.")
    if model := tables.covariate_model(analysis):
        report.paragraph(model[0])
        report.table(model[1], "Logistic regression of the anchor on change and subgroup.")


def study_workbook(analysis: Analysis) -> bytes:
    result, cite = analysis.result, Citations()
    findings = [(name, found.title, found.text) for name, part in analysis.parts for found in explain(part)]
    sheets = {
        "Estimates": tables.results_frame(analysis).loc[:, :"range_high"],
        "Statistics": pd.DataFrame([{"patients": name.strip("“”"), **describe(part)} for name, part in analysis.parts]),
        "Anchor answers": by_answer(result.study),
        "Rows": tables.flow_table(analysis),
        "Findings": pd.DataFrame(findings, columns=["patients", "finding", "explanation"]),
    }
    if np.isfinite(result.slope):
        sheets["Regression"] = fit_regression([result]).coefficients.loc[0].rename_axis("term").reset_index()
    if result.detectability:
        sheets["Detectable change"] = pd.DataFrame([asdict(result.detectability)])
    if quality := tables.anchor_quality(result):
        rows = [{"source": s, "quantity": key, **asdict(e)} for s, found in quality.items() for key, e in found.items()]
        sheets["Anchor quality"] = pd.DataFrame(rows)
    if result.latent:
        sheets["Loadings"] = result.latent.loadings.rename_axis("item").reset_index()
    if (subgroups := analysis.subgroups) and subgroups.regression:
        sheets["Subgroup differences"] = pd.DataFrame(
            {"subgroup": plain(d.subgroup), "minus": plain(d.reference), "method": method, **asdict(gap)}
            for d in subgroups.differences
            for method, gap in ((d.method, d.adjusted), ("predictive", d.predictive))
        )
        sheets["Covariate model"] = subgroups.regression.coefficients.rename_axis(["subgroup", "term"]).reset_index()
    sheets["Methods"] = pd.DataFrame({"text": [methods_paragraph(analysis, cite), *cite.references]})
    return to_workbook(sheets | {"Record": provenance({"File": analysis.table}, result.resampling.seed)})
