"""The lines of a command's summary that name its options."""

import shlex
from typing import TYPE_CHECKING

from smotecls_app.cli.terminal import say

if TYPE_CHECKING:
    from smotecls_core.pipeline.prepared import Prepared
    from smotecls_core.pipeline.recipe import Recipe


def say_advice(prepared: "Prepared", recipe: "Recipe") -> None:
    if prepared.group and recipe.group is None:
        say(f"The group {prepared.group!r} was guessed. Change it with --group or --no-group.")
    for leak in prepared.leaks:
        fix = " ".join(f"--role {shlex.quote(f'{name}=carried')}" for name in leak.columns)
        say(f"{leak.sentence} To leave it out, add {fix}.")
