"""Why an id has several rows at one visit: the ids start again at each site, or each measure has a row."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.patients.filters import varies_within
from mic_core.patients.ids import columns_that_part_rows, is_site_name, names_a_measure, number_patients, sites_remedy
from mic_core.patients.numbers import mostly_numbers
from mic_core.patients.visit_names import words_of
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import category_column
from mic_core.tables.questions import Clash
from mic_core.types import Array

_VALUE_WORDS = r"\b(aval|value|score|result)\b|stresn"
_MOST_VALUE_COLUMNS = 3


def check_one_row_per_visit(rows: pd.DataFrame, choices: Reshaping) -> None:
    """Ask what a column means, if it tells apart the `rows` of one id, visit and measure, and they disagree."""
    keys = [name for name in choices.key_columns if name != choices.value]
    occasions = number_patients(rows[keys])
    parting = columns_that_part_rows(rows, occasions, but_not=choices.key_columns)
    if not parting:
        return
    column = parting[0]
    others = [name for name in rows.columns.drop_duplicates(keep=False) if name not in (*keys, *parting)]
    # Rows that fill different columns, as REDCap's forms do, are simply joined.
    disagreeing = [name for name in others if _disagree(rows[name], occasions)]
    values = _value_columns(rows, disagreeing) if choices.measure is None else []
    # To keep the first of several measures would give one score the name of all.
    may_be_measures = (
        bool(values)
        and np.median(np.bincount(occasions[occasions >= 0])) >= 2
        and not is_site_name(column)
        and (names_a_measure(column) or not mostly_numbers(rows[column]))
    )
    if not disagreeing or (choices.repeated_visits is not None and not may_be_measures):
        return

    sites = [sites_remedy(column, {"reshaping": {"id": [column, *choices.id_columns]}})]
    measures = list(_measure_remedies(column, values))
    remedies = [*measures, *sites] if names_a_measure(column) else [*sites, *measures]
    if not may_be_measures:
        remedies += Clash("").question().remedies
    held = listed(map(quoted, category_column(rows, column).values), most=4)
    causes = "The ids may start again at each of these, so that one id stands for several patients."
    if measures:
        causes += " Or each may be another measure of one patient."
    raise InputError(
        f"One id has several rows at one visit, which differ in {quoted(column)}: {held}. {causes} Say what the "
        "rows are.",
        hint=f"id={[column, *choices.id_columns]}, or measure= and value=, or where=, in to_wide",
        remedies=remedies,
    )


def _disagree(column: pd.Series, occasions: Array) -> bool:
    codes, _ = pd.factorize(column)
    return varies_within(codes[codes >= 0], occasions[codes >= 0])


def _value_columns(rows: pd.DataFrame, names: list[str]) -> list[str]:
    """The columns that may hold each measure's value."""
    numeric = [name for name in names if mostly_numbers(rows[name])]
    named = [name for name in numeric if re.search(_VALUE_WORDS, words_of(name))]
    return (named or numeric)[:_MOST_VALUE_COLUMNS]


def _measure_remedies(measure: str, values: list[str]) -> Iterator[Remedy]:
    for value in values:
        yield Remedy(
            f"{quoted(measure)} names the measure in {quoted(value)}",
            "Each measure is a score or a question of its own.",
            {"reshaping": {"measure": measure, "value": value}},
        )
