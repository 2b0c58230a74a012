"""Races the library's larger algorithms against OpenCV and scikit-image, and checks how their costs grow.

Usage: algorithms.py CLEAVE [PHOTOGRAPH]. Without a photograph it makes a scene of noise and discs.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage import restoration

SIZE = (1920, 1080)
TEN_TIMES = (6072, 3415)
ROUNDS = 5
MOST_OVER_OPENCV = 1
MOST_OVER_SCIKIT_IMAGE = 0.25
GREATEST_GROWTH = 12


@dataclass
class Case:
    arguments: str
    peer: Callable[[], object] | None = None


@dataclass
class Cost:
    milliseconds: float
    megabytes: float


def scene() -> NDArray[np.uint8]:
    random = np.random.default_rng(0)
    picture = np.full(SIZE[::-1], 128, np.float32)
    for x, y, radius, tone in random.integers(0, (*SIZE, 120, 200), (600, 4)).tolist():
        cv2.circle(picture, (x, y), radius, tone + 28, -1)
    for scale in (2, 8, 32):
        noise = random.normal(0, 6, (SIZE[1] // scale, SIZE[0] // scale)).astype(np.float32)
        picture += cv2.resize(noise, SIZE, interpolation=cv2.INTER_CUBIC)
    return np.array(np.clip(cv2.GaussianBlur(picture, (0, 0), 0.7), 0, 255), np.uint8)


def cases(picture: NDArray[np.uint8], size: tuple[int, int]) -> dict[str, Case]:
    """Writes the inputs. A larger size repeats the picture, so that it has the same density of detail."""
    grey = np.ascontiguousarray(np.tile(picture, (4, 4))[: size[1], : size[0]])
    moved, mask = np.roll(grey, (4, -7), (0, 1)), (grey > np.median(grey)).astype(np.uint8) * 255
    for name, image in {"grey": grey, "moved": moved, "mask": mask}.items():
        cv2.imwrite(f"{name}{size[0]}.png", image)
    floats = grey.astype(np.float32) / 255
    bell = cv2.getGaussianKernel(11, 1.5, cv2.CV_32F)
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    given = f"-i grey{size[0]}.png"
    return {
        "canny": Case(given, lambda: cv2.Canny(grey, 0.4 * 255, 0.8 * 255)),
        "guided": Case(given, lambda: cv2.ximgproc.guidedFilter(floats, floats, 8, 0.01)),
        "label": Case(f"-i mask{size[0]}.png", lambda: cv2.connectedComponents(mask, connectivity=4)),
        "flow": Case(f"{given} -i moved{size[0]}.png", lambda: dis.calc(grey, moved, None)),
        "deconvolve": Case(given, lambda: restoration.richardson_lucy(floats, bell * bell.T, 10)),
        "tonemap": Case(given),
    }


def cleaves_cost(cleave: str, name: str, case: Case, frames: int) -> Cost:
    command = [cleave, "bench", name, *case.arguments.split(), "--json", "--frames", str(frames)]
    # GNU time measures the peak, because a child of this process would start with all of its memory.
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    frame = json.loads(done.stdout)["results"][0]["frame_ms"]
    return Cost(frame["median"], int(done.stderr.split()[-1]) / 1000)


def peers_ms(peer: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 2 or (len(times) < 20 and sum(times) < 1000):
        start = time.perf_counter()
        peer()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def race(cleave: str, name: str, case: Case, peer: Callable[[], object]) -> float:
    """Prints the two times, and returns the median of their ratio."""
    rounds = [(cleaves_cost(cleave, name, case, 15).milliseconds, peers_ms(peer)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = statistics.median(mine / other for mine, other in rounds)
    print(f"{name:<11} {ours:7.2f} ms, and its peer {theirs:7.2f} ms: {ratio:.2f}", flush=True)
    return ratio


def growth(cleave: str, name: str, usual: Case, large: Case) -> float:
    rounds = [(cleaves_cost(cleave, name, usual, 15), cleaves_cost(cleave, name, large, 3)) for _ in range(3)]
    slower = statistics.median(big.milliseconds / small.milliseconds for small, big in rounds)
    larger = statistics.median(big.megabytes / small.megabytes for small, big in rounds)
    print(f"{name:<11} at ten times the size: {slower:4.1f}x the time, {larger:4.1f}x the memory", flush=True)
    return max(slower, larger)


def main() -> None:
    cleave = str(Path(sys.argv[1]).resolve())
    picture = scene()
    if sys.argv[2:]:
        picture = cv2.resize(
            cv2.imread(sys.argv[2], cv2.IMREAD_GRAYSCALE), SIZE, interpolation=cv2.INTER_CUBIC
        )
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        usual, large = cases(picture, SIZE), cases(picture, TEN_TIMES)
        ratios = {name: race(cleave, name, case, case.peer) for name, case in usual.items() if case.peer}
        mean = statistics.geometric_mean(ratios[name] for name in ("canny", "guided", "label", "flow"))
        print(f"Over OpenCV {cv2.__version__}, as a geometric mean: {mean:.2f}")
        worst = max([growth(cleave, name, usual[name], large[name]) for name in usual])
    is_fast = mean <= MOST_OVER_OPENCV and ratios["deconvolve"] <= MOST_OVER_SCIKIT_IMAGE
    sys.exit(0 if is_fast and worst <= GREATEST_GROWTH else 1)


if __name__ == "__main__":
    main()
