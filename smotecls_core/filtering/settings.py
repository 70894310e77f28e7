"""Settings of the slow step. They are hashable, so that its result can be cached on them."""

from typing import Annotated, Literal

from pydantic import Field

from smotecls_core.validation import Strict

Classifier = Literal["auto", "xgboost", "forest", "mlp"]
PriorLayout = Literal["default", "classes_close", "aligned", "merged"]
Ablation = Literal["no_disentanglement", "no_difficulty", "no_group_filter"]

Coordinate = Annotated[float, Field(ge=-100, le=100)]
Centre = tuple[Coordinate, Coordinate]
Share = Annotated[float, Field(ge=0, le=1)] | Literal["auto"]

MAX_STEPS = 100_000


class ModelSettings(Strict):
    """How the latent space is learned. None leaves the choice to the variant."""

    n_neighbors: Annotated[int, Field(ge=1, le=100)] = 5
    beta: Annotated[float, Field(ge=0, le=1000)] | None = None
    latent_size: Annotated[int, Field(ge=2, le=16)] | None = None
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    classifier: Classifier = "auto"
    prior: PriorLayout | tuple[Centre, Centre, Centre, Centre] = "default"
    ablation: Ablation | None = None
