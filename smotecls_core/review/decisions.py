"""What a person has decided about rows, in the form that a recipe stores."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from smotecls_core.validation import Strict

MAX_DECISIONS = 100_000

Action = Literal["keep", "drop", "relabel"]


class Decision(Strict):
    """One row's fate, and what the row is known by in another file."""

    row: Annotated[int, Field(ge=1, lt=2**31)]  # counted from 1 under the header
    action: Action
    label: str | None = None  # the new one
    learned: bool = False  # training sees the new label, and not only the output
    was: str | None = None  # the label in the file
    id: str | None = None
    cells: Annotated[str, Field(pattern=r"^([0-9a-f]{8})*$")] | None = None  # a fingerprint
    distinct: bool = False  # no other row was within one cell of it

    @model_validator(mode="after")
    def _label_goes_with_relabel(self) -> Self:
        if (self.action == "relabel") != (self.label is not None):
            raise ValueError(f"The decision on row {self.row} needs both relabel and a label.")
        return self


class Review(Strict):
    """The decisions made on one file. Without `columns` they hold for that file alone."""

    file_sha256: str
    id: str | None = None
    columns: tuple[str, ...] = ()  # what the fingerprints cover
    rows: tuple[Decision, ...]

    @model_validator(mode="after")
    def _one_decision_a_row(self) -> Self:
        fates: dict[int, object] = {}
        for decision in self.rows:
            fate = (decision.action, decision.label)
            if fates.setdefault(decision.row, fate) != fate:
                raise ValueError(f"Row {decision.row} has two different decisions. Choose one.")
        return self


Decisions = tuple[Review, ...]  # a later one overrules an earlier one


def all_learned(decisions: Decisions) -> Decisions:
    """The same decisions, with every corrected label used in training."""
    return tuple(
        review.replace(
            rows=[
                one.replace(learned=True) if one.label is not None else one for one in review.rows
            ]
        )
        for review in decisions
    )
