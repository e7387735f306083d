"""Tell the rows that summarise other rows from people, by their numbers and in any language.

`_is_proven` holds the rules that leave a row out, and `_is_doubtful` those that ask about it. Other rows are people.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from mic_core.tables.grid import Column
from mic_core.tables.row_labels import FITS, ODD, Labels
from mic_core.tables.row_numbers import NumberColumn, marked_by_decimals, number_columns, repeated_statistic
from mic_core.types import Array

TAIL_ROWS = 15
"""Summaries are looked for in this many last rows, and wherever a label or decimals set a row apart."""

_FEWEST_PEOPLE = 8
"""With fewer, it takes no great coincidence for a person to look like a summary."""
_MOST_IN_VAIN = 30
"""If this many rows in turn are set apart and prove to be people, that is just how the file is written."""
_SUMMARY_WORDS = (
    *("mean", "average", "sd", "standard deviation", "sum", "total", "n", "count", "median"),
    *("min", "minimum", "max", "maximum", "range", "overall", "pooled", "all"),
)


def is_summary_label(label: object) -> bool:
    """Whether the label is an English word for a summary. That can raise a question, but never leaves a row out."""
    return str(label).casefold().rstrip(".:") in _SUMMARY_WORDS


@dataclass(frozen=True)
class _Row:
    """What the file shows about one row."""

    position: int
    statistic: str | None
    """The statistic of other rows that every number in this row repeats."""
    rare_numbers: int
    """How many of its numbers hardly any other row has."""
    impossible_numbers: int
    """How many have more decimals than any person's, or lie far outside their range."""
    odd_label: bool
    summary_label: bool
    set_off: bool
    """Whether it stands below the only empty row, or has a label but lacks a number that every person has."""
    has_text: bool
    """Whether it has text beside its label, such as a person's arm, or which way is better on a test."""
    at_end: bool

    @property
    def repeats_closely(self) -> bool:
        """Whether it repeats a statistic in numbers that a person would seldom have."""
        return self.statistic is not None and self.rare_numbers >= 2

    @property
    def stands_out(self) -> bool:
        """Whether it stays suspect although a mean seems to include it. A minimum and a maximum can cancel out."""
        return self.odd_label or self.summary_label or self.statistic in ("minimum", "maximum")


def _is_proven(row: _Row, block: list[_Row]) -> bool:
    """Whether the row proves itself a summary. `block` holds it and the suspect rows next to it."""
    if not row.odd_label:
        # In the middle of a table, such a row of means may be a person whose gaps were filled in.
        ends_the_table = row.at_end and row.position >= _FEWEST_PEOPLE
        return ends_the_table and row.repeats_closely and row.impossible_numbers > 0
    if row.statistic and row.impossible_numbers:
        return True
    labelled_statistics = {other.statistic for other in block if other.odd_label and other.repeats_closely}
    return row.repeats_closely and len(labelled_statistics) > 1


def _is_doubtful(row: _Row, block: list[_Row]) -> bool:
    """Whether the row may be a summary."""
    if row.statistic is None:
        return _looks_outdated(row)
    after_many_people = row.position >= _FEWEST_PEOPLE
    if row.summary_label or (row.odd_label and (row.at_end or row.repeats_closely)):
        return True
    if row.impossible_numbers:
        return after_many_people
    return row.at_end and after_many_people and (row.repeats_closely or _stands_with_a_mean(row, block))


def _stands_with_a_mean(row: _Row, block: list[_Row]) -> bool:
    """Whether it is among adjacent rows that repeat a mean and another statistic. A person between them parts them."""
    runs = _blocks([other for other in block if other.statistic or _looks_outdated(other)])
    (own,) = (run for run in runs if row in run)
    statistics = {other.statistic for other in own if other.statistic and other.rare_numbers}
    return "mean" in statistics and len(statistics) > 1


def _looks_outdated(row: _Row) -> bool:
    """Whether a row that repeats no statistic is still unlike any person, as a mean of fewer rows would be."""
    if row.odd_label and row.set_off and row.at_end:
        return True
    if row.has_text and not row.odd_label:
        # In a table of norms each row has a scale of its own, and a test may be called "Total".
        return False
    if row.odd_label or row.summary_label:
        return row.impossible_numbers > 0
    return row.impossible_numbers >= 2 and row.at_end and row.position >= _FEWEST_PEOPLE


def find_summaries(
    columns: list[Column], labels: Labels, decimal: str | None, *, search_end: bool
) -> tuple[dict[int, str], dict[int, str | None]]:
    """The positions of the proven summaries and of the doubtful rows, each with the statistic that it repeats."""
    summaries: dict[int, str] = {}
    doubtful: dict[int, str | None] = {}
    for block in _blocks(_suspect_rows(columns, labels, decimal, search_end)):
        proven = [row.position for row in block if _is_proven(row, block)]
        for row in block:
            below_a_summary = bool(proven) and row.at_end and row.position > proven[0]
            goes_with_a_summary = below_a_summary or (bool(proven) and row.odd_label)
            if row.statistic and (row.position in proven or goes_with_a_summary):
                summaries[row.position] = row.statistic
            elif below_a_summary or _is_doubtful(row, block) or (proven and row.statistic):
                doubtful[row.position] = row.statistic
    return summaries, doubtful


def _blocks(rows: list[_Row]) -> list[list[_Row]]:
    """The runs of rows that follow one another in the file."""
    runs = groupby(enumerate(rows), key=lambda numbered: numbered[1].position - numbered[0])
    return [[row for _, row in run] for _, run in runs]


def _suspect_rows(columns: list[Column], labels: Labels, decimal: str | None, search_end: bool) -> list[_Row]:
    """From top to bottom, the rows that are set apart or among the last. One whose label fits is a person."""
    size = len(labels.verdict)
    may_be_summary = labels.verdict != FITS
    set_apart = (labels.verdict == ODD) | (marked_by_decimals(columns, decimal) & may_be_summary)
    at_end = np.logical_and.accumulate(may_be_summary[::-1])[::-1]
    at_end[: max(size - TAIL_ROWS, 1)] = False
    surely_people = ~set_apart
    surely_people[size // 2 :] &= ~at_end[size // 2 :]
    numbers = number_columns(columns, decimal, surely_people)

    rows: list[_Row] = []
    repeating, in_vain = np.zeros(size, bool), 0
    for position in np.flatnonzero(set_apart | at_end if search_end else set_apart & ~at_end).tolist():
        if in_vain >= _MOST_IN_VAIN and not at_end[position]:
            continue
        for summarised in _summarised_rows(position, set_apart, repeating):
            if statistic := repeated_statistic(numbers, position, summarised):
                break
        row = _describe(position, statistic, columns, numbers, labels, at_end=bool(at_end[position]))
        if statistic in ("mean", "sum") and (row.impossible_numbers or row.repeats_closely):
            # The rows that went into a mean or a sum are people, whatever they repeat by chance.
            repeating &= ~summarised
            rows = [one for one in rows if not summarised[one.position] or one.stands_out]
        rows.append(row)
        repeating[position] = statistic is not None
        in_vain = 0 if statistic else in_vain + 1
    return rows


def _summarised_rows(position: int, set_apart: Array, repeating: Array) -> list[Array]:
    """Masks of the rows that a summary in this position could be about."""
    above = np.arange(len(set_apart)) < position
    ordinary = ~set_apart & ~repeating
    choices = [above, above & ~repeating, above & ordinary]
    if set_apart[position]:
        groups = np.cumsum(~ordinary)
        last_group = groups[above & ordinary].max(initial=0)
        choices += [above & ordinary & (groups == last_group), ordinary]
    return list({rows.tobytes(): rows for rows in choices}.values())


def _describe(
    position: int,
    statistic: str | None,
    columns: list[Column],
    numbers: list[NumberColumn],
    labels: Labels,
    *,
    at_end: bool,
) -> _Row:
    label = labels.column.cell(position)
    scores = [column for column in numbers if column.source is not labels.column]
    lacks_a_number = any(column.is_complete and not column.has_number(position) for column in scores)
    not_texts = [labels.column, *(column.source for column in numbers)]
    texts = [column for column in columns if all(column is not other for other in not_texts)]
    return _Row(
        position=position,
        statistic=statistic,
        rare_numbers=sum(column.is_rare(position) for column in numbers),
        impossible_numbers=sum(column.is_impossible(position) for column in numbers),
        odd_label=bool(labels.verdict[position] == ODD),
        summary_label=bool(labels.worded[position]) and is_summary_label(label),
        set_off=bool(labels.apart[position]) or (label != "" and lacks_a_number),
        has_text=any(not column.cells.gap[column.codes[position]] for column in texts),
        at_end=at_end,
    )
