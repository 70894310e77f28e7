"""What a network needs to know about its data before it has seen any."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

LatentOversampler = Literal["mspo", "smote", "adasyn", "random", "borderline", "none"]
# Height, width and channels, in the order in which a row holds them.
ImageShape = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class DataShape:
    sources: np.ndarray  # a number per matrix column, the same for all the slots of a category
    classes: int
    image_shape: ImageShape | None = None

    @property
    def columns(self) -> int:
        return len(self.sources)
