"""How new rows are made from pairs of real ones."""

from dataclasses import dataclass

CROSSOVER_PARTNERS = 30  # anything from 8 to 150 does about as well


@dataclass(frozen=True)
class Mixing:
    """`focus` favours the clearest rare rows, under "crossover" and "smote".

    Without it, new rows flood the overlap, and a classifier can no longer tell a sure rare row
    from a borderline one.
    """

    oversampler: str
    k_neighbors: int
    focus: float
