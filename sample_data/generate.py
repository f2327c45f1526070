"""Writes the sample data: python generate.py. WDBC comes from scikit-learn's copy; the rest is synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy import ndimage
from sklearn.datasets import load_breast_cancer

HERE = Path(__file__).parent


def wdbc():
    source = load_breast_cancer()
    kinds = "radius texture perimeter area smoothness compactness concavity concavepoints symmetry fractal_dimension"
    names = [f"{kind}_{summary}" for summary in ("mean", "se", "worst") for kind in kinds.split()]
    frame = pd.DataFrame(source.data, columns=names)
    frame.insert(0, "diagnosis", np.where(source.target == 0, "M", "B"))
    return frame


def anaemia(random):
    """Three kinds of anaemia with invented laboratory values."""
    names = ["haemoglobin", "mcv", "rdw", "red_cells", "ferritin", "crp"]
    medians = {
        "iron": (90, [9.8, 73, 17.0, 4.2, 14, 3.0]),
        "thalassaemia": (60, [11.2, 66, 15.2, 5.4, 70, 2.5]),
        "chronic": (70, [10.2, 83, 14.8, 3.8, 130, 13.0]),
    }
    spread = np.array([0.11, 0.085, 0.11, 0.12, 0.85, 0.9])
    parts = []
    for kind, (size, median) in medians.items():
        noise = 0.85 * random.normal(size=(size, 6)) + random.normal(size=(size, 1)) * [0.5, 0.4, -0.4, 0.3, 0.3, 0]
        parts.append(pd.DataFrame((median * np.exp(spread * noise)).round(1), columns=names).assign(cause=kind))
    frame = pd.concat(parts).sample(frac=1, random_state=random)[["cause", *names]]
    frame.insert(0, "patient", [f"S{number:03}" for number in range(1, len(frame) + 1)])
    return frame


def skewed(random):
    """Two groups on four markers, of which one has a long tail in one group."""
    group = np.repeat([0, 1], 50)
    values = random.normal(size=(100, 4)) * 10 + [50, 40, 60, 30] + np.outer(group, [8, 16, 7, 0])
    values[:50, 1] += (random.random(50) < 0.15) * random.lognormal(3.8, 0.5, 50)
    frame = pd.DataFrame(values.round(1), columns=[f"marker_{letter}" for letter in "abcd"])
    frame.insert(0, "ill", group)
    return frame


def images(random):
    """A bright spot on a grainy ground; a little larger and rougher in one group."""
    folder = HERE / "synthetic_images"
    folder.mkdir(exist_ok=True)
    radius, rows = np.hypot(*(np.indices((64, 64)) - 31.5)), []
    for number in range(80):
        rough = number % 2
        ground = ndimage.gaussian_filter(random.normal(size=(64, 64)), 4) * random.normal(150 + 60 * rough, 35)
        spot = random.normal(70, 10) * np.exp(-((radius / random.normal(13 + 3 * rough, 2.5)) ** 2))
        name = f"synthetic_{number + 1:02}.png"
        Image.fromarray(np.clip(random.normal(90, 6) + ground + spot, 0, 255).astype(np.uint8)).save(folder / name)
        rows.append((name, "rough" if rough else "smooth"))
    pd.DataFrame(rows, columns=["file", "label"]).to_csv(folder / "labels.csv", index=False)


if __name__ == "__main__":
    wdbc().to_csv(HERE / "wdbc.csv", index=False)
    anaemia(np.random.default_rng(1)).to_csv(HERE / "anaemia.csv", index=False)
    skewed(np.random.default_rng(2)).to_csv(HERE / "skewed.csv", index=False)
    images(np.random.default_rng(3))
