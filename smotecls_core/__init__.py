"""See which rare rows look mislabelled, drop them, and oversample the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smotecls_core.errors import InputError as InputError
    from smotecls_core.evaluation.api import compare as compare
    from smotecls_core.evaluation.api import threshold_map as threshold_map
    from smotecls_core.evaluation.verdict import verdict as verdict
    from smotecls_core.samplers.cvae import CVAE as CVAE
    from smotecls_core.samplers.ddhs import DDHS as DDHS
    from smotecls_core.samplers.deepsmote import DeepSMOTE as DeepSMOTE
    from smotecls_core.samplers.dfbs import DFBS as DFBS
    from smotecls_core.samplers.noise_filter import LatentNoiseFilter as LatentNoiseFilter
    from smotecls_core.samplers.smotecls import SMOTECLS as SMOTECLS
    from smotecls_core.samplers.spvl import SPVL as SPVL
    from smotecls_core.samplers.spvl_classifier import SPVLClassifier as SPVLClassifier
    from smotecls_core.workflow import load_table as load_table

# Loaded on first use: the command's help and the upload screen must not wait for torch.
_HOMES = {
    "CVAE": "samplers.cvae",
    "DDHS": "samplers.ddhs",
    "DFBS": "samplers.dfbs",
    "DeepSMOTE": "samplers.deepsmote",
    "InputError": "errors",
    "LatentNoiseFilter": "samplers.noise_filter",
    "SMOTECLS": "samplers.smotecls",
    "SPVL": "samplers.spvl",
    "SPVLClassifier": "samplers.spvl_classifier",
    "compare": "evaluation.api",
    "load_table": "workflow",
    "threshold_map": "evaluation.api",
    "verdict": "evaluation.verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
