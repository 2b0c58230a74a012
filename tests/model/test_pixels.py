"""The model computes the same pixels as the driver, and accuses no shipped kernel."""

from pathlib import Path

import numpy as np
import pytest
from compiler.comparison import ROWS, STAGES_PER_FILE, general_stage, source_of
from demos.rig import NAMES as DEMOS
from lessons.rig import NAMES as LESSONS
from support.library import INPUT_COUNTS, STAGES
from support.pictures import load, noise, save


def both_pictures(cleave, *job):
    """Returns the model's picture and the driver's."""
    report = cleave.json("explain", *job, "-o", "model.npy")
    assert not report["sampled"] and not any(kernel["findings"] for kernel in report["kernels"])
    return load("model.npy"), cleave.render(*job, "--no-trial")


@pytest.mark.slow_except(file=0)
@pytest.mark.parametrize("file", range(8))
def test_random_stages(cleave, file):
    seeds = range(5000 + file * STAGES_PER_FILE, 5000 + (file + 1) * STAGES_PER_FILE)
    stage = "stage float4 tested(Image in, int x, int y, int r /* = 2 */) { return chosen(in, x, y, r); }\n"
    Path("random.cl").write_text(source_of(seeds, general_stage) + stage)
    pixels = np.random.default_rng(file).integers(0, 17, (ROWS * len(seeds), 45, 4)) / 16
    modelled, real = both_pictures(
        cleave, "random.cl", "-i", save("in.npy", pixels), "--shape", "gpu-generated"
    )
    # Only the last channel uses functions that round.
    assert np.array_equal(modelled[..., :3], real[..., :3])
    assert np.allclose(modelled[..., 3], real[..., 3], rtol=1e-4, atol=1e-3)


def test_the_built_in_functions(cleave):
    values = save("in.npy", noise(60, 64, 4, low=-3, high=3))
    modelled, real = both_pictures(cleave, Path(__file__).with_name("built_ins.cl"), "-i", values)
    assert (real[-1] == -1).all() and not (real[45] == -1).all(), "the picture must have a row for each case"
    wrong_rows = ~np.isclose(modelled, real, rtol=1e-4, atol=1e-4).all(axis=(1, 2))
    assert list(np.flatnonzero(wrong_rows)) == []


@pytest.mark.parametrize("filtering", ["NEAREST", "LINEAR"])
def test_images_and_samplers(cleave, filtering):
    reads = [
        f"read_imagef(in, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_{edge} | CLK_FILTER_{filtering}, place)"
        for edge in ("CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT")
    ]
    weighted = " + ".join(f"{weight} * {read}" for weight, read in enumerate(reads, 1))
    Path("sampled.cl").write_text(
        "kernel void sampled(read_only image2d_t in, write_only image2d_t out) {\n"
        "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
        "    const float2 place = (convert_float2(p) * 2.5f - 10.3f) / convert_float2(get_image_dim(in));\n"
        f"    write_imagef(out, p, ({weighted}) / 10);\n}}\n"
    )
    modelled, real = both_pictures(cleave, "sampled.cl", "-i", save("in.npy", noise(13, 21, 4)))
    assert np.allclose(modelled, real, atol=1e-4)


@pytest.mark.slow_except(name={"gaussian", "histogram", "label"})
@pytest.mark.parametrize("name", STAGES)
def test_a_shipped_stage(cleave, name):
    pixels = noise(21, 70, 2 if name == "vectors" else 4)
    inputs = ["-i", save("in.npy", pixels[..., 0] > 0.4 if name == "label" else pixels)] * INPUT_COUNTS.get(
        name, 1
    )
    size = ["--size", "96x64"] if name in {"cubic", "figure", "plot", "fill", "currents", "packets"} else []
    modelled, real = both_pictures(cleave, name, *inputs, *size, "--shape", "gpu")
    # Rounding can move a pixel across a threshold.
    assert np.isclose(modelled, real, rtol=1e-3, atol=2 / 255, equal_nan=True).mean() > 0.995


@pytest.mark.slow_except(name="transpose")
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson(cleave, name):
    for variant in cleave.json("list", name)["variants"]:
        report = cleave.json("explain", name, "--variant", variant, "--size", "70x21")
        assert [(each["findings"], each["not_checked"]) for each in report["kernels"]] == [([], None)] * len(
            report["kernels"]
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo(cleave, name):
    kernels = cleave.json("explain", name, "--size", "160x90")["kernels"]
    assert kernels and [(each["findings"], each["not_checked"]) for each in kernels] == [([], None)] * len(
        kernels
    )
