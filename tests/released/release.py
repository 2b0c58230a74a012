"""Finds what release 0.1.0 stored, and what it made of it."""

import json
from pathlib import Path

from support.pictures import load

RELEASE = Path(__file__).parent / "0.1.0"


def placed_here(path):
    """Its text, with the test's folder where the release wrote the user's."""
    return path.read_text().replace("{folder}", str(Path.cwd()))


def result(name):
    path = RELEASE / "results" / name
    return json.loads(placed_here(path)) if path.suffix == ".json" else load(path)


def fused_runs(kernels):
    """The stages that share each launch. A built-in stage may gain or lose passes, so those do not count."""
    runs = [list(dict.fromkeys(name.split("/")[0] for name in kernel["stages"])) for kernel in kernels]
    return [run for run in runs if len(run) > 1]
