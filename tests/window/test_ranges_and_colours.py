"""The window shows what a file would: in the same colours, and over the same range."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from support import layout
from support.chains import chain, stage
from support.pictures import noise, noise_bytes
from support.profiles import seen, wide_profile

WIDTH, HEIGHT = layout.picture_size()


def test_a_profile_is_converted_for_the_screen(open_window):
    colours = noise_bytes(HEIGHT, WIDTH, 3)
    Image.fromarray(colours).save("wide.png", icc_profile=wide_profile())
    expected = seen("wide.png")
    assert np.abs(expected.astype(int) - colours).max() > 20
    window = open_window("wide.png")
    window.expect(expected, 3)


@pytest.mark.slow
def test_linear_light_is_encoded_for_the_screen(open_window):
    light = noise(HEIGHT, WIDTH, 3, low=0.01, high=1.2)
    Path("light.pfm").write_bytes(
        f"PF\n{WIDTH} {HEIGHT}\n-1.0\n".encode() + light[::-1].astype("<f4").tobytes()
    )
    window = open_window("light.pfm")
    window.expect(255 * (1.055 * np.minimum(light, 1) ** (1 / 2.4) - 0.055), 1)


@pytest.mark.slow
def test_a_long_stacks_range_comes_to_cover_every_frame(open_window):
    frames = np.full((600, 16, 16), 10, np.float32)
    frames[:, 0, 0] = 0
    frames[5] *= 4
    tifffile.imwrite("flash.tif", frames, photometric="minisblack")
    window = open_window("levels", "-i", "flash.tif", "--paused")
    window.wait(lambda: window.picture()[HEIGHT // 2, WIDTH // 2, 0] == 64, "a quarter of the flash")


@pytest.mark.slow
def test_a_blow_up_is_told_in_a_banner(open_window):
    Path("unstable.cl").write_text(
        "stage float unstable(Image s, int x, int y) { return value_at(s, x, y) * 1e10f; }"
    )
    state = stage("level", "heat", params={"value": 1}, next="unstable")
    window = open_window(chain(state, stage("unstable.cl", "unstable")), closes_banner=False)
    window.wait(lambda: "'heat' blew up" in window.messages and window.has_banner(), "the banner")
