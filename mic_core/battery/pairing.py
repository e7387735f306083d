"""Which columns hold which test, going by their names. Columns are never paired by their order."""

from collections.abc import Sequence

from mic_core.patients.series import find_series
from mic_core.patients.visit_names import split_visit
from mic_core.tables.headings import name_key


def _stem(column: object) -> str:
    return name_key(split_visit(str(column))[0])


def name_of_test(column: str) -> str:
    """A column's name without a first or last part that names the visit: "memory" for "pre_memory"."""
    stem = _stem(column)
    parts = (part for size in range(1, len(column)) for part in (column[:size], column[-size:]))
    name = next((part for part in parts if stem and name_key(part) == stem), column)
    return f"{name})" if name.count("(") > name.count(")") else name


def names_of_tests(columns: Sequence[str]) -> list[str]:
    """Columns whose short names would be the same keep their whole names."""
    short = [name_of_test(column) for column in columns]
    return [name if short.count(name) == 1 else column for name, column in zip(short, columns, strict=True)]


def visit_pairs(columns: Sequence[str]) -> list[tuple[str, str]]:
    """The baseline and the last column of each test that has one likely baseline."""
    return [(test.baselines[0], test.follow_ups[-1]) for test in find_series(columns) if len(test.baselines) == 1]


def retests_among(columns: Sequence[str], *, has_baseline: bool = True) -> dict[str, list[str]]:
    """The columns of each visit that can be assessed, by the part of their names that tells the visit.

    Empty unless a test has several. With no baseline, "recall" can be assessed as well as "recall_2".
    """
    retests: dict[str, list[str]] = {}
    has_choice = False
    for test in find_series(columns):
        unnumbered = [name for name in test.baselines if name_key(name) == name_key(test.name)]
        visits = test.follow_ups if has_baseline else [*unnumbered, *test.follow_ups]
        has_choice = has_choice or len(visits) > 1
        for name in visits:
            retests.setdefault(name_key(name).replace(name_key(test.name), "", 1) or "first", []).append(name)
    return retests if has_choice else {}


def column_of_test(test: str, columns: Sequence[str], usable: Sequence[str]) -> str | None:
    """The `usable` retest of the test that has this name, or this column. `columns` are all those of the file."""
    for series in find_series(list(dict.fromkeys([*columns, test]))):
        if name_key(test) == name_key(series.name) or test in series.follow_ups:
            return next((name for name in reversed(series.follow_ups) if name in usable), None)
    return None


def columns_for_tests(tests: Sequence[str], columns: Sequence[str]) -> list[tuple[str, str] | None]:
    """Each test's baseline and retest columns. A test may be named after either column, or after what they share."""
    pairs = {_stem(pair[0]): pair for pair in visit_pairs(columns)}
    shared = {name_key(test) for test in tests}
    # "Trails 1" is a test of its own, and not the first visit of "Trails", if another test would claim those columns.
    stems = [_stem(test) for test in tests]
    return [
        pairs.get(name_key(test)) or (pairs.get(stem) if stems.count(stem) == 1 and stem not in shared else None)
        for test, stem in zip(tests, stems, strict=True)
    ]
