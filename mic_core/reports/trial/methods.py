"""The Methods text of a count of responders."""

from collections.abc import Sequence

from mic_core.errors import listed, plain, quoted
from mic_core.reports.numbers import in_full
from mic_core.reports.references import JACOBSON_TRUAX, NEWCOMBE, Citations
from mic_core.reports.scoring import SOFTWARE, scoring_sentences
from mic_core.reports.trial import sentences as words
from mic_core.trial.jacobson import RELIABLE_INDEX
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name


def methods(results: Sequence[TrialResult], cite: Citations) -> list[str]:
    """Paragraphs for a paper, on one follow-up visit or several."""
    result, spec = results[0], results[0].spec
    scoring = [*scoring_sentences(spec), words.rule_in_full(spec), words.steps_note(result), words.left_out(result)]
    if len(results) > 1:
        visits = listed((quoted(visit_name(one.spec)) for one in results), most=len(results))
        scoring.append(
            f"The same was done at each of {visits}. Each visit was analysed alone, in the patients with a result at "
            "it, with no model of repeated measures and no adjustment for the number of visits."
        )
    paragraphs = [" ".join(filter(None, scoring)), _analysis(result, cite, is_alone=len(results) == 1), _means(result)]
    return [*paragraphs, f"{_categories(result, cite, is_alone=len(results) == 1)} {SOFTWARE}".strip()]


def _means(result: TrialResult) -> str:
    spec = result.spec
    if len(result.arms) == 1:
        return ""
    model = "the follow-up score on the baseline score and the arm" if spec.baseline else "the score on the arm"
    text = f"Means were compared by a least-squares regression of {model}, with all arms in one model and t intervals."
    if spec.between_groups is not None:
        text += f" A difference of {in_full(spec.between_groups)} {words.unit(spec)} counted as important."
    return text


def _analysis(result: TrialResult, cite: Citations, *, is_alone: bool) -> str:
    spec = result.spec
    count = f"{result.n:,} of {result.dropouts['patients'].sum():,} " if is_alone else ""
    text = (
        f"The main analysis used the {count}patients with a result. A "
        "second counted the others as not reaching the threshold. Shares have Wilson "
        f"{words.interval_name(spec)}s."
    )
    if not spec.is_state:
        text += " Patients who changed by less than the threshold in either direction counted as stable."
    if result.differences["difference"].notna().any():
        many = " They are not adjusted for the number of comparisons." if len(result.differences) > 1 else ""
        text += (
            f" Each other arm of {quoted(spec.arm)} was compared with {words.arm_name(result, result.patients.arms[0])}"
            ", without adjusting the shares for baseline. Their differences have Newcombe's intervals "
            f"{cite(NEWCOMBE)}, "
            f"and their ratios have intervals on the log scale.{many} The number needed to treat is 1 over the "
            "difference. In the plot "
            "of every threshold, each interval holds for its own threshold, and not for the whole curve."
        )
    return text


def _categories(result: TrialResult, cite: Citations, *, is_alone: bool) -> str:
    if (classes := result.classes) is None:
        return ""
    spec = result.spec
    count = f"{classes.counts.to_numpy().sum():,} " if is_alone else ""
    cutoff = "two SDs from the patients' baseline mean towards health (criterion a)"
    if spec.healthy:
        mean, sd = map(in_full, spec.healthy)
        cutoff = f"the weighted midpoint between the patients and a healthy mean of {mean}, SD {sd} (criterion c)"
    return (
        f"Clinical significance followed Jacobson and Truax {cite(JACOBSON_TRUAX)}. A change was "
        f"reliable beyond {RELIABLE_INDEX} standard errors, from a score reliability of "
        f"{plain(spec.score_reliability)} and the baseline SD of the {count}patients with "
        f"both scores. The cutoff was {cutoff}."
    )
