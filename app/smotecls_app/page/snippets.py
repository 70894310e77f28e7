"""The page's settings as a command and as Python. Users' text is quoted, so it stays text."""

import shlex

from smotecls_core.methods import SAMPLER_NAMES
from smotecls_core.recipe import Recipe


def command_line(source: str, recipe: str, output: str) -> str:
    # A name that starts with a dash would be read as an option.
    source, recipe, output = (
        f"./{n}" if n.startswith("-") else n for n in (source, recipe, output)
    )
    return shlex.join(["smotecls", "resample", source, "--recipe", recipe, "-o", output])


def python_code(source: str, recipe: Recipe) -> str:
    chosen = recipe.model_dump(mode="json", exclude_defaults=True)
    model = chosen.get("model", {})
    names: tuple[str, ...]
    if recipe.filters:
        names = (
            "keep_easy",
            "keep_hard",
            "keep_filtered",
            "oversampler",
            "k_neighbors",
            "focus",
            "roles",
        )
        arguments = {"variant": recipe.method, **model}
    else:
        names = ("roles", "image_shape") if recipe.method == "spvl" else ("roles",)
        arguments = {"steps": model["steps"]} if "steps" in model else {}
    arguments |= {name: chosen[name] for name in names if name in chosen}
    arguments |= {"sampling_strategy": recipe.ratio, "random_state": recipe.seed}
    if "image_shape" in arguments:
        arguments["image_shape"] = recipe.image_shape
    sampler = SAMPLER_NAMES[recipe.method]
    return "\n".join(
        [
            f"from smotecls_core import {sampler}, load_table",
            "",
            f"X, y = load_table({source!r}, target={recipe.target!r})",
            f"sampler = {sampler}(",
            *(f"    {name}={value!r}," for name, value in arguments.items()),
            ")",
            "X_out, y_out = sampler.fit_resample(X, y)",
        ]
    )
