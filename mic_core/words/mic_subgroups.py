"""Subgroups in sentences and tables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.mic.answers import labels_by_key
from mic_core.mic.headline import LITERATURE
from mic_core.mic.result import Difference, MicResult, Subgroups
from mic_core.words.findings import Explanation, explain
from mic_core.words.methods import PRESENTATION
from mic_core.words.mic_summary import short_answer
from mic_core.words.numbers import NOTHING, count_of, fixed, percent
from mic_core.words.terms import Terms, label_of


def subgroup_names(result: MicResult, subgroups: Subgroups) -> dict[Any, str]:
    """By value. A bare code follows its column's name."""
    labels = labels_by_key(result.study.selection.table.value_labels.get(subgroups.by, {}))
    names = {value: label_of(value, labels) for value in [*subgroups.results, *subgroups.failures]}
    return {value: f"{subgroups.by} {name}" if len(name) < 3 else name for value, name in names.items()}


def verdict(found: Difference) -> str:
    if np.isnan(found.headline.low):
        return "no interval"
    sides = {int(e.low > 0) - int(e.high < 0) for e in (found.headline, found.at_lowest_reliability or found.headline)}
    return "depends on the anchor's reliability" if len(sides) > 1 else "no" if sides == {0} else "yes"


def subgroup_sentences(result: MicResult, subgroups: Subgroups) -> list[str]:
    terms, names, sentences = Terms.of(result), subgroup_names(result, subgroups), []
    if subgroups.differences:
        reference = quoted(names[subgroups.differences[0].reference])
        differing = [quoted(names[found.subgroup]) for found in subgroups.differences if verdict(found) == "yes"]
        sentences.append(
            f"The {terms.mic} of {listed(differing, most=11)} appears to differ from that of {reference}."
            if differing
            else f"The data do not show that any subgroup's {terms.mic} differs from that of {reference}."
        )
        sentences[0] += " No correction is made for several comparisons." * (len(subgroups.differences) > 1)
    sentences += [f"No result for {quoted(names[value])}. {why}" for value, why in subgroups.failures.items()]
    if subgroups.without_subgroup:
        sentences.append(
            f"In no subgroup, for a gap or a left-out value in {quoted(subgroups.by)}: "
            f"{count_of(subgroups.without_subgroup, 'patient')}."
        )
    return sentences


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
    columns = ["Subgroup", "Patients", terms.groups[0], "Correlation", "Headline", "By", PRESENTATION[LITERATURE].name]
    return pd.DataFrame(rows, columns=columns)


def differences_table(result: MicResult, subgroups: Subgroups) -> pd.DataFrame:
    shown, names, rows = Terms.of(result).scale.with_interval, subgroup_names(result, subgroups), []
    for found in subgroups.differences:
        row = {
            "Subgroup": quoted(names[found.subgroup]),
            f"Minus {quoted(names[found.reference])}": shown(found.headline),
        }
        row |= {"By": PRESENTATION[found.method].name, "Interval excludes 0": verdict(found)}
        if other := found.at_lowest_reliability:
            row["With a noisy anchor"] = f"{shown(other)} at a reliability of {fixed(found.lowest_reliability)}"
        rows.append(row)
    return pd.DataFrame(rows).fillna(NOTHING)


def covariate_sentence(result: MicResult, subgroups: Subgroups, p: float) -> str:
    return (
        f"With {quoted(subgroups.by)} as a covariate of the predictive model, "
        f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'} for all subgroup terms together. That test also reflects "
        f"unequal proportions, so judge the {Terms.of(result).mic}s by the differences above."
    )


def subgroup_findings(result: MicResult, subgroups: Subgroups) -> list[Explanation]:
    """The serious ones that the whole study does not share."""
    shared, names = {found.title for found in explain(result)}, subgroup_names(result, subgroups)
    return [
        replace(found, title=f"{quoted(names[value])}: {found.title}")
        for value, part in subgroups.results.items()
        for found in explain(part)
        if found.serious and found.title not in shared
    ]
