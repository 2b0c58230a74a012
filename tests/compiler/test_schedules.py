"""Every schedule gives the same picture, for the work that it promises."""

import os
from pathlib import Path

import numpy as np
import pytest
from compiler.random_chains import RandomChain
from support.pictures import noise, save

# The first is smaller than a vector, a window or a tile. The last needs several strips and several bands.
SIZES = [(3, 2), (70, 37), (4101, 150)]
SEEDS = range(int(os.environ.get("CLEAVE_SCHEDULES", "6")))
BLUR = """
stage float counted(Image in, int x, int y) {
    printf("*\\n");
    return value_at(in, x, y);
}
stage float blur(Image counted, int x, int y,
                 int radius  // = 1 [0, 4]
) {
    float sum = 0.0f;
    for (int j = -radius; j <= radius; ++j)
        for (int i = -radius; i <= radius; ++i) sum += value_at(counted, x + i, y + j);
    return sum;
}
"""


@pytest.mark.slow_except(seed=0)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_chain_is_the_same_under_random_schedules(cleave, seed):
    chain = RandomChain(seed)
    Path("mine.cl").write_text(chain.source)
    stage = chain.pictures[-1].name
    small = ["mine.cl", "-i", save("in.npy", noise(37, 70)), "--set", "W=70", "--set", "H=37"]
    drawn = (chain.schedule(stage, ["local"] * 4 + ["inline", "stored"]) for _ in range(40))
    # A launch cannot store pictures of two sizes, so some schedules are refused.
    possible = (
        each for each in drawn if "sizes differ" not in cleave.run_to_any_end("source", *small, *each).stderr
    )
    schedules = [next(possible), next(possible)]
    for (width, height), radius in zip(SIZES, (3, 4, seed % 3), strict=True):
        values = np.random.default_rng(seed).integers(0, 251, (height, width)).astype(np.float32)
        job = ["mine.cl", "-i", save("in.npy", values), "--no-trial"]
        job += ["--set", f"r={radius}", "--set", f"W={width}", "--set", f"H={height}"]
        expected = cleave.render(*job, "--shape", "gpu-generated", *chain.schedule(stage, ["stored"]))
        for shape, schedule in zip(("cpu", "gpu"), schedules, strict=True):
            actual = cleave.render(*job, "--shape", shape, *schedule)
            assert np.array_equal(actual, expected), (width, shape, schedule)


@pytest.mark.parametrize(
    ("shape", "placement", "least", "most"),
    [("cpu", "inline", 81, 81), ("cpu", "stored", 1, 1), ("cpu", "local", 1, 1.2), ("gpu", "local", 1, 1.6)],
)
def test_a_producer_runs_as_often_as_its_schedule_says(cleave, shape, placement, least, most):
    Path("blur.cl").write_text(BLUR)
    size = (4, 4) if placement == "inline" else (64, 96)
    job = ["blur.cl", "-i", save("in.npy", np.ones(size, np.float32)), "--set", "radius=4"]
    job += ["--shape", shape, "--schedule", f"blur/counted={placement}"]
    result = cleave.run("render", *job, "--no-trial", "-o", "out.npy")
    repeats = (result.stdout + result.stderr).count("*") / np.prod(size)
    assert least <= repeats <= most
    reported = [each for kernel in cleave.json("source", *job)["kernels"] for each in kernel["schedule"]]
    expected = [] if placement == "stored" else [("blur/counted", placement, pytest.approx(repeats))]
    assert [(each["picture"], each["placement"], each["repeats"]) for each in reported] == expected


@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_a_slider_changes_no_kernel(cleave, shape):
    Path("blur.cl").write_text(BLUR.replace("printf", "// printf"))
    job = ["blur.cl", "-i", save("in.npy", noise(40, 50)), "--shape", shape]
    [small], [large] = (cleave.json("source", *job, "--set", f"radius={n}")["kernels"] for n in (0, 4))
    assert [each["placement"] for each in small["schedule"]] == ["local"]
    assert small["source"] == large["source"]


@pytest.mark.slow_except(shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_twelve_stencils_share_a_launch_without_inlining(cleave, shape):
    Path("sobels.toml").write_text(
        "format = 1\n" + "".join(f'[[stage]]\nname = "s{i}"\nuse = "sobel"\n' for i in range(12))
    )
    job = ["sobels.toml", "-i", save("in.npy", noise(60, 70)), "--shape", shape, "--fuse"]
    fused = "+".join(f"s{i}" for i in range(12))
    [kernel] = cleave.json("source", *job, fused)["kernels"]
    assert [each["placement"] for each in kernel["schedule"]] == ["local"] * 11
    assert np.array_equal(cleave.render(*job, fused), cleave.render(*job, "none"))


@pytest.mark.slow_except(shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_a_local_picture_is_mirrored_at_its_edges(cleave, shape):
    Path("far.cl").write_text(
        '//@ edges = "mirror"\n'
        "stage float twice(Image in, int x, int y) { return 2 * value_at(in, x, y); }\n"
        "stage float far(Image twice, int x, int y) {\n"
        "    return at(twice, x - 19, y + 5) + at(twice, x - 2, y);\n}\n"
    )
    for size in [(2, 3), (3, 17), (70, 37), (150, 4101)]:
        values = noise(*size)
        job = ["far.cl", "-i", save("in.npy", values), "--shape", shape, "--schedule", "far/twice=local"]
        [kernel] = cleave.json("source", *job)["kernels"]
        assert [each["placement"] for each in kernel["schedule"]] == ["local"]
        padded = np.pad(2 * values, ((0, 5), (19, 0)), "symmetric")
        assert np.array_equal(cleave.render(*job, "--no-trial"), padded[5:, :-19] + padded[:-5, 17:-2])


@pytest.mark.parametrize(
    ("head", "place", "cause"),
    [
        ("", "y, x", "no bound on where 'turn' reads it"),
        ('//@ edges = "wrap"\n', "x, y - 1", "wraps its edges"),
    ],
)
def test_a_picture_that_cannot_be_local_is_inlined_with_a_warning(cleave, head, place, cause):
    Path("turn.cl").write_text(
        f"{head}stage float twice(Image in, int x, int y) {{ return 2 * value_at(in, x, y); }}\n"
        f"stage float turn(Image twice, int x, int y) {{ return value_at(twice, {place}); }}\n"
    )
    values = noise(20, 20)
    job = ["turn.cl", "-i", save("in.npy", values), "--schedule", "turn/twice=local"]
    warning = cleave.run("render", *job, "-o", "out.npy").stderr
    assert "'turn/twice' is inlined" in warning and cause in warning
    assert np.array_equal(np.load("out.npy"), 2 * (np.roll(values, 1, 0) if head else values.T))


@pytest.mark.parametrize(
    ("setting", "status", "message"),
    [("gaussian/acros=local", 1, "across"), ("gaussian/across=window", 1, "local"), ("across", 2, "STAGE=")],
)
def test_a_wrong_schedule_is_explained(cleave, setting, status, message):
    job = ["source", "gaussian", "-i", save("in.npy", noise(8, 8)), "--schedule", setting]
    assert message in cleave.error(*job, status=status)
