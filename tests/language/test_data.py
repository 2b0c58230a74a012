"""Results of plain numbers, several results, and storage."""

import re

import numpy as np
import pytest
from language.rig import fused, run, source
from library.rig import render
from support.chains import chain, stage
from support.pictures import assert_close, noise, save

TYPES = {2: "float2", 3: "float3", 4: "Data4"}
PER_CHANNEL = [
    "average", "average_next", "bilateral", "bloom", "contours", "convolve", "copy", "cubic", "deconvolve",
    "dilate", "dither", "equalize", "erode", "gaussian", "guided", "hillshade", "hue", "laplacian", "levels",
    "median", "reduce", "scale", "sobel", "threshold", "tonemap", "unsharp", "warp",
]  # fmt: skip


def as_data(cleave, use, values, *options, to="out.npy"):
    return cleave.render(use, "-i", save("data.npy", values), "--axes", "HWD", *options, to=to)


@pytest.mark.slow_except(name={"gaussian", "cubic", "reduce"}, channels=4, shape="cpu")
@pytest.mark.parametrize("channels", [2, 3, 4])
@pytest.mark.parametrize("name", PER_CHANNEL)
def test_a_library_stage_treats_each_channel_as_it_treats_one(cleave, name, channels, shape):
    if (channels, shape) in {(2, "cpu"), (3, "gpu"), (4, "gpu")} and name not in {
        "gaussian",
        "cubic",
        "warp",
    }:
        pytest.skip("the other three cover this stage")
    values = noise(21, 37, channels)
    values[5:9, 4:20, -1] = 0  # as an alpha, this would hide the other channels
    options = ["--shape", shape, *(["--size", "20x9"] if name == "cubic" else [])]
    options += ["--set", "min=0", "--set", "max=1"] if name == "levels" else []
    planes = cleave.render(name, "-i", save("first.npy", values[..., 0]), *options)
    last = cleave.render(name, "-i", save("last.npy", values[..., -1]), *options)
    together = as_data(cleave, name, values, *options)
    assert together.shape == (*planes.shape, channels)
    assert_close(together[..., [0, -1]], np.dstack([planes, last]), 2e-5)


@pytest.mark.parametrize("width", [5, 45])
@pytest.mark.parametrize("channels", [2, 3, 4])
def test_a_stage_makes_and_reads_data(cleave, channels, width, shape):
    kind = TYPES[channels]
    text = f"""
    stage {kind} made(Image in, int x, int y) {{
        return ((float4)(value_at(in, x, y), x, -y, 0.0f)).{"xyzw"[:channels]};
    }}
    stage {kind} last(Image in, Image made, int x, int y) {{
        return {kind.lower()}_at(made, x - 2, y + 1) + {kind.lower()}_at(made, y, x) + made.channels;
    }}"""
    values = noise(7, width)
    y, x = np.indices(values.shape)
    made = np.dstack([values, x, -y, 0 * x])[..., :channels]
    expected = (
        made[np.minimum(y + 1, 6), np.maximum(x - 2, 0)] + made[np.minimum(x, 6), np.minimum(y, width - 1)]
    )
    assert_close(run(cleave, text, values, shape=shape), expected + channels, 1e-5)


def test_pixel_is_the_type_of_the_data(cleave, shape):
    values = noise(9, 20, 2)
    text = "stage Pixel turn(Image in, int x, int y) { return normalize(at(in, x, y)).yx; }"
    expected = values[..., ::-1] / np.linalg.norm(values, axis=2, keepdims=True)
    assert_close(run(cleave, text, values, shape=shape), expected, 1e-6)
    assert_close(render(cleave, "magnitude", values, shape=shape), np.linalg.norm(values, axis=2), 1e-6)
    assert_close(render(cleave, "channel", values, shape=shape, index=1), values[..., 1])
    assert_close(
        render(cleave, "blend", values, values[..., 0], mode="multiply", amount=1),
        values * values[..., :1],
        1e-6,
    )


def test_plain_kernels_take_and_give_data(cleave):
    text = """//@ layout = { out = "data" }
    kernel void widen(global const float2* in, global float4* out, int width) {
        const int i = get_global_id(1) * width + get_global_id(0);
        out[i] = (float4)(in[i].yx, 5.0f, 0.0f);
    }"""
    values = noise(9, 20, 2)
    path = chain(stage(source(text)), stage("=average"))
    result = render(cleave, path, values, radius=0)
    assert_close(result, np.dstack([values[..., ::-1], np.full((9, 20), 5), np.zeros((9, 20))]))


@pytest.mark.parametrize(
    ("reader", "need"),
    [
        ("=colormap", "colour or one channel"),
        ("=lut", "colour or one channel"),
        ("three.cl", "three channels of data"),
        ("grey.cl", "one channel"),
        ("alpha.cl", "written for colour"),
    ],
)
def test_the_wrong_kind_of_picture_is_an_error_that_names_both_ends(cleave, reader, need):
    source("stage float2 motion(int x, int y) { return (float2)(x, y); }", "motion.cl")
    source(
        "float z(Image i) { return float3_at(i, 0, 0).z; }\nstage float f(Image in) { return z(in); }",
        "three.cl",
    )
    source(
        "kernel void f(global const float* in, global float* out) { out[get_global_id(0)] = *in; }", "grey.cl"
    )
    source("stage float f(Image in, int x, int y) { return at(in, x, y).w; }", "alpha.cl")
    message = cleave.error(
        "render", chain(stage("motion.cl", "wind"), stage(reader, "reader")), "-o", "out.npy"
    )
    assert "'wind' gives two channels of data, but 'reader'" in message
    assert need in message


def test_a_stage_for_data_refuses_one_channel(cleave):
    message = cleave.error("render", "vectors", "-i", save("in.npy", noise(4, 4)), "-o", "out.png")
    assert "'input' gives one channel, but 'vectors' reads 'in' as two channels of data" in message


SEVERAL = """
//@ count.storage = "uint16"
typedef struct { float twice; float2 place; int count; float4 tint; } Parts;
stage Parts parts(Image in, int x, int y) {
    const float v = at(in, x + 1, y);
    if (v > 0.5f) return (Parts){2 * v, (float2)(x, y), 300 * x, (float4)(v, 0, 0, 1)};
    return (Parts){2 * v, (float2)(x, y), 300 * x, (float4)(0, v, 0, 1)};
}"""


def test_one_launch_gives_several_named_results(cleave, shape):
    values = noise(6, 40)
    y, x = np.indices(values.shape)
    moved = values[y, np.minimum(x + 1, 39)]
    source("stage float add(Image a, Image b, Image c, int x, int y) {"
           " return at(a, x, y) + float2_at(b, x, y).y + int_at(c, x - 1, y); }", "add.cl")  # fmt: skip
    parts = stage(source(SEVERAL), "parts")
    path = chain(parts, stage("add.cl", "add", inputs=["parts/twice", "parts/place", "parts/COUNT"]))
    expected = 2 * moved + y + 300 * np.maximum(x - 1, 0)
    assert_close(render(cleave, path, values, shape=shape), expected, 2e-3)
    assert len(cleave.json("source", path, "-i", "in0.npy", "--fuse", "none")["kernels"]) == 2
    for cuts in (["--fuse", "none"], ["--fuse", "parts+add", "--schedule", "parts/place=inline"]):
        assert_close(cleave.render(path, "-i", "in0.npy", "--shape", shape, *cuts), expected, 2e-3)
    assert_close(cleave.render(path, "-i", "in0.npy", "--stage", "parts/place"), np.dstack([x, y]))
    assert_close(render(cleave, "mine.cl:tint", values, shape=shape)[..., 0], np.where(moved > 0.5, moved, 0))
    message = cleave.error("render", chain(parts, stage("=copy", inputs=["parts/plaice"])), "-o", "out.npy")
    assert "unknown result 'plaice'" in message


def test_a_kernel_with_two_outputs_runs_once(cleave):
    text = """kernel void both(global const float* in, global float* plus, global float* minus, int width) {
        const int i = get_global_id(1) * width + get_global_id(0);
        plus[i] = in[i] + 1;
        minus[i] = in[i] - 3;
    }"""
    path = chain(stage(source(text), "both"), stage("=blend", inputs=["both", "both/minus"]))
    assert_close(render(cleave, path, noise(5, 9)), noise(5, 9) - 1, 1e-6)
    kernels = cleave.json("bench", path, "-i", "in0.npy", "--frames", 2)["results"][0]["kernels"]
    assert sum(each["kernel"] == "both" for each in kernels) == 1


def rounded(values, storage):
    if storage == "half":
        with np.errstate(over="ignore"):
            return values.astype(np.float16).astype(np.float32)
    white = 255 if storage == "uint8" else 65535
    return np.floor(np.clip(np.nan_to_num(values), 0, 1) * np.float32(white) + np.float32(0.5)) / np.float32(
        white
    )


@pytest.mark.slow_except(channels=2)
@pytest.mark.parametrize("channels", [1, 2, 4])
@pytest.mark.parametrize("storage", ["half", "uint8", "uint16"])
def test_storage_rounds_alike_whether_it_is_stored_or_fused(cleave, storage, channels, shape):
    values = noise(9, 50, channels, low=-0.2, high=1.2)
    values[0, :12, 0] = [np.nan, np.inf, -np.inf, 65519, 65520, 1e9, 3e-8, 2.9e-8, 6e-5, -1e-6, 2049, 2051]
    values[1] *= 1e-4
    source("stage Pixel mirror(Image in, int x, int y, int width) { return at(in, width - 1 - x, y); }")
    path = chain(stage("=copy", storage=storage), stage("mine.cl", "mirror"), tail=fused("copy", "mirror"))
    save("in.npy", values)
    for variant in ("fused", "cut"):
        result = cleave.render(path, "-i", "in.npy", "--shape", shape, "--variant", variant)
        assert_close(
            result.reshape(values.shape), rounded(values, storage)[:, ::-1], 0 if storage == "half" else 2e-5
        )


@pytest.mark.parametrize(
    ("kind", "first"), [("int", -(2**31) + 1), ("int", 2**31 - 99), ("uint", 2**32 - 99)]
)
def test_integers_are_exact(cleave, kind, first, shape):
    text = f"""stage {kind} made(int x, int y) {{ return {first}{"u" * (kind == "uint")} + x + y; }}
    stage {kind} last(Image made, int x, int y) {{ return {kind}_at(made, x + 1, y) + 1; }}"""
    result = cleave.render(source(text), "--size", "40x3", "--shape", shape)
    y, x = np.indices((3, 40))
    assert result.dtype == np.dtype(kind + "32")
    assert np.array_equal(result, first + np.minimum(x + 1, 39) + y + 1)


def test_a_plain_kernels_counts_are_read_exactly(cleave, shape):
    text = """kernel void big(global uint* out, int width) {
        out[get_global_id(1) * width + get_global_id(0)] = 0x7000001;
    }
    stage uint same(Image big, int x, int y) { return uint_at(big, x, y); }"""
    assert (cleave.render(source(text), "--size", "20x2", "--shape", shape) == 0x7000001).all()
    assert cleave.render("mine.cl:big", "--size", "20x2").dtype == np.float32
    assert (cleave.render(chain(stage("mine.cl:big", storage="uint32")), "--size", "20x2") == 0x7000001).all()


def test_floats_can_be_stored_as_integers(cleave, shape):
    values = np.float32([[0.4, 0.5, 1.5, -2.6, 3e9, -3e9, np.nan, 8388609] * 3])
    expected = [[0, 0, 2, -3, 2**31 - 1, -(2**31), 0, 8388609] * 3]
    assert render(cleave, chain(stage("=copy", storage="int32")), values, shape=shape).tolist() == expected
    message = cleave.error("render", "chain.toml", "-i", save("two.npy", noise(3, 3, 2)), "-o", "out.npy")
    assert "32-bit integers are for one channel" in message


def test_a_picture_file_gets_a_drawing_of_data(cleave):
    field = np.zeros((60, 60, 2), np.float32)
    field[:, :20, 0], field[:, 40:, 0] = 5, -5
    picture = cleave.render("copy", "-i", save("field.npy", field), to="out.png")[..., :3]
    assert [picture[0, x].tolist() for x in (0, 30, 59)] == [[255, 0, 0], [255, 255, 255], [0, 255, 255]]
    assert picture[6, 6].max() < 100  # an arrow
    four = np.float32([[[-2, 0, 2, 0], [2, 2, 2, -1]]])
    assert as_data(cleave, "copy", four, to="out.png")[..., :3].tolist() == [[[0, 128, 255], [255, 255, 255]]]


@pytest.mark.parametrize("storage", ["float", "half"])
def test_a_state_may_be_data_and_its_next_a_named_result(cleave, storage, shape):
    source("""stage float2 start() { return (float2)(1, 0); }
    typedef struct { float speed; float2 turned; } Step;
    stage Step step(Image in, int x, int y) { return (Step){length(at(in, x, y)), at(in, x, y).yx + 1}; }
    stage Pixel same(Image in, int x, int y) { return at(in, x, y); }""")
    state = stage("mine.cl:start", size=[20, 3], next="step/turned")
    path = chain(state, stage("mine.cl:step"), stage("mine.cl:same", inputs=["step/turned"], storage=storage))
    assert_close(cleave.render(path, "--start", 2, "--shape", shape), np.full((3, 20, 2), [3, 4]))


@pytest.mark.parametrize(("storage", "steps"), [("float", "1[23]\\d"), ("half", "[12]\\d")])
def test_one_channel_of_a_state_can_blow_up(cleave, storage, steps):
    source("""stage float3 start() { return 1.0f; }
    stage Pixel grow(Image in, int x, int y) { return at(in, x, y) * (float3)(1, 1, 2); }""")
    state = stage("mine.cl:start", size=[20, 3], next="grow", storage=storage)
    path = chain(state, stage("mine.cl:grow", storage=storage))
    message = cleave.error("render", path, "--start", 200, "-o", "out.npy")
    assert re.search(rf"'start' blew up at about step {steps}:", message)
