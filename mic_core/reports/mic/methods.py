"""The Methods of a paper, written from the choices that were made. They describe only what the report holds."""

from collections.abc import Iterator, Sequence

import numpy as np

from mic_core.errors import listed, quoted
from mic_core.mic.anchor.adequacy import LEAST_CORRELATION
from mic_core.mic.classic.adjustments import LOWEST_USUAL_RELIABILITY
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.fitting.method import Kind
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult
from mic_core.mic.totals import ASSUMED_RELIABILITY, RELIABILITY_RANGE, STATED_WITHIN
from mic_core.reports.mic.disagreement import method_of_the_check
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.sentences import anchor_name, answers_of_groups, condition, reliability
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.triangulation import triangulation_rows
from mic_core.reports.mic.uses import recorded, rounding
from mic_core.reports.names import column_name
from mic_core.reports.numbers import count_of, fixed, own_words
from mic_core.reports.references import (
    GRIFFITHS,
    NORMAN,
    REVICKI,
    TERLUIN_2022,
    TRIGG,
    WYRWICH,
    WYRWICH_1999,
    Citations,
)
from mic_core.reports.scoring import SOFTWARE, scoring_sentences
from mic_core.reports.visits import visits_sentences


def aim(result: MicResult) -> str:
    """What was estimated, as in "the minimal important change (MIC) for improvement in Knee function"."""
    terms = Terms.of(result)
    if terms.is_state:
        return f"the threshold for an acceptable state{terms.of_instrument}"
    return f"the minimal important change (MIC) for {terms.direction}{terms.of_instrument}"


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
    """The time between the visits, if the user gave it and no visit's name starts with it."""
    spec = result.spec
    is_said = any(name.startswith(spec.time_between) for name in spec.visit_names.values())
    if spec.time_between and not spec.is_state and not is_said:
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
    first, second = terms.counted_as
    yield f"Patients {changed} counted as {first}, and those {unchanged} as {second}."


def description_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """How the anchor and the score were set side by side."""
    terms = Terms.of(result)
    yield (
        f"We described the {terms.change} for each rating by its mean, its centiles and its cumulative distribution "
        f"{cite(WYRWICH)}."
    )
    yield correlation_rule(result, cite)
    yield f"The correlation is positive if better ratings go with a more favourable {terms.change}."


def correlation_rule(result: MicResult, cite: Citations) -> str:
    """When an anchor counts as adequate."""
    ranked = "its two groups" if result.study.ordered_answers is None else "all its ordered ratings"
    return (
        f"We required the anchor to correlate at least {fixed(LEAST_CORRELATION)} with the {Terms.of(result).change} "
        f"{cite(REVICKI)}, by Spearman's correlation of {ranked}, and to have at least {SMALLEST_GROUP} patients in "
        "each group."
    )


def estimator_paragraphs(results: Sequence[MicResult], cite: Citations) -> tuple[list[str], list[str]]:
    """The sentences on the primary method and its sensitivity analysis, and those on the other estimates."""
    first, terms = results[0], Terms.of(results[0])
    rows = {row.key: (row, result) for result in reversed(results) for row in triangulation_rows(result)}
    described: set[str] = set()

    def describe(*keys: str) -> Iterator[str]:
        """A method that builds on the predictive one follows it."""
        for key in (key for key in METHODS if key in keys and key in rows and key not in described):
            described.add(key)
            yield _method_sentence(key, rows[key][1], cite)
            if key == "minimal_change":
                yield _minimal_sentence(results)

    lead = first.spec.lead
    is_used = any(result.has_mic and result.headline_method == lead for result in results)
    main = [f"The {'' if is_used else 'planned '}primary estimate was the {terms.method(lead)}."]
    main += describe(lead, *(["predictive"] if PRESENTATION[lead].builds_on_predictive else []))
    sensitivity = {key for result in results for key in result.sensitivity_methods}
    ranged = [result for result in results if result.plausible_range]
    if METHODS[lead].allows_for_error and sensitivity:
        main.append(
            "In a sensitivity analysis, we compared it with the 2017 formula, which assumes an anchor without error."
        )
    elif sensitivity or ranged:
        main.append(
            "That method does not allow for error in the anchor. We therefore added a sensitivity analysis that does."
        )
    main += describe(*sensitivity, *(["predictive"] if METHODS[lead].allows_for_error else []))
    if ranged:
        main.append(_range_sentence(ranged, cite))

    if further := list(describe(*rows)):
        further.insert(0, "We calculated further estimates for comparison.")
    if "between_groups" in rows:
        further.append(_between_groups_sentence(results, cite))
    further += _distribution_sentences({row.kind for row, _ in rows.values()}, "sem" in rows, cite)
    return main, further


def _minimal_sentence(results: Sequence[MicResult]) -> str:
    ratings = dict.fromkeys(
        Terms.of(result).answer(result.evidence.neighbours.minimal)
        for result in results
        if any(row.kind is Kind.MINIMAL_ANSWER for row in triangulation_rows(result))
    )
    names = listed(ratings, most=len(ratings), last="or")
    return f"The minimal rating was {names}, and we give the mean and the median of its patients."


def _method_sentence(key: str, result: MicResult, cite: Citations) -> str:
    shown, terms = PRESENTATION[key], Terms.of(result)
    source = (terms.is_state and shown.state_source) or shown.source
    sentence = shown.sentence.format(mic=terms.mic, change=terms.change, source=source and cite(source))
    return " ".join([sentence, *_model_sentences(result)]) if key == "model_based" else sentence


def _model_sentences(result: MicResult) -> Iterator[str]:
    if not result.spec.is_state:
        yield "It also allows for present-state bias, by which the anchor leans on the patient's state at follow-up."
    if result.entry and (rule := result.evidence.entry_rule):
        where = "at the far edge of the baselines" if result.spec.entry_limit is None else "past the entry limit"
        without = f", without the {count_of(rule.past_limit, 'patient')} {where}" if rule.past_limit else ""
        yield (
            "To allow for the entry rule, the model was fitted as that of an unselected population with normally "
            f"distributed change{without}."
        )
    yield "This adaptation to total scores is the software's own."


def _range_sentence(results: Sequence[MicResult], cite: Citations) -> str:
    lowest = {fixed(result.summary.lowest_plausible_reliability) for result in results}
    figure = f", {lowest.pop()}" if len(lowest) == 1 else ""
    spanned = "those two estimates and the 2017 estimate"
    if results[0].spec.n_resamples:
        spanned += ", with their confidence intervals"
    return (
        f"The anchor's reliability was unknown, so we applied the reliability-adjusted formula of 2022 "
        f"{cite(TERLUIN_2022)} at a reliability of 1 and at the lowest plausible one{figure}. That is the larger of "
        f"{fixed(LOWEST_USUAL_RELIABILITY)} and the anchor's squared biserial correlation with the "
        f"{Terms.of(results[0]).change}. The plausible range spans {spanned}."
    )


def _between_groups_sentence(results: Sequence[MicResult], cite: Citations) -> str:
    steps = dict.fromkeys("better" if result.spec.direction == "improvement" else "worse" for result in results)
    return (
        f"As the threshold between groups {cite(TRIGG)}, we took the difference in mean change between patients "
        f"rated as unchanged and those rated one step {' or '.join(steps)}."
    )


def _distribution_sentences(kinds: set[Kind], has_reliability: bool, cite: Citations) -> Iterator[str]:
    if Kind.DISTRIBUTION in kinds:
        figures = f"0.2 and 0.3 of the baseline standard deviation (SD), and half of it {cite(NORMAN)}"
        yield f"As distribution-based values, we took {figures}."
    if has_reliability:
        yield (
            f"We added the standard error of measurement {cite(WYRWICH_1999)}, and the smallest detectable change, "
            "which is 1.96 × √2 times that."
        )


def reliability_sentences(result: MicResult, cite: Citations) -> Iterator[str]:
    """The reliabilities of the score and the anchor, where an estimate rests on them."""
    spec, has_model = result.spec, _has_value(result, "model_based")
    has_interval = has_model and not np.isnan(result.estimates["model_based"].low)
    if result.score_reliability and (has_model or result.detectability):
        known = reliability(result)
        if spec.score_reliability is None:
            known = f"its Cronbach's alpha{'' if spec.is_state else ' at baseline'}, {known}"
        yield f"We took the score's reliability to be {known}."
        if has_interval:
            yield f"The model-based interval allows for an error of up to {STATED_WITHIN} in that reliability."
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


def _has_value(result: MicResult, method: str) -> bool:
    return method in result.estimates and np.isfinite(result.estimates[method].estimate)


def threshold_source(result: MicResult) -> Iterator[str]:
    """Where the threshold for responders came from."""
    if np.isnan(result.threshold):
        return
    if result.spec.threshold is None:
        yield f"The threshold for responders was the primary estimate{rounding(result)}."
    else:
        yield f"The threshold for responders, {recorded(result, 'responders')}, was our own choice."


def subgroup_method_sentences(result: MicResult) -> Iterator[str]:
    if subgroups := result.subgroups:
        compared = ", in order to compare each subgroup with a reference" if subgroups.differences else ""
        yield f"We repeated the analysis by {column_name(result.study.selection.table, subgroups.by)}{compared}."


def interval_sentences(result: MicResult, *, with_means: bool = True) -> Iterator[str]:
    """`with_means` is false for a report that gives no mean or median with its interval."""
    spec = result.spec
    rows = [row for row in triangulation_rows(result) if not np.isnan(row.estimate.low)]
    keys, kinds = {row.key for row in rows}, {row.kind for row in rows}
    level = f"{100 * spec.confidence_level:g}% confidence intervals (CIs)"
    if Kind.CUTOFF in kinds:
        yield (
            f"The {level} of the cutoffs are percentile intervals from {spec.n_resamples:,} bootstrap resamples of "
            "patients."
        )
    if "model_based" in keys:
        yield f"The model-based interval comes from {spec.n_resamples:,} normal draws of the model's parameters."
    if "latent" in keys:
        yield f"Intervals that rest on the item models come from {spec.item_resamples:,} draws of their parameters."
    others = ["Student's t for means"] if with_means else []
    others += ["Fisher's transformation with variance (1 + r²/2)/(n − 3) for rank correlations"]
    others += ["order statistics for the median"] if with_means and "minimal_median" in keys else []
    others += ["Welch's method for the threshold between groups"] if Kind.BETWEEN_GROUPS in kinds else []
    others += [] if np.isnan(result.threshold) else ["Wilson's method for proportions"]
    yield f"{'The other intervals' if Kind.CUTOFF in kinds else f'The {level}'} use {listed(others)}."


def _opening_sentences(result: MicResult) -> Iterator[str]:
    terms = Terms.of(result)
    if terms.is_state:
        yield "An anchor-based threshold for an acceptable state links a score to an outside rating, the anchor."
    else:
        yield "An anchor-based minimal important change (MIC) links a score's change to an outside rating, the anchor."
    if terms.instrument:
        yield f"The score was {terms.instrument}."


def method_paragraphs(result: MicResult, cite: Citations) -> list[str]:
    """The whole Methods of one study."""
    design = [
        *_opening_sentences(result),
        *score_sentences(result),
        *visits_sentences([result.spec]),
        *time_sentences(result),
        *anchor_sentences(result),
        *description_sentences(result, cite),
    ]
    main, further = estimator_paragraphs([result], cite)
    paragraphs = [
        design,
        main,
        [*further, *reliability_sentences(result, cite)],
        [method_of_the_check(result)],
        [*threshold_source(result), *subgroup_method_sentences(result), *interval_sentences(result), SOFTWARE],
    ]
    return [" ".join(sentences) for sentences in paragraphs if any(sentences)]
