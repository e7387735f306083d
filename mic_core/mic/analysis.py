"""Estimate the MIC of one study."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_reliability
from mic_core.errors import InputError
from mic_core.mic.bootstrap import Resampling, part_of, resample_change, with_interval
from mic_core.mic.counts import tabulate
from mic_core.mic.estimators import METHODS, Batch, estimate_batch, reliability_adjusted
from mic_core.mic.findings import Finding, resampling_findings, study_findings, summary_findings
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.model_based import fit_model_based
from mic_core.mic.reliability import cronbach_alpha, detectability
from mic_core.mic.result import MicResult, headline_method
from mic_core.mic.roc import accuracy_at, area_under_curve, best_cutoffs
from mic_core.mic.study import Anchoring, Study, select_study
from mic_core.mic.summary import Summary
from mic_core.specs.base import Scoring
from mic_core.types import Codes, Progress


def estimate_mic(
    table: pd.DataFrame,
    *,
    anchor: str,
    changed: Iterable[Any],
    unchanged: Iterable[Any],
    higher_is_better: bool,
    baseline: str | Sequence[str] = (),
    follow_up: str | Sequence[str] = (),
    change: str | None = None,
    combine: str = "sum",
    reverse: Sequence[str] = (),
    prorate: float | None = None,
    direction: str = "improvement",
    missing: Codes | None = None,
    real: Codes | None = None,
    anchor_reliability: float | LatentResult | None = None,
    score_reliability: float | None = None,
    n_resamples: int = 2000,
    confidence_level: float = 0.95,
    seed: int = 0,
    progress: Progress | None = None,
) -> MicResult:
    """Estimate the minimal important change by every method that the inputs allow.

    Give `baseline` and `follow_up`, as columns or lists of items, or a `change` column of follow-up minus baseline.
    Anchor values in neither `changed` nor `unchanged` are left out and counted. `anchor_reliability` is a number, or
    the result of `estimate_latent_mic` on the same patients. With items, `score_reliability` defaults to Cronbach's
    alpha at baseline. docs/api.md describes every argument.
    """
    scoring = Scoring(
        baseline=baseline,
        follow_up=follow_up,
        change=change,
        combine=combine,
        reverse=reverse,
        prorate=prorate,
        missing=missing or {},
        real=real or {},
    )
    anchoring = Anchoring(
        anchor=anchor, changed=changed, unchanged=unchanged, higher_is_better=higher_is_better, direction=direction
    )
    return analyse(
        select_study(table, scoring, anchoring),
        Resampling(n_resamples, confidence_level, seed),
        anchor_reliability=anchor_reliability,
        score_reliability=score_reliability,
        progress=progress,
    )


def analyse(
    study: Study,
    resampling: Resampling,
    *,
    anchor_reliability: float | LatentResult | None = None,
    score_reliability: float | None = None,
    progress: Progress | None = None,
    stream: int = 0,
) -> MicResult:
    """Analyses with different `stream` numbers draw independent resamples from the same seed."""
    latent = anchor_reliability if isinstance(anchor_reliability, LatentResult) else None
    known = _anchor_reliability(study, anchor_reliability)
    reliability, findings = _score_reliability(study, score_reliability)
    is_alpha = reliability is not None and score_reliability is None
    sign, visits, items = study.sign, study.scores.visits, study.scores.items
    steps = 1 if reliability is None or visits is None else 2

    counts = tabulate(study.oriented_change, study.changed)
    point = {key: float(values[0]) for key, values in estimate_batch(counts, known).items()}
    summary = Summary(sign * point["predictive"], point["sd"], point["correlation"], point["proportion"], sign)
    separated = np.isnan(point["predictive"])
    # No resample of separated groups can overlap, so the ROC MIC's interval would be falsely narrow.
    defined = [key for key in METHODS if np.isfinite(point.get(key, np.nan)) and not (separated and key == "roc")]

    batch: Batch = {}
    if resampling.n_resamples:
        rng, report = resampling.generator(0, stream), part_of(progress, 0, steps)
        batch = resample_change(study.oriented_change, study.changed, resampling.n_resamples, rng, report)
        if known is not None and latent is None:
            batch["reliability_adjusted"] = reliability_adjusted(batch, known)
    draws = {key: sign * batch[key] for key in defined if key in batch}
    if latent is not None:
        # These resamples refit the item model, so they carry the uncertainty of the reliability.
        draws |= {key: latent.draws[key] for key in ("reliability_adjusted", "latent") if key in latent.draws}
    values = {key: sign * point[key] for key in METHODS if key in point} | ({"latent": latent.mic} if latent else {})
    estimates = {
        key: with_interval(value, draws.get(key), resampling.confidence_level) for key, value in values.items()
    }

    model = detectable = None
    headline = estimates[headline_method(estimates)].estimate
    if reliability is not None and visits is not None:
        model = fit_model_based(
            visits,
            study.changed,
            sign,
            reliability,
            alpha_items=items[:, 0] if is_alpha and items is not None else None,
            resampling=resampling,
            rng=resampling.generator(1, stream),
            progress=part_of(progress, 1, steps),
        )
        estimates["model_based"] = model.mic
        if model.draws:
            draws["model_based"] = model.draws["model_based"]
        if model.problem:
            findings.append(Finding("no_model_based", {"problem": model.problem}))
        detectable = detectability(visits[:, 0], study.oriented_change, sign * headline, reliability)
        if abs(headline) < detectable.smallest:
            findings.append(Finding("below_detectable", {"smallest": detectable.smallest}))

    ties = tuple(sorted((sign * best_cutoffs(counts)[1]).tolist()))
    if len(ties) > 1:
        findings.append(Finding("roc_ties", {"cutoffs": ties}))
    sensitivity, specificity = accuracy_at(counts, point["roc"])
    return MicResult(
        summary=summary,
        estimates=estimates,
        anchor_reliability=known,
        findings=(
            *([Finding("separation")] if separated else []),
            *summary_findings(summary, headline, known),
            *study_findings(study),
            *findings,
            *resampling_findings(draws),
        ),
        study=study,
        resampling=resampling,
        counts=counts,
        draws=draws,
        resampled=batch,
        slope=point["slope"],
        auc=area_under_curve(counts),
        sensitivity=sensitivity,
        specificity=specificity,
        roc_ties=ties,
        score_reliability=reliability,
        reliability_is_alpha=is_alpha,
        detectability=detectable,
        model_based=model,
        latent=latent,
    )


def _anchor_reliability(study: Study, given: float | LatentResult | None) -> float | None:
    if not isinstance(given, LatentResult):
        return None if given is None else check_reliability(given, "anchor reliability")
    other = given.study
    if not (
        np.array_equal(other.oriented_change, study.oriented_change) and np.array_equal(other.changed, study.changed)
    ):
        raise InputError("The item-level result is from other patients, items or groups. Give both the same arguments.")
    return given.anchor_reliability


def _score_reliability(study: Study, given: float | None) -> tuple[float | None, list[Finding]]:
    if given is not None:
        notes = [Finding("no_model_based", {"problem": "change_only"})] if study.scores.visits is None else []
        return check_reliability(given, "score reliability"), notes
    if study.scores.items is None:
        return None, []
    alpha = cronbach_alpha(study.scores.items[:, 0])
    return (min(alpha, 1.0), []) if alpha > 0 else (None, [Finding("no_model_based", {"problem": "no_alpha"})])
