"""Pictures larger than OpenGL's largest texture, which is 16384 a side in software."""

import numpy as np
import pytest
from support import layout
from support.desktop import tool
from support.layer import under_layer
from support.pictures import difference, noise_bytes, save

LONG = 2 * 16384


def wait_for_its_middle(window):
    width, height = layout.picture_size()
    window.wait(
        lambda: window.picture()[height // 2 - 1 :, width // 2 - 1 :][:2, :2].max() > 60, "the picture"
    )


@pytest.mark.slow_except(axis=1)
@pytest.mark.parametrize("axis", [0, 1])
def test_the_seam_shows_pixel_for_pixel(open_window, axis):
    picture = noise_bytes(*np.roll([LONG, 40], axis), 3)
    window = open_window(save("long.png", picture))
    wait_for_its_middle(window)
    window.press("ctrl+0")
    window.expect(picture.take(range(LONG // 2 - 200, LONG // 2 + 200), axis))


@pytest.mark.slow
def test_a_zoomed_seam_has_no_gap(open_window):
    picture = np.full((300, LONG, 3), 200, np.uint8)
    picture[:, LONG // 2 :, 0] = 90
    window = open_window(save("long.png", picture))
    wait_for_its_middle(window)
    window.press("ctrl+0")
    window.let_draw()
    tool("xdotool", "key", "plus", "plus", "plus")
    width, height = layout.picture_size()
    row = picture[0, LONG // 2 - width // 2 : LONG // 2 + width // 2]
    window.wait(lambda: difference(window.picture()[height // 8], row) == 0, "two colours, side by side")


@pytest.mark.slow
def test_a_window_that_shares_copies_such_a_picture(cleave, open_window):
    picture = noise_bytes(40, LONG, 3)
    window = open_window(save("long.png", picture), program=under_layer(cleave))
    wait_for_its_middle(window)
    tool("xdotool", "key", "Escape", "ctrl+0")
    window.expect(picture[:, LONG // 2 - 200 : LONG // 2 + 200])
    assert "larger than one texture" in window.quit()["interop_reason"]
