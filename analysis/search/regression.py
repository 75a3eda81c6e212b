"""A linear fit with named features and a prior for each, so that it says something of what was never played."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from analysis.stats import Floats

Key = tuple[Hashable, ...]
Features = Mapping[Key, float]


def predict(
    prior: Callable[[Key], tuple[float, float]],
    seen: Sequence[Features],
    values: ArrayLike,
    errors: ArrayLike,
    asked: Sequence[Features],
) -> tuple[Floats, Floats]:
    """The mean and the variance of each of `asked`. `prior` gives a feature's mean and standard deviation."""
    from scipy import sparse

    rows, columns = [*seen, *asked], dict[Key, int]()
    places = [columns.setdefault(key, len(columns)) for row in rows for key in row]
    amounts, ends = [amount for row in rows for amount in row.values()], np.cumsum([0, *map(len, rows)])
    design = sparse.csr_array((amounts, places, ends), shape=(len(rows), len(columns)))
    means, spreads = np.array([prior(key) for key in columns]).T
    expected, scaled, count = design @ means, sparse.csr_array(design * spreads), len(seen)
    shared = (scaled @ scaled[:count].T).toarray()
    weights = shared[count:] @ np.linalg.inv(shared[:count] + np.diag(np.square(errors)))
    mean = expected[count:] + weights @ (values - expected[:count])
    variance = (scaled[count:] ** 2).sum(axis=1) - (weights * shared[count:]).sum(axis=1)
    return mean.round(6), np.maximum(variance, 0).round(9)  # so that no machine's last digits decide a choice


def mean_of(rows: Sequence[Features]) -> dict[Key, float]:
    return {key: fmean(row.get(key, 0.0) for row in rows) for row in rows for key in row}


def less(row: Features, other: Features) -> dict[Key, float]:
    return {key: row.get(key, 0.0) - other.get(key, 0.0) for key in {**row, **other}}
