"""Data, earlier frames and inner chains in the window."""

from pathlib import Path

import numpy as np
import pytest
from support import layout
from support.chains import chain, stage
from support.pictures import save


def test_two_channels_show_as_vectors_and_then_one_by_one(cleave, open_window):
    y, x = np.indices(layout.picture_size()[::-1], dtype=np.float32)
    field = save("field.npy", np.dstack([x - 80, 100 + y / 10]))
    window = open_window("copy", "-i", field)
    drawn = cleave.render("copy", "-i", field, to="out.png")[..., :3]
    window.expect(drawn, 1)
    for channel in (x / x.max(), y / y.max()):
        window.press("k")
        window.expect(np.dstack([np.round(255 * channel)] * 3), 1)
    window.press("k")
    window.expect(drawn, 1)


def test_a_paused_frame_has_the_frames_before_it_after_any_seek(open_window):
    levels = np.arange(16, dtype=np.float32) ** 2
    save("clip.npy", np.ones((16, 48, 64), np.float32) * levels[:, None, None] / 255)
    change = stage("=blend", inputs=["input", "input[-2]"], params={"mode": "difference", "amount": 1})
    window = open_window(chain(change), "-i", "clip.npy", "--paused")

    def expect_frame(frame):
        change = levels[frame] - levels[max(frame - 2, 0)]
        window.wait(lambda: window.picture()[150, 450, 1] == change, f"the change at frame {frame}")

    for key, frame in [("period", 1), ("period", 2), ("period", 3)]:
        window.press(key)
        expect_frame(frame)
    window.type_into("timeline", "12")
    expect_frame(12)
    for frame in (11, 10):
        window.press("comma")
        expect_frame(frame)


@pytest.mark.slow
def test_a_simulation_of_data_survives_a_resize(open_window):
    Path("keep.cl").write_text("""
    stage float3 start(int width) { return (float3)(0.2f, 0.4f, width < 900 ? 0.0f : 1.0f); }
    stage Pixel keep(Image in, int x, int y) { return at(in, x, y); }""")
    state = stage("keep.cl:start", next="keep", storage="half")
    window = open_window(chain(state, stage("keep.cl:keep", storage="half")))
    window.wait(lambda: window.picture()[150, 450].tolist() == [0, 64, 255], "the state")
    window.resize(1000, 600)
    window.wait(lambda: window.pixels().shape[1] == 1000, "the new size")
    window.let_draw(30)
    assert window.picture()[150, 450].tolist() == [0, 64, 255]
    assert window.quit()["size"][0] < 900
