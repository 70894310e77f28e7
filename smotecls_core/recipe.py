"""The recipe: every choice that decides the output, as one small JSON file."""

import json
from typing import Annotated, Literal, get_args

from pydantic import Field

from smotecls_core.errors import InputError
from smotecls_core.settings import MAX_SEED, ModelSettings, Oversampler, Share, Strict, Variant
from smotecls_core.tables.roles import Role

VERSION = 1
MAX_RECIPE_BYTES = 20_000_000
DEFAULT_TEST_SHARE = 0.2

Generator = Literal["spvl", "cvae", "deepsmote", "dfbs", "ddhs"]
Method = Literal[Variant, Generator]

RowNumber = Annotated[int, Field(ge=1, lt=2**31)]
Side = Annotated[int, Field(ge=1)]


class PinnedRows(Strict):
    """Row numbers, counted from 1 under the header, in the file with this SHA-256."""

    file_sha256: str
    keep: tuple[RowNumber, ...] = ()
    drop: tuple[RowNumber, ...] = ()


class Recipe(Strict):
    version: Literal[1] = 1
    target: str
    roles: dict[str, Role] = Field(default_factory=dict)  # only those that overrule the guess
    test_share: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    group: str | None = None
    method: Method = "guided"
    model: ModelSettings = ModelSettings()
    image_shape: tuple[Side, Side] | tuple[Side, Side, Side] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0

    keep_easy: Share | dict[str, Share] = "auto"
    keep_hard: Share | dict[str, Share] = "auto"
    pins: PinnedRows | None = None
    keep_filtered: bool = False
    ratio: Annotated[float, Field(gt=0, le=1)] = 1.0
    oversampler: Oversampler = "smote"
    k_neighbors: Annotated[int, Field(ge=1, le=1000)] | None = None
    focus: Annotated[float, Field(ge=0, le=20)] | None = None
    provenance: bool = False

    @property
    def filters(self) -> bool:
        """Whether the method is a variant of SMOTE-CLS, with thresholds and pins."""
        return self.method in get_args(Variant)

    def training_key(self) -> str:
        """Equal for two recipes exactly when one trained model serves both."""
        trained_on = {"target", "test_share", "group", "method", "model", "image_shape", "seed"}
        return json.dumps(self.model_dump(include={*trained_on, "roles"}), sort_keys=True)

    def shares(self, label: str) -> tuple[Share, Share]:
        """τ1 and τ2 of one class."""
        easy, hard = (
            share.get(label, "auto") if isinstance(share, dict) else share
            for share in (self.keep_easy, self.keep_hard)
        )
        return easy, hard

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"

    @classmethod
    def from_json(cls, data: bytes) -> "Recipe":
        if len(data) > MAX_RECIPE_BYTES:
            raise InputError("This file is too large to be a recipe. Choose a saved recipe.")
        try:
            values = json.loads(data)
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict) or "version" not in values:
            raise InputError("This is not a recipe: it should be a JSON object with a version.")
        if values["version"] != VERSION:
            raise InputError(
                f"The recipe has version {values['version']!r}, and this release reads version "
                f"{VERSION}. Upgrade smotecls."
            )
        return cls.of(**values)
