"""Tunes `field` with no kernel cached, searches it exhaustively, and races the two winners.

It fails if tuning takes over a minute, or its winner is over a tenth slower.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MOST_SECONDS, GREATEST_RATIO = 60, 1.1
RACES = 5


def report_of(*command: str) -> Any:
    return json.loads(subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=True).stdout)


def variant_text(name: str, winner: Any) -> str:
    sizes = ", ".join(f'"{stage}" = {size}' for stage, size in winner["group_sizes"].items())
    shape = f'shape = "{winner["shape"]}"\n' if winner["shape"] else ""
    fuse = json.dumps(winner["fuse"])
    return f'[[variant]]\nname = "{name}"\nfuse = {fuse}\n{shape}group_sizes = {{{sizes}}}\n'


def main(cleave: str, options: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        for variable in ("XDG_STATE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"):
            os.environ[variable] = f"{folder}/{variable}"
        quick = report_of(cleave, "tune", "field", *options)
        full = report_of(cleave, "tune", "field", "--exhaustive", *options)

        chain = Path(folder, "rivals.toml")
        subprocess.run([cleave, "new", chain, "--from", "field"], stdout=subprocess.DEVNULL, check=True)
        stages = chain.read_text().partition("[[variant]]")[0]
        chain.write_text(
            stages + variant_text("quick", quick["winner"]) + variant_text("full", full["winner"])
        )
        races = [
            report_of(cleave, "race", str(chain), "--untuned", *options)["results"] for _ in range(RACES)
        ]

    ratio = statistics.median(
        a / b for one, other in races for a, b in zip(one["rounds"], other["rounds"], strict=True)
    )
    print(quick["device"])
    for name, search in (("tune", quick), ("exhaustive", full)):
        winner = search["winner"]["description"]
        print(f"{name}: {len(search['tried'])} tried in {search['seconds']:.0f} s; {winner}")
    print(f"The first takes {ratio:.2f} of the time of the second.")
    return int(ratio > GREATEST_RATIO or quick["seconds"] > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
