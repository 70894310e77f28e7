"""The rules in force, and how new rows are made to keep them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.synthesis.rules.rule import Rule, Together
from smotecls_core.synthesis.rules.search import find_rules
from smotecls_core.tables.chunks import row_chunks
from smotecls_core.tables.columns.features import Features, take_cells
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.text import shown, spread

Groups = Sequence[Sequence[str]]

_CELLS_AT_ONCE = 1_000_000
_RULES_NAMED = 6
_MOST_MENDED = 0.02
_GLANCE_ROWS = 1_000
_PLAIN = ({np.dtype(np.float64)}, {np.dtype(np.float32)})


@dataclass(frozen=True, eq=False)
class Links:
    features: Features
    rules: tuple[Rule, ...]
    ignored: tuple[Rule, ...]  # found, but unlinked by the user
    blocks: np.ndarray  # equal for columns that come from one row; -1 for the carried ones

    @classmethod
    def of(
        cls, features: Features, links: Groups = (), unlinks: Groups = (), search: bool = True
    ) -> "Links":
        schema = features.schema
        blocks = np.arange(len(schema.columns))
        blocks[schema.positions(Role.CARRIED)] = -1

        for block in schema.blocks:
            _join(blocks, block.columns)
        loosened = [set(_positions(features, names)) for names in unlinks]
        rules, ignored, found = [], [], find_rules(features) if search else ()
        for rule in (*(_asked(features, names) for names in links), *found):
            own = set(rule.columns)
            if not rule.asked and any(
                own <= them or (len(them) == 1 and them <= own) for them in loosened
            ):
                ignored.append(rule)
            elif rule.asked or np.ptp(blocks[list(own)]):  # or else other rules see to it
                rules.append(rule)
                if rule.binds:
                    _join(blocks, rule.columns)
        return cls(features, tuple(rules), tuple(ignored), blocks)

    @cached_property
    def learned(self) -> np.ndarray:
        return self.features.schema.learned

    @cached_property
    def alone(self) -> np.ndarray:
        """The columns whose cells may come from any row."""
        sizes = np.bincount(self.blocks + 1)
        return (self.blocks >= 0) & (sizes[self.blocks + 1] == 1)

    @cached_property
    def allow_any_point(self) -> bool:
        """Whether any point between two rows is valid, as with plain floats that never repeat."""
        features = self.features
        dtypes = {getattr(dtype, "subtype", dtype) for dtype in features.source.dtypes}
        if dtypes not in _PLAIN or not all(rule.convex for rule in self.rules):
            return False
        glance = np.sort(features.matrix[spread(len(features), _GLANCE_ROWS)], axis=0)
        distinct = (glance[1:] > glance[:-1]).mean(axis=0) > 0.99
        with np.errstate(over="ignore"):
            unrounded = (glance.round(6) != glance).any(axis=0)
        return bool(
            (distinct & unrounded).all()
            and set(features.roles.values()) == {Role.CONTINUOUS}
            and not np.isnan(features.matrix).any()
        )

    def describe(self) -> str:
        if not self.rules:
            return ""
        named = "; ".join(rule.text for rule in self.rules[:_RULES_NAMED])
        more = len(self.rules) - _RULES_NAMED
        return f"Linked columns: {named}{f'; and {more:,} more' if more > 0 else ''}."

    def tightened(self, values: np.ndarray) -> "Links":
        """With blocks for the rules that many of these rows break.

        Mending that many would wipe out the rarer combinations, which break most often.
        """
        blocks = self.blocks.copy()
        for rule in self._checked:
            if rule.holds(values).mean() < 1 - _MOST_MENDED:
                _join(blocks, rule.columns)
        return replace(self, blocks=blocks)

    def mend(self, donors: np.ndarray, anchors: np.ndarray) -> np.ndarray:
        """Where a new row breaks a rule, take those columns from its anchor, which is a real row.

        `donors` has the row behind each cell, one for each block, and is changed in place. Every
        round moves cells to the anchor and none away, so it ends. Returns the new rows' values.
        """
        real = self.features.matrix
        values = take_cells(real, donors)
        for chunk in row_chunks(len(donors), len(self.blocks), _CELLS_AT_ONCE):
            rows = np.arange(*chunk.indices(len(donors)))
            while len(rows) and self._checked:
                part = np.asfortranarray(values[rows])
                broken = np.zeros((self.blocks.max() + 2, len(rows)), dtype=bool)
                for rule in self._checked:
                    breaks = ~rule.holds(part)
                    for at in rule.columns:
                        broken[self.blocks[at]] |= breaks
                some = broken.any(axis=0)
                rows, cells = rows[some], broken[:, some][self.blocks].T
                mended = np.where(cells, anchors[rows, None], donors[rows])
                changed = (mended != donors[rows]).any(axis=1)
                donors[rows], values[rows] = mended, take_cells(real, mended)
                rows = rows[changed]
        return values

    @cached_property
    def _checked(self) -> list[Rule]:
        return [rule for rule in self.rules if np.ptp(self.blocks[list(rule.columns)])]


def _join(blocks: np.ndarray, columns: Sequence[int]) -> None:
    members = blocks[list(columns)]
    blocks[np.isin(blocks, members)] = members.min()


def _asked(features: Features, names: Sequence[str]) -> Rule:
    text = f"{', '.join(names)} stay together"
    return Together(_positions(features, names), tuple(names), text, features.matrix, asked=True)


def _positions(features: Features, names: Sequence[str]) -> tuple[int, ...]:
    known = {str(column.name): at for at, column in enumerate(features.schema.columns)}
    for name in names:
        if name not in known:
            raise InputError(f"There is no feature column {shown(name)} to link. Check the name.")
    return tuple(known[name] for name in names)
