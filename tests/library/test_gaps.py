"""What the library's stages do with transparency and missing values."""

import numpy as np
import pytest
from library.rig import picture_of, render
from PIL import Image
from support import chains
from support.pictures import assert_close, save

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


@pytest.mark.slow_except(stage="gaussian")
@pytest.mark.parametrize("stage", SPREADS)
def test_a_missing_value_spreads_as_far_as_the_stage_reaches(cleave, stage):
    values = np.where(SQUARE == 0, np.float32("nan"), picture_of(X.shape[::-1], 1))
    for shape in ("cpu", "gpu"):
        assert np.array_equal(np.isnan(render(cleave, stage, values, shape=shape)), SPREADS[stage])


@pytest.mark.slow_except(stage="gaussian")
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


def test_warp_keeps_the_size_of_a_hole(cleave):
    holed = np.where(SQUARE <= 3, np.nan, 7).astype(np.float32)
    moved = render(cleave, "warp", holed, swirl=0, shift="2.25 -0.75")
    assert_close(moved, np.roll(holed, (-1, 2), (0, 1)), 1e-6)


def test_colormap_keeps_alpha(cleave):
    picture = picture_of((45, 9), 4)
    assert_close(render(cleave, "colormap", picture)[..., 3], picture[..., 3], 0.51 / 255)


def test_one_channel_shows_through_a_transparent_picture(cleave):
    grey, top = picture_of((45, 9), 1), picture_of((45, 9), 4, seed=1)
    expected = grey + top[..., 3] * (top[..., :3] @ [0.299, 0.587, 0.114] - grey)
    for mode in ("mix", "over"):
        assert_close(render(cleave, "blend", grey, top, mode=mode, amount=1), expected, 1e-6)


@pytest.mark.slow
def test_reduce_leaves_hidden_colour_out_unless_all_is_hidden(cleave):
    picture = picture_of((131, 70), 4)
    picture[picture[..., 3] == 0, :3] = 5, -5, 5
    for operation, function in [("mean", np.mean), ("least", np.min)]:
        expected = [*function(picture[picture[..., 3] > 0, :3], axis=0), function(picture[..., 3])]
        assert_close(render(cleave, "reduce", picture, operation=operation), np.array([[expected]]), 1e-4)
    picture[..., 3] = 0
    expected = picture.mean(axis=(0, 1), keepdims=True, dtype=float)
    assert_close(render(cleave, "reduce", picture, operation="mean"), expected, 1e-5)


def test_field_keeps_a_logos_transparent_ground(cleave):
    logo = np.where((SQUARE <= 8)[..., None], (200, 0, 0, 255), (0, 200, 0, 0)).astype(np.uint8)
    Image.fromarray(logo).save("logo.png")
    drawn = cleave.render("field", "-i", "logo.png", "--size", "122x82")
    assert np.array_equal(drawn[..., 3], np.kron(SQUARE <= 8, np.ones((2, 2))))


def test_levels_stretches_an_enlarged_cutout(cleave):
    cutout = 0.3 + 0.4 * picture_of((32, 32), 4)
    cutout[..., 3] = np.hypot(*np.indices((32, 32)) - 15.5) < 11
    path = chains.chain(*map(chains.stage, ["=hue", "=levels"]))
    result = cleave.render(path, "-i", save("cutout.npy", cutout), "--size", "200x200")
    grey = result[result[..., 3] > 0.999, :3].mean(axis=-1)
    assert grey.min() < 0.15 and grey.max() > 0.85


def test_a_gap_that_an_earlier_stage_makes_keeps_its_size(cleave):
    with open("masked.cl", "w") as file:
        file.write(
            "float alpha_at(float v) { return v < 0.5f ? NAN : 1.0f; }\n"
            "stage float masked(Image in, int x, int y) { return alpha_at(value_at(in, x, y)); }\n"
        )
    grid = picture_of((12, 9), 1)
    path = chains.chain(*map(chains.stage, ["masked.cl:masked", "=cubic", "=colormap", "=average"]))
    drawn = cleave.render(path, "-i", save("grid.npy", grid), "--size", "60x45")
    assert np.array_equal(drawn[..., 3], np.kron(grid >= 0.5, np.ones((5, 5))))
