"""A measured figure, judged against its target and printed as a row of a Markdown table."""

import platform
from dataclasses import dataclass
from typing import NamedTuple

import psutil


def _row(*cells: str) -> str:
    return "| " + " | ".join(map(str.ljust, cells, (52, 9, 32, 7, 24, 8))) + " |"


HEADING = _row("Work", "Measured", "Baseline", "Ratio", "Target", "Peak") + "\n" + "|---" * 6 + "|"


class Baseline(NamedTuple):
    name: str
    value: float


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    baseline: Baseline | None = None
    peak_mb: float | None = None
    unit: str = "s"
    under: float | None = None
    over: float | None = None
    """Targets for the value itself."""
    within: float | None = None
    """A target for the value over the baseline."""
    faster: float | None = None
    """A target for the baseline over the value."""

    @property
    def ratio(self) -> float:
        assert self.baseline
        return self.baseline.value / self.value if self.faster else self.value / self.baseline.value

    @property
    def missed(self) -> bool:
        if self.under:
            return self.value >= self.under
        if self.over:
            return self.value < self.over
        if self.within:
            return self.ratio > self.within
        return bool(self.faster and self.ratio < self.faster)

    def __str__(self) -> str:
        target = (
            (self.under and f"under {self._amount(self.under)}")
            or (self.over and f"at least {self._amount(self.over)}")
            or (self.within and f"within {self.within:g}x")
            or (self.faster and f"{self.faster:g}x as fast")
        )
        return _row(
            self.work,
            self._amount(self.value),
            f"{self._amount(self.baseline.value)}, {self.baseline.name}" if self.baseline else "",
            f"{_rounded(self.ratio)}x" if self.baseline else "",
            f"{target}: {'MISSED' if self.missed else 'met'}" if target else "",
            f"{self.peak_mb:,.0f} MB" if self.peak_mb else "",
        )

    def _amount(self, value: float) -> str:
        if self.unit == "s" and value < 1:
            return f"{_rounded(1000 * value)} ms"
        return f"{_rounded(value)} {self.unit}".strip()


def _rounded(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def machine() -> str:
    memory = f"{psutil.virtual_memory().total / 1e9:.0f} GB"
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    return f"{psutil.cpu_count()} cores, {memory}, {system}, load {psutil.getloadavg()[0]:.1f} at the start"
