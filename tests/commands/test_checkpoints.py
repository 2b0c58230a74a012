"""Checkpoints, as `render` writes and resumes them."""

import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from demos.rig import NAMES, demo
from support.chains import chain, counter, stage
from support.pictures import load, noise, save
from support.probes import probe, probed

SAVE, RESUME = ["--checkpoint", "a.checkpoint"], ["--resume", "a.checkpoint"]
FLARE = """
stage float flare(Image s, int x, int y, uint frame, float time) {
    return 0.5f * value_at(s, x, y) + x * (frame == 70 ? 50.0f : 1.0f + time);
}
"""
VARIANTS = '[[variant]]\nname = "auto"\n[[variant]]\nname = "split"\nfuse = []\n'


def flaring():
    """Its automatic range widens at step 70, which is after the second that a range starts from."""
    Path("flare.cl").write_text(FLARE)
    stages = [stage("level", size=(37, 3), next="flare"), stage("flare.cl:flare"), stage("=levels")]
    return chain(*stages, tail=VARIANTS + probe("levels", pixel=[30, 1]))


def two_counters(**first):
    return chain(
        stage("level", "a", size=(2, 2), next="next_a") | first,
        stage("level", "b", size=(2, 2), next="next_b", params={"value": 100}),
        stage("add", "next_a", inputs=["a"]),
        stage("add", "next_b", inputs=["b"]),
        tail=probe("a", pixel=[0, 0]) + probe("b", pixel=[0, 0]),
    )


def frames_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def assert_parts_equal_whole(cleave, arguments, first, second, resumed_with=()):
    for folder in ("whole", "pieces"):
        Path(folder).mkdir()
    cleave.run("render", *arguments, "--frames", first + second, "--checkpoint", "end", "-o", "whole/%d.npy")
    cleave.run("render", *arguments, "--frames", first, *SAVE, "-o", "pieces/%d.npy")
    result = cleave.run(
        "render", *arguments, *resumed_with, "--frames", second, *RESUME, *SAVE, "-o", "pieces/%d.npy"
    )
    assert "warning" not in result.stderr
    assert len(frames_in("whole")) == first + second
    assert frames_in("pieces") == frames_in("whole")
    assert header_of("a.checkpoint")["ranges"] == header_of("end")["ranges"]


@pytest.mark.parametrize("storage", ["float", "half", "uint16"])
def test_data_and_earlier_frames_resume_exactly(cleave, storage):
    Path("turn.cl").write_text("""
    stage float2 start(int x, int y) { return (float2)(x, y) / 40; }
    stage Pixel turn(Image in, int x, int y) { return 0.1f + 0.8f * at(in, x + 1, y).yx; }
    stage float less(Image a, Image b, int x, int y) { return at(a, x, y).x - at(b, x, y).y; }""")
    path = chain(
        stage("turn.cl:start", size=(37, 3), next="turn", storage=storage),
        stage("turn.cl:turn", storage=storage),
        stage("turn.cl:less", inputs=["turn", "turn[-3]"]),
        stage("=levels"),
        tail=probe("less", pixel=[30, 1]),
    )
    assert_parts_equal_whole(cleave, [path], 5, 4)
    cleave.run("render", path, "--frames", 5, *SAVE, "-o", "out.npy")
    assert (probed(cleave, path, *RESUME, "--frames", 4) == probed(cleave, path, "--frames", 9)[5:]).all()


def test_a_simulation_within_a_chain_resumes(cleave):
    counter(path="count.toml")
    assert_parts_equal_whole(cleave, [chain(stage("count.toml", "inner"), stage("=scale"))], 3, 2)


def header_of(path):
    return json.loads(Path(path).read_bytes().split(b"\n")[1])


def rewrite_header(change):
    first, header, _, pixels = Path("a.checkpoint").read_bytes().split(b"\n", 3)
    header = json.loads(header)
    change(header)
    text = json.dumps(header).encode()
    Path("a.checkpoint").write_bytes(b"\n".join([first, text, b"%d" % zlib.crc32(text), pixels]))


@pytest.mark.slow_except(fps=60)
@pytest.mark.parametrize(("fps", "first"), [(60, 80), (7, 10), (150, 201)])
def test_a_resumed_run_equals_an_unbroken_one_in_another_variant(cleave, fps, first):
    assert_parts_equal_whole(cleave, [flaring(), "--fps", fps], first, 4, ["--variant", "split"])
    assert header_of("end")["ranges"]["flare"]["channels"][1] > 50 * 36


def test_resumed_probes_join_up(cleave):
    whole = probed(cleave, flaring(), "--frames", 91)
    first = probed(cleave, flaring(), "--frames", 80, *SAVE)
    second = probed(cleave, flaring(), "--fps", 10, "--frames", 2, *RESUME)
    assert (np.vstack([first, second]) == whole).all()
    assert (probed(cleave, flaring(), "--start", 88, "--frames", 3, *RESUME) == whole[88:]).all()
    assert "continues at frame 80" in cleave.error("render", flaring(), "--start", 5, *RESUME, "-o", "a.npy")


@pytest.mark.slow_except(name="waves")
@pytest.mark.parametrize("name", NAMES)
def test_every_demo_resumes_exactly(cleave, name):
    assert_parts_equal_whole(cleave, [*demo(name), "--size", "160x90"], 5, 4)


@pytest.mark.slow
def test_a_simulation_that_reads_frames_resumes_at_the_next(cleave):
    for number, frame in enumerate(noise(6, 4, 6)):
        save(f"in{number}.npy", frame)
    stages = [stage("level", size=(6, 4), next="sum"), stage("sum", inputs=["level", "input"])]
    summing = chain(*stages, stage("sum", "shown", inputs=["sum", "input"]), stage("=levels"))
    assert_parts_equal_whole(cleave, [summing, "-i", "in%d.npy"], 3, 3)


def test_the_file_is_as_documented(cleave):
    cleave.render(counter(size=(3, 2)), "--frames", 7, *SAVE)
    first, header, checksum, pixels = Path("a.checkpoint").read_bytes().split(b"\n", 3)
    assert (first, int(checksum)) == (b"cleave checkpoint 1", zlib.crc32(header))
    [state] = json.loads(header)["buffers"]
    assert [state[key] for key in ("name", "size", "type")] == ["count", [3, 2], "float"]
    assert (json.loads(header)["steps"], state["crc32"]) == (7, zlib.crc32(pixels))
    assert (np.frombuffer(pixels, "<f4").reshape(2, state["pitch"])[:, :3] == 7).all()

    rewrite_header(lambda header: header.update(later_key=1))
    assert (cleave.render("chain.toml", *RESUME) == 8).all()


def test_sizes_come_from_the_checkpoint_and_other_values_get_a_warning(cleave):
    sized = chain(stage("level", size=("width", "value"), next="add", params={"value": 2}), stage("add"))
    cleave.render(sized, "--size", "7x9", "--set", "value=3", "--set", "amount=10", *SAVE)
    result = cleave.run("render", sized, *RESUME, "-o", "out.npy")
    assert "a.checkpoint was made with other values: add.amount = 10 (now 1)" in result.stderr
    assert load("out.npy").tolist() == [[14] * 7] * 3
    for option, size in [(["--size", "8x9"], "8x3"), (["--set", "value=2"], "7x2")]:
        message = cleave.error("render", sized, *RESUME, *option, "-o", "out.npy")
        assert f"'level' is 7x3, and in this run it is {size}" in message


def test_one_state_is_reset_alone(cleave):
    cleave.render(two_counters(), "--frames", 5, *SAVE)
    assert probed(cleave, two_counters(), *RESUME, "--reset", "b")[0, [0, 2, 3]].tolist() == [5, 6, 101]
    larger = two_counters(size=(3, 3))
    assert probed(cleave, larger, *RESUME, "--reset", "a")[0, 2:].tolist() == [1, 106]
    assert "unknown state 'c'" in cleave.error("render", larger, *RESUME, "--reset", "c", "-o", "a.npy")
    assert "--resume" in cleave.error("render", larger, "--reset", "a", "-o", "a.npy", status=2)


def test_a_blow_up_leaves_the_old_checkpoint(cleave):
    state = stage("level", size=(1, 1), next="sum", params={"value": 1})
    doubling = chain(state, stage("sum", inputs=["level", "level"]))
    cleave.render(doubling, "--frames", 126, *SAVE)
    before = Path("a.checkpoint").read_bytes()
    assert "blew up" in cleave.error("render", doubling, "--frames", 9, *RESUME, *SAVE, "-o", "a.npy")
    assert Path("a.checkpoint").read_bytes() == before


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ([stage("level")], "is not a simulation"),
        ([stage("level", "other", next="add"), stage("add")], "holds the state 'count', which"),
        (
            [stage("level", "new", next="new"), stage("level", "count", size=(4, 4), next="count")],
            "no state 'new'; add --reset new",
        ),
        (
            [stage("level", size=(4, 4)), stage("clocks", "count", next="count")],
            "has pixels of float, and the chain's has float4",
        ),
        ([stage("level", "count", size=(4, 4), next="halved"), stage("halved")], "padded rows.*packed rows"),
    ],
)
def test_a_checkpoint_of_another_chain_is_refused(cleave, stages, message):
    cleave.render(counter(), *SAVE)
    error = cleave.error("render", chain(*stages), *RESUME, "-o", "a.npy")
    assert re.search(f"cannot resume from a.checkpoint: .*{message}", error)


def test_a_bad_file_is_refused_with_its_cause(cleave):
    cleave.render(counter(), *SAVE)
    good = Path("a.checkpoint").read_bytes()

    def refusal():
        message = cleave.error("render", "chain.toml", *RESUME, "-o", "a.npy")
        assert "a.checkpoint" in message
        return message

    for contents, cause in [
        (b"", "empty"),
        (b"format = 1\n", "not a checkpoint"),
        (good[:7], "truncated"),
        (good[:60], "truncated"),
        (good[:-1], "truncated"),
        (good + b"x", "damaged"),
        (good[:-1] + b"x", "pixels of 'count' do not match"),
        (good.replace(b'"steps":1', b'"steps":2'), "header does not match"),
        (good.replace(b"checkpoint 1", b"checkpoint 2"), "format 2.*newer"),
        (good.replace(b"checkpoint 1", b"checkpoint x"), "no version"),
    ]:
        Path("a.checkpoint").write_bytes(contents)
        assert re.search(cause, refusal())
    for change, cause in [
        (lambda header: header["buffers"][0].update(size=[1 << 20, 1 << 20], pitch=1 << 20), "too large"),
        (lambda header: header["buffers"][0].update(pitch=-1), "damaged: its pitch is -1"),
        (lambda header: header.update(steps="many"), "header is invalid"),
        (lambda header: header.update(steps=1 << 45), "past the last frame"),
        (lambda header: header.pop("buffers"), "header is invalid"),
    ]:
        Path("a.checkpoint").write_bytes(good)
        rewrite_header(change)
        assert cause in refusal()
    assert not Path("a.npy").exists()


def test_only_a_simulation_is_saved_and_never_over_an_input(cleave):
    assert "only a simulation" in cleave.error("render", "solid.cl", *SAVE, "-o", "a.npy")
    assert "would replace" in cleave.error(
        "render", counter(), "--checkpoint", "simulation.cl", "-o", "a.npy"
    )
    assert not Path("a.npy").exists()
