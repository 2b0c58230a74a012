"""Users' code on a GPU-type device, with PoCL beside it."""

import re
from pathlib import Path

import numpy as np
import pytest
from compiler.random_chains import RandomChain
from lessons.rig import edit
from support.pictures import assert_close, noise, save


@pytest.mark.slow
def test_code_that_only_the_gpu_builds_runs(cleave, gpu):
    Path("mine.cl").write_text(
        "#ifdef __x86_64__\n#error not for a CPU\n#endif\nstage float mine(int x) { return x; }"
    )
    assert gpu.render("mine.cl", "--size", "3x1").tolist() == [[0, 1, 2]]
    assert "not for a CPU" in cleave.run("render", "mine.cl", "-o", "out.npy", status=1).stderr


@pytest.mark.slow_except(seed=1)
@pytest.mark.parametrize("seed", [1, 2, 4])
def test_local_tiles_give_the_picture_that_buffers_do(gpu, seed):
    chain = RandomChain(seed, changes_scale=False)
    Path("mine.cl").write_text(chain.source)
    stage = chain.pictures[-1].name
    job = ["mine.cl", "-i", save("in.npy", np.floor(251 * noise(75, 101))), "--no-trial"]
    job += ["--set", "W=101", "--set", "H=75"]
    local, stored = (job + chain.schedule(stage, [placement]) for placement in ("local", "stored"))
    [kernel] = gpu.json("source", *local)["kernels"]
    assert "local" in [each["placement"] for each in kernel["schedule"]]
    assert np.array_equal(gpu.render(*local), gpu.render(*stored))


def test_a_build_error_names_the_users_line(gpu):
    assert re.search(r"\nbroken.cl:6:", gpu.run("check", "broken.cl", status=1).stderr)


@pytest.mark.slow
@pytest.mark.parametrize("kernel", ["one_past_the_end", "one_before_the_start"])
def test_a_stray_access_is_a_message(gpu, kernel):
    message = gpu.error(
        "render", f"accidents.cl:{kernel}", "-i", save("grid.npy", noise(50, 70)), "-o", "out.npy"
    )
    assert re.match(rf"accidents.cl:\d+: error: '{kernel}' crashed .* outside a buffer", message)


@pytest.mark.slow
def test_a_stray_write_is_found_with_no_cpu_device(gpu):
    alone = gpu.with_env(OCL_ICD_VENDORS="rusticl.icd")
    grid = save("grid.npy", noise(50, 70))
    assert "outside a buffer" in alone.error(
        "render", "accidents.cl:one_past_the_end", "-i", grid, "-o", "out.npy"
    )
    assert_close(alone.render("accidents.cl:only_at_an_extreme", "-i", grid), noise(50, 70))


@pytest.mark.slow
def test_the_window_tells_of_a_stray_read(gpu, open_window):
    window = open_window(
        "accidents.cl:one_before_the_start", "-i", save("grid.npy", noise(50, 70)), program=gpu
    )
    window.wait(lambda: "'one_before_the_start' crashed" in window.messages, "the message")


@pytest.mark.slow
def test_an_array_that_overflows_only_the_cpus_stack_is_no_stray_access(gpu):
    edit("large_array.cl", ("1024", "8192"))
    y, x = np.mgrid[:64, :64]
    assert (gpu.render("large_array.cl", "--size", "64x64") == (31 * x + 17 * y) % 8192 + x).all()
