"""The `figure` stage, text parameters and reversed colour maps."""

from pathlib import Path

import numpy as np
import pytest
from matplotlib import colormaps
from scipy import ndimage
from support.chains import chain, stage
from support.pictures import save

RAMP = np.tile(np.linspace(-3, 47, 40, dtype=np.float32), (30, 1))


def figure(cleave, *settings, of="figure", values=RAMP, size="640x480", shape="cpu"):
    np.save("in.npy", values)
    options = [word for setting in settings for word in ("--set", setting)]
    picture = cleave.render(of, "-i", "in.npy", "--size", size, "--shape", shape, *options, to="out.png")
    return picture[..., :3].astype(int)


def coloured_areas(picture):
    """Returns the rows and the columns of the picture, and then those of the bar if there is one."""
    areas = ndimage.find_objects(ndimage.label(np.ptp(picture, axis=2) > 0)[0])
    return sorted(areas, key=lambda area: area[1].start)


def ticks_of_bar(picture):
    """Returns the place of each tick as a share of the bar's height, from its foot."""
    rows, columns = coloured_areas(picture)[1]
    marked = np.flatnonzero(picture[:, columns.stop + 3].max(axis=1) == 0)
    return ((rows.stop - marked - 0.5) / (rows.stop - rows.start))[::-1]


def assert_colours(actual, name, shares):
    assert np.abs(actual - colormaps[name](shares, bytes=True)[..., :3]).max() <= 3


@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_the_bar_explains_the_colours_of_the_picture(cleave, shape):
    picture = figure(cleave, "map=plasma_r", shape=shape)
    grid, bar = (picture[area] for area in coloured_areas(picture))
    assert grid.shape[1] / grid.shape[0] == pytest.approx(4 / 3, abs=0.005)
    assert_colours(
        grid[9, ((np.arange(40) + 0.5) * grid.shape[1] / 40).astype(int)], "plasma_r", np.arange(40) / 39
    )
    assert_colours(bar[::-1, 2], "plasma_r", (np.arange(len(bar)) + 0.5) / len(bar))
    np.testing.assert_allclose(-3 + 50 * ticks_of_bar(picture), [0, 10, 20, 30, 40], atol=0.1)


def test_shifted_numbers_get_ticks_at_round_true_values(cleave):
    picture = figure(cleave, values=1e9 + RAMP.astype(np.float64) / 100)
    np.testing.assert_allclose(-3 + 50 * ticks_of_bar(picture), [0, 10, 20, 30, 40], atol=0.1)


def test_limits_that_move_have_no_numbers(cleave):
    np.testing.assert_allclose(ticks_of_bar(figure(cleave, "max=40..60")), [0, 1], atol=0.005)


def test_the_bar_follows_the_colormap_that_coloured_the_picture(cleave):
    stages = stage("=colormap", params={"map": "plasma", "min": -20}), stage("=figure")
    np.testing.assert_array_equal(figure(cleave, of=chain(*stages)), figure(cleave, "map=plasma", "min=-20"))
    error = cleave.error("render", "chain.toml", "-i", "in.npy", "--set", "figure.max=3", "-o", "out.png")
    assert "'figure' shows the colours of 'colormap', so set max there" in error


def test_colours_that_were_changed_have_no_bar(cleave):
    changed = chain(stage("=colormap"), stage("=hue"), stage("=figure"))
    assert len(coloured_areas(figure(cleave, of=changed))) == 1


def test_the_scale_bar_measures_the_picture_before_it_was_resampled(cleave):
    resampled = chain(stage("=cubic", size=[100, 50]), stage("=figure"))
    picture = figure(cleave, "axes=off", "scale_bar=on", "pixel_size=0.3", "length_unit=µm", of=resampled)
    rows, columns = coloured_areas(picture)[0]
    length = (1 - picture[rows.stop + 10, : columns.stop, 0] / 255).sum()
    assert 40 * 0.3 * length / (columns.stop - columns.start) == pytest.approx(2, abs=0.002)


@pytest.mark.parametrize("size", ["320x240", "500x1400"])
def test_long_labels_stay_on_the_paper(cleave, size):
    label = "The temperature of the surface of the sea"
    picture = figure(cleave, f"title={label}", f"label={label}", "unit=°C", "pixel_size=1e5", size=size)
    assert (picture[[0, 1, -2, -1]] == 255).all()
    assert (picture[:, [0, 1, -2, -1]] == 255).all()


def test_missing_values_are_hatched(cleave):
    values = RAMP.copy()
    values[10:20, 10:30] = np.nan
    picture = figure(cleave, values=values)
    grid = picture[coloured_areas(picture)[0]]
    y, x = len(grid) // 2, grid.shape[1] // 2
    assert set(grid[y - 9 : y + 9, x - 9 : x + 9].ravel()) == {153, 255}


def test_a_text_reaches_a_stage_as_it_was_typed(cleave):
    Path("spell.cl").write_text(
        '//@ size = [20, 1]\nstage int spell(int x, Text words  // = "two words" Its help\n'
        ") { return x < words.length ? words.letters[x] : 0; }"
    )

    def spelled(*arguments):
        return "".join(chr(letter) for letter in cleave.render(*arguments).ravel() if letter)

    assert spelled("spell.cl") == "two words"
    assert spelled("spell.cl", "--set", "words=@a.b 1..2, µ°=5%") == "@a.b 1..2, µ°=5%"
    assert spelled(chain(stage("spell.cl", "spell", params={"words": 'a "µ"'}))) == 'a "µ"'
    assert "at most 400 bytes" in cleave.error(
        "render", "spell.cl", "--set", "words=" + "x" * 401, "-o", "o.npy"
    )


@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_the_tuned_kernels_take_a_reversed_map(cleave, shape):
    job = [
        "field",
        "--variant",
        "fused",
        "--shape",
        shape,
        "--size",
        "64x48",
        "--set",
        "min=0",
        "--set",
        "max=1",
    ]
    picture = cleave.render(
        *job, "-i", save("in.npy", np.full((9, 9), 0.1, np.float32)), "--set", "map=RdBu_r"
    )
    assert_colours(255 * picture[..., :3], "RdBu", [0.9])
