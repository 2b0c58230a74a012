"""The modelled GPU in the window: watching a warp, the editor's margin, and warnings of faults."""

from pathlib import Path

import pytest
from support import editor, layout
from support.layout import YELLOW
from support.pictures import noise_bytes, save

LANE_ON, LANE_FALSE, WASTED = (86, 160, 233), (204, 121, 167), (230, 159, 0)
WORKING = (98, 160, 128)
DIAGRAM = (slice(385, 580), slice(820, 1280))
LESSON = (slice(95, 680), slice(0, layout.LESSON_WIDTH))
MARGIN = (slice(80, 530), slice(editor.LEFT - 31, editor.LEFT - 11))

KERNEL = """//@ mine.group_size = [64, 1]
kernel void mine(global const float4* in, global float4* out, int width) {
    const int i = get_local_id(0), at = get_global_id(1) * width + get_global_id(0);
    local float tile[64 * 32];
    float v = 0.5f;
    if (i % 2 == 0) v = in[at].x;
    tile[i * 32] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = (float4)(tile[(63 - i) * 32], 0, 0, 1);
}
"""
TIDY_KERNEL = (
    KERNEL.replace("i * 32]", "i]").replace("i) * 32]", "i)]").replace("if (i % 2 == 0) v = in[at].x;", "")
)
RACING_KERNEL = KERNEL.replace("barrier(CLK_LOCAL_MEM_FENCE);", "")


@pytest.fixture
def running(open_window):
    save("photo.png", noise_bytes(32, 128, 3))

    def start(code, *options):
        Path("mine.cl").write_text(code)
        return open_window("mine.cl", "-i", "photo.png", "--paused", *options, closes_banner=False)

    return start


def has(window, area, colour):
    return (window.pixels()[area][..., :3] == colour).all(axis=-1).sum() > 20


def expect(window, area, what, *colours, without=()):
    window.wait(
        lambda: all(has(window, area, c) for c in colours) and not any(has(window, area, c) for c in without),
        what,
    )


def test_keys_step_a_warp_to_its_branch_its_accesses_and_its_barrier(running):
    window = running(KERNEL, "--instrument", "warp")
    expect(window, DIAGRAM, "the lanes", LANE_ON, without=[WASTED, LANE_FALSE])
    window.press("y")
    expect(window, DIAGRAM, "lanes that go the other way", LANE_FALSE)
    window.press("j")
    expect(window, DIAGRAM, "wasted bytes", WASTED, without=[LANE_FALSE])
    window.press("z")
    expect(window, DIAGRAM, "the warps at the barrier", WORKING)
    window.press("bracketleft")
    expect(window, DIAGRAM, "the queue at a bank", WASTED, without=[WORKING])
    window.press("bracketright")
    expect(window, DIAGRAM, "the barrier again", WORKING)


def test_the_warp_opens_on_the_work_item_that_has_a_fault(running):
    """Only that work-item reads with a stride, so no other warp or line has wasted bytes to show."""
    first = "kernel void first(global const float4* in, global float4* out) { out[get_global_id(0)] = 1; }\n"
    fault = "if (at == 33) v = in[7].x + tile[5];"
    code = TIDY_KERNEL.replace("    tile[i] = v;", f"{fault}\ntile[i] = v;").replace(
        "float4* in", "float4* first"
    )
    window = running(first + code.replace("in[", "first["), "--instrument", "warp")
    window.wait(window.has_banner, "the warning")
    window.press("Escape")
    expect(window, DIAGRAM, "that work-item's read", WASTED)


def test_the_margin_marks_waste_and_never_outlasts_the_text(running):
    window = running(KERNEL)
    window.press("ctrl+k")
    expect(window, MARGIN, "the marks", YELLOW)
    window.type("(")
    expect(window, MARGIN, "the marks to go while the text has a mistake", without=[YELLOW])
    window.press("BackSpace")
    expect(window, MARGIN, "the marks to come back", YELLOW)
    Path("mine.cl").write_text(TIDY_KERNEL)
    window.wait(
        lambda: not has(window, MARGIN, YELLOW) and window.pixels()[MARGIN][..., 1].max() > 60, "quiet bars"
    )


def test_a_race_is_reported_until_it_is_mended(running):
    window = running(RACING_KERNEL)
    window.wait(lambda: "mine.cl:9: warning" in window.messages and window.has_banner(), "the warning")
    assert "work-item" in window.messages
    window.press("ctrl+k")
    editor.expect_in_console(window, "line 9: ", "race")
    window.press("ctrl+w")
    window.wait(window.has_banner, "the editor to close")
    Path("mine.cl").write_text(KERNEL)
    window.wait(lambda: not window.has_banner(), "the warning to go")


def test_ticking_hasty_warns_until_the_banner_is_closed(open_window):
    window = open_window("three", "--variant", "one", "--paused")
    window.press("l")
    window.wait(lambda: (window.pixels()[400, layout.SIDEBAR_WIDTH + 20, :3] > 60).any(), "the controls")
    window.tap("hasty")
    window.wait(lambda: "three.cl:65: warning" in window.messages and window.has_banner(), "the warning")
    window.press("Escape")
    window.wait(lambda: not window.has_banner(), "the banner to close")


@pytest.mark.slow
def test_the_model_names_the_line_of_a_crash(running):
    window = running(KERNEL.replace("out[at] =", "out[at + (i == 7 ? 4000000 : 0)] ="))
    window.wait(lambda: "mine.cl:9: warning" in window.messages, "the line")


def open_lesson(open_window, block):
    Path("text.md").write_text(f"# Banks\n\n```warp\n{block}\n```\n")
    Path("slow.cl").write_text(KERNEL.replace("mine", "slow"))
    Path("tidy.cl").write_text(TIDY_KERNEL.replace("mine", "tidy"))
    stages = "".join(
        f'[[stage]]\nuse = "{name}.cl"\ninputs = ["input"]\n[[variant]]\nname = "{name}"\nresult = "{name}"\n'
        for name in ["slow", "tidy"]
    )
    Path("lesson.toml").write_text(f'format = 1\nsample = [128, 32]\n[lesson]\ntext = "text.md"\n{stages}')
    return open_window("lesson.toml", "--paused")


def test_a_lessons_block_shows_its_variants_and_opens_the_full_view(open_window):
    window = open_lesson(open_window, "variant = tidy, slow\nshow = local read")
    banks = (slice(215, 340), LESSON[1])
    expect(window, banks, "the banks of the first variant", LANE_ON, without=[WASTED])
    window.click("block's second variant")
    expect(window, banks, "the queue of the second", WASTED)
    window.tap("block's full view")
    expect(window, DIAGRAM, "the same queue in the instrument", WASTED)


def test_a_mistake_in_a_block_is_shown_in_its_place(open_window):
    window = open_lesson(open_window, "variant = fast")

    def has_red_text():
        red, green, _ = window.pixels()[LESSON][..., :3].astype(int).T
        return (red - green > 80).any()

    window.wait(has_red_text, "the message")
