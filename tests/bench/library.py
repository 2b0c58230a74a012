"""Races sixteen cases of the library against OpenCV, with floats in and floats out.

Usage: library.py CLEAVE
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1920, 1080
ROUNDS, FRAMES = 5, 5
EDGES = cv2.BORDER_REPLICATE

Floats = NDArray[np.float32]
# A peer fills its second argument, so that no frame allocates memory.
Peer = Callable[[Floats, Floats], object]


def gaussian(sigma: int) -> Peer:
    side = 8 * sigma + 1
    return lambda given, result: cv2.GaussianBlur(given, (side, side), sigma, result, sigma, EDGES)


def median(radius: int) -> Peer:
    return lambda given, result: cv2.medianBlur(given, 2 * radius + 1, result)


def dilate(radius: int) -> Peer:
    square = np.ones((2 * radius + 1,) * 2, np.uint8)
    return lambda given, result: cv2.dilate(given, square, result)


def sobel(like: Floats) -> Peer:
    dx, dy = np.empty_like(like), np.empty_like(like)
    return lambda given, result: cv2.magnitude(
        cv2.Sobel(given, cv2.CV_32F, 1, 0, dx, borderType=EDGES),
        cv2.Sobel(given, cv2.CV_32F, 0, 1, dy, borderType=EDGES),
        result,
    )


def bilateral(channels: int) -> Peer:
    """OpenCV adds the channels' differences, whereas cleave takes their mean."""
    return lambda given, result: cv2.bilateralFilter(given, 9, 0.1 * channels, 3, result, EDGES)


def cases(picture: Floats) -> dict[str, Peer]:
    return {
        **{f"gaussian --set sigma={sigma}": gaussian(sigma) for sigma in (2, 8)},
        **{f"median --set radius={radius}": median(radius) for radius in (1, 2)},
        "sobel": sobel(picture),
        **{f"dilate --set radius={radius}": dilate(radius) for radius in (1, 8)},
        "bilateral --set radius=4": bilateral(picture.size // (WIDTH * HEIGHT)),
    }


def peers_ms(peer: Peer, given: Floats, result: Floats) -> float:
    times = []
    for _ in range(FRAMES + 1):
        start = time.perf_counter()
        peer(given, result)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def race(cleave: str, line: str, peer: Peer, picture: Floats, folder: Path) -> float:
    """Prints a row of the table, and returns cleave's time over OpenCV's."""
    job = [*line.split(), "-i", str(folder / "in.npy")]
    bench = [cleave, "bench", *job, "--native", "--frames", str(FRAMES), "--json"]
    result = np.empty_like(picture)
    rounds = [
        (
            json.loads(subprocess.check_output(bench))["results"][0]["frame_ms"]["median"],
            peers_ms(peer, picture, result),
        )
        for _ in range(ROUNDS)
    ]
    subprocess.run([cleave, "render", *job, "-o", folder / "out.npy"], check=True, capture_output=True)
    ours = np.load(folder / "out.npy")
    if (error := abs((ours[..., :3] if picture.ndim == 3 else ours) - result).max()) > 1e-5:
        sys.exit(f"{line}: cleave's picture differs from OpenCV's by {error}")
    ratio = float(statistics.median(own / other for own, other in rounds))
    own, other = np.median(rounds, axis=0)
    kind = "colour" if picture.ndim == 3 else "one"
    print(f"| `{line}` | {kind} | {own:.2f} | {other:.2f} | {ratio:.2f} |", flush=True)
    return ratio


def main(cleave: str) -> None:
    random = np.random.default_rng(0)
    waves = cv2.resize(random.random((27, 48, 3), np.float32), (WIDTH, HEIGHT))
    colour = np.array(0.8 * waves + 0.2 * random.random(waves.shape), np.float32)
    print(f"| stage | channels | cleave, ms | OpenCV {cv2.__version__} | ratio |\n|---|---|---|---|---|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for picture in (np.ascontiguousarray(colour[..., 0]), colour):
            np.save(Path(folder, "in.npy"), picture)
            ratios += [
                race(cleave, line, peer, picture, Path(folder)) for line, peer in cases(picture).items()
            ]
    print(f"\ngeometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
