"""Settings of the slow step. They are hashable, so that its result can be cached on them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from smotecls_core.errors import InputError

Variant = Literal["guided", "paper"]
Classifier = Literal["auto", "xgboost", "forest", "mlp"]
Layout = Literal["default", "classes_close", "aligned", "merged"]
Ablation = Literal["no_disentanglement", "no_difficulty", "no_group_filter"]
Oversampler = Literal["smote", "borderline", "adasyn"]

Coordinate = Annotated[float, Field(ge=-100, le=100)]
Centre = tuple[Coordinate, Coordinate]
Share = Annotated[float, Field(ge=0, le=1)] | Literal["auto"]

MAX_STEPS = 100_000
MAX_SEED = 2**32 - 1


class Strict(BaseModel):
    """Immutable options that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def of(cls, /, **values: Any) -> Self:
        """Like the constructor, but a bad value is an `InputError` of one line."""
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "extra_forbidden":
                name = ".".join(map(str, first["loc"]))
                raise InputError(f"Unknown setting {name!r}. Remove it.") from None
            # Pydantic's path also names the member of a union that it tried.
            name = ".".join(part for part in map(str, first["loc"]) if part.isidentifier())
            raise InputError(f"Bad value for {name}: {first['msg']}.") from None

    def replace(self, **changes: Any) -> Self:
        return self.of(**{**dict(self), **changes})


class ModelSettings(Strict):
    """How the latent space is learned. None leaves the choice to the variant."""

    n_neighbors: Annotated[int, Field(ge=1, le=100)] = 5
    beta: Annotated[float, Field(ge=0, le=1000)] | None = None
    latent_size: Annotated[int, Field(ge=2, le=16)] | None = None
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    classifier: Classifier = "auto"
    prior: Layout | tuple[Centre, Centre, Centre, Centre] = "default"
    ablation: Ablation | None = None
