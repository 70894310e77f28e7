"""The folder named on the command line. The page itself never reads from the server's disk."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from smotecls_core.pipeline.recipe import Recipe
    from smotecls_core.tables.table import Table


@dataclass
class Named:
    opened: "tuple[Table, Recipe] | None" = None  # its sample, which every visit starts from


NAMED = Named()
