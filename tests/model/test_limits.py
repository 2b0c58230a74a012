"""What is too long, too large or unknown ends with a message."""

from pathlib import Path

import numpy as np
import pytest
from model.rig import explained, findings_of, line_of, write_kernel
from support.chains import chain
from support.pictures import save


def test_an_endless_loop(cleave):
    kernel = explained(cleave, ["float v = in[i];", "while (v > -1) v = fabs(v);", "out[i] = v;"])
    assert kernel["not_checked"].startswith("tested.cl:2: ") and "800 million steps" in kernel["not_checked"]


@pytest.mark.slow
def test_an_endless_loop_fails_the_check(cleave):
    file = write_kernel(["volatile global float* own = out + i;", "while (in[i] > -1) *own += 1;"])
    messages = cleave.run("check", file, "--size", "64x1", status=1).stderr
    assert (
        "tested.cl:2: warning: 'tested' is not checked" in messages
        and "was still running" in messages.splitlines()[-1]
    )


def test_a_fault_before_an_endless_loop_is_still_found(cleave):
    kernel = explained(cleave, ["out[0] = i;", "for (;;) {}"])
    assert findings_of(kernel) == [("race", 1)] and kernel["not_checked"]


def test_a_huge_launch_is_sampled(cleave):
    write_kernel(["if (i < width) out[i] = in[i];"])
    file = chain({"use": "tested.cl", "work_size": [1 << 20, 2000]})
    report = cleave.json("explain", file, "--size", "256x1")
    kernel = report["kernels"][-1]
    assert report["sampled"] and kernel["groups"] == (1 << 14) * 2000 > 100 * kernel["groups_run"] > 0
    assert f"Sampled: {kernel['groups_run']} of its" in cleave.run("explain", file, "--size", "256x1").stdout


def test_a_huge_array(cleave):
    kernel = explained(cleave, ["float a[50000000];", "a[i] = 1; out[i] = a[l];"])
    assert "512 MiB" in kernel["not_checked"]


def test_huge_pictures(cleave):
    Path("wide.cl").write_text("kernel void wide(global float4* out) { out[get_global_id(0)] = 1; }")
    assert "the model holds 2048 MiB at most" in cleave.error("explain", "wide.cl", "--size", "16000x16000")


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ("", "if (l) goto end; out[i] = 1; end:;", "`goto`"),
        ("int depth(int n) { return n ? depth(n - 1) + 1 : 0; }", "out[i] = depth(l);", "calls itself"),
        ("", "int q; out[i] = remquo(in[i], 0.5f, &q);", "the function `remquo`"),
    ],
)
def test_what_it_cannot_run_is_not_checked(cleave, before, line, cause):
    note = explained(cleave, ["", line], before=before)["not_checked"]
    assert note.startswith("tested.cl:2: warning: 'tested' is not checked") and cause in note


def test_check_passes_what_it_cannot_run_and_says_so(cleave):
    result = cleave.run("check", write_kernel(["if (l) goto end; out[i] = 1; end:;"]), "--size", "64x1")
    assert "'tested' is not checked" in result.stderr


def test_a_branch_sees_the_true_result_of_a_sampled_launch(cleave, tmp_path):
    (tmp_path / "two.cl").write_text(
        "#define I (get_global_id(1) * width + get_global_id(0))\n"
        "kernel void slow(global const float* in, global float* out, int width) {\n"
        "    float v = in[I]; for (int k = 0; k < 100; ++k) v = 1 - v; out[I] = v; }\n"
        "kernel void tested(global const float* in, global float* out, int width) { if (in[I] > 0.5f)\n"
        "    out[I] = 1; }\n"
    )
    stripes = save("in.npy", np.tile(np.float32([1, 0, 0, 0]), (1024, 256)))
    file = chain({"use": "two.cl:slow"}, {"use": "two.cl:tested"})
    slow, tested = [each for each in cleave.json("explain", file, "-i", stripes)["kernels"] if each["stages"]]
    assert slow["sampled"] and line_of(tested, 5)["active_lanes"] == 1 / 4
