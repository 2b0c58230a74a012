"""`histogram`, `percentile` and `prefix_sum`, judged by NumPy."""

from pathlib import Path

import numpy as np
import pytest
from library.rig import picture_of, render
from support.pictures import save

each_shape = pytest.mark.parametrize("shape", ["cpu", "gpu"])
SIZES = [(1, 1), (1, 300_000), (70_000, 1), (301, 523)]


def values_of(size):
    """Values of both signs, with some missing unless there is only one."""
    random = np.random.default_rng(size)
    values = random.normal(1, 3, size).astype(np.float32)
    values.flat[7::11] = np.nan
    return values


def counts_of(values, bins, limits=None):
    """The bins' limits are given, since NumPy 2 would round each step of computing them to a float32."""
    finite = values[np.isfinite(values)]
    limits = np.histogram_bin_edges(finite.astype(np.float64), bins, limits).astype(values.dtype)
    return np.histogram(finite, limits)[0]


def assert_sums(actual, values, axes):
    expected = size = np.where(np.isnan(values), 0, values).astype(np.float64)
    for axis in axes:
        expected, size = np.cumsum(expected, axis), np.cumsum(np.abs(size), axis)
    allowed = 1.2e-7 * size if len(axes) == 2 else 6e-8 * np.abs(expected) + 1e-11 * size
    assert np.all(np.abs(actual.reshape(values.shape) - expected) <= allowed)


@each_shape
def test_histogram_is_numpys(cleave, shape):
    for size in SIZES:
        values = values_of(size)
        values.flat[5::1001] = np.inf
        counts = render(cleave, "histogram", values, shape=shape)
        assert counts.dtype == np.uint32
        np.testing.assert_array_equal(counts.ravel(), counts_of(values, 256))
    counts = render(cleave, "histogram", values, shape=shape, bins=5000, min=-2, max=7, cumulative="on")
    np.testing.assert_array_equal(counts.ravel(), np.cumsum(counts_of(values, 5000, (-2, 7))))


@pytest.mark.parametrize(("bins", "low", "high"), [(30, -1, 2), (49, 0, 49), (77, -(2.0**127), 2.0**127)])
def test_a_value_on_a_limit_is_in_the_bin_that_starts_there(cleave, bins, low, high):
    limits = np.float32([(low * (bins - i) + high * i) / bins for i in range(bins + 1)])
    below = np.nextafter(limits[limits != 0], np.float32(-np.inf))
    values = np.concatenate([limits, limits, below])[None]
    counts = render(cleave, "histogram", values, bins=bins, min=low, max=high)
    np.testing.assert_array_equal(counts.ravel(), np.histogram(values, limits)[0])


@each_shape
def test_percentile_is_numpys(cleave, shape):
    for size, percent in zip([*SIZES, (301, 523), (2, 2)], [30, 99.9, 0, 100, 12.345, 40], strict=True):
        values = values_of(size)
        expected = np.nanpercentile(values.astype(np.float64), percent)
        actual = render(cleave, "percentile", values, shape=shape, percent=percent)
        assert actual.item() == pytest.approx(expected, rel=2e-7)


@pytest.mark.parametrize(
    ("values", "percent", "expected"),
    [
        ([-np.inf, -2, 6, np.inf], 50, 2),
        ([-np.inf, -2, 6, np.inf], 90, np.inf),
        ([1, 2, np.inf], 50, 2),
        ([-3e38, 3e38], 75, 1.5e38),
        ([5, 5, 5, np.nan, 9], 60, 5),
        ([np.nan, np.nan], 50, np.nan),
    ],
)
def test_percentile_of_extreme_values(cleave, values, percent, expected):
    actual = render(cleave, "percentile", np.float32([values]), percent=percent)
    np.testing.assert_allclose(actual.item(), expected, rtol=2e-7)


@each_shape
def test_prefix_sums_lose_nothing_to_rounding(cleave, shape):
    for size, direction in zip([*SIZES, *SIZES[3:] * 2], ["both", "x", "y", "both", "x", "y"], strict=True):
        values = values_of(size)
        sums = render(cleave, "prefix_sum", values, shape=shape, direction=direction)
        assert_sums(sums, values, {"x": [1], "y": [0], "both": [1, 0]}[direction])
    sums = render(cleave, "prefix_sum", np.float32([[1, np.inf, 2], [3, np.nan, -np.inf]]), shape=shape)
    np.testing.assert_array_equal(sums, [[1, np.inf, np.inf], [4, np.inf, np.nan]])


def test_colour_counts_by_its_luminance_unless_it_is_transparent(cleave):
    picture = picture_of((37, 23), 4)
    grey = np.where(picture[..., 3] > 0, picture[..., :3] @ np.float32([0.299, 0.587, 0.114]), np.nan)
    counts = render(cleave, "histogram", picture, bins=16, min=0, max=1)
    np.testing.assert_array_equal(counts.ravel(), counts_of(grey, 16, (0, 1)))
    assert render(cleave, "percentile", picture).item() == pytest.approx(np.nanmedian(grey), rel=1e-6)
    np.testing.assert_allclose(render(cleave, "prefix_sum", picture), np.nancumsum(grey, 1).cumsum(0), 1e-5)


def test_data_is_reduced_channel_by_channel(cleave):
    data = np.stack([values_of((23, 37)), 100 * values_of((37, 23)).T], -1)
    counts = render(cleave, "histogram", data, bins=20).reshape(20, 2)
    medians, sums = render(cleave, "percentile", data).ravel(), render(cleave, "prefix_sum", data)
    for c in range(2):
        np.testing.assert_array_equal(counts[:, c], counts_of(data[..., c], 20))
        assert medians[c] == pytest.approx(np.nanmedian(data[..., c]), rel=2e-7)
        assert_sums(sums[..., c], data[..., c], [1, 0])


def test_shifted_numbers_keep_their_detail(cleave):
    values = 1e9 + np.arange(101.0)[None] / 8
    given = ["-i", "shifted.npy"]
    np.save("shifted.npy", values)
    assert cleave.render("percentile", *given, "--set", "percent=25").item() == pytest.approx(
        1e9 + 25 / 8, abs=1e-4
    )
    counts = cleave.render("histogram", *given, "--set", "bins=3", "--set", f"min={1e9 + 1.06}")
    np.testing.assert_array_equal(counts.ravel(), counts_of(values, 3, (1e9 + 1.06, values.max())))


def test_a_later_stage_reads_a_percentile(cleave):
    Path("less.cl").write_text(
        "stage float less(Image in, Image level, int x, int y) {"
        " return value_at(in, x, y) - value_at(level, 0, 0); }"
    )
    Path("chain.toml").write_text(
        'format = 1\n[[stage]]\nuse = "percentile"\n'
        '[[stage]]\nuse = "less.cl"\ninputs = ["input", "percentile"]\n'
    )
    values = values_of((23, 37))
    result = cleave.render("chain.toml", "-i", save("in.npy", values))
    np.testing.assert_allclose(result, values - np.nanmedian(values), atol=1e-6)
