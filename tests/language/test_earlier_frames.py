"""Reading a picture as it was some frames ago."""

import numpy as np
import pytest
from language.rig import source
from support.chains import chain, counter, stage
from support.pictures import assert_close, load, noise, save

LESS = "stage Pixel less(Image a, Image b, int x, int y) { return at(a, x, y) - at(b, x, y); }"


def delayed(frames, by):
    return frames[np.maximum(np.arange(len(frames)) - by, 0)]


@pytest.fixture
def clip(cleave):
    source(LESS)
    return load(save("clip.npy", noise(9, 5, 20)))


def test_an_input_and_a_stage_have_earlier_frames(cleave, clip, shape):
    change = stage("mine.cl", "change", inputs=["input", "input[-1]"])
    path = chain(change, stage("mine.cl", "last", inputs=["change", "change[-3]"]))
    first = clip - delayed(clip, 1)
    whole = cleave.render(path, "-i", "clip.npy", "--shape", shape)
    assert_close(whole, first - delayed(first, 3), 1e-6)
    for start in (1, 3, 6):
        assert_close(cleave.render(path, "-i", "clip.npy", "--shape", shape, "--start", start), whole[start:])


def test_a_stages_file_can_ask_for_an_earlier_frame(cleave, clip):
    text = """stage float mean(Image in, int x, int y,
        Image before,  // = in[-1]
        Image earliest  // = in[-2]
    ) { return at(in, x, y) + at(before, x, y) + at(earliest, x, y); }"""
    assert_close(
        cleave.render(source(text), "-i", "clip.npy"), clip + delayed(clip, 1) + delayed(clip, 2), 1e-6
    )


def test_each_channel_of_a_stack_has_its_own_earlier_frames(cleave, clip):
    stack = noise(6, 3, 5, 20)
    path = chain(stage("mine.cl", "change", inputs=["input", "input[-1]"]))
    options = ["-i", save("stack.npy", stack), "--axes", "TCYX"]
    assert_close(cleave.render(path, *options), stack - delayed(stack, 1))
    assert_close(cleave.render(path, *options, "--start", 3), (stack - delayed(stack, 1))[3:])


def test_an_animation_has_earlier_frames_wherever_it_starts(cleave, clip):
    source("stage float2 clock(float time, uint frame) { return (float2)(time, frame * frame); }", "clock.cl")
    path = chain(stage("clock.cl", "clock"), stage("mine.cl", "change", inputs=["clock", "clock[-2]"]))
    result = cleave.render(path, "--size", "20x1", "--start", 10, "--fps", 4)
    assert_close(result, np.full((1, 20, 2), [0.5, 100 - 64]))


def test_skipped_frames_still_count(cleave, clip):
    path = chain(stage("mine.cl", "change", inputs=["input", "input[-1]"]))
    save("out4.npy", clip[0])
    cleave.run("render", path, "-i", "clip.npy", "-o", "out%d.npy", "--skip-existing")
    assert_close(load("out5.npy"), clip[5] - clip[4])


def test_a_simulation_reads_an_earlier_input_and_its_drawing_an_earlier_state(cleave, clip):
    source(
        "stage float add(Image a, Image b, int x, int y) { return at(a, x, y) + fabs(at(b, x, y)); }",
        "add.cl",
    )
    zero = stage("=scale", "total", params={"gain": 0}, next="add")
    change = stage("mine.cl", "change", inputs=["input", "input[-1]"])
    path = chain(zero, change, stage("add.cl", "add", inputs=["total", "change"]))
    expected = np.cumsum(np.abs(clip - delayed(clip, 1)), axis=0)
    assert_close(cleave.render(path, "-i", "clip.npy", "--start", 4), expected[4:], 1e-5)
    path = counter(stage("mine.cl", "change", inputs=["add", "add[-2]"]), rate=180)
    assert_close(cleave.render(path, "--start", 7), np.full((4, 4), 6))


@pytest.mark.parametrize(
    ("reads", "cause"),
    [
        ("input[1]", "from input[-1] to input[-64]"),
        ("input[-65]", "to input[-64]"),
        ("own[-1]", "make it a state"),
    ],
)
def test_a_frame_that_cannot_be_read_is_an_error(cleave, reads, cause):
    assert cause in cleave.error("render", chain(stage("=copy", "own", inputs=[reads])), "-o", "out.npy")


def test_a_step_cannot_read_an_earlier_frame_of_a_state(cleave):
    path = chain(stage("level", "count", next="add"), stage("add", inputs=["count[-1]"]))
    assert "keep the earlier value in another state" in cleave.error("render", path, "-o", "out.npy")
