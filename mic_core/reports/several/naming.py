"""Words for some of a study's results, as short as will tell them from the rest."""

from collections.abc import Collection
from functools import partial
from itertools import chain, combinations

from mic_core.errors import quoted
from mic_core.several.places import Place

_ASPECTS = Place._fields


def aspects_that_vary(places: Collection[Place]) -> list[str]:
    """The score and the anchor are always named. A visit is named if any score has two."""
    visits = {(place.score, place.visit) for place in places}
    varies = {
        "visit": len(visits) > len({score for score, _ in visits}),
        "direction": len({place.direction for place in places}) > 1,
        "label": any(place.label for place in places),
    }
    return [aspect for aspect in _ASPECTS if varies.get(aspect, True)]


def name_of(place: Place, aspects: Collection[str], *, names_the_main: bool = False) -> str:
    """Such as "“Pain” by “Global rating” at “Week 12”", with these aspects alone.

    A result without a label is said to be in the main analysis only if it `names_the_main`.
    """
    words = [quoted(place.score)] if "score" in aspects else []
    if "anchor" in aspects:
        words.append(f"{'by' if words else 'the anchor'} {quoted(place.anchor)}")
    if "visit" in aspects:
        words.append(f"{'at' if words else 'the results at'} {quoted(place.visit)}")
    if "direction" in aspects:
        words.append(f"({place.direction})" if words else f"the results for {place.direction}")
    if "label" in aspects and (place.label or names_the_main):
        analysis = f"the analysis {quoted(place.label)}" if place.label else "the main analysis"
        words.append(f"in {analysis}" if words else analysis)
    return " ".join(words)


def names_of_some(some: Collection[Place], every: Collection[Place]) -> list[str]:
    """By the fewest aspects that pick out exactly these results. There are none if they are all the results."""
    varying = aspects_that_vary(every)
    for aspects in chain.from_iterable(combinations(varying, size) for size in range(len(varying) + 1)):
        name = partial(name_of, aspects=aspects, names_the_main=True)
        names = dict.fromkeys(map(name, some))
        if all(place in some for place in every if name(place) in names):
            break
    return list(filter(None, names))
