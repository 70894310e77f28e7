"""Rules are planted, and checked by their own formulas on what the samplers return."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from smotecls_core import CVAE, SMOTECLS, SPVL, InputError
from smotecls_core.synthesis.links import Links
from smotecls_core.tables.columns.features import read_features

DAY = pd.Timedelta(days=1)
CITIES = np.array([f"city {number}" for number in range(24)])


def band(age):
    return np.array(["young", "middle", "old"])[np.digitize(age, [30, 55])]


# The columns that each rule is planted in, made from random draws, and its check.
PLANTED = {
    "sum": (
        lambda u, v: {"net": (net := (900 * u).round(2)), "fee": (fee := (9 * v).round(2)),
                      "gross": (net + fee).round(2)},
        lambda t: np.isclose(t.net + t.fee, t.gross),
    ),
    "sum with gaps": (
        lambda u, v: {"home": (home := (50 * u).round()), "all": home + (50 * v).round(),
                      "away": np.where(np.arange(len(u)) % 3, (50 * v).round(), np.nan)},
        lambda t: (t.home + t.away == t["all"]) | t.away.isna(),
    ),
    "product": (
        lambda u, v: {"price": (price := (5 + 90 * u).round(2)), "units": (9 * v).astype(int),
                      "total": (price * (9 * v).astype(int)).round(2)},
        lambda t: np.isclose(t.price * t.units, t.total),
    ),
    "discount": (
        lambda u, v: {"rate": (r := (20 + 70 * u).round(2)), "off": (off := v * 999 // 1 % 4 / 20),
                      "hours": (h := 1 + (30 * v).round()), "bill": (r * h * (1 - off)).round(2)},
        lambda t: (t.rate * t.hours * (1 - t.off) - t.bill).abs() < 0.006,
    ),
    "product and sum": (
        lambda u, v: {"km": (km := (80 * u).round()), "tip": (tip := v * 1e4 // 1 % 9),
                      "tariff": (per := (1 + v).round(2)), "fare": (km * per + tip).round(2)},
        lambda t: np.isclose(t.km * t.tariff + t.tip, t.fare),
    ),
    "rounded ratio": (
        lambda u, v: {"kg": (kg := (50 + 60 * u).round()), "m": (m := (1.5 + v / 2).round(2)),
                      "bmi": (kg / m**2).round(1)},
        lambda t: (t.kg / t.m**2 - t.bmi).abs() < 0.051,
    ),
    "dates": (
        lambda u, v: {"start": (start := pd.Timestamp("2024") + (700 * u).round() * DAY),
                      "nights": (20 * v).round(), "end": start + (20 * v).round() * DAY},
        lambda t: t.start + t.nights * DAY == t.end,
    ),
    "order": (
        lambda u, v: {"limit": (limit := (99 * u).round(1)), "used": (limit * v).round(1)},
        lambda t: t.used <= t.limit,
    ),
    "order of a day and a moment": (
        lambda u, v: {"sent": (sent := pd.Timestamp("2024") + (60 * u).round() * DAY),
                      "read": sent + (3e6 * v).round() * pd.Timedelta(seconds=1)},
        lambda t: t.sent <= t.read,
    ),
    "band": (
        lambda u, v: {"age": (age := 18 + 60 * u), "band": band(age)},
        lambda t: t.band == band(t.age),
    ),
    "flag": (
        lambda u, v: {"debt": 1e4 * u, "high": u > 0.8},
        lambda t: t.high == (t.debt > 8e3),
    ),
    "logarithm": (
        lambda u, v: {"pay": (pay := (100 + 1e5 * u).round()), "log_pay": np.log(pay).round(4)},
        lambda t: np.isclose(np.log(t.pay), t.log_pay, atol=1e-4),
    ),
    "zeros": (
        lambda u, v: {"calls": (40 * u).round() * (u > 0.3), "minutes": (1 + 30 * v) * (u > 0.3)},
        lambda t: (t.calls == 0) == (t.minutes == 0),
    ),
    "level": (
        lambda u, v: {"city": (city := CITIES[(24 * u).astype(int)]), "land": city < "city 17"},
        lambda t: t.land == (t.city < "city 17"),
    ),
    "one level": (
        lambda u, v: {"line": np.where(u < 0.3, "off", np.where(u < 0.6, "dsl", "fibre")),
                      "backup": np.where(u < 0.3, "no line", np.where(v < 0.5, "cloud", "disk"))},
        lambda t: (t.line == "off") == (t.backup == "no line"),
    ),
}  # fmt: skip


def table(kinds, seed, rows=400):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.15).astype(int)
    columns = {f"free {at}": (rng.normal(size=rows) + y).round(2) for at in range(3)}
    for kind in kinds:
        columns |= PLANTED[kind][0](*rng.random((2, rows)))
    return pd.DataFrame(columns).sample(frac=1, axis="columns", random_state=seed), y


def new_rows(sampler, X, y):
    return sampler.fit_resample(X, y)[0][sampler.provenance_["synthetic"]]


def assert_kept(sampler, kinds, seed):
    X, y = table(kinds, seed)
    new = new_rows(sampler, X, y)
    assert [kind for kind in kinds if not PLANTED[kind][1](new).all()] == []
    assert all(new[name].isin(X[name]).all() for name in X)
    assert len(new.merge(X)) < 0.01 * len(new)


@settings(
    max_examples=20,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(st.sampled_from(list(PLANTED)), min_size=1, max_size=6, unique=True),
    st.sampled_from(["crossover", "smote", "adasyn"]),
    st.integers(0, 999),
)
def test_planted_rules_hold(kinds, oversampler, seed):
    assert_kept(SMOTECLS(oversampler=oversampler, random_state=seed), kinds, seed)


@pytest.mark.parametrize("kind", [SMOTECLS, SPVL, CVAE])
def test_all_planted_rules_hold_at_once(kind):
    assert_kept(kind(steps=20, random_state=0), list(PLANTED), 0)


def test_rules_are_written_as_people_would():
    X, _ = table(["sum", "product", "order", "zeros"], 0)
    X = X[["net", "fee", "gross", "price", "units", "total", "used", "limit", "calls", "minutes"]]
    texts = {rule.text for rule in Links.of(read_features(X)).rules}
    assert texts >= {
        "gross = net + fee", "total = price × units", "used ≤ limit", "minutes is 0 where calls is"
    }  # fmt: skip


def test_rules_are_found_far_apart_in_a_wide_table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 600)).round(2)
    X[:, 590] = X[:, 3] + X[:, 300]
    rules = Links.of(read_features(pd.DataFrame(X))).rules
    assert [sorted(rule.columns) for rule in rules] == [[3, 300, 590]]


@pytest.mark.parametrize("rows", [12, 20, 40, 80])
def test_independent_columns_are_not_tied_in_a_small_table(rows):
    rng = np.random.default_rng(rows)
    for _ in range(10):
        kinds = [
            rng.normal(size=(rows, 4)).round(1),
            rng.poisson(0.4, (rows, 4)),
            rng.random((rows, 4)) < 0.2,
            rng.integers(9, size=(rows, 4)),
            rng.choice(list("abcde"), (rows, 4)),
        ]
        X = pd.concat(map(pd.DataFrame, kinds), axis=1, ignore_index=True)
        twice = pd.concat([X, X], ignore_index=True)
        assert Links.of(read_features(twice)).rules == ()


def test_users_add_and_remove_links():
    X, y = table(["sum"], 0)
    pair, gross = ["free 0", "free 2"], PLANTED["sum"][1]
    assert len(new_rows(SMOTECLS(random_state=0), X, y).merge(X[pair])) < 0.8 * (y == 0).sum()
    for unlinks in (["gross"], ["fee", "gross", "net"]):
        new = new_rows(sampler := SMOTECLS(links=[pair], unlinks=[unlinks], random_state=0), X, y)
        assert len(new.merge(X[pair].drop_duplicates())) == len(new)
        assert gross(new).mean() < 0.5
        assert list(sampler.links_.values()) == [tuple(pair)]
    with pytest.raises(InputError, match="'tax'"):
        SMOTECLS(links=[["net", "tax"]]).fit_resample(X, y)
