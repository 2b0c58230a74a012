"""Times each demo in its own units, in the window, and beside plain C++, and prints Markdown tables.

It needs a display. The programs are found in CLEAVE_BUILD, by default the project's build folder.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]

BUILD = Path(os.environ.get("CLEAVE_BUILD", Path(__file__).resolve().parents[2] / "build"))
DEMOS = ["fluid", "waves", "reaction", "nbody", "attractor", "mandelbrot", "pathtrace"]
PARTS = ["kernels", "window", "references", "idle"]
SIZE = ["--size", "1280x720"]
TARGET_FPS, TARGET_SPEEDUP, TARGET_IDLE = 30, 4, 0.02

# For each demo with a plain reference: the settings, and the reference's arguments for the same work.
REFERENCES: dict[str, tuple[list[str], list[str]]] = {
    "nbody": ([], ["4096"]),
    "mandelbrot": (
        ["place=still", "centre=-0.7778,0.1341", "span=0.01", "iterations=300", "shortcuts=off"],
        ["1280", "720", "-0.7778", "0.1341", "0.01", "300"],
    ),
}


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    print(flush=True)


def output(program: str, *arguments: str) -> str:
    return subprocess.run([BUILD / program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def cleave(*arguments: str) -> Json:
    report: Json = json.loads(output("cleave", *arguments, "--json"))
    return report


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def kernels(demos: Sequence[str], rounds: int) -> None:
    results: dict[str, list[Json]] = {demo: [] for demo in demos}
    for _ in range(rounds):
        for demo in demos:
            results[demo] += cleave("bench", demo, *SIZE, "--frames", "60")["results"][:1]
    rows = []
    for demo, runs in results.items():
        ms = statistics.median(run["frame_ms"]["median"] for run in runs)
        work = runs[0]["work"][0]
        rows.append(
            [
                f"`{demo}`",
                f"{work['per_frame']:,.0f} {work['unit']}",
                f"{ms:.1f}",
                f"{work['per_frame'] / ms / 1000:.4g}",
            ]
        )
    print_table(["demo", "work in a frame", "ms", "millions a second"], rows)


def window(demos: Sequence[str], rounds: int) -> None:
    places: dict[str, list[str]] = {"beside the panel": [], "in a show": ["--show"]}
    runs: dict[tuple[str, str], list[Json]] = {(demo, place): [] for demo in demos for place in places}
    for _ in range(rounds):
        for (demo, place), reports in runs.items():
            reports.append(
                cleave("view", demo, *SIZE, "--frames", "240", *places[place])["results"][0]["frame_ms"]
            )
    rows = []
    for demo in demos:
        times = [
            [statistics.median(run[key] for run in runs[demo, place]) for key in ("median", "p99")]
            for place in places
        ]
        cells = [f"{1000 / median:.0f} ({1000 / p99:.0f})" for median, p99 in times]
        rows.append([f"`{demo}`", *cells, verdict(all(1000 / median >= TARGET_FPS for median, _ in times))])
    print_table(["demo", *(f"fps {place} (at p99)" for place in places), f"target {TARGET_FPS}"], rows)


def references(demos: Sequence[str], rounds: int) -> None:
    rows = []
    for demo in [demo for demo in demos if demo in REFERENCES]:
        settings, arguments = REFERENCES[demo]
        options = [word for setting in settings for word in ("--set", setting)]
        ratios = []
        for _ in range(rounds):
            [work] = cleave("bench", demo, *SIZE, "--frames", "30", *options)["results"][0]["work"]
            plain = float(output(f"plain_{demo}", *arguments))
            ratios.append((work["per_kernel_second"] / plain, work["per_second"] / plain))
        own, whole = (statistics.median(column) for column in zip(*ratios, strict=True))
        rows.append([f"`{demo}`", f"{own:.1f}×", f"{whole:.1f}×", verdict(own >= TARGET_SPEEDUP)])
    print_table(["against plain C++", "its kernel", "the whole frame", f"target {TARGET_SPEEDUP}×"], rows)


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def idle(demos: Sequence[str], _rounds: int) -> None:
    settling_s, watched_s = 8, 20
    with subprocess.Popen([BUILD / "cleave", demos[0], "--paused"]) as process:
        time.sleep(settling_s)
        before = processor_seconds(process.pid)
        time.sleep(watched_s)
        share = (processor_seconds(process.pid) - before) / watched_s
        process.terminate()
    print_table(
        ["paused", "of a core", f"target {TARGET_IDLE:.0%}"],
        [[f"`{demos[0]}`", f"{share:.1%}", verdict(share < TARGET_IDLE)]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench-demos", description=__doc__)
    parser.add_argument("--demo", choices=DEMOS, action="append", help="time just this one; repeatable")
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part; repeatable")
    parser.add_argument("--rounds", type=int, default=3, help="turns for each measurement (default 3)")
    options = parser.parse_args()
    parts = {"kernels": kernels, "window": window, "references": references, "idle": idle}
    for part in options.only or PARTS:
        parts[part](options.demo or DEMOS, options.rounds)


if __name__ == "__main__":
    main()
