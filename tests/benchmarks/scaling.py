"""Each feature as a whole process, on 1,000 x 30 and on ten times the rows: python scaling.py [WORD]"""

import sys
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
from harness import PROGRAM, WORK, csv_file, lognormal, measure, print_head, print_row, report


def plain(rows, **shape):
    return csv_file("_".join(map(str, ["plain", rows, *shape, *shape.values()])), lambda: lognormal(rows, 30, **shape))


def with_keys(rows, groups=3, **keys):
    return report(plain(rows, groups=groups), **keys)


def with_gaps(rows):
    def make():
        frame = lognormal(rows, 30)
        return frame.mask((np.random.default_rng(0).random(frame.shape) < 0.2) & (frame.columns != "group"))

    return report(csv_file(f"gaps_{rows}", make), preprocess=["impute", "box_cox"])


def saved_as(suffix, rows):
    frame, path = pd.read_csv(plain(rows)), WORK / f"input{suffix}"
    if suffix == ".sav":
        pyreadstat.write_sav(frame, str(path))
    elif suffix == ".xlsx":
        frame.to_excel(path, index=False)
    else:
        frame.to_csv(path, sep=";", decimal=",", encoding="utf-16", index=False)
    return report(path)


WORKS = {"Standard report": with_keys}
for criterion in ("mahalanobis", "smallest_f", "unexplained", "rao"):
    WORKS[f"criterion: {criterion}"] = partial(with_keys, criterion=criterion)
WORKS["shrinkage: auto"] = partial(with_keys, method="direct", shrinkage="auto")
for name in "separate quadratic regularized kernel cuckoo logistic svm random_forest decision_tree knn".split():  # noqa: SIM905
    WORKS[f"classifier: {name}"] = partial(
        with_keys, groups=2 if name == "cuckoo" else 3, method="direct", classifier=name
    )
for step in ("yeo_johnson", "winsorize", "drop_outliers"):
    WORKS[f"step {step}"] = partial(with_keys, preprocess=[step])
WORKS["20 groups"] = partial(with_keys, groups=20)
WORKS["20% missing, imputed"] = with_gaps
WORKS["Heavy skew"] = lambda rows: report(plain(rows, spread=3))
for suffix, name in {".xlsx": "xlsx", ".sav": "sav", ".txt": "UTF-16 with decimal commas"}.items():
    WORKS[f"From {name}"] = partial(saved_as, suffix)
for suffix in ("json", "pdf", "docx", "xlsx"):
    WORKS[f"To {suffix}"] = partial(with_keys, output=f"report.{suffix}")
WORKS["detail: full, casewise: all"] = partial(with_keys, report={"detail": "full", "casewise": "all"})
WORKS["init"] = lambda rows: [PROGRAM, "init", plain(rows), "--group", "group"]

if __name__ == "__main__":
    print_head("Work", "1,000 rows", "10,000 rows")
    for work, command in WORKS.items():
        if "".join(sys.argv[1:]) in work:
            print_row(work, *("{:.1f} s, {:,.0f} MB".format(*measure(command(rows))) for rows in (1000, 10_000)))
