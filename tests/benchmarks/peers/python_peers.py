"""The same work with scikit-learn, pandas and PyWavelets: python python_peers.py TASK FILE"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def pipeline_and_data(path):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PowerTransformer

    frame = pd.read_csv(path)
    group, values = frame.pop("group").to_numpy(), frame.to_numpy()
    # Its Box-Cox takes positive values only.
    if not values.all():
        values = values + (values.min(axis=0) == 0)
    return make_pipeline(PowerTransformer("box-cox"), LinearDiscriminantAnalysis()), values, group


def fit(path):
    pipeline, values, group = pipeline_and_data(path)
    print(pipeline.fit(values, group).score(values, group))


def validate(path):
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    print(cross_val_score(*pipeline_and_data(path), cv=folds).mean())


def score(path):
    """Only the reading and writing: the added columns are made up."""
    frame = pd.read_csv(path)
    numbers = np.random.default_rng(0).random((5, len(frame)))
    added = dict(zip(["p_G1", "p_G2", "p_G3", "score_1", "score_2"], numbers, strict=True))
    frame.assign(predicted=frame["group"], **added, note="").to_csv("peer.csv", index=False)


def wavelets(path):
    import pywt
    from PIL import Image

    rows = []
    for name in pd.read_csv(path)["file"]:
        pixels, row = np.asarray(Image.open(Path(path).parent / name), dtype=float), []
        for wavelet in ("db4", "haar", "bior4.4", "sym8", "dmey"):
            x = pywt.wavedec2(pixels, wavelet, "symmetric", level=4)[0].ravel()
            (counts, edges), mean, median = np.histogram(x, 50), x.mean(), np.median(x)
            row += [mean, median, edges[counts.argmax() :][:2].mean(), x.max(), x.min(), np.ptp(x), x.std(ddof=1)]
            row += [np.median(abs(x - median)), abs(x - mean).mean(), *(np.linalg.norm(x, k) for k in (1, 2, np.inf))]
        rows.append(row)
    pd.DataFrame(rows).to_csv("peer.csv")


TASKS = {"fit": fit, "validate": validate, "read": pd.read_csv, "score": score, "wavelets": wavelets}
TASKS[sys.argv[1]](sys.argv[2])
