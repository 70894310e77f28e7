"""What a level, a zero or a gap in one column allows in another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.synthesis.rules.sample import Sample

_MOST_LEVELS = 40
_FEWEST_ROWS = 5
_EDGE_ROWS = 8
_SHARPNESS = 0.3  # a limit has rows right up to it, where a mere tendency thins out


@dataclass(frozen=True, eq=False)
class Cases:
    """A column's cells, numbered: each value that stands out, then any other, then a gap."""

    marked: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, equal: np.ndarray, measured: bool) -> "Cases":
        """A column's common levels, or else its zero and a sentinel at either end."""
        common = values[(equal >= _FEWEST_ROWS) & ~np.isnan(values)]
        marked, counts = np.unique(common, return_counts=True)
        if measured and len(marked):
            at_end = (marked == np.nanmin(values)) | (marked == np.nanmax(values))
            return cls(marked[(marked == 0) | (at_end & (counts == counts.max()))])
        return cls(np.sort(marked[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]))

    def __len__(self) -> int:
        return len(self.marked) + 2

    def __call__(self, values: np.ndarray) -> np.ndarray:
        cases = np.isnan(values).astype(np.int8) + len(self.marked)
        for case, value in enumerate(self.marked):
            cases[values == value] = case
        return cases


@dataclass(frozen=True, eq=False)
class Combinations(Rule):
    cases: tuple[Cases, Cases]
    seen: np.ndarray

    def test(self, *values: np.ndarray) -> np.ndarray:
        return self.seen[self.cases[0](values[0]), self.cases[1](values[1])]


@dataclass(frozen=True, eq=False)
class Ranges(Rule):
    cases: Cases
    low: np.ndarray
    high: np.ndarray

    def test(self, *values: np.ndarray) -> np.ndarray:
        cases = self.cases(values[0])
        return ~((values[1] < self.low[cases]) | (values[1] > self.high[cases]))


def find_cases(sample: Sample) -> Iterator[Rule]:
    columns = zip(sample.values.T, sample.ranks[1].T, sample.measured, strict=True)
    cases = [Cases.of(*column) for column in columns]
    codes = np.array([case(values) for case, values in zip(cases, sample.values.T, strict=True)])
    yield from _combinations(sample, cases, codes)
    for at in np.flatnonzero(~sample.measured).tolist() if sample.measured.any() else ():
        yield from _ranges(sample, at, cases[at], codes[at])


def _combinations(sample: Sample, cases: list[Cases], codes: np.ndarray) -> Iterator[Rule]:
    ends = np.cumsum([len(case) for case in cases])
    starts = np.append(0, ends[:-1])
    marks = np.zeros((len(sample), ends[-1]), dtype=np.float32)
    marks[np.arange(len(sample)), codes + starts[:, None]] = 1
    counts = marks.sum(axis=0)
    used = np.flatnonzero((counts > 0) & (counts < len(sample)))
    seen = np.outer(counts > 0, counts > 0)
    marks = marks.take(used, axis=1)
    seen[np.ix_(used, used)] = marks.T @ marks > 0
    # A case's rows all fall within those cases of another column that hold this share of rows.
    shares = np.add.reduceat(seen * counts, starts, axis=1) / len(sample)
    choices = np.add.reduceat(counts > 0, starts)
    evidence = -counts[:, None] * np.log(shares.clip(min=1e-9)) - choices * np.log(2)
    # That a number is merely not at its end is a tendency: the case has to pin it down.
    evidence[seen[:, ends - 2] & sample.measured] = 0
    tied = np.maximum.reduceat(evidence, starts) > sample.bar
    for a, b in np.argwhere(np.triu(tied | tied.T, 1)):
        columns, names = sample.about(a, b)
        table = seen[starts[a] : ends[a], starts[b] : ends[b]].copy()
        text = _described(names, (cases[a], cases[b]), table, all(sample.measured[[a, b]]))
        yield Combinations(columns, names, text, (cases[a], cases[b]), table)


def _described(
    names: tuple[str, ...], cases: tuple[Cases, Cases], seen: np.ndarray, measured: bool
) -> str:
    for table, (first, second), (own, other) in (
        (seen, names, cases),
        (seen.T, names[::-1], cases[::-1]),
    ):
        if table[-1, -1] and not table[-1, :-1].any():
            return f"{second} is empty where {first} is"
        zeros = measured and own.marked[:1].tolist() == other.marked[:1].tolist() == [0]
        if zeros and not table[0, 1:-1].any():
            return f"{second} is 0 where {first} is"
    return "{} and {} occur only in certain combinations".format(*names)


def _ranges(sample: Sample, at: int, cases: Cases, codes: np.ndarray) -> Iterator[Rule]:
    members = np.flatnonzero(sample.measured)
    values, lower = sample.values[:, members], sample.ranks[0][:, members]
    filled = ~np.isnan(values)
    low, high = (np.full((len(cases), len(members)), end) for end in (-np.inf, np.inf))
    limited = np.zeros(len(members), dtype=bool)
    for case in np.flatnonzero(np.bincount(codes) >= _EDGE_ROWS):
        own = values[codes == case]
        low[case], high[case] = np.fmin.reduce(own), np.fmax.reduce(own)
        share = filled[codes == case].sum(axis=0) / filled.sum(axis=0).clip(min=1)
        for sign, beyond in ((1, values < low[case]), (-1, values > high[case])):
            # Rows of this case that chance would have put beyond its limit.
            outside = beyond.sum(axis=0)
            for other in np.flatnonzero(~limited & (outside * share > sample.bar / 2)):
                ranks = sign * lower[filled[:, other], other].astype(int)
                limited[other] = _is_limit(ranks, codes[filled[:, other]] == case, sample.bar)
    for other in np.flatnonzero(limited):
        columns, names = sample.about(at, members[other])
        text = "{} limits the range of {}".format(*names)
        yield Ranges(columns, names, text, cases, low[:, other], high[:, other])


def _is_limit(ranks: np.ndarray, own: np.ndarray, bar: float) -> bool:
    """Whether the `own` rows stop at their lowest rank: sharply, or far short of the others."""
    ordered = np.sort(ranks[own])
    if len(ordered) < _EDGE_ROWS:
        return False
    outside = np.count_nonzero(ranks < ordered[0])
    at_edge, overall = (
        np.count_nonzero(ordered <= end) / (np.count_nonzero(ranks <= end) - outside)
        for end in (ordered[_EDGE_ROWS - 1], ordered[-1])
    )
    fewer, more = sorted((len(ordered), int(outside)))
    evidence = -fewer * np.log1p(-more / len(ranks)) if fewer else 0
    return bool(evidence > bar * (2 if at_edge >= _SHARPNESS * overall else 10))
