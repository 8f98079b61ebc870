"""Quantile bands of p_m(k), as a picture."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from bounds.terms.errors import InputError, quoted

if TYPE_CHECKING:  # Other commands use `plot_format`, and do without numba.
    from bounds.simulation.experiment import FixedHorizon, ToThreshold

FORMATS = ("png", "pdf", "svg")
_BLUE = "#1f5fa8"


def plot_format(path: Path) -> str:
    """The format that a file's name asks for."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"plot = {quoted(path)} must end in one of .{', .'.join(FORMATS)}")
    return suffix


def bands_plot(simulation: "FixedHorizon | ToThreshold", file_format: str) -> bytes:
    from matplotlib.figure import Figure

    from bounds.render.simulation import heading
    from bounds.simulation.experiment import QUANTILES, FixedHorizon

    if (bands := simulation.bands) is None:
        raise InputError("a plot needs a simulation made with bands=True")
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(bands.steps, bands.quantiles[0.5], color=_BLUE, label="median")
    for low, high in reversed([pair for pair in zip(QUANTILES, QUANTILES[::-1], strict=True) if pair[0] < 0.5]):
        axes.fill_between(
            bands.steps,
            bands.quantiles[low],
            bands.quantiles[high],
            color=_BLUE,
            alpha=0.12 + low,
            linewidth=0,
            label=f"{low:.0%} to {high:.0%}",
        )
    if isinstance(simulation, FixedHorizon):
        level, name = 1 - simulation.epsilon, "1 − ε"
    else:
        level, name = simulation.until, "threshold"
    axes.axhline(float(level), color="#b3402a", linestyle="--", linewidth=1, label=name)
    axes.set(xlabel="step $k$", ylabel="$p_m(k)$", xlim=(0, max(bands.steps[-1], 1)), ylim=(-0.02, 1.02))
    axes.set_title("\n".join(heading(simulation)), fontsize="medium", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(title=f"{simulation.runs:,} runs", loc="outside right center", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format, dpi=150)
    return picture.getvalue()
