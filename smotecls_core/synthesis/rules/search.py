"""All the rules of a table, found once."""

from weakref import WeakKeyDictionary

from smotecls_core.numerics.threads import one_blas_thread
from smotecls_core.synthesis.rules.cases import find_cases
from smotecls_core.synthesis.rules.dependence import find_dependences
from smotecls_core.synthesis.rules.equations import find_equations
from smotecls_core.synthesis.rules.orders import find_orders
from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.synthesis.rules.sample import Sample
from smotecls_core.tables.columns.features import Features

_FEWEST_ROWS = 12
_FINDERS = (find_equations, find_dependences, find_orders, find_cases)  # strictest first
_found: WeakKeyDictionary[Features, tuple[Rule, ...]] = WeakKeyDictionary()


def find_rules(features: Features) -> tuple[Rule, ...]:
    if features not in _found:
        _found[features] = _search(Sample.of(features))
    return _found[features]


@one_blas_thread()
def _search(sample: Sample) -> tuple[Rule, ...]:
    if len(sample) < _FEWEST_ROWS or len(sample.positions) < 2:
        return ()
    by_finder: list[list[Rule]] = [[] for _ in _FINDERS]
    for window in sample.windows():
        for found, finder in zip(by_finder, _FINDERS, strict=True):
            found.extend(finder(window))
    rules: dict[object, Rule] = {}
    # One set of columns needs one binding rule, or one of each other kind.
    for rule in (rule for found in by_finder for rule in found):
        rules.setdefault((frozenset(rule.columns), rule.binds or type(rule)), rule)
    return tuple(rules.values())
