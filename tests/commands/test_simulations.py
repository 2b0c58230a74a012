"""State, repeats, atomics and reductions."""

import re
from pathlib import Path

import numpy as np
import pytest
from support import video
from support.chains import chain, counter, stage
from support.pictures import assert_close, load, noise, save
from support.program import ROOT

Y, X = np.mgrid[:19, :37]
SEED = ((X * 7 + Y * 13) % 5).astype(float)
START = stage("seed", size=[37, 19])


def spread(values, times):
    for _ in range(times):
        padded = np.pad(values, 1, mode="edge")
        values = 0.5 * values + 0.25 * (padded[1:-1, :-2] + padded[2:, 1:-1])
    return values


@pytest.mark.slow_except(function="spread", shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
@pytest.mark.parametrize("function", ["spread", "spread_plain", "spread_twofold"])
def test_a_repeated_step_takes_each_result_on(cleave, function, shape):
    for repeat in (1, 2, 3):
        path = chain(START | {"next": function}, stage(function, repeat=repeat))
        assert_close(cleave.render(path, "--frames", 3, "--shape", shape), spread(SEED, 3 * repeat), 1e-5)


@pytest.mark.slow
def test_a_repeat_carries_only_its_first_input_and_spoils_no_other_reader(cleave):
    path = chain(
        START,
        stage("sum", inputs=["seed", "seed"], repeat=4),
        stage("sum", "again", inputs=["sum", "seed"]),
    )
    assert_close(cleave.render(path), 6 * SEED)


@pytest.mark.slow
def test_a_kernel_on_images_can_repeat_and_be_a_state(cleave):
    picture = save("in.npy", noise(5, 7, 4))
    path = chain(stage("=copy", next="flip"), stage("flip.cl", "flip", repeat=3))
    once = cleave.render("flip.cl", "-i", picture)
    assert_close(cleave.render(path, "-i", picture), once)
    assert_close(cleave.render(path, "-i", picture, "--frames", 2), load(picture))


def test_turns_are_counted_from_zero(cleave):
    path = chain(stage("level", size=[2, 2]), stage("add", repeat=5, params={"amount": "@turn"}))
    assert (cleave.render(path) == 0 + 1 + 2 + 3 + 4).all()


@pytest.mark.slow_except(options=["--fps", 24, "--start", 24])
@pytest.mark.parametrize(
    ("rate", "options", "steps"),
    [
        (60, [], 1),
        (60, ["--frames", 10], 10),
        (60, ["--start", 6, "--frames", 4], 10),
        (60, ["--fps", 24, "--start", 24], 61),
        (60, ["--fps", 144, "--start", 144], 61),
        (30, ["--start", 61], 31),
        (0.5, ["--start", 119], 1),
        ("frame", ["--fps", 24, "--start", 24], 25),
    ],
)
def test_steps_follow_time_and_not_frames(cleave, rate, options, steps):
    assert (cleave.render(counter(rate=rate), *options) == steps).all()


@pytest.mark.slow
def test_a_step_has_its_own_time_and_number(cleave):
    path = chain(
        stage("solid.cl", "solid", size=[1, 1], next="clocks"),
        stage("clocks"),
        stage("clocks", "drawn"),
        rate=20,
    )
    options = ["--fps", 8, "--start", 9]
    assert_close(
        cleave.render(path, *options, "--stage", "clocks")[0, 0], np.array([1.1, 22, 0.05, 22]), 1e-6
    )
    assert_close(cleave.render(path, *options)[0, 0], np.array([1.125, 9, 0.05, 23]), 1e-6)


@pytest.mark.slow
def test_states_change_at_once(cleave):
    path = chain(
        stage("level", "older", size=[1, 1], next="newer"),
        stage("level", "newer", size=[1, 1], next="sum", params={"value": 1}),
        stage("sum", inputs=["older", "newer"]),
    )
    fibonacci = {
        name: cleave.render(path, "--frames", 10, "--stage", name).item()
        for name in ("older", "newer", "sum")
    }
    assert fibonacci == {"older": 55, "newer": 89, "sum": 89}


def test_a_state_that_is_its_own_next_keeps_its_first_value(cleave):
    path = chain(stage("level", size=[1, 1], next="level", params={"value": "3..9/1s"}))
    assert cleave.render(path, "--start", 30).item() == 3


@pytest.mark.slow
def test_the_middle_of_a_step_can_be_shown_or_bypassed(cleave):
    stages = [
        stage("level", size=[1, 1], next="last"),
        stage("add", params={"amount": 10}),
        stage("add", "last"),
    ]
    assert cleave.render(chain(*stages), "--frames", 3, "--stage", "add").item() == 33 + 10
    stages[2]["bypass"] = True
    assert cleave.render(chain(*stages), "--frames", 3).item() == 30


@pytest.mark.slow
def test_every_frame_of_a_clip_takes_one_step(cleave):
    path = counter(stage("=levels", params={"min": 0, "max": 5}), size=(64, 48))
    cleave.run("render", path, "--frames", 4, "-o", "clip.mkv")
    assert_close(video.frames("clip.mkv").mean(axis=(1, 2, 3)), np.array([51, 102, 153, 204]), 2)


def test_skipped_frames_still_take_their_steps(cleave):
    save("f2.npy", np.zeros((1, 1), np.float32))
    cleave.run("render", counter(), "--start", 1, "--frames", 3, "--skip-existing", "-o", "f%d.npy")
    assert [load(f"f{k}.npy").max() for k in (1, 2, 3)] == [2, 0, 4]
    assert not Path("f0.npy").exists()


def test_a_video_gives_a_step_for_each_frame_and_is_replayed(cleave):
    for k in range(5):
        save(f"in{k}.npy", np.full((2, 2), 10.0**k, np.float32))
    path = chain(stage("level", size=[2, 2], next="sum"), stage("sum", inputs=["level", "input"]))
    assert (cleave.render(path, "-i", "in%d.npy", "--start", 2, "--frames", 2) == 1111).all()


def test_an_automatic_range_is_measured_over_the_first_second(cleave):
    path = counter(stage("=levels"))
    assert_close(cleave.render(path, "--frames", 11), np.full((4, 4), (11 - 1) / (54 - 1)), 1e-6)


@pytest.mark.slow_except(shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_atomics_count_into_a_picture(cleave, shape):
    stages = [START, stage("tally", size=[5, 1], work_size=["input_width", "input_height"])]
    counts = np.bincount(SEED.astype(int).ravel())[None]
    assert_close(cleave.render(chain(*stages), "--frames", 2, "--shape", shape), counts)
    assert_close(cleave.render(chain(*stages, stage("negated"), stage("add")), "--shape", shape), 1 - counts)


@pytest.mark.slow_except(shape=(131, 70))
@pytest.mark.parametrize("shape", [(1, 1), (131, 70), (3, 4500), (65, 129, 4)])
def test_reductions(cleave, shape):
    values = noise(*shape, low=-1, high=2)
    for operation, function in [("sum", np.sum), ("mean", np.mean), ("least", np.min), ("greatest", np.max)]:
        result = cleave.render("reduce", "-i", save("in.npy", values), "--set", f"operation={operation}")
        np.testing.assert_allclose(result[0, 0], function(values.astype(float), axis=(0, 1)), rtol=2e-6)


def test_bench_counts_launches_and_work(cleave):
    path = chain(
        START | {"next": "spread"}, stage("spread", repeat=5, work={"cells": "width * height"}), rate=120
    )
    [result] = cleave.json("bench", path, "--frames", 3)["results"]
    assert [(kernel["stages"], kernel["launches"]) for kernel in result["kernels"]] == [
        (["spread"], 2),  # in each of two steps, one launch takes four turns,
        (["spread"], 2),  # and another takes the fifth
        ([], 1),
    ]
    [work] = result["work"]
    assert (work["unit"], work["per_frame"]) == ("cells", 10 * 37 * 19)
    assert work["per_second"] == pytest.approx(1000 * work["per_frame"] / result["frame_ms"]["median"])


def test_a_twin_runs_on_a_cpu_only(cleave):
    kernel = "kernel void {}(global float* out) {{ out[get_global_id(0)] = {}; }}\n"
    keys = '//@ on_cpu = "wide"\n//@ wide.work_size = [2, 1]\n'
    Path("twins.cl").write_text(keys + kernel.format("narrow", 1) + kernel.format("wide", 2))
    assert cleave.render("twins.cl", "--size", "3x1").tolist() == [[2, 2, 0]]
    assert cleave.render("twins.cl", "--size", "3x1", "--shape", "gpu").tolist() == [[1, 1, 1]]
    assert "DIFFERS" in cleave.run("check", "twins.cl", "--size", "3x1", "--all-shapes", status=1).stdout
    Path("twins.cl").write_text(
        keys + kernel.format("narrow", 1) + kernel.format("wide", 2).replace(")", ", int n)", 1)
    )
    assert "the same arguments" in cleave.error("render", "twins.cl", "-o", "out.npy")


@pytest.mark.parametrize(
    ("stages", "keys", "words"),
    [
        ([START | {"next": "sprad"}, stage("spread")], {}, "did you mean 'spread'"),
        ([START, stage("spread", next="seed")], {}, "later stage 'seed'"),
        ([START | {"next": "spread"}, stage("spread", size=[3, 3])], {}, "37x19 of float, and its next"),
        ([START | {"next": "clocks"}, stage("clocks")], {}, "of float4"),
        ([START, stage("clocks", repeat=2)], {}, "chain.toml:11: 'clocks' cannot repeat"),
        ([START, stage("spread", repeat=0)], {}, "from 1 to 4096"),
        ([START | {"repeat": 2}], {}, "a stage that has an input"),
        ([START | {"restart": "resize"}], {}, "a stage with 'next'"),
        ([START], {"rate": 0}, "chain.toml:2: 'rate' takes a number"),
        ([START], {"rate": "fast"}, "frame"),
        ([START | {"next": "levels"}, stage("=levels")], {}, "cannot be automatic"),
        ([START, stage("add", repeat=2)], {"variant": None}, "a repeated stage needs launches of its own"),
    ],
)
def test_mistakes_are_named(cleave, stages, keys, words):
    fused = '[[variant]]\nname = "all"\nfuse = [["seed", "add"]]\n'
    path = chain(*stages, tail=fused) if "variant" in keys else chain(*stages, **keys)
    assert words in cleave.error("render", path, "-o", "out.npy")


@pytest.mark.slow
def test_the_manuals_example_spreads_heat(cleave):
    manual = (ROOT / "docs" / "simulations.md").read_text()
    Path("heat.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    Path("heat.cl").write_text(re.search(r"```c\n(.*?)```", manual, re.S)[1])
    first, later = (cleave.render("heat.toml", "--stage", "heat", "--frames", n) for n in (1, 40))
    assert later.sum() == pytest.approx(first.sum(), rel=1e-4)
    assert later.max() < 0.9 * first.max()
