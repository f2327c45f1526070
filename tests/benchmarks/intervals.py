"""How often the 95% intervals hold the truth: python tests/benchmarks/intervals.py [DATA_SETS]

Each data set has two equal groups of independent normal variables, of which the first three differ in mean.
The truth is exact: the hit rates that the rule fitted to that data set has in the population.
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from scipy.special import ndtr

import lda_report

# Variables, the distance between the groups' means, and the method.
SCENARIOS = [(5, 0.0, "direct"), (5, 1.0, "direct"), (5, 2.0, "direct"), (5, 3.5, "direct")]
SCENARIOS += [(30, 0.0, "stepwise"), (30, 1.0, "stepwise"), (30, 2.0, "stepwise")]


def covered(cases, variables, distance, method, seed):
    """Whether the intervals for accuracy and for sensitivity hold the true values."""
    shift = np.where(np.arange(variables) < 3, distance / np.sqrt(3), 0)
    group = np.arange(cases) % 2
    values = np.random.default_rng([seed, cases, variables]).normal(size=(cases, variables)) + np.outer(group, shift)
    names = [f"x{number}" for number in range(variables)]
    results = lda_report.analyse(
        pd.DataFrame(values, columns=names).assign(ill=group), {"group": "ill", "method": method}
    )
    # The log odds are linear, so probing the origin and each axis gives the rule.
    probes = results.model.predict(pd.DataFrame(np.vstack([np.zeros(variables), np.eye(variables)]), columns=names))
    odds = np.log(probes["p_1"] / probes["p_0"]).to_numpy()
    constant, weights = odds[0], odds[1:] - odds[0]
    length = np.linalg.norm(weights)
    sensitivity, specificity = ndtr(np.array([constant + weights @ shift, -constant]) / length) if length else (0, 1)
    intervals = results.analyses[0]["validated"]["intervals"]
    truths = {"accuracy": (sensitivity + specificity) / 2, "sensitivity": sensitivity}
    return [intervals[name][0] <= truth <= intervals[name][1] for name, truth in truths.items()]


if __name__ == "__main__":
    data_sets = int(sys.argv[1]) if sys.argv[1:] else 200
    print("| Cases | Variables | Distance | Method | Accuracy | Sensitivity |\n|---|---|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        for cases in (60, 500):
            for scenario in SCENARIOS:
                runs = [pool.submit(covered, cases, *scenario, seed) for seed in range(data_sets)]
                shares = np.mean([run.result() for run in runs], axis=0)
                print(
                    "|",
                    " | ".join(map(str, [cases, *scenario, *(f"{share:.1%}" for share in shares)])),
                    "|",
                    flush=True,
                )
