"""Compares random stages in lanes with the driver's own build of the same functions, one pixel at a time.

    python3 -m compiler.comparison COUNT [FIRST_SEED]

That checks many stages. It keeps the files of any that differ, and prints their folder.
"""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from compiler.generator import StageWriter, footprint_stage
from support.program import Cleave, plain_environment

HERE = Path(__file__).parent
ROWS = 5  # for each of the stages that share a file
STAGES_PER_FILE = 8


def source_of(seeds, write):
    """A function `chosen` that runs each stage on some rows. A build is costly, so stages share one."""
    functions = [write(seed, f"random{seed}") for seed in seeds]
    calls = [f"if (y / {ROWS} == {i}) return random{seed}(in, x, y, r);" for i, seed in enumerate(seeds)]
    chosen = "float4 chosen(Image in, int x, int y, int r) {\n" + "\n".join(calls) + "\nreturn 0.0f;\n}\n"
    return "\n".join([(HERE / "prelude.h").read_text(), *functions, chosen])


def general_stage(seed, name):
    return StageWriter(seed).write(name)


def seeds_that_differ(cleave, folder, seeds, write=general_stage):
    random = np.random.default_rng(seeds[0])
    width, radius = 2 * random.integers(17, 60) + 1, random.integers(1, 5)
    if write is footprint_stage:
        width += 2000
    np.save(folder / "in.npy", random.integers(0, 17, (ROWS * len(seeds), width, 4)).astype(np.float32) / 16)
    source = source_of(seeds, write)
    (folder / "lanes.cl").write_text(
        f"{source}stage float4 tested(Image in, int x, int y, int r /* = 1 */) {{ "
        "return chosen(in, x, y, r); }\n"
    )
    (folder / "reference.cl").write_text(
        f"//@ group_size = [1, 1]\n{(HERE / 'reference.h').read_text()}{source}"
        "kernel void tested(global const float4* in, global float4* out, int width, int height, "
        "int r /* = 1 */) {\n"
        "    const int x = get_global_id(0), y = get_global_id(1);\n"
        "    out[y * width + x] = chosen((Image){in, width, height}, x, y, r) + (float4)(0, 0, 0, 100);\n}\n"
    )
    pictures = []
    for name in ("lanes", "reference"):
        job = [folder / f"{name}.cl", "-i", folder / "in.npy", "--set", f"r={radius}", "--no-trial"]
        cleave.run("render", *job, "-o", folder / f"{name}.npy")
        pictures.append(np.load(folder / f"{name}.npy"))
    [kernel] = cleave.json("source", folder / "lanes.cl", "-i", folder / "in.npy")["kernels"]
    assert kernel["in_lanes"], f"{folder}/lanes.cl does not run in lanes"
    actual, expected = pictures
    is_close = np.isclose(actual[..., 3] + 100, expected[..., 3], rtol=1e-5, atol=0)
    is_right = (actual[..., :3] == expected[..., :3]).all(axis=2) & is_close
    return [seed for i, seed in enumerate(seeds) if not is_right[i * ROWS : (i + 1) * ROWS].all()]


def check_many(count, first):
    """One file in three holds a single stage that tests the inference of footprints."""
    jobs, seed = [], first
    while seed < first + count:
        write, size = (footprint_stage, 1) if len(jobs) % 3 == 2 else (general_stage, STAGES_PER_FILE)
        jobs.append((list(range(seed, min(seed + size, first + count))), write))
        seed += size

    def check(number):
        seeds, write = jobs[number]
        folder = Path(tempfile.mkdtemp(prefix=f"cleave-seed-{seeds[0]}-"))
        narrower = {"POCL_KERNELLIB_NAME": "avx2"} if number % 2 else {}
        cleave = Cleave(plain_environment() | narrower | {"POCL_CACHE_DIR": str(folder / "cache")})
        try:
            failure = seeds_that_differ(cleave, folder, seeds, write)
        except AssertionError as error:
            failure = str(error)[-600:]
        if failure:
            print(f"{folder} {narrower}: {failure}", flush=True)
        shutil.rmtree(folder / "cache" if failure else folder, ignore_errors=True)
        return bool(failure)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(check, range(len(jobs))))
    print(f"{count} stages in {len(jobs)} files, of which {failures} failed")
    return failures


if __name__ == "__main__":
    sys.exit(check_many(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0) > 0)
