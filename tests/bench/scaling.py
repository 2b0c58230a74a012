"""Renders each kind of input at a usual size and at ten times that, and compares time and memory.

It fails if either grows by over GREATEST_GROWTH, or if a header that claims too much is not refused at once.
"""

import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

GREATEST_GROWTH = 12
ROUNDS = 3
SIZES = {1: "1920x1250", 10: "6000x4000"}
FFMPEG = "ffmpeg -v error -nostdin -y -f lavfi"


@dataclass
class Cost:
    seconds: float
    megabytes: float


def cost_of(command: list[str], status: int = 0) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"{' '.join(command)} did not end with status {status}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1000)


def picture(extension: str, scale: int) -> str:
    name = f"in{scale}.{extension}"
    cost_of(f"{FFMPEG} -i testsrc2=s={SIZES[scale]},noise=alls=20 -frames:v 1 -pix_fmt rgb24 {name}".split())
    return f"-i {name} -o out.{extension}"


def table(columns: int, scale: int) -> str:
    """Ten megabytes for each step of scale."""
    cells = [f"{i * 7919 % 900 + 100}.{i * 31 % 10**5:05}" for i in range(10**5)]
    rows = "".join(",".join(cells[i : i + columns]) + "\n" for i in range(0, len(cells), columns))
    with open(f"in{scale}.csv", "w") as file:
        file.writelines(rows for _ in range(10 * scale))
    return f"-i in{scale}.csv -o out.npy"


def clip(scale: int) -> str:
    cost_of(f"{FFMPEG} -i testsrc2=s=1280x720 -frames:v {60 * scale} -preset ultrafast in{scale}.mp4".split())
    return f"-i in{scale}.mp4 -o out.mp4"


def folder(scale: int) -> str:
    os.mkdir(f"in{scale}")
    cost_of(f"{FFMPEG} -i testsrc2=s=1280x720 -frames:v {20 * scale} in{scale}/%d.jpg".split())
    return f"--each in{scale} -o {{name}}.jpg"


CASES: dict[str, Callable[[int], str]] = {
    "JPEG, 2.4 and 24 megapixels": lambda scale: picture("jpg", scale),
    "PNG, the same": lambda scale: picture("png", scale),
    "TIFF, the same": lambda scale: picture("tif", scale),
    "CSV grid, 10 and 100 MB": lambda scale: table(1000, scale),
    "CSV series, the same": lambda scale: table(1, scale),
    "720p video, 60 and 600 frames": clip,
    "--each, 20 and 200 720p JPEGs": folder,
}


def grows_in_step(cleave: str, name: str, make: Callable[[int], str]) -> bool:
    commands = [[cleave, "render", "gaussian", *make(scale).split()] for scale in SIZES]
    cost_of(commands[0])  # fills the driver's cache of kernels
    small, large = (
        Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))
        for costs in zip(*([cost_of(command) for command in commands] for _ in range(ROUNDS)), strict=True)
    )
    slower, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(
        f"{name:<30} {small.seconds:5.2f} to {large.seconds:5.2f} s ({slower:4.1f}x)"
        f" {small.megabytes:5.0f} to {large.megabytes:5.0f} MB ({larger:4.1f}x)"
    )
    return max(slower, larger) <= GREATEST_GROWTH


def refuses_at_once(cleave: str) -> bool:
    with open("huge.png", "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sIIBB", 13, b"IHDR", 10**5, 10**5, 8, 2))
        file.truncate(3 * 10**9)
    cost = cost_of([cleave, "render", "huge.png", "-o", "out.png"], status=1)
    print(
        f"A 3 GB PNG that claims 10 gigapixels is refused in {cost.seconds:.2f} s and {cost.megabytes:.0f} MB"
    )
    return cost.seconds < 1


def main() -> None:
    cleave = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        verdicts = [grows_in_step(cleave, name, make) for name, make in CASES.items()]
        sys.exit(0 if refuses_at_once(cleave) and all(verdicts) else 1)


if __name__ == "__main__":
    main()
