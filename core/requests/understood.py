"""What the reader makes of a request, and what it needs to know beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from zlib import crc32

from core.places.diets import Food, Need
from core.places.place import Kind


@dataclass(frozen=True)
class Setting:
    """When and where a request is typed."""

    now: datetime
    """In the server's time zone."""
    country: str = ""
    """An ISO 3166 code. It settles the order of day and month, and the currency."""
    miles: bool = False
    """Whether a distance without a unit is in miles."""
    spots: Sequence[str] = ()
    """The spots that the server has named, such as "the office". Stations and districts come with the area."""
    instead_of: datetime | None = None
    """The time that is being changed. It gives the day or the hour, if only the other is named."""
    usual_time: time | None = None
    """The channel's own. It is meant if no hour is named, or only the meal that it falls in."""


@dataclass(frozen=True)
class Question:
    """Words that can be read in several ways, or not used as they stand."""

    about: str
    """The words, as typed."""
    text: str
    answers: tuple[str, ...] = ()
    """Each is a wording to put in place of `about`. With none, the words must be typed afresh."""

    @property
    def tag(self) -> str:
        """A short hash that tells its buttons from those of an earlier question."""
        return f"{crc32(self.text.encode()):x}"

    @classmethod
    def between(cls, about: str, answers: tuple[str, ...]) -> "Question":
        return cls(about, f"Does “{about}” mean {' or '.join(answers)}?", answers)


@dataclass
class Understood:
    """Everything that a request says. What it does not say is empty or None: no default is filled in."""

    mentions: list[str] = field(default_factory=list)
    """Who is invited, as typed: `<@1>`, `<@&2>`, `<#3>`, `@here` or `@ben`."""
    out: list[str] = field(default_factory=list)
    """Who is not coming, even if a role or a channel includes them."""
    caller_in: bool = False
    """The caller names themselves, which they need to do only to dine alone."""
    caller_out: bool = False
    again: bool = False
    """The caller's last group is invited."""
    guests: int = 0
    party: int | None = None
    """The stated total, as in "table for six"."""

    times: list[datetime] = field(default_factory=list)
    """On the local wall clock, soonest first. Several are alternatives."""
    leeway_minutes: int = 0
    """How much later than its time the meal may start: 60 for "7-8pm"."""
    every_weeks: int | None = None
    """2 for "every other thu"."""

    cuisines: list[str] = field(default_factory=list)
    """As in `Cuisine.name`. Any one of the cuisines, dishes and kinds will do."""
    every_food: bool = False
    """Unless this is set, as for "thai noodles" and "pizza and pasta"."""
    not_cuisines: list[str] = field(default_factory=list)
    dishes: list[str] = field(default_factory=list)
    not_dishes: list[str] = field(default_factory=list)
    kinds: list[Kind] = field(default_factory=list)
    not_kinds: list[Kind] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    """For this meal only, as is `avoids`. All must be met."""
    avoids: Food = Food.NONE
    wants: list[str] = field(default_factory=list)
    """The occasion, such as "quick" or "outdoor": the values of the `want` rows in `data/phrases.csv`."""
    not_wants: list[str] = field(default_factory=list)

    price: int | None = None
    """The highest price level, 1 to 4."""
    min_price: int | None = None
    budget: float | None = None
    """The most to pay a head, in the local currency."""

    near: str | None = None
    """One of `Setting.spots`, a landmark's or place's name, or words that are still to be looked up."""
    within_km: float | None = None
    walk_minutes: float | None = None
    """Set if the distance was given as a walk."""

    places: list[str] = field(default_factory=list)
    """The IDs of the places that are suggested: every open branch of each."""
    not_places: list[str] = field(default_factory=list)

    dropped: list[str] = field(default_factory=list)
    """What no longer matters, as in "any price": `price`, `food`, `distance`, or `all`."""

    corrections: dict[str, str] = field(default_factory=dict)
    """Each word that was taken for a typo, and what it was read as."""
    unread: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    """While there is one, the fields that it concerns hold only the likeliest reading, or nothing."""
