"""The review sheet's column names and the words that its `decision` column takes."""

from collections.abc import Sequence
from typing import Any

from smotecls_core.review.ledger import Fate

OURS = ("row", "label", "likelier_label", "doubt", "noise_score", "reason", "decision")


def title_of(column: Any) -> Any:
    """A table's column keeps its name, unless that is one of ours."""
    return f"{column} (in the table)" if str(column).strip().casefold() in OURS else column


def choices(classes: Sequence[str]) -> dict[str, Fate]:
    """Each word and what it means. Where a class is called "drop", both are spelled out."""
    folded = [name.casefold() for name in classes]
    words: dict[str, Fate] = {
        f"{action} row" if action in folded else action: (action, None)
        for action in ("keep", "drop")
    }
    for name, word in zip(classes, folded, strict=True):
        words[f"class {name}" if word in ("keep", "drop") else name] = ("relabel", name)
    return words
