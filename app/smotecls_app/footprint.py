"""How much memory a value holds."""

from concurrent.futures import Future
from dataclasses import is_dataclass

import numpy as np
import pandas as pd


def footprint(value: object) -> int:
    """The bytes in its arrays, frames and files, each counted once."""
    total, seen, waiting = 0, {}, [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen[id(part)] = part
        if isinstance(part, bytes | str):
            total += len(part)
        elif isinstance(part, pd.DataFrame | pd.Series):
            total += int(np.sum(part.memory_usage(deep=True)))
        elif isinstance(part, dict):
            waiting += list(part.values())
        elif isinstance(part, list | tuple):
            waiting += part
        elif isinstance(part, Future):
            waiting += [part.result()] if part.done() and not part.exception() else []
        elif is_dataclass(part) and hasattr(part, "__dict__"):
            waiting += list(vars(part).values())
        else:
            total += getattr(part, "nbytes", 0)
    return total
