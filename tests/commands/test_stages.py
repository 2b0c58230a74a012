"""The built-in stages against Pillow, Matplotlib and NumPy."""

import numpy as np
import pytest
from support import oracles
from support.oracles import LEVEL, assert_coloured
from support.pictures import assert_close, noise, noise_bytes, save

VARIANTS = ["split", "fused"]


@pytest.mark.slow_except(width={150, 17})
@pytest.mark.parametrize(
    ("width", "height"), [(244, 188), (150, 111), (61, 47), (40, 31), (17, 13), (25, 99)]
)
def test_cubic_is_pillows_bicubic(cleave, width, height):
    grid = noise(47, 61, low=-40, high=60)
    actual = cleave.render("cubic", "-i", save("grid.npy", grid), "--size", f"{width}x{height}")
    expected = oracles.bicubic(grid, width, height)
    assert_close(oracles.interior(actual, grid), oracles.interior(expected, grid), 0.01)


@pytest.mark.parametrize("a", [-0.5, -0.75])
def test_series_cubic_is_keys_with_the_ends_repeated(cleave, a):
    series = noise(23)
    options = ["--size", "201x50", "--stage", "cubic", "--set", f"a={a}"]
    actual = cleave.render("series", "-i", save("series.npy", series), *options)
    assert_close(actual, oracles.keys_row(series, 201, a)[None], 1e-4)


def test_every_map_is_matplotlibs(cleave):
    [stage] = [stage for stage in cleave.json("list")["stages"] if stage["name"] == "colormap"]
    names = stage["parameters"][0]["choices"]
    assert set(names) >= {"viridis", "magma", "inferno", "turbo", "coolwarm", "twilight", "gray"}
    grid = np.linspace(-3, 8, 4000, dtype=np.float32).reshape(40, 100)
    limits = ["-i", save("grid.npy", grid), "--set", "min=-2", "--set", "max=7"]
    for name in names:
        assert_coloured(cleave.render("colormap", *limits, "--set", f"map={name}"), grid, -2, 7, name)


def test_equal_limits_give_the_first_entry(cleave):
    grid = save("grid.npy", np.float32([[0, 1], [2, 3]]))
    picture = cleave.render("colormap", "-i", grid, "--set", "min=1", "--set", "max=1")
    assert_coloured(picture, np.zeros((2, 2)), 0, 1)


@pytest.mark.parametrize("variant", VARIANTS)
def test_nan_is_transparent_and_does_not_darken_its_neighbours(cleave, variant):
    grid = np.ones((9, 9), np.float32)
    grid[2, 5] = np.nan
    options = ["--size", "9x9", "--variant", variant, "--set", "min=0", "--set", "max=1"]
    picture = cleave.render("field", "-i", save("grid.npy", grid), *options)
    assert np.array_equal(picture[..., 3], np.isfinite(grid))
    assert_close(picture[np.isfinite(grid)], np.tile(oracles.table("viridis")[-1], (80, 1)), 2 * LEVEL)


@pytest.mark.parametrize("radius", [0, 1, 4])
def test_average_is_the_mean_of_a_square(cleave, radius):
    grid = noise(21, 34, low=-5, high=5)
    actual = cleave.render("average", "-i", save("grid.npy", grid), "--set", f"radius={radius}")
    assert_close(actual, oracles.box_mean(grid, radius), 1e-4)


def test_average_weights_colour_by_alpha(cleave):
    picture = noise_bytes(21, 34, 4)
    colour, alpha = np.split(picture / 255, [3], axis=-1)
    mean_alpha = oracles.box_mean(alpha, 1)
    expected = np.dstack([oracles.box_mean(colour * alpha, 1) / mean_alpha, mean_alpha])
    assert_close(cleave.render("average", "-i", save("in.png", picture)), expected, 1e-4)


def test_field_takes_a_pictures_luminance(cleave):
    picture = noise_bytes(20, 30, 3)
    actual = cleave.render("field", "-i", save("in.png", picture), "--size", "30x20", "--stage", "cubic")
    assert_close(actual, oracles.luminance(picture), 1e-5)


@pytest.mark.slow_except(variant="split")
@pytest.mark.parametrize("variant", VARIANTS)
def test_series_colours_blends_and_draws(cleave, variant):
    series = noise(23, low=10, high=30)
    command = ["series", "-i", save("series.npy", series), "--size", "201x100", "--variant", variant]
    colours = cleave.render(*command, "--stage", "colormap")
    assert_coloured(colours, oracles.keys_row(series, 201, -0.5)[None], series.min(), series.max())

    blended = (colours + np.hstack([colours[:, 1:], colours[:, -1:]])) / 2
    assert_close(cleave.render(*command, "--stage", "average"), blended, LEVEL)
    # The plot runs from the middle of the first sample to the middle of the last.
    places = ((np.arange(201) + 0.5) / 201 * 22 + 0.5) / 23 * 201 - 0.5
    strip = np.stack([np.interp(places, np.arange(201), channel) for channel in blended[0].T], axis=-1)
    assert_close(cleave.render(*command)[-1], strip, 2 * LEVEL)


def test_the_curve_follows_the_series(cleave):
    series = np.sin(np.linspace(0, 7, 200, dtype=np.float32))
    white = ["--set", "map=gray", "--set", "min=-9", "--set", "max=-8", "--set", "axes=off"]
    picture = cleave.render("series", "-i", save("series.npy", series), "--size", "200x200", *white)
    rows = picture[:170, :, 0].argmax(axis=0)
    assert np.ptp(rows) > 100
    assert np.corrcoef(rows, series)[0, 1] < -0.999


@pytest.mark.parametrize(
    "picture",
    [noise_bytes(7, 9), noise_bytes(7, 9, 4), (noise(7, 9) * 65535).astype(np.uint16)],
    ids=["grey", "rgba", "16-bit"],
)
def test_image_leaves_a_picture_unchanged(cleave, picture):
    name = save("in.png", picture)
    assert_close(cleave.render("image", "-i", name, to="out.png"), picture)
    assert_close(cleave.render("image", "-i", name), picture / np.iinfo(picture.dtype).max, 1e-7)


def test_image_leaves_a_grid_unchanged(cleave):
    grid = np.float32([[-1e30, 0.1, np.nan], [np.inf, 7, 1e-20]])
    np.testing.assert_array_equal(cleave.render("image", "-i", save("grid.npy", grid)), grid)
