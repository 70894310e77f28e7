"""The page's slow step and its cache, which all visitors share."""

import gc
import threading
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from cachetools import TTLCache

from smotecls_app.footprint import footprint
from smotecls_app.jobs import TRAINING, Job
from smotecls_core.errors import InputError
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import Progress
from smotecls_core.synthesis.sizes import smaller_classes
from smotecls_core.tables.table import Table

if TYPE_CHECKING:
    from smotecls_core.pipeline.learning import Learned

CACHE_BYTES = 1_000_000_000
CACHE_ENTRIES = 8
CACHE_SECONDS = 3600
BALANCED = "These classes are already equal in size. Choose a target with a rarer class."


@dataclass(frozen=True, eq=False)
class Trained:
    key: Hashable
    prepared: Prepared
    learned: "Learned"


def _room_taken(trained: Trained) -> int:
    return max(footprint(trained), CACHE_BYTES // CACHE_ENTRIES)


_cache: TTLCache[Hashable, Trained] = TTLCache(CACHE_BYTES, CACHE_SECONDS, getsizeof=_room_taken)
_lock = threading.Lock()


def training_key(table: Table, recipe: Recipe) -> Hashable:
    # The name has a say in how a file is read and written back.
    return table.digest, table.name, recipe.training_key()


def train(prepared: Prepared, recipe: Recipe, progress: Progress) -> Trained:
    from smotecls_core.pipeline.learning import Filtered
    from smotecls_core.pipeline.run import Run

    key = training_key(prepared.table, recipe)
    with _lock:
        if key in _cache:
            return _cache[key]
    prepared = prepared.corrected(recipe)
    if not smaller_classes(prepared.dataset.sizes):
        raise InputError(BALANCED)
    learned = Run.train(prepared, recipe, progress.part(0, 0.5 if recipe.filters else 1)).learned
    if isinstance(learned, Filtered):  # the first class on screen; the others are drawn when chosen
        next(iter(learned.inspections.values())).picture(progress.part(0.5, 1))
    trained = Trained(key, prepared, learned)
    if _room_taken(trained) <= CACHE_BYTES:
        with _lock:
            _cache[key] = trained
    return trained


def drop_expired() -> None:
    """The cache does so by itself only when it is added to."""
    with _lock:
        _cache.expire()


@cache
def warm_up() -> Job:
    """Load the engine while the user picks a file.

    It queues like any training, because two threads that import one package can see it half made.
    """

    def load(_: Progress) -> None:
        for module in ("smotecls_app.page.results", "smotecls_core.filtering.layout"):
            import_module(module)
        with suppress(InputError):  # the engine does without it
            import_module("smotecls_core.numerics.boosting").load_xgboost()
        # Later collections then skip the libraries' objects, and are quick enough to run often.
        gc.freeze()

    return TRAINING.submit(Job("warm-up", load))
