"""The list of methods. The samplers, the page, the command and the comparison all go by it."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Method:
    title: str
    source: str  # imported on first use, so that listing the methods does not load torch
    filters: bool = False  # if so `source` makes a `Variant`, and otherwise an `Autoencoder`
    reads_images: bool = False
    oversampler: str = "smote"
    k_neighbors: int = 5  # where rows are interpolated
    focus: float = 0.0

    def load(self) -> Any:
        return resolve_name(f"smotecls_core.{self.source}")


METHODS = {
    "guided": Method(
        "Guided",
        "filtering.guided:inspect",
        filters=True,
        oversampler="crossover",
        k_neighbors=15,
        focus=4.0,
    ),
    "paper": Method("SMOTE-CLS as published", "filtering.paper:inspect", filters=True),
    "spvl": Method("SPVL", "generative.methods.spvl:SPVLNetwork", reads_images=True),
    "cvae": Method("CVAE", "generative.methods.cvae:CVAENetwork"),
    "deepsmote": Method("DeepSMOTE", "generative.methods.deepsmote:DeepSMOTENetwork"),
    "dfbs": Method("DFBS", "generative.methods.dfbs:DFBSNetwork"),
    "ddhs": Method("DDHS", "generative.methods.ddhs:DDHSNetwork"),
    "gamo": Method("GAMO", "generative.methods.gamo:GAMONetwork"),
}
