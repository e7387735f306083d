"""The section that compares subgroups, with its sentences and tables."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.mic.headline import LITERATURE
from mic_core.mic.result import Difference, MicResult, Subgroups
from mic_core.patients.wording import labels_by_key
from mic_core.reports.blocks import Block, Chart, TableBlock, Text
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.forest import forest_plot, results_panel
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.summary import short_answer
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
    sides = {
        int(e.low > 0) - int(e.high < 0)
        for e in (difference.headline, difference.at_lowest_reliability or difference.headline)
    }
    return "depends on the anchor's reliability" if len(sides) > 1 else "no" if sides == {0} else "yes"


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
            "cannot tell": f"{subject} could not be compared with that of {reference}, since at least one is in doubt",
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


def subgroup_table(result: MicResult, subgroups: Subgroups) -> pd.DataFrame:
    terms, names = Terms.of(result), subgroup_names(result, subgroups)
    rows = [
        (
            quoted(names[value]),
            f"{part.n:,}",
            percent(part.proportion),
            fixed(part.correlation),
            short_answer(part, terms.scale),
            PRESENTATION[part.headline_method].name,
            terms.scale.with_interval(part.estimates[LITERATURE]),
        )
        for value, part in subgroups.results.items()
    ]
    columns = [
        "Subgroup",
        "Patients",
        terms.groups[0],
        "Correlation",
        capital(terms.mic),
        "Method",
        PRESENTATION[LITERATURE].name,
    ]
    return pd.DataFrame(rows, columns=columns)


def differences_table(result: MicResult, subgroups: Subgroups) -> pd.DataFrame:
    shown, names, rows = Terms.of(result).scale.with_interval, subgroup_names(result, subgroups), []
    for difference in subgroups.differences:
        row = {
            "Subgroup": quoted(names[difference.subgroup]),
            f"Minus {quoted(names[difference.reference])}": shown(difference.headline),
        }
        row |= {"Method": PRESENTATION[difference.method].name, "CI excludes 0": verdict(difference)}
        if other := difference.at_lowest_reliability:
            row["With a noisy anchor"] = f"{shown(other)} at a reliability of {fixed(difference.lowest_reliability)}"
        rows.append(row)
    return pd.DataFrame(rows).fillna(NOTHING)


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
        yield TableBlock(f"Each subgroup, with {terms.interval}s.", subgroup_table(result, subgroups))
    if subgroups.differences:
        values = pd.DataFrame(
            {
                "subgroup": names[difference.subgroup],
                "minus": names[difference.reference],
                "method": method,
                **asdict(gap),
            }
            for difference in subgroups.differences
            for method, gap in ((difference.method, difference.headline), ("predictive", difference.predictive))
        )
        caption = f"Differences from the reference, with {terms.interval}s."
        yield TableBlock(caption, differences_table(result, subgroups), "Subgroup differences", values)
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
