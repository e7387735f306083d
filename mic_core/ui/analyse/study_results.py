"""Analyse a study: run the analysis that the choices describe, and show it."""

from dataclasses import replace

import numpy as np
import streamlit as st

from mic_core.charts import mic as charts
from mic_core.documents.script import reproducing_script
from mic_core.documents.study import study_document, study_workbook, subgroup_findings, subgroup_sentences
from mic_core.errors import InputError
from mic_core.mic.analysis import analyse
from mic_core.mic.items.latent import analyse_items
from mic_core.mic.regression import fit_regression
from mic_core.mic.study import assemble_study
from mic_core.mic.subgroups import compare_subgroups
from mic_core.tables.export import to_csv
from mic_core.ui import show, state
from mic_core.ui.analyse.study_form import Choices
from mic_core.ui.upload import Upload
from mic_core.words import mic as words
from mic_core.words import mic_tables as tables
from mic_core.words.citations import Citations
from mic_core.words.findings import explain
from mic_core.words.mic_methods import methods_paragraph
from mic_core.words.mic_tables import Analysis
from mic_core.words.names import MODEL_BASED_CAUTION


def run_analysis(upload: Upload, choices: Choices) -> Analysis:
    """A fault in the item models or the subgroups is shown, and the rest goes on without them."""
    options, frame = choices.options, choices.table.frame
    inputs = (upload.identity, choices.reshaping, choices.scoring, choices.anchoring)
    everyone = np.ones(len(frame), bool)
    study = state.remember(
        "study",
        inputs,
        lambda _: assemble_study(choices.scores, choices.answers, choices.scoring, choices.anchoring, everyone),
    )

    latent = subgroups = None
    with st.container():
        if options.item_resamples is not None:
            resampling = replace(options.resampling, n_resamples=options.item_resamples)
            try:
                latent = state.remember(
                    "latent",
                    (inputs, resampling),
                    lambda progress: analyse_items(study, resampling, progress),
                    "Fitting the item-level models…",
                )
            except InputError as error:
                st.error(show.message(f"{error.message} The results below are without the item-level analysis."))
        anchor_reliability = options.anchor_reliability if options.item_resamples is None else latent
        key = (
            inputs,
            options.resampling,
            options.score_reliability,
            options.anchor_reliability,
            options.item_resamples,
        )
        result = state.remember(
            "result",
            key,
            lambda progress: analyse(
                study,
                options.resampling,
                anchor_reliability=anchor_reliability,
                score_reliability=options.score_reliability,
                progress=progress,
            ),
            "Resampling patients…",
        )
        if (by := options.subgroup) is not None:
            with show.problems():
                subgroups = state.remember(
                    "subgroups",
                    (key, by, options.leave_out),
                    lambda progress: compare_subgroups(
                        frame, result, by=by, leave_out=options.leave_out, progress=progress
                    ),
                    "Analysing the subgroups…",
                )
    return Analysis(choices.table, result, subgroups, upload.reading, choices.reshaping)


def show_analysis(analysis: Analysis) -> None:
    result, study = analysis.result, analysis.result.study
    show.answer(words.rule(result, study.anchoring.direction), words.basis(result))
    show.text(f"{words.groups(study, analysis.labels)} {words.flow(study, analysis.labels)}")
    with st.container(gap="xsmall"):
        show.text(words.detectable(result))
        show.findings(explain(result))
    with st.container(horizontal=True):
        help = "Methods, results, figures and references. It holds no patient's row."
        show.download("Word report", lambda: study_document(analysis), "mic-report.docx", help=help, primary=True)
        show.download("Workbook", lambda: study_workbook(analysis), "mic-tables.xlsx", help="All tables, unrounded.")
        show.download(
            "Results as CSV",
            lambda: to_csv(tables.results_frame(analysis)),
            "mic-results.csv",
            help="Every estimate, unrounded.",
        )

    views = {
        "Estimates": _estimates,
        "Distributions": _distributions,
        "ROC and logistic curves": _curves,
        "Statistics": _statistics,
    }
    views |= {"Subgroups": _subgroups} if analysis.subgroups else {}
    views |= {"Measurement error": _measurement_error} | ({"Items": _items} if result.latent else {})
    views |= {"Methods and script": _methods}
    show.tabs(views, analysis, key="analysis view")


def _estimates(analysis: Analysis) -> None:
    result = analysis.result
    figures = {"mic-estimates": charts.interval_plot(result)}
    if np.isfinite(result.slope):
        figures["mic-by-anchor-reliability"] = charts.reliability_plot(result)
    show.charts(figures, [1, 1])
    show.table(tables.estimates_table(result))


def _distributions(analysis: Analysis) -> None:
    densities = charts.density_plot(analysis.result)
    cumulative = charts.cumulative_plot(analysis.result.study, analysis.labels)
    show.charts({"change-densities": densities, "change-cumulative": cumulative})
    show.table(tables.answers_table(analysis))


def _curves(analysis: Analysis) -> None:
    result = analysis.result
    roc = {"roc-curve": charts.roc_plot(result)}
    if not np.isfinite(result.slope):
        show.charts(roc, [1, 1])
        return
    show.charts(roc | {"logistic-curve": charts.logistic_plot(result)})
    show.caption("The predictive MIC is the change at which the fitted curve reaches the share of the whole sample.")
    show.table(tables.regression_table(fit_regression([result]), []))


def _statistics(analysis: Analysis) -> None:
    show.table(tables.statistics_table(analysis))
    show.caption("The correlation is point-biserial, with change signed so that the changed group lies higher.")


def _subgroups(analysis: Analysis) -> None:
    for sentence in subgroup_sentences(analysis):
        show.text(sentence)
    if parts := analysis.parts[1:]:
        show.chart(charts.subgroup_plot(parts), "mic-by-subgroup")
        show.table(tables.subgroup_table(analysis))
    if analysis.result.anchor_reliability is not None:
        show.caption("Every subgroup is given the anchor reliability of the whole study, as a fixed number.")
    show.findings(subgroup_findings(analysis))
    if model := tables.covariate_model(analysis):
        show.text(model[0])
        show.table(model[1])


def _measurement_error(analysis: Analysis) -> None:
    result = analysis.result
    if result.detectability is None:
        st.info(
            "With baseline and follow-up scores and a score reliability (step 3 of your choices), this shows the "
            "smallest detectable change and the model-based MIC."
        )
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("#### Important, reliable, or both?")
        show.text(
            "A change is important if it reaches the MIC, and reliable if it exceeds the smallest detectable change."
        )
        show.table(tables.detectability_table(result))
    with right:
        st.markdown("#### The model-based MIC")
        show.text(f"{MODEL_BASED_CAUTION} Use it to check the headline, not to replace it.")
        if result.model_based and not result.model_based.problem:
            show.table(tables.anchor_quality_table(result))
            show.chart(charts.score_reliability_plot(result), "model-based-by-score-reliability")
        else:
            show.text("These data give none. The note above says why.")


def _items(analysis: Analysis) -> None:
    if latent := analysis.result.latent:
        show.table(tables.anchor_quality_table(analysis.result))
        show.caption(
            "Present-state bias is 0 when patients rate their change, and 1 when they rate only how they are now."
        )
        show.text(tables.item_fit(latent))
        show.table(tables.loadings_table(latent))


def _methods(analysis: Analysis) -> None:
    cite = Citations()
    show.text(methods_paragraph(analysis, cite))
    st.text("\n".join(cite.references))
    st.markdown("#### Reproduce this in Python")
    script = reproducing_script(analysis)
    st.code(script, wrap_lines=True)
    show.download(
        "Download the script", lambda: script, "mic_analysis.py", help="Run it in the folder that holds your file."
    )
