"""Validated accuracy on WDBC and on noise, as the docs quote it: python accuracy.py"""

import numpy as np
import pandas as pd
from harness import ROOT, print_head, print_row

import lda_report

PAPER = ["box_cox", "standardize", {"drop_outliers": {"z": 3}}]
ON_WDBC = {
    "Direct, raw values": {"preprocess": []},
    "Direct, the paper's steps with lambdas estimated": {"preprocess": PAPER},
    "Stepwise, the same steps": {"preprocess": PAPER, "method": "stepwise"},
    "Regularized": {"classifier": "regularized"},
    "Regularized, equal priors": {"classifier": "regularized", "priors": "equal"},
    "Shrinkage": {"shrinkage": "auto"},
}
for name in ("quadratic", "kernel", "cuckoo", "logistic", "svm", "random_forest", "decision_tree", "knn"):
    ON_WDBC[name] = {"classifier": name}
ON_NOISE = {
    "Stepwise, 100 variables": (100, {"method": "stepwise"}),
    "Every variable winsorized, 5 variables": (5, {"preprocess": [{"winsorize": {"variables": ["*"]}}]}),
}


def mean(runs, kind, measure):
    return f"{np.mean([run[kind][measure] for run in runs]):.1%}" if runs[0][kind] else ""


def noise(variables, seed):
    values = np.random.default_rng(seed).normal(size=(60, variables))
    return pd.DataFrame(values).add_prefix("x").assign(g=np.arange(60) % 2)


if __name__ == "__main__":
    spec = {"group": "diagnosis", "positive": "M", "priors": "size", "preprocess": ["box_cox"]}
    spec["analyses"] = [{"name": name} | keys for name, keys in ON_WDBC.items()]
    data = ROOT / "sample_data/wdbc.csv"
    by_seed = [lda_report.analyse(data, spec | {"validation": {"seed": seed}}).analyses for seed in range(3)]
    print_head("WDBC", "Accuracy", "Sensitivity", "Specificity")
    for runs in zip(*by_seed, strict=True):
        print_row(runs[0]["name"], *(mean(runs, "validated", x) for x in ("accuracy", "sensitivity", "specificity")))
    print_head("Noise", "Original", "Leave-one-out", "Validated")
    for name, (variables, keys) in ON_NOISE.items():
        spec = {"group": "g", "method": "direct"} | keys
        runs = [lda_report.analyse(noise(variables, seed), spec).analyses[0] for seed in range(20)]
        print_row(name, *(mean(runs, kind, "accuracy") for kind in ("original", "leave_one_out", "validated")))
