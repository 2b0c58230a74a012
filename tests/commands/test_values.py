"""What becomes of a grid's values: in files, in a range over many frames, and in stages that have a level."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from support import video
from support.chains import chain, stage
from support.pictures import assert_close, load, noise, noise_bytes, save, to_bytes

HEIGHTS = np.linspace(100, 3000, 4096, dtype=np.float32).reshape(64, 64)


def stretched(values):
    return (values - values.min()) / np.ptp(values)


def test_a_tiff_holds_a_grids_floats_unless_a_depth_is_given(cleave):
    grid = save("grid.npy", noise(6, 8, low=-1))
    cleave.run("render", "copy", "-i", grid, "-o", "floats.tif")
    assert_close(tifffile.imread("floats.tif"), load(grid))
    cleave.run("render", "copy", "-i", grid, "--depth", 16, "-o", "words.tif")
    assert_close(tifffile.imread("words.tif"), 65535 * stretched(load(grid)), 0.6)


def test_a_grid_outside_0_to_1_is_stretched_in_a_picture(cleave):
    heights = save("heights.npy", HEIGHTS)
    assert_close(cleave.render("copy", "-i", heights, to="o.png"), 255 * stretched(HEIGHTS), 0.51)
    blurred = cleave.render("gaussian", "-i", heights)
    assert_close(cleave.render("gaussian", "-i", heights, to="o.png"), 255 * stretched(blurred), 0.51)
    cleave.run("render", "copy", "-i", heights, "-o", "o.mp4")
    assert_close(video.frames("o.mp4", 64, 64)[0, ..., 1], 255 * stretched(HEIGHTS), 8)


def test_an_array_of_colours_from_0_to_255_is_stretched_too(cleave):
    colours = noise_bytes(16, 16, 3).astype(np.float32)
    picture = cleave.render("copy", "-i", save("colours.npy", colours), to="o.png")
    assert_close(picture[..., :3], 255 * stretched(colours), 0.51)


@pytest.mark.slow
@pytest.mark.parametrize(
    "grid, stages", [(noise(16, 16), ["=unsharp"]), (HEIGHTS, ["=threshold", "=unsharp"])]
)
def test_tones_that_overshoot_are_clamped(cleave, grid, stages):
    command = [chain(*map(stage, stages)), "-i", save("grid.npy", grid)]
    values = cleave.render(*command)
    assert values.min() < 0 and values.max() > 1
    assert_close(cleave.render(*command, to="o.png"), to_bytes(values))


@pytest.mark.slow
def test_threshold_dither_and_bloom_follow_a_grids_range(cleave):
    heights = save("heights.npy", HEIGHTS - 2000)
    tones = save("tones.npy", stretched(HEIGHTS))
    for name in "threshold", "dither":
        assert np.mean(cleave.render(name, "-i", heights) != cleave.render(name, "-i", tones)) < 0.001
    assert_close(
        (cleave.render("bloom", "-i", heights) + 1900) / 2900, cleave.render("bloom", "-i", tones), 1e-4
    )


@pytest.mark.parametrize("level, value", [("0.5", 0.5), ("2000", 2000), ("25%", 825.25)])
def test_a_level_that_is_set_keeps_its_meaning(cleave, level, value):
    heights = HEIGHTS + 0.25
    white = cleave.render("threshold", "-i", save("heights.npy", heights), "--set", f"level={level}")
    assert_close(white, heights > value)


def test_a_percentage_is_of_0_to_1_in_a_picture_however_dark(cleave):
    dark = noise_bytes(16, 16) // 4
    assert not cleave.render("threshold", "-i", save("dark.png", dark)).any()


@pytest.fixture
def flash(cleave):
    """Forty frames of which only the sixth is bright, and the first is within 0..1."""
    frames = noise(40, 8, 8)
    frames[5] = np.linspace(2, 50, 64).reshape(8, 8)
    for number, frame in enumerate(frames):
        save(f"in{number}.npy", frame)
    tifffile.imwrite("flash.tif", frames, photometric="minisblack")
    return frames


def test_a_range_covers_every_frame(cleave, flash):
    cleave.run("render", "levels", "-i", "flash.tif", "-o", "o.tif")
    assert_close(tifffile.imread("o.tif"), stretched(flash), 1e-6)
    cleave.run("render", "copy", "-i", "in%d.npy", "--start", 4, "--frames", 2, "-o", "%d.png")
    assert_close(np.stack([load("4.png"), load("5.png")]), 255 * stretched(flash)[4:6], 0.51)


def test_frames_that_need_no_range_are_not_read(cleave, flash):
    Path("in30.npy").write_text("not an array")
    command = ["render", "levels", "-i", "in%d.npy", "--frames", 2, "-o", "%d.png"]
    assert "in30.npy" in cleave.run(*command, status=1).stderr
    cleave.run(*command, "--set", "min=0", "--set", "max=1")


@pytest.mark.slow_except(offset=1e9)
@pytest.mark.parametrize("offset, scale", [(1e9, 1), (0, 6e38), (0, 1e200), (0, 1e-60)])
def test_numbers_that_floats_cannot_hold_give_the_right_picture(cleave, offset, scale):
    plain = np.round(noise(16, 16, low=-0.5, high=0.5).astype(float), 3)
    wide = save("wide.npy", offset + scale * plain)
    size = ["--size", "64x64"]
    expected = cleave.render("field", "-i", save("plain.npy", plain), *size, to="o.png")
    assert_close(cleave.render("field", "-i", wide, *size, to="o.png"), expected, 3)
    assert_close(cleave.render("copy", "-i", wide, to="o.png"), 255 * stretched(plain), 0.51)
    blurred = cleave.render("gaussian", "-i", wide)
    assert_close((blurred - offset) / scale, cleave.render("gaussian", "-i", "plain.npy"), 1e-6)


def test_a_limit_is_set_in_the_files_own_numbers(cleave):
    plain = noise(8, 8).astype(float)
    limits = ["--set", "min=1000000000.25", "--set", "max=1000000000.75"]
    tones = cleave.render("levels", "-i", save("wide.npy", 1e9 + plain), *limits)
    assert_close(tones, np.clip(2 * plain - 0.5, 0, 1), 1e-6)


def test_a_stage_of_ones_own_gets_the_files_numbers_or_is_refused(cleave):
    Path("half.cl").write_text(
        "stage float halved(Image in, int x, int y) { return value_at(in, x, y) / 2; }"
    )
    counts = 20_000_001 + 1001 * np.arange(1024, dtype=np.int32).reshape(32, 32)
    assert_close(cleave.render("half.cl", "-i", save("counts.npy", counts)), counts / 2, 1)
    wide = save("wide.npy", 1e9 + noise(8, 8).astype(float))
    assert (
        "Put `levels` before it"
        in cleave.run("render", "half.cl", "-i", wide, "-o", "o.npy", status=1).stderr
    )


def test_large_integers_come_back_or_are_refused(cleave):
    ids = 20_000_001 + 1001 * np.arange(1024, dtype=np.int32).reshape(32, 32)
    assert_close(cleave.render("copy", "-i", save("ids.npy", ids)), ids)
    ids[0, 0], ids[0, 1] = 0, 2_000_000_001
    command = ["render", "copy", "-i", save("ids.npy", ids), "-o", "rounded.npy"]
    assert "whole numbers" in cleave.run(*command, status=1).stderr
    assert not Path("rounded.npy").exists()
    cleave.run(*command, "--depth", 32)
    assert_close(load("rounded.npy"), ids, 128)


def test_doubles_that_an_outlier_would_flatten_are_refused(cleave):
    times = 1e9 + np.linspace(0, 1, 200)[:, None] * np.ones(128)
    times[5, 5] = 0
    command = ["render", "copy", "-i", save("times.npy", times), "-o", "o.npy"]
    assert "--missing=0" in cleave.run(*command, status=1).stderr
    assert not Path("o.npy").exists()
    cleave.run(*command, "--missing", 0)
    assert_close(np.load("o.npy") - 1e9, np.where(times == 0, np.nan, times - 1e9), 1e-6)

    # A small feature on an even background loses nothing that matters.
    y, x = np.mgrid[-100:100, -100:100]
    bump = 0.1 + np.exp(-(x * x + y * y) / 8)
    assert_close(cleave.render("copy", "-i", save("bump.npy", bump)), bump, 1e-6)


def test_a_grid_that_a_picture_masks_is_still_a_grid(cleave):
    mask = 255 * (HEIGHTS > 1000).astype(np.uint8)
    command = ["blend", "-i", save("mask.png", mask), "-i", save("heights.npy", HEIGHTS)]
    command += ["--set", "mode=multiply", "--set", "amount=1"]
    assert_close(cleave.render(*command, to="o.png"), 255 * HEIGHTS * (mask > 0) / 3000, 0.51)
    assert_close(cleave.render(*command, to="o.tif"), HEIGHTS * (mask > 0), 1e-3)


def test_a_dull_first_frame_decides_nothing(cleave):
    colours = np.stack([np.zeros((4, 4, 3)), np.full((4, 4, 3), 100), np.full((4, 4, 3), 400)])
    cleave.run("render", "copy", "-i", save("colours.npy", colours), "-o", "%d.png")
    assert_close(load("1.png")[..., :3], np.full((4, 4, 3), 64))
    wide = save("wide.npy", 1e9 + np.stack([np.zeros((6, 6)), noise(6, 6).astype(float)]))
    assert "cannot hold" in cleave.run("render", "scale", "-i", wide, "-o", "o.npy", status=1).stderr


def test_a_result_that_is_mostly_clamped_gets_a_warning(cleave):
    command = ["render", "scale", "-i", save("tones.npy", noise(4, 4)), "--set", "offset=1", "-o", "o.png"]
    assert "so clamped" in cleave.run(*command).stderr


def test_a_radiance_file_refuses_a_negative_grid(cleave):
    assert "negative" in cleave.error(
        "render", "copy", "-i", save("grid.npy", noise(4, 4, low=-1)), "-o", "o.hdr"
    )
