"""Every choice that decides how a data set is resampled, declared once for all interfaces."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field

from smotecls_core.filtering.settings import ModelSettings, Share
from smotecls_core.generative.shape import LatentOversampler
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.synthesis.mixing import CROSSOVER_PARTNERS, Mixing
from smotecls_core.validation import Strict

if TYPE_CHECKING:
    from smotecls_core.tables.columns.labels import Labels

    MethodName = str
else:
    MethodName = Literal[tuple(METHODS)]

MAX_SEED = 2**32 - 1

Oversampler = Literal["crossover", "smote", "borderline", "adasyn"]
ColumnName = Annotated[str, BeforeValidator(str)]  # an array's columns go by their positions
Side = Annotated[int, Field(ge=1)]


class Settings(Strict):
    LEARNED_FROM: ClassVar = ("method", "model", "image_shape", "latent_oversampler", "seed")

    method: MethodName = "guided"
    model: ModelSettings = ModelSettings()
    image_shape: Annotated[tuple[Side, ...], Field(min_length=2, max_length=3)] | None = None
    latent_oversampler: LatentOversampler = "mspo"
    device: Annotated[str, BeforeValidator(str)] = "cpu"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0

    keep_easy: Share | dict[str, Share] = "auto"
    keep_hard: Share | dict[str, Share] = "auto"
    keep_filtered: bool = False
    ratio: Annotated[float, Field(ge=0, le=1)] = 1.0
    oversampler: Oversampler | None = None
    k_neighbors: Annotated[int, Field(ge=1, le=1000)] | None = None
    focus: Annotated[float, Field(ge=0, le=20)] | None = None
    links: tuple[Annotated[tuple[ColumnName, ...], Field(min_length=2)], ...] = ()
    unlinks: tuple[Annotated[tuple[ColumnName, ...], Field(min_length=1)], ...] = ()

    @classmethod
    def of_parameters(cls, **parameters: Any) -> Self:
        """From a sampler's parameters, among which those of the model are not nested."""
        own, model = (
            {name: parameters[name] for name in kind.model_fields if name in parameters}
            for kind in (Settings, ModelSettings)
        )
        return cls.of(**own, model=ModelSettings.of(**model))

    @property
    def filters(self) -> bool:
        """Whether the method is a variant of SMOTE-CLS, with thresholds and pins."""
        return METHODS[self.method].filters

    @property
    def mixing(self) -> Mixing:
        """The oversampler and its settings, with the method's own where none is given."""
        method = METHODS[self.method]
        oversampler = self.oversampler or method.oversampler
        partners = CROSSOVER_PARTNERS if oversampler == "crossover" else method.k_neighbors
        focus = method.focus if self.focus is None else self.focus
        return Mixing(oversampler, self.k_neighbors or partners, focus)

    def shares(self, label: str) -> tuple[Share, Share]:
        """τ1 and τ2 of one class."""
        easy, hard = (
            share.get(label, "auto") if isinstance(share, dict) else share
            for share in (self.keep_easy, self.keep_hard)
        )
        return easy, hard

    def for_labels(self, labels: "Labels") -> Self:
        """With thresholds under the names of these classes, whether Python spelled 1 or 1.0."""
        names = dict(zip(map(str, labels.values.tolist()), labels.names, strict=True))
        return self.replace(
            **{
                field: {names.get(label, label): share for label, share in shares.items()}
                for field in ("keep_easy", "keep_hard")
                if isinstance(shares := getattr(self, field), dict)
            }
        )
