"""The colour space of a result, when inputs differ or a colour map takes part."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import video
from support.chains import chain, stage
from support.pictures import assert_close, load, noise_bytes, save
from support.profiles import seen, wide_profile

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2  # noqa: E402


@pytest.fixture
def wide(cleave):
    Image.fromarray(64 + noise_bytes(48, 64, 3) // 2).save("wide.png", icc_profile=wide_profile())
    return "wide.png"


def only_second(cleave, first, second, to="o.png"):
    cleave.run("render", "blend", "--set", "amount=1", "-i", first, "-i", second, "-o", to)
    return to


def test_a_second_picture_is_converted_to_the_firsts_space(cleave, wide):
    plain = save("plain.png", 64 + noise_bytes(48, 64, 3)[::-1] // 2)
    assert_close(seen(only_second(cleave, plain, wide)), seen(wide), 1)
    assert_close(seen(only_second(cleave, wide, plain)), load(plain), 2)
    assert Image.open("o.png").info["icc_profile"] == wide_profile()


def test_a_colour_maps_result_is_srgb(cleave, wide):
    cleave.run("render", "colormap", "-i", wide, "-o", "o.png")
    assert "icc_profile" not in Image.open("o.png").info
    beside = chain(stage("=colormap"), stage("=blend", inputs=["colormap", "input"], params={"amount": 1}))
    assert_close(cleave.render(beside, "-i", wide, to="o.png")[..., :3], seen(wide), 1)


def test_as_stored_leaves_the_profile_out(cleave, wide):
    assert_close(cleave.render("copy", "-i", wide, "--as-stored", to="o.png")[..., :3], load(wide))
    assert "icc_profile" not in Image.open("o.png").info


@pytest.mark.slow
def test_a_second_video_is_converted_too(cleave):
    tags = ["-vf", "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67"]
    plain, hlg = video.make("plain.mp4", frames=3), video.make("hlg.mp4", *tags, frames=3)
    only_second(cleave, plain, hlg, "mixed%d.png")
    cleave.run("render", "copy", "-i", hlg, "--depth", 8, "-o", "alone%d.png")
    cleave.run("render", "copy", "-i", hlg, "--as-stored", "--depth", 8, "-o", "stored%d.png")
    assert np.abs(load("alone2.png").astype(int) - load("stored2.png")).max() > 20
    assert_close(load("mixed2.png"), load("alone2.png"), 2)


def test_light_beyond_white_survives_beside_an_ordinary_picture(cleave):
    Path("sun.pfm").write_bytes(b"PF\n2 2\n-1.0\n" + np.full(12, 80, "<f4").tobytes())
    only_second(cleave, save("plain.png", noise_bytes(2, 2, 3)), "sun.pfm", "o.exr")
    assert_close(cv2.imread("o.exr", cv2.IMREAD_UNCHANGED), np.full((2, 2, 3), 80))


def test_an_exrs_glow_survives_a_copy(cleave):
    glow = np.tile(np.float32([0.2, 0.5, 2, 0]), (2, 2, 1))
    cv2.imwrite("glow.exr", glow)
    cleave.run("render", "copy", "-i", "glow.exr", "-o", "o.exr")
    assert_close(cv2.imread("o.exr", cv2.IMREAD_UNCHANGED), glow)


def test_field_keeps_partial_transparency(cleave):
    soft = np.dstack(
        [np.repeat(noise_bytes(8, 40, 1), 3, axis=2), np.tile(6 * np.arange(40, dtype=np.uint8), (8, 1))]
    )
    for variant in "split", "fused":
        picture = cleave.render(
            "field", "-i", save("soft.png", soft), "--size", "40x8", "--variant", variant, to="o.png"
        )
        assert_close(picture[..., 3], soft[..., 3])
