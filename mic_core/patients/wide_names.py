"""The names of a reshaped table's columns, such as "pain (Week 12)", and what they tell about the long file."""

import pandas as pd

from mic_core.errors import plain
from mic_core.patients.visit_names import measure_name, names_the_baseline, split_visit

RESHAPED_VISITS = "reshaped_visits"
"""The entry of a reshaped frame's `attrs` that names its visits. The baseline is absent if it is in a column."""


def wide_name(column: object, visit: object) -> str:
    """What a long file's column is called at one visit."""
    return f"{column} ({plain(visit)})"


def visits_of(frame: pd.DataFrame) -> list[str]:
    """The visits that the table was reshaped to, with the follow-up last. Empty if it was not reshaped."""
    return frame.attrs.get(RESHAPED_VISITS, [])


def follow_up_columns(frame: pd.DataFrame) -> dict[str, str]:
    """A reshaped table's columns at follow-up, each with its name in the long file."""
    ending = wide_name("", visits_of(frame)[-1])
    return {name: name.removesuffix(ending) for name in map(str, frame.columns) if name.endswith(ending)}


def paired_columns(frame: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """By its name in the long file: each column that a reshaped table has at baseline and at follow-up."""
    visits, later = visits_of(frame), follow_up_columns(frame)
    if len(visits) == 2:
        pairs = {source: (wide_name(source, visits[0]), name) for name, source in later.items()}
        return {source: pair for source, pair in pairs.items() if pair[0] in frame.columns}
    # The baseline is in a column, as "pain_baseline" is for "pain".
    baselines: dict[str, list[str]] = {}
    for name in frame.columns:
        if name not in later and names_the_baseline(name):
            baselines.setdefault(split_visit(name)[0], []).append(name)
    partners = {name: baselines.get(measure_name(source), []) for name, source in later.items()}
    return {
        later[name]: (found[0], name) for name, found in partners.items() if len(found) == 1 and found[0] != later[name]
    }
