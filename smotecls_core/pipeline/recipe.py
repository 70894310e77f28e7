"""The recipe: every choice that decides the output, as one small JSON file."""

import json
from typing import Annotated, Literal

from pydantic import Field

from smotecls_core.errors import InputError
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.columns.roles import Role
from smotecls_core.validation import Strict

VERSION = 1
MAX_RECIPE_BYTES = 20_000_000
DEFAULT_TEST_SHARE = 0.2

RowNumber = Annotated[int, Field(ge=1, lt=2**31)]


class PinnedRows(Strict):
    """Row numbers, counted from 1 under the header, in the file with this SHA-256."""

    file_sha256: str
    keep: tuple[RowNumber, ...] = ()
    drop: tuple[RowNumber, ...] = ()


class Recipe(Settings):
    """The settings, and how they apply to a file."""

    version: Literal[1] = 1
    target: str
    roles: dict[str, Role] = Field(default_factory=dict)  # only those that overrule the guess
    test_share: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    group: str | None = None
    pins: PinnedRows | None = None
    provenance: bool = False

    def training_key(self) -> str:
        """Equal for two recipes exactly when one trained model serves both."""
        trained_on = {*self.LEARNED_FROM, "target", "roles", "test_share", "group"}
        return json.dumps(self.model_dump(include=trained_on), sort_keys=True)

    def to_json(self) -> str:
        first = {"version": self.version, "target": self.target}
        return json.dumps(first | self.model_dump(mode="json"), indent=2, ensure_ascii=False) + "\n"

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
