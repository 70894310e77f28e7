"""The recipe: every choice that decides the output, as one JSON file."""

import json
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from smotecls_core.errors import InputError
from smotecls_core.pipeline.migrations import VERSION, migrated
from smotecls_core.pipeline.settings import Settings
from smotecls_core.review.decisions import Decision, Decisions
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.files.options import Reading

MAX_RECIPE_BYTES = 100_000_000
DEFAULT_TEST_SHARE = 0.2


class Recipe(Reading, Settings):
    """The settings, and how they apply to a file."""

    PREPARED_WITH: ClassVar = ("target", "roles", "id", "test_share", "group", "time")

    version: Literal[2] = 2
    target: str  # guessed if empty
    roles: dict[str, Role] = Field(default_factory=dict)  # only those that overrule the guess
    id: str | None = None  # guessed if None
    test_share: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    group: str | None = None  # guessed if None, and "" for no groups
    time: str | None = None
    provenance: bool = False
    format: Literal[".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".xlsx"] | None = None
    columns: tuple[str, ...] = ()  # of the file that it was made on
    decisions: Decisions = ()

    @property
    def reading(self) -> Reading:
        return Reading(**self.model_dump(include=set(Reading.model_fields)))

    def learns_from(self, decision: Decision) -> bool:
        """Whether a decision comes before training. Only a filter can take one in afterwards."""
        return decision.learned or not (self.filters or decision.action == "keep")

    def training_key(self) -> str:
        """Equal for two recipes exactly when one trained model serves both."""
        trained_on = self.model_dump(
            include={*self.LEARNED_FROM, *Reading.model_fields, *self.PREPARED_WITH}
        )
        trained_on["decisions"] = [
            (review.file_sha256, one.row, one.label)
            for review in self.decisions
            for one in review.rows
            if self.learns_from(one)
        ]
        return json.dumps(trained_on, sort_keys=True)

    def to_json(self) -> str:
        values = {"version": self.version, "target": self.target} | self.model_dump(mode="json")
        values["decisions"] = [one.model_dump(exclude_defaults=True) for one in self.decisions]
        return json.dumps(values, indent=2, ensure_ascii=False) + "\n"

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
        if values["version"] not in range(1, VERSION + 1):
            raise InputError(
                f"The recipe has version {values['version']!r}, and this release reads versions "
                f"1 to {VERSION}. Upgrade smotecls."
            )
        return cls.of(**migrated(values))
