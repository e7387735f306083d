"""How a long file became a row per patient, for the Methods."""

from collections.abc import Iterator

from mic_core.errors import listed, quoted
from mic_core.specs.base import Spec
from mic_core.tables.columns import as_list
from mic_core.tables.filters import describe_wanted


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
