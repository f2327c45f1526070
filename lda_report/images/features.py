"""A labels file and its images to one row of statistics for each image."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pywt
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError
from tqdm import tqdm

from lda_report.arrays import Floats, on_all_cores
from lda_report.data.inputs import Input, encode
from lda_report.data.names import Names
from lda_report.data.table import Table
from lda_report.errors import InputError
from lda_report.images.wavelets import STATISTICS, WAVELETS, band_of, statistics
from lda_report.phrases import counted, nearest

FORMATS = ["PPM", "PNG", "JPEG", "TIFF"]
REGION = ("x", "y", "radius")
MAX_PIXELS = 50_000_000


@dataclass(frozen=True)
class Picture:
    """`region` is x, y and radius, in pixels from the top left; NaN for the whole image."""

    row: int
    path: Path
    region: Floats


def list_pictures(table: Table, folder: Path) -> tuple[list[Picture], list[str]]:
    """The images, and the columns that give their regions."""
    names = Names(table.columns, "column", [])
    file, region = names.get("file"), [name for name in map(names.get, REGION) if name]
    if file is None:
        raise InputError(f"{table.source} needs a column 'file' that names each image.")
    if 0 < len(region) < len(REGION):
        raise InputError(f"{table.source}: a region needs all of the columns x, y and radius.")
    regions = (
        encode(table, [Input(name, name) for name in region], region, None).values
        if region
        else np.full((len(table.frame), 3), np.nan)
    )
    files = table.frame[file].fillna("")
    return [
        Picture(row, folder / str(name).strip(), where)
        for row, name, where in zip(table.frame.index, files, regions, strict=True)
    ], region


def wavelet_features(
    pictures: list[Picture], wavelets: Sequence[str], level: int, band: str, progress: bool
) -> pd.DataFrame:
    wavelets = list(dict.fromkeys(wavelets or WAVELETS))
    for wavelet in wavelets:
        if wavelet not in (known := pywt.wavelist(kind="discrete")):
            raise InputError(f"There is no wavelet '{wavelet}'. {nearest(wavelet, known)}")

    def describe(picture: Picture) -> tuple[int, list[float]] | str:
        try:
            depth, pixels = _load(picture)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            unknown = "it is not a PGM, PNG, JPEG or TIFF image" if isinstance(error, UnidentifiedImageError) else ""
            return f"  row {picture.row}, {picture.path}: {unknown or getattr(error, 'strerror', None) or error}"
        return depth, [value for wavelet in wavelets for value in statistics(band_of(pixels, wavelet, level, band))]

    # WeasyPrint turns this on for the whole process, and half an image would then pass for a whole one.
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        described = on_all_cores(describe, pictures, most=len(pictures))
        done = list(tqdm(described, "Images", len(pictures), leave=False, delay=0.5, disable=not progress or None))
    if faults := [each for each in done if isinstance(each, str)]:
        raise InputError(
            "\n".join([f"{counted(len(faults), 'image')} cannot be used, so nothing was written:", *faults])
        )
    results = [each for each in done if not isinstance(each, str)]
    by_depth = {depth: picture.path for picture, (depth, _) in zip(pictures, results, strict=True)}
    if len(by_depth) > 1:
        raise InputError(
            f"{by_depth[8]} has 8 bits and {by_depth[16]} has 16, so their statistics are on different scales. Convert"
            " all to one depth."
        )
    columns = [f"{wavelet}_{name}" for wavelet in wavelets for name in STATISTICS]
    return pd.DataFrame([values for _, values in results], [picture.row for picture in pictures], columns)


def _load(picture: Picture) -> tuple[int, Floats]:
    """The bit depth, and the grey levels of the square around the region."""
    with Image.open(picture.path, formats=FORMATS) as image:
        if image.width * image.height > MAX_PIXELS:
            raise ValueError(f"{image.width} x {image.height} pixels is over the limit of {MAX_PIXELS:,}")
        if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
            raise ValueError("it holds several pages; save the one that is meant")
        ImageOps.exif_transpose(image, in_place=True)
        deep = image.mode.startswith(("I", "F"))
        pixels = np.asarray(image if deep else image.convert("L"))
    if not np.isnan(picture.region).all():
        x, y, radius = picture.region
        height, width = pixels.shape
        if not (0 <= x < width and 0 <= y < height and radius >= 1):
            raise ValueError(f"x, y and radius must all be given, and lie within its {width} x {height} pixels")
        pixels = pixels[max(round(y - radius), 0) : round(y + radius), max(round(x - radius), 0) : round(x + radius)]
    if not np.isfinite(pixels).all():
        raise ValueError("some of its pixels are not numbers")
    return 16 if deep else 8, pixels.astype(float)
