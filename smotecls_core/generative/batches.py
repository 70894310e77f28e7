"""Random training batches, whose cost does not depend on the size of the table."""

import numpy as np
import torch
from torch import Tensor


class Batches:
    """Rows and their class codes, on the generator's device."""

    def __init__(self, matrix: np.ndarray, codes: np.ndarray, generator: torch.Generator) -> None:
        self.matrix, self.codes, self.generator = matrix, codes, generator
        self._rows = self._tensor(np.require(matrix, np.float32, ["C", "W"]))
        self.sizes = self._tensor(np.bincount(codes))
        self._starts = self.sizes.cumsum(0) - self.sizes
        self._by_class = self._tensor(np.argsort(codes, kind="stable"))

    def mixed(self, size: int, balance: float = 0.0) -> tuple[Tensor, Tensor]:
        """Rows and codes. Classes come as often as in the data at balance 0, and equally at 1."""
        codes = self._classes(size, balance)
        return self.members(codes), codes

    def of_one_class(self, size: int) -> Tensor:
        """Rows of a class chosen at random."""
        return self.members(self._classes(1, balance=1.0).expand(size))

    def _classes(self, count: int, balance: float) -> Tensor:
        chances = self.sizes.float() ** (1.0 - balance) * (self.sizes > 0)
        return torch.multinomial(chances, count, replacement=True, generator=self.generator)

    def members(self, codes: Tensor) -> Tensor:
        """A random row of each of these classes."""
        picks = torch.randint(2**62, codes.shape, generator=self.generator, device=codes.device)
        return self._rows[self._by_class[self._starts[codes] + picks % self.sizes[codes]]]

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.generator.device)
