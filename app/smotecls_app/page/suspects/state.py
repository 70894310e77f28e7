"""What the user has in hand while reviewing. Rows go by table position, which outlasts training."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from smotecls_core.review.decisions import Decisions

Place = Literal["list", "left", "right"]  # beside the list, or over that side of the plot

_UNDO_STEPS = 100


@dataclass
class Review:
    """There is one selection. Whatever makes a new one replaces it, and a decision ends it."""

    selected: list[int] = field(default_factory=list)
    focus: int | None = None  # the selected row that is explained, or None for a region
    picked: list[int] = field(default_factory=list)  # listed in place of the suspects
    place: Place = "list"  # of the card: where the selection was made
    cursor: int | None = None  # "Next suspect" goes on from this row
    reached: str = ""  # new with each "Next suspect", whose key may be pressed far from the card
    skipped: int = 0  # rows above the list's first, so that the cursor stays in view
    typed: dict[str, str] = field(default_factory=dict)  # by search box
    new_label: int | None = None
    message: str = ""
    refusal: str = ""
    news: str = ""  # of the sheet just loaded, shown by the plot, where training leaves the user
    earlier: list[Decisions] = field(default_factory=list)

    def select(self, positions: Iterable[int], place: Place, focus: int | None = None) -> None:
        self.selected, self.place = list(positions), place
        self.focus = self.selected[0] if len(self.selected) == 1 else focus
        self.cursor = self.cursor if self.focus is None else self.focus
        self.typed, self.new_label, self.message, self.refusal = {}, None, "", ""

    def pick(self, positions: Iterable[int], place: Place) -> None:
        """Select rows from outside the list, which then shows just those."""
        self.select(positions, place)
        self.picked, self.skipped = self.selected, 0

    def close(self) -> None:
        self.pick([], "list")

    def remember(self, decisions: Decisions) -> None:
        self.earlier = [*self.earlier[1 - _UNDO_STEPS :], decisions]
