"""Where `colormap`'s automatic limits come from."""

from pathlib import Path

import numpy as np
import pytest
from support.oracles import assert_coloured, box_mean
from support.pictures import load, noise, save

RAMP = np.tile(np.linspace(0, 1, 300), (2, 1))


def chain(*stages):
    Path("chain.toml").write_text("format = 1\n" + "".join(f'[[stage]]\nuse = "{use}"\n' for use in stages))
    return "chain.toml"


def test_a_declared_range_is_used_as_it_stands(cleave):
    assert_coloured(cleave.render(chain("declared_ramp.cl", "colormap"), "--size", "300x2"), RAMP, -1, 3)


def test_a_declared_range_passes_through_cubic(cleave):
    picture = cleave.render(chain("declared_ramp.cl", "cubic", "colormap"), "--size", "300x2")
    assert_coloured(picture, RAMP, -1, 3)


def test_otherwise_it_is_the_finite_range(cleave):
    grid = noise(30, 40, low=100, high=350)
    grid[3, 4:7] = np.inf, -np.inf, np.nan
    picture = cleave.render("colormap", "-i", save("grid.npy", grid))
    finite, present = grid[np.isfinite(grid)], ~np.isnan(grid)
    assert_coloured(picture[present], grid[present], finite.min(), finite.max())
    assert picture[3, 6, 3] == 0


def test_one_limit_may_be_given_alone(cleave):
    grid = noise(30, 40, low=100, high=350)
    picture = cleave.render("colormap", "-i", save("grid.npy", grid), "--set", "min=0")
    assert_coloured(picture, grid, 0, grid.max())


def test_cubics_overshoot_does_not_widen_it(cleave):
    command = ["field", "-i", save("grid.npy", np.round(noise(12, 16))), "--size", "160x120"]
    values = cleave.render(*command, "--stage", "cubic")
    assert values.min() < -0.1 and values.max() > 1.1
    assert_coloured(cleave.render(*command, "--stage", "colormap"), values, 0, 1)


@pytest.mark.slow
def test_it_is_measured_after_average(cleave):
    grid = noise(30, 40)
    means = box_mean(grid, 1)
    assert np.ptp(means) < 0.8 * np.ptp(grid)
    picture = cleave.render(chain("average", "colormap"), "-i", save("grid.npy", grid))
    assert_coloured(picture, means, means.min(), means.max())


@pytest.mark.slow
def test_an_animation_holds_one_range_even_if_it_starts_flat(cleave):
    command = [chain("swell.cl", "colormap"), "--size", "300x2", "--fps", 4]
    cleave.run("render", *command, "--frames", 3, "-o", "%04d.npy")
    for frame in range(3):
        assert_coloured(load(f"{frame:04}.npy"), RAMP * frame / 4, 0, 1)
    assert_coloured(cleave.render(*command, "--start", 2), RAMP / 2, 0, 1)
