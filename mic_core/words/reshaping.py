"""How a long file became a row per patient, for the Methods."""

from collections.abc import Iterator

from mic_core.errors import listed, quoted
from mic_core.specs.base import Spec
from mic_core.tables.columns import as_list


def reshaping_sentences(spec: Spec) -> Iterator[str]:
    """Nothing, if the file had a row per patient."""
    if long := spec.reshaping:
        first, second = (listed(map(quoted, as_list(long[key])), last="or") for key in ("baseline", "follow_up"))
        yield f"In {quoted(long['visit'])}, baseline was {first} and follow-up was {second}."
