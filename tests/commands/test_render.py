"""`render`: sizes, settings, frames, files and chains."""

from pathlib import Path

import numpy as np
import pytest
from support.oracles import LEVEL, box_mean
from support.pictures import assert_close, difference, load, noise, noise_bytes, png_depth, save, to_bytes

SMALL = ["--size", "64x36"]


@pytest.mark.slow_except(input_shape=(10, 40))
@pytest.mark.parametrize(
    ("pipeline", "input_shape", "size"),
    [
        ("field", None, [1920, 1080]),
        ("field", (30, 40), [1440, 1080]),
        ("field", (10, 40), [1920, 480]),
        ("series", None, [1920, 1080]),
        ("series", (50,), [1920, 1080]),
        ("image", (30, 41), [41, 30]),
        ("average", (30, 2001), [2001, 30]),
    ],
    ids=str,
)
def test_default_size(cleave, pipeline, input_shape, size):
    inputs = ["-i", save("in.npy", noise(*input_shape))] if input_shape else []
    assert cleave.json("render", pipeline, *inputs, "-o", "out.npy")["size"] == size
    assert list(load("out.npy").shape[1::-1]) == size


@pytest.mark.slow_except(pipeline="field")
@pytest.mark.parametrize("pipeline", ["field", "series", "image", "average"])
@pytest.mark.parametrize(("width", "height"), [(1, 1), (37, 101)])
def test_size_is_exact(cleave, pipeline, width, height):
    inputs = [] if pipeline == "series" else ["-i", save("in.npy", noise(30, 40))]
    assert cleave.render(pipeline, *inputs, "--size", f"{width}x{height}").shape[:2] == (height, width)


def test_json_report(cleave):
    report = cleave.json("render", "field", *SMALL, "--variant", "fused", "-o", "out.png")
    assert report["device"] == cleave.json("devices")["devices"][0]["name"]
    assert (report["pipeline"], report["variant"], report["files"]) == ("field", "fused", ["out.png"])


def test_npy_is_float32_with_one_channel_or_four(cleave):
    values, colours = cleave.render("field", *SMALL, "--stage", "cubic"), cleave.render("field", *SMALL)
    assert (values.shape, values.dtype) == ((36, 64), np.float32)
    assert (colours.shape, colours.dtype) == ((36, 64, 4), np.float32)
    assert values.min() < 0
    assert_close(cleave.render("field", *SMALL, to="out.png"), to_bytes(colours))


def test_settings_repeat_with_or_without_the_stage(cleave):
    short = cleave.render("field", *SMALL, "--set", "radius=0", "--set", "map=gray")
    full = cleave.render("field", *SMALL, "--set", "average.radius=0", "--set", "colormap.map=gray")
    assert_close(short, full)
    assert_close(short, cleave.render("field", *SMALL, "--stage", "colormap", "--set", "map=gray"))
    assert_close(short[..., 0], short[..., 2])


@pytest.mark.slow_except(frame=23)
@pytest.mark.parametrize(
    ("options", "seconds", "frame"),
    [
        ("", 0, 0),
        ("--start 90", 1.5, 90),
        ("--fps 12.5 --start 5", 0.4, 5),
        ("--fps 10 --frames 4", 0.3, 3),
        ("--fps 10 --start 20 --frames 4", 2.3, 23),
    ],
)
def test_frame_k_is_at_k_over_r_seconds(cleave, options, seconds, frame):
    [[pixel]] = cleave.render("clock.cl", "--size", "1x1", *options.split())
    assert pixel[:2] == pytest.approx([seconds, frame])


def test_a_numbered_name_takes_every_frame(cleave):
    options = ["--size", "1x1", "--fps", 4, "--start", 9, "--frames", 3]
    names = ["f0009.npy", "f0010.npy", "f0011.npy"]
    assert cleave.json("render", "clock.cl", *options, "-o", "f%04d.npy")["files"] == names
    assert sorted(path.name for path in Path().glob("*.npy")) == names
    assert [load(name)[0, 0, :2].tolist() for name in names] == [[2.25, 9], [2.5, 10], [2.75, 11]]


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["field", "series"])
def test_the_default_animations_move_and_repeat(cleave, pipeline):
    later = cleave.render(pipeline, *SMALL, "--start", 120)
    assert difference(later, cleave.render(pipeline, *SMALL)) > 20 * LEVEL
    assert_close(later, cleave.render(pipeline, *SMALL, "--start", 2, "--fps", 1))


def test_pictures_are_clamped_and_rounded_to_nearest(cleave):
    grid = save("grid.npy", np.float32([[-7, 0.4, 0.6, 127.4, 127.6, 254.6, 900]]) / 2550 + 0.5)
    scaling = ["--set", "gain=10", "--set", "offset=-5"]
    assert cleave.render("scale", "-i", grid, *scaling, to="out.png").tolist() == [
        [0, 0, 1, 127, 128, 255, 255]
    ]


@pytest.mark.parametrize(
    ("name", "options", "depth"),
    [
        ("8.png", [], 8),
        ("16.png", [], 16),
        ("grid.npy", [], 8),
        ("8.png", ["--depth", 16], 16),
        ("16.png", ["--depth", 8], 8),
        ("grid.npy", ["--depth", 16], 16),
    ],
    ids=str,
)
def test_depth_is_the_inputs_unless_given(cleave, name, options, depth):
    levels = noise_bytes(6, 9).astype(int)
    save("8.png", levels.astype(np.uint8))
    save("16.png", (levels * 257).astype(np.uint16))
    save("grid.npy", levels / 255)
    picture = cleave.render("image", "-i", name, *options, to="out.png")
    assert png_depth("out.png") == depth
    assert_close(picture, levels * (257 if depth == 16 else 1))


@pytest.mark.parametrize(
    ("name", "content", "pipeline"),
    [
        ("in.png", noise_bytes(4, 5, 3), "image"),
        ("in.npy", noise(4, 5), "field"),
        ("in.npy", noise(9), "series"),
    ],
    ids=["picture", "grid", "series"],
)
def test_a_file_opens_with_the_pipeline_that_suits_it(cleave, name, content, pipeline):
    assert cleave.json("render", save(name, content), *SMALL, "-o", "out.png")["pipeline"] == pipeline


CHAIN = """
format = 1
[[stage]]
name = "soft"
use = "average"
params = { radius = 2 }
[[stage]]
name = "softer"
use = "average"
[[stage]]
use = "../subtract.cl:subtract"
inputs = ["softer", "input2"]
params = { gain = 3 }
"""


def test_a_chain_wires_inputs_and_stages_by_name(cleave):
    Path("chains").mkdir()
    Path("chains/mine.toml").write_text(CHAIN)
    first, second = noise(2, 20, 30)
    chain = ["chains/mine.toml", "-i", save("a.npy", first), "-i", save("b.npy", second)]
    assert_close(cleave.render(*chain), box_mean(box_mean(first, 2), 1) - 3 * second, 1e-5)
    assert_close(cleave.render(*chain, "--stage", "soft", "--set", "soft.radius=3"), box_mean(first, 3), 1e-5)

    message = cleave.error("render", *chain, "--set", "radius=3", "-o", "out.npy")
    assert "soft and softer" in message
