"""What a report calls the columns and their codes: the user's names, or the file's labels, or else themselves."""

from typing import Any

from mic_core.errors import listed, plain, quoted
from mic_core.patients.wide_names import visits_of
from mic_core.patients.wording import labels_by_key
from mic_core.tables.columns import as_list, category_keys
from mic_core.tables.table import Table
from mic_core.types import Codes


def column_name(table: Table, column: str) -> str:
    """In quotation marks. A column of a reshaped file goes without its visit."""
    name = table.variable_labels.get(column)
    if name is None:
        name = column
        for visit in visits_of(table.frame):
            name = str(name).removesuffix(f" ({visit})")
    return quoted(name)


def value_label(table: Table, column: str, value: Any) -> str:
    """Without quotation marks. None stands for an empty cell."""
    if value is None:
        return "empty"
    return labels_by_key(table.value_labels.get(column, {})).get(category_keys([value])[0], plain(value))


def describe_filter(table: Table, where: Codes) -> str:
    """Such as "“Sex” is “Female”"."""
    parts = []
    for column, values in where.items():
        labels = (quoted(value_label(table, column, value)) for value in as_list(values))
        parts.append(f"{column_name(table, column)} is {listed(labels, most=12, last='or')}")
    return " and ".join(parts)
