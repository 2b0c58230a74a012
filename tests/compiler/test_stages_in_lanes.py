"""Stages as users write them give what their function computes for one pixel, and run in lanes."""

from pathlib import Path

import numpy as np
import pytest
from support.pictures import assert_close, noise, save
from support.program import FALLBACK, Cleave

GRID = noise(7, 301)
X = np.arange(301)
HEAD = "stage Pixel mine(Image in, int x, int y"


def moved(columns):
    return GRID[:, np.clip(columns, 0, 300)]


RIGHT_PICTURES = {
    "a bool as a Pixel": (
        HEAD + ", bool on /* = on */) { const Pixel one = on; return fabs(one - at(in, x, y)); }",
        1 - GRID,
    ),
    "a result through a pointer": (
        "void get(Image in, int x, int y, Pixel* to) { *to = at(in, x, y); }\n"
        + HEAD
        + ") { float v = 0; get(in, x, y, &v); if (v > 0.5f) return 1; return 0; }",
        GRID > 0.5,
    ),
    "a constant that a loop hides": (
        "constant int r = 2;\n"
        + HEAD
        + ") { Pixel s = 0; for (int r = 0; r < 2; ++r) s += r; return s * at(in, x - r, y); }",
        moved(X - 2),
    ),
    "a narrow x": (
        "Pixel get(Image in, uchar x, int y) { return at(in, x, y); }\n"
        + HEAD
        + ") { return get(in, x + 5, y); }",
        moved((X + 5) % 256),
    ),
    "an unsigned x": (
        "stage Pixel mine(Image in, uint x, uint y) { return at(in, x - 3, y); }",
        moved(X - 3),
    ),
    "a built-in with an effect in one arm": (
        HEAD
        + ") { float c = 0; const float p = at(in, x, y); return (p > 0.5f ? sincos(0.0f, &c) : p), c; }",
        GRID > 0.5,
    ),
    "a reach that is too short": ("//@ reach = 0\n" + HEAD + ") { return at(in, x + 5, y); }", moved(X + 5)),
    "a reach that is negative": (
        '//@ reach = "by"\n' + HEAD + ", int by /* = -25 [-40, 40] */) { return at(in, x - by, y); }",
        moved(X + 25),
    ),
    "a read far outside": (
        HEAD + ") { return at(in, x + 2000000000, y) - at(in, x - 2000000000, y); }",
        moved(X + 999) - moved(X - 999),
    ),
    "a condition that the preprocessor computes": (
        "#define V 1\n"
        + HEAD
        + ",\n#if V > 1\nfloat a, // = 2\nfloat b // = 0.25\n#else\nfloat b, // = 0.25\nfloat a // = 2\n"
        "#endif\n"
        ") { return at(in, x, y) * a + b; }",
        2 * GRID + 0.25,
    ),
    "a stage that a macro makes": (
        "#define SCALED(name, n) float name##_by(float v) { return n * v; } \\\n"
        "    stage Pixel name(Image in, int x, int y) { return name##_by(at(in, x, y)); }\nSCALED(thrice, 3)",
        3 * GRID,
    ),
    "names that the engine and OpenCL also have": (
        "typedef struct { float width; } Table;\nconstant float z = 2;\n#define max(a, b) (a)\n"
        "float saturate(float v) { return 2 * v; }\nfloat fract(float v) { return v + 1; }\n"
        "float value_at(Table t) { return t.width; }\n"
        "stage Pixel depth(Image in, int x, int y) {\n"
        "    const int stage = in.depth, Mask = 1, on = 0, result = 0; const Table t = {at(in, x, y)};\n"
        "    return max(fract(saturate(value_at(t))), 9) * ((float3)z).z + stage * on + Mask * result;\n}",
        4 * GRID + 2,
    ),
    "a macro whose word means two things": (
        "constant float gain = 2;\n#define AMPLIFIED(v) ((v) * gain)\n"
        "float own(float v, float gain) { return AMPLIFIED(v); }\n"
        + HEAD
        + ") { return AMPLIFIED(at(in, x, y)) + own(1, 10); }",
        2 * GRID + 10,
    ),
    "names that macros paste, or that are members too": (
        "constant float red = 1, red_bias = 2, scale = 4;\n#define BOTH(n) (n + n##_bias)\n"
        "#define SET(p, n) p.n = n\n"
        "#define CONSTANT(n) constant float n = 301;\nCONSTANT(width)\n"
        + HEAD
        + ") { struct { float scale; } p; SET(p, scale); "
        "return at(in, x, y) * BOTH(red) + p.scale + (width - in.width); }",
        3 * GRID + 4,
    ),
    "constants in a pragma and an attribute": (
        "enum { N = 4 };\ntypedef float Four __attribute__((ext_vector_type(N)));\n"
        + HEAD
        + ") { Four v = 0;\n#pragma unroll N\nfor (int i = 0; i < N; ++i) v += at(in, x, y); return v.w; }",
        4 * GRID,
    ),
    "a prototype, and a macro from an unused function": (
        "float scaled(float v);\nvoid unused() {\n#define GAIN \\\n 2\n}\n"
        + HEAD
        + ") { return scaled(at(in, x, y)); }\nfloat scaled(float v) { return GAIN * v; }",
        2 * GRID,
    ),
    "a variable named like a built-in that is called later": (
        HEAD + ") { float v = at(in, x, y); { const float step = 2; v *= step; } "
        "return v * step(0.0f, (float)y); }",
        2 * GRID,
    ),
    "effects among operands": (
        "int next(int* n) { return ++*n; }\n"
        + HEAD
        + ") { int n = x & 1, a[4] = {0}; const int2 p = (int2)(n, next(&n));\n"
        "a[next(&n) & 3] = next(&n); n += next(&n); return p.y - p.x + 10 * a[(x & 1) + 3 & 3] + 100 * n; }",
        np.broadcast_to(1 + 10 * (X % 2 + 2) + 200 * (X % 2 + 4), GRID.shape),
    ),
    "an Image in a struct": (
        "typedef struct { Image from; int x, y; } Here;\n"
        "Pixel tap(const Here* h, int by) { return at(h->from, h->x + by, h->y); }\n"
        + HEAD
        + ") { const Here first = {in, 0, y}; Here h = first; h.x = x; if (x & 1) h.x += 2; "
        "return tap(&h, -1); }",
        moved(X - 1 + 2 * (X % 2)),
    ),
    "text, and a pointer that may be null": (
        'constant char digits[] = "37";\nfloat f(float v, float* also) { if (also) *also = v; '
        "return also == 0; }\n" + HEAD + ") { float v; const float nulls = f(at(in, x, y), &v) + f(x, 0); "
        "return v + nulls + (digits[x & 1] - '0'); }",
        GRID + 4 + 4 * (X % 2),
    ),
    "a lane that is off divides by zero and reads far away": (
        "constant int table[2] = {4, 8};\n"
        + HEAD
        + ") { const int n = x % 2; return n ? 8 / n + table[n] : 0 + (x > 999 ? table[x << 20] / (y - "
        "y) : 0); }",
        np.broadcast_to(X % 2 * 16, GRID.shape),
    ),
    "a loop that would never end past the edge": (
        HEAD + ", int width) { int n = 0; for (uint i = x; i != width; ++i) ++n; return n; }",
        np.broadcast_to(301 - X, GRID.shape),
    ),
    "doubles": (HEAD + ") { return sin(at(in, x, y) * M_PI); }", np.sin(GRID.astype(float) * np.pi)),
    "a union and a punned pointer": (
        HEAD + ") { union { float f; uint u; } b = {at(in, x, y)}; float4 v = b.f; b.u ^= 1u << 31;\n"
        "((float*)&v)[x & 3] = b.f; return v.x + v.y + v.z + v.w; }",
        2 * GRID,
    ),
}


def write(source):
    Path("mine.cl").write_text(source)
    return ["mine.cl", "-i", save("grid.npy", GRID)]


@pytest.mark.slow_except(case={"a narrow x", "names that the engine and OpenCL also have"})
@pytest.mark.parametrize("case", RIGHT_PICTURES)
def test_a_stage_gives_the_right_picture(cleave, case):
    source, expected = RIGHT_PICTURES[case]
    job = write(source)
    assert [kernel["in_lanes"] for kernel in cleave.json("source", *job)["kernels"]] == [True]
    for shape in ("cpu", "gpu-generated"):
        assert_close(cleave.render(*job, "--shape", shape), expected, 1e-6)


@pytest.mark.slow
def test_every_built_in_pixel_stage_runs_in_lanes(cleave):
    listed = cleave.json("list")
    colour, grey = save("colour.npy", noise(40, 70, 4)), save("grey.npy", noise(40, 70))
    jobs = [[name] for name in ("field", "fluid", "reaction", "waves", "nbody", "attractor", "pathtrace")]
    for stage in listed["stages"]:
        pictures = [save("data.npy", noise(40, 70, 2))] if stage["name"] == "vectors" else [colour, grey]
        jobs += [[stage["name"], *["-i", picture] * len(stage["inputs"])] for picture in pictures]
    for job in jobs:
        for kernel in cleave.json("source", *job, "--shape", "cpu-generated", "--size", "640x360")["kernels"]:
            assert (
                kernel["in_lanes"] or not kernel["kernel"].endswith("_generated") or kernel["size"][0] < 16
            ), job


@pytest.mark.slow
@pytest.mark.parametrize("width", [1, 15, 16, 17, 33])
@pytest.mark.parametrize("channels", [(), (4,)])
def test_fused_stages_at_narrow_sizes(each_cpu, width, channels):
    Path("two.cl").write_text(
        "stage Pixel left(Image in, int x, int y) { return at(in, x - 2, y) + (float)x; }\n"
        "stage Pixel both(Image in, int x, int y) { "
        "return at(in, x + 3, y + 1) - at(in, x / 2, y) + at(in, 0, y); }"
    )
    Path("chain.toml").write_text(
        'format = 1\n[[stage]]\nuse = "two.cl:left"\n[[stage]]\nuse = "two.cl:both"\n'
        '[[variant]]\nname = "fused"\nfuse = [["left", "both"]]\n'
    )
    values, x = noise(5, width, *channels), np.arange(width)
    left = values[:, np.clip(x - 2, 0, None)] + x.reshape(width, *[1] * len(channels))
    expected = (
        left[np.clip(np.arange(5) + 1, 0, 4)][:, np.clip(x + 3, 0, width - 1)] - left[:, x // 2] + left[:, :1]
    )
    assert_close(each_cpu.render("chain.toml", "-i", save("in.npy", values)), expected, 1e-5)


@pytest.mark.slow_except(words="`goto`")
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("if (v > 0.5f) goto done; v = 0; done:;", "`goto`"),
        ('if (x < 0) printf("no"); v *= v > 0.5f;', "`printf`"),
        ("float none = 0; v = *(v > 0.5f ? &v : &none);", "differs between pixels"),
        (
            "struct { Image of; float v; } a = {in, v}, b = {in, 0}; if (v <= 0.5f) a = b; v = a.v;",
            "differs between pixels",
        ),
        (
            "struct __attribute__((aligned(8))) { float v; } p[2] = {0, v}; "
            "v = ((float*)p)[v > 0.5f ? 2 : 0];",
            "packed or aligned",
        ),
        ("float a[9000], b[9000]; a[x] = v; b[x] = v > 0.5f; v = a[x] * b[x];", "more than 16384 numbers"),
    ],
)
def test_what_cannot_run_in_lanes_is_right_and_named(cleave, line, words):
    job = write(f"{HEAD}) {{\n    float v = at(in, x, y);\n    {line}\n    return v;\n}}")
    assert_close(cleave.render(*job), GRID * (GRID > 0.5))
    report = cleave.run("bench", *job, "--why", "--frames", 1).stdout
    assert "At mine.cl:3:" in report and f"{words} cannot run in vector lanes" in report


def test_the_source_keeps_the_users_names(cleave):
    job = write("float softened(float tone) { return tone / (1 + tone); }\n"
                f"{HEAD}) {{ float3 sky = at(in, x, y);\n"
                "for (int tap = 0; tap < 3; ++tap) sky.x += softened(sky.z); return sky.x; }")  # fmt: skip
    source = cleave.run("source", *job).stdout
    for line in [
        "(float16 tone) {",
        "return tone / (1.0f + tone);",
        "for (int tap = 0; tap < 3; ++tap) {",
        "sky.x += softened",
    ]:
        assert line in source


@pytest.mark.parametrize("shape", ["cpu", "gpu-generated"])
def test_invalid_code_is_refused_in_every_shape(cleave, shape):
    job = write(f"{HEAD}) {{\n    return max(at(in, x, y), 0);\n}}")
    assert (
        cleave.error("render", *job, "--shape", shape, "-o", "out.npy")
        == "mine.cl:2:12: error: call to 'max' is ambiguous"
    )


def test_recursion_is_pointed_out(cleave):
    job = write(
        f"int gcd(int a, int b) {{ return b == 0 ? a : gcd(b, a % b); }}\n{HEAD}) {{ return gcd(x, 6); }}"
    )
    said = cleave.run_to_any_end("render", *job, "-o", "out.npy").stderr
    assert said.startswith("mine.cl:1: warning: 'gcd' calls itself")


def test_a_fractional_place_is_pointed_out(cleave):
    job = write(
        f"{HEAD}) {{\n    return at(in, x * 0.25f, y) + at(in, (int)(x * 0.5f), floor(y * 0.5f));\n}}"
    )
    [warning] = cleave.run("render", *job, "-o", "out.npy").stderr.splitlines()
    assert warning.startswith("mine.cl:2:19: warning: ") and "truncated" in warning


@pytest.mark.slow
def test_a_stage_sees_its_drivers_own_macros(cleave):
    job = write(
        f"{HEAD},\n#if defined(POCL_DEVICE_ADDRESS_BITS) && POCL_DEVICE_ADDRESS_BITS > 16 && "
        "!defined(cl_amd_media_ops)\n"
        "float gain, // = 3\n#endif\nfloat bias // = 1\n) {\n"
        "#ifdef __AVX512F__\nreturn 0;\n#else\nreturn gain * at(in, x, y) + bias;\n#endif\n}"
    )
    assert_close(
        cleave.with_env(POCL_KERNELLIB_NAME="avx2").render(*job, "--set", "bias=2"), 3 * GRID + 2, 1e-6
    )


@pytest.mark.slow
def test_short_loops_with_exp_do_not_crash_the_drivers_compiler(each_cpu):
    job = write(
        "stage float mine(Image in, int x, int y) { float sum = 0, total = 0;\n"
        "for (int v = -2; v <= 2; ++v) for (int u = -2; u <= 2; ++u) { float far = 0;\n"
        "for (int j = -1; j <= 1; ++j) for (int i = -1; i <= 1; ++i) {\n"
        "const float d = value_at(in, x + i, y + j) - value_at(in, x + u + i, y + v + j); far += d * d; }\n"
        "sum += exp(-far) * value_at(in, x + u, y + v); total += exp(-far); } return sum / total; }"
    )
    assert_close(each_cpu.render(*job), each_cpu.render(*job, "--shape", "gpu-generated"), 1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"), [("error", "function"), ("crash", "crashed the OpenCL compiler")]
)
def test_a_driver_that_fails_on_lanes_gets_the_plain_form(cleave, fault, words):
    """Only code in lanes calls `lanes_exp`, so a macro that breaks that name breaks only that code."""
    planted = {"error": "planted()", "crash": "PRAGMA(clang/**/__debug/**/crash)"}[fault]
    flags = f"-DPRAGMA(text)=_Pragma(#text) -Dlanes_exp={planted}"
    faulty = Cleave(cleave.environment | {"POCL_EXTRA_BUILD_FLAGS": flags}, may_fall_back=True)
    job = write(f"{HEAD}) {{ return exp(at(in, x, y)); }}")
    [warning] = faulty.run("render", *job, "-o", "out.npy").stderr.splitlines()
    assert warning.startswith("mine.cl:1: warning: ") and FALLBACK in warning and words in warning
    assert_close(np.load("out.npy"), np.exp(GRID), 1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--no-trial"]])
def test_a_crash_before_a_plain_kernel_begins_is_the_drivers(cleave, options):
    """PoCL compiles and loads a kernel at its first launch, so a crash on loading stands for one in LLVM."""
    Path("k.cl").write_text(
        "kernel void k(global float* out) { out[get_global_id(0)] = 1; }\n"
        "__attribute__((constructor)) void on_load(void) { __builtin_trap(); }"
    )
    uncached = cleave.with_env(POCL_CACHE_DIR=str(Path("cache").resolve()))
    result = uncached.run("render", "k.cl", "--size", "8x1", *options, "-o", "out.png", status=1)
    assert "k.cl:1: error: 'k' crashed the OpenCL compiler" in result.stderr


@pytest.mark.slow
def test_a_crash_at_a_later_frame_names_the_stage(cleave):
    """The first page is never mapped. A place far past an array is sometimes the process's own memory."""
    Path("late.cl").write_text(
        "kernel void fine(global float* out) { out[get_global_id(0)] = 1; }\n"
        "stage float late(Image fine, int x, int y, uint frame) {\n"
        "    if (frame == 5) *(global volatile int*)(size_t)x = 1;\n"
        "    return value_at(fine, x, y);\n}"
    )
    message = cleave.error("render", "late.cl", "--size", "64x40", "--start", 5, "-o", "out.png")
    assert message.startswith("late.cl:2: error: 'late' crashed at frame 5")
    assert not [path for path in Path().iterdir() if "out" in path.name or path.name.startswith(".")]


@pytest.mark.slow_except(source="a long sum")
@pytest.mark.parametrize(
    "source", ["a long sum", "doubling arguments", "doubling macros", "macros for nothing", "many signs"]
)
def test_extreme_source_is_refused(cleave, source):
    doubling = "".join(f"#define M{i} M{i + 1} M{i + 1}\n" for i in range(60))
    before, value = {
        "a long sum": ("", "x" + " + x" * 200_000),
        "doubling arguments": ("#define D(v) v + v\n", "D(" * 50 + "x" + ")" * 50),
        "doubling macros": (doubling + "#define M60 + 1\n", "M0"),
        "macros for nothing": (doubling + "#define M60\n", "M0 1"),
        "many signs": ("", "!" * 500_000 + "x"),
    }[source]
    Path("mine.cl").write_text(f"{before}stage float mine(int x) {{ return {value}; }}")
    assert cleave.error("render", "mine.cl", "-o", "out.npy").startswith(
        "mine.cl:1: error: this file is too much to parse"
    )
