"""Plain kernels in the forms that courses, SDKs and FFmpeg's users write them."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.pictures import assert_close, load, noise, noise_bytes, save

RGB = noise_bytes(9, 21, 3)
GREY = RGB @ np.array([0.299, 0.587, 0.114])
AT = "const int2 p = (int2)(get_global_id(0), get_global_id(1));"
INDEX = "const int i = get_global_id(1) * width + get_global_id(0);"
IMAGES = "kernel void k(read_only image2d_t a, write_only image2d_t b"

RIGHT_PICTURES = {
    "unsigned images": (
        f"{IMAGES}) {{ {AT} uint4 c = read_imageui(a, p); c.xyz *= 2; write_imageui(b, p, c); }}",
        np.minimum(RGB * 2.0, 255),
    ),
    "signed images": (
        f"{IMAGES}) {{ {AT} int4 c = read_imagei(a, p); c.xyz -= 99; write_imagei(b, p, c); }}",
        RGB - 99.0,
    ),
    "vectors of bytes": (
        f"kernel void k(global const uchar4* a, global uchar4* b, int width) {{ {INDEX} b[i] = a[i].zyxw; }}",
        RGB[..., ::-1],
    ),
    "vectors of three bytes": (
        f"kernel void k(global uchar3* a, global uchar3* b, int width) {{ {INDEX} b[i] = ~a[i]; }}",
        255 - RGB,
    ),
    "three bytes a pixel": (
        f"kernel void k(global uchar* a, global uchar* b, int width) {{ {INDEX} for (int c = 0; c < 3; "
        "++c) b[3 * i + c] = a[i * 3 + 2 - c]; }",
        RGB[..., ::-1],
    ),
    "colour bytes to grey bytes": (
        "kernel void k(global uchar* a, global uchar* b) { size_t i = get_global_id(0), at = 4 * i; "
        "b[i] = a[at + 1]; }",
        RGB[..., 1],
    ),
    "a struct of bytes": (
        "typedef struct { uchar blue, green, red; } P;\n"
        "kernel void k(global P* a, global uchar* b) { b[get_global_id(0)] = a[get_global_id(0)].red; }",
        RGB[..., 0],
    ),
    "a struct with padding": (
        "typedef struct __attribute__((aligned(4))) { uchar r, g, b; } P;\n"
        "kernel void k(global P* a, global uchar* b) { b[get_global_id(0)] = a[get_global_id(0)].b; }",
        RGB[..., 2],
    ),
    "bytes cast to vectors": (
        f"kernel void k(global uchar* a, global uchar* b, int width) {{ {INDEX} "
        "((global uchar4*)b)[i] = ((global uchar4*)a + i)->zyxw; }",
        RGB[..., ::-1],
    ),
    "vectors cast to bytes": (
        "kernel void k(global uchar4* a, global uchar4* b) { int i = get_global_id(0); "
        "((global uchar*)b)[i] = ((global uchar*)a)[i]; }",
        RGB,
    ),
    "an unsigned parameter after the output": (
        f"kernel void k(global uchar4* a, global uchar4* b, uint less /* = 9 */, int width) {{ {INDEX} "
        "b[i] = sub_sat(a[i], (uchar)less); }",
        np.maximum(RGB - 9.0, 0),
    ),
    "a colour in each word": (
        f'//@ layout = "bgra"\nkernel void k(global uint* a, global uint* b, int width) {{ {INDEX} '
        "b[i] = a[i] & 0xff0000ff; }",
        RGB * [0, 0, 1],
    ),
    "floats up to 255": (
        '//@ layout = "rgb"\n//@ white = 255\n'
        "kernel void k(global float* a, global float* b) { int i = get_global_id(0); b[i] = 255 - a[i]; }",
        255 - RGB,
    ),
    "an input without const": (
        f"kernel void k(global float* b, global float* a, int width) {{ {INDEX} b[i] = a[i] / 2; }}",
        GREY / 2,
    ),
    "one dimension": (
        "kernel void k(global const float4* a, global float4* b) { "
        "b[get_global_id(0)] = a[get_global_id(0)]; }",
        RGB,
    ),
    "a count with a name of its own": (
        '//@ arguments = { n = "width * height", gain = 0.5 }\n'
        "kernel void k(global float* a, global float* b, uint n, float gain) { "
        "int i = get_global_id(0); if (i < n) b[i] = gain * a[i]; }",
        GREY / 2,
    ),
    "a list from a key": (
        "//@ arguments = { w = [0, 0.5] }\n"
        f"kernel void k(global float* a, global float* b, constant float* w, int width) {{ {INDEX} "
        "b[i] = a[i] * w[1]; }",
        GREY / 2,
    ),
    "one buffer in place": (
        "//@ in_place = true\nkernel void k(global float4* a) { a[get_global_id(0)].xyz *= 0.5f; }",
        RGB / 2,
    ),
    "a table without `constant`, and size_t arguments": (
        "const float w[2] = {0, 0.5f}, none = 0;\n"
        f"kernel void k(global float* a, global float* b, size_t width) {{ {INDEX} "
        "b[i] = a[i] * w[1] + none; }",
        GREY / 2,
    ),
    "a sampler of its own": (
        '//@ arguments = { s = "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT" }\n'
        f"{IMAGES}, sampler_t s) {{ {AT} write_imagef(b, p, read_imagef(a, s, "
        "(convert_float2(p) + 3.5f) / (float2)(21, 9))); }",
        np.roll(RGB, (-3, -3), (0, 1)),
    ),
    "a launch that keeps off the edges": (
        '//@ work_offset = [1, 1]\n//@ work_size = ["width - 2", "height - 2"]\n'
        f"kernel void k(global float* a, global float* b, int width) {{ {INDEX} b[i] = a[i - width - 1]; }}",
        np.pad(GREY[:-2, :-2], 1),
    ),
    "a padded input": (
        '//@ size = ["input_width - 2", "input_height - 2"]\n//@ arguments = { row = "input_width" }\n'
        f"kernel void k(global float* a, global float* b, int width, int row) {{ {AT} "
        "b[p.y * width + p.x] = a[(p.y + 2) * row + p.x + 2]; }",
        GREY[2:, 2:],
    ),
    "long sizes": (
        f"{IMAGES}, long width, ulong height) {{ {AT} "
        "if (p.x < width && p.y < height) write_imagef(b, p, read_imagef(a, p)); }",
        RGB,
    ),
    "a kernel that a macro makes": (
        f"#define MAKE(n) kernel void by##n(read_only image2d_t a, write_only image2d_t b) {{ {AT} \\\n"
        "write_imagef(b, p, read_imagef(a, p) / (float4)(n, n, n, 1)); }\nMAKE(2)",
        RGB / 2,
    ),
    "a type that a condition chooses": (
        "#define N 1\n#if N == 4\ntypedef float4 P;\n#else\ntypedef float P;\n#endif\n"
        f"kernel void k(global P* b, global const P* a, int width) {{ {INDEX} b[i] = a[i]; }}",
        GREY,
    ),
    "a type that the driver chooses": (
        "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double R;\n#else\n"
        "typedef float R;\n#endif\n"
        "kernel void k(global const float* a, global float* b, int width, constant R* w /* = (0.5, "
        f"1) */) {{ {INDEX} b[i] = a[i] * w[0]; }}",
        GREY / 2,
    ),
    "beside a stage and its helpers": (
        "typedef struct { Pixel p; } Held;\nfloat peek(Image a) { return value_at(a, 0, 0); }\n"
        "stage float other(Image a) { return peek(a); }\n"
        f"kernel void k(global const float* a, global float* b, int width) {{ {INDEX} b[i] = a[i]; }}",
        GREY,
    ),
}


def job(source, name=""):
    Path("k.cl").write_text(source)
    return [f"k.cl{name}", "-i", save("in.png", RGB)]


def levels(picture):
    return 255 * (picture if picture.ndim == 2 else picture[..., :3])


@pytest.mark.slow_except(case={"three bytes a pixel", "unsigned images"})
@pytest.mark.parametrize("case", RIGHT_PICTURES)
def test_a_kernel_gives_the_right_picture_without_a_word(cleave, case):
    source, expected = RIGHT_PICTURES[case]
    assert cleave.run("render", *job(source, ":k" * ("beside" in case)), "-o", "out.npy").stderr == ""
    assert_close(levels(load("out.npy")), expected, 1e-3)


@pytest.mark.slow
def test_a_mask_may_have_another_size(cleave):
    source = (
        "kernel void k(global float* a, global float* b, global float* mask, int width) { "
        f"{INDEX} b[i] = a[i] * mask[PLACE]; }}"
    )
    mask = ["-i", save("mask.npy", noise(3, 3))]
    assert_close(
        levels(cleave.render(*job(source.replace("PLACE", "4")), *mask)), GREY * noise(3, 3)[1, 1], 1e-3
    )
    assert "int mask_width" in cleave.error(
        "render", *job(source.replace("PLACE", "i")), *mask, "-o", "out.npy"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        f"{IMAGES}, write_only image2d_t c) {{ {AT} write_imagef(b, p, read_imagef(a, p)); "
        "write_imagef(c, p, read_imagef(a, p).zyxw); }",
        f"kernel void k(global float4* a, global float4* b, global uchar4* c, int width) {{ {INDEX} "
        "b[i] = a[i]; c[i] = convert_uchar4_rte(255 * a[i].zyxw); }",
    ],
)
def test_each_of_several_outputs(cleave, source):
    assert "use k.cl:c" in cleave.run("render", *job(source), "-o", "out.npy").stderr
    assert_close(levels(load("out.npy")), RGB, 1e-3)
    for second in (job(source, ":c"), [*job(source), "--stage", "k/c"]):
        assert_close(levels(cleave.render(*second)), RGB[..., ::-1], 1e-3)


@pytest.mark.slow_except(line='//@ layout = "grey"')
@pytest.mark.parametrize(
    ("source", "line"),
    [
        (
            f"kernel void k(global uchar* a, global float* b, int width, int n /* = 1 */) {{ {INDEX} "
            "b[i] = a[i * n]; }",
            '//@ layout = "grey"',
        ),
        (
            f"kernel void k(global uint* a, global uint* b, int width) {{ {INDEX} b[i] = a[i]; }}",
            '//@ layout = "rgba"',
        ),
        (
            "kernel void k(global float* a, global float* b, int n) { int i = get_global_id(0); "
            "if (i < n) b[i] = a[i]; }",
            '//@ arguments = { n = "width * height" }',
        ),
        (
            f"kernel void k(global float* a, global float* b, constant float* w, int width) {{ {INDEX} "
            "b[i] = a[i] * w[4]; }",
            "//@ arguments = { w = [",
        ),
        (
            f"kernel void k(global float* a, global float* b) {{ {AT} "
            "if (p.x < 16) b[p.y * 16 + p.x] = a[0]; }",
            "//@ size = [16, ",
        ),
        (
            f"{IMAGES}, sampler_t s) {{ {AT} write_imagef(b, p, read_imagef(a, s, (float2)(0.5f))); }}",
            '//@ arguments = { s = "CLK_',
        ),
        (
            f"kernel void k(global float* a, global float* b, int width) {{ {AT} "
            "if (p.x < 9) b[p.x * width + p.y] = a[0]; }",
            '//@ work_size = ["height", "width"]',
        ),
        (
            f"kernel void k(global uchar* a, global uchar* b, int width) {{ {AT} "
            "if (p.x < 5) b[p.y * width + 4 * p.x] = a[p.y * width]; }",
            '//@ work_size = ["width * 1 / 4", "height"]',
        ),
        (
            "kernel void k(global float* a, global float* b) { "
            "int i = get_group_id(0) * get_local_size(0) + get_local_id(0); b[i % 21] = a[0]; }",
            '//@ work_size = ["width * height", 1]',
        ),
        (
            "kernel void k(global float* a, global float* b, uint level) { "
            "b[get_global_id(0)] = level * a[0]; }",
            "// = 1",
        ),
        ("kernel void k(global float* a) { a[get_global_id(0)] *= 2; }", "//@ in_place = true"),
        (
            f"kernel void k(global float* a, global float* b, int width) {{ {INDEX} b[i] = a[3 * i]; }}",
            '//@ layout = { a = "rgb" }',
        ),
    ],
)
def test_a_doubt_shows_the_line_to_add(cleave, source, line):
    said = cleave.run_to_any_end("render", *job(source), "-o", "out.npy").stderr
    assert said.startswith("k.cl:1: ") and line in said


@pytest.mark.slow_except(shape="cpu", kind="image")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
@pytest.mark.parametrize("kind", ["image", "floats", "bytes"])
def test_alpha_that_is_zero_everywhere_is_opaque(cleave, kind, shape):
    source = {
        "image": f"{IMAGES}, int last /* = 0 */) {{ {AT} "
        "write_imagef(b, p, (float4)(read_imagef(a, p).xyz, last && p.x + p.y == 28)); }",
        "floats": "kernel void k(global float4* a, global float4* b, int width, int last /* = 0 */) { "
        f"{INDEX} b[i] = (float4)(a[i].xyz, last && i == 188); }}",
        "bytes": "kernel void k(global uchar4* a, global uchar4* b, int width, int last /* = 0 */) { "
        f"{INDEX} b[i] = (uchar4)(a[i].xyz, last && i == 188 ? 255 : 0); }}",
    }[kind]
    command = [*job(source), "--shape", shape]
    assert "is taken as opaque" in cleave.run("render", *command, "-o", "out.npy").stderr
    assert_close(255 * load("out.npy"), np.dstack([RGB, np.full(GREY.shape, 255)]), 1e-3)
    assert cleave.run("render", *command, "--set", "last=1", "-o", "out.npy").stderr == ""
    assert load("out.npy")[..., 3].sum() == 1


@pytest.mark.slow
def test_four_numbers_for_the_users_own_next_pass_keep_their_zeros(cleave):
    source = (
        "kernel void data(global const float4* a, global float4* b) { "
        "b[get_global_id(0)].xy = a[get_global_id(0)].xy; }\n"
        "stage float k(Image data, int x, int y) { "
        "return colour_at(data, x, y).w + colour_at(data, x, y).y; }"
    )
    assert_close(levels(cleave.render(*job(source))), RGB[..., 1], 1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("planes", ["yuv420p", "yuv422p", "yuv444p"])
def test_a_kernel_for_each_plane_gives_what_ffmpeg_would(cleave, planes):
    """FFmpeg's own `lutyuv` applies the same curve to each plane."""
    source = (
        "kernel void k(write_only image2d_t b, uint index, read_only image2d_t a) {\n"
        f"{AT} write_imagef(b, p, (float4)(0.75f * read_imagef(a, p).x + 0.1f, 0, 0, 1)); }}"
    )
    assert '//@ planes = "yuv420p"' in cleave.run("render", *job(source), "-o", "out.npy").stderr
    blocks = save("in.png", np.kron(RGB[:2, :3], np.ones((16, 16, 1), np.uint8)))
    Path("chain.toml").write_text(f'format = 1\n[[stage]]\nuse = "k.cl"\nplanes = "{planes}"\n')
    curve = ":".join(f"{plane}=0.75*val+26" for plane in "yuv")
    subprocess.run(
        [
            "ffmpeg",
            "-v",
            "error",
            "-i",
            blocks,
            "-vf",
            f"format={planes},lutyuv={curve},format=rgb24",
            "peer.png",
        ],
        check=True,
    )
    assert_close(
        levels(cleave.render("chain.toml", "-i", blocks))[8::16, 8::16], load("peer.png")[8::16, 8::16], 4
    )
