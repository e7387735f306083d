"""The section that compares subgroups."""

from collections.abc import Iterator
from dataclasses import asdict

import pandas as pd

from mic_core.charts.forest import forest_plot
from mic_core.charts.style import literal
from mic_core.documents.blocks import Block, Chart, Grid, Text
from mic_core.errors import quoted
from mic_core.mic.result import MicResult
from mic_core.words import mic_subgroups as words
from mic_core.words.mic_tables import regression_table
from mic_core.words.terms import Terms


def subgroup_blocks(result: MicResult) -> Iterator[Block]:
    """A row for each subgroup in every table, so that twelve fit on a page."""
    if (subgroups := result.subgroups) is None:
        return
    terms, names = Terms.of(result), words.subgroup_names(result, subgroups)
    yield from map(Text, words.subgroup_sentences(result, subgroups))
    if parts := [(literal(names[value]), part) for value, part in subgroups.results.items()]:
        figure = forest_plot(f"The {terms.mic} by subgroup", [("", parts)])
        yield Chart("by-subgroup", "The diamond is each subgroup's headline.", figure, wide=True)
        yield Grid(f"Each subgroup, with {terms.interval}s.", words.subgroup_table(result, subgroups))
    if subgroups.differences:
        values = pd.DataFrame(
            {"subgroup": names[found.subgroup], "minus": names[found.reference], "method": method, **asdict(gap)}
            for found in subgroups.differences
            for method, gap in ((found.method, found.headline), ("predictive", found.predictive))
        )
        caption = f"Differences from the reference, with {terms.interval}s."
        yield Grid(caption, words.differences_table(result, subgroups), "Subgroup differences", values)
    yield from (Text(found.text, "point", f"{found.title}.") for found in words.subgroup_findings(result, subgroups))
    if regression := subgroups.regression:
        reference, others = (
            names[subgroups.differences[0].reference],
            [names[d.subgroup] for d in subgroups.differences],
        )
        yield Text(words.covariate_sentence(result, subgroups, regression.p_value))
        values = regression.coefficients.rename_axis(["subgroup", "term"]).reset_index()
        values["subgroup"] = values["subgroup"].map(
            dict(enumerate([reference, *(f"{o} minus {reference}" for o in others)]))
        )
        caption = f"The logistic regression with subgroups, against {quoted(reference)}, with {terms.interval}s."
        yield Grid(caption, regression_table(regression, list(map(quoted, others))), "Covariate model", values)
