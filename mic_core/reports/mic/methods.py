"""The Methods of a paper, written from the choices that were made. They describe only what the report holds."""

from collections.abc import Collection, Iterator

import numpy as np

from mic_core.errors import quoted
from mic_core.mic.details.answers import no_change_answer
from mic_core.mic.headline import Doubt
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult
from mic_core.mic.totals import ASSUMED_RELIABILITY, RELIABILITY_RANGE, STATED_WITHIN
from mic_core.reports.mic.presentation import PRESENTATION, thresholds_of
from mic_core.reports.mic.sentences import anchor_name, answers_of_groups, condition, reliability
from mic_core.reports.mic.terms import Terms
from mic_core.reports.names import column_name
from mic_core.reports.numbers import fixed, own_words
from mic_core.reports.references import GRIFFITHS, TERLUIN_2022, TERWEE, TRIGG, WYRWICH, Citations
from mic_core.reports.scoring import SOFTWARE, scoring_sentences
from mic_core.reports.visits import visits_sentences

THOSE_UNCHANGED = "those who reported no change"
BETWEEN_GROUPS = (
    "For comparing two groups, we took the size of the difference in mean change between no change and the category "
    "next to it, with Welch's interval."
)


def aim(result: MicResult) -> str:
    """What was estimated, as in "the minimal important change (MIC) for improvement in Knee function"."""
    spec, terms = result.spec, Terms.of(result)
    if spec.is_state:
        return f"the threshold for an acceptable state{f' on {terms.instrument}' if terms.instrument else ''}"
    named = f" in {terms.instrument}" if terms.instrument else ""
    return f"the minimal important change (MIC) for {spec.direction}{named}"


def score_sentences(result: MicResult) -> Iterator[str]:
    """The patients and their score."""
    spec = result.spec
    if spec.where:
        which = "patients for whom" if result.study.selection.filters_patients else "records in which"
        yield f"We selected the {which} {condition(result)}."
    if spec.has_entry_rule and (rule := result.evidence.entry_rule):
        if spec.entry_limit is None:
            yield "Entry to the study depended on the baseline score."
        else:
            yield f"Entry to the study required a baseline score of {rule.admitted_scores}."
    yield from scoring_sentences(spec)


def time_sentences(result: MicResult) -> Iterator[str]:
    """The time between the visits, if the user gave it."""
    spec = result.spec
    if spec.time_between and not spec.is_state:
        yield f"The time between the visits was {own_words(spec.time_between)}."


def anchor_sentences(result: MicResult, *, is_named: bool = False) -> Iterator[str]:
    """The anchor, and its two groups. Among several results, a heading has already named it."""
    spec, terms = result.spec, Terms.of(result)
    if is_named:
        if spec.anchor_baseline is not None:
            yield "It was rated at both visits, and the anchor was the change in that rating."
    elif spec.anchor_baseline is None:
        yield f"The anchor was {anchor_name(result)}."
    else:
        yield f"The anchor was the change in {anchor_name(result)}, which was rated at both visits."
    if spec.anchor_wording:
        wording = quoted(spec.anchor_wording, None)
        yield f"It read: {wording}{'' if spec.anchor_wording.strip().endswith(('?', '.')) else '.'}"
    if respondent := own_words(spec.anchor_respondent):
        # "The patient" loses its capital inside a sentence. "GP" keeps its own.
        is_plain_word = respondent.partition(" ")[0][1:].islower() or respondent.startswith("A ")
        yield f"It was answered by {respondent[0].lower() + respondent[1:] if is_plain_word else respondent}."
    changed, unchanged = map(terms.who_answered, answers_of_groups(result))
    first, second = (group.lower() for group in terms.groups)
    yield f"Patients {changed} counted as {first}, and those {unchanged} as {second}."


def description_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """How the anchor and the score were set side by side."""
    terms = Terms.of(result)
    yield (
        f"We described the {terms.change} in each category of the anchor by its mean, its centiles and its cumulative "
        f"distribution {cite(WYRWICH)}."
    )
    yield correlation_rule(result)


def correlation_rule(result: MicResult) -> str:
    change = Terms.of(result).change
    return f"We required a point-biserial correlation of at least 0.3 between the anchor's two groups and the {change}."


def estimator_sentences(result: MicResult, cite: Citations, only: Collection[str] = METHODS) -> Iterator[str]:
    """A text for each estimator that the table of estimates holds, or for `only` some of them."""
    spec, terms = result.spec, Terms.of(result)
    for key in (key for key in thresholds_of(result) if key in only):
        shown = PRESENTATION[key]
        source = (spec.is_state and shown.state_source) or shown.source
        sentence = shown.sentence.format(mic=terms.mic, change=terms.change, source=source and cite(source))
        yield " ".join([sentence, *_model_sentences(result)]) if key == "model_based" else sentence


def _model_sentences(result: MicResult) -> Iterator[str]:
    if not result.spec.is_state:
        yield "It also allows for present-state bias, by which the anchor leans on how patients feel at follow-up."
    if result.entry:
        yield (
            "To allow for the entry rule, the model was fitted as that of an unselected population, with normally "
            "distributed change."
        )
    elif not result.spec.is_state:
        yield "Neither true change nor the anchor's noise was required to be normally distributed."
    yield "This adaptation to total scores is the software's own."


def primary_sentence(result: MicResult) -> str:
    terms, method = Terms.of(result), result.headline_method
    if result.spec.lead == method:
        return f"We chose the {terms.method(method)} as the primary estimate."
    return f"The primary estimate was the {terms.method(method)}."


def reliability_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """The reliabilities of the score and the anchor, where an estimate rests on them."""
    spec, has_model = result.spec, "model_based" in thresholds_of(result)
    has_interval = has_model and not np.isnan(result.estimates["model_based"].low)
    if result.score_reliability and (has_model or result.detectability):
        known = reliability(result)
        if spec.score_reliability is None:
            known = f"its Cronbach's alpha{'' if spec.is_state else ' at baseline'}, {known}"
        spread = f", and the model-based interval allows for {STATED_WITHIN} either way" if has_interval else ""
        yield f"We took the score's reliability to be {known}{spread}."
    elif has_model:
        ends = " to ".join(map(fixed, RELIABILITY_RANGE))
        spread = f", and its interval allows for {ends}" if has_interval else ""
        yield f"The score's reliability was unknown: the model took it to be {ASSUMED_RELIABILITY}{spread}."
    if spec.anchor_reliability is not None:
        yield f"For the 2022 formula, we took the anchor's reliability to be {fixed(spec.anchor_reliability)}."
    elif result.latent:
        yield (
            f"For the 2022 formula, a factor model of the items {cite(GRIFFITHS)} put the anchor's reliability at "
            f"{fixed(result.latent.anchor_reliability)}, in the {result.latent.n:,} patients who answered them all."
        )
    if result.plausible_range and gives_range(result):
        lowest = fixed(result.summary.lowest_plausible_reliability)
        yield (
            "The anchor's reliability was unknown, so we give a range that holds the 2017 estimate and the 2022 "
            f"formula {cite(TERLUIN_2022)} at reliabilities of {lowest} and 1"
            f"{', with their intervals' if spec.n_resamples else ''}."
        )


def gives_range(result: MicResult) -> bool:
    """Whether the answer states the range over the anchor's possible reliabilities."""
    doubt = result.doubt
    return doubt is not None and not result.cannot_tell and (doubt.allows_range or doubt is Doubt.HOLDS_ZERO)


def use_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """How each threshold that the study gives was found."""
    known = result.uses["value"].notna()
    if result.spec.is_state:
        if known["responders"]:
            yield "For counting responders, we took the first score that the scale can record at or past the threshold."
        return
    if known.any():
        yield about_thresholds(cite)
    if known["responders"]:
        start = "the median change of the category next to no change" if result.doubt else "the MIC"
        has_no_change = no_change_answer(result.study) is not None
        yield responders_sentence(start, THOSE_UNCHANGED if has_no_change else "the comparison group")
    if known["one_patient"]:
        yield (
            "For judging one patient, that change also had to reach the smallest detectable change, 1.96 × √2 × the "
            "standard error of measurement."
        )
    if known["between_groups"]:
        yield BETWEEN_GROUPS


def about_thresholds(cite: Citations) -> str:
    return (
        f"The MIC is the mean of patients' own thresholds {cite(TERWEE)}, and thresholds for individuals and for "
        f"groups are different things {cite(TRIGG)}."
    )


def responders_sentence(start: str, unchanged: str) -> str:
    return (
        f"For counting responders, we took the first change that the scale can record, at or beyond {start}, that "
        f"fewer than half of {unchanged} reached."
    )


def subgroup_method_sentences(result: MicResult) -> Iterator[str]:
    if subgroups := result.subgroups:
        compared = ", in order to compare each subgroup with a reference" if subgroups.differences else ""
        yield f"We repeated the analysis by {column_name(result.study.selection.table, subgroups.by)}{compared}."


def interval_sentences(result: MicResult) -> Iterator[str]:
    spec = result.spec
    has_interval = [key for key in thresholds_of(result) if not np.isnan(result.estimates[key].low)]
    if any(not METHODS[key].is_model for key in has_interval):
        yield (
            f"The {100 * spec.confidence_level:g}% confidence intervals (CIs) of the estimates are percentile "
            f"intervals from {spec.n_resamples:,} bootstrap resamples of patients."
        )
    if "model_based" in has_interval:
        yield "The model-based interval instead comes from as many normal draws of the parameters of its model."
    if "latent" in has_interval:
        yield f"Intervals that rest on the item models come from {spec.item_resamples:,} such draws."
    yield "Intervals of means use Student's t, and those of correlations use Fisher's transformation."


def method_paragraphs(result: MicResult, cite: Citations) -> list[str]:
    """The whole Methods of one study."""
    paragraphs = [
        [
            f"We estimated {aim(result)} by anchor-based methods.",
            *score_sentences(result),
            *visits_sentences([result.spec]),
            *time_sentences(result),
            *anchor_sentences(result),
            *description_sentences(result, cite),
        ],
        [*estimator_sentences(result, cite), primary_sentence(result), *reliability_sentences(result, cite)],
        [*use_sentences(result, cite), *subgroup_method_sentences(result), *interval_sentences(result), SOFTWARE],
    ]
    return list(map(" ".join, paragraphs))
