"""What every kind of rule has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from smotecls_core.tables.chunks import row_keys


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    # Hardly any mixture of two rows keeps a binding rule, so its columns move as one block.
    binds: ClassVar[bool] = False

    columns: tuple[int, ...]
    names: tuple[str, ...]
    text: str
    asked: bool = field(default=False, kw_only=True)  # by the user, and not found

    @property
    def convex(self) -> bool:
        """Whether every point between two rows that keep it does too."""
        return False

    def holds(self, matrix: np.ndarray) -> np.ndarray:
        """For each row laid out like `Features.matrix`, whether it keeps the rule."""
        return self.test(*(matrix[:, at] for at in self.columns))

    @abstractmethod
    def test(self, *values: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Together(Rule):
    """The cells occur together in one real row."""

    binds = True

    real: np.ndarray = field(repr=False)

    def test(self, *values: np.ndarray) -> np.ndarray:
        return np.isin(row_keys(np.column_stack(values)), row_keys(self.real[:, self.columns]))
