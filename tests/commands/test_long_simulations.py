"""Simulations that outgrow their range, blow up, or go on from a file."""

import re
from pathlib import Path

import numpy as np
import pytest
from support.chains import chain, counter, stage
from support.pictures import assert_close, load, noise, noise_bytes, save

STEPS = """
stage float grow(Image s, int x, int y) { return value_at(s, x, y) + x / 63.0f; }
stage float flare(Image s, int x, int y, uint frame) { return x / 63.0f * (frame == 100 ? 50 : 1); }
stage float unstable(Image s, int x, int y) { return -1.5f * value_at(s, x, y); }
stage float patchy(Image s, int x, int y) { return x < 24 ? NAN : value_at(s, x, y); }
stage float4 ones(int x) { return 1.0f; }
stage float4 unstable_green(Image s, int x, int y) { return at(s, x, y) * (float4)(1.0f, 1.5f, 1.0f, 1.0f); }
"""
RAMP = np.tile(np.linspace(0, 1, 64), (4, 1))


def simulation(step, *drawing, start=None, size=(64, 4), **keys):
    Path("steps.cl").write_text(STEPS)
    state = (start or stage("level")) | {"name": "heat", "size": size, "next": step}
    return chain(state, stage(f"steps.cl:{step}"), *drawing, **keys)


def test_a_range_widens_with_the_simulation(cleave):
    assert_close(cleave.render(simulation("grow", stage("=levels")), "--start", 600), RAMP, 1e-4)


@pytest.mark.slow
def test_a_range_never_narrows_and_depends_only_on_the_step(cleave):
    flaring = simulation("flare", stage("=levels"))
    cleave.run("render", flaring, "--start", 99, "--frames", 3, "-o", "%d.npy")
    for frame, expected in [(99, RAMP), (100, RAMP), (101, RAMP / 50)]:
        assert_close(load(f"{frame}.npy"), expected, 1e-6)
    assert_close(cleave.render(flaring, "--fps", 0.5, "--start", 1), RAMP / 50, 1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    "step, start, size",
    [
        ("unstable", stage("level", params={"value": 1}), (64, 4)),
        ("unstable_green", stage("steps.cl:ones"), (300, 200)),
    ],
)
def test_a_state_that_blows_up_is_named_with_its_step(cleave, step, start, size):
    unstable = simulation(step, start=start, size=size)
    message = cleave.error("render", unstable, "--start", 300, "-o", "o.npy")
    assert abs(int(re.search(r"'heat' blew up at about step (\d+)", message)[1]) - 219) <= 4
    assert not Path("o.npy").exists()
    assert "blew up" in cleave.error("render", unstable, "--start", 218, "-o", "o.npy")
    assert np.isfinite(cleave.render(unstable, "--start", 217)).all()


def test_the_frames_before_a_blow_up_are_written(cleave):
    unstable = simulation("unstable", start=stage("level", params={"value": 1}))
    message = cleave.error("render", unstable, "--start", 210, "--frames", 100, "-o", "%d.npy")
    assert "frame(s) are written" in message
    assert np.isfinite(load("217.npy")).all() and not Path("230.npy").exists()


@pytest.mark.slow
def test_gaps_in_a_state_are_no_blow_up(cleave):
    assert np.isnan(cleave.render(simulation("patchy"), "--start", 30)).mean() == 24 / 64


def resumable(*more):
    return chain(
        stage("level", "count", size=[4, 4], next="add", stands_in_for="input"),
        *more,
        stage("add", inputs=["count"]),
    )


def test_an_input_is_the_first_value_of_a_state(cleave):
    assert_close(cleave.render(resumable(), "--start", 99, to="first.npy"), np.full((4, 4), 100))
    assert_close(cleave.render(resumable(), "--start", 99, "-i", "first.npy"), np.full((4, 4), 200))
    grid = noise(5, 7)
    assert_close(cleave.render(resumable(), "--start", 2, "-i", save("grid.npy", grid)), grid + 3, 1e-6)


@pytest.mark.slow
def test_it_takes_the_states_format_and_beside_other_states_its_size(cleave):
    grey = np.repeat(noise_bytes(4, 4, 1), 3, axis=2)
    assert_close(cleave.render(resumable(), "-i", save("grey.png", grey)), grey[..., 0] / 255 + 1, 1e-5)
    beside = resumable(stage("level", "other", size=[4, 4], next="other"))
    assert_close(
        cleave.render(beside, "-i", save("flat.npy", np.full((8, 8), 5, np.float32))),
        np.full((4, 4), 6),
        1e-5,
    )


@pytest.mark.slow
def test_a_state_is_written_to_a_tiff_as_floats(cleave):
    assert_close(cleave.render(counter(), "--start", 9, to="o.tif"), np.full((4, 4), 10))
