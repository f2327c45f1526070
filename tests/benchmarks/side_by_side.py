"""lda-report and its peers as whole processes: python side_by_side.py [RUNS [WORD]]

WORD picks the rows whose work holds it. RSCRIPT names the R to use. A peer that is not installed is skipped.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import PROGRAM, ROOT, WORK, csv_file, image_labels, lognormal, measure, print_head, print_row, report

PEERS = Path(__file__).parent / "peers"
RSCRIPT = os.environ.get("RSCRIPT", "Rscript")
R_PACKAGES = {"report": "rmarkdown, MASS, klaR", "lda": "MASS", "stepwise": "klaR"}


def python(task, data):
    return [sys.executable, PEERS / "python_peers.py", task, data]


def r(task, data):
    """None where R or one of its packages is missing."""
    needs = "".join(f"library({package});" for package in f"data.table, {R_PACKAGES[task]}".split(", "))
    needs += "stopifnot(pandoc_available())" * (task == "report")
    if shutil.which(RSCRIPT) and subprocess.run([RSCRIPT, "-e", needs], capture_output=True).returncode == 0:
        return [RSCRIPT, PEERS / "r_peers.R", task, data, PEERS]
    return None


def wdbc(output):
    data = csv_file("wdbc", lambda: pd.read_csv(ROOT / "sample_data/wdbc.csv").rename(columns={"diagnosis": "group"}))
    markdown, validation = r("report", data), python("validate", data)
    if output == "report.html":
        return report(data), {
            "R Markdown and scikit-learn's validation": [markdown, validation],
            "R Markdown": [markdown],
        }
    to_pdf = [sys.executable, "-m", "weasyprint", "peer.html", "peer.pdf"]
    return report(data, output), {"Those and WeasyPrint": [markdown, validation, to_pdf]}


def rows_of(count):
    return csv_file(f"rows_{count}", lambda: lognormal(count, 30))


def long(count):
    data = rows_of(count)
    return report(data), {
        "scikit-learn Box-Cox and fit": [python("fit", data)],
        "MASS fit and leave-one-out": [r("lda", data)],
    }


def wide():
    data = csv_file("wide", lambda: lognormal(2000, 500))
    return report(data, method="stepwise", validation=False), {"klaR greedy.wilks": [r("stepwise", data)]}


def predict():
    data = rows_of(1_000_000)
    measure([*report(data), "--save-model", "model.json"])
    return [PROGRAM, "predict", "model.json", data, "-o", "scored.csv"], {
        "pandas read and write": [python("score", data)]
    }


def read():
    data = rows_of(1_000_000)
    ours = "import sys, pathlib; from lda_report.data.read import Read, read_table;"
    ours += "read_table(pathlib.Path(sys.argv[1]), Read(), ['group'], ['group'])"
    return [sys.executable, "-c", ours, data], {"pandas.read_csv": [python("read", data)]}


def features():
    labels = image_labels(80, 1024)
    return [PROGRAM, "features", labels, "-o", "features.csv"], {
        "A loop over pywt.wavedec2": [python("wavelets", labels)]
    }


WORKS = {
    "WDBC to HTML": lambda: wdbc("report.html"),
    "WDBC to PDF": lambda: wdbc("report.pdf"),
    "100,000 x 30 to HTML": lambda: long(100_000),
    "1,000,000 x 30 to HTML": lambda: long(1_000_000),
    "2,000 x 500, stepwise, no validation": wide,
    "predict on 1,000,000 rows": predict,
    "Reading 1,000,000 x 30": read,
    "features of 80 images of 1024 x 1024": features,
}


def compare(work, ours, peers, runs):
    present = {name: steps for name, steps in peers.items() if None not in steps}
    commands = list(dict.fromkeys(map(tuple, [ours, *(step for steps in present.values() for step in steps)])))
    # Shuffled, because a process finds memory slower to get after some than after others.
    measured = {command: [] for command in commands}
    for command in random.Random(0).sample(commands * runs, len(commands) * runs):
        measured[command].append(measure(command))
    medians = {command: np.median(each, axis=0) for command, each in measured.items()}
    seconds, memory = medians[tuple(ours)]
    size = f", {(WORK / ours[-1]).stat().st_size / 1e6:.2f} MB file" if ours[1] == "run" else ""
    for name, steps in peers.items():
        theirs = ["skipped: not installed", ""]
        if name in present:
            times, peaks = np.transpose([medians[tuple(step)] for step in steps])
            theirs = [f"{times.sum():.1f} s, {peaks.max():,.0f} MB", f"{times.sum() / seconds:.1f}"]
        print_row(work, f"{seconds:.1f} s, {memory:,.0f} MB{size}", name, *theirs)


if __name__ == "__main__":
    runs, word = int(sys.argv[1]) if sys.argv[1:] else 5, "".join(sys.argv[2:])
    print_head("Work", "lda-report", "Peer", "Its time and memory", "Times faster")
    for work, make in WORKS.items():
        if word in work:
            compare(work, *make(), runs)
