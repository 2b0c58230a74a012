"""The counts equal what their definitions give."""

from collections import Counter
from pathlib import Path

import pytest
from model.rig import FENCE, explained, line_of, write_kernel

LANES = range(32)


def coalescing_of(offsets, size=4):
    sectors = {byte // 32 for offset in offsets for byte in range(offset, offset + size)}
    return min(1, len(offsets) * size / (32 * len(sectors)))


def conflicts_of(words):
    return max(Counter(word % 32 for word in set(words)).values())


def test_strides_offsets_and_broadcasts_in_global_memory(cleave):
    patterns = [(stride, offset) for stride in (0, 1, 2, 3, 4, 8, 9, 32) for offset in (0, 1, 7, 8)]
    reads = [f"sum += in[{stride} * l + {offset}];" for stride, offset in patterns]
    kernel = explained(cleave, ["float sum = 0;", *reads, "out[i] = sum;"], width=2048, group=32)
    for number, (stride, offset) in enumerate(patterns, 2):
        expected = coalescing_of([4 * (stride * lane + offset) for lane in LANES])
        assert line_of(kernel, number)["coalescing"] == pytest.approx(expected), (stride, offset)


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("((global const float4*)in)[l].x", 1 / 4),
        ("((global const float4*)in)[l].xyz.z + 0", 1 / 4),
        ("length(((global const float4*)in)[l].xyz)", 3 / 4),
        ("length(((global const float4*)in)[l])", 1),
        ("length(vload3(l, in))", 1),
        ("((global const uchar*)in)[l]", 1),
        ("((global const uchar*)in)[l + 1]", 1 / 2),
        ("in[31 - l]", 1),
        ("in[l * 5 % 32]", 1),
    ],
)
def test_the_size_of_an_access(cleave, read, expected):
    kernel = explained(cleave, ["", f"const float v = {read};", "out[i] = v;"], group=32)
    assert line_of(kernel, 2)["coalescing"] == pytest.approx(expected)


def test_a_broadcast_does_not_hide_another_access(cleave):
    kernel = explained(cleave, ["", "const float v = in[0] + in[8 * l];", "out[i] = v;"], group=32)
    assert line_of(kernel, 2)["coalescing"] == pytest.approx((32 + 128) / (32 + 1024))
    assert kernel["coalescing"] == pytest.approx((32 + 128 + 128) / (32 + 1024 + 128))


def test_strides_and_broadcasts_in_local_memory(cleave):
    indices = [f"{stride} * l + 3" for stride in (0, 1, 2, 3, 4, 8, 16, 32, 33)] + [
        "l / 2 * 32",
        "l % 4 * 64",
    ]
    fill = f"local float t[1100]; for (int k = l; k < 1100; k += 32) t[k] = k; {FENCE} float sum = 0;"
    kernel = explained(
        cleave, [fill, *(f"sum += t[{index}];" for index in indices), "out[i] = sum;"], group=32
    )
    for number, index in enumerate(indices, 2):
        words = [eval(index.replace("/", "//"), {"l": lane}) for lane in LANES]
        assert line_of(kernel, number)["bank_conflicts"] == conflicts_of(words), index
    assert kernel["bank_conflicts"] == 32


@pytest.mark.parametrize(("element", "conflicts"), [("uchar", 1), ("float2", 2), ("float4", 4)])
def test_neighbours_in_local_memory_need_no_change_whatever_their_size(cleave, element, conflicts):
    line = line_of(explained(cleave, [f"local {element} t[64];", "t[l] = 1;", "out[i] = in[i];"]), 2)
    assert (line["bank_conflicts"], line["advice"]) == (conflicts, "")


@pytest.mark.parametrize("group", [1, 8, 16, 24, 32, 48, 96])
def test_partial_warps(cleave, group):
    kernel = explained(cleave, ["", "out[i] = in[i];"], width=96 * 4, group=group)
    assert kernel["active_lanes"] == pytest.approx(group / (32 * -(-group // 32)))
    warps = [
        range(g + w, g + min(w + 32, group)) for g in range(0, 96 * 4, group) for w in range(0, group, 32)
    ]
    moved = sum(4 * len(warp) / coalescing_of([4 * item for item in warp]) for warp in warps)
    assert kernel["coalescing"] == pytest.approx(4 * 96 * 4 / moved)
    assert ("group_size" in kernel["advice"]) == (group % 32 != 0)


def test_branches_and_loops(cleave):
    lines = [
        "float v = in[i];",
        "if (l % 4 == 0)",
        "    v = sin(v);",
        "else",
        "    v = cos(v);",
        "if (l < 32)",
        "    v += 1;",
        "for (int k = 0; k <= l % 32; ++k)",
        "    v *= 0.5f;",
        "v = select(v, 2 * v, l % 2);",
        "if (l % 32 >= 8) return;",
        "out[i] = v;",
    ]
    kernel = explained(cleave, lines)
    expected = {2: 1, 3: 1 / 4, 5: 3 / 4, 7: 1, 9: 33 / 64, 10: 1, 12: 1 / 4}
    assert {number: line_of(kernel, number)["active_lanes"] for number in expected} == pytest.approx(expected)
    assert "leave this loop at different times" in line_of(kernel, 8)["advice"]
    assert kernel["advice"].startswith("tested.cl:8: ")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("if (i >= width) return; out[i] = in[i];", "This test of the bounds"),
        ("if (i < width) out[i] = in[i];", "This test of the bounds"),
        ("if (i >= width || l % 2) return; float v = sin(1.0f * i) * l;", "neighbours agree"),
        ("for (int s = 4; s > 0; s /= 2) if (l < s) height += l * s;", "first lanes go one way"),
        ("for (int k = 0; k < l; ++k) out[i % 72] = 1;", "leave this loop"),
    ],
)
def test_the_advice_on_a_branch_follows_how_it_splits(cleave, code, words):
    assert words in line_of(explained(cleave, ["", code], width=72), 2)["advice"]


def test_a_tile_that_is_padded_is_not_told_to_be(cleave):
    Path("tile.cl").write_text(
        "//@ group_size = [16, 16]\n"
        "kernel void tile(global float* out, int width) {\n"
        "    local float t[16][17]; const int x = get_local_id(0), y = get_local_id(1);\n"
        f"    t[y][x] = x; {FENCE}\n"
        "    out[get_global_id(1) * width + get_global_id(0)] = t[x][y];\n}\n"
    )
    kernel = cleave.json("explain", "tile.cl", "--size", "64x64")["kernels"][0]
    assert kernel["bank_conflicts"] == 2
    assert all("32 wide" in line_of(kernel, number)["advice"] for number in (4, 5))


def test_a_copy_by_the_group_counts_as_a_plain_loop(cleave):
    copy = "event_t e = async_work_group_copy(t, in + 64 * g, 64, 0);"
    kernel = explained(cleave, ["local float t[64];", copy, "wait_group_events(1, &e); out[i] = t[l];"])
    assert (kernel["coalescing"], kernel["bank_conflicts"]) == (1, 1)


def test_a_warp_is_rows_of_a_narrow_group(cleave):
    Path("turn.cl").write_text(
        "//@ group_size = [8, 8]\nkernel void turn(global const float* in, global float* out, int width) {\n"
        "const int x = get_global_id(0), y = get_global_id(1); const float v = in[y * width + x];\n"
        "out[x * width + y] = v; }"
    )
    kernel = cleave.json("explain", "turn.cl", "--size", "64x64")["kernels"][-1]
    assert [line_of(kernel, number)["coalescing"] for number in (3, 4)] == [1, 1 / 2]
    assert "write `out` 256 bytes apart" in line_of(kernel, 4)["advice"]


def test_a_stages_reads_count_for_its_own_lines(cleave):
    Path("flip.cl").write_text(
        "stage float flip(Image in, int x, int y) {\n"
        "    const float along = value_at(in, x, y);\n"
        "    return along + value_at(in, y, x);\n}\n"
    )
    [kernel] = cleave.json("explain", "flip.cl", "--size", "64x64")["kernels"]
    own = {line["line"]: line["coalescing"] for line in kernel["lines"] if line["file"] == "flip.cl"}
    assert "read `input`" in kernel["advice"]
    assert own[3] <= 1 / 2 <= own[2] and own[3] < own[2]


def test_the_transposes_differ_as_their_lesson_says(cleave):
    def counts(variant):
        kernel = cleave.json("explain", "transpose", "--variant", variant)["kernels"][-1]
        return kernel["active_lanes"], kernel["coalescing"], kernel["bank_conflicts"]

    assert counts("direct") == (1, pytest.approx(2 / 9), 1)
    assert counts("tiled") == (1, 1, 32)
    assert counts("padded") == (1, 1, 1)


def test_the_text_says_that_it_is_a_model_and_quotes_the_line(cleave):
    text = cleave.run("explain", write_kernel(["", "out[i] = in[i * 8 % width];"]), "--size", "256x1").stdout
    assert "modelled GPU" in text and " ms" not in text and "Sampled" not in text
    assert "     2   100%         22%          -  out[i] = in[i * 8 % width];" in text
