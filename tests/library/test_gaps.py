"""What the library's stages do with transparency and missing values."""

import numpy as np
import pytest
from library.rig import picture_of, render
from support.pictures import assert_close

Y, X = np.abs(np.mgrid[-20:21, -20:41])
SQUARE, CROSS = np.maximum(X, Y), np.where(X * Y == 0, X + Y, 99)

# Where one NaN at X = Y = 0 spreads to, with the default settings.
SPREADS = {
    "gaussian": SQUARE <= 8,
    "unsharp": SQUARE <= 8,
    "bloom": SQUARE <= 32,
    "bilateral": X**2 + Y**2 <= 16,
    **dict.fromkeys(["median", "erode", "dilate", "sobel", "hillshade"], SQUARE <= 1),
    **dict.fromkeys(["laplacian", "convolve"], CROSS <= 1),
    **dict.fromkeys(
        ["threshold", "levels", "equalize", "luminance", "hue", "dither", "contours"], SQUARE == 0
    ),
}


@pytest.mark.parametrize("stage", SPREADS)
def test_a_missing_value_spreads_as_far_as_the_stage_reaches(cleave, stage):
    values = np.where(SQUARE == 0, np.float32("nan"), picture_of(X.shape[::-1], 1))
    for shape in ("cpu", "gpu"):
        assert np.array_equal(np.isnan(render(cleave, stage, values, shape=shape)), SPREADS[stage])


@pytest.mark.parametrize(
    ("stage", "settings"),
    [
        *[(stage, {}) for stage in ("gaussian", "median", "erode", "dilate", "unsharp", "warp")],
        ("bilateral", {"sigma_color": 10}),
        ("convolve", {"weights": "1 2 1; 2 4 2; 1 2 1", "normalize": True}),
    ],
)
def test_hidden_colour_leaves_no_fringe(cleave, stage, settings):
    orange = np.float32([1, 0.5, 0, 1])
    picture = np.where((X**2 + Y**2 < 90)[..., None], orange, np.float32([0, 0, 1, 0]))
    result = render(cleave, stage, picture, **settings)
    shown = result[result[..., 3] > 1e-3][:, :3]
    assert len(shown) > 100
    assert_close(shown, np.broadcast_to(orange[:3], shown.shape), 1e-5)
