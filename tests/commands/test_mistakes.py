"""Mistakes in users' kernels: each is a message that names their own file, and never a crash or a hang."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.pictures import assert_close, noise, save

STAGE = "//@ format = 1\n{directive}\nstage float {name}(Image in, int x, int y) {{\n    {body}\n}}\n"


@pytest.fixture
def grid(cleave):
    return ["-i", save("grid.npy", noise(250, 300))]


def write_stage(body, directive="", name="mine"):
    Path("mine.cl").write_text(STAGE.format(body=body, directive=directive, name=name))
    return "mine.cl"


@pytest.mark.slow_except(kernel="one_past_the_end", command=["check"])
@pytest.mark.parametrize("kernel", ["one_past_the_end", "one_before_the_start", "only_when_large"])
@pytest.mark.parametrize("command", [["check"], ["render", "-o", "out.npy"], ["bench"]], ids=lambda c: c[0])
def test_a_stray_access(cleave, grid, kernel, command):
    message = cleave.error(*command, f"accidents.cl:{kernel}", *grid)
    # In `check`, the modelled GPU finds it before the trial does.
    cause = "out of bounds: work-item" if command == ["check"] else f"'{kernel}' crashed .* outside a buffer"
    assert re.match(rf"accidents.cl:\d+: error: {cause}", message)
    assert not Path("out.npy").exists()


@pytest.mark.slow
def test_an_endless_loop(cleave, grid):
    assert re.match(
        "accidents.cl:13: error: 'endless' was still running",
        cleave.error("render", "accidents.cl:endless", *grid, "-o", "out.npy"),
    )


def test_check_tries_the_extremes_and_render_the_values_given(cleave, grid):
    kernel = "accidents.cl:only_at_an_extreme"
    assert re.search("out of bounds.*skip = 9", cleave.error("check", kernel, *grid))
    assert_close(cleave.render(kernel, *grid, "--set", "skip=8"), noise(250, 300))
    assert "crashed" in cleave.error("render", kernel, *grid, "--set", "skip=9", "-o", "out.npy")


@pytest.mark.slow
def test_a_kernel_for_one_size_runs_at_that_size(cleave):
    values = noise(80, 100)
    assert_close(cleave.render("accidents.cl:one_size", "-i", save("grid.npy", values)), 1 - values)


@pytest.mark.slow
def test_a_loop_that_ends_only_on_wide_pictures(cleave, grid):
    stage = write_stage(
        "volatile int n = 0; for (int i = 0; i < in.width; i += in.width / 100) ++n; return n;"
    )
    assert (cleave.render(stage, *grid) == 100).all()


@pytest.mark.slow
def test_a_kernel_is_tried_before_its_range_is_measured(cleave, grid):
    Path("chain.toml").write_text(
        'format = 1\n[[stage]]\nuse = "accidents.cl:one_past_the_end"\n[[stage]]\nuse = "colormap"\n'
    )
    assert "'one_past_the_end' crashed" in cleave.error("render", "chain.toml", *grid, "-o", "out.npy")


@pytest.mark.slow
def test_a_picture_that_hangs_on_rounding_passes_with_a_warning(cleave, grid):
    [warning] = cleave.run(
        "check", "last_bit.cl", *grid, "--size", "300x250", "--all-shapes"
    ).stderr.splitlines()
    assert re.match(r"last_bit.cl:2: warning: 'last_bit' .* how numbers are rounded", warning)


def test_a_variable_that_is_not_set_is_pointed_out(cleave, grid):
    stage = write_stage("float sum; sum += value_at(in, x, y); return sum;")
    assert re.match(
        r"mine.cl:4:\d+: warning: .*'sum' is uninitialized",
        cleave.run("render", stage, *grid, "-o", "o.npy").stderr,
    )


@pytest.mark.slow_except(body={"return value_at(in, x, y)", "if (x) { return 1.0f;"})
@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("return value_at(in, x, y)", 4, "expected ';'"),
        ("if (x > 3) return 1.0f;", 5, "return"),
        ("return value_at(in, x);", 4, "too few arguments"),
        ("if (x) { return 1.0f;", 3, "never closed"),
        ("return helper(x);", 4, "helper"),
        ("return (1.0f));", 4, "expected ';'"),
    ],
)
def test_a_build_error(cleave, grid, body, line, words):
    message = cleave.run("check", write_stage(body), *grid, status=1).stderr
    assert message.startswith(f"mine.cl:{line}:") and words in message
    assert not re.search(r"generated|cleave:kernels|__\d", message)


@pytest.mark.slow
def test_an_error_in_an_included_file(cleave, grid):
    Path("parts/offset.h").write_text("\n#define OFFSET 0\nint broken = ;\n")
    assert cleave.run("check", "gain.cl", *grid, status=1).stderr.startswith("parts/offset.h:3:")


@pytest.mark.slow
def test_warnings_show_on_every_run(cleave, grid):
    stage = write_stage("if (x = 3) return 1.0f; return 0.0f;")
    for command in (
        ["render", "-o", "out.npy"],
        ["render", "-o", "out.npy"],
        ["check"],
        ["bench", "--frames", 1],
    ):
        [line] = cleave.run(*command, stage, *grid).stderr.splitlines()
        assert re.match(r"mine.cl:4:\d+: warning: .*assignment", line)


@pytest.mark.slow
def test_a_stage_may_have_the_name_of_a_function_that_it_calls(cleave, grid):
    stage = write_stage("return mix(value_at(in, x, y), 1.0f, 0.5f);", name="mix")
    assert_close(cleave.render(stage, *grid), noise(250, 300) / 2 + 0.5, 1e-6)


@pytest.mark.slow_except(advice="`int width`")
@pytest.mark.parametrize(
    ("arguments", "body", "advice"),
    [
        ("int w", "out[get_global_id(1) * w] = 1;", "`int width`"),
        ("uint w", "out[get_global_id(1) * w] = 1;", "the frame's number"),
        ("int width", "out[get_global_id(0) / 2] = 1;", "work_size"),
        ("int width", "barrier(CLK_LOCAL_MEM_FENCE);", "group_size"),
        ("float k /* = 1/sigma */", "out[0] = k;", "ignoring the comment on 'k'"),
    ],
)
def test_code_that_runs_but_not_as_meant(cleave, arguments, body, advice):
    Path("mine.cl").write_text(f"kernel void mine(global float* out, {arguments}) {{ {body} }}")
    said = cleave.run("render", "mine.cl", "--size", "9x9", "-o", "out.npy").stderr
    assert said.startswith("mine.cl:1: warning: ") and advice in said


def test_a_missing_comma_between_parameters(cleave):
    Path("gain.cl").write_text(Path("gain.cl").read_text().replace("\n) {", "\n float more) {"))
    assert re.match(r"gain.cl:\d+:2: error: expected '\)'", cleave.run("check", "gain.cl", status=1).stderr)


def test_printing_leaves_the_json_whole(cleave, grid):
    stage = write_stage('if (x + y == 0) printf("hello\\n"); return 0;')
    result = cleave.run("render", stage, *grid, "-o", "out.npy", "--json")
    assert json.loads(result.stdout)["files"] == ["out.npy"] and "hello" in result.stderr


@pytest.mark.slow
def test_a_variable_may_be_called_at(cleave, grid):
    stage = write_stage("const int at = x; return value_at(in, at, y);")
    assert_close(cleave.render(stage, *grid), noise(250, 300))


@pytest.mark.slow
def test_errors_name_the_types_that_were_written(cleave, grid):
    Path("mine.cl").write_text("stage Pixel mine(Image in, int x, int y) { Pixel p = in; return p; }")
    assert "float16" not in cleave.run("check", "mine.cl", *grid, status=1).stderr


@pytest.mark.slow
def test_an_endless_loop_at_the_last_pixel_of_the_real_size(cleave):
    message = cleave.error("render", "heavy.cl:endless_in_a_corner", "--size", "300x200", "-o", "out.npy")
    assert re.search("still running after 4 s at 300x200: look for a loop that cannot end", message)


@pytest.mark.slow
@pytest.mark.parametrize(("kernel", "value"), [("slow_when_narrow", 0.5), ("in_groups", 10)])
def test_slow_code_is_not_called_endless(cleave, kernel, value):
    assert (cleave.on_one_thread().render(f"heavy.cl:{kernel}", "--size", "80x40") == value).all()


@pytest.mark.slow
def test_code_that_is_slow_at_the_real_size_runs_to_its_end(cleave):
    """It must outlast the trial's limit on any processor, so its rounds come from a measurement."""
    work = ["slow.cl:whole", "--size", "60x30"]
    [result] = cleave.json("bench", *work, "--set", "rounds=30000", "--frames", 1, "--no-trial")["results"]
    rounds = min(10_000_000, round(30000 * 7000 / result["kernels"][0]["ms"]["median"]))
    assert cleave.render(*work, "--set", f"rounds={rounds}").std() > 0.2


@pytest.mark.slow
def test_code_that_is_slow_only_in_its_last_rows_runs_to_its_end(cleave):
    work = ["heavy.cl:slow_at_the_bottom", "--size", "256x256"]
    [result] = cleave.json("bench", *work, "--set", "rounds=30000", "--frames", 1, "--no-trial")["results"]
    rounds = min(10_000_000, round(30000 * 7000 / result["kernels"][0]["ms"]["median"]))
    picture = cleave.render(*work, "--set", f"rounds={rounds}")
    assert (picture[:-8] == 0.5).all() and picture[-8:].std() > 0.2


@pytest.mark.slow
def test_slow_code_is_tried_to_its_end(cleave):
    message = cleave.error("render", "heavy.cl:slow_then_astray", "--size", "80x40", "-o", "out.npy")
    assert re.search("'slow_then_astray' crashed .* outside a buffer", message)


@pytest.mark.slow
def test_a_large_private_array_is_no_stray_access(cleave):
    y, x = np.mgrid[:256, :256]
    assert (cleave.render("large_array.cl", "--size", "256x256") == (31 * x + 17 * y) % 1024 + x).all()


@pytest.mark.slow
def test_a_trial_ends_with_its_parent_even_if_it_never_notices_its_input_close(cleave):
    kept_open, writer = os.pipe()
    parent = [
        "sh",
        "-c",
        'exec 3<&0; "$@" <&3 & sleep 3; kill -0 $!',
        "sh",
        *cleave.command("trial", "--device", 0),
    ]
    try:
        # The output ends only once the trial has.
        subprocess.run(
            parent, stdin=kept_open, stdout=subprocess.PIPE, env=cleave.environment, timeout=60, check=True
        )
    finally:
        os.close(kept_open)
        os.close(writer)
