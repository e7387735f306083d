"""How the score was made from a file: sentences for the Methods, and the file's own column names for the record."""

from collections.abc import Iterator

from mic_core.errors import listed, plain, quoted
from mic_core.patients.filters import describe_wanted
from mic_core.reports.numbers import count_of, in_full, percent
from mic_core.specs.base import Spec
from mic_core.tables.columns import as_list
from mic_core.version import __version__

SOFTWARE = f"We used MIC Dashboard {__version__}."
_MOST_NAMED = 200


def scoring_sentences(spec: Spec) -> Iterator[str]:
    """How the score and its change were made, in words that need no knowledge of the file."""
    for name, values in (spec.reshaping.get("where") or {}).items():
        yield f"Only records with {describe_wanted(values)} in {quoted(name)} were used."
    if spec.repeated_ids:
        kept = "only the first" if spec.repeated_ids == "first" else "each"
        yield f"Where a patient had several records, {kept} was used."
    if spec.has_items:
        yield from _items(spec)
    runs = f" can run from {in_full(spec.scale[0])} to {in_full(spec.scale[1])}" if spec.scale else ""
    better = f"{'higher' if spec.higher_is_better else 'lower'} scores are better"
    if runs:
        yield f"{'Each item' if spec.has_items else 'The score'}{runs}, and {better}."
    else:
        yield f"{better.capitalize()}."
    if spec.change_as == "percent":
        yield "Change was follow-up minus baseline, as a percentage of baseline, for patients with a baseline above 0."
    elif not spec.is_state:
        yield "Change was follow-up minus baseline."


def _items(spec: Spec) -> Iterator[str]:
    needed = "all" if spec.prorate is None else f"at least {percent(spec.prorate)}"
    prorated = "" if spec.prorate is None else ", with gaps prorated"
    count = len(spec.baseline or spec.score)
    yield f"The score was the {spec.combine} of {count_of(count, 'item')}, if {needed} were answered{prorated}."
    if spec.reverse:
        places = {spec.columns.index(name) % count for name in spec.reverse}
        yield f"We reversed {count_of(len(places), 'reverse-keyed item')}."


def scoring_record(spec: Spec) -> list[tuple[str, str]]:
    """Rows for the table of what a result was made from, with the file's own names."""
    rows = []
    if long := spec.reshaping:
        rows += [("Visit column", quoted(long["visit"])), ("Visits", _named(spec.visits))]
        if long.get("measure") is not None:
            rows.append(("Measures", f"Named in {quoted(long['measure'])}, with values in {quoted(long['value'])}"))
    columns = {
        "Patient id": spec.patient_id or as_list(spec.reshaping.get("id", ())),
        "Baseline": spec.baseline,
        "Follow-up": spec.follow_up,
        "Score": spec.score,
        "Baseline minus follow-up" if spec.change_reversed else "Change": [] if spec.change is None else [spec.change],
        "Reversed items": spec.reverse,
    }
    rows += [(role, _named(names)) for role, names in columns.items() if names]
    if spec.points:
        points = (f"{plain(number)} for {quoted(words)}" for words, number in spec.points.items())
        rows.append(("Points", listed(points, most=30)))
    columns_by_codes: dict[str, list[str]] = {}
    for name, codes in spec.missing.items():
        if shown := listed(map(quoted, codes)):
            columns_by_codes.setdefault(shown, []).append(name)
    return rows + [("Taken as missing", f"{codes} in {_named(names)}") for codes, names in columns_by_codes.items()]


def _named(columns: object) -> str:
    return listed(map(quoted, as_list(columns)), most=_MOST_NAMED)
