"""Numbers as readers see them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

DASH = "–"
MAX_DECIMALS = 4


@dataclass(frozen=True)
class Format:
    decimals: int
    percent: bool = False

    def __call__(self, value: float) -> str:
        if math.isnan(value):
            return DASH
        if math.isinf(value):
            return "no limit"
        rounded = round(value * 100 if self.percent else value, self.decimals) + 0.0
        return f"{rounded:,.{self.decimals}f}".replace("-", "−") + "%" * self.percent

    def span(self, low: float, high: float) -> str:
        """An interval, which may lack one end or both."""
        if math.isfinite(low) and math.isfinite(high):
            return f"{self(low)} to {self(high)}"
        if math.isfinite(low):
            return f"at least {self(low)}"
        return f"at most {self(high)}" if math.isfinite(high) else ""

    def estimate(self, value: float, low: float, high: float) -> str:
        span = self.span(low, high)
        if not math.isfinite(value):
            return span or DASH
        return f"{self(value)} ({span})" if span else self(value)


def floats(values: Iterable[object]) -> np.ndarray:
    """Whatever is missing or no number becomes NaN."""
    return pd.to_numeric(pd.Series(list(values), dtype=object), errors="coerce").to_numpy(float, na_value=np.nan)


def finite(values: Iterable[object]) -> np.ndarray:
    numbers = floats(values)
    return numbers[np.isfinite(numbers)]


def format_for(values: Iterable[object], *, percent: bool = False, widths: Iterable[object] = ()) -> Format:
    """One format for a column: as many decimals as its intervals can bear, or about three digits without any."""
    sizes = np.abs(finite(values)) * (100 if percent else 1)
    spreads = finite(widths) * (100 if percent else 1)
    spreads = spreads[spreads > 1e-9]
    both = np.concatenate([sizes, spreads])
    if np.allclose(both, both.round(), rtol=0, atol=1e-9) and not (percent and len(spreads)):
        decimals = 0
    elif len(spreads):
        decimals = min(math.ceil(0.8 - math.log10(np.quantile(spreads, 0.25))), 1 if percent else 3)
    else:
        decimals = min(2 - math.floor(math.log10(np.quantile(sizes[sizes > 0], 0.75))), 1 if percent else MAX_DECIMALS)
    return Format(max(decimals, 0), percent)
