"""The Methods of a paper, written from the choices that were made."""

from collections.abc import Iterator

import numpy as np

from mic_core.errors import quoted
from mic_core.mic.result import MicResult
from mic_core.mic.totals import ASSUMED_RELIABILITY, RELIABILITY_RANGE, STATED_WITHIN
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.sentences import condition, group_answers, who_answered
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import fixed, own_words, percent
from mic_core.reports.references import DEVJI, GRIFFITHS, TERLUIN_2022, TERWEE, Citations
from mic_core.reports.scoring import scoring_sentences

_USES = {
    "responders": "For counting responders we took the first change that the scale can record at or beyond it.",
    "one_patient": "For one patient, that change also had to exceed measurement error.",
    "between_groups": "For comparing groups, we took the mean change of the answer next to no change, minus that of "
    "no change, with Welch's interval.",
}


def design_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """What is particular to this result: its patients, score, anchor and reliabilities."""
    spec, terms = result.spec, Terms.of(result)
    aim = (
        "threshold for an acceptable state" if spec.is_state else f"minimal important change (MIC) for {spec.direction}"
    )
    named = f" {'on' if spec.is_state else 'in'} {terms.instrument}" if terms.instrument else ""
    yield f"We estimated the anchor-based {aim}{named}, in {result.n:,} patients."
    if spec.where:
        yield f"Only rows where {condition(result)} were included."
    yield from scoring_sentences(spec)
    changed, unchanged = group_answers(result)
    if spec.anchor_baseline is not None:
        yield f"The anchor was the change in a rating, from {quoted(spec.anchor_baseline)} to {quoted(spec.anchor)}."
    yield (
        f"Patients {who_answered(result, changed)} counted as {terms.groups[0].lower()}, and those with "
        f"{unchanged} as {terms.groups[1].lower()}. Patients with any other answer, no answer or no score "
        "were excluded."
    )
    if spec.anchor_wording:
        yield f"The anchor asked: {quoted(spec.anchor_wording, None)}."
    if spec.anchor_respondent:
        yield f"It was answered by {own_words(spec.anchor_respondent)}."
    if spec.time_between and not spec.is_state:
        yield f"The time between the visits was {own_words(spec.time_between)}."
    if result.entry:
        yield (
            "An entry rule had cut off the baseline scores, so the latent variable model was fitted as that of an "
            f"unselected population, of which it estimated {percent(result.entry.admitted)} to be admitted."
        )
    yield from _reliabilities(result, cite)
    if result.summary.separated:
        yield f"The groups were perfectly separated, so logistic regression gave no predictive {terms.mic}."
    if result.subgroups:
        yield f"We repeated the analysis for each value of {quoted(result.subgroups.by)}."
    chosen = ", by the authors' choice" if spec.lead == result.headline_method else ""
    yield f"The primary estimate is the {terms.method(result.headline_method)}{chosen}."


def method_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """What several results can share: the estimators."""
    spec, terms = result.spec, Terms.of(result)
    estimated = [key for key, estimate in result.estimates.items() if np.isfinite(estimate.estimate)]
    for shown in map(PRESENTATION.__getitem__, estimated):
        source = (spec.is_state and shown.state_source) or shown.source
        yield shown.sentence.format(mic=terms.mic, change=terms.change, source=source and cite(source))


def use_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """What several results can also share: the uses, the subgroups and the intervals."""
    spec = result.spec
    if not spec.is_state:
        yield f"The MIC is the mean of patients' own thresholds, and does not classify one patient {cite(TERWEE)}."
        yield from (_USES[use] for use in result.uses.index[result.uses["value"].notna()])
    if result.detectability:
        yield "The smallest detectable change is 1.96 × √2 × the standard error of measurement."
    if result.subgroups and result.subgroups.regression:
        yield (
            "Subgroups were compared with the reference by the difference in their estimates, and as a covariate of "
            "the predictive model. Each was given the whole study's anchor reliability, where that was known."
        )
    if spec.n_resamples:
        yield (
            f"Intervals are {100 * spec.confidence_level:g}% percentile intervals from {spec.n_resamples:,} bootstrap "
            f"resamples of patients (seed {spec.seed}). Those of each answer's mean use Student's t, those of medians "
            "use order statistics, and those of correlations use Fisher's transformation."
        )
        if result.model_based and not result.model_based.problem:
            yield "The model-based intervals come from as many draws from the normal distribution of its parameters."
    if result.latent and result.latent.draws:
        yield f"Intervals that rest on the item models come from {spec.item_resamples:,} such draws."
    yield f"We report the facts needed to judge the estimate's credibility {cite(DEVJI)}."


def _reliabilities(result: MicResult, cite: Citations) -> Iterator[str]:
    spec = result.spec
    if result.score_reliability:
        source = (
            "stated beforehand"
            if spec.score_reliability
            else f"Cronbach's alpha{'' if spec.is_state else ' at baseline'}"
        )
        spread = (
            f", and the model's interval allows for {STATED_WITHIN} either way"
            if result.model_based and spec.n_resamples
            else ""
        )
        yield f"The score's reliability, {fixed(result.score_reliability)}, was {source}{spread}."
    elif result.model_based and not result.model_based.problem:
        spread = (
            f", and its interval allows for {' to '.join(map(fixed, RELIABILITY_RANGE))}" if spec.n_resamples else ""
        )
        yield f"The score's reliability was unknown: the model took it as {ASSUMED_RELIABILITY}{spread}."
    if result.latent:
        yield (
            f"A factor model of the items {cite(GRIFFITHS)}, in the {result.latent.n:,} patients who answered them "
            f"all, put the anchor's reliability at {fixed(result.latent.anchor_reliability)}."
        )
    if spec.anchor_reliability is not None:
        yield f"For the 2022 formula, the anchor's reliability was taken to be {fixed(spec.anchor_reliability)}."
    if result.plausible_range:
        yield (
            f"The anchor's reliability was unknown, so we give a range that holds the 2017 estimate and the 2022 "
            f"formula {cite(TERLUIN_2022)} at reliabilities of {fixed(result.summary.lowest_plausible_reliability)} "
            f"and 1{', with their intervals' if spec.n_resamples else ''}."
        )
