"""What the benchmarks share: generated inputs, and whole processes timed."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

ROOT = Path(__file__).parents[2]
WORK = ROOT / "build/bench"
PROGRAM = str(Path(sys.executable).with_name("lda-report"))
STANDARD = {"group": "group", "preprocess": ["box_cox", "standardize"]}


def lognormal(rows, variables, groups=3, spread=0.5):
    """Correlated, skewed variables, of which the first 15 differ between the groups."""
    random = np.random.default_rng([rows, variables, groups])
    group = random.integers(groups, size=rows)
    centres = random.normal(0, 0.4, (groups, variables)) * (np.arange(variables) < 15)
    shared = random.normal(size=(rows, 3)) @ random.normal(0, 0.3, (3, variables))
    logs = spread * (0.85 * random.normal(size=(rows, variables)) + shared + centres[group])
    frame = pd.DataFrame(np.exp(logs + random.uniform(0, 3, variables))).add_prefix("x")
    return frame.assign(group=np.array([f"G{number + 1}" for number in range(groups)])[group])


def csv_file(name, make):
    """Made once and kept, because a million rows take a while to write."""
    path = WORK / f"{name}.csv"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        make().to_csv(WORK / "draft", index=False, float_format="%.6g")
        (WORK / "draft").rename(path)
    return path


def image_labels(count, side):
    def draw():
        random, names = np.random.default_rng(0), [f"image_{side}_{number}.pgm" for number in range(count)]
        for name in names:
            Image.fromarray(random.integers(256, size=(side, side), dtype=np.uint8)).save(WORK / name)
        return pd.DataFrame({"file": names, "group": np.arange(count) % 2})

    return csv_file(f"images_{count}_{side}", draw)


def report(data, output="report.html", **keys):
    """The command for the standard report, with Box-Cox, z-scores, direct and stepwise entry, and validation."""
    (WORK / "spec.yaml").write_text(json.dumps(STANDARD | keys))
    return [PROGRAM, "run", data, "spec.yaml", "-o", output]


def measure(command):
    """Seconds from start to exit, and peak memory in MB."""
    # A process starts with its parent's peak, so a small one stands between this one and the command.
    launcher = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    launcher += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", launcher, *map(os.fspath, command)], cwd=WORK, capture_output=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr.decode()}")
    return time.perf_counter() - start, int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells):
    print_row(*cells)
    print("|---" * len(cells) + "|")
