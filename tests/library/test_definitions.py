"""Each stage of the library against its definition."""

import numpy as np
import pytest
from library import definitions
from library.rig import picture_of, render
from support import program
from support.pictures import assert_close, save

# Settings to try besides the defaults.
SETTINGS = {
    "gaussian": [{"sigma": 0}, {"sigma": 0.6}, {"sigma": 5.3}, {"sigma": 64}],
    "median": [{"radius": 0}, {"radius": 2}, {"radius": 3}, {"radius": 7}],
    "sobel": [{"direction": "x", "scale": 0.125}, {"direction": "y"}],
    "laplacian": [{"scale": 2, "offset": 0.5}],
    "unsharp": [{"sigma": 0.8, "amount": 3, "threshold": 0.1}],
    "bilateral": [{"radius": 0}, {"radius": 7, "sigma_space": 2, "sigma_color": 0.3}],
    "erode": [{"radius": 0}, {"radius": 5}, {"radius": 64}],
    "dilate": [{"radius": 0}, {"radius": 5}, {"radius": 64}],
    "convolve": [
        {"weights": "1 2 3 4 5; 0 1 0 7 0; 2 0 0 0 1", "normalize": True},
        {"weights": "1; 2; 4"},
        {"weights": "1 0 -1", "normalize": True, "offset": 0.5},
        {"weights": "3 -1 0; 0 0 0; 0 0 2", "normalize": True},
        {"weights": "0"},
    ],
    "threshold": [{"level": 0.3, "invert": True, "per_channel": True}],
    "levels": [{"min": 0.2, "max": 0.7, "gamma": 2.2}, {"min": 1, "max": 0, "gamma": 0.4}],
    "equalize": [{"bins": 7, "min": 0.2, "max": 0.9}],
    "luminance": [],
    "hue": [{"angle": -133, "saturation": 1.7}, {"saturation": 0}],
    "blend": [
        {"mode": mode, "amount": 0.8}
        for mode in (
            "mix",
            "over",
            "add",
            "subtract",
            "multiply",
            "screen",
            "difference",
            "darken",
            "lighten",
        )
    ],
    "warp": [{"swirl": -200, "angle": 25, "zoom": 1.7, "shift": "3.5 -2"}],
    "bloom": [{"threshold": 0.2, "sigma": 1.5, "amount": 3}],
    "dither": [{"levels": 5, "black": 0.25, "white": 0.75}],
    "scale": [{"gain": -3, "offset": 0.25}],
    "hillshade": [{"azimuth": 100, "altitude": 20, "exaggeration": 3, "spacing": 2}],
    "contours": [{"count": 3, "thickness": 2.5, "min": 0.1, "max": 0.6}, {"interval": 0.3}],
}

# Those that use the `sine` helper, or divide by a small slope, are less exact. A level is 4e-3.
TOLERANCES = {"warp": 2e-3, "hue": 2e-4, "hillshade": 1e-4, "contours": 1e-4}


@pytest.fixture(scope="module", params=[1, 4])
def channels(request):
    return request.param


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def shape(request):
    return request.param


@pytest.fixture(scope="module")
def compiled(tmp_path_factory, channels, shape):
    """A process's first build costs PoCL three times the rest, so one long chain fills its cache."""
    folder = tmp_path_factory.mktemp("compiled")
    stages = sorted(SETTINGS, key=lambda stage: stage == "luminance")  # colour ends there
    steps = "".join(f'[[stage]]\nuse = "{stage}"\n' for stage in stages)
    (folder / "all.toml").write_text(f'format = 1\n{steps}[[variant]]\nname = "cut"\n')
    picture = save(folder / "in.npy", picture_of((101, 37), channels))
    arguments = [folder / "all.toml", "-i", picture, "-i", picture, "--shape", shape]
    program.Cleave(program.plain_environment()).render(*arguments, to=folder / "out.npy")


def keep_off_bin_edges(picture, min=None, max=None, bins=256):
    """Right on an edge either bin is right, and the choice shows in other pixels too."""
    edges = np.linspace(*definitions.limits(picture, min, max), bins + 1)[1:-1]
    picture[np.abs(definitions.luminance(picture)[..., None] - edges).min(axis=-1) < 1e-6] = picture[0, 0]


def check(cleave, stage, size, channels, shape, settings=None, use=None):
    inputs = [picture_of(size, channels, seed) for seed in range(2 if stage == "blend" else 1)]
    if stage == "equalize":
        keep_off_bin_edges(inputs[0], **settings or {})
    actual = render(cleave, use or stage, *inputs, shape=shape, **settings or {})
    expected = getattr(definitions, stage)(*[picture.astype(float) for picture in inputs], **settings or {})
    if stage == "warp":  # beside a hidden pixel, the least shift decides the colour of a nearly hidden one
        actual, expected = definitions.premultiply(actual), definitions.premultiply(expected)
    assert_close(actual, expected, TOLERANCES.get(stage, 2e-5))


@pytest.mark.slow_except(channels=4, shape="cpu", size=(101, 37))
@pytest.mark.parametrize("size", [(1, 1), (3, 19), (101, 37)], ids=str)
@pytest.mark.parametrize("stage", SETTINGS)
def test_a_stage_meets_its_definition(cleave, compiled, stage, size, channels, shape):
    check(cleave, stage, size, channels, shape)


@pytest.mark.slow
@pytest.mark.parametrize("stage", [stage for stage in SETTINGS if SETTINGS[stage]])
def test_a_stage_meets_its_definition_with_other_settings(cleave, compiled, stage, channels, shape):
    for settings in SETTINGS[stage]:
        check(cleave, stage, (101, 37), channels, shape, settings)


@pytest.mark.slow_except(stage="gaussian")
@pytest.mark.parametrize("stage", SETTINGS)
def test_a_stage_works_when_copied_out(cleave, stage):
    cleave.run("new", "mine.cl", "--from", stage)
    check(cleave, stage, (45, 23), 4, "cpu", use="mine.cl")


@pytest.mark.slow
@pytest.mark.parametrize(("size", "channels"), [((1999, 71), 1), ((997, 139), 4)])
def test_tuned_filters_have_no_seams_between_tiles(cleave, size, channels):
    for sigma in (1, 64):
        check(cleave, "gaussian", size, channels, "cpu", {"sigma": sigma})
    for stage in ("erode", "dilate"):
        check(cleave, stage, size, channels, "cpu", {"radius": 3})


@pytest.mark.parametrize("stage", ["erode", "dilate"])
def test_extremes_of_negative_and_infinite_values(cleave, stage):
    values = picture_of((45, 23), 1) - 0.9
    values[3, 5], values[11, 30] = np.inf, -np.inf
    assert_close(render(cleave, stage, values), getattr(definitions, stage)(values))


@pytest.mark.slow_except(radius=1)
@pytest.mark.parametrize("radius", [1, 2, 3])
def test_a_gpus_median_orders_negative_and_infinite_values_and_keeps_gaps(cleave, radius):
    values = picture_of((45, 23), 1) - 0.5
    values[3, 5], values[11, 30] = np.inf, -np.inf
    expected = definitions.median(values, radius)
    values[15, 12] = np.nan
    expected[15 - radius : 16 + radius, 12 - radius : 13 + radius] = np.nan
    assert_close(render(cleave, "median", values, shape="gpu", radius=radius), expected)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(301, 270), (20000, 1), (1, 3000)])
def test_equalize_counts_alike_on_a_cpu_and_a_gpu(cleave, size):
    values = picture_of(size, 1) ** 2
    values[::3, 1::2] = np.nan
    on_cpu = render(cleave, "equalize", values, bins=4096)
    assert_close(render(cleave, "equalize", values, shape="gpu", bins=4096), on_cpu, 1e-6)


@pytest.mark.slow_except(size=(131, 1100))
@pytest.mark.parametrize("size", [(131, 1100), (300_000, 1), (1, 70_000)])
def test_reduce_takes_each_pixel_once(cleave, size):
    counts = np.floor(picture_of(size, 1) * 3) + 1  # small whole numbers, so the sum is exact
    for shape in ("cpu", "gpu"):
        assert render(cleave, "reduce", counts, shape=shape).item() == counts.sum(dtype=float)


def test_a_wide_gaussian_keeps_its_shape(cleave):
    step = np.repeat(np.float32([[0, 1]]), 600, axis=1)
    assert_close(
        render(cleave, "gaussian", step, sigma=64), definitions.gaussian(step.astype(float), 64), 5e-6
    )


def test_equalize_flattens_a_histogram_and_leaves_missing_values_out(cleave):
    values = picture_of((301, 270), 1) ** 2
    values[::3, ::2] = np.nan
    result = render(cleave, "equalize", values, bins=4096)
    assert np.array_equal(np.isnan(result), np.isnan(values))
    assert_close(np.nanquantile(result, [0, 0.25, 0.5, 0.75, 1]), np.linspace(0, 1, 5), 0.02)


def test_quarter_turns_and_whole_shifts_move_pixels_exactly(cleave):
    square = picture_of((33, 33), 1)
    square[5, 9] = np.nan
    assert_close(render(cleave, "warp", square, swirl=0, angle=90), np.rot90(square))
    assert_close(render(cleave, "warp", square, swirl=0, shift="2 -3"), definitions.shifted(square, -2, 3))


def test_a_third_of_a_turn_takes_red_to_green(cleave):
    assert_close(
        render(cleave, "hue", np.float32([[[1, 0, 0, 0.5]]]), angle=120), np.array([[[0, 1, 0, 0.5]]]), 1e-4
    )


def test_blend_takes_one_channel_over_colour(cleave):
    colour, grey = picture_of((45, 9), 4), picture_of((45, 9), 1, seed=1)
    expected = definitions.blend(colour, np.dstack([grey, grey, grey, np.ones_like(grey)]), "multiply", 1)
    assert_close(render(cleave, "blend", colour, grey, mode="multiply", amount=1), expected, 2e-5)


def test_a_blur_takes_an_eight_bit_result(cleave):
    grid = save("grid.npy", picture_of((45, 9), 1))
    with open("chain.toml", "w") as chain:
        chain.write('format = 1\n[[stage]]\nuse = "colormap"\n[[stage]]\nuse = "gaussian"\n')
    colours = cleave.render("colormap", "-i", grid)
    assert_close(cleave.render("chain.toml", "-i", grid), definitions.gaussian(colours), 2e-5)
