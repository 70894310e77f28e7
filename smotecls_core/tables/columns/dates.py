"""Dates, times and durations, typed or written as text, as whole steps on a line."""

import datetime as dt
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from smotecls_core.tables.columns.codec import BadCell, Quantity, widened
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.text import as_cells, as_text, legible, matches, sample, without_gaps

_STEPS = [np.timedelta64(1, unit) for unit in ("D", "h", "m", "s", "ms", "us", "ns")]
_NAMED = "(?i:(jan|feb|ma[ry]|apr|ju[ln]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*)"
_DATE_LIKE = rf"^(\d{{1,4}}[-/. :]+(\d|{_NAMED})|{_NAMED}[-., ]+\d|\d{{8}}$|[12]\d{{5}}$).{{0,36}}$"
_OFFSET = r"(?:Z|[-+]\d\d(?::?\d\d)?)$"
# pandas guesses neither two-digit years nor times of day.
_SHORT_DAYS = ("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y", "%d %b %y")
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_UNGUESSED = (
    *_SHORT_DAYS,
    *_TIMES,
    *(f"{day} {time}" for day in (*_SHORT_DAYS, "%m/%d/%Y", "%d/%m/%Y") for time in _TIMES),
    *("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %Y", "%B %Y"),
    "%Y%m",
)
# Durations, whose hours may pass 23. They take the place of a pattern.
_SPANS = {"H:MM": r"\d+:[0-5]\d", "H:MM:SS": r"\d+:[0-5]\d:[0-5]\d"}
NOT_A_DATE = "which is not a date like the others. Correct it, or make the column a category"


@dataclass(frozen=True)
class Calendar:
    """Counts in the coarsest step that the column uses, so that whole days stay whole."""

    pattern: str | None = None  # for text
    unit: str = "us"
    step: int = 1  # in units
    zone: Any = None
    wall_clock: bool = False  # local midnights, which daylight saving spaces unevenly
    duration: bool = False

    def read(self, cells: pd.Series) -> np.ndarray:
        if self.pattern is None or cells.dtype.kind == "M":
            return self.count(_typed_moments(cells))
        moments, stray = _parse(without_gaps(as_text(cells)), self.pattern)
        if stray.any():
            raise BadCell(int(stray.argmax()), NOT_A_DATE, Role.DATE)
        return self.count(moments)

    def count(self, moments: pd.Index) -> np.ndarray:
        if self.wall_clock and moments.tz:
            moments = moments.tz_convert(self.zone).tz_localize(None)
        return widened(moments.as_unit(self.unit).asi8 // self.step, moments.isna())

    def moments(self, numbers: np.ndarray) -> pd.Index:
        """As the clock shows them, without a zone."""
        gaps = pd.isna(numbers)
        ticks = np.where(gaps, 0, numbers).astype(np.int64) * self.step
        kind = "m8" if self.duration else "M8"
        moments = pd.Index(ticks.view(f"{kind}[{self.unit}]")).where(~gaps)
        if self.zone and not self.wall_clock:
            return moments.tz_localize("UTC").tz_convert(self.zone).tz_localize(None)
        return moments


def read_typed_dates(cells: pd.Series) -> Quantity:
    return _quantity(_typed_moments(cells), None)


def _typed_moments(cells: pd.Series) -> pd.Index:
    if isinstance(cells.dtype, pd.PeriodDtype):
        return pd.DatetimeIndex(cells.dt.to_timestamp())
    if (kind := pd.api.types.infer_dtype(cells.dropna())) == "time":
        return pd.to_timedelta(pd.Index(legible(cells)))
    if isinstance(cells.dtype, pd.ArrowDtype):
        cells = pa.array(cells).to_pandas(date_as_object=False)
    return pd.TimedeltaIndex(cells) if kind.startswith("timedelta") else pd.DatetimeIndex(cells)


def _quantity(moments: pd.Index, pattern: str | None) -> Quantity:
    zone, present = getattr(moments, "tz", None), moments.dropna()
    tick = np.timedelta64(1, moments.unit)
    steps = [int(step // tick) for step in _STEPS if step >= tick]
    wall_clock = bool(zone) and not (present.tz_localize(None).asi8 % steps[0]).any()
    step = next(step for step in steps if wall_clock or not (present.asi8 % step).any())
    calendar = Calendar(pattern, moments.unit, step, zone, wall_clock, moments.dtype.kind == "m")
    return Quantity(calendar, calendar.count(moments))


def read_written_dates(text: pa.Array, role: Role | None) -> Quantity | None:
    """None if the column is not one of dates."""
    examples = sample(text, 100)
    alike = examples.filter(matches(examples, _DATE_LIKE))
    if len(alike) <= len(examples) / 2:
        return None
    fits = {p: int((~_parse(alike, p)[1]).sum()) for p in _patterns(alike[0].as_py(), alike)}
    best = max(fits.values(), default=0)
    if best <= len(examples) / 3:
        return None
    text = without_gaps(text)
    readings = sorted(
        ((pattern, *_parse(text, pattern)) for pattern in fits if fits[pattern] == best),
        key=lambda reading: reading[2].sum(),
    )
    pattern, moments, stray = readings[0]
    if stray.any():
        # Among a few values, such as the seasons 2011-12 and 2012-13, a date is a coincidence.
        is_few = pc.count_distinct(text).as_py() <= 20
        if role is None and (stray & (is_few | ~matches(text, _DATE_LIKE))).mean() > 0.05:
            return None
        raise BadCell(int(stray.argmax()), NOT_A_DATE, Role.DATE)
    for _, others, other_stray in readings[1:]:
        if others.dtype.kind != moments.dtype.kind:
            continue
        differ = moments.notna() & (moments != others)
        if not other_stray.any() and differ.any():
            raise BadCell(
                int(differ.argmax()),
                "which may have the day or the month first. Write dates like 2024-01-31, or make "
                "the column a category",
                Role.DATE,
            )
    return _quantity(moments, pattern)


def _patterns(first: str, examples: pa.Array) -> list[str]:
    patterns: list[str | None] = []
    for example in (first, examples[len(examples) // 2].as_py(), examples[-1].as_py()):
        with warnings.catch_warnings(action="ignore"):
            patterns += [guess_datetime_format(example, dayfirst=order) for order in (False, True)]
        # strptime compiles each pattern anew, so only those with the same marks are tried.
        marks = set(re.findall(r"[^\w\s]", example))
        for pattern in (p for p in _UNGUESSED if set(re.sub(r"%.| ", "", p)) == marks):
            with suppress(ValueError):
                dt.datetime.strptime(example, pattern)
                patterns.append(pattern)
    # Nobody writes the day between year and month, or the month first with dots.
    usable = [
        pattern
        for pattern in dict.fromkeys(patterns)
        if pattern
        and (pattern in _TIMES or re.search("%[yY].*%[mbB]|%[mbB].*%[yY]", pattern))
        and not re.match(r"%Y.?%d|%m\.%d|%\w%\w%Y", pattern)
    ]
    usable += [span for span, form in _SPANS.items() if re.fullmatch(form, first)]
    return [*usable, "ISO8601"] if re.match(r"\d{4}-\d\d-\d\d", first) else usable


def _parse(text: pa.Array, pattern: str) -> tuple[pd.Index, np.ndarray]:
    """The moments, and which cells are neither dates nor gaps."""
    codes, distinct = pd.factorize(as_cells(text))
    with_offset = distinct[distinct.str.contains(rf":\d\d[.\d]* ?{_OFFSET}")]
    zoned = "%z" in pattern.lower() or (pattern == "ISO8601" and len(with_offset) > 0)
    if pattern in _SPANS:
        spans = distinct.where(distinct.str.fullmatch(_SPANS[pattern]))
        parsed = pd.to_timedelta(spans + ":00" * (pattern == "H:MM"), errors="coerce")
    else:
        parsed = pd.to_datetime(distinct, format=pattern, errors="coerce", utc=zoned)
    if zoned and len(with_offset) and (offset := re.search(_OFFSET, with_offset[0])):
        parsed = parsed.tz_convert(pd.Timestamp(f"2000-01-01T00:00{offset[0]}").tz)
    moments = parsed.take(codes, fill_value=pd.NaT)
    return moments, moments.isna() & (codes >= 0)
