"""A methods paragraph, written from the choices that were made."""

import numpy as np

from mic_core.errors import listed, plain, quoted
from mic_core.specs.base import Scoring
from mic_core.version import __version__
from mic_core.words import mic as words
from mic_core.words.citations import Citations
from mic_core.words.mic_tables import Analysis
from mic_core.words.names import REFERENCES, in_sentence
from mic_core.words.numbers import fixed, percent


def methods_paragraph(analysis: Analysis, cite: Citations) -> str:
    result, study = analysis.result, analysis.result.study
    anchoring, resampling = study.anchoring, result.resampling
    changed, unchanged = words.group_answers(study, analysis.labels)
    names = [name.lower() for name in words.group_names(anchoring.direction)]
    parts = [
        f"We estimated the anchor-based minimal important change (MIC) for {anchoring.direction} in {result.n:,} "
        "patients.",
        *_scoring(study.scoring),
        f"{'Higher' if anchoring.higher_is_better else 'Lower'} scores are better.",
        f"Patients who answered {changed} on {quoted(anchoring.anchor)} counted as {names[0]}, and those who answered "
        f"{unchanged} as {names[1]}. Patients with any other answer, no answer or no change score were excluded.",
        f"We calculated the mean change of the {names[0]} group {cite(REFERENCES['mean_change'])} and the ROC "
        f"cutoff that maximises sensitivity plus specificity {cite(REFERENCES['roc'])}.",
    ]
    if np.isnan(result.slope):
        parts.append("The groups were perfectly separated, so logistic regression gave no predictive MIC.")
    else:
        parts += _adjustments(analysis, cite)
    if result.latent:
        parts.append(
            f"The latent MIC and present-state bias came from a two-factor ordinal model with loadings and thresholds "
            f"equal over time {cite(REFERENCES['latent'])}, fitted by diagonally weighted least squares to the "
            f"{result.latent.n:,} patients who answered every item."
        )
    if result.detectability and result.score_reliability:
        source = (
            f"Cronbach's alpha at baseline {cite(REFERENCES['alpha'])}"
            if result.reliability_is_alpha
            else "taken as known"
        )
        parts.append(
            f"The score's reliability, {fixed(result.score_reliability)}, was {source}. The smallest detectable change "
            "was 1.96 × √2 × the standard error of measurement."
        )
    if result.model_based and not result.model_based.problem:
        parts.append(
            "As a sensitivity analysis we calculated a closed-form, model-based MIC, which was derived by the "
            "software's project and is not peer reviewed."
        )
    parts.append(f"The primary estimate is the {in_sentence(result.headline_method)}.")
    if analysis.subgroups:
        parts.append(f"We repeated the analysis for each value of {quoted(analysis.subgroups.by)}.")
        if analysis.subgroups.regression:
            parts.append(
                "Subgroups were compared by the difference in adjusted MICs, and as a covariate of the predictive "
                f"model {cite(REFERENCES['predictive'])}."
            )
    if resampling.n_resamples:
        parts.append(
            f"Intervals are {100 * resampling.confidence_level:g}% percentile intervals from "
            f"{resampling.n_resamples:,} bootstrap resamples of patients (seed {resampling.seed})."
        )
    if result.latent and result.latent.draws:
        parts.append(
            f"Those of the latent and reliability-adjusted MICs come from {result.latent.resampling.n_resamples:,} "
            "resamples in which the item models were fitted again."
        )
    return " ".join([*parts, f"We used MIC Dashboard {__version__}."])


def _adjustments(analysis: Analysis, cite: Citations) -> list[str]:
    result = analysis.result
    parts = [
        f"The predictive MIC came from logistic regression of the anchor on change {cite(REFERENCES['predictive'])}, "
        f"and was adjusted for the proportion changed {cite(REFERENCES['adjusted'])}."
    ]
    if result.anchor_reliability is None:
        lowest = fixed(result.summary.lowest_plausible_reliability)
        return [
            *parts,
            f"The anchor's reliability was unknown, so we also give the range of the reliability-adjusted MIC "
            f"{cite(REFERENCES['reliability_adjusted'])} over reliabilities from {lowest} to 1.",
        ]
    adjusted = f"It was also adjusted for the anchor's reliability {cite(REFERENCES['reliability_adjusted'])}"
    source = (
        f"estimated by a factor model of the items {cite(REFERENCES['anchor_reliability'])} as"
        if result.latent
        else "taken to be"
    )
    return [*parts, f"{adjusted}, which was {source} {fixed(result.anchor_reliability)}."]


def _scoring(scoring: Scoring) -> list[str]:
    if scoring.change is not None:
        parts = [f"Change was read from {quoted(scoring.change)}, as follow-up minus baseline."]
    elif not scoring.has_items:
        parts = [f"Change was {quoted(scoring.follow_up[0])} minus {quoted(scoring.baseline[0])}."]
    else:
        needed = "all of them were" if scoring.prorate is None else f"at least {percent(scoring.prorate)} of them were"
        parts = [
            f"The score was the {scoring.combine} of {len(scoring.baseline)} items, if {needed} answered"
            f"{'' if scoring.prorate is None else ', with gaps prorated'}. Change was follow-up minus baseline."
        ]
    if scoring.reverse:
        parts.append(f"We reversed {listed(map(quoted, scoring.reverse), most=40)} at both visits.")
    columns_by_codes: dict[str, list[str]] = {}
    for name, codes in (scoring.missing or {}).items():
        if name in scoring.columns and (shown := listed(map(plain, codes))):
            columns_by_codes.setdefault(shown, []).append(name)
    for shown, columns in columns_by_codes.items():
        parts.append(f"In {listed(map(quoted, columns), most=3)}, {shown} counted as missing.")
    return parts
