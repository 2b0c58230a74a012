"""Repeated passes, loops that stop by themselves, and pyramids."""

import numpy as np
import pytest
from language.rig import run, source
from library.rig import render
from support.chains import chain, stage
from support.pictures import assert_close, noise, save

HALVING = """
typedef struct { float value; int small; int turn; } Halved;
stage Halved halve(Image in, int x, int y, int turn  // = @turn
) { return (Halved){at(in, x, y) / 2, at(in, x, y) / 2 < 1, turn}; }"""


@pytest.mark.parametrize(("turns", "most"), [(1, 99), (2, 99), (7, 99), (8, 99), (37, 4000), (7, 7), (9, 6)])
def test_a_loop_ends_with_the_first_turn_in_which_every_pixel_says_so(cleave, turns, most, shape):
    values = noise(40, 50)
    values[33, 47] = 1.5 * 2 ** (turns - 1)
    path = chain(stage(source(HALVING), "halve", repeat=most, until="small"))
    assert_close(render(cleave, path, values, shape=shape), values / 2 ** min(turns, most))
    assert (
        cleave.render(path, "-i", "in0.npy", "--shape", shape, "--stage", "halve/turn")
        == min(turns, most) - 1
    ).all()


@pytest.mark.parametrize(("most", "warns"), [(6, True), (7, False), (8, False)])
def test_a_loop_that_runs_out_of_turns_says_so(cleave, most, warns):
    path = chain(stage(source(HALVING), "halve", repeat=most, until="small"))
    needs_seven = save("in.npy", np.full((20, 20), 96, np.float32))
    said = cleave.run("render", path, "-i", needs_seven, "-o", "out.npy").stderr
    assert (f"'halve/small' was still 0 somewhere after turn {most}" in said) == warns, said


def test_a_loop_that_stops_launches_few_more_turns_than_it_needs(cleave):
    path = chain(stage(source(HALVING), "halve", repeat=4000, until="small"))
    report = cleave.json(
        "bench", path, "-i", save("in.npy", np.full((20, 20), 2.0**40, np.float32)), "--frames", 3
    )
    assert 41 <= report["results"][0]["kernels"][0]["launches"] <= 60


def test_a_chain_repeats_until_one_of_its_stages_says_so(cleave, shape):
    source("stage int big(Image total) { return at(total, 0, 0) > 1000; }")
    grown = stage("=scale", "grown", params={"gain": 3})
    chain(
        grown, stage("=reduce"), stage("mine.cl", "big"), stage("=copy", inputs=["grown"]), path="inner.toml"
    )
    path = chain(stage("inner.toml", "inner", repeat=50, until="big"))
    assert_close(render(cleave, path, np.ones((2, 20), np.float32), shape=shape), np.full((2, 20), 27))


def test_a_loop_stops_anew_in_each_step_of_a_simulation(cleave):
    source(HALVING + "\nstage float start() { return 0.75f; }")
    state = stage("mine.cl:start", size=[20, 2], next="halve")
    path = chain(state, stage("=scale", params={"gain": 5}), stage("mine.cl:halve", repeat=99, until="small"))
    expected = 0.75
    for _ in range(6):
        expected *= 2.5
        while expected >= 1:
            expected /= 2
    assert_close(cleave.render(path, "--start", 5), np.full((2, 20), expected))


def test_passes_repeat_within_a_file(cleave, shape):
    text = """//@ better.repeat = "turns"
    stage float guess(Image in, int turns  // = 3
    ) { return 1.0f; }
    stage float quotient(Image in, Image guess, int x, int y) { return at(in, x, y) / at(guess, x, y); }
    stage float better(Image guess, Image quotient, int x, int y) {
        return (at(guess, x, y) + at(quotient, x, y)) / 2;
    }
    stage float2 root(Image better, Image guess, int x, int y) {
        return (float2)(at(better, x, y), at(guess, x, y));
    }"""
    values = noise(4, 30, low=1, high=9)
    assert_close(
        run(cleave, text, values, shape=shape, turns=1), np.dstack([(1 + values) / 2, 1 + 0 * values]), 1e-6
    )
    assert_close(run(cleave, text, values, shape=shape, turns=8)[..., 0], np.sqrt(values), 1e-6)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"until": "small"}, "'until' needs 'repeat'"),
        ({"repeat": 3, "until": "smal"}, "unknown result 'smal'"),
        ({"repeat": 3, "until": "value"}, "another result than the one that is repeated"),
        ({"repeat": 2, "use": "deconvolve"}, "within it repeats too"),
    ],
)
def test_a_loop_that_cannot_run_is_an_error(cleave, keys, cause):
    path = chain(stage(source(HALVING), "halve") | keys)
    assert cause in cleave.error("render", path, "-i", save("in.npy", noise(3, 3)), "-o", "out.npy")


PYRAMID = """//@ levels = "levels"
//@ corners.pyramid = true
stage Pixel corners(Image in, int x, int y, int levels  // = 3 [1, 24]
) { return at(in, 2 * x, 2 * y); }
stage Pixel total(Image corners, Image total_coarser, int x, int y, int level  // = @pyramid_level
) { return (level + 1) * at(corners, x, y) + at(total_coarser, x / 2, y / 2); }"""


@pytest.mark.parametrize("channels", [1, 2])
def test_the_number_of_levels_is_a_parameter(cleave, channels, shape):
    values = np.squeeze(noise(37, 70, channels))
    y, x = np.indices(values.shape[:2])
    for levels in (1, 3, 12):
        expected = sum((k + 1) * values[y >> k << k, x >> k << k] for k in range(levels))
        assert_close(run(cleave, PYRAMID, values, shape=shape, levels=levels), expected, 1e-4)
    assert_close(cleave.render("mine.cl", "-i", "in0.npy", "--stage", "total/corners.2"), values[::4, ::4])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('levels = "levels"', 'levels = "levels + 40"', "must be from 1 to 24"),
        ("//@ corners.pyramid = true", "", "needs a pass that makes a pyramid"),
        ("corners(Image in,", "corners(Image in, Image total_coarser,", "depends on itself"),
    ],
)
def test_a_pyramid_that_cannot_be_built_is_an_error(cleave, old, new, cause):
    assert cause in cleave.error(
        "render", source(PYRAMID.replace(old, new)), "-i", save("in.npy", noise(9, 9)), "-o", "o.npy"
    )


@pytest.mark.parametrize("storage", ["uint8", "half"])
def test_the_first_turn_gets_its_input_whole(cleave, storage, shape):
    values = noise(4, 30, high=1e5)
    shrink = stage("=scale", params={"gain": 1e-5 if storage == "uint8" else 0.1}, storage=storage)
    once = render(cleave, chain(shrink), values, shape=shape)
    assert np.array_equal(render(cleave, chain(shrink | {"repeat": 1}), values, shape=shape), once)
    twice = render(cleave, chain(shrink, shrink | {"name": "again"}), values, shape=shape)
    assert np.array_equal(render(cleave, chain(shrink | {"repeat": 2}), values, shape=shape), twice)


def test_a_loop_neither_rounds_its_input_nor_mixes_up_frames(cleave):
    command = ["-i", save("in.npy", noise(3, 3)), "-o", "out.npy"]
    assert "makes 3x3 of int from 3x3 of float" in cleave.error(
        "render", chain(stage("=label", repeat=1)), *command
    )
    source("stage float f(Image in, int x, int y, Image before  // = in[-1]\n) { return at(before, x, y); }")
    assert "which changes at each turn" in cleave.error("render", chain(stage("mine.cl", repeat=2)), *command)
    assert "unknown stage" in cleave.error(
        "render", "deconvolve", "--stage", "deconvolve/last turn", *command
    )


def test_a_race_counts_the_turns_that_were_taken(cleave):
    path = chain(stage(source(HALVING), "halve", repeat=4000, until="small"))
    report = cleave.json("race", path, "-i", save("in.npy", np.full((20, 20), 2.0**9, np.float32)))
    assert 30 <= report["results"][0]["launches"] <= 42  # a turn also has a test and a copy
