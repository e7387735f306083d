"""Which columns hold which test, going by their names. Columns are never paired by their order."""

from collections.abc import Sequence

from mic_core.patients.suggest import split_visit, visit_pairs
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


def retests_among(columns: Sequence[str]) -> dict[str, list[str]]:
    """The columns of each visit after the first, in order of time, by the part of their names that tells the visit."""
    baselines = {_stem(first): first for first, _ in visit_pairs(columns)}
    later = [name for name in columns if baselines.get(_stem(name), name) != name and split_visit(name)[1] is not None]
    retests: dict[str, list[str]] = {}
    for name in sorted(later, key=lambda name: split_visit(name)[1] or 0):
        retests.setdefault(name_key(name).replace(_stem(name), "", 1), []).append(name)
    has_choice = len(later) > len({_stem(name) for name in later})
    return retests if has_choice else {}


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
