"""The section that compares subgroups, with its sentences and tables."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.mic.result import Difference, MicResult, Subgroups
from mic_core.patients.wording import labels_by_key
from mic_core.reports.blocks import Block, Chart, TableBlock, Text
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.forest import forest_plot, results_panel
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.summary import short_answer, short_sensitivity
from mic_core.reports.mic.tables import regression_table
from mic_core.reports.mic.terms import Terms, label_of
from mic_core.reports.names import column_name
from mic_core.reports.numbers import NOTHING, capital, count_of, fixed, percent, unquoted
from mic_core.reports.style import literal


def subgroup_names(result: MicResult, subgroups: Subgroups) -> dict[Any, str]:
    """By value. A bare code follows its column's name."""
    labels = labels_by_key(result.study.selection.table.value_labels.get(subgroups.by, {}))
    by = unquoted(column_name(result.study.selection.table, subgroups.by))
    names = {value: label_of(value, labels) for value in [*subgroups.results, *subgroups.failures]}
    return {value: f"{by} {name}" if len(name) < 3 else name for value, name in names.items()}


def verdict(difference: Difference) -> str:
    if np.isnan(difference.headline.low):
        return "cannot tell" if difference.in_doubt else "no interval"
    others = [*difference.sensitivity.values(), *filter(None, [difference.at_lowest_reliability])]
    with_intervals = [gap for gap in (difference.headline, *others) if not np.isnan(gap.low)]
    sides = {int(gap.low > 0) - int(gap.high < 0) for gap in with_intervals}
    if len(sides) > 1:
        return "depends on whether error in the anchor is allowed for"
    return "no" if sides == {0} else "yes"


def subgroup_sentences(result: MicResult, subgroups: Subgroups) -> list[str]:
    """Each subgroup is said to differ, or not to, only if it could be compared."""
    terms, names, sentences = Terms.of(result), subgroup_names(result, subgroups), []
    by_verdict: dict[str, list[str]] = {}
    for difference in subgroups.differences:
        by_verdict.setdefault(verdict(difference), []).append(quoted(names[difference.subgroup]))
    for found, members in by_verdict.items():
        reference = quoted(names[subgroups.differences[0].reference])
        subject = f"the {terms.mic} of {listed(members, most=11, last='or' if found == 'no' else 'and')}"
        sentence = {
            "yes": f"{subject} appears to differ from that of {reference}",
            "no": f"the data do not show that {subject} differs from that of {reference}",
            "cannot tell": f"{subject} could not be compared with that of {reference}, since at least one gave none",
            "no interval": f"{subject} could not be compared with that of {reference}, for want of an interval",
        }.get(found, f"whether {subject} differs from that of {reference} {found}")
        sentences.append(f"{capital(sentence)}.")
    if len(by_verdict.get("yes", []) + by_verdict.get("no", [])) > 1:
        sentences.append("No correction is made for several comparisons.")
    if subgroups.failures:
        failed = listed((quoted(names[value]) for value in subgroups.failures), most=12, last="or")
        sentences.append(f"No {terms.mic} could be estimated for {failed}.")
    if subgroups.without_subgroup:
        sentences.append(f"{count_of(subgroups.without_subgroup, 'patient was', 'patients were')} in no subgroup.")
    return sentences or ["The subgroups could not be compared."]


def subgroups_block(result: MicResult, subgroups: Subgroups) -> TableBlock | None:
    """A row for each subgroup that has a result, with its difference from the reference."""
    terms, names = Terms.of(result), subgroup_names(result, subgroups)
    gaps = {gap.subgroup: terms.scale.with_interval(gap.headline) for gap in subgroups.differences}
    gaps |= {gap.reference: "Reference" for gap in subgroups.differences}
    rows = [
        {
            "Subgroup": quoted(names[value]),
            "n": f"{part.n:,}",
            terms.groups[0]: percent(part.proportion),
            "Correlation": fixed(part.anchor_correlation.estimate),
            "Primary estimate": short_answer(part, terms.scale) + _other_method(result, part),
            "Sensitivity analysis": short_sensitivity(part, terms.scale),
            "Difference in the primary estimate": gaps.get(value, NOTHING),
        }
        for value, part in subgroups.results.items()
    ]
    caption = f"Each subgroup, in {terms.measure}, with {terms.interval}s."
    return TableBlock(caption, pd.DataFrame(rows), "Subgroups") if rows else None


def _other_method(result: MicResult, part: MicResult) -> str:
    """Names a subgroup's method, if it cannot have that of the whole study."""
    is_other = part.has_mic and part.headline_method != result.headline_method
    return f", by {PRESENTATION[part.headline_method].by}" if is_other else ""


def differences_block(result: MicResult, subgroups: Subgroups) -> TableBlock:
    """Each difference from the reference, by the primary method and by the sensitivity analysis."""
    shown, names = Terms.of(result).scale.with_interval, subgroup_names(result, subgroups)
    rows, values = [], []
    for difference in subgroups.differences:
        by_method = {difference.method: difference.headline} | difference.sensitivity
        row = {"Subgroup": quoted(names[difference.subgroup])}
        row |= {PRESENTATION[key].name: shown(gap) for key, gap in by_method.items()}
        if other := difference.at_lowest_reliability:
            row["With a noisy anchor"] = f"{shown(other)} at a reliability of {fixed(difference.lowest_reliability)}"
        rows.append(row | {"CI excludes 0": verdict(difference)})
        pair = {"subgroup": names[difference.subgroup], "minus": names[difference.reference]}
        by_method["predictive"] = difference.predictive
        values += [pair | {"method": key, **asdict(gap)} for key, gap in by_method.items()]
    reference = quoted(names[subgroups.differences[0].reference])
    caption = f"Differences from {reference}, with {Terms.of(result).interval}s."
    return TableBlock(caption, pd.DataFrame(rows).fillna(NOTHING), "Subgroup differences", pd.DataFrame(values))


def covariate_sentence(result: MicResult, subgroups: Subgroups, p: float) -> str:
    return (
        f"With {column_name(result.study.selection.table, subgroups.by)} as a covariate of the predictive model, "
        f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'} for all subgroup terms together. That test also reflects "
        f"unequal proportions, so it is no test of whether the {Terms.of(result).mic}s differ."
    )


def subgroup_findings(result: MicResult, subgroups: Subgroups) -> list[Explanation]:
    """The serious ones that the whole study does not share."""
    shared, names = {finding.title for finding in explain(result)}, subgroup_names(result, subgroups)
    return [
        replace(finding, title=f"{quoted(names[value])}: {finding.title}")
        for value, part in subgroups.results.items()
        for finding in explain(part)
        if finding.serious and finding.title not in shared
    ]


def subgroup_blocks(result: MicResult) -> Iterator[Block]:
    """A row for each subgroup in every table, so that twelve fit on a page."""
    if (subgroups := result.subgroups) is None:
        return
    terms, names = Terms.of(result), subgroup_names(result, subgroups)
    if parts := [(literal(names[value]), part) for value, part in subgroups.results.items()]:
        figure = forest_plot(f"The {terms.mic} by subgroup", [results_panel(parts)])
        yield Chart("by-subgroup", "The diamond is each subgroup's primary estimate.", figure, wide=True)
    yield from filter(None, [subgroups_block(result, subgroups)])
    if subgroups.differences:
        yield differences_block(result, subgroups)
    yield from (Text(note.text, "point", f"{note.title}.") for note in subgroup_findings(result, subgroups))
    if regression := subgroups.regression:
        reference = names[subgroups.differences[0].reference]
        others = [names[difference.subgroup] for difference in subgroups.differences]
        yield Text(covariate_sentence(result, subgroups, regression.p_value))
        values = regression.coefficients.rename_axis(["subgroup", "term"]).reset_index()
        values["subgroup"] = values["subgroup"].map(
            dict(enumerate([reference, *(f"{o} minus {reference}" for o in others)]))
        )
        caption = f"The logistic regression with subgroups, against {quoted(reference)}, with {terms.interval}s."
        yield TableBlock(caption, regression_table(regression, list(map(quoted, others))), "Covariate model", values)
