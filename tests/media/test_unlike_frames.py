"""Frames that differ from the first, in more than their pixels."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import video
from support.pictures import assert_close, load, noise_bytes, save
from support.profiles import seen, wide_profile

ARTIST = 0x013B
ORANGE = Image.new("RGB", (16, 16), (200, 60, 40))


def test_each_numbered_photograph_keeps_its_own_colour_and_author(cleave):
    for number, (author, extra) in enumerate([("Ann", {}), ("Bob", {"icc_profile": wide_profile()})]):
        exif = Image.Exif()
        exif[ARTIST] = author
        ORANGE.save(f"in{number}.png", exif=exif, **extra)
    cleave.run("render", "copy", "-i", "in%d.png", "-o", "out%d.png")
    assert [Image.open(f"out{number}.png").getexif()[ARTIST] for number in (0, 1)] == ["Ann", "Bob"]
    assert_close(seen("out1.png"), seen("in1.png"), 1)


def test_a_deeper_frame_is_refused(cleave):
    save("0.png", noise_bytes(4, 4))
    save("1.png", 200 * noise_bytes(4, 4).astype(np.uint16))
    assert "16-bit" in cleave.run("render", "copy", "-i", "%d.png", "-o", "o.tif", status=1).stderr


def test_tables_with_different_x_are_copied_but_not_plotted(cleave):
    Path("0.csv").write_text("x,y\n0,5\n1,7\n2,6\n")
    Path("1.csv").write_text("x,y\n0,5\n10,7\n200,6\n")
    assert "another x" in cleave.run("render", "series", "-i", "%d.csv", "-o", "%d.png", status=1).stderr
    cleave.run("render", "copy", "-i", "%d.csv", "-o", "%d.npy")


@pytest.mark.slow
def test_an_animated_png_keeps_its_profile(cleave):
    ORANGE.save("in.png", save_all=True, append_images=[ORANGE.rotate(45)], icc_profile=wide_profile())
    cleave.run("render", "copy", "-i", "in.png", "-o", "%d.png")
    assert_close(seen("0.png"), seen("in.png"), 1)


def test_frames_that_fade_out_keep_their_alpha(cleave):
    for number, alpha in enumerate([255, 255, 100]):
        Image.new("RGBA", (16, 16), (200, 60, 40, alpha)).save(f"{number}.png")
    cleave.run("render", "copy", "-i", "%d.png", "--codec", "ffv1", "-o", "o.mkv")
    video.ffmpeg("-i", "o.mkv", "-pix_fmt", "rgba", "back%d.png")
    assert_close(load("back3.png"), load("2.png"))


@pytest.mark.slow
def test_one_transparent_frame_among_many_keeps_its_alpha(cleave):
    for number in range(40):
        Image.new("RGBA", (16, 16), (200, 60, 40, 100 if number == 2 else 255)).save(f"{number}.png")
    cleave.run("render", "copy", "-i", "%d.png", "--codec", "ffv1", "-o", "o.mkv")
    video.ffmpeg("-i", "o.mkv", "-pix_fmt", "rgba", "back%d.png")
    assert_close(load("back3.png"), load("2.png"))


@pytest.mark.slow
def test_a_copy_to_ffv1_keeps_levels_beyond_rgb(cleave):
    video.ffmpeg("-f", "lavfi", "-i", "testsrc2=s=64x48:d=0.1", "-pix_fmt", "yuv420p", "in.mp4")
    cleave.run("render", "copy", "-i", "in.mp4", "--codec", "ffv1", "-o", "o.mkv")
    assert video.ffmpeg("-i", "o.mkv", "-f", "rawvideo", "-") == video.ffmpeg(
        "-i", "in.mp4", "-f", "rawvideo", "-"
    )
