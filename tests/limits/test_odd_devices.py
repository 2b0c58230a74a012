"""Every built-in pipeline, on a device that has the least of everything."""

from pathlib import Path

import numpy as np
import pytest
from demos.rig import NAMES
from lessons.rig import NAMES as LESSONS
from support.layer import under_layer
from support.oracles import LEVEL
from support.pictures import noise, save

LEAST = "gpu,no-images,no-doubles,small-local,small-groups"
LARGE_GROUPS = {
    "transpose": "32x8",
    "reduction": "16x16",
    "scan": "256x1",
    "atomics": "256x1",
    "stencil": "16x16",
}
PROBE = "kernel void probe(global float* out, int width) {{ {} }}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "body", "cause"),
    [
        ("no-doubles", "double d = width; out[0] = d;", "requires cl_khr_fp64"),
        # Only PoCL makes `sin` a macro, so this gets past cleave's own parser to the driver.
        ("no-doubles", "\n#ifdef sin\ndouble d = width; out[0] = d;\n#endif\n", "poisoned"),
        (
            "small-local",
            "local float t[5000]; t[width] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[0] = t[width];",
            "CL_OUT_OF_RESOURCES",
        ),
    ],
)
def test_the_imitation_refuses_what_such_a_device_would(cleave, mode, body, cause):
    Path("probe.cl").write_text(PROBE.format(body))
    command = ["render", "probe.cl", "--size", "1x1", "--no-trial", "-o", "out.npy"]
    cleave.run(*command)
    probed = cleave.json("bench", "probe.cl", "--size", "1x1", "--frames", 1, "--why")["results"][0][
        "kernels"
    ][0]
    if mode == "small-local" and probed["why"]["local_bytes"] == 0:
        pytest.skip("this driver, like PoCL 6, does not count a kernel's local arrays")
    assert cause in under_layer(cleave, mode).run(*command, status=1).stderr


@pytest.mark.parametrize("mode", ["no-doubles", "unlisted-doubles"])
def test_a_parameter_has_the_type_that_the_drivers_compiler_chooses(cleave, mode):
    Path("half.cl").write_text(
        "#ifdef cl_khr_fp64\ntypedef double Real;\n#else\ntypedef float Real;\n#endif\n"
        "kernel void k(global float* out, int width, constant Real* values /* = (0.5, 1) */) {\n"
        "    out[get_global_id(0)] = values[0];\n}"
    )
    assert (under_layer(cleave, mode).render("half.cl", "--size", "4x1") == 0.5).all()


@pytest.mark.slow_except(name="field")
@pytest.mark.parametrize("name", ["field", "series", "image", *NAMES])
def test_a_pipeline_makes_the_usual_picture(cleave, name):
    inputs = ["-i", save("in.npy", noise(19, 31, 4))] if name == "image" else []
    arguments = [name, *inputs, "--size", "67x41", "--frames", 2]
    usual, limited = (
        cleave.render(*arguments, "--shape", "gpu"),
        under_layer(cleave, LEAST).render(*arguments),
    )
    # A pixel on a table's step, or a particle on a cell's edge, may fall either way.
    assert np.mean(np.abs(limited - usual) > 2 * LEVEL) < 0.01


@pytest.mark.slow_except(name="loop")
@pytest.mark.parametrize("name", sorted(set(LESSONS) - set(LARGE_GROUPS)))
def test_a_lessons_variants_agree(cleave, name):
    assert under_layer(cleave, LEAST).json("check", name, "--size", "67x41")["ok"]


@pytest.mark.slow_except(name="transpose")
@pytest.mark.parametrize("name", LARGE_GROUPS)
def test_a_lesson_on_local_memory_says_what_it_needs(cleave, name):
    assert f"64 work-items at most, not {LARGE_GROUPS[name]}" in under_layer(cleave, LEAST).error(
        "check", name
    )
