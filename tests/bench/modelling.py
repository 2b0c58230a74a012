"""Times `explain` on every variant of every lesson, and the marking of thirty answers, with nothing cached.

Usage: modelling.py CLEAVE [LESSON…]
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LESSONS = Path(__file__).resolve().parents[2] / "assets" / "lessons"
CLASS_SIZE = 30


def timed(program: str, *arguments: str) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"POCL_CACHE_DIR": cache}
        start = time.monotonic()
        result = subprocess.run(
            [program, *arguments], env=environment, capture_output=True, text=True, check=True
        )
        return time.monotonic() - start, result.stdout


def time_explain(program: str) -> None:
    listed = json.loads(timed(program, "list", "--json")[1])
    seconds = {
        f"{lesson['name']} --variant {variant}": timed(
            program, "explain", lesson["name"], "--variant", variant
        )[0]
        for lesson in listed["lessons"] + listed["puzzles"]
        for variant in lesson["variants"]
    }
    slowest = max(seconds, key=seconds.__getitem__)
    print(
        f"explain, {len(seconds)} variants: median {statistics.median(seconds.values()):.2f} s, "
        f"slowest {seconds[slowest]:.2f} s ({slowest})"
    )


def time_marking(program: str, name: str, *options: str) -> None:
    """Each learner has a right answer with another text, so that the driver builds every one."""
    [lesson] = LESSONS.glob(f"*-{name}")
    with tempfile.TemporaryDirectory() as folder:
        for learner in range(CLASS_SIZE):
            own = Path(folder) / str(learner)
            own.mkdir()
            shutil.copy(lesson / "answer.toml", own)
            code = (lesson / "answer.cl").read_text()
            (own / "answer.cl").write_text(f"{code}\nconstant int learner = {learner};\n")
        seconds, _ = timed(program, "check", name, "--each", folder, *options)
    print(f"marking {CLASS_SIZE} answers to {' '.join([name, *options])}: {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    time_explain(sys.argv[1])
    for exercise in sys.argv[2:] or ["transpose", "cuts", "scan", "speedup"]:
        time_marking(sys.argv[1], exercise)
