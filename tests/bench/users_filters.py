"""Races filters that are written as users write them against Halide's best of three schedules.

Usage: users_filters.py CLEAVE [NAME...]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import halide as hl
import numpy as np
from halide_filters import FILTERS, Definition, Picture
from numpy.typing import NDArray
from PIL import Image

WIDTH, HEIGHT = 1920, 1080
AUTOSCHEDULERS = ("Adams2019", "Mullapudi2016")
ROUNDS, FRAMES = 5, 15
# cleave repeats the edge of every pass, and Halide only that of the input.
BORDER = 16

Filter = Callable[[Definition, list[Picture]], list[Any]]


def scene() -> NDArray[np.float32]:
    """Patches of colour, with noise."""
    random = np.random.default_rng(0)
    patches = random.random((HEIGHT // 40, WIDTH // 40, 3)).repeat(40, 0).repeat(40, 1)
    return np.array((patches + random.normal(0, 0.03, patches.shape)).clip(0, 1), np.float32)


def compiled(define: Filter, channels: int, schedule: str) -> Any:
    """Returns a function from planes of floats to RGBA8, with constant sizes and no assertions."""
    target = hl.get_host_target().with_feature(hl.TargetFeature.NoAsserts)
    planes = hl.ImageParam(hl.Float(32), 3)
    for axis, (extent, stride) in enumerate([(WIDTH, 1), (HEIGHT, WIDTH), (channels, WIDTH * HEIGHT)]):
        planes.dim(axis).set_bounds(0, extent).set_stride(stride).set_estimate(0, extent)
    extended = hl.BoundaryConditions.repeat_edge(planes)

    def plane(index: int) -> Picture:
        return lambda x, y: extended[x, y, index]

    definition, result = Definition(), hl.Func()
    x, y, band = definition.x, definition.y, hl.Var()
    values = define(definition, [plane(index) for index in range(channels)])
    levels = [hl.u32(hl.i32(255 * hl.clamp(value, 0, 1) + 0.5)) for value in (values * 3)[:3]]
    result[x, y] = levels[0] | levels[1] << 8 | levels[2] << 16 | hl.u32(255) << 24
    result.set_estimates([(0, WIDTH), (0, HEIGHT)])
    pipeline = hl.Pipeline(result)
    if schedule in AUTOSCHEDULERS:
        parallelism = {"parallelism": str(os.cpu_count())}
        pipeline.apply_autoscheduler(target, hl.AutoschedulerParams(schedule, parallelism))
    else:
        lanes = 2 * target.natural_vector_size(hl.Float(32))
        result.bound(x, 0, WIDTH).bound(y, 0, HEIGHT).split(y, band, y, 108).parallel(band).vectorize(
            x, lanes
        )
        for function in definition.passes:
            function.store_at(result, band).compute_at(result, y).vectorize(x, lanes, hl.TailStrategy.RoundUp)
    return pipeline.compile_to_callable([planes], target)


def halides_ms(function: Any, planes: NDArray[np.float32], result: NDArray[np.uint32]) -> float:
    buffers, times = (hl.Buffer(planes), hl.Buffer(result)), []
    for _ in range(FRAMES + 1):
        start = time.perf_counter()
        function(*buffers)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def cleaves_ms(cleave: str, job: list[str]) -> float:
    report = json.loads(subprocess.check_output([cleave, "bench", *job, "--frames", str(FRAMES), "--json"]))
    return float(report["results"][0]["frame_ms"]["median"])


def race(cleave: str, define: Filter, colour: NDArray[np.float32], channels: int, folder: Path) -> float:
    """Prints a row of the table, and returns cleave's time over Halide's."""
    name = define.__name__
    np.save(folder / "in.npy", colour if channels == 3 else colour[..., 0])
    job = [str(Path(__file__).parent / "filters" / f"{name}.cl"), "-i", str(folder / "in.npy")]
    subprocess.run([cleave, "render", *job, "-o", folder / "out.png"], check=True, capture_output=True)
    ours = np.asarray(Image.open(folder / "out.png").convert("RGB"), int)
    planes = np.ascontiguousarray(colour.transpose(2, 0, 1)[:channels])
    functions = {schedule: compiled(define, channels, schedule) for schedule in ("by hand", *AUTOSCHEDULERS)}
    times = {}
    for schedule, function in functions.items():
        result = np.zeros((HEIGHT, WIDTH), np.uint32)
        times[schedule] = min(halides_ms(function, planes, result) for _ in range(2))
        differs = abs(result.view(np.uint8).reshape(HEIGHT, WIDTH, 4)[..., :3] - ours) > 1
        if differs[BORDER:-BORDER, BORDER:-BORDER].mean() > 1e-4:  # a comparison may fall either way
            sys.exit(f"{name}: cleave's picture differs from Halide's ({schedule})")
    best = min(times, key=times.__getitem__)
    rounds = [(cleaves_ms(cleave, job), halides_ms(functions[best], planes, result)) for _ in range(ROUNDS)]
    ratio = statistics.median(own / peer for own, peer in rounds)
    own, peer = np.median(rounds, axis=0)
    print(f"| `{name}` | {own:.2f} | {peer:.2f} | {best} | {ratio:.2f} |", flush=True)
    return ratio


def main(cleave: str, *names: str) -> None:
    for name in AUTOSCHEDULERS:
        hl.load_plugin(str(next(Path(hl.__file__).parent.glob(f"lib*/libautoschedule_{name.lower()}.so"))))
    print("| filter | cleave, ms | Halide | its best schedule | ratio |\n|---|---|---|---|---|")
    chosen = [each for each in FILTERS if not names or each[0].__name__ in names]
    with tempfile.TemporaryDirectory() as folder:
        ratios = [race(cleave, define, scene(), channels, Path(folder)) for define, channels in chosen]
    print(f"\ngeometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
