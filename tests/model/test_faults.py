"""The model finds each kind of fault, and leaves right code alone."""

from pathlib import Path

import pytest
from model.rig import COUNTS, FENCE, HEAD, explained, findings_of, write_kernel

GLOBAL_FENCE = "barrier(CLK_GLOBAL_MEM_FENCE);"
TILE = "local float t[64];"
BYTES = "union { uint word; uchar b[4]; } u;"
COPY = "event_t e = async_work_group_copy(t, in + 64 * g, 64, 0);"
BIN = "const int bin = (int)(in[i] * 15) & 15;"

# Each has its lines, and the kind and the line of its first finding.
FAULTS = {
    "no barrier": ([TILE, "t[l] = in[i];", "out[i] = t[63 - l];"], "race", 3),
    "the same within a warp": ([TILE, "t[l] = in[i];", "out[i] = t[l ^ 1];"], "race", 3),
    "a fence is no barrier": (
        [TILE, "t[l] = in[i]; mem_fence(CLK_LOCAL_MEM_FENCE);", "out[i] = t[l ^ 1];"],
        "race",
        3,
    ),
    "no barrier before a write": (
        [f"{TILE} t[l] = in[i]; {FENCE}", "const float v = t[63 - l];", "t[l] = v + 1;", "out[i] = v;"],
        "race",
        3,
    ),
    "two writers": (["", "out[i / 2] = i;"], "race", 2),
    "two groups": (["", "out[l] = g;"], "race", 2),
    "a barrier between groups": (
        [f"out[i] = 1; {GLOBAL_FENCE}", "if (i == 0 && out[64] > 0) out[0] = 2;"],
        "race",
        1,
    ),
    "one byte": (["local uchar t[64];", "t[l / 2] = l;", "out[i] = 0;"], "race", 2),
    "a global fence for local memory": (
        [TILE, "t[l] = in[i];", GLOBAL_FENCE, "out[i] = t[63 - l];"],
        "wrong_fence",
        3,
    ),
    "a local fence for global memory": (
        ["out[i] = 1;", FENCE, "const float v = out[i ^ 1];", GLOBAL_FENCE, "out[i] = v;"],
        "wrong_fence",
        2,
    ),
    "no fence": ([TILE, "t[l] = in[i];", "barrier(0);", "out[i] = t[63 - l];"], "wrong_fence", 3),
    "a barrier for one warp": (["if (l < 32) {", FENCE, "} out[i] = 1;"], "divergent_barrier", 2),
    "a barrier in an uneven loop": (
        ["for (int k = l; k < 70; k += 64)", FENCE, "out[i] = 1;"],
        "divergent_barrier",
        2,
    ),
    "a return at the edge": (
        ["", "if (i >= width - 1) return;", FENCE, "out[i] = 1;"],
        "divergent_barrier",
        2,
    ),
    "a continue": (
        ["for (int k = 0; k < 2; ++k) { if (k == l % 2) continue;", FENCE, "} out[i] = 1;"],
        "divergent_barrier",
        2,
    ),
    "an unset halo": (["local float t[65]; t[l] = in[i];", FENCE, "out[i] = t[l + 1];"], "unwritten_read", 3),
    "set by the first group only": ([f"{TILE} if (g == 0) t[l] = 1;", "out[i] = t[l];"], "unwritten_read", 2),
    "an unset sum": (["float sum;", "sum += in[i];", "out[i] = sum;"], "unwritten_read", 2),
    "set on one way only": (["float v; if (l != 9) v = 1;", "if (v > 0) out[i] = 1;"], "unwritten_read", 2),
    "an unset component": (["float4 c; c.xyz = in[i];", "out[i] = dot(c, c);"], "unwritten_read", 2),
    "an unset element": (
        ["float a[4]; a[0] = a[1] = a[2] = 1;", "out[i] = 0 * a[l % 4];"],
        "unwritten_read",
        2,
    ),
    "set in the turn before": (
        ["for (int k = 0; k < 2; ++k) { float a[1]; if (k == 0) a[0] = 1;", "out[i] += a[0]; }"],
        "unwritten_read",
        2,
    ),
    "an unset byte within a word": (
        [f"{BYTES} u.b[0] = u.b[1] = u.b[3] = l;", "out[i] = u.word;"],
        "unwritten_read",
        2,
    ),
    "a mask that keeps an unset bit": (
        [f"{BYTES} u.b[0] = l;", "out[i] = u.word & 0x1ff;"],
        "unwritten_read",
        2,
    ),
    "a shift that keeps one": ([f"{BYTES} u.b[3] = l;", "out[i] = u.word >> 23;"], "unwritten_read", 2),
    "an unset sign that spreads": (
        [f"{BYTES} u.b[2] = l;", "out[i] = (int)u.word >> 16 >> 16 & 1;"],
        "unwritten_read",
        2,
    ),
    "a carry from an unset bit": (
        [f"{BYTES} u.b[1] = l;", "out[i] = (u.word + l) & 0xff00;"],
        "unwritten_read",
        2,
    ),
    "a quotient of unset bits": (
        [f"{BYTES} u.b[0] = l;", "out[i] = u.word / 3 & 0xff;"],
        "unwritten_read",
        2,
    ),
    "a mask that is right in most lanes": (["uint w;", "out[i] = w & (l == 9);"], "unwritten_read", 2),
    "a field beside the one that was set": (
        ["uint w[2];", "w[l % 2] = w[l % 2] & ~7 | 5;", "out[i] = w[l % 2] & 8;"],
        "unwritten_read",
        2,
    ),
    "a least value that an unset one may be": (
        [f"{TILE} if (l > 0) t[l] = 1; float least = 2;", "if (t[l] < least) least = 0;", "out[i] = least;"],
        "unwritten_read",
        2,
    ),
    "a way that an unset test did not take": (
        ["float v, w = 0;", "if (v > 1) w = 1;", "out[i] = w;"],
        "unwritten_read",
        2,
    ),
    "a choice by an unset test": ([f"{TILE}", "out[i] = t[l] > 0 ? in[i] : 0;"], "unwritten_read", 2),
    "a barrier in place of a wait": ([f"{TILE} {COPY} {FENCE}", "out[i] = t[l];"], "race", 2),
    "a wait for another copy": (
        [
            f"{TILE} {COPY} local float u[64]; event_t f = async_work_group_copy(u, in, 64, 0);",
            "wait_group_events(1, &f); out[i] = u[l] + t[l];",
            "wait_group_events(1, &e);",
        ],
        "race",
        2,
    ),
    "a write into a copy's source": (
        [
            f"{TILE} t[l] = 1; {FENCE} event_t e = async_work_group_copy(out + 64 * g, t, 64, 0); {FENCE}",
            "t[l] = 2;",
            "wait_group_events(1, &e);",
        ],
        "race",
        2,
    ),
    "past a tile": ([TILE, "t[l + 1] = 1;", "out[i] = 0;"], "out_of_bounds", 2),
    "before a tile, by a pointer": (
        [f"{TILE} local float* p = t - 1;", "p[l] = 1;", "out[i] = 0;"],
        "out_of_bounds",
        2,
    ),
    "into the next row": (
        ["local float t[8][16];", "t[l / 32][l % 32] = 1;", "out[i] = 0;"],
        "out_of_bounds",
        2,
    ),
    "past a private array": (["float a[3] = {1, 2, 3};", "out[i] = a[l % 4];"], "out_of_bounds", 2),
    "a vector past the end": (["float a[6] = {1};", "out[i] = vload4(l % 2, a).x;"], "out_of_bounds", 2),
    "an exchange does not excuse it": (
        [f"{TILE} local int flag; atomic_xchg(&flag, 1);", "t[l] = in[i];", "out[i] = t[63 - l];"],
        "race",
        3,
    ),
    "no barrier before a group's copy": (
        [
            f"{TILE} t[l] = in[i];",
            "event_t e = async_work_group_copy(out + 64 * g, t, 64, 0);",
            "wait_group_events(1, &e);",
        ],
        "race",
        2,
    ),
    "past a buffer": (["", "out[i] = in[i + 1];"], "out_of_bounds", 2),
}
FAULTS_IN_COUNTS = {
    "no atomic": ([BIN, "out[bin] += 1;"], "race", 2),
    "half an atomic": ([BIN, "atomic_xchg(out + bin, out[bin] + 1);"], "race", 2),
    "zeroed without a barrier": (
        [f"{BIN} local uint t[64]; t[l] = 0;", "atomic_inc(t + bin);", f"{FENCE} out[i] = t[l];"],
        "race",
        2,
    ),
    "read without a barrier": (
        [
            f"{BIN} local uint t[64]; t[l] = 0; {FENCE}",
            "atomic_max(t + bin, l);",
            "atomic_max(out + l, t[l]);",
        ],
        "race",
        3,
    ),
    "a maximum that is read in the next turn's time": (
        [
            f"local uint m; if (l == 0) m = 0; {FENCE} uint sum = 0;",
            f"for (int k = 0; k < 4; ++k) {{ atomic_max(&m, 64 * k + l); {FENCE}",
            "sum += m; } out[i] = sum;",
        ],
        "race",
        2,
    ),
    "an atomic in the next row": (
        ["local uint t[2][8];", "atomic_xchg(&t[0][l % 9], 1);", "out[i] = 0;"],
        "out_of_bounds",
        2,
    ),
    "zeroed in part": (
        ["local uint t[64];", "atomic_and(t + l, 0x100);", f"{FENCE} out[i] = t[63 - l];"],
        "unwritten_read",
        2,
    ),
    "a sum that carries an unset bit": (
        ["local uint t[64];", "atomic_and(t + l, 1); atomic_inc(t + l);", "out[i] = t[l] & 2;"],
        "unwritten_read",
        2,
    ),
    "zeroed by an atomic, without a barrier": (
        ["local uint n; if (l == 0) atomic_xchg(&n, 0);", "atomic_inc(&n);", f"{FENCE} out[i] = n;"],
        "race",
        2,
    ),
    "atomic_init without a barrier": (
        [
            "local atomic_uint n; if (l == 0) atomic_init(&n, 0);",
            "out[i] = atomic_fetch_add_explicit(&n, 1, memory_order_relaxed, memory_scope_work_group);",
        ],
        "race",
        2,
    ),
    "a limit that only a stale read keeps": (
        ["if (out[0] < 100)", "out[1 + atomic_inc(out)] = 7;"],
        "race",
        2,
    ),
    "a tested atomic that adds a stale read": (
        ["const uint n = out[0];", "if (atomic_add(out, n + 1) == 0) out[1] = 1;"],
        "race",
        2,
    ),
    "never zeroed": (
        [f"{BIN} local uint t[16];", "atomic_inc(t + bin);", f"{FENCE} out[i] = t[bin];"],
        "unwritten_read",
        2,
    ),
}

RIGHT = {
    "a tile": [f"{TILE} t[l] = in[i]; {FENCE} out[i] = t[63 - l];"],
    "the newer barrier": [
        f"{TILE} t[l] = in[i]; work_group_barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[63 - l];"
    ],
    "a tree": [
        f"{TILE} t[l] = in[i];",
        f"for (int s = 32; s > 0; s /= 2) {{ {FENCE} if (l < s) t[l] += t[l + s]; }}",
        "if (l == 0) out[g] = t[0];",
    ],
    "a whole group returns": [f"if (g == 1) return; {FENCE} out[i] = 1;"],
    "a return after the last barrier": [f"{FENCE} if (l > 3) return; out[i] = 1;"],
    "a barrier in a uniform branch": [f"if (g % 2) {{ {FENCE} }} else {{ {FENCE} }} out[i] = 1;"],
    "a global fence": [f"out[i] = i; {GLOBAL_FENCE} const float v = out[i ^ 1]; {GLOBAL_FENCE} out[i] = v;"],
    "all write one value": ["local int n; n = width; out[0] = n;"],
    "bytes of one word": [f"local uchar t[64]; t[l] = l; {FENCE} out[i] = t[63 - l];"],
    "components of one vector": [
        "global float2* p = (global float2*)out + i / 2; if (l % 2) p->y = 1; else p->x = 2;"
    ],
    "an unset value that is dropped": [
        f"{TILE} if (l < 9) t[l] = 1; {FENCE} const float v = t[l];",
        "out[i] = select(0.0f, v, l < 9) + (l < 9 ? v : 0) + (l < 9 && v > 0);",
    ],
    "an unset member that is copied": ["struct { float a, b; } s, t; s.a = 1; t = s; out[i] = t.a;"],
    "a union's unset bytes, masked off": [f"{BYTES} u.b[0] = l; out[i] = u.word & 0xff;"],
    "the same, shifted out": [f"{BYTES} u.b[3] = l; out[i] = (u.word >> 24) + ((int)u.word >> 24);"],
    "the same, cut off by a type": [
        f"{BYTES} u.b[0] = l; out[i] = (uchar)(~u.word + l) + as_uchar4(u.word).x;"
    ],
    "the same, after a choice": [f"{BYTES} u.b[0] = l; out[i] = select(u.word, 7u, (uint)l % 2) & 0xff;"],
    "a vector's unset component, masked off": ["uchar4 c; c.xyz = l; out[i] = as_uint(c) | 0xff000000;"],
    "a word that is filled a bit at a time": [
        "uint w; for (int k = 0; k < 32; ++k) w = w << 1 | (in[i] > k); out[i] = w;"
    ],
    "fields of a word in memory": [
        "uint w[2]; w[l % 2] = w[l % 2] & ~7 | 5; w[l % 2] = bitselect(w[l % 2], (uint)l, 24u);",
        "out[i] = w[l % 2] & 31;",
    ],
    "other ways to remove unset bytes": [
        f"{BYTES} u.b[0] = l; out[i] = convert_uchar(-u.word) + u.word % 256 + u.word * (l > 64);"
    ],
    "unset values that steer only the lanes that are dropped": [
        f"{TILE} if (l < 9) t[l] = in[i]; float2 ends = 0.5f;",
        "if (t[l] < ends.x) { const float v = t[l]; ends.x = v; } ends.y = t[l] > ends.y ? t[l] : ends.y;",
        "if (t[l] >= 0 && l < 9) out[i] = ends.y - ends.x;",
    ],
    "two copies that share an event, and one that is still running": [
        "local float t[3][64]; event_t e[2]; e[0] = async_work_group_copy(t[0], in, 64, 0);",
        "async_work_group_copy(t[1], in, 64, e[0]); e[1] = async_work_group_copy(t[2], in, 64, 0);",
        "wait_group_events(1, e); out[i] = t[0][l] + t[1][l]; wait_group_events(2, e); out[i] += t[2][l];",
    ],
    "a pointer past the end": ["float a[2] = {1, 2}; for (float* p = a; p != &a[2]; ++p) out[i] += *p;"],
    "a copy by the group": [
        f"{TILE} event_t e = async_work_group_copy(t, in + 64 * g, 64, 0);",
        "wait_group_events(1, &e); out[i] = t[63 - l];",
    ],
}
RIGHT_IN_COUNTS = {
    "atomics": [f"{BIN} atomic_inc(out + bin);"],
    "local atomics": [
        f"{BIN} local uint t[64]; t[l] = 0; {FENCE} atomic_inc(t + bin); {FENCE} atomic_add(out + l, t[l]);"
    ],
    "zeroed by an exchange": [f"local uint t[64]; atomic_xchg(t + l, 0); {FENCE} out[i] = t[63 - l];"],
    "zeroed by a mask": [
        f"{BIN} local uint t[16]; atomic_and(t + l % 16, 0); {FENCE}",
        f"atomic_inc(t + bin); {FENCE} out[i] = t[bin];",
    ],
    "each lane sets or clears its own bit": [
        "local uint votes[2]; const uint bit = 1u << l % 32;",
        "if (in[i] > 0.5f) atomic_or(votes + l / 32, bit); else atomic_and(votes + l / 32, ~bit);",
        f"{FENCE} out[i] = popcount(votes[l / 32]);",
    ],
    "the same, without a branch": [
        "local uint votes[2]; const uint bit = 1u << l % 32, vote = l % 3 ? bit : 0;",
        "atomic_or(votes + l / 32, vote); atomic_and(votes + l / 32, ~bit | vote);",
        f"{FENCE} out[i] = votes[l / 32];",
    ],
    "any lane may set it first": [
        f"local uint winner; atomic_xchg(&winner, l); {FENCE} out[i] = winner < 64;"
    ],
    "a test before an exchange": [
        "if (out[l % 16] == 0 && atomic_xchg(out + l % 16, 1) == 0) out[32 + l % 16] = 1;"
    ],
    "a list with a limit": [
        "if (out[0] < 100) { const uint n = atomic_inc(out); if (n < 100) out[1 + n] = 7; }"
    ],
    "a struct with a spare member": [
        "typedef struct { uint a, spare; } S; S s; s.a = i; if (i < 9) ((global S*)out)[i] = s;"
    ],
    "a maximum that is read after a barrier": [
        f"local uint m; m = 0; {FENCE} if (l > m) atomic_max(&m, l); {FENCE} out[i] = m;"
    ],
    "the atomics of OpenCL 2": [
        f"local atomic_int n; if (l == 0) atomic_init(&n, 0); {FENCE}",
        "out[64 * g + atomic_fetch_add_explicit(&n, 1, memory_order_relaxed, memory_scope_work_group)] = i;",
    ],
    "tickets": ["const uint place = atomic_inc(out); if (place > 0) out[place] = i;"],
    "a test before an atomic": ["if (i * 7 % 200 > out[0]) atomic_max(out, i * 7 % 200);"],
    "a float added by exchanges": [
        "uint old; do old = *out; while (atomic_cmpxchg(out, old, as_uint(as_float(old) + in[i])) != old);"
    ],
}


def head_for(name):
    return COUNTS if name in FAULTS_IN_COUNTS | RIGHT_IN_COUNTS else HEAD


@pytest.mark.parametrize("name", FAULTS | FAULTS_IN_COUNTS)
def test_a_fault_fails_the_check(cleave, name):
    lines, kind, number = (FAULTS | FAULTS_IN_COUNTS)[name]
    result = cleave.run("check", write_kernel(lines, head=head_for(name)), "--size", "256x1", status=1)
    assert f"tested.cl:{number}: error: " in result.stderr and "work-item " in result.stderr
    assert (kind, number) in findings_of(cleave.json("check", "tested.cl", "--size", "256x1", status=1))


@pytest.mark.parametrize("name", RIGHT | RIGHT_IN_COUNTS)
def test_right_code_is_not_accused(cleave, name):
    kernel = explained(cleave, (RIGHT | RIGHT_IN_COUNTS)[name], head=head_for(name))
    assert (kernel["findings"], kernel["not_checked"], kernel["sampled"]) == ([], None, False)


def test_a_pixel_that_is_a_struct_has_no_spare_member(cleave):
    form = {
        "before": "typedef struct { uchar r, g, b; } Rgb;",
        "head": HEAD.replace("float* out", "Rgb* out"),
    }
    assert findings_of(explained(cleave, ["Rgb c; c.r = c.g = l;", "out[i] = c;"], **form)) == [
        ("unwritten_read", 2)
    ]
    assert findings_of(explained(cleave, ["Rgb c; c.r = c.g = c.b = l;", "out[i] = c;"], **form)) == []


def test_a_local_variable_that_one_work_item_sets_gets_no_warning(cleave):
    lines = [
        f"local float n; if (l == 0) n = 1; {FENCE} out[i] = n;",
        "float own; if (l == 0) own = 1; const float copy = own;",
    ]
    [warning] = cleave.json("check", write_kernel(lines), "--size", "64x1")["warnings"]
    assert "'own'" in warning


def test_a_race_names_both_work_items_and_both_lines(cleave):
    [race] = explained(cleave, [TILE, "if (i == 70) t[3] = 1;", "if (i == 99) out[i] = t[3];"])["findings"]
    assert race["work_items"] == [[70, 0], [99, 0]]
    assert (
        "work-item 70 writes element 3 of `t` at tested.cl:2, and work-item 99 reads it here"
        in race["message"]
    )


def test_a_lock_is_not_accused_and_not_passed_in_silence(cleave):
    lock = "for (bool done = false; !done;) if (atomic_cmpxchg(out, 0, 1) == 0) {"
    file = write_kernel([lock, "out[1] += 1;", "done = atomic_xchg(out, 0); }"], head=COUNTS, group=1)
    report = cleave.json("check", file, "--size", "8x1")
    assert (
        report["findings"] == []
        and "tested.cl:2: warning: 'tested' is not checked" in report["not_checked"][0]
    )


def test_the_hasty_lesson_is_caught(cleave):
    assert cleave.json("check", "three")["findings"] == []
    [race] = cleave.json("check", "three", "--set", "hasty=on", status=1)["findings"]
    assert race["kind"] == "race" and "`board`" in race["message"]


def test_a_fault_at_the_end_of_a_range(cleave):
    Path("window.cl").write_text(
        "stage float window(Image in, int x, int y, int n /* = 3 [1, 9] */) {\n"
        "    float a[8];\n    for (int k = 0; k < n; ++k) a[k] = value_at(in, x + k, y);\n"
        "    return a[n / 2];\n}\n"
    )
    [finding] = cleave.json("check", "window.cl", status=1)["findings"]
    assert (finding["file"], finding["line"]) == ("window.cl", 3) and "(with n = 9)" in finding["message"]


def test_a_race_that_comes_later_in_an_animation(cleave):
    file = write_kernel(["", "out[time > 3 ? 0 : i] = i;"], head=HEAD.replace("int height", "float time"))
    assert findings_of(cleave.json("check", file, "--size", "64x1", status=1)) == [("race", 2)]


def test_a_kernel_that_is_only_for_a_cpu(cleave):
    Path("two.cl").write_text(
        '//@ fill.on_cpu = "on_host"\n'
        "kernel void fill(global float* out, int width) { "
        "out[get_global_id(1) * width + get_global_id(0)] = 1; }\n"
        "kernel void on_host(global float* out, int width) { out[get_global_id(0)] += get_global_id(1); }\n"
    )
    assert findings_of(cleave.json("check", "two.cl:fill", "--size", "8x8", status=1)) == [("race", 3)]
