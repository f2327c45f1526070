"""One band of a two-dimensional wavelet decomposition, and twelve statistics of it."""

import numpy as np
import pywt

from lda_report.arrays import Floats

WAVELETS = ("db4", "haar", "bior4.4", "sym8", "dmey")
STATISTICS = (
    "mean",
    "median",
    "mode",
    "max",
    "min",
    "range",
    "sd",
    "median_ad",
    "mean_ad",
    "l1_norm",
    "l2_norm",
    "max_norm",
)
# Whether the last level keeps the detail, across the image and then down it.
BANDS = {"approximation": (0, 0), "horizontal": (0, 1), "vertical": (1, 0), "diagonal": (1, 1)}
MODE_BINS = 50


def band_of(pixels: Floats, wavelet: str, level: int, band: str) -> Floats:
    """What `pywt.wavedec2` gives for that band at the deepest level, with symmetric extension.

    The transform is separable, so all levels can run across the rows first. That leaves little to run down the
    columns, and the other bands are never finished.
    """
    for detail in BANDS[band]:
        for step in range(1, level + 1):
            pixels = pywt.dwt(pixels, wavelet, "symmetric")[detail if step == level else 0]
        pixels = np.ascontiguousarray(pixels.T)
    return pixels


def statistics(coefficients: Floats) -> list[float]:
    """In the order of STATISTICS. The mode is the centre of the first fullest of 50 equal bins."""
    values = coefficients.ravel()
    mean, median, low, high = values.mean(), np.median(values), values.min(), values.max()
    mode = low
    if high - low > 1e-9 * max(abs(low), abs(high)):
        counts, edges = np.histogram(values, MODE_BINS)
        mode = edges[counts.argmax() : counts.argmax() + 2].mean()
    sd = values.std(ddof=1) if len(values) > 1 else 0.0
    deviations = [np.median(np.abs(values - median)), np.abs(values - mean).mean()]
    norms = [np.abs(values).sum(), np.sqrt((values**2).sum()), np.abs(values).max()]
    return [float(value) for value in (mean, median, mode, high, low, high - low, sd, *deviations, *norms)]
