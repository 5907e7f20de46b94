"""The settings that are chosen for each area. The defaults serve where there are too few ratings to choose."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TasteSettings:
    quality: float = 11.0
    """The crowd's weight on being well liked, against 1 on log popularity."""
    personal: float = 1.0
    """How far a person's hyperplane may move from the crowd's."""
    neighbourhood: float = 0.5
    """How much of that movement may go to parts of town."""
    popularity_half_life_days: float = 240
