"""How a class's new rows differ from its real ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotecls_core.synthesis.children import Originals
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.rules.rule import Rule, Together
from smotecls_core.synthesis.segments import Segments
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import FLAGS, MEASURED, Role
from smotecls_core.tables.text import legible, spread

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 10_000, 1_000, 1_000_000
_SEGMENT_PARTS, _SMALLEST_SEGMENT = 4, 0.1
_LISTED = 10


@dataclass(frozen=True, eq=False)
class Report:
    label: str
    shifts: pd.DataFrame  # column, real and new mean, and shift in real standard deviations
    segments: pd.DataFrame  # segment, and its real and new share
    rules: pd.DataFrame  # rule, and the share of new rows that kept it
    copies: float  # the share of new rows that equal a real one

    def lines(self) -> list[str]:
        about, lines = f"New {self.label!r} rows", []
        if len(self.shifts):
            shifts = self.shifts.head(3).itertuples()
            listed = ", ".join(f"{row.column} {row.shift:+.2f}" for row in shifts)
            lines.append(f"{about}, largest shifts in standard deviations: {listed}.")
        if len(self.segments):
            segments = self.segments.head(2).itertuples()
            listed = "; ".join(
                f"{s.segment}, {s.real:.0%} real and {s.new:.0%} new" for s in segments
            )
            lines.append(f"{about}, most changed segments: {listed}.")
        kept = f"keep {(self.rules['kept'] >= 0.999).sum():,} of {len(self.rules):,} rules, and "
        copies = f"{self.copies:.1%} are copies of a real row"
        return [*lines, f"{about} {kept}{copies}." if len(self.rules) else f"{about}: {copies}."]


def report_new_rows(resampling: Resampling) -> dict[int, Report]:
    """By class code. Large classes are judged on a sample."""
    dataset, links, new_codes = resampling.dataset, resampling.links, resampling.new_codes
    size = int(np.clip(_MOST_CELLS // len(links.blocks), _FEWEST_ROWS, _MOST_ROWS))
    codes, originals, reports = dataset.codes.copy(), Originals(links), {}
    codes[resampling.removed] = -1
    for code in np.unique(new_codes).tolist():
        own, made = np.flatnonzero(codes == code), np.flatnonzero(new_codes == code)
        real = links.features.take(own[spread(len(own), size)])
        made = made[spread(len(made), size)]
        new = resampling.new.take(made)
        kept = [(rule.text, _share_kept(rule, links.features, new)) for rule in links.rules]
        reports[code] = Report(
            dataset.classes[code],
            _shifts(real, new),
            _segments(real, new, links.learned),
            pd.DataFrame(kept, columns=["rule", "kept"]).sort_values("kept", kind="stable"),
            float(originals.include(new.matrix).mean()),
        )
    return reports


def _share_kept(rule: Rule, real: Features, new: Features) -> float:
    kept = rule.holds(new.matrix)
    if not kept.all():  # in a long table, rules come from a sample, and a real row may break one
        kept |= Together(rule.columns, rule.names, rule.text, real.matrix).holds(new.matrix)
    return float(kept.mean())


def _shifts(real: Features, new: Features) -> pd.DataFrame:
    columns = real.schema.positions(*MEASURED, *FLAGS)
    before, after = (pd.DataFrame(part.matrix[:, columns], dtype=float) for part in (real, new))
    with np.errstate(over="ignore", invalid="ignore"):
        shift = ((after.mean() - before.mean()) / before.std()).fillna(0)
    rows = []
    for place in shift.abs().nlargest(_LISTED).index:
        column = real.schema.columns[columns[place]]
        origin = np.nan if column.role is Role.DATE else float(column.origin or 0)
        means = (origin + part[place].mean() for part in (before, after))
        rows.append((str(column.name), *means, shift[place]))
    return pd.DataFrame(rows, columns=["column", "real", "new", "shift"])


def _segments(real: Features, new: Features, columns: np.ndarray) -> pd.DataFrame:
    segments = Segments.of(real, real.matrix, columns, _SEGMENT_PARTS)
    found = segments(real.matrix)
    before, after = segments.shares(found), segments.shares(segments(new.matrix))
    large = np.flatnonzero((before >= _SMALLEST_SEGMENT) & (before < 1))
    change = np.abs(np.log((after[large] + 0.005) / (before[large] + 0.005)))
    rows: dict[int, tuple[str, float, float]] = {}
    for segment in large[np.argsort(-change, kind="stable")]:
        place = int(segments.starts.searchsorted(segment, "right")) - 1
        if place not in rows and len(rows) < _LISTED:
            name = _named(real.take(np.flatnonzero(found[:, place] == segment)), columns[place])
            rows[place] = name, before[segment], after[segment]
    return pd.DataFrame(list(rows.values()), columns=["segment", "real", "new"])


def _named(members: Features, at: int) -> str:
    name, values = members.schema.columns[at].name, members.matrix[:, at]
    if np.isnan(values[0]):
        return f"{name} empty"
    ends = members.take(np.array([values.argmin(), values.argmax()]))
    low, high = legible(ends.column_cells(at)).str.strip()
    return f"{name} = {low}" if values.min() == values.max() else f"{name} from {low} to {high}"
