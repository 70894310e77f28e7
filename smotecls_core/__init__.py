"""See which rare rows look mislabelled, drop them, and oversample the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smotecls_core.errors import InputError as InputError
    from smotecls_core.evaluation.verdict import verdict as verdict
    from smotecls_core.partitions.running import resample_folder as resample_folder
    from smotecls_core.pipeline.files import resample_file as resample_file
    from smotecls_core.samplers.generative import CVAE as CVAE
    from smotecls_core.samplers.generative import DDHS as DDHS
    from smotecls_core.samplers.generative import DFBS as DFBS
    from smotecls_core.samplers.generative import GAMO as GAMO
    from smotecls_core.samplers.generative import SPVL as SPVL
    from smotecls_core.samplers.generative import DeepSMOTE as DeepSMOTE
    from smotecls_core.samplers.noise_filter import LatentNoiseFilter as LatentNoiseFilter
    from smotecls_core.samplers.scoring import compare as compare
    from smotecls_core.samplers.scoring import recommend as recommend
    from smotecls_core.samplers.scoring import threshold_map as threshold_map
    from smotecls_core.samplers.smotecls import SMOTECLS as SMOTECLS
    from smotecls_core.samplers.spvl_classifier import SPVLClassifier as SPVLClassifier
    from smotecls_core.samplers.suspects import apply_decisions as apply_decisions
    from smotecls_core.samplers.suspects import find_suspects as find_suspects
    from smotecls_core.tables.files.loading import load_table as load_table

# Loaded on first use: the command's help and the upload screen must not wait for torch.
_HOMES = {
    "CVAE": "samplers.generative",
    "DDHS": "samplers.generative",
    "DFBS": "samplers.generative",
    "DeepSMOTE": "samplers.generative",
    "GAMO": "samplers.generative",
    "InputError": "errors",
    "LatentNoiseFilter": "samplers.noise_filter",
    "SMOTECLS": "samplers.smotecls",
    "SPVL": "samplers.generative",
    "SPVLClassifier": "samplers.spvl_classifier",
    "apply_decisions": "samplers.suspects",
    "compare": "samplers.scoring",
    "find_suspects": "samplers.suspects",
    "load_table": "tables.files.loading",
    "resample_file": "pipeline.files",
    "resample_folder": "partitions.running",
    "recommend": "samplers.scoring",
    "threshold_map": "samplers.scoring",
    "verdict": "evaluation.verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
