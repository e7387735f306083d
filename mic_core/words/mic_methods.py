"""The Methods of a paper, written from the choices that were made."""

from collections.abc import Iterator

import numpy as np

from mic_core.errors import listed, plain, quoted
from mic_core.mic.result import MicResult
from mic_core.mic.totals import ASSUMED_RELIABILITY, RELIABILITY_RANGE
from mic_core.specs.base import Spec
from mic_core.tables.columns import as_list
from mic_core.version import __version__
from mic_core.words.citations import Citations
from mic_core.words.methods import GRIFFITHS, PRESENTATION, TERLUIN_2022
from mic_core.words.mic_study import condition, group_answers, who_answered
from mic_core.words.numbers import fixed, percent
from mic_core.words.reshaping import reshaping_sentences
from mic_core.words.terms import Terms

SOFTWARE = f"We used MIC Dashboard {__version__}."

_MOST_NAMED = 200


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
    if "minimal_change" in result.estimates and all((pair := result.evidence.neighbours).sizes):
        yield f"The minimal answer, {terms.answer(pair.minimal)}, was compared with {terms.answer(pair.no_change)}."
    yield from _reliabilities(result, cite)
    if result.summary.separated:
        yield f"The groups were perfectly separated, so logistic regression gave no predictive {terms.mic}."
    if result.subgroups:
        yield f"We repeated the analysis for each value of {quoted(result.subgroups.by)}."
    chosen = ", by the authors' choice" if spec.lead == result.headline_method else ""
    yield f"The primary estimate is the {terms.method(result.headline_method)}{chosen}."


def method_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """What several results can share: the estimators and the intervals."""
    spec, terms = result.spec, Terms.of(result)
    estimated = [key for key, found in result.estimates.items() if np.isfinite(found.estimate)]
    for shown in map(PRESENTATION.__getitem__, estimated):
        source = (spec.is_state and shown.state_source) or shown.source
        yield shown.sentence.format(mic=terms.mic, change=terms.change, source=source and cite(source))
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
            "use order statistics, and those of rank correlations use Fisher's transformation."
        )
        if result.model_based and not result.model_based.problem:
            yield "The model-based intervals come from as many draws from the normal distribution of its parameters."
    if result.latent and result.latent.draws:
        yield f"Intervals that rest on the item models come from {spec.item_resamples:,} resamples that refit them."


def _reliabilities(result: MicResult, cite: Citations) -> Iterator[str]:
    spec = result.spec
    if result.score_reliability:
        source = (
            "taken as known" if spec.score_reliability else "Cronbach's alpha" + " at baseline" * (not spec.is_state)
        )
        yield f"The score's reliability, {fixed(result.score_reliability)}, was {source}."
    elif result.model_based and not result.model_based.problem:
        spread = f", and its interval allows for {' to '.join(map(fixed, RELIABILITY_RANGE))}" * bool(spec.n_resamples)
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


def scoring_sentences(spec: Spec) -> Iterator[str]:
    """How the score and its change were made from the file's columns."""
    yield from reshaping_sentences(spec)
    if spec.repeated_ids:
        kept = "only its first row" if spec.repeated_ids == "first" else "every row"
        yield f"Where an id was repeated, {kept} was used."
    if spec.change is not None:
        held = (
            "baseline minus follow-up, so its sign was reversed" if spec.change_reversed else "follow-up minus baseline"
        )
        yield f"Change was read from {quoted(spec.change)}, which holds {held}."
    elif spec.has_items:
        yield from _items(spec)
    elif spec.is_state:
        yield f"The score was {quoted(spec.score[0])}."
    else:
        yield f"Change was {quoted(spec.follow_up[0])} minus {quoted(spec.baseline[0])}."
    if spec.scale:
        what = "Each item" if spec.has_items else "The score"
        yield f"{what} can run from {plain(spec.scale[0])} to {plain(spec.scale[1])}."
    if spec.change_as == "percent":
        yield "Change was taken as a percentage of baseline, for patients with a baseline above 0."
    if spec.points:
        points = (f"{plain(number)} for {quoted(words)}" for words, number in spec.points.items())
        yield f"Answers in words scored {listed(points, most=30)}."
    columns_by_codes: dict[str, list[str]] = {}
    for name, codes in spec.missing.items():
        if name in spec.columns and (shown := listed(map(quoted, codes))):
            columns_by_codes.setdefault(shown, []).append(name)
    for shown, columns in columns_by_codes.items():
        where = "every item" if spec.has_items and len(columns) == len(spec.columns) else _named(columns)
        yield f"In {where}, {shown} counted as missing."
    yield f"{'Higher' if spec.higher_is_better else 'Lower'} scores are better."


def _items(spec: Spec) -> Iterator[str]:
    needed = "all" if spec.prorate is None else f"at least {percent(spec.prorate)}"
    yield (
        f"The score was the {spec.combine} of {len(spec.baseline or spec.score)} items, if {needed} were answered"
        f"{'' if spec.prorate is None else ', with gaps prorated'}."
    )
    if spec.is_state:
        yield f"They were {_named(spec.score)}."
    else:
        yield f"At baseline they were {_named(spec.baseline)}. At follow-up they were {_named(spec.follow_up)}."
    if spec.reverse:
        yield f"We reversed {_named(spec.reverse)}{'' if spec.is_state else ' at both visits'}."
    if not spec.is_state:
        yield "Change was follow-up minus baseline."


def _named(columns: object) -> str:
    return listed(map(quoted, as_list(columns)), most=_MOST_NAMED)
