"""The page's settings as a command and as Python. Users' text is quoted, so it stays text."""

import shlex

import smotecls_core
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.recipe import Recipe


def command_line(source: str, recipe: str, output: str) -> str:
    # A name that starts with a dash would be read as an option.
    source, recipe, output = (
        f"./{n}" if n.startswith("-") else n for n in (source, recipe, output)
    )
    return shlex.join(["smotecls", "resample", source, "--recipe", recipe, "-o", output])


def python_code(source: str, recipe: Recipe) -> str:
    name = "SMOTECLS" if recipe.filters else METHODS[recipe.method].title
    chosen = recipe.model_dump(mode="json", exclude_defaults=True)
    chosen |= chosen.get("model", {})
    chosen |= {
        "variant": recipe.method,
        "sampling_strategy": recipe.ratio,
        "random_state": recipe.seed,
    }
    taken = getattr(smotecls_core, name)().get_params()
    return "\n".join(
        [
            f"from smotecls_core import {name}, load_table",
            "",
            f"X, y = load_table({source!r}, target={recipe.target!r})",
            f"sampler = {name}(",
            *(f"    {key}={value!r}," for key, value in chosen.items() if key in taken),
            ")",
            "X_out, y_out = sampler.fit_resample(X, y)",
        ]
    )
