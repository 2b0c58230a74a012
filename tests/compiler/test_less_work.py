"""The ways in which a CPU does less work give the pixels of one work-item for each pixel."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.pictures import assert_close, noise, save

HEAD = "stage float mine(Image in, int x, int y, int r /* = 3 [0, 9] */) {\n"
LOOP = "for (int d = -r; d <= r; ++d)"
HERE = "value_at(in, x + d, y - d)"

HAS_AVX512 = "avx512f" in Path("/proc/cpuinfo").read_text()

# The number of rows that each computes at once, its helpers, and its body.
SEVERAL_ROWS = {
    "a sum": (4, "", f"float s = 0; {LOOP} s += d * {HERE}; return s + y;"),
    "two sums": (
        4 if HAS_AVX512 else 2,
        "",
        f"float a = 0, b = 0; {LOOP} {{ a += {HERE}; b += a; }} return a - b;",
    ),
    "four sums": (
        2 if HAS_AVX512 else 1,
        "",
        f"float4 s = 0; {LOOP} s += {HERE} * (float4)(1, 2, d, 3); return s.x - s.y + s.z * s.w;",
    ),
    "a helper's loop": (
        4,
        f"float sum(Image in, int x, int y, int r) {{ float s = 0; {LOOP} s += {HERE}; return s; }}",
        "return sum(in, x, y + 1, r) - 2 * sum(in, x, 1, r);",
    ),
    "a shared continue": (4, "", f"float s = 0; {LOOP} {{ if (d == 1) continue; s += {HERE}; }} return s;"),
    "a break of its own": (
        4,
        "",
        f"float s = 0; {LOOP} for (int i = 0; i < r; ++i) {{ if (s > 20) break; s += {HERE}; }} return s;",
    ),
    "a counter behind a pointer": (
        4,
        "int next(int* n) { return ++*n; }",
        f"int n = 0; int* p = &n; float s = 0; {LOOP} s += next(p) * {HERE}; return s + n;",
    ),
    "an argument that changes": (
        4,
        "",
        f"float s = 0; {LOOP} {{ x += y & 1; s += d * y + x; }} return s + x;",
    ),
    "an effect in the result": (4, "", f"int n = 1; float s = 0; {LOOP} s += {HERE}; return s * n++;"),
    "a function of the column": (4, "", "return rint(9 * sin(x * 0.3f)) + value_at(in, x, y + 1);"),
    "a short sum along the row": (1, "", f"float s = 0; {LOOP} s += value_at(in, x + d, y); return s;"),
    "a long sum along the row": (4, "", f"float s = 0; {LOOP} s += value_at(in, x + 2 * d, y); return s;"),
    "a return of its own": (1, "", f"float s = 0; {LOOP} {{ s += {HERE}; if (s > 20) return d; }} return s;"),
}


def whole_numbers(*shape):
    return save("in.npy", np.floor(10 * noise(*shape)))


def only_kernel(cleave, *job):
    [kernel] = cleave.json("source", *job)["kernels"]
    return kernel


def assert_same_as_per_pixel(cleave, *job, tolerance=0):
    job = [*job, "--no-trial"]
    assert_close(cleave.render(*job), cleave.render(*job, "--shape", "gpu-generated"), tolerance)


@pytest.mark.slow_except(name="a sum")
@pytest.mark.parametrize("name", SEVERAL_ROWS)
def test_several_rows_at_once(cleave, name):
    rows, helpers, body = SEVERAL_ROWS[name]
    Path("mine.cl").write_text(f"{helpers}\n{HEAD}{body}\n}}\n")
    # The last band is shorter than the rows of one call.
    for height in (33, 5):
        assert_same_as_per_pixel(cleave, "mine.cl", "-i", whole_numbers(height, 45))
    source = only_kernel(cleave, "mine.cl", "-i", "in.npy")["source"]
    assert max(1, source.count("rows.row")) == rows


def test_a_weight_that_all_lanes_share_is_remembered(cleave):
    """There are more weights than the table has entries, and two functions have the same arguments."""
    Path("mine.cl").write_text(
        f"{HEAD}float s = 0; for (int i = 0; i < 300; ++i) {{ const float t = i * 0.01f + y;\n"
        "s += (exp(-t) + sin(-t) + pow(t, 0.5f) - pow(t, 0.25f)) * value_at(in, x + i % 3, y); }\n"
        "return s / 3000; }"
    )
    job = ["mine.cl", "-i", whole_numbers(9, 50)]
    remembered = re.findall(r"remembered_([a-z]+)__2\(recent", only_kernel(cleave, *job)["source"])
    assert set(remembered) == {"exp", "sin", "pow"}
    assert_same_as_per_pixel(cleave, *job, tolerance=1e-5)


@pytest.mark.parametrize(
    ("condition", "is_tested"), [("value_at(in, x, y) > 4", False), ("(x & 3) + r > 50", True)]
)
def test_a_short_branch_reads_without_a_test_if_its_footprint_allows(cleave, condition, is_tested):
    Path("mine.cl").write_text(
        f"{HEAD}float v = 1; if ({condition}) v = value_at(in, x + 9, y); return v; }}"
    )
    job = ["mine.cl", "-i", whole_numbers(9, 50)]
    assert ("if (any_lane(on))" in only_kernel(cleave, *job)["source"].split("// mine.cl")[1]) == is_tested
    assert_same_as_per_pixel(cleave, *job)


@pytest.mark.slow_except(placement="local", shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
@pytest.mark.parametrize("placement", ["local", "stored"])
def test_unread_channels_are_not_kept(cleave, placement, shape):
    source = (
        "stage float4 all(Image in, int x, int y) { return value_at(in, x, y) * (float4)(1, 2, 3, 4); }\n"
        "float third(Image from, int x, int y) { const float4 c = colour_at(from, x, y); return c.z; }\n"
        "stage float mine(Image all, int x, int y) { return third(all, x, y - 1) + READ; }\n"
    )
    values = np.load(whole_numbers(40, 50))
    job = ["mine.cl", "-i", "in.npy", "--shape", shape, "--schedule", f"mine/all={placement}"]
    local_bytes = []
    for read, times in [("colour_at(all, x, y).x", 1), ("dot(colour_at(all, x, y), (float4)(1))", 10)]:
        Path("mine.cl").write_text(source.replace("READ", read))
        assert np.array_equal(
            cleave.render(*job), 3 * values[np.maximum(np.arange(40) - 1, 0)] + times * values
        )
        local_bytes += [each["local_bytes"] for each in cleave.json("source", *job)["kernels"][0]["schedule"]]
    if placement == "local":
        assert local_bytes[0] < 0.6 * local_bytes[1]


@pytest.mark.slow_except(mode="RGB")
@pytest.mark.parametrize(
    ("mode", "layout"),
    [("L", "uchar, 1"), ("RGB", "uchar, 3"), ("RGBA", "uchar, 4"), ("I;16", "ushort, 1")],
)
def test_a_picture_keeps_its_type_and_every_level(cleave, mode, layout):
    white, channels = (65535, 1) if mode == "I;16" else (255, len(mode))
    levels = (np.arange(65536 * channels) * 7 % (white + 1)).astype(f"u{1 + (white > 255)}")
    levels = levels.reshape(256, 256, channels).squeeze()
    Image.fromarray(levels).save("in.png")
    Path("mine.cl").write_text("stage Pixel mine(Image in, int x, int y) { return at(in, x, y); }")
    assert layout in only_kernel(cleave, "mine.cl", "-i", "in.png")["source"]
    result = cleave.render("mine.cl", "-i", "in.png")
    expected = levels.astype(np.float32) / np.float32(white)
    assert np.array_equal(result, np.dstack([expected, np.ones((256, 256))]) if mode == "RGB" else expected)


# What a pass gives, and the type in which it is then stored.
NARROW = {
    "a mask": ("float", "return v > 0.5f ? 1.0f : 0.0f;", "uchar"),
    "a comparison": ("float", "return v > 0.3f && v < 0.6f;", "uchar"),
    "a count": ("int", "return (v > 0.2f) + 254 * (v > 0.7f);", "uchar"),
    "a wider count": ("int", "return (v > 0.2f) + 255 * (v > 0.7f);", "ushort"),
    "a negative number": ("int", "return v > 0.5f ? -1 : 0;", "int"),
    "a fraction": ("float", "return v > 0.5f ? 1.0f : 0.3f;", "float"),
    "any fraction": ("float", "return saturate(v);", "float"),
    "a missing value": ("float", "return v > 0.5f ? 1.0f : NAN;", "float"),
    "a float above 1": ("float", "return v > 0.5f ? 2 : 0;", "float"),
    "a parameter's range": ("int", "return v > 0.5f ? n : 0;", "ushort"),
}


def narrow_job(name):
    kind, body, _ = NARROW[name]
    Path("mine.cl").write_text(
        f"stage {kind} first(Image in, int x, int y, int n /* = 3 [0, 300] */) {{\n"
        f"    const float v = value_at(in, x, y); {body}\n}}\n"
        "stage float mine(Image first, int x, int y) {\n"
        "    return at(first, x - 1, y) - 2 * at(first, x, y + 1);\n}"
    )
    return ["mine.cl", "-i", save("in.npy", noise(21, 37)), "--set", "n=300", "--schedule"]


@pytest.mark.parametrize("name", NARROW)
def test_a_picture_is_stored_in_the_narrowest_type_that_is_exact(cleave, name):
    first, _ = cleave.json("source", *narrow_job(name), "mine/first=stored")["kernels"]
    assert re.search(r"global (\w+)\* restrict stage\d_buffer", first["source"])[1] == NARROW[name][2]


@pytest.mark.slow_except(name="a mask", shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
@pytest.mark.parametrize("name", ["a mask", "a count", "a parameter's range"])
def test_narrow_storage_changes_no_pixel(cleave, name, shape):
    job = ["--shape", shape, "--no-trial", *narrow_job(name)]
    assert np.array_equal(cleave.render(*job, "mine/first=stored"), cleave.render(*job, "mine/first=inline"))


def test_each_member_of_a_struct_has_its_own_type(cleave):
    Path("mine.cl").write_text(
        "typedef struct { float2 both; int side; float level; } Parts;\n"
        "stage Parts parts(Image in, int x, int y) {\n"
        "    const float v = value_at(in, x, y); return (Parts){(float2)(1, 0), v > 0.5f, v};\n}\n"
        "stage float mine(Image side, Image level, int x, int y) { return at(side, x, 0) + at(level, x, 0); }"
    )
    first, _ = cleave.json("source", "mine.cl", "-i", save("in.npy", noise(21, 37)))["kernels"]
    assert re.findall(r"global (\w+)\* restrict stage\d_buffer", first["source"])[-2:] == ["uchar", "float"]
