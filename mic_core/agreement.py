"""A figure that a paper prints, beside our own."""

from dataclasses import dataclass

SPREADS_ALLOWED = 3
"""Chance may put two figures this many standard deviations of their difference apart."""


@dataclass(frozen=True)
class Check:
    name: str
    published: float
    decimals: int
    """As many as the paper prints."""
    ours: float
    chance: float = 0.0
    """How far apart the luck of a simulation can put the two."""
    exact: bool = False
    """The paper's figure is a count or a setting, so it was not rounded."""

    @property
    def allowed_gap(self) -> float:
        return self.chance + (0 if self.exact else 0.5 * 10**-self.decimals)

    @property
    def agrees(self) -> bool:
        return bool(abs(self.ours - self.published) <= self.allowed_gap)
