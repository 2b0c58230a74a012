"""Every shipped kernel under Oclgrind, which sees races, stray addresses and uninitialised values.

The last check is left out for a CPU's shape. Its vectors have spare lanes by design, and Oclgrind takes any
vector for uninitialised that is assigned in parts.
"""

from pathlib import Path

import pytest
from demos.rig import NAMES
from lessons.rig import NAMES as LESSONS
from oclgrind.rig import needs_oclgrind, on_oclgrind
from support.layer import under_layer
from support.library import INPUT_COUNTS, STAGES
from support.pictures import noise, save

pytestmark = needs_oclgrind

SHAPES = pytest.mark.parametrize("shape", ["cpu-portable", "gpu"])
# These read a parent while another work-item lowers it, which union_find.h allows.
UNION_FIND = {"canny", "label"}
LEAST_WORK = {
    "attractor": ["gather.count=1024"],
    "deconvolve": ["iterations=2"],
    "fluid": ["pressure.rows=64"],
    "mandelbrot": ["escape.iterations=20"],
    "nbody": ["bodies.count=40"],
    "reaction": ["dish.rows=90", "pace=1"],
    "waves": ["water.rows=96"],
}

# Even their least grids take minutes, so only the first and the last work-group of each launch run.
LARGE_GRIDS = {"fluid", "nbody", "reaction", "waves"}


def least_work(name):
    return [word for setting in LEAST_WORK.get(name, []) for word in ("--set", setting)]


@pytest.fixture
def findings(cleave):
    """Renders, and returns what Oclgrind has to say."""
    program = on_oclgrind(under_layer(cleave, "whole-writes"))

    def run(shape, *arguments, is_quick=False, finds_races=True):
        checking = program.with_env(
            OCLGRIND_UNINITIALIZED=str(int(shape == "gpu")),
            OCLGRIND_QUICK=str(int(is_quick)),
            OCLGRIND_DATA_RACES=str(int(finds_races)),
        )
        report = checking.json("render", *arguments, "--shape", shape, "--no-trial", "-o", "out.npy")
        assert "Oclgrind" in report["device"]
        return Path("oclgrind.log").read_text()

    return run


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("out[0] = get_global_id(0);", "data race"),
        ("out[width + get_global_id(0)] = 1;", "Invalid write"),
        ("float unset[2]; out[get_global_id(0)] = unset[width & 1];", "Uninitialized value"),
    ],
)
def test_it_finds_each_kind_of_fault(findings, body, finding):
    Path("faulty.cl").write_text(f"kernel void faulty(global float* out, int width) {{ {body} }}")
    assert finding in findings("gpu", "faulty.cl", "--size", "2x1")


@pytest.mark.slow
@SHAPES
@pytest.mark.parametrize("channels", [(), (4,)], ids=["grey", "colour"])
@pytest.mark.parametrize("name", STAGES)
def test_a_stage(findings, name, channels, shape):
    channels = (2,) if name == "vectors" else channels
    inputs = ["-i", save("in.npy", noise(3, 18, *channels))] * INPUT_COUNTS.get(name, 1)
    size = ["--size", "21x5"] if name in {"cubic", *INPUT_COUNTS} - {"blend"} else []
    size = ["--size", "96x64"] if name == "figure" else size
    assert findings(shape, name, *inputs, *size, *least_work(name), finds_races=name not in UNION_FIND) == ""


@pytest.mark.slow_except(cuts="cubic+colormap+average")
@SHAPES
@pytest.mark.parametrize("cuts", ["none", "cubic+colormap", "cubic+colormap+average"])
def test_field(findings, cuts, shape):
    assert findings(shape, "field", "--fuse", cuts, "--size", "19x5") == ""


@pytest.mark.slow_except(shape="gpu")
@SHAPES
def test_stages_that_share_local_memory(cleave, findings, shape):
    """The third tile reuses the memory of the first."""
    Path("steps.toml").write_text(
        "format = 1\n" + "".join(f'[[stage]]\nname = "s{i}"\nuse = "sobel"\n' for i in range(4))
    )
    job = ["steps.toml", "-i", save("in.npy", noise(5, 35)), "--fuse", "s0+s1+s2+s3"]
    [kernel] = cleave.json("source", *job, "--shape", shape)["kernels"]
    assert [each["placement"] for each in kernel["schedule"]] == ["local"] * 3
    assert findings(shape, *job) == ""


@pytest.mark.slow
@pytest.mark.parametrize("channels", [(), (4,)], ids=["grey", "colour"])
def test_shrinking_in_passes(findings, channels):
    assert findings("gpu", "cubic", "-i", save("in.npy", noise(20, 35, *channels)), "--size", "3x2") == ""


@pytest.mark.slow
@SHAPES
def test_field_with_a_gap(findings, shape):
    grid = noise(3, 4)
    grid[1, 3] = float("nan")
    assert findings(shape, "field", "--variant", "fused", "-i", save("in.npy", grid), "--size", "19x5") == ""


@pytest.mark.slow
@pytest.mark.parametrize("radius", [2, 7])
def test_a_wider_median(findings, radius):
    assert findings("gpu", "median", "-i", save("in.npy", noise(2, 3)), "--set", f"radius={radius}") == ""


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson(cleave, findings, name):
    for variant in cleave.json("list", name)["variants"]:
        assert findings("gpu", name, "--variant", variant, "--size", "19x5") == "", variant


@pytest.mark.slow
@SHAPES
@pytest.mark.parametrize("name", NAMES)
def test_a_demo(findings, name, shape):
    assert findings(shape, name, "--size", "1x80", *least_work(name), is_quick=name in LARGE_GRIDS) == ""
