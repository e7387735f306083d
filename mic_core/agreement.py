"""A figure that a paper prints, beside our own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    published: float
    ours: float
    tolerance: float | None
    """How far apart rounding and chance can put the two. None for extremes, which differ from run to run."""
    decimals: int = 2

    @property
    def agrees(self) -> bool | None:
        return None if self.tolerance is None else abs(self.ours - self.published) <= self.tolerance
