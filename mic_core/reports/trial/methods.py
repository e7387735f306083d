"""The Methods text of a count of responders."""

from collections.abc import Sequence

from mic_core.errors import listed, plain
from mic_core.reports.numbers import Scale, capital, in_full
from mic_core.reports.references import JACOBSON_TRUAX, NEWCOMBE, Citations
from mic_core.reports.scoring import SOFTWARE, scoring_sentences
from mic_core.reports.trial import sentences as words
from mic_core.reports.visits import visits_sentences
from mic_core.trial.jacobson import RELIABLE_INDEX
from mic_core.trial.result import TrialResult


def methods(results: Sequence[TrialResult], others: Sequence[TrialResult], cite: Citations) -> list[str]:
    """Paragraphs for a paper, on one follow-up visit or several. `others` are the results at further thresholds."""
    result, spec = results[0], results[0].spec
    visits = visits_sentences([one.spec for one in results])
    scoring = [*visits, *scoring_sentences(spec), words.rule_in_full(spec)]
    if not spec.threshold_source:
        scoring.append("The authors specified this threshold, and it was not estimated in this analysis.")
    scoring.append(words.steps_note(result))
    if spec.threshold_interval:
        scoring.append(
            f"The threshold is itself uncertain, so we repeated the count with thresholds from "
            f"{words.threshold_span(spec)}."
        )
    if rules := dict.fromkeys(words.bare_rule(other.spec) for other in others):
        scoring.append(
            f"We repeated the analysis for {listed(rules, most=len(rules))}, with no adjustment for the number of "
            "thresholds."
        )
    if len(results) > 1:
        scoring.append(
            "Each follow-up visit was analysed alone, with no model of repeated measures and no adjustment for the "
            "number of visits."
        )
    paragraphs = [" ".join(filter(None, scoring)), _analysis(results, cite), _means(result)]
    return [*paragraphs, f"{_categories(result, cite, is_alone=len(results) == 1)} {SOFTWARE}".strip()]


def _means(result: TrialResult) -> str:
    spec = result.spec
    if len(result.arms) == 1:
        return ""
    if spec.baseline:
        model = "the follow-up score on the baseline score and the arm"
    else:
        model = f"the {'score' if spec.is_state else 'change'} on the arm"
    together = "all arms in one model and " if len(result.arms) > 2 else ""
    text = f"Means were compared by linear regression of {model}, with {together}intervals from the t distribution."
    if spec.between_groups is not None:
        size = f"{in_full(spec.between_groups)} {words.unit(spec, spec.between_groups)}"
        text += f" A difference in means of {size} counted as important."
    return text


def _analysis(results: Sequence[TrialResult], cite: Citations) -> str:
    result, spec = results[0], results[0].spec
    sentences = []
    if any(one.n < one.dropouts["patients"].sum() for one in results):
        sentences.append(
            f"The main analysis used the patients {words.known(spec)} (complete cases). A second analysis counted "
            "those without such a result as not reaching the threshold."
        )
    sentences.append(f"Proportions have Wilson's {100 * spec.confidence_level:g}% confidence intervals (CIs).")
    if result.differences["difference"].notna().any():
        reference = words.arm_name(result, result.patients.arms[0])
        several = len(result.differences) > 1
        others = "Each of the other arms" if several else capital(words.arm_name(result, result.patients.arms[1]))
        sentences += [
            f"{others} was compared with {reference}, without adjusting the proportions for baseline.",
            f"Differences in proportions have Newcombe's intervals {cite(NEWCOMBE)}, and risk ratios have intervals "
            f"computed on the log scale{', with no adjustment for the number of comparisons' if several else ''}.",
            "The number needed to treat is the reciprocal of the difference.",
        ]
    return " ".join(sentences)


def _categories(result: TrialResult, cite: Citations, *, is_alone: bool) -> str:
    if (classes := result.classes) is None:
        return ""
    spec = result.spec
    scale = Scale.of(classes.baseline_sd)
    patients = "the patients with both scores"
    if is_alone:
        baseline = f"baseline mean {scale(classes.baseline_mean)}, SD {scale(classes.baseline_sd)}"
        patients = f"the {classes.counts.to_numpy().sum():,} patients with both scores ({baseline})"
    cutoff = "two SDs from their baseline mean, towards health (criterion a)"
    if spec.healthy:
        mean, sd = map(in_full, spec.healthy)
        cutoff = (
            f"between their baseline mean and the mean of a healthy group (mean {mean}, SD {sd}), at the point with "
            "the same distance in SDs from both (criterion c)"
        )
    return (
        f"Clinical significance followed Jacobson and Truax {cite(JACOBSON_TRUAX)}. A change was "
        f"reliable beyond {RELIABLE_INDEX} standard errors of the difference, from a score reliability of "
        f"{plain(spec.score_reliability)} and the baseline SD of {patients}. The cutoff lay {cutoff}. {words.RECOVERY}"
    )
