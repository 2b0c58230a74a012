"""A chain as a stage."""

from pathlib import Path

import numpy as np
import pytest
from language.rig import source
from library.rig import render
from support.chains import chain, counter, stage
from support.pictures import assert_close, noise, save


@pytest.fixture
def inner(cleave):
    """It gives 2 * input + 1 - input2, in a folder of its own."""
    Path("lib").mkdir()
    source(
        "stage Pixel less(Image a, Image b, int x, int y) { return at(a, x, y) - at(b, x, y); }",
        "lib/less.cl",
    )
    twice, more = stage("=scale", "twice", params={"gain": 2}), stage("=scale", "more", params={"offset": 1})
    return chain(twice, more, stage("less.cl", "less"), path="lib/inner.toml")


def test_it_takes_inputs_and_parameters_and_shows_its_stages(cleave, inner, shape):
    a, b = noise(5, 20), noise(5, 20)[::-1]
    first = stage(inner, "first", inputs=["input2", "input"], params={"twice.gain": 3})
    path = chain(first, stage(inner, "second", inputs=["first", "first/twice"]))
    assert_close(render(cleave, path, a, b, shape=shape), 2 * (3 * b + 1 - a) + 1 - 3 * b, 1e-5)
    options = ["-i", "in0.npy", "-i", "in1.npy", "--shape", shape]
    assert_close(
        cleave.render(path, *options, "--stage", "first/more", "--set", "first.more.offset=5"),
        3 * b + 5,
        1e-5,
    )
    assert_close(cleave.render(path, *options, "--fuse", "first+second"), cleave.render(path, *options), 1e-5)
    assert "could mean twice.gain or more.gain" in cleave.error(
        "render", path, "--set", "first.gain=1", "-o", "o.npy"
    )


def test_a_parameter_that_only_one_inner_stage_has_needs_no_more_than_its_name(cleave):
    chain(stage("=gaussian"), stage("=scale", params={"gain": "@gaussian.sigma"}), path="inner.toml")
    chain(stage("inner.toml", "middle", params={"sigma": 1}), path="middle.toml")
    values = noise(9, 20)
    expected = 3 * render(cleave, "gaussian", values, sigma=3)
    assert_close(render(cleave, chain(stage("middle.toml", "outer")), values, sigma=3), expected, 1e-5)


def test_a_built_in_pipeline_is_a_stage(cleave):
    save("grid.npy", noise(9, 16, 4))
    for options in (["--size", "64x36"], ["--size", "64x36", "-i", "grid.npy"]):
        noise_free = noise(9, 16, 4)
        noise_free[..., 3] = 1
        save("grid.npy", noise_free)
        assert_close(
            cleave.render(chain(stage("=field")), *options), cleave.render("field", *options), 1.01 / 255
        )
    assert cleave.render(chain(stage("=field", size=[40, 30]), stage("=sobel"))).shape == (30, 40, 4)


def test_a_simulation_runs_within_a_chain_twice_over(cleave):
    counter(path="count.toml", rate=30)
    path = chain(
        stage("count.toml", "a"),
        stage("count.toml", "b"),
        stage("=blend", inputs=["a", "b"], params={"mode": "add", "amount": 1}),
    )
    assert_close(cleave.render(path, "--start", 20), 2 * cleave.render("count.toml", "--start", 20))


@pytest.mark.slow
def test_a_demo_is_a_stage(cleave):
    options = ["--size", "160x90", "--start", 5]
    assert_close(
        cleave.render(chain(stage("=reaction")), *options), cleave.render("reaction", *options), 1.01 / 255
    )


def test_a_chain_can_be_repeated_while_its_other_input_stays(cleave, inner, shape):
    values = noise(5, 20)
    path = chain(stage(inner, "inner", inputs=["input", "input"], repeat=4))
    assert_close(render(cleave, path, values, shape=shape), values + 15, 1e-4)


def test_a_chain_that_uses_itself_is_refused_with_the_path(cleave):
    chain(stage("b.toml", "b"), path="a.toml")
    chain(stage("=copy"), stage("./a.toml", "a"), path="b.toml")
    assert "a chain cannot use itself: a.toml → b.toml → a.toml" in cleave.error(
        "render", "a.toml", "-o", "o.npy"
    )


def test_chains_that_multiply_are_refused_quickly(cleave):
    chain(stage("=copy"), path="0.toml")
    for depth in range(1, 15):
        chain(*[stage(f"{depth - 1}.toml", f"s{i}") for i in range(8)], path=f"{depth}.toml")
    assert "at most 256 stages" in cleave.error("render", "14.toml", "-o", "o.npy")


def test_a_bypassed_chain_passes_on_the_result_that_it_reads(cleave, inner):
    values = noise(5, 20)
    first = stage(inner, "first", inputs=["input", "input"])
    path = chain(first, stage(inner, "off", inputs=["first/twice", "input"], bypass=True))
    assert np.array_equal(render(cleave, path, values), 2 * values)


def test_a_stage_and_a_pass_cannot_share_a_name(cleave):
    chain(stage("=copy", "ridges"), stage("=canny"), path="inner.toml")
    path = chain(stage("inner.toml", "outer"))
    assert "rename that stage" in cleave.error(
        "render", path, "-i", save("in.npy", noise(3, 3)), "-o", "o.npy"
    )
