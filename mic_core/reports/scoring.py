"""How a long file became a row per patient, for the Methods."""

from collections.abc import Iterator

from mic_core.errors import listed, plain, quoted
from mic_core.patients.filters import describe_wanted
from mic_core.reports.numbers import percent
from mic_core.specs.base import Spec
from mic_core.tables.columns import as_list
from mic_core.version import __version__

SOFTWARE = f"We used MIC Dashboard {__version__}."
_MOST_NAMED = 200


def reshaping_sentences(spec: Spec) -> Iterator[str]:
    """Nothing, if the file had a row per patient."""
    if not (long := spec.reshaping):
        return
    for name, values in (long.get("where") or {}).items():
        yield f"Only rows with {describe_wanted(values)} in {quoted(name)} were used."
    if long.get("measure") is not None:
        yield f"Each measure in {quoted(long['measure'])} was read from {quoted(long['value'])}."
    first, second = (listed(map(quoted, as_list(long[key])), last="or") for key in ("baseline", "follow_up"))
    yield f"In {quoted(long['visit'])}, baseline was {first} and follow-up was {second}."


def scoring_sentences(spec: Spec) -> Iterator[str]:
    """How the score and its change were made from the file's columns."""
    yield from reshaping_sentences(spec)
    if len(ids := spec.patient_id or as_list(spec.reshaping.get("id", ()))) > 1:
        yield f"{_named(ids)} together named a patient."
    if spec.repeated_ids:
        kept = "only its first row" if spec.repeated_ids == "first" else "every row"
        yield f"Where an id was repeated, {kept} was used."
    if spec.change is not None:
        held = (
            "baseline minus follow-up, so its sign was reversed" if spec.change_reversed else "follow-up minus baseline"
        )
        yield f"Change was read from {quoted(spec.change)}, which holds {held}."
    elif spec.has_items:
        yield from _items(spec)
    elif spec.is_state:
        yield f"The score was {quoted(spec.score[0])}."
    else:
        yield f"Change was {quoted(spec.follow_up[0])} minus {quoted(spec.baseline[0])}."
    if spec.scale:
        what = "Each item" if spec.has_items else "The score"
        yield f"{what} can run from {plain(spec.scale[0])} to {plain(spec.scale[1])}."
    if spec.change_as == "percent":
        yield "Change was taken as a percentage of baseline, for patients with a baseline above 0."
    if spec.points:
        points = (f"{plain(number)} for {quoted(words)}" for words, number in spec.points.items())
        yield f"Answers in words scored {listed(points, most=30)}."
    columns_by_codes: dict[str, list[str]] = {}
    for name, codes in spec.missing.items():
        if name in spec.columns and (shown := listed(map(quoted, codes))):
            columns_by_codes.setdefault(shown, []).append(name)
    for shown, columns in columns_by_codes.items():
        where = "every item" if spec.has_items and len(columns) == len(spec.columns) else _named(columns)
        yield f"In {where}, {shown} counted as missing."
    yield f"{'Higher' if spec.higher_is_better else 'Lower'} scores are better."


def _items(spec: Spec) -> Iterator[str]:
    needed = "all" if spec.prorate is None else f"at least {percent(spec.prorate)}"
    yield (
        f"The score was the {spec.combine} of {len(spec.baseline or spec.score)} items, if {needed} were answered"
        f"{'' if spec.prorate is None else ', with gaps prorated'}."
    )
    if spec.is_state:
        yield f"They were {_named(spec.score)}."
    else:
        yield f"At baseline they were {_named(spec.baseline)}. At follow-up they were {_named(spec.follow_up)}."
    if spec.reverse:
        yield f"We reversed {_named(spec.reverse)}{'' if spec.is_state else ' at both visits'}."
    if not spec.is_state:
        yield "Change was follow-up minus baseline."


def _named(columns: object) -> str:
    return listed(map(quoted, as_list(columns)), most=_MOST_NAMED)
